import { KeyRound, Laptop, Smartphone } from "lucide-react";
import { useState } from "react";
import { api, useAction, usePaged } from "@/api";
import { useAuth } from "@/api/auth";
import { useCommon } from "@/lib";
import { Badge, Button, Card, FormDialog, PagedList, Row, TextField, Time, useForm } from "@/ui";
import { useStrings } from "./strings";

// Each browser's description also names those after it, so the order matters.
const BROWSERS = { Edge: /Edg/, Firefox: /Firefox|FxiOS/, Chrome: /Chrome|CriOS/, Safari: /Safari/ };
const SYSTEMS = {
  Android: /Android/,
  iPhone: /iPhone/,
  iPad: /iPad/,
  Windows: /Windows/,
  macOS: /Mac OS/,
  Linux: /Linux/,
};

function describe(userAgent: string): string {
  const names = [BROWSERS, SYSTEMS].flatMap(
    (table) => Object.entries(table).find(([, mark]) => mark.test(userAgent))?.[0] ?? [],
  );
  return names.join(" · ") || userAgent;
}

function PasswordDialog({ onClose }: { onClose: () => void }) {
  const t = useStrings();
  const common = useCommon();
  const form = useForm({ current_password: "", new_password: "" });
  const change = async () => useAuth.setState({ tokens: await api.post("/me/password", { body: form.values }) });
  return (
    <FormDialog
      title={t.changePassword}
      description={t.changePasswordHint}
      refresh={["/me"]}
      success={common.saved}
      onSubmit={change}
      onClose={onClose}
    >
      <TextField
        label={t.currentPassword}
        type="password"
        autoComplete="current-password"
        required
        {...form.field("current_password")}
      />
      <TextField
        label={t.newPassword}
        hint={t.passwordHint}
        type="password"
        autoComplete="new-password"
        required
        minLength={8}
        {...form.field("new_password")}
      />
    </FormDialog>
  );
}

export function SignIns() {
  const t = useStrings();
  const [changing, setChanging] = useState(false);
  const signIns = usePaged("/me/sign-ins", { query: { limit: 10 } });
  const revoke = useAction((sign_in_id: string) => api.delete("/me/sign-ins/{sign_in_id}", { path: { sign_in_id } }), {
    refresh: ["/me/sign-ins"],
  });
  return (
    <Card
      title={t.signIns}
      actions={
        <Button icon={KeyRound} onClick={() => setChanging(true)}>
          {t.changePassword}
        </Button>
      }
    >
      <PagedList list={signIns}>
        {({ id, device, used_at, current }) => (
          <Row
            icon={/Mobile/.test(device) ? Smartphone : Laptop}
            title={describe(device) || t.unknownDevice}
            badges={current && <Badge tone="success">{t.current}</Badge>}
            description={
              <>
                {t.lastUsed} <Time at={used_at} />
              </>
            }
            actions={
              !current && (
                <Button size="sm" onClick={() => revoke.mutate(id)}>
                  {t.signOut}
                </Button>
              )
            }
          />
        )}
      </PagedList>
      {changing && <PasswordDialog onClose={() => setChanging(false)} />}
    </Card>
  );
}
