import { useState } from "react";
import { useSocketEvent } from "@/socket";
import { Dialog, Notice } from "@/ui";

interface Arrival {
  kind: string;
  title: string;
  text: string;
}

/** Stays until it is closed: a toast would be gone by the time someone looks at the screen. */
export default function EmergencyAlert() {
  const [alert, setAlert] = useState<Arrival>();
  useSocketEvent<Arrival>("notification", (arrival) => arrival.kind === "emergency" && setAlert(arrival));
  return (
    alert && (
      <Dialog title={alert.title} keepOnOutsideClick onClose={() => setAlert(undefined)}>
        <Notice tone="danger">{alert.text}</Notice>
      </Dialog>
    )
  );
}
