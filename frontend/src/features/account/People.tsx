import { UserRound } from "lucide-react";
import { api, type Paged, type Schema } from "@/api";
import { dotted, useCommon } from "@/lib";
import { useWords } from "@/lib/words";
import { Badge, EditButton, FormDialog, Grid, PagedList, Row, Switch, TextField, useForm } from "@/ui";
import { NewPasswordField, RegionField, StandingFields, ZoneField } from "./fields";
import { useStrings } from "./strings";

type User = Schema<"User">;
type Editor = "owner" | "admin";

function PersonDialog({ user, editor, onClose }: { user: User; editor: Editor; onClose: () => void }) {
  const t = useStrings();
  const common = useCommon();
  const form = useForm({ ...user, password: "" });
  // Only what changed is sent, so that the audit log says what was done.
  const before: Record<string, unknown> = { ...user, password: "" };
  const body = Object.fromEntries(Object.entries(form.values).filter(([key, value]) => value !== before[key]));
  const route = editor === "admin" ? "/admin/users/{user_id}" : "/household/members/{user_id}";
  return (
    <FormDialog
      title={user.username}
      onClose={onClose}
      refresh={["/admin", "/household", "/me"]}
      onSubmit={() => api.patch(route, { path: { user_id: user.id }, body })}
    >
      <TextField label={common.name} required maxLength={64} {...form.field("display_name")} />
      <StandingFields role={form.field("role")} age={form.field("age_band")} />
      <Grid>
        <ZoneField {...form.field("timezone")} />
        <RegionField {...form.field("region")} />
      </Grid>
      {editor === "admin" && (
        <>
          <NewPasswordField label={t.newPassword} hint={t.keepPassword} required={false} {...form.field("password")} />
          <Switch label={t.admin} hint={t.adminHint} {...form.field("is_admin")} />
          <Switch label={t.disabled} hint={t.disabledHint} {...form.field("disabled")} />
        </>
      )}
    </FormDialog>
  );
}

export function People({ list, editor }: { list: Paged<User>; editor?: Editor }) {
  const t = useStrings();
  const common = useCommon();
  const { ageBands } = useWords();
  return (
    <PagedList list={list}>
      {(user) => (
        <Row
          icon={UserRound}
          title={user.display_name}
          description={dotted(user.username, ageBands[user.age_band], user.timezone)}
          badges={
            <>
              {user.role === "owner" && <Badge tone="success">{t.roles.owner}</Badge>}
              {user.is_admin && <Badge tone="info">{t.admin}</Badge>}
              {user.disabled && <Badge tone="danger">{t.disabled}</Badge>}
            </>
          }
          actions={
            editor && (
              <EditButton
                label={`${common.edit} ${user.username}`}
                dialog={(close) => <PersonDialog {...{ user, editor }} onClose={close} />}
              />
            )
          }
        />
      )}
    </PagedList>
  );
}
