import { api } from "@/api";
import { explain } from "@/api/explain";
import { confirm } from "@/ui";

/** A tool's result. It asks the person if the tool wants confirmation, and throws if it fails. */
export async function runTool<Result>(name: string, given: object): Promise<Result> {
  let outcome = await api.post("/tools/{name}/run", { path: { name }, body: { arguments: { ...given } } });
  if (outcome.confirmation) {
    const approve = await confirm({ title: outcome.confirmation.question });
    outcome = await api.post("/tools/calls/{call_id}/decision", {
      path: { call_id: outcome.confirmation.id },
      body: { approve },
    });
  }
  if (!outcome.ok) throw new Error(explain(outcome.error?.code, outcome.error?.message ?? ""));
  return outcome.result as Result;
}
