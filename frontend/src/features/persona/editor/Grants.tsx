import { api, useAction, useGet, useMe } from "@/api";
import { Card, List, Loaded, Row, Select } from "@/ui";
import { useStrings } from "../strings";

const ALLOWED = { default: null, allow: true, deny: false };

export function Grants({ personaId }: { personaId: string }) {
  const t = useStrings();
  const isOwner = useMe().role === "owner";
  const grants = useGet("/tools/grants", undefined, { enabled: isOwner });
  const change = useAction(
    (grant: { permission: string; allowed: boolean | null }) =>
      api.put("/tools/grants", { body: { ...grant, subject: "character", subject_id: personaId } }),
    { refresh: ["/tools"] },
  );
  if (!isOwner) return <Card title={t.tools} description={t.ownerOnly} />;
  return (
    <Card title={t.tools} description={t.toolsHint}>
      <Loaded query={grants}>
        {({ tools, items }) => (
          <List>
            {[...new Set(tools.map(({ permission }) => permission))].map((permission) => {
              const title = tools
                .filter((tool) => tool.permission === permission)
                .map((tool) => tool.title)
                .join(" · ");
              const grant = items.find((item) => item.permission === permission && item.subject_id === personaId);
              const choice = (
                <Select<keyof typeof ALLOWED>
                  label={title}
                  hideLabel
                  options={t.grants}
                  value={grant ? (grant.allowed ? "allow" : "deny") : "default"}
                  onChange={(chosen) => change.mutate({ permission, allowed: ALLOWED[chosen] })}
                />
              );
              return (
                <Row key={permission} title={<span className="text-sm font-normal">{title}</span>} actions={choice} />
              );
            })}
          </List>
        )}
      </Loaded>
    </Card>
  );
}
