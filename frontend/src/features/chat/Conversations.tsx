import { Search, SquarePen, Trash2, Upload } from "lucide-react";
import { useRef, useState } from "react";
import { Link, NavLink, useNavigate } from "react-router";
import { api, queryClient, useAction, usePaged } from "@/api";
import type { Session } from "@/app/feature";
import { useDebounced, useFormat } from "@/lib";
import { confirmDelete, FilePicker, LinkButton, Menu, PagedView, SearchField, Time } from "@/ui";
import { ConversationMenu } from "./ConversationMenu";
import { useStrings } from "./strings";

const WEEK_MS = 7 * 24 * 3600_000;

function Recent() {
  const t = useStrings();
  const format = useFormat();
  const sessions = usePaged("/sessions");
  const periodOf = ({ updated_at }: Session) => {
    if (format.date(updated_at) === format.date(Date.now())) return "today";
    return Date.now() - Date.parse(updated_at) < WEEK_MS ? "week" : "earlier";
  };
  if (!sessions.isPending && !sessions.error && sessions.items.length === 0) {
    return <p className="px-3 py-4 text-sm text-muted">{t.noConversations}</p>;
  }
  return (
    <PagedView list={sessions}>
      {(items) =>
        Object.entries(t.periods).map(([period, heading]) => (
          <section key={period} className="not-has-[li]:hidden">
            <h2 className="px-3 py-1 text-xs font-medium text-muted">{heading}</h2>
            <ul>
              {items
                .filter((session) => periodOf(session) === period)
                .map((session) => (
                  <li
                    key={session.id}
                    className="group flex items-center rounded-xl pe-0.5 hover:bg-hover has-[[aria-current]]:bg-surface has-[[aria-current]]:shadow-soft"
                  >
                    <NavLink
                      to={`/chat/${session.id}`}
                      className="min-w-0 grow truncate rounded-xl px-3 py-2 text-sm -outline-offset-2"
                    >
                      {session.title || t.newChat}
                    </NavLink>
                    <div className="revealed flex">
                      <ConversationMenu session={session} />
                    </div>
                  </li>
                ))}
            </ul>
          </section>
        ))
      }
    </PagedView>
  );
}

function Matches({ q }: { q: string }) {
  const t = useStrings();
  return (
    <PagedView list={usePaged("/sessions/search", { query: { q } })} empty={{ icon: Search, title: t.noMatches }}>
      {(hits) => (
        <ul>
          {hits.map((hit) => (
            <li key={hit.id}>
              <Link
                to={`/chat/${hit.session_id}?at=${hit.position}`}
                className="block rounded-xl px-3 py-2 -outline-offset-2 hover:bg-hover"
              >
                <span className="flex justify-between gap-2 text-xs text-muted">
                  <span className="truncate">{hit.session_title || t.newChat}</span>
                  <Time at={hit.created_at} />
                </span>
                <span className="line-clamp-3 text-sm">{hit.text}</span>
              </Link>
            </li>
          ))}
        </ul>
      )}
    </PagedView>
  );
}

function ListMenu() {
  const t = useStrings();
  const navigate = useNavigate();
  const picker = useRef<HTMLInputElement>(null);
  const reloadList = () => queryClient.invalidateQueries({ queryKey: ["/sessions"] });
  const importFile = useAction(async (file: File) => {
    const body = await new Response(file).json().catch(() => Promise.reject(new Error(t.notJson)));
    navigate(`/chat/${(await api.post("/sessions/import", { body })).id}`);
    await reloadList();
  });
  const deleteAll = useAction(async () => {
    await api.delete("/sessions");
    navigate("/chat", { replace: true });
    await reloadList();
  });
  return (
    <>
      <Menu
        label={t.listActions}
        items={[
          { label: t.importJson, icon: Upload, onSelect: () => picker.current?.click() },
          {
            label: t.deleteAll,
            icon: Trash2,
            danger: true,
            onSelect: async () => (await confirmDelete(t.deleteAllTitle)) && deleteAll.mutate(),
          },
        ]}
      />
      <FilePicker ref={picker} accept=".json" onFile={importFile.mutate} />
    </>
  );
}

export default function Conversations() {
  const t = useStrings();
  const [typed, setTyped] = useState("");
  const q = useDebounced(typed.trim());
  return (
    <>
      <div className="flex flex-col gap-2 px-3 pb-3">
        <div className="flex items-center gap-1">
          <LinkButton to="/chat" variant="soft" icon={SquarePen} className="grow">
            {t.newChat}
          </LinkButton>
          <ListMenu />
        </div>
        <SearchField label={t.searchMessages} value={typed} onChange={setTyped} />
      </div>
      <nav aria-label={t.conversations} className="min-h-0 grow overflow-y-auto px-3 pb-3">
        {q ? <Matches q={q} /> : <Recent />}
      </nav>
    </>
  );
}
