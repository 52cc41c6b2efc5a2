import { useQuery, useQueryClient } from "@tanstack/react-query";
import {
  AirVent,
  Blinds,
  Bot,
  Droplets,
  Fan,
  Fence,
  Gauge,
  Lightbulb,
  LockKeyhole,
  type LucideIcon,
  Plug,
  Speaker,
  Tv,
} from "lucide-react";
import { useEffect } from "react";
import { api, refresh, type Schema } from "@/api";
import { useRefreshOn, useSocketEvent, useSocketState } from "@/socket";

export type Value = boolean | number | string;
export type Device = Omit<Schema<"Device">, "state"> & { state: Record<string, Value> };

interface Update {
  devices: Pick<Device, "id" | "state" | "available">[] | null;
}

export const ICONS: Record<Device["type"], LucideIcon> = {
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
};

const KEY = ["/devices", "all"];

async function fetchAll(): Promise<Device[]> {
  const devices: Device[] = [];
  let cursor: string | null | undefined;
  do {
    const page = await api.get("/devices", { query: { limit: 500, cursor } });
    devices.push(...(page.items as Device[]));
    cursor = page.next;
  } while (cursor);
  return devices;
}

/** Every device, kept current by the socket. */
export function useDevices() {
  const client = useQueryClient();
  useRefreshOn("connected", "/devices");
  useSocketEvent<Update>("device_update", ({ devices }) => {
    if (!devices) return void refresh("/devices", "/home");
    const news = new Map(devices.map((device) => [device.id, device]));
    if (news.size) {
      client.setQueryData<Device[]>(KEY, (all) => all?.map((device) => ({ ...device, ...news.get(device.id) })));
    }
  });
  return useQuery({ queryKey: KEY, queryFn: fetchAll, staleTime: 30_000 });
}

/** Has the server move the sensors along. It stops by itself once nobody is connected. */
export function useWatching() {
  const isOpen = useSocketState((state) => state === "open");
  useEffect(() => {
    // Without the tick the readings are merely older, which is not worth an error.
    if (isOpen) api.post("/devices/watch").catch(() => undefined);
  }, [isOpen]);
}

export const isActive = ({ state, available }: Device) =>
  available && (state.power === true || state.locked === false || Number(state.position) > 0);

export const roomsOf = (devices: Device[]) => [...new Set(devices.flatMap((device) => device.area ?? []))];
