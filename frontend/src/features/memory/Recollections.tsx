import { BookOpen, History, MessageCircle, SearchX, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useNavigate } from "react-router";
import { usePaged } from "@/api";
import { Badge, IconButton, Inline, PagedList, Row, Time } from "@/ui";
import { shortened, useMemoryActions } from "./actions";
import { FactDetails } from "./FactDetails";
import { useStrings } from "./strings";

interface Props {
  item: { id: string; text: string; session_id?: string | null; position?: number | null };
  description: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

/** Anything remembered: it leads to its conversation, or as a fact to its sources, and can be forgotten. */
export function Recollection({ item, description, actions, children }: Props) {
  const t = useStrings();
  const navigate = useNavigate();
  const { forget } = useMemoryActions();
  const [open, setOpen] = useState(false);
  const buttons = (
    <>
      {actions}
      {item.session_id ? (
        <IconButton
          size="sm"
          icon={MessageCircle}
          label={t.openChat}
          onClick={() => navigate(`/chat/${item.session_id}?at=${item.position}`)}
        />
      ) : (
        <IconButton size="sm" icon={History} label={t.details} onClick={() => setOpen(true)} />
      )}
      <IconButton size="sm" icon={Trash2} label={t.forget} onClick={() => forget(item)} />
      {open && <FactDetails id={item.id} onClose={() => setOpen(false)} />}
    </>
  );
  return (
    <Row
      title={<span className="font-normal">{shortened(item.text, 400)}</span>}
      description={description}
      actions={buttons}
    >
      {children}
    </Row>
  );
}

export function Episodes() {
  const t = useStrings();
  return (
    <PagedList
      list={usePaged("/memory/episodes")}
      empty={{ icon: BookOpen, title: t.noEpisodes, description: t.noEpisodesHint }}
    >
      {(episode) => <Recollection item={episode} description={<Time at={episode.at} />} />}
    </PagedList>
  );
}

export function SearchResults({ query }: { query: string }) {
  const t = useStrings();
  const hits = usePaged("/memory/search", { query: { q: query, limit: 20 } });
  return (
    <PagedList list={hits} empty={{ icon: SearchX, title: t.noMatch }}>
      {(hit) => (
        <Recollection
          item={hit}
          description={
            <Inline>
              <Badge tone={hit.kind === "fact" ? "success" : "neutral"}>{t.items[hit.kind]}</Badge>
              {[hit.speaker && (t.speakers[hit.speaker] ?? hit.speaker), hit.day].filter(Boolean).join(" · ")}
            </Inline>
          }
        />
      )}
    </PagedList>
  );
}
