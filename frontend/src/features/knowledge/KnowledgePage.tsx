import { Plus, Settings2 } from "lucide-react";
import { useState } from "react";
import { api, type Schema, useAction, useGet, useMe } from "@/api";
import { useCommon } from "@/lib";
import {
  Button,
  CheckboxGroup,
  confirmDelete,
  FormDialog,
  IconButton,
  Inline,
  Loaded,
  Page,
  Select,
  Tabs,
  TextField,
  useForm,
} from "@/ui";
import { useCharacterNames, useCharacters } from "./characters";
import { Documents } from "./Documents";
import { Questions } from "./Questions";
import { Search } from "./Search";
import { useStrings } from "./strings";

type Base = Schema<"KnowledgeBase">;

function BaseDialog(props: { base?: Base; onCreated: (id: string) => void; onClose: () => void }) {
  const { base, onCreated, onClose } = props;
  const t = useStrings();
  const common = useCommon();
  const form = useForm({ name: base?.name ?? "", persona_ids: base?.persona_ids ?? [] });
  const path = { base_id: base?.id ?? "" };
  const save = async () =>
    base
      ? api.put("/knowledge/bases/{base_id}", { path, body: form.values })
      : onCreated((await api.post("/knowledge/bases", { body: form.values })).id);
  const remove = useAction(
    async () => {
      if (!(await confirmDelete(t.removeBase(form.values.name)))) return;
      await api.delete("/knowledge/bases/{base_id}", { path });
      onClose();
    },
    { refresh: ["/knowledge/bases", "/knowledge/questions"] },
  );
  const removal = base && !base.is_default && (
    <Button variant="danger" className="me-auto" onClick={() => remove.mutate()}>
      {common.delete}
    </Button>
  );
  return (
    <FormDialog
      title={base ? t.editBase : t.newBase}
      onClose={onClose}
      onSubmit={save}
      refresh={["/knowledge"]}
      actions={removal}
    >
      <TextField label={common.name} required maxLength={100} {...form.field("name")} />
      <CheckboxGroup label={t.readers} hint={t.readersHint} options={useCharacters()} {...form.field("persona_ids")} />
    </FormDialog>
  );
}

function Shelf({ bases, isOwner }: { bases: Base[]; isOwner: boolean }) {
  const t = useStrings();
  const namesOf = useCharacterNames();
  const [chosen, choose] = useState("");
  const [dialog, setDialog] = useState<"new" | "edit">();
  const base = bases.find(({ id }) => id === chosen) ?? (bases[0] as Base);
  const readers = namesOf(base.persona_ids);
  const reach = [base.is_default && t.defaultHint, readers ? t.readBy(readers) : !base.is_default && t.readByNobody];
  return (
    <>
      {isOwner && (
        <Inline>
          <Select
            label={t.base}
            hideLabel
            className="grow basis-32 sm:max-w-72"
            value={base.id}
            onChange={choose}
            options={bases.map(({ id, name }) => ({ value: id, label: name }))}
          />
          <IconButton icon={Settings2} label={t.editBase} onClick={() => setDialog("edit")} />
          <Button variant="ghost" icon={Plus} onClick={() => setDialog("new")}>
            {t.newBase}
          </Button>
        </Inline>
      )}
      <p className="text-sm text-muted">{reach.filter(Boolean).join(" ")}</p>
      <Documents key={base.id} baseId={base.id} />
      {dialog && (
        <BaseDialog
          base={dialog === "edit" ? base : undefined}
          onCreated={choose}
          onClose={() => setDialog(undefined)}
        />
      )}
    </>
  );
}

export default function KnowledgePage() {
  const t = useStrings();
  const isOwner = useMe().role === "owner";
  const bases = useGet("/knowledge/bases");
  const shelf = <Loaded query={bases}>{({ items }) => <Shelf bases={items} isOwner={isOwner} />}</Loaded>;
  return (
    <Page title={t.title} description={t.description}>
      <Tabs
        tabs={[
          { id: "documents", label: t.tabs.documents, content: shelf },
          { id: "search", label: t.tabs.search, content: <Search /> },
          isOwner && { id: "questions", label: t.tabs.questions, content: <Questions /> },
        ]}
      />
    </Page>
  );
}
