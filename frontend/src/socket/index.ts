import { useEffect, useEffectEvent } from "react";
import { create } from "zustand";
import { api } from "@/api/client";
import { refresh } from "@/api/queries";
import { useWaking } from "@/api/transport";
import { Connection, type SocketState } from "./connection";
import { emit, onSocketEvent, type ServerEvent } from "./events";

export { onSocketEvent, type ServerEvent };

export const useSocketState = create<SocketState>(() => "connecting");

let connection: Connection | undefined;

/** Sends a frame now, or returns false if the socket is down. */
export const sendFrame = (frame: { type: string; [field: string]: unknown }) => connection?.send(frame) ?? false;

function receive(event: ServerEvent): void {
  if (event.type === "notice" && event.kind === "waking") useWaking.setState(true);
  else if (event.turn_id || event.type === "error") useWaking.setState(false);
  emit(event);
}

/** Opens the signed-in person's socket, until the result is called. */
export function connect(): () => void {
  const current = new Connection({
    address: async () => (await api.post("/auth/ws-ticket")).url,
    onEvent: receive,
    onState: (state) => useSocketState.setState(state),
  });
  connection = current;
  const listening = new AbortController();
  const probe = () => document.visibilityState === "visible" && current.probe();
  window.addEventListener("online", probe, listening);
  document.addEventListener("visibilitychange", probe, listening);
  return () => {
    listening.abort();
    current.close();
  };
}

/** `onSocketEvent` for as long as the component is mounted. The listener may change between renders. */
export function useSocketEvent<Event = ServerEvent>(type: string, listener: (event: Event) => void): void {
  const latest = useEffectEvent(listener);
  useEffect(() => onSocketEvent<Event>(type, (event) => latest(event)), [type]);
}

/** Refetches the queries under these route prefixes whenever an event of the type arrives. */
export function useRefreshOn(type: string, ...prefixes: string[]): void {
  useSocketEvent(type, () => refresh(...prefixes));
}
