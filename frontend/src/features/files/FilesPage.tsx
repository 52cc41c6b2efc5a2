import { Download, File as FileIcon, FolderOpen, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, type Schema, useAction, usePaged } from "@/api";
import { useCommon, useDebounced, useFormat } from "@/lib";
import { confirmDelete, FileButton, IconButton, Page, PagedList, Row, SearchField } from "@/ui";
import { storeFile } from "./send";
import { useStrings } from "./strings";
import { useUploads } from "./Uploads";

function FileRow({ file }: { file: Schema<"StoredFile"> }) {
  const t = useStrings();
  const common = useCommon();
  const format = useFormat();
  const path = { file_id: file.id };
  const save = useAction(async () => location.assign((await api.get("/files/{file_id}/link", { path })).url));
  const remove = useAction(
    async () => (await confirmDelete(t.remove(file.name))) && api.delete("/files/{file_id}", { path }),
    { refresh: ["/files"] },
  );
  return (
    <Row
      icon={FileIcon}
      title={file.name}
      description={`${format.bytes(file.size)} · ${format.relative(file.created_at)}`}
      actions={
        <>
          <IconButton size="sm" icon={Download} label={t.download} onClick={() => save.mutate()} />
          <IconButton size="sm" icon={Trash2} label={common.delete} onClick={() => remove.mutate()} />
        </>
      }
    />
  );
}

export default function FilesPage() {
  const t = useStrings();
  const [search, setSearch] = useState("");
  const files = usePaged("/files", { query: { q: useDebounced(search) } });
  const uploads = useUploads((file, onProgress) => storeFile(file, { onProgress }), "/files");
  return (
    <Page
      title={t.title}
      description={t.description}
      actions={
        <FileButton variant="primary" multiple onFile={uploads.add}>
          {t.upload}
        </FileButton>
      }
    >
      <SearchField value={search} onChange={setSearch} />
      {uploads.progress}
      <PagedList
        list={files}
        empty={search ? { title: t.noMatch } : { icon: FolderOpen, title: t.empty, description: t.emptyHint }}
      >
        {(file) => <FileRow file={file} />}
      </PagedList>
    </Page>
  );
}
