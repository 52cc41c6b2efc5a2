import { History } from "lucide-react";
import { refresh, usePaged } from "@/api";
import { useSocketEvent } from "@/socket";
import { Badge, PagedList, Row, Time } from "@/ui";
import { useStrings } from "./strings";
import { useValues } from "./values";

/** What changed, from what, and why: for one device, or for all. */
export function Changes({ device }: { device?: string }) {
  const t = useStrings();
  const { show } = useValues();
  const changes = usePaged("/devices/changes", { query: { device } }, { keepRows: false });
  useSocketEvent("device_update", () => refresh("/devices/changes"));
  return (
    <PagedList list={changes} empty={{ icon: History, title: t.noChanges }}>
      {({ name, field, old, value, cause, by, at }) => (
        <Row
          title={device ? (t.fields[field] ?? field) : `${name} · ${t.fields[field] ?? field}`}
          badges={<Badge>{[t.causes[cause.kind] ?? cause.kind, cause.name, by].filter(Boolean).join(" · ")}</Badge>}
          description={`${old === null ? "" : `${show(field, old)} → `}${show(field, value)}`}
          actions={<Time at={at} />}
        />
      )}
    </PagedList>
  );
}
