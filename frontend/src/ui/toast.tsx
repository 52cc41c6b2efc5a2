import { CircleAlert, CircleCheck, X } from "lucide-react";
import { create } from "zustand";
import { useCommon } from "@/lib/common";
import { IconButton } from "./Button";

interface Toast {
  text: string;
  failed?: boolean;
  action?: { label: string; run: () => void };
}

const MAX_SHOWN = 3;

const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));

const dismiss = (gone: Toast) =>
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((other) => other !== gone) }));

function show(added: Toast): void {
  useToasts.setState(({ toasts }) => ({
    toasts: [...toasts.filter(({ text }) => text !== added.text), added].slice(-MAX_SHOWN),
  }));
  setTimeout(() => dismiss(added), added.failed || added.action ? 9000 : 3500);
}

export function toast(text: string, action?: Toast["action"]): void {
  show({ text, action });
}

toast.error = (error: unknown) => show({ text: error instanceof Error ? error.message : String(error), failed: true });

export function ToastHost() {
  const common = useCommon();
  const { toasts } = useToasts();
  return (
    <div
      aria-live="polite"
      className="pointer-events-none fixed inset-x-4 top-14 z-50 flex flex-col items-center gap-2"
    >
      {toasts.map((shown) => (
        <div
          key={shown.text}
          className="pointer-events-auto flex max-w-md animate-rise items-center gap-2.5 rounded-2xl border bg-surface py-1.5 ps-4 pe-1.5 text-sm shadow-float"
        >
          {shown.failed ? (
            <CircleAlert className="size-4 shrink-0 text-danger" />
          ) : (
            <CircleCheck className="size-4 shrink-0 text-accent" />
          )}
          <span className="min-w-0 whitespace-pre-line">{shown.text}</span>
          {shown.action && (
            <button
              type="button"
              className="link shrink-0"
              onClick={() => {
                dismiss(shown);
                shown.action?.run();
              }}
            >
              {shown.action.label}
            </button>
          )}
          <IconButton icon={X} size="sm" label={common.close} onClick={() => dismiss(shown)} />
        </div>
      ))}
    </div>
  );
}
