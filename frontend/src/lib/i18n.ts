import { type Language, usePreferences } from "./preferences";

export type Localized = Record<Language, string>;

export const useLanguage = (): Language => usePreferences((preferences) => preferences.language);

/**
 * Makes a hook that gives the strings in the person's language; its `now()` does the same outside React.
 * A value may be a function or a nested table. The compiler checks that Chinese has every English key.
 */
export function defineStrings<T>(strings: { en: T; zh: NoInfer<T> }) {
  // biome-ignore lint/correctness/noComponentHookFactories: called once a module, never while rendering
  const useStrings = (): T => strings[useLanguage()];
  return Object.assign(useStrings, { now: (): T => strings[usePreferences.getState().language] });
}
