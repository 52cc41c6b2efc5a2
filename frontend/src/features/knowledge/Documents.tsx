import { BookOpen, ExternalLink, FileText, Globe, PenLine, RefreshCw, Trash2 } from "lucide-react";
import { useEffect, useState } from "react";
import { api, type Schema, useAction, useMe, usePaged } from "@/api";
import { explain } from "@/api/explain";
import { sendFile } from "@/features/files/send";
import { useUploads } from "@/features/files/Uploads";
import { useCommon, useFormat } from "@/lib";
import {
  Badge,
  Button,
  confirmDelete,
  FileButton,
  FormDialog,
  Inline,
  Menu,
  PagedList,
  Row,
  TextArea,
  TextField,
  useForm,
} from "@/ui";
import { openDocument } from "./open";
import { useStrings } from "./strings";

const ACCEPTED = ".pdf,.docx,.md,.markdown,.html,.htm,.txt";
const TONES = { pending: "info", ready: "success", failed: "danger" } as const;
const POLL_MS = 1500;

interface Adding {
  baseId: string;
  onClose: () => void;
}

function UrlDialog({ baseId, onClose }: Adding) {
  const t = useStrings();
  const form = useForm({ url: "", base_id: baseId });
  return (
    <FormDialog
      title={t.addUrl}
      onClose={onClose}
      refresh={["/knowledge"]}
      onSubmit={() => api.post("/knowledge/urls", { body: form.values })}
    >
      <TextField type="url" label={t.url} required placeholder="https://" {...form.field("url")} />
    </FormDialog>
  );
}

function NoteDialog({ baseId, onClose }: Adding) {
  const t = useStrings();
  const form = useForm({ title: "", text: "", base_id: baseId });
  return (
    <FormDialog
      title={t.addNote}
      wide
      onClose={onClose}
      refresh={["/knowledge"]}
      onSubmit={() => api.post("/knowledge/notes", { body: form.values })}
    >
      <TextField label={t.noteTitle} required maxLength={100} {...form.field("title")} />
      <TextArea label={t.noteText} required rows={8} {...form.field("text")} />
    </FormDialog>
  );
}

function DocumentRow({ document }: { document: Schema<"KnowledgeDocument"> }) {
  const t = useStrings();
  const common = useCommon();
  const format = useFormat();
  const me = useMe();
  const path = { document_id: document.id };
  const act = useAction((run: () => Promise<unknown>) => run(), { refresh: ["/knowledge"] });
  const readAgain = () => api.post("/knowledge/documents/{document_id}/refresh", { path });
  const remove = async () =>
    (await confirmDelete(t.remove(document.name))) && api.delete("/knowledge/documents/{document_id}", { path });
  const mine = me.role === "owner" || document.added_by === me.id;
  const facts = [
    document.pages > 0 && t.pages(document.pages),
    document.passages > 0 && t.passages(document.passages),
    format.relative(document.created_at),
  ];
  return (
    <Row
      icon={document.url ? Globe : FileText}
      title={document.name}
      badges={<Badge tone={TONES[document.status]}>{t.status[document.status]}</Badge>}
      description={
        <>
          {facts.filter(Boolean).join(" · ")}
          {document.status === "failed" && (
            <p className="text-danger">{explain(document.error_code, document.error ?? "")}</p>
          )}
          {document.pages_without_text > 0 && (
            <p className="text-warning">{t.withoutText(document.pages_without_text)}</p>
          )}
        </>
      }
      actions={
        <Menu
          items={[
            { label: t.open, icon: ExternalLink, onSelect: () => act.mutate(() => openDocument(document.id)) },
            mine && !!document.url && { label: t.readAgain, icon: RefreshCw, onSelect: () => act.mutate(readAgain) },
            mine && { label: common.delete, icon: Trash2, danger: true, onSelect: () => act.mutate(remove) },
          ]}
        />
      }
    />
  );
}

export function Documents({ baseId }: { baseId: string }) {
  const t = useStrings();
  const [adding, setAdding] = useState<"url" | "note">();
  const [reading, setReading] = useState(false);
  const documents = usePaged(
    "/knowledge/documents",
    { query: { base_id: baseId } },
    { refetchInterval: reading && POLL_MS },
  );
  useEffect(() => setReading(documents.items.some(({ status }) => status === "pending")), [documents.items]);
  const uploads = useUploads(
    (file, onProgress) => sendFile("/knowledge/documents", file, { fields: { base_id: baseId }, onProgress }),
    "/knowledge",
  );
  const Dialog = adding && { url: UrlDialog, note: NoteDialog }[adding];
  return (
    <>
      <Inline>
        <FileButton variant="primary" multiple accept={ACCEPTED} onFile={uploads.add}>
          {t.upload}
        </FileButton>
        <Button icon={Globe} onClick={() => setAdding("url")}>
          {t.addUrl}
        </Button>
        <Button icon={PenLine} onClick={() => setAdding("note")}>
          {t.addNote}
        </Button>
      </Inline>
      {uploads.progress}
      <PagedList list={documents} empty={{ icon: BookOpen, title: t.empty, description: t.emptyHint }}>
        {(document) => <DocumentRow document={document} />}
      </PagedList>
      {Dialog && <Dialog baseId={baseId} onClose={() => setAdding(undefined)} />}
    </>
  );
}
