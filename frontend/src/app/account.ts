import { useEffect } from "react";
import { api, useGet } from "@/api";
import { AUTH_KEY, forgetAuth, PRIVATE_PREFIX, type Tokens, useAuth } from "@/api/auth";
import { languageOf, usePreferences } from "@/lib/preferences";

export const signIn = (tokens: Tokens) => useAuth.setState({ tokens, me: null });

export async function signOut(): Promise<void> {
  // Leaving this device must work even when the server cannot be told.
  await api.post("/auth/logout").catch(() => {});
  for (const key of Object.keys(localStorage)) if (key.startsWith(PRIVATE_PREFIX)) localStorage.removeItem(key);
  sessionStorage.clear();
  forgetAuth();
}

/** Keeps the stored profile current, follows other tabs, and starts afresh when the person changes. */
export function useAccount() {
  const signedIn = useAuth((auth) => auth.tokens !== null);
  const profile = useGet("/me", undefined, { enabled: signedIn });

  useEffect(() => {
    if (!profile.data) return;
    useAuth.setState({ me: profile.data });
    usePreferences.setState({ language: languageOf(profile.data.locale) });
  }, [profile.data]);

  useEffect(() => {
    const follow = ({ key }: StorageEvent) => key === AUTH_KEY && useAuth.persist.rehydrate();
    window.addEventListener("storage", follow);
    // A full load is the one sure way to leave nothing of a person in any feature's memory.
    const unsubscribe = useAuth.subscribe(
      (now, before) => before.me && now.me?.id !== before.me.id && location.assign("/"),
    );
    return () => {
      window.removeEventListener("storage", follow);
      unsubscribe();
    };
  }, []);

  return { signedIn, profile };
}
