import { Tabs as Radix } from "radix-ui";
import type { ReactNode } from "react";
import { useSearchParams } from "react-router";

export interface Tab {
  id: string;
  label: ReactNode;
  content: ReactNode;
}

/** Only the chosen tab is mounted. The choice is kept in the address as `?tab=`, so it can be linked to. */
export function Tabs({ tabs, param = "tab" }: { tabs: (Tab | false)[]; param?: string }) {
  const [search, setSearch] = useSearchParams();
  const shown = tabs.filter((tab) => tab !== false);
  const chosen = shown.find((tab) => tab.id === search.get(param)) ?? shown[0];
  const choose = (id: string) => setSearch({ ...Object.fromEntries(search), [param]: id }, { replace: true });
  return (
    <Radix.Root value={chosen?.id} onValueChange={choose} className="min-w-0">
      <Radix.List className="flex gap-1 overflow-x-auto border-b">
        {shown.map(({ id, label }) => (
          <Radix.Trigger
            key={id}
            value={id}
            className="flex shrink-0 items-center gap-1.5 border-b-2 border-transparent px-3 py-2.5 text-sm font-medium text-muted -outline-offset-2 hover:text-ink aria-selected:border-accent aria-selected:text-ink"
          >
            {label}
          </Radix.Trigger>
        ))}
      </Radix.List>
      {chosen && (
        <Radix.Content key={chosen.id} value={chosen.id} className="mt-5 flex flex-col gap-5">
          {chosen.content}
        </Radix.Content>
      )}
    </Radix.Root>
  );
}
