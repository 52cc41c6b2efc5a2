// What floats above the page. It is a seventh of the chat's weight, so it loads at the first touch, not the first paint.
import clsx from "clsx";
import { X } from "lucide-react";
import { Dialog, DropdownMenu } from "radix-ui";
import type { ReactElement } from "react";
import { useCommon } from "@/lib/common";
import { IconButton } from "./Button";
import type { DialogManner, DialogProps } from "./Dialog";
import type { MenuItem } from "./Menu";

const SHEET =
  "relative flex max-h-[92dvh] w-full animate-rise flex-col gap-4 overflow-y-auto rounded-t-3xl bg-surface p-5 *:shrink-0 sm:rounded-3xl sm:p-6";
const DRAWER = "fixed inset-y-0 start-0 w-76 max-w-[86vw]";

export function DialogBody(props: DialogProps & DialogManner & { opener: HTMLElement | null }) {
  const { title, description, wide, drawer, opener, onClose, keepOnOutsideClick, children } = props;
  const common = useCommon();
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-40 flex items-end justify-center bg-black/40 sm:items-center sm:p-6">
          <Dialog.Content
            {...(description ? {} : { "aria-describedby": undefined })}
            onInteractOutside={(event) => keepOnOutsideClick && event.preventDefault()}
            onCloseAutoFocus={() => opener?.focus()}
            className={clsx(
              "shadow-float outline-none",
              drawer ? DRAWER : [SHEET, wide ? "sm:max-w-3xl" : "sm:max-w-lg"],
            )}
          >
            <div className={drawer ? "sr-only" : "pe-8"}>
              <Dialog.Title className="text-lg font-semibold">{title}</Dialog.Title>
              {description && (
                <Dialog.Description className="mt-1 text-sm text-muted">{description}</Dialog.Description>
              )}
            </div>
            {children}
            <div className={clsx("absolute", drawer ? "end-3 top-3" : "end-4 top-4")}>
              <IconButton icon={X} size="sm" label={common.close} onClick={onClose} />
            </div>
          </Dialog.Content>
        </Dialog.Overlay>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

export function MenuBody({ trigger, items }: { trigger: ReactElement; items: MenuItem[] }) {
  return (
    <DropdownMenu.Root defaultOpen modal={false}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          align="end"
          sideOffset={4}
          collisionPadding={8}
          className="z-50 max-h-(--radix-dropdown-menu-content-available-height) min-w-44 animate-rise overflow-y-auto rounded-2xl border bg-surface p-1.5 shadow-float outline-none"
        >
          {items.map(({ label, icon: Icon, danger, onSelect }) => (
            <DropdownMenu.Item
              key={label}
              // Once the menu has closed and given focus back, a dialog opened by the item can take it.
              onSelect={() => setTimeout(onSelect)}
              className={clsx(
                "flex cursor-pointer items-center gap-2.5 rounded-lg px-2.5 py-2 text-sm outline-none data-highlighted:bg-hover",
                danger && "text-danger",
              )}
            >
              {Icon && <Icon className="size-4 opacity-75" />}
              {label}
            </DropdownMenu.Item>
          ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}
