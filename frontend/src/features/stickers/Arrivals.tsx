import { useRefreshOn } from "@/socket";

/** A sticker is added to its reply a moment after the reply has ended. */
export default function Arrivals() {
  useRefreshOn("sticker", "/sessions/{session_id}/messages");
  return null;
}
