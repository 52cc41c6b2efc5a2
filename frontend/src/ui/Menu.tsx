import { Ellipsis, type LucideIcon } from "lucide-react";
import { cloneElement, type HTMLAttributes, lazy, type ReactElement, Suspense, useState } from "react";
import { useCommon } from "@/lib/common";
import { IconButton } from "./Button";

const MenuBody = lazy(() => import("./layers").then(({ MenuBody }) => ({ default: MenuBody })));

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
  const unused = cloneElement(button, { "aria-haspopup": "menu", onClick: () => setUsed(true) });
  if (!used) return unused;
  return (
    <Suspense fallback={unused}>
      <MenuBody trigger={button} items={items.filter((item) => item !== false)} />
    </Suspense>
  );
}
