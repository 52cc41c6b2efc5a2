import clsx from "clsx";
import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { type ReactNode, useState } from "react";
import { useCommon } from "@/lib/common";
import { IconButton } from "./Button";

export interface DialogProps {
  title: string;
  description?: ReactNode;
  wide?: boolean;
  onClose: () => void;
  children?: ReactNode;
}

/** Open for as long as it is rendered: `{editing && <Dialog onClose={…}>}`. A sheet on a phone. */
export function Dialog(props: DialogProps & { keepOnOutsideClick?: boolean }) {
  const { title, description, wide, onClose, keepOnOutsideClick, children } = props;
  const common = useCommon();
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 flex items-end justify-center bg-black/40 sm:items-center sm:p-6">
          <Radix.Content
            {...(description ? {} : { "aria-describedby": undefined })}
            onInteractOutside={(event) => keepOnOutsideClick && event.preventDefault()}
            onCloseAutoFocus={() => opener?.focus()}
            className={clsx(
              "relative flex max-h-[92dvh] w-full animate-rise flex-col gap-4 overflow-y-auto rounded-t-3xl bg-surface p-5 shadow-float outline-none *:shrink-0 sm:rounded-3xl sm:p-6",
              wide ? "sm:max-w-3xl" : "sm:max-w-lg",
            )}
          >
            <div className="pe-8">
              <Radix.Title className="text-lg font-semibold">{title}</Radix.Title>
              {description && <Radix.Description className="mt-1 text-sm text-muted">{description}</Radix.Description>}
            </div>
            {children}
            <div className="absolute end-4 top-4">
              <IconButton icon={X} size="sm" label={common.close} onClick={onClose} />
            </div>
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}
