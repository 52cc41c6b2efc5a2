import clsx from "clsx";
import {
  AirVent,
  Blinds,
  Bot,
  CalendarDays,
  Clapperboard,
  CloudSun,
  Droplet,
  Droplets,
  Fan,
  Fence,
  Gauge,
  History,
  Lightbulb,
  ListChecks,
  LockKeyhole,
  type LucideIcon,
  Plug,
  Power,
  ScrollText,
  Shield,
  Speaker,
  Tv,
  UserRound,
} from "lucide-react";
import { memo, useState } from "react";
import { useAction, useMe } from "@/api";
import { runTool } from "@/features/tools/tools";
import { Badge, Button, Dialog, IconButton, Select, Slider, Switch } from "@/ui";
import Changes from "./Changes";
import { choicesOf, type Device, isActive, isInDoubt, type Value } from "./devices";
import { DeviceMenu } from "./editing";
import { Player } from "./Player";
import { useStrings } from "./strings";
import { useDegrees, useValues } from "./values";

const ICONS: Record<Device["type"], LucideIcon> = {
  light: Lightbulb,
  ac: AirVent,
  curtain: Blinds,
  gate: Fence,
  lock: LockKeyhole,
  fan: Fan,
  switch: Plug,
  tv: Tv,
  speaker: Speaker,
  humidifier: Droplets,
  vacuum: Bot,
  sensor: Gauge,
  valve: Droplet,
  appliance: Power,
  alarm: Shield,
  scene: Clapperboard,
  script: ScrollText,
  person: UserRound,
  weather: CloudSun,
  todo: ListChecks,
  calendar: CalendarDays,
};
const LEVELS = ["brightness", "temperature", "position", "speed", "volume"];

type Set = (field: string, value: Value) => void;

function Controls({ device, set }: { device: Device; set: Set }) {
  const t = useStrings();
  const { show, nameOf } = useValues();
  const degrees = useDegrees();
  return (
    <>
      {LEVELS.filter((field) => field in device.state).map((field) => {
        const value = Number(device.state[field]);
        if (field === "temperature") {
          const [low, high] = device.temperature_range ?? [16, 32];
          return (
            <Slider
              key={field}
              min={degrees.shown(low)}
              max={degrees.shown(high)}
              step={degrees.scale === "°C" ? 0.5 : 1}
              label={nameOf(field)}
              value={degrees.shown(value)}
              format={(shown) => `${shown}${degrees.scale}`}
              onChange={(shown) => set(field, Math.min(high, Math.max(low, degrees.asSetting(shown))))}
            />
          );
        }
        return (
          <Slider
            key={field}
            min={field === "brightness" ? 1 : 0}
            max={100}
            step={1}
            label={nameOf(field)}
            value={value}
            format={(level) => show(field, level)}
            onChange={(level) => set(field, level)}
          />
        );
      })}
      {["color", "mode", "armed"]
        .filter((field) => field in device.state)
        .map((field) => (
          <Select
            key={field}
            label={nameOf(field)}
            hideLabel
            value={String(device.state[field])}
            options={[...new Set([...(choicesOf(device, field) ?? []), String(device.state[field])])].map((value) => ({
              value,
              label: show(field, value),
            }))}
            onChange={(value) => set(field, value)}
          />
        ))}
      <Player device={device} set={set} />
      {device.orders?.includes("clean") && (
        <Select<string>
          label={t.cleanRoom}
          hideLabel
          value=""
          placeholder={t.cleanRoom}
          options={(device.rooms ?? []).map((value) => ({ value, label: value }))}
          onChange={(room) => room && set("clean", room)}
        />
      )}
    </>
  );
}

// A reading changes every few seconds, and must not redraw the whole home.
export const DeviceCard = memo(function DeviceCard({ device, editable }: { device: Device; editable: boolean }) {
  const t = useStrings();
  const { summary } = useValues();
  const isOwner = useMe().role === "owner";
  const change = useAction(([field, value]: [string, Value]) =>
    runTool("iot_control", { device: device.id, field, value }),
  );
  const set: Set = (field, value) => change.mutate([field, value]);
  const { power } = device.state;
  const locked = isInDoubt(device) ? undefined : device.state.locked;
  const [showsHistory, setShowsHistory] = useState(false);
  const history = t.historyOf(device.name);
  const Icon = ICONS[device.type];
  const tint = locked === false ? "bg-warning-soft text-warning" : "bg-accent-soft text-accent";
  return (
    <article aria-label={device.name} className="flex flex-col gap-3 rounded-2xl border bg-surface p-4 shadow-soft">
      <div className="flex items-center gap-2">
        <Icon className={clsx("size-10 shrink-0 rounded-xl p-2.5", isActive(device) ? tint : "bg-hover text-muted")} />
        <div className="ms-1 min-w-0 grow">
          <h3 className="font-medium leading-snug">{device.name}</h3>
          <p className={clsx("text-sm", device.available && !isInDoubt(device) ? "text-muted" : "text-danger")}>
            {summary(device)}
          </p>
          {device.guarded && <Badge>{t.asksFirst}</Badge>}
        </div>
        {isOwner ? (
          <DeviceMenu device={device} editable={editable} onHistory={() => setShowsHistory(true)} />
        ) : (
          <IconButton size="sm" icon={History} label={history} onClick={() => setShowsHistory(true)} />
        )}
        {showsHistory && (
          <Dialog title={history} onClose={() => setShowsHistory(false)}>
            <Changes device={device.id} />
          </Dialog>
        )}
        {typeof power === "boolean" && (
          <Switch
            label={device.name}
            hideLabel
            value={power}
            disabled={!device.available || change.isPending}
            onChange={(on) => set("power", on)}
          />
        )}
        {device.orders?.includes("run") && (
          <Button size="sm" busy={change.isPending} disabled={!device.available} onClick={() => set("run", true)}>
            {t.run}
          </Button>
        )}
        {(device.type === "lock" || "locked" in device.state) && (
          <Button size="sm" busy={change.isPending} disabled={!device.available} onClick={() => set("locked", !locked)}>
            {locked ? t.unlock : t.lock}
          </Button>
        )}
      </div>
      {device.type === "lock" && isInDoubt(device) && device.available && (
        <Button size="sm" className="self-end" disabled={change.isPending} onClick={() => set("locked", false)}>
          {t.unlock}
        </Button>
      )}
      {device.available && (power !== false || device.type === "vacuum") && <Controls device={device} set={set} />}
    </article>
  );
});
