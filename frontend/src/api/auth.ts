import { create } from "zustand";
import { persist } from "zustand/middleware";

export interface Tokens {
  access_token: string;
  refresh_token: string;
}

export interface Me {
  id: string;
  username: string;
  display_name: string;
  household_id: string;
  role: string;
  is_admin: boolean;
  timezone: string;
  locale: string;
  region: string;
  age_band: string;
}

interface Auth {
  tokens: Tokens | null;
  /** Kept with the tokens, so that the app opens at once while a sleeping database wakes. */
  me: Me | null;
}

export const AUTH_KEY = "banyan.auth";

export const useAuth = create<Auth>()(persist((): Auth => ({ tokens: null, me: null }), { name: AUTH_KEY }));

export const forgetAuth = () => useAuth.setState({ tokens: null, me: null });

/** The signed-in person. Not for public pages. */
export const useMe = (): Me => useAuth((auth) => auth.me) as Me;
