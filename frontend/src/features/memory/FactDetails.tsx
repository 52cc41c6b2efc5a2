import { Link } from "react-router";
import { type Schema, useGet } from "@/api";
import { useFormat } from "@/lib";
import { Badge, Dialog, Facts, List, Loaded, Row, Time } from "@/ui";
import { useStrings } from "./strings";

export function Sources({ sources }: { sources: Schema<"MemorySource">[] }) {
  const t = useStrings();
  return sources.map((source) => (
    <blockquote key={source.id} className="mt-1 border-s-2 ps-3 text-sm [overflow-wrap:anywhere]">
      <p>{source.text}</p>
      <p className="text-muted text-xs">
        <Link className="underline" to={`/chat/${source.session_id}?at=${source.position}`}>
          {source.session_title || t.untitled}
        </Link>
        {" · "}
        <Time at={source.created_at} as="date" />
      </p>
    </blockquote>
  ));
}

export function FactDetails({ id, onClose }: { id: string; onClose: () => void }) {
  const t = useStrings();
  const format = useFormat();
  const query = useGet("/memory/{memory_id}", { path: { memory_id: id } });
  return (
    <Dialog title={t.details} description={query.data?.text} onClose={onClose}>
      <Loaded query={query}>
        {(fact) => (
          <>
            <Facts
              items={[
                [t.kind, t.kinds[fact.kind]],
                [t.writtenBy, t.origins[fact.origin]],
                [t.said, format.dateTime(fact.said_at)],
                [t.strength, format.percent(fact.retention)],
                [t.uses, fact.uses],
              ]}
            />
            {fact.sources.length > 0 && <h3 className="font-medium text-sm">{t.sources}</h3>}
            <Sources sources={fact.sources} />
            {fact.history.length > 0 && (
              <>
                <h3 className="font-medium text-sm">{t.history}</h3>
                <List>
                  {fact.history.map((old) => (
                    <Row
                      key={old.id}
                      title={old.text}
                      badges={<Badge>{t.statuses[old.status]}</Badge>}
                      description={<Time at={old.said_at} as="date" />}
                    />
                  ))}
                </List>
              </>
            )}
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
