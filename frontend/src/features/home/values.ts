import { useCommon } from "@/lib";
import { useDeviceStrings } from "./deviceStrings";
import type { Device, Value } from "./devices";

const PERCENTS = ["brightness", "position", "speed", "volume", "battery"];

/** Puts a device's values into words. */
export function useValues() {
  const t = useDeviceStrings();
  const common = useCommon();
  const show = (field: string, value: Value): string => {
    if (field === "locked") return value ? t.locked : t.unlocked;
    if (field === "available") return value ? t.online : t.offline;
    if (typeof value === "boolean") return value ? common.on : common.off;
    if (typeof value === "string") return t.words[value] ?? value.charAt(0).toUpperCase() + value.slice(1);
    if (field.endsWith("temperature")) return `${value}°C`;
    return PERCENTS.includes(field) ? `${value}%` : String(value);
  };
  const summary = ({ state, available }: Device): string => {
    if (!available) return t.offline;
    if ("value" in state) return `${state.value}${state.unit ?? ""}`;
    if (state.power === false) return common.off;
    if (state.position === 0) return t.closed;
    const parts = ["locked", "brightness", "temperature", "mode", "position", "speed", "volume", "battery"].flatMap(
      (field) => {
        const value = state[field];
        if (value === undefined) return [];
        return field === "battery" ? `${t.fields.battery} ${show(field, value)}` : show(field, value);
      },
    );
    return parts.join(" · ") || common.on;
  };
  return { show, summary, nameOf: (field: string) => t.fields[field] ?? field };
}
