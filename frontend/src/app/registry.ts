import type { ComponentType } from "react";
import { deferred, Loading } from "@/ui";
import type { Feature, SlotEntry, SlotProps } from "./feature";

const features = Object.entries(
  import.meta.glob<Feature>("../features/*/index.ts", { eager: true, import: "default" }),
);

const rank = (entry?: { order?: number }) => entry?.order ?? 50;

export const pages = features
  .flatMap(([, feature]) => feature.pages ?? [])
  .map((page) => ({ ...page, Component: deferred(page.load, Loading) }))
  .sort((a, b) => rank(a.nav) - rank(b.nav));

type Filling = SlotEntry<object> & { key: string; Component: ComponentType<object> };

const fillings = new Map<string, Filling[]>();

export function fillingsOf(name: keyof SlotProps): Filling[] {
  const found =
    fillings.get(name) ??
    features
      .flatMap(([file, feature]) =>
        ((feature.slots?.[name] ?? []) as SlotEntry<object>[]).map((entry, index) => ({
          ...entry,
          key: `${file}:${index}`,
          Component: deferred(entry.load),
        })),
      )
      .sort((a, b) => rank(a) - rank(b));
  fillings.set(name, found);
  return found;
}
