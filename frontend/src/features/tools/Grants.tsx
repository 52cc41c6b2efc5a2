import { useState } from "react";
import { api, type Schema, useAction, useGet, useMe, usePaged } from "@/api";
import { usePersonas } from "@/features/persona/Avatar";
import { Grid, List, Loaded, Row, Select } from "@/ui";
import { useStrings } from "./strings";

type Subject = Pick<Schema<"ToolGrant">, "subject" | "subject_id">;
type Tool = Schema<"ToolInfo">;

const ALLOWED = { default: null, allowed: true, refused: false };

/** Tools that share a permission are listed once. */
const byPermission = (tools: Tool[]) =>
  [...new Map(tools.toReversed().map((tool) => [tool.permission, tool])).values()].reverse();

function Households({ value, onChange }: { value: string; onChange: (id: string) => void }) {
  const t = useStrings();
  const me = useMe();
  const owners = usePaged("/admin/users", { query: { limit: 500 } }).items.filter(
    (user) => user.role === "owner" && user.household_id !== me.household_id,
  );
  const names = new Map(owners.map((owner) => [owner.household_id, owner.display_name]));
  if (names.size === 0) return null;
  const options = [...names].map(([id, label]) => ({ value: id, label }));
  return <Select label={t.household} placeholder={t.ownHousehold} {...{ options, value, onChange }} />;
}

export function Grants() {
  const t = useStrings();
  const me = useMe();
  const [household, setHousehold] = useState("");
  const [chosen, setChosen] = useState(0);
  const query = { household_id: household || undefined };
  const board = useGet("/tools/grants", { query });
  const characters = (usePersonas().data?.items ?? []).map(({ id, name }) => ({
    subject: "character" as const,
    subject_id: id,
    name,
  }));
  const change = useAction(
    (grant: Subject & { permission: string; allowed: boolean | null }) =>
      api.put("/tools/grants", { body: { ...grant, ...query } }),
    { refresh: ["/tools"] },
  );
  return (
    <Loaded query={board}>
      {({ items, subjects: others, tools }) => {
        const subjects = [...others, ...(household ? [] : characters)];
        const { subject, subject_id } = subjects[chosen] ?? { subject: "household", subject_id: "" };
        const own = items.filter((grant) => grant.subject === subject && grant.subject_id === subject_id);
        const options = subjects.map((each, index) => ({
          value: String(index),
          label: each.subject === "household" ? t.everyone : t[each.subject](each.name),
        }));
        return (
          <>
            <Grid>
              <Select
                label={t.subject}
                options={options}
                value={String(chosen)}
                onChange={(index) => setChosen(Number(index))}
              />
              {me.is_admin && <Households value={household} onChange={setHousehold} />}
            </Grid>
            <p className="text-sm text-muted">{t.grantsHint}</p>
            <List>
              {byPermission(tools).map(({ permission, name, title, access }) => {
                const allowed = own.find((grant) => grant.permission === permission)?.allowed;
                return (
                  <Row
                    key={permission}
                    title={permission === name ? title : permission}
                    description={`${permission} · ${t.access[access]}`}
                    actions={
                      <Select
                        label={permission}
                        hideLabel
                        options={t.choices}
                        disabled={access === "admin" && !me.is_admin}
                        value={allowed === undefined ? "default" : allowed ? "allowed" : "refused"}
                        onChange={(choice) =>
                          change.mutate({ permission, subject, subject_id, allowed: ALLOWED[choice] })
                        }
                      />
                    }
                  />
                );
              })}
            </List>
          </>
        );
      }}
    </Loaded>
  );
}
