import { Ellipsis, type LucideIcon } from "lucide-react";
import { cloneElement, type HTMLAttributes, type ReactElement, useState } from "react";
import { useCommon } from "@/lib/common";
import { IconButton } from "./Button";
import { deferred } from "./deferred";

const MenuBody = deferred(
  async () => ({ default: (await import("./layers")).MenuBody }),
  ({ trigger }) => trigger,
);

export interface MenuItem {
  label: string;
  icon?: LucideIcon;
  danger?: boolean;
  onSelect: () => unknown;
}

interface Props {
  items: (MenuItem | false)[];
  label?: string;
  trigger?: ReactElement<HTMLAttributes<HTMLElement>>;
}

/** A list of actions behind `trigger`, or behind a "…" button named `label`. Until first used it is only that button. */
export function Menu({ items, label, trigger }: Props) {
  const common = useCommon();
  const [used, setUsed] = useState(false);
  const button = trigger ?? <IconButton icon={Ellipsis} size="sm" label={label ?? common.actions} />;
  if (!used) return cloneElement(button, { "aria-haspopup": "menu", onClick: () => setUsed(true) });
  return <MenuBody trigger={button} items={items.filter((item) => item !== false)} />;
}
