import { Eraser, FileJson, FileText, Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import { useMatch, useNavigate } from "react-router";
import { api, download, queryClient, useAction } from "@/api";
import type { Session } from "@/app/feature";
import { useCommon } from "@/lib";
import { confirm, confirmDelete, Menu, PromptDialog, toast } from "@/ui";
import { useStrings } from "./strings";

export function ConversationMenu({ session }: { session: Session }) {
  const t = useStrings();
  const common = useCommon();
  const navigate = useNavigate();
  const isShown = useMatch(`/chat/${session.id}`) !== null;
  const [renaming, setRenaming] = useState(false);
  const title = session.title || t.newChat;
  const path = { session_id: session.id };

  const clear = useAction(() => api.delete("/sessions/{session_id}/messages", { path }), { refresh: ["/sessions"] });
  const remove = useAction(async () => {
    await api.delete("/sessions/{session_id}", { path });
    if (isShown) navigate("/chat", { replace: true });
    await queryClient.invalidateQueries({ queryKey: ["/sessions"] });
  });
  const save = (format: "markdown" | "json", extension: string) =>
    download("/sessions/{session_id}/export", `${title}.${extension}`, { path, query: { format } }).catch(toast.error);
  const askToClear = () =>
    confirm({ title: t.clearTitle, description: common.irreversible, action: t.clear, danger: true });

  return (
    <>
      <Menu
        label={t.actionsFor(title)}
        items={[
          { label: t.rename, icon: Pencil, onSelect: () => setRenaming(true) },
          { label: t.exportMarkdown, icon: FileText, onSelect: () => save("markdown", "md") },
          { label: t.exportJson, icon: FileJson, onSelect: () => save("json", "json") },
          { label: t.clear, icon: Eraser, onSelect: async () => (await askToClear()) && clear.mutate() },
          {
            label: common.delete,
            icon: Trash2,
            danger: true,
            onSelect: async () => (await confirmDelete(t.deleteTitle(title))) && remove.mutate(),
          },
        ]}
      />
      {renaming && (
        <PromptDialog
          title={t.rename}
          label={common.name}
          initial={session.title}
          maxLength={200}
          refresh={["/sessions"]}
          onSubmit={(title) => api.patch("/sessions/{session_id}", { path, body: { title } })}
          onClose={() => setRenaming(false)}
        />
      )}
    </>
  );
}
