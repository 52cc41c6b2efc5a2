import { History, ShieldCheck, ShieldOff } from "lucide-react";
import { useState } from "react";
import { api, despiteUses, perform, type Schema } from "@/api";
import { useCommon } from "@/lib";
import { deleteItem, deletion, editItem, FormDialog, Menu, PromptDialog, Select, TextField, useForm } from "@/ui";
import { type Device, roomsOf, STALE, useDevices } from "./devices";
import { useStrings } from "./strings";

export function DeviceDialog({ device, onClose }: { device?: Device; onClose: () => void }) {
  const t = useStrings();
  const common = useCommon();
  const rooms = roomsOf(useDevices().data ?? []);
  const form = useForm({
    name: device?.name ?? "",
    area: device?.area ?? "",
    type: "light" as Schema<"NewDevice">["type"],
  });
  const save = () => {
    const { name, area, type } = form.values;
    const place = { name, area: area.trim() || null };
    return device
      ? api.patch("/devices/{device_id}", { path: { device_id: device.id }, body: place })
      : api.post("/devices", { body: { ...place, type } });
  };
  return (
    <FormDialog title={device?.name ?? t.addDevice} onClose={onClose} onSubmit={save} refresh={STALE}>
      <TextField label={common.name} required maxLength={100} {...form.field("name")} />
      {!device && <Select label={t.kind} options={t.kinds} {...form.field("type")} />}
      <TextField label={t.room} hint={t.roomHint} maxLength={100} suggestions={rooms} {...form.field("area")} />
    </FormDialog>
  );
}

/** Those that always ask first, and those that cannot be worked. */
const UNMARKABLE: Device["type"][] = ["lock", "alarm", "sensor", "person", "weather", "todo", "calendar"];

/** An owner's. Only a simulated device is `editable`. */
export function DeviceMenu({
  device,
  editable,
  onHistory,
}: {
  device: Device;
  editable: boolean;
  onHistory: () => void;
}) {
  const t = useStrings();
  const common = useCommon();
  const [editing, setEditing] = useState(false);
  const remove = () =>
    despiteUses((query) => api.delete("/devices/{device_id}", { path: { device_id: device.id }, query }));
  const mark = () =>
    api.put("/devices/{device_id}/mark", { path: { device_id: device.id }, body: { marked: !device.guarded } });
  const ask = { title: t.unmarkQuestion(device.name), action: t.unmark, danger: true };
  const items = [
    { label: t.history, icon: History, onSelect: onHistory },
    !UNMARKABLE.includes(device.type) &&
      (device.guarded
        ? { label: t.unmark, icon: ShieldOff, onSelect: () => perform(mark, { ask, refresh: STALE }) }
        : { label: t.mark, icon: ShieldCheck, onSelect: () => perform(mark, { refresh: STALE }) }),
    editable && editItem(() => setEditing(true)),
    editable && deleteItem(remove, { ask: deletion(common.remove(device.name)), refresh: STALE }),
  ];
  return (
    <>
      <Menu label={t.change(device.name)} items={items} />
      {editing && <DeviceDialog device={device} onClose={() => setEditing(false)} />}
    </>
  );
}

export function RoomMenu({ name }: { name: string }) {
  const t = useStrings();
  const common = useCommon();
  const [editing, setEditing] = useState(false);
  const remove = () => despiteUses((query) => api.delete("/home/rooms", { query: { ...query, name } }));
  const items = [
    editItem(() => setEditing(true)),
    deleteItem(remove, { ask: deletion(t.removeRoom(name)), refresh: STALE }),
  ];
  return (
    <>
      <Menu label={t.change(name)} items={items} />
      {editing && (
        <PromptDialog
          title={name}
          label={common.name}
          initial={name}
          maxLength={100}
          refresh={STALE}
          onClose={() => setEditing(false)}
          onSubmit={(new_name) => api.patch("/home/rooms", { body: { name, new_name } })}
        />
      )}
    </>
  );
}
