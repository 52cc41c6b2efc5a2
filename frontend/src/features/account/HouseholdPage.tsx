import { Mail, UserPlus } from "lucide-react";
import { useState } from "react";
import { api, type Schema, useAction, useGet, useMe, usePaged } from "@/api";
import { useCommon, useFormat } from "@/lib";
import { Button, Card, CodeBlock, Dialog, Form, Page, PagedList, PromptDialog, Row, useForm } from "@/ui";
import { StandingFields } from "./fields";
import { People } from "./People";
import { useStrings } from "./strings";

function InviteDialog({ onClose }: { onClose: () => void }) {
  const t = useStrings();
  const format = useFormat();
  const form = useForm<Required<Schema<"NewInvitation">>>({ role: "member", age_band: "adult" });
  const [issued, setIssued] = useState<Schema<"IssuedInvitation">>();
  const issue = async () => setIssued(await api.post("/household/invitations", { body: form.values }));
  return (
    <Dialog
      title={issued ? t.linkReady : t.invite}
      description={issued && t.linkHint(format.dateTime(issued.expires_at))}
      onClose={onClose}
    >
      {issued ? (
        <CodeBlock>{`${location.origin}/join#code=${issued.code}`}</CodeBlock>
      ) : (
        <Form submitLabel={t.createLink} refresh={["/household/invitations"]} onSubmit={issue}>
          <StandingFields role={form.field("role")} age={form.field("age_band")} />
        </Form>
      )}
    </Dialog>
  );
}

function Invitations() {
  const t = useStrings();
  const format = useFormat();
  const withdraw = useAction(
    (invitation_id: string) => api.delete("/household/invitations/{invitation_id}", { path: { invitation_id } }),
    {
      refresh: ["/household/invitations"],
    },
  );
  return (
    <Card title={t.invitations}>
      <PagedList list={usePaged("/household/invitations")} empty={{ icon: Mail, title: t.noInvitations }}>
        {({ id, role = "member", age_band = "adult", expires_at }) => (
          <Row
            icon={Mail}
            title={`${t.roles[role]} · ${t.ageBands[age_band]}`}
            description={`${t.expires} ${format.dateTime(expires_at)}`}
            actions={
              <Button size="sm" onClick={() => withdraw.mutate(id)}>
                {t.withdraw}
              </Button>
            }
          />
        )}
      </PagedList>
    </Card>
  );
}

export default function HouseholdPage() {
  const t = useStrings();
  const common = useCommon();
  const isOwner = useMe().role === "owner";
  const name = useGet("/household").data?.name;
  const [dialog, setDialog] = useState<"invite" | "rename">();
  const close = () => setDialog(undefined);
  return (
    <Page
      title={name ? `${t.household} · ${name}` : t.household}
      description={t.householdIntro}
      actions={
        isOwner && (
          <>
            <Button onClick={() => setDialog("rename")}>{t.rename}</Button>
            <Button variant="primary" icon={UserPlus} onClick={() => setDialog("invite")}>
              {t.invite}
            </Button>
          </>
        )
      }
    >
      <People list={usePaged("/household/members")} editor={isOwner ? "owner" : undefined} />
      {isOwner && <Invitations />}
      {dialog === "invite" && <InviteDialog onClose={close} />}
      {dialog === "rename" && (
        <PromptDialog
          title={t.rename}
          label={common.name}
          initial={name}
          maxLength={64}
          refresh={["/household"]}
          onSubmit={(name) => api.patch("/household", { body: { name } })}
          onClose={close}
        />
      )}
    </Page>
  );
}
