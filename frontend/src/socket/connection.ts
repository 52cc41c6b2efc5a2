import ReconnectingWebSocket from "partysocket/ws";
import { isThisComputer } from "@/lib/address";
import type { ServerEvent } from "./events";

export type SocketState = "connecting" | "open" | "reconnecting" | "insecure";

export const QUIET_MS = 45_000;
export const PONG_MS = 10_000;

/** The ticket and every message travel on this address, so plain `ws:` may not leave the computer. */
export function isSecure(address: string): boolean {
  const { protocol } = new URL(address);
  return protocol === "wss:" || (protocol === "ws:" && isThisComputer(address));
}

interface Options {
  /** Gets a fresh address for each attempt, since a ticket lasts a minute. */
  address: () => Promise<string>;
  onEvent: (event: ServerEvent) => void;
  onState: (state: SocketState) => void;
}

function parse(data: string): ServerEvent | null {
  try {
    const event = JSON.parse(data);
    return typeof event?.type === "string" ? event : null;
  } catch {
    return null;
  }
}

/** A socket that reconnects with back-off, and notices by heartbeat when a link has died without closing. */
export class Connection {
  private readonly socket: ReconnectingWebSocket;
  private timer?: ReturnType<typeof setTimeout>;
  private ended = false;

  constructor(private readonly options: Options) {
    // Each client draws its own delays, so that they do not all come back at once after an outage.
    const jitter = 0.5 + Math.random();
    this.socket = new ReconnectingWebSocket(() => this.secureAddress(), [], {
      minReconnectionDelay: 500 * jitter,
      maxReconnectionDelay: 15_000 * jitter,
      reconnectionDelayGrowFactor: 1.8,
      connectionTimeout: 15_000,
      maxEnqueuedMessages: 0,
    });
    this.socket.onopen = () => {
      this.awaitQuiet();
      options.onState("open");
      options.onEvent({ type: "connected" });
    };
    this.socket.onmessage = ({ data }) => {
      this.awaitQuiet();
      const event = parse(data);
      if (event) options.onEvent(event);
    };
    this.socket.onclose = this.socket.onerror = () => {
      clearTimeout(this.timer);
      if (!this.ended) options.onState("reconnecting");
    };
  }

  /** False when the frame could not be sent now. Nothing is queued. */
  send(frame: object): boolean {
    const open = this.socket.readyState === ReconnectingWebSocket.OPEN;
    if (open) this.socket.send(JSON.stringify(frame));
    return open;
  }

  /** Tests the link now, or skips the rest of the back-off if there is none. */
  probe(): void {
    if (this.ended) return;
    clearTimeout(this.timer);
    if (this.send({ type: "ping" })) this.timer = setTimeout(() => this.socket.reconnect(), PONG_MS);
    else if (this.socket.readyState === ReconnectingWebSocket.CLOSED) this.socket.reconnect();
  }

  close(): void {
    this.ended = true;
    clearTimeout(this.timer);
    this.socket.close();
  }

  private awaitQuiet(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.probe(), QUIET_MS);
  }

  private async secureAddress(): Promise<string> {
    const address = await this.options.address();
    if (isSecure(address)) return address;
    this.close();
    this.options.onState("insecure");
    throw new Error("The socket must use wss outside this computer");
  }
}
