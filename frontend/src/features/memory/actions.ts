import { api, useAction, useGet } from "@/api";
import { confirm } from "@/ui";
import { useStrings } from "./strings";

export const STALE = { refresh: ["/memory"] };

type Item = { id: string; text: string };

const at = ({ id }: Item) => ({ path: { memory_id: id } });

export const shortened = (text: string, length: number) => {
  const letters = [...text];
  return letters.length > length ? `${letters.slice(0, length).join("")}…` : text;
};

export function useMemoryActions() {
  const t = useStrings();
  const forget = async (item: Item) => {
    const title = t.forgetOne(shortened(item.text, 60));
    const agreed = await confirm({ title, description: t.forgetHint, action: t.forget, danger: true });
    return agreed && api.delete("/memory/{memory_id}", at(item));
  };
  const togglePin = (fact: Item & { pinned: boolean }) =>
    api.patch("/memory/{memory_id}", { ...at(fact), body: { pinned: !fact.pinned } });
  return {
    forget: useAction(forget, STALE).mutate,
    togglePin: useAction(togglePin, STALE).mutate,
    keepBoth: useAction((fact: Item) => api.patch("/memory/{memory_id}", { ...at(fact), body: { slot: "" } }), STALE)
      .mutate,
    markWrong: useAction((fact: Item) => api.post("/memory/{memory_id}/wrong", at(fact)), STALE).mutate,
    keep: useAction((fact: Item) => api.post("/memory/{memory_id}/confirm", at(fact)), STALE).mutate,
  };
}

export const usePause = () => useAction((paused: boolean) => api.put("/memory/switch", { body: { paused } }), STALE);

/** Asked again only while something is under way. */
export const useStatus = () =>
  useGet("/memory/status", undefined, {
    refetchInterval: ({ state: { data } }) =>
      data && ((data.pending && !data.embedding_error) || data.tidying || data.set_aside.some((b) => b.retrying))
        ? 2000
        : false,
  });
