import { Area, Bar, CartesianGrid, ComposedChart, Legend, ResponsiveContainer, Tooltip, XAxis, YAxis } from "recharts";
import type { ChartProps } from "./Chart";

const COLOURS = ["accent", "warning", "info", "danger", "muted"].map((name) => `var(--color-${name})`);
const AXIS = { tickLine: false, axisLine: false, tick: { fill: "var(--color-muted)" } };
const TOOLTIP = { background: "var(--color-surface)", border: "1px solid var(--color-line)", borderRadius: 12 };

export default function ChartBody({
  kind = "line",
  data,
  x,
  series,
  formatX = String,
  formatY = String,
  domain,
}: ChartProps) {
  return (
    <ResponsiveContainer>
      <ComposedChart data={[...data]} margin={{ top: 8, right: 8 }}>
        <CartesianGrid vertical={false} stroke="var(--color-line)" />
        <XAxis {...AXIS} dataKey={x} tickFormatter={(value) => formatX(value)} minTickGap={24} />
        <YAxis
          {...AXIS}
          width="auto"
          tickFormatter={(value) => formatY(value)}
          domain={domain ?? [kind === "line" ? "auto" : 0, "auto"]}
        />
        <Tooltip
          contentStyle={TOOLTIP}
          labelFormatter={(value) => formatX(value as string)}
          formatter={(value) => formatY(Number(value))}
        />
        {series.length > 1 && <Legend />}
        {series.map(({ key, label }, index) => {
          const colour = COLOURS[index % COLOURS.length];
          const shared = { dataKey: key, name: label, fill: colour, isAnimationActive: false };
          return kind === "bar" ? (
            <Bar key={key} {...shared} radius={4} maxBarSize={32} />
          ) : (
            <Area
              key={key}
              {...shared}
              type="monotone"
              stroke={colour}
              strokeWidth={2}
              fillOpacity={kind === "area" ? 0.12 : 0}
              dot={data.length < 3 && { r: 4, fillOpacity: 1 }}
              connectNulls
            />
          );
        })}
      </ComposedChart>
    </ResponsiveContainer>
  );
}
