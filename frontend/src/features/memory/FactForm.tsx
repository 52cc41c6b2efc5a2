import { api, type Schema } from "@/api";
import { Checkbox, FormDialog, Select, TextArea, useForm } from "@/ui";
import { STALE } from "./actions";
import { useStrings } from "./strings";

type Fact = Schema<"Fact">;

export function FactForm({ fact, onClose }: { fact?: Fact; onClose: () => void }) {
  const t = useStrings();
  const form = useForm({
    text: fact?.text ?? "",
    kind: (fact?.kind ?? "") as Fact["kind"] | "",
    pinned: !!fact?.pinned,
  });
  const save = () => {
    const body = { ...form.values, kind: form.values.kind || null };
    return fact
      ? api.patch("/memory/{memory_id}", { path: { memory_id: fact.id }, body })
      : api.post("/memory", { body });
  };
  return (
    <FormDialog title={fact ? t.edit : t.add} onClose={onClose} onSubmit={save} {...STALE}>
      <TextArea label={t.text} hint={t.textHint} required maxLength={1000} {...form.field("text")} />
      <Select label={t.kind} options={t.kinds} placeholder={fact ? undefined : t.guessKind} {...form.field("kind")} />
      <Checkbox label={t.pin} hint={t.pinHint} {...form.field("pinned")} />
    </FormDialog>
  );
}
