import { deferred } from "./deferred";
import { Loading } from "./feedback";

export interface ChartProps {
  /** What the chart shows, for screen readers. */
  label: string;
  kind?: "line" | "area" | "bar";
  data: readonly object[];
  /** The field of each row that runs along the bottom. */
  x: string;
  series: { key: string; label: string }[];
  formatX?: (value: string) => string;
  formatY?: (value: number) => string;
  domain?: [number, number];
  height?: number;
}

const ChartBody = deferred(() => import("./ChartBody"), Loading);

export function Chart({ height = 220, ...chart }: ChartProps) {
  return (
    <figure aria-label={chart.label} style={{ height }} className="min-w-0 text-xs">
      <ChartBody {...chart} />
    </figure>
  );
}
