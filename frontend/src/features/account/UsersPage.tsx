import { UserPlus } from "lucide-react";
import { useState } from "react";
import { api, type Schema, useMe, usePaged } from "@/api";
import { useCommon } from "@/lib";
import { Badge, Button, FormDialog, Page, PagedTable, Select, Switch, Tabs, Time, useForm } from "@/ui";
import { NewCredentials } from "./fields";
import { People } from "./People";
import { useStrings } from "./strings";

function NewUserDialog({ onClose }: { onClose: () => void }) {
  const t = useStrings();
  const { timezone, locale, region, household_id } = useMe();
  const form = useForm({
    username: "",
    password: "",
    age_band: "adult" as Schema<"User">["age_band"],
    is_admin: false,
  });
  const [joins, setJoins] = useState(false);
  const body = { ...form.values, timezone, locale, region, household_id: joins ? household_id : null };
  return (
    <FormDialog
      title={t.addUser}
      onClose={onClose}
      refresh={["/admin", "/household"]}
      onSubmit={() => api.post("/admin/users", { body })}
    >
      <NewCredentials username={form.field("username")} password={form.field("password")} />
      <Select label={t.ageBand} options={t.ageBands} {...form.field("age_band")} />
      <Switch label={t.myHousehold} hint={t.myHouseholdHint} value={joins} onChange={setJoins} />
      <Switch label={t.admin} hint={t.adminHint} {...form.field("is_admin")} />
    </FormDialog>
  );
}

function Audit() {
  const t = useStrings();
  const common = useCommon();
  return (
    <PagedTable
      list={usePaged("/admin/audit")}
      columns={[
        { header: common.time, cell: ({ at }) => <Time at={at} as="dateTime" /> },
        { header: t.actor, cell: ({ actor }) => actor ?? "—" },
        {
          header: t.event,
          cell: ({ action }) => (
            <Badge tone={action.endsWith("failed") ? "danger" : "neutral"}>
              {t.events[action] ?? action.replaceAll("_", " ")}
            </Badge>
          ),
        },
        {
          header: t.subject,
          secondary: true,
          cell: ({ subject, detail }) => [subject, ...Object.values(detail)].filter(Boolean).join(" · "),
        },
        { header: t.address, secondary: true, cell: ({ address }) => address },
      ]}
    />
  );
}

export default function UsersPage() {
  const t = useStrings();
  const [adding, setAdding] = useState(false);
  const users = usePaged("/admin/users");
  return (
    <Page
      title={t.usersTitle}
      actions={
        <Button variant="primary" icon={UserPlus} onClick={() => setAdding(true)}>
          {t.addUser}
        </Button>
      }
    >
      <Tabs
        tabs={[
          { id: "users", label: t.users, content: <People list={users} editor="admin" /> },
          { id: "audit", label: t.audit, content: <Audit /> },
        ]}
      />
      {adding && <NewUserDialog onClose={() => setAdding(false)} />}
    </Page>
  );
}
