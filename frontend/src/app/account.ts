import { useEffect, useState } from "react";
import { api, useGet } from "@/api";
import { AUTH_KEY, forgetAuth, PRIVATE_PREFIX, type Tokens, useAuth } from "@/api/auth";
import { languageOf, usePreferences } from "@/lib/preferences";

export const signIn = (tokens: Tokens) => useAuth.setState({ tokens, me: null });

/** Otherwise the next person at this browser would be shown the last one's notifications. */
async function endPush(): Promise<void> {
  const registration = await navigator.serviceWorker?.getRegistration();
  await (await registration?.pushManager?.getSubscription())?.unsubscribe();
}

/** Takes what is the signed-in person's off this device, even when the server cannot be told. */
export async function leaveDevice(): Promise<void> {
  await Promise.allSettled([api.post("/auth/logout"), endPush()]);
  for (const key of Object.keys(localStorage)) if (key.startsWith(PRIVATE_PREFIX)) localStorage.removeItem(key);
  sessionStorage.clear();
}

export async function signOut(): Promise<void> {
  await leaveDevice();
  forgetAuth();
}

/** Keeps the stored profile current, follows other tabs, and starts afresh when the person changes. */
export function useAccount() {
  const signedIn = useAuth((auth) => auth.tokens !== null);
  const [leaving, setLeaving] = useState(false);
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
    const unsubscribe = useAuth.subscribe((now, before) => {
      if (!before.me || now.me?.id === before.me.id) return;
      setLeaving(true);
      location.assign("/");
    });
    return () => {
      window.removeEventListener("storage", follow);
      unsubscribe();
    };
  }, []);

  return { signedIn, profile, leaving };
}
