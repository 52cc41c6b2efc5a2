import { useGet } from "@/api";

/** The person's calls that wait for a yes. The list is read again when the first of them expires. */
export function useWaiting() {
  const waiting = useGet("/tools/confirmations", undefined, {
    refetchInterval: ({ state }) => {
      const expiry = state.data?.items[0]?.expires_at;
      return expiry ? Math.max(5000, Date.parse(expiry) - Date.now()) : false;
    },
  });
  return waiting.data?.items ?? [];
}
