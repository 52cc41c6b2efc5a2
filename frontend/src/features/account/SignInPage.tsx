import { Navigate, useLocation } from "react-router";
import { api, useGet } from "@/api";
import { useAuth } from "@/api/auth";
import { signIn } from "@/app/account";
import { PublicPage } from "@/app/PublicPage";
import { Form, LinkButton, TextField, useForm } from "@/ui";
import { PasswordField } from "./fields";
import { useStrings } from "./strings";

export default function SignInPage() {
  const t = useStrings();
  const form = useForm({ username: "", password: "" });
  const signedIn = useAuth((auth) => auth.tokens !== null);
  const { state } = useLocation();
  const setup = useGet("/setup").data;
  if (signedIn) return <Navigate to={state?.from ?? "/"} replace />;
  if (setup?.needed) return <Navigate to="/setup" replace />;
  return (
    <PublicPage title={t.welcomeBack}>
      <Form
        actions={
          setup?.open_registration && (
            <LinkButton to="/join" variant="ghost">
              {t.register}
            </LinkButton>
          )
        }
        submitLabel={t.signIn}
        onSubmit={async () => signIn(await api.post("/auth/login", { body: form.values }))}
      >
        <TextField
          label={t.username}
          autoComplete="username"
          autoCapitalize="none"
          required
          {...form.field("username")}
        />
        <PasswordField label={t.password} hint={t.forgotten} {...form.field("password")} />
      </Form>
    </PublicPage>
  );
}
