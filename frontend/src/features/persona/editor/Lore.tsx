import { BookOpen, Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { useAction } from "@/api";
import { sendFile } from "@/features/files/send";
import { useCommon } from "@/lib";
import {
  Badge,
  type Bound,
  Button,
  Card,
  Checkbox,
  Disclosure,
  Empty,
  FileButton,
  FormDialog,
  Grid,
  IconButton,
  List,
  NumberField,
  Row,
  SearchField,
  Select,
  Switch,
  TextArea,
  TextField,
  toast,
  useForm,
  WordsField,
} from "@/ui";
import { useStrings } from "../strings";
import type { Lorebook, LoreEntry } from "./types";

const PAGE = 30;
const BLANK: LoreEntry = {
  name: "",
  keys: [],
  secondary_keys: [],
  secondary_rule: "any",
  content: "",
  enabled: true,
  constant: false,
  order: 100,
  priority: null,
  case_sensitive: false,
  whole_words: false,
  regex: false,
  other_fields: {},
};

function EntryDialog({
  entry,
  onSave,
  onClose,
}: {
  entry: LoreEntry;
  onSave: (entry: LoreEntry) => void;
  onClose: () => void;
}) {
  const t = useStrings().lore;
  const common = useCommon();
  const form = useForm(entry);
  return (
    <FormDialog
      wide
      title={t.entry}
      submitLabel={common.confirm}
      onSubmit={async () => onSave(form.values)}
      onClose={onClose}
    >
      <TextField label={common.name} {...form.field("name")} />
      <TextArea label={t.content} rows={6} required {...form.field("content")} />
      <Switch label={t.constant} {...form.field("constant")} />
      {!form.values.constant && <WordsField label={t.keys} hint={t.keysHint} required {...form.field("keys")} />}
      <Disclosure title={t.options}>
        <Grid>
          <WordsField label={t.secondary} {...form.field("secondary_keys")} />
          <Select label={t.rule} options={t.rules} {...form.field("secondary_rule")} />
          <Checkbox label={t.caseSensitive} {...form.field("case_sensitive")} />
          <Checkbox label={t.wholeWords} {...form.field("whole_words")} />
        </Grid>
        <NumberField label={t.order} hint={t.orderHint} {...form.field("order")} />
      </Disclosure>
    </FormDialog>
  );
}

export function Lore({ value: book, onChange }: Bound<Lorebook>) {
  const t = useStrings().lore;
  const common = useCommon();
  const [editing, setEditing] = useState<LoreEntry>();
  const [search, setSearch] = useState("");
  const [shown, setShown] = useState(PAGE);
  const change = (changes: Partial<Lorebook>) => onChange({ ...book, ...changes });
  const put = (old: LoreEntry, ...entry: LoreEntry[]) =>
    change({
      entries:
        old === BLANK ? [...entry, ...book.entries] : book.entries.flatMap((other) => (other === old ? entry : other)),
    });
  const importBook = useAction((file: File) => sendFile("/personas/lorebooks", file), {
    onSuccess: (read) => {
      change(book.entries.length > 0 ? { entries: [...book.entries, ...read.entries] } : read);
      toast(t.added(read.entries.length));
    },
  });
  const found = [...book.entries.entries()].filter(([, { name, keys, content }]) =>
    `${name} ${keys} ${content}`.toLowerCase().includes(search.toLowerCase()),
  );

  return (
    <Card
      title={useStrings().tabs.lore}
      description={t.intro}
      actions={
        <>
          <FileButton size="sm" accept=".json,.png,.charx" busy={importBook.isPending} onFile={importBook.mutate}>
            {t.import}
          </FileButton>
          <Button size="sm" icon={Plus} onClick={() => setEditing(BLANK)}>
            {t.add}
          </Button>
        </>
      }
    >
      {book.entries.length > 8 && <SearchField value={search} onChange={setSearch} />}
      {found.length === 0 ? (
        <Empty icon={BookOpen} title={search ? common.empty : t.empty} />
      ) : (
        <List>
          {found.slice(0, shown).map(([place, entry]) => {
            const title = entry.name || entry.keys.join(", ") || t.entry;
            return (
              <Row
                key={place}
                title={title}
                badges={entry.constant && <Badge tone="info">{t.constant}</Badge>}
                description={<span className="line-clamp-2">{entry.content}</span>}
                actions={
                  <>
                    <Switch
                      label={title}
                      hideLabel
                      value={entry.enabled}
                      onChange={(enabled) => put(entry, { ...entry, enabled })}
                    />
                    <IconButton icon={Pencil} size="sm" label={common.edit} onClick={() => setEditing(entry)} />
                    <IconButton icon={Trash2} size="sm" label={common.delete} onClick={() => put(entry)} />
                  </>
                }
              />
            );
          })}
        </List>
      )}
      {found.length > shown && (
        <Button variant="ghost" onClick={() => setShown(shown + PAGE)}>
          {common.loadMore}
        </Button>
      )}
      <Disclosure title={t.options}>
        <Grid>
          <NumberField
            label={t.scanDepth}
            min={1}
            max={20}
            step={1}
            value={book.scan_depth}
            onChange={(scan_depth) => change({ scan_depth })}
          />
          <NumberField
            label={t.budget}
            min={0}
            max={30_000}
            step={1}
            value={book.token_budget}
            onChange={(token_budget) => change({ token_budget })}
          />
        </Grid>
        <Switch label={t.recursive} value={book.recursive} onChange={(recursive) => change({ recursive })} />
      </Disclosure>
      {editing && (
        <EntryDialog entry={editing} onSave={(entry) => put(editing, entry)} onClose={() => setEditing(undefined)} />
      )}
    </Card>
  );
}
