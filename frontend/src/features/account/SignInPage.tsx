import { Navigate, useLocation } from "react-router";
import { api } from "@/api";
import { useAuth } from "@/api/auth";
import { signIn } from "@/app/account";
import { PublicPage } from "@/app/PublicPage";
import { Form, TextField, useForm } from "@/ui";
import { useStrings } from "./strings";

export default function SignInPage() {
  const t = useStrings();
  const form = useForm({ username: "", password: "" });
  const signedIn = useAuth((auth) => auth.tokens !== null);
  const { state } = useLocation();
  if (signedIn) return <Navigate to={state?.from ?? "/"} replace />;
  return (
    <PublicPage title={t.welcomeBack}>
      <Form submitLabel={t.signIn} onSubmit={async () => signIn(await api.post("/auth/login", { body: form.values }))}>
        <TextField
          label={t.username}
          autoComplete="username"
          autoCapitalize="none"
          required
          {...form.field("username")}
        />
        <TextField
          label={t.password}
          type="password"
          autoComplete="current-password"
          required
          {...form.field("password")}
        />
      </Form>
    </PublicPage>
  );
}
