import type { UseQueryResult } from "@tanstack/react-query";
import { useEffect } from "react";
import { api, keyOfAll, queryClient, refresh, type Schema, useAll } from "@/api";
import { useRefreshOn, useSocketEvent, useSocketState } from "@/socket";

export type Value = boolean | number | string;
export type Device = Omit<Schema<"Device">, "state"> & { state: Record<string, Value> };

interface Update {
  devices: Pick<Device, "id" | "state" | "available">[] | null;
}

/** Every device, kept current by the socket. */
export function useDevices() {
  useRefreshOn("connected", "/devices");
  useSocketEvent<Update>("device_update", ({ devices }) => {
    if (!devices) return void refresh("/devices", "/home");
    const news = new Map(devices.map((device) => [device.id, device]));
    if (news.size) {
      queryClient.setQueryData<Device[]>(keyOfAll("/devices"), (all) =>
        all?.map((device) => (news.has(device.id) ? { ...device, ...news.get(device.id) } : device)),
      );
    }
  });
  return useAll("/devices", { staleTime: 30_000 }) as UseQueryResult<Device[]>;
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
