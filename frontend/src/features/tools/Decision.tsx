import { ShieldQuestion } from "lucide-react";
import { api, type Schema, useAction } from "@/api";
import { Button, CodeBlock, Disclosure, Inline, toast } from "@/ui";
import { useStrings } from "./strings";

type Call = Schema<"ToolCallRecord">;

/** The buttons for a call that waits for a yes. In a conversation, the question and the outcome are messages. */
export function Decision({ call, inChat }: { call: Call; inChat?: boolean }) {
  const t = useStrings();
  const decide = useAction(
    async (approve: boolean) => {
      const path = { call_id: call.id };
      const { error, result } = await api.post("/tools/calls/{call_id}/decision", { path, body: { approve } });
      if (inChat || !approve) return;
      if (error) throw new Error(error.message);
      toast((result as { summary?: string } | null)?.summary ?? t.done);
    },
    { refresh: ["/tools", "/sessions"] },
  );
  return (
    <section
      aria-label={t.needsYou}
      className="flex max-w-md flex-col gap-3 rounded-2xl border bg-surface p-3 shadow-soft"
    >
      <p className="flex gap-2 text-sm font-medium">
        <ShieldQuestion className="mt-0.5 size-4 shrink-0 text-warning" />
        <span className="line-clamp-4 min-w-0">
          {inChat ? t.needsYou : [call.cause.name, call.question].filter(Boolean).join(" · ")}
        </span>
      </p>
      <Disclosure title={t.details}>
        <CodeBlock>{`${call.tool} ${JSON.stringify(call.arguments, null, 2)}`}</CodeBlock>
      </Disclosure>
      <Inline>
        <Button size="sm" variant="primary" busy={decide.isPending} onClick={() => decide.mutate(true)}>
          {t.approve}
        </Button>
        <Button size="sm" disabled={decide.isPending} onClick={() => decide.mutate(false)}>
          {t.decline}
        </Button>
      </Inline>
    </section>
  );
}
