import { api, perform, type Schema, useGet, useMe } from "@/api";
import { dotted } from "@/lib";
import { List, Loaded, Row, Select } from "@/ui";
import { useStrings } from "./strings";

const ALLOWED = { default: null, allowed: true, refused: false };

interface Props {
  subject: Schema<"ToolGrant">["subject"];
  subjectId: Schema<"ToolGrant">["subject_id"];
  /** For an administrator, another household than their own. */
  householdId?: string;
}

export const useGrants = (householdId?: string) => useGet("/tools/grants", { query: { household_id: householdId } });

/** What one subject may use. Tools that share a permission share a row. */
export function GrantList({ subject, subjectId, householdId }: Props) {
  const t = useStrings();
  const me = useMe();
  const change = (permission: string, allowed: boolean | null) => {
    const body = { permission, allowed, subject, subject_id: subjectId, household_id: householdId };
    perform(() => api.put("/tools/grants", { body }), { refresh: ["/tools"] });
  };
  return (
    <Loaded query={useGrants(householdId)}>
      {({ items, tools }) => {
        const own = items.filter((grant) => grant.subject === subject && grant.subject_id === subjectId);
        const accesses = new Map(tools.map(({ permission, access }) => [permission, access]));
        return (
          <List>
            {[...accesses].map(([permission, access]) => {
              const title = dotted(...tools.map((tool) => tool.permission === permission && tool.title));
              const allowed = own.find((grant) => grant.permission === permission)?.allowed;
              const choice = (
                <Select
                  label={title}
                  hideLabel
                  options={t.choices}
                  disabled={access === "admin" && !me.is_admin}
                  value={allowed === undefined ? "default" : allowed ? "allowed" : "refused"}
                  onChange={(chosen) => change(permission, ALLOWED[chosen])}
                />
              );
              return (
                <Row
                  key={permission}
                  title={title}
                  description={dotted(t.access[access], permission)}
                  actions={choice}
                />
              );
            })}
          </List>
        );
      }}
    </Loaded>
  );
}
