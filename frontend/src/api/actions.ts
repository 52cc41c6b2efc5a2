import { useMutation } from "@tanstack/react-query";
import { confirm, type Question } from "@/ui/confirm";
import { toast } from "@/ui/toast";
import { refresh } from "./queries";

export interface ActionOptions<Result> {
  /** Nothing happens unless the person agrees to this. */
  ask?: Question;
  /** Route prefixes whose queries the action makes stale. */
  refresh?: string[];
  /** A toast for when it worked. A failure always gets one. */
  success?: string;
  onSuccess?: (result: Result) => unknown;
}

/** Makes a change that a person started. It never throws: after a failure or a refusal there is no result. */
export async function perform<Result>(run: () => Promise<Result>, options: ActionOptions<Result> = {}) {
  if (options.ask && !(await confirm(options.ask))) return;
  try {
    const result = await run();
    if (options.success) toast(options.success);
    options.onSuccess?.(result);
    return result;
  } catch (error) {
    toast.error(error);
  } finally {
    await refresh(...(options.refresh ?? []));
  }
}

/** `perform` for a control that shows its progress or its result: call `.mutate(argument)`, read `.isPending`. */
export function useAction<Result, Argument = void>(
  run: (argument: Argument) => Promise<Result>,
  options?: ActionOptions<Result>,
) {
  return useMutation({ mutationFn: (argument: Argument) => perform(() => run(argument), options) });
}
