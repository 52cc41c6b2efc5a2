import "./chat";
import { useState } from "react";
import { refresh } from "@/api";
import { useSocketEvent, useSocketState } from "@/socket";
import { Dialog, Markdown } from "@/ui";
import { useStrings } from "./strings";

/** Runs on every page, so that messages are delivered and urgent notices seen wherever the person is. */
export default function Delivery() {
  const t = useStrings();
  const [notice, setNotice] = useState<string>();
  const [connections, setConnections] = useState(() => Number(useSocketState.getState() === "open"));

  useSocketEvent("notification", ({ session_id }) => session_id && refresh("/sessions"));
  useSocketEvent("connected", () => {
    if (connections > 0) refresh("/sessions");
    setConnections(connections + 1);
  });
  useSocketEvent("notice", ({ kind, text, session_id }) => {
    if (kind === "crisis") setNotice(String(text));
    else if (session_id) refresh("/sessions");
  });

  return (
    notice && (
      <Dialog title={t.urgent} keepOnOutsideClick onClose={() => setNotice(undefined)}>
        <Markdown>{notice}</Markdown>
      </Dialog>
    )
  );
}
