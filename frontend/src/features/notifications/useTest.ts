import { api, useAction } from "@/api";
import { toast } from "@/ui";
import { useStrings } from "./strings";

/** Sends a test to a contact, or with null to one's own addresses, and says how it went. */
export function useTest() {
  const t = useStrings();
  return useAction((contact_id: string | null) => api.post("/notifications/test", { query: { contact_id } }), {
    refresh: ["/notifications"],
    onSuccess: ({ outcome }) => (outcome === "delivered" ? toast : toast.error)(t.outcomes[outcome]),
  });
}
