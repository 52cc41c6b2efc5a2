import { History } from "lucide-react";
import { usePaged } from "@/api";
import { dotted } from "@/lib";
import { useWords } from "@/lib/words";
import { useRefreshOn } from "@/socket";
import { Badge, PagedList, Row, Time } from "@/ui";
import { useStrings } from "./strings";
import { useValues } from "./values";

/** What changed, from what, and why: for one device, or for all. */
export function Changes({ device }: { device?: string }) {
  const t = useStrings();
  const { show, nameOf } = useValues();
  const { causes } = useWords();
  const changes = usePaged("/devices/changes", { query: { device } }, { keepRows: false });
  useRefreshOn("device_update", "/devices/changes");
  return (
    <PagedList list={changes} empty={{ icon: History, title: t.noChanges }}>
      {({ name, field, old, value, cause, by, at }) => (
        <Row
          title={dotted(!device && name, nameOf(field))}
          badges={<Badge>{dotted(causes[cause.kind] ?? cause.kind, cause.name, by)}</Badge>}
          description={`${old === null ? "" : `${show(field, old)} → `}${show(field, value)}`}
          actions={<Time at={at} />}
        />
      )}
    </PagedList>
  );
}
