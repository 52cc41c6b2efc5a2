import clsx from "clsx";
import { History } from "lucide-react";
import { api, useAction } from "@/api";
import { Button, confirm, IconButton, Select, Slider, Switch } from "@/ui";
import { type Device, ICONS, isActive, type Value } from "./devices";
import { useStrings } from "./strings";
import { useValues } from "./values";

const COLORS = "white,warm white,cool white,red,orange,yellow,green,cyan,blue,purple,pink,brown".split(",");
const MODES = ["cool", "heat", "auto", "dry", "fan"];
const LEVELS = ["brightness", "temperature", "position", "speed", "volume"];

type Set = (field: string, value: Value) => void;

/** Through the tool, so that the page has the same grants, confirmation and audit as chat. */
async function control(device: Device, field: string, value: Value) {
  const body = { arguments: { device: device.id, field, value } };
  let outcome = await api.post("/tools/{name}/run", { path: { name: "iot_control" }, body });
  if (outcome.confirmation) {
    const approve = await confirm({ title: outcome.confirmation.question, danger: true });
    const path = { call_id: outcome.confirmation.id };
    outcome = await api.post("/tools/calls/{call_id}/decision", { path, body: { approve } });
    if (!approve) return;
  }
  if (outcome.error) throw new Error(outcome.error.message);
}

function Controls({ device, set }: { device: Device; set: Set }) {
  const t = useStrings();
  const { show } = useValues();
  const choices = { color: COLORS, mode: device.modes ?? MODES };
  return (
    <>
      {LEVELS.filter((field) => field in device.state).map((field) => {
        const [min, max] =
          field === "temperature" ? (device.temperature_range ?? [16, 32]) : [field === "brightness" ? 1 : 0, 100];
        return (
          <Slider
            key={field}
            {...{ min, max }}
            step={field === "temperature" ? 0.5 : 1}
            label={t.fields[field] ?? field}
            value={Number(device.state[field])}
            format={(value) => show(field, value)}
            onChange={(value) => set(field, value)}
          />
        );
      })}
      {Object.entries(choices)
        .filter(([field]) => field in device.state)
        .map(([field, values]) => (
          <Select
            key={field}
            label={t.fields[field] ?? field}
            hideLabel
            value={String(device.state[field])}
            options={values.map((value) => ({ value, label: show(field, value) }))}
            onChange={(value) => set(field, value)}
          />
        ))}
    </>
  );
}

export function DeviceCard({ device, onHistory }: { device: Device; onHistory: () => void }) {
  const t = useStrings();
  const { summary } = useValues();
  const change = useAction(([field, value]: [string, Value]) => control(device, field, value));
  const set: Set = (field, value) => change.mutate([field, value]);
  const { power, locked } = device.state;
  const Icon = ICONS[device.type];
  const tint = locked === false ? "bg-warning-soft text-warning" : "bg-accent-soft text-accent";
  return (
    <article aria-label={device.name} className="flex flex-col gap-3 rounded-2xl border bg-surface p-4 shadow-soft">
      <div className="flex items-center gap-2">
        <Icon className={clsx("size-10 shrink-0 rounded-xl p-2.5", isActive(device) ? tint : "bg-hover text-muted")} />
        <div className="ms-1 min-w-0 grow">
          <h3 className="font-medium leading-snug">{device.name}</h3>
          <p className={clsx("text-sm", device.available ? "text-muted" : "text-danger")}>{summary(device)}</p>
        </div>
        <IconButton size="sm" icon={History} label={t.historyOf(device.name)} onClick={onHistory} />
        {typeof power === "boolean" && (
          <Switch
            label={device.name}
            hideLabel
            value={power}
            disabled={!device.available || change.isPending}
            onChange={(on) => set("power", on)}
          />
        )}
        {typeof locked === "boolean" && (
          <Button size="sm" busy={change.isPending} disabled={!device.available} onClick={() => set("locked", !locked)}>
            {locked ? t.unlock : t.lock}
          </Button>
        )}
      </div>
      {device.available && power !== false && <Controls device={device} set={set} />}
    </article>
  );
}
