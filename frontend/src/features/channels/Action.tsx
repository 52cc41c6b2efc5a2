import type { ReactNode } from "react";
import type { Schema } from "@/api";
import { Badge, Inline, type Tone } from "@/ui";
import { useShopStrings } from "./shopStrings";

type Props = { action: Schema<"RoomAction">; status?: string; children?: ReactNode };

const TONES: Record<string, Tone> = { ok: "success", awaiting: "warning", failed: "danger" };

function plain(value: unknown): string {
  if (Array.isArray(value)) return value.map(plain).join("; ");
  if (!value || typeof value !== "object") return String(value ?? "");
  return Object.entries(value)
    .map(([name, each]) => (typeof each === "object" ? plain(each) : `${name}: ${each}`))
    .join(" · ");
}

/** A tool call that was made for a customer. */
export function Action({ action, status, children }: Props) {
  const t = useShopStrings();
  return (
    <div className="flex flex-col gap-1 rounded-xl border border-line px-3 py-2 text-sm wrap-anywhere">
      <Inline>
        <span className="font-medium">{action.title}</span>
        {action.error_code === "repeat" ? (
          <Badge>{t.askedFirst}</Badge>
        ) : (
          <Badge tone={TONES[action.status]}>{status ?? t.statuses[action.status]}</Badge>
        )}
      </Inline>
      <p className="text-muted">{plain(action.arguments)}</p>
      {action.error_message && <p className="text-muted">{action.error_message}</p>}
      {children}
    </div>
  );
}
