import { Check, LoaderCircle, TriangleAlert } from "lucide-react";
import { explain } from "@/api/explain";
import type { SlotProps } from "@/app/feature";
import { Badge, Inline } from "@/ui";
import { Decision } from "./Decision";
import { useWaiting } from "./useWaiting";

interface Call {
  id: string;
  title: string;
  ok?: boolean;
  error?: { code: string; message: string } | null;
}

function Status({ call }: { call: Call }) {
  if (call.ok === undefined) return <Badge icon={LoaderCircle}>{`${call.title}…`}</Badge>;
  return (
    <span title={call.error ? explain(call.error.code, call.error.message) : undefined}>
      <Badge icon={call.ok ? Check : TriangleAlert} tone={call.ok ? "neutral" : "warning"}>
        {call.title}
      </Badge>
    </span>
  );
}

export default function TurnTools({ message, turn }: SlotProps["underTurn"]) {
  const live = turn?.events.filter((event) => event.type.startsWith("tool_")) as Call[] | undefined;
  const latest = new Map(((message?.meta.tools as Call[] | undefined) ?? live ?? []).map((call) => [call.id, call]));
  const ran = [...latest.values()].filter((call) => call.error?.code !== "confirmation_required");
  const waiting = useWaiting().filter((call) => latest.has(call.id));
  if (message?.role === "user") return null;
  return (
    <>
      {ran.length > 0 && (
        <Inline>
          {ran.map((call) => (
            <Status key={call.id} call={call} />
          ))}
        </Inline>
      )}
      {waiting.map((call) => (
        <Decision key={call.id} call={call} inChat />
      ))}
    </>
  );
}
