import { useEffect } from "react";

const drafts = new Map<string, unknown>();

/** What an editor held when the person went to another page of this tab. */
export const unsavedDraft = <Draft>(key: string) => drafts.get(key) as Draft | undefined;

/** Keeps a changed draft for `unsavedDraft`, and has the browser ask before the tab closes on it. */
export function useUnsaved(key: string, draft: unknown, isChanged: boolean): void {
  useEffect(() => {
    if (!isChanged) return void drafts.delete(key);
    drafts.set(key, draft);
    const warn = (event: Event) => event.preventDefault();
    window.addEventListener("beforeunload", warn);
    return () => window.removeEventListener("beforeunload", warn);
  }, [key, draft, isChanged]);
}
