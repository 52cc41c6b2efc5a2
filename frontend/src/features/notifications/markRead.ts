import { api, refresh } from "@/api";

/** At worst it stays unread, which is not worth an error. */
export const markRead = (notification_id: string) =>
  api.post("/notifications/{notification_id}/read", { path: { notification_id } }).then(
    () => refresh("/notifications"),
    () => {},
  );
