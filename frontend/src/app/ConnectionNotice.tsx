import { Sunrise, WifiOff } from "lucide-react";
import { useWaking } from "@/api/transport";
import { useDebounced } from "@/lib";
import { useSocketState } from "@/socket";
import { Notice } from "@/ui";
import { useStrings } from "./strings";

// A reconnection that is over in a moment is not worth a notice.
const PATIENCE_MS = 1500;

export function ConnectionNotice() {
  const t = useStrings();
  const waking = useWaking();
  const state = useSocketState();
  const lasting = useDebounced(state, PATIENCE_MS) === state;
  return (
    <div className="pointer-events-none fixed inset-x-4 top-16 z-30 mx-auto flex max-w-xl flex-col items-center *:shadow-float">
      {waking && <Notice icon={Sunrise}>{t.waking}</Notice>}
      {!waking && lasting && state === "reconnecting" && (
        <Notice tone="warning" icon={WifiOff}>
          {t.reconnecting}
        </Notice>
      )}
      {state === "insecure" && <Notice tone="danger">{t.insecure}</Notice>}
    </div>
  );
}
