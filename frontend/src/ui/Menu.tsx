import clsx from "clsx";
import { Ellipsis, type LucideIcon } from "lucide-react";
import { DropdownMenu, Popover as RadixPopover } from "radix-ui";
import type { ReactElement, ReactNode } from "react";
import { useCommon } from "@/lib/common";
import { IconButton } from "./Button";

const PANEL = "z-50 animate-rise rounded-2xl border bg-surface shadow-float outline-none";

export interface MenuItem {
  label: string;
  icon?: LucideIcon;
  danger?: boolean;
  onSelect: () => unknown;
}

/** A list of actions behind `trigger`, or behind a "…" button named `label`. */
export function Menu({
  items,
  label,
  trigger,
}: {
  items: (MenuItem | false)[];
  label?: string;
  trigger?: ReactElement;
}) {
  const common = useCommon();
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>
        {trigger ?? <IconButton icon={Ellipsis} size="sm" label={label ?? common.actions} />}
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content align="end" sideOffset={4} collisionPadding={8} className={clsx(PANEL, "min-w-44 p-1.5")}>
          {items
            .filter((item) => item !== false)
            .map(({ label, icon: Icon, danger, onSelect }) => (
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

interface PopoverProps {
  trigger: ReactElement;
  label: string;
  open?: boolean;
  onOpenChange?: (open: boolean) => void;
  children: ReactNode;
}

export function Popover({ trigger, label, children, ...state }: PopoverProps) {
  return (
    <RadixPopover.Root {...state}>
      <RadixPopover.Trigger asChild>{trigger}</RadixPopover.Trigger>
      <RadixPopover.Portal>
        <RadixPopover.Content
          aria-label={label}
          sideOffset={6}
          collisionPadding={8}
          className={clsx(PANEL, "flex max-h-[70dvh] w-88 max-w-[calc(100vw-1rem)] flex-col gap-3 overflow-y-auto p-3")}
        >
          {children}
        </RadixPopover.Content>
      </RadixPopover.Portal>
    </RadixPopover.Root>
  );
}
