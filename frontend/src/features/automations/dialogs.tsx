import { api, type Schema } from "@/api";
import { useCommon, useFormat } from "@/lib";
import {
  ActionButton,
  CodeBlock,
  Dialog,
  Disclosure,
  FormDialog,
  Grid,
  NumberField,
  OptionalNumberField,
  TextField,
  useForm,
} from "@/ui";
import { type Action, Actions, type Condition, Conditions, SET_A_DEVICE } from "./steps";
import { useStrings } from "./strings";
import { type Trigger, TriggerFields } from "./TriggerFields";

export const STALE = { refresh: ["/automation"] };

type Closable = { onClose: () => void };

async function resolved({ words, ...trigger }: Trigger) {
  if (!words) return trigger;
  const { repeat } = await api.post("/reminders/preview", { body: { when: words } });
  if (!repeat) throw new Error(useStrings.now().notRepeating);
  return { ...trigger, repeat };
}

export function RuleDialog({ rule, onClose }: Closable & { rule?: Schema<"RuleView"> }) {
  const t = useStrings();
  const common = useCommon();
  const format = useFormat();
  const form = useForm({
    name: rule?.name ?? "",
    trigger: (rule?.trigger ?? { type: "device" }) as Trigger,
    conditions: (rule?.conditions ?? []) as Condition[],
    actions: (rule?.actions ?? [SET_A_DEVICE]) as Action[],
    cooldown: (rule?.cooldown_s ?? 0) / 60,
    max_runs: rule?.max_runs ?? null,
    expires: rule?.expires_at ? format.toInput(rule.expires_at) : "",
  });
  const save = async () => {
    const { cooldown, expires, trigger, ...rest } = form.values;
    const limits = { cooldown_s: Math.round(cooldown * 60), expires_at: expires ? format.fromInput(expires) : null };
    const body = { ...rest, ...limits, enabled: rule?.enabled ?? true, trigger: await resolved(trigger) };
    return rule
      ? api.put("/automation/rules/{rule_id}", { path: { rule_id: rule.id }, body })
      : api.post("/automation/rules", { body });
  };
  return (
    <FormDialog
      wide
      title={rule ? t.editRule : t.newRule}
      description={rule?.summary}
      onClose={onClose}
      onSubmit={save}
      {...STALE}
    >
      <TextField label={common.name} required maxLength={100} {...form.field("name")} />
      <TriggerFields {...form.field("trigger")} />
      <hr />
      <Conditions {...form.field("conditions")} />
      <hr />
      <Actions {...form.field("actions")} />
      <Disclosure title={t.limits}>
        <Grid columns={3}>
          <NumberField label={t.cooldown} min={0} {...form.field("cooldown")} />
          <OptionalNumberField label={t.maxRuns} min={1} step={1} {...form.field("max_runs")} />
          <TextField type="datetime-local" label={t.expires} {...form.field("expires")} />
        </Grid>
      </Disclosure>
    </FormDialog>
  );
}

export function SceneDialog({ scene, onClose }: Closable & { scene?: Schema<"SceneView"> }) {
  const t = useStrings();
  const common = useCommon();
  const form = useForm({ name: scene?.name ?? "", actions: (scene?.actions ?? [SET_A_DEVICE]) as Action[] });
  const body = form.values;
  const save = () =>
    scene
      ? api.put("/automation/scenes/{scene_id}", { path: { scene_id: scene.id }, body })
      : api.post("/automation/scenes", { body });
  return (
    <FormDialog wide title={scene ? t.editScene : t.newScene} onClose={onClose} onSubmit={save} {...STALE}>
      <TextField label={common.name} hint={t.noScenesHint} required maxLength={100} {...form.field("name")} />
      <Actions devicesOnly {...form.field("actions")} />
    </FormDialog>
  );
}

export function HookDialog({ rule, onClose }: Closable & { rule: Schema<"RuleView"> }) {
  const t = useStrings();
  const renew = () => api.post("/automation/rules/{rule_id}/hook", { path: { rule_id: rule.id } });
  return (
    <Dialog title={t.hook} description={t.hookHint} onClose={onClose}>
      <CodeBlock>{location.origin + rule.hook_path}</CodeBlock>
      <ActionButton className="self-start" run={renew} {...STALE}>
        {t.renewHook}
      </ActionButton>
    </Dialog>
  );
}
