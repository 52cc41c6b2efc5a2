import { Clapperboard, History, Pencil, Play, Plus, Trash2, Webhook, Zap } from "lucide-react";
import { useState } from "react";
import { api, type Schema, useAction, usePaged } from "@/api";
import { useCommon } from "@/lib";
import { useRefreshOn } from "@/socket";
import { Badge, Button, confirmDelete, IconButton, Menu, Page, PagedList, Row, Switch, Tabs, Time, toast } from "@/ui";
import { HookDialog, RuleDialog, SceneDialog, STALE } from "./dialogs";
import { useStrings } from "./strings";

const TONES = {
  queued: "info",
  ok: "success",
  failed: "danger",
  skipped: "neutral",
  loop: "warning",
  missed: "warning",
} as const;

function RuleRow({ rule }: { rule: Schema<"RuleView"> }) {
  const t = useStrings();
  const common = useCommon();
  const [open, setOpen] = useState<"edit" | "hook">();
  const path = { rule_id: rule.id };
  const toggle = useAction(
    (enabled: boolean) => api.patch("/automation/rules/{rule_id}", { path, body: { enabled } }),
    STALE,
  );
  const run = useAction(() => api.post("/automation/rules/{rule_id}/run", { path }), { ...STALE, success: t.started });
  const remove = useAction(
    async () => (await confirmDelete(t.remove(rule.name))) && api.delete("/automation/rules/{rule_id}", { path }),
    STALE,
  );
  const items = [
    { label: common.edit, icon: Pencil, onSelect: () => setOpen("edit") },
    { label: t.run, icon: Play, onSelect: () => run.mutate() },
    !!rule.hook_path && { label: t.hook, icon: Webhook, onSelect: () => setOpen("hook") },
    { label: common.delete, icon: Trash2, danger: true, onSelect: () => remove.mutate() },
  ];
  return (
    <Row
      icon={Zap}
      title={rule.name}
      description={
        <>
          {rule.summary}
          {rule.next_at && (
            <>
              {" "}
              · {t.next} <Time at={rule.next_at} />
            </>
          )}
        </>
      }
      actions={
        <>
          <Switch hideLabel label={rule.name} value={rule.enabled} onChange={toggle.mutate} />
          <Menu items={items} />
        </>
      }
    >
      {open === "edit" && <RuleDialog rule={rule} onClose={() => setOpen(undefined)} />}
      {open === "hook" && <HookDialog rule={rule} onClose={() => setOpen(undefined)} />}
    </Row>
  );
}

function SceneRow({ scene }: { scene: Schema<"SceneView"> }) {
  const t = useStrings();
  const common = useCommon();
  const [editing, setEditing] = useState(false);
  const path = { scene_id: scene.id };
  const run = useAction(() => api.post("/automation/scenes/{scene_id}/run", { path }), {
    ...STALE,
    onSuccess: ({ result, error }) => {
      const { summary, complete } = (result ?? {}) as { summary?: string; complete?: boolean };
      (complete ? toast : toast.error)(summary ?? error?.message ?? "");
    },
  });
  const remove = useAction(
    async () => (await confirmDelete(t.remove(scene.name))) && api.delete("/automation/scenes/{scene_id}", { path }),
    STALE,
  );
  const items = [
    { label: common.edit, icon: Pencil, onSelect: () => setEditing(true) },
    { label: common.delete, icon: Trash2, danger: true, onSelect: () => remove.mutate() },
  ];
  return (
    <Row
      icon={Clapperboard}
      title={scene.name}
      description={scene.summary}
      actions={
        <>
          <IconButton icon={Play} label={t.run} busy={run.isPending} onClick={() => run.mutate()} />
          <Menu items={items} />
        </>
      }
    >
      {editing && <SceneDialog scene={scene} onClose={() => setEditing(false)} />}
    </Row>
  );
}

function Rules() {
  const t = useStrings();
  return (
    <PagedList list={usePaged("/automation/rules")} empty={{ icon: Zap, title: t.noRules, description: t.noRulesHint }}>
      {(rule) => <RuleRow rule={rule} />}
    </PagedList>
  );
}

function Scenes() {
  const t = useStrings();
  return (
    <PagedList
      list={usePaged("/automation/scenes")}
      empty={{ icon: Clapperboard, title: t.noScenes, description: t.noScenesHint }}
    >
      {(scene) => <SceneRow scene={scene} />}
    </PagedList>
  );
}

function Runs() {
  const t = useStrings();
  const runs = usePaged("/automation/runs");
  // A second reader of the same query, so that a run under way is seen to finish.
  const isBusy = runs.items.some(({ status }) => status === "queued");
  usePaged("/automation/runs", undefined, { refetchInterval: isBusy && 1500 });
  return (
    <PagedList list={runs} empty={{ icon: History, title: t.noRuns }}>
      {(run) => (
        <Row
          icon={run.kind === "rule" ? Zap : Clapperboard}
          title={run.name}
          badges={<Badge tone={TONES[run.status]}>{t.statuses[run.status]}</Badge>}
          description={
            <>
              <Time at={run.created_at} as="dateTime" /> · {run.why}
            </>
          }
        >
          {run.steps.map(({ what, ok, detail }, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: a step has no identity but its place
            <p key={index} className={`text-sm wrap-anywhere ${ok || run.status === "skipped" ? "" : "text-danger"}`}>
              {detail || what}
            </p>
          ))}
        </Row>
      )}
    </PagedList>
  );
}

export default function AutomationsPage() {
  const t = useStrings();
  const [adding, setAdding] = useState<"rule" | "scene">();
  useRefreshOn("automation_run", "/automation");
  const actions = (
    <>
      <Button icon={Plus} onClick={() => setAdding("scene")}>
        {t.newScene}
      </Button>
      <Button variant="primary" icon={Plus} onClick={() => setAdding("rule")}>
        {t.newRule}
      </Button>
    </>
  );
  return (
    <Page title={t.title} actions={actions}>
      <Tabs
        tabs={[
          { id: "rules", label: t.tabs.rules, content: <Rules /> },
          { id: "scenes", label: t.tabs.scenes, content: <Scenes /> },
          { id: "runs", label: t.tabs.runs, content: <Runs /> },
        ]}
      />
      {adding === "rule" && <RuleDialog onClose={() => setAdding(undefined)} />}
      {adding === "scene" && <SceneDialog onClose={() => setAdding(undefined)} />}
    </Page>
  );
}
