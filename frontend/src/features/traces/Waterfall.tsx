import clsx from "clsx";
import type { Schema } from "@/api";
import { asText, useFormat } from "@/lib";
import { useStrings } from "./strings";

type Span = Schema<"TraceDetail">["spans"][number];

/** Each step as a bar on one time axis, with a line where the first text went out. */
export function Waterfall({ spans, firstTextMs }: { spans: Span[]; firstTextMs: number | null }) {
  const t = useStrings();
  const format = useFormat();
  const end = Math.max(1, firstTextMs ?? 0, ...spans.map((span) => span.start_ms + span.duration_ms));
  const share = (ms: number) => `${(Math.max(ms, 0) / end) * 100}%`;
  return (
    <ol className="text-sm">
      {spans.map(({ name, start_ms, duration_ms, detail }) => (
        <li
          key={`${name} ${start_ms}`}
          className="grid grid-cols-[minmax(0,2fr)_minmax(0,3fr)_4.5rem] items-center gap-x-3"
        >
          <div className="py-1">
            <div className="truncate" title={name}>
              {t.spans[name] ?? name.replace(/^(model|tool)\b/, (word) => t.spans[word] ?? word)}
            </div>
            <div className="line-clamp-3 text-xs text-muted">
              {Object.entries(detail ?? {})
                .map(([key, value]) => `${key}: ${asText(value)}`)
                .join(" · ")}
            </div>
          </div>
          <div className="relative self-stretch border-s">
            <div
              className={clsx(
                "absolute inset-y-0 my-auto h-3 min-w-0.5 rounded-sm",
                name.startsWith("model") ? "bg-info" : "bg-accent",
              )}
              style={{ left: share(start_ms), width: share(duration_ms) }}
            />
            {firstTextMs !== null && (
              <div
                className="absolute inset-y-0 border-s border-dashed border-warning"
                style={{ left: share(firstTextMs) }}
              />
            )}
          </div>
          <div className="text-end text-muted tabular-nums">{format.duration(duration_ms)}</div>
        </li>
      ))}
    </ol>
  );
}
