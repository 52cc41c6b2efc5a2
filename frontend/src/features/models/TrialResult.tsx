import type { Schema } from "@/api";
import { explain } from "@/api/explain";
import { useFormat } from "@/lib";
import { Notice } from "@/ui";
import { useStrings } from "./strings";

export function TrialResult({ trial }: { trial: Schema<"Trial"> }) {
  const t = useStrings();
  const format = useFormat();
  if (trial.ok)
    return (
      <Notice tone="success" title={t.works(format.duration(trial.latency_ms ?? 0))}>
        {trial.message}
      </Notice>
    );
  if (trial.code === "preparing") return <Notice>{trial.message}</Notice>;
  return (
    <Notice tone="danger" title={t.doesNotWork}>
      {explain(trial.code, trial.message)}
    </Notice>
  );
}
