import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { Schema } from "./client";

export interface Tokens {
  access_token: string;
  refresh_token: string;
}

export type Me = Schema<"User">;

interface Auth {
  tokens: Tokens | null;
  /** Kept with the tokens, so that the app opens at once while a sleeping database wakes. */
  me: Me | null;
}

export const AUTH_KEY = "banyan.auth";

/** What is stored under keys that begin so is a person's own, and is removed when they sign out. */
export const PRIVATE_PREFIX = "banyan.private.";

export const useAuth = create<Auth>()(persist((): Auth => ({ tokens: null, me: null }), { name: AUTH_KEY }));

export const forgetAuth = () => useAuth.setState({ tokens: null, me: null });

/** The signed-in person. Not for public pages. */
export const useMe = (): Me => useAuth((auth) => auth.me) as Me;
