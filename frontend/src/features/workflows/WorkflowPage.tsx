import { Play, Trash2 } from "lucide-react";
import { useEffect, useState } from "react";
import { useNavigate, useParams } from "react-router";
import { api, refresh, type Schema, useAction, useGet } from "@/api";
import { ListEditor } from "@/features/toolbox/ListEditor";
import { useCommon } from "@/lib";
import {
  Badge,
  Button,
  Card,
  Checkbox,
  confirmDelete,
  type FormState,
  Loaded,
  Menu,
  Page,
  Select,
  Switch,
  Tabs,
  TextField,
  useForm,
} from "@/ui";
import { Editor } from "./Editor";
import { type Draft, laidOut } from "./graph";
import { RunDialog, Runs } from "./Runs";
import { useStrings } from "./strings";

function Settings({ form }: { form: FormState<Draft> }) {
  const t = useStrings();
  const common = useCommon();
  return (
    <Card className="max-w-3xl">
      <TextField label={common.name} maxLength={100} {...form.field("name")} />
      <TextField label={t.about} hint={t.aboutHint} maxLength={500} {...form.field("description")} />
      <ListEditor<Draft["inputs"][number]>
        label={t.inputs}
        hint={t.inputsHint}
        blank={{ name: "", type: "text", required: true }}
        {...form.field("inputs")}
      >
        {(input, change) => (
          <>
            <TextField
              hideLabel
              label={t.inputName}
              placeholder={common.name}
              value={input.name}
              onChange={(name) => change({ name })}
            />
            <Select
              hideLabel
              label={t.inputType}
              options={t.inputTypes}
              value={input.type}
              onChange={(type) => change({ type })}
            />
            <TextField
              hideLabel
              label={t.inputAbout}
              placeholder={t.inputAbout}
              value={input.description}
              onChange={(description) => change({ description })}
            />
            <Checkbox label={t.required} value={input.required ?? true} onChange={(required) => change({ required })} />
          </>
        )}
      </ListEditor>
      <Switch label={t.enabled} hint={t.enabledHint} {...form.field("enabled")} />
      <Switch label={t.asTool} hint={t.asToolHint} {...form.field("as_tool")} />
    </Card>
  );
}

/** Edits that are not saved are kept for this tab, so that leaving the page, say to add a table, loses nothing. */
const unsaved = new Map<string, Draft>();

function useDraft({ id, name, description, inputs, enabled, as_tool, graph }: Schema<"Workflow">) {
  const [saved, setSaved] = useState<Draft>({ name, description, inputs, enabled, as_tool, graph: laidOut(graph) });
  const form = useForm(unsaved.get(id) ?? saved);
  const isDirty = form.values !== saved;
  useEffect(() => {
    if (!isDirty) return void unsaved.delete(id);
    unsaved.set(id, form.values);
    const warn = (event: Event) => event.preventDefault();
    window.addEventListener("beforeunload", warn);
    return () => window.removeEventListener("beforeunload", warn);
  }, [id, isDirty, form.values]);
  const save = async () => {
    await api.put("/workflows/{workflow_id}", { path: { workflow_id: id }, body: form.values });
    setSaved(form.values);
  };
  return { form, isDirty, save };
}

function WorkflowView({ workflow }: { workflow: Schema<"Workflow"> }) {
  const t = useStrings();
  const common = useCommon();
  const navigate = useNavigate();
  const { form, isDirty, save } = useDraft(workflow);
  const [running, setRunning] = useState(false);
  const saving = useAction(save, { refresh: ["/workflows", "/tools"], success: common.saved });
  const run = useAction(async () => isDirty && save(), { refresh: ["/workflows"], onSuccess: () => setRunning(true) });
  const remove = useAction(async () => {
    if (!(await confirmDelete(t.remove(workflow.name)))) return;
    await api.delete("/workflows/{workflow_id}", { path: { workflow_id: workflow.id } });
    await navigate("/workflows");
    await refresh("/workflows");
  });
  const actions = (
    <>
      {isDirty && <Badge tone="warning">{t.unsaved}</Badge>}
      <Button icon={Play} busy={run.isPending} onClick={() => run.mutate()}>
        {t.run}
      </Button>
      <Button variant="primary" disabled={!isDirty} busy={saving.isPending} onClick={() => saving.mutate()}>
        {common.save}
      </Button>
      <Menu items={[{ label: common.delete, icon: Trash2, danger: true, onSelect: () => remove.mutate() }]} />
    </>
  );
  return (
    <Page wide back="/workflows" title={workflow.name} actions={actions}>
      <Tabs
        tabs={[
          { id: "steps", label: t.tabs.steps, content: <Editor {...form.field("graph")} /> },
          { id: "settings", label: t.tabs.settings, content: <Settings form={form} /> },
          { id: "runs", label: t.tabs.runs, content: <Runs workflowId={workflow.id} /> },
        ]}
      />
      {running && <RunDialog workflow={{ ...form.values, id: workflow.id }} onClose={() => setRunning(false)} />}
    </Page>
  );
}

export default function WorkflowPage() {
  const { workflowId = "" } = useParams();
  // The editor starts from what it is first given, so that must never be a stale copy.
  const workflow = useGet("/workflows/{workflow_id}", { path: { workflow_id: workflowId } }, { gcTime: 0 });
  return <Loaded query={workflow}>{(loaded) => <WorkflowView key={loaded.id} workflow={loaded} />}</Loaded>;
}
