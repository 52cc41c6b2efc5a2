import { api, type Output, queryClient, useAction, useGet } from "@/api";

type Settings = Output<"get", "/companion/settings">;

/** The person's settings, and a way to change some of them that shows at once. */
export function useSettings() {
  const query = useGet("/companion/settings");
  const save = useAction((body: Settings) => api.put("/companion/settings", { body }), { refresh: ["/companion"] });
  const change = (changes: Partial<Settings>) => {
    const changed = { ...(query.data as Settings), ...changes };
    queryClient.setQueryData(["/companion/settings", undefined], changed);
    save.mutate(changed);
  };
  return { query, change };
}
