import { useEffect, useState } from "react";
import { useNavigate } from "react-router";
import { api } from "@/api";
import { useAuth } from "@/api/auth";
import { leaveDevice, signIn } from "@/app/account";
import { PublicPage } from "@/app/PublicPage";
import { languageOf, usePreferences } from "@/lib";

import { useWords } from "@/lib/words";
import { Form, Notice, RadioGroup } from "@/ui";
import { useStrings } from "./strings";

/** The code is spent by a tap and not by opening the page, since messaging apps open links to preview them. */
export default function PairPage() {
  const t = useStrings();
  const words = useWords();
  const navigate = useNavigate();
  const [{ code, locale, size }] = useState(() => Object.fromEntries(new URLSearchParams(location.hash.slice(1))));
  const textSize = usePreferences((preferences) => preferences.textSize);
  const current = useAuth((auth) => auth.me);

  useEffect(() => {
    if (useAuth.getState().me) return;
    if (locale) usePreferences.setState({ language: languageOf(locale) });
    if (size === "large") usePreferences.setState({ textSize: size });
  }, [locale, size]);

  const pair = async () => {
    const tokens = await api.post("/auth/pair", { body: { code: code ?? "" } });
    if (current) await leaveDevice();
    signIn(tokens);
    navigate("/", { replace: true });
  };
  return (
    <PublicPage title={t.welcome} description={t.welcomeHint}>
      <Form submitLabel={t.start} disabled={!code} onSubmit={pair}>
        {!code && <Notice tone="danger">{t.noCode}</Notice>}
        {current && <Notice tone="warning">{t.replaces(current.display_name)}</Notice>}
        <RadioGroup
          label={words.textSize}
          options={words.textSizes}
          value={textSize}
          onChange={(textSize) => usePreferences.setState({ textSize })}
        />
      </Form>
    </PublicPage>
  );
}
