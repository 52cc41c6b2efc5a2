import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Connection, isSecure, PONG_MS, QUIET_MS } from "./connection";

let sockets: FakeSocket[];

class FakeSocket extends EventTarget {
  readyState = 0;
  sent: string[] = [];
  madeAt = Date.now();

  constructor(readonly url: string) {
    super();
    sockets.push(this);
  }

  send = (frame: string) => this.sent.push(frame);
  close = () => this.become(3, "close");
  open = () => this.become(1, "open");
  hear = (data: string) => this.dispatchEvent(new MessageEvent("message", { data }));

  private become(state: number, event: string) {
    if (this.readyState === state) return;
    this.readyState = state;
    this.dispatchEvent(Object.assign(new Event(event), { code: 1006, reason: "" }));
  }
}

async function connect(base = "wss://banyan.example/ws") {
  const [onEvent, onState] = [vi.fn(), vi.fn()];
  const connection = new Connection({ address: async () => `${base}?ticket=${sockets.length}`, onEvent, onState });
  await vi.advanceTimersByTimeAsync(1);
  return { connection, onEvent, onState };
}

const latest = () => sockets.at(-1) as FakeSocket;

beforeEach(() => {
  sockets = [];
  vi.useFakeTimers();
  vi.stubGlobal("WebSocket", FakeSocket);
});
afterEach(() => vi.useRealTimers());

test("plain ws is allowed only on this computer", async () => {
  const hosts = [
    "localhost:8000",
    "127.0.0.1",
    "[::1]",
    "192.168.1.5",
    "localhost.example.com",
    "127.0.0.1.example.com",
  ];
  expect(hosts.map((host) => isSecure(`ws://${host}/ws`))).toEqual([true, true, true, false, false, false]);
  const { onState } = await connect("ws://192.168.1.5/ws");
  await vi.advanceTimersByTimeAsync(60_000);
  expect([sockets, onState.mock.lastCall]).toEqual([[], ["insecure"]]);
});

test("reconnection backs off, with a fresh ticket each time", async () => {
  await connect();
  for (let attempt = 1; attempt < 5; attempt++) {
    latest().close();
    while (sockets.length === attempt) await vi.advanceTimersByTimeAsync(50);
  }
  const pauses = sockets.slice(1).map((socket, at) => socket.madeAt - (sockets[at] as FakeSocket).madeAt);
  expect(pauses).toEqual(pauses.toSorted((a, b) => a - b));
  expect(new Set(pauses).size).toBe(4);
  expect(new Set(sockets.map(({ url }) => url)).size).toBe(5);
});

test("a link that answers its ping is kept, and a dead one replaced", async () => {
  await connect();
  latest().open();
  await vi.advanceTimersByTimeAsync(QUIET_MS);
  expect(latest().sent).toEqual(['{"type":"ping"}']);
  latest().hear('{"type":"pong"}');
  await vi.advanceTimersByTimeAsync(QUIET_MS + PONG_MS - 1);
  expect(sockets).toHaveLength(1);
  await vi.advanceTimersByTimeAsync(1000);
  expect(sockets).toHaveLength(2);
});

test("nothing is queued while closed, and frames that are not ours are ignored", async () => {
  const { connection, onEvent } = await connect();
  expect(connection.send({ type: "stop" })).toBe(false);
  latest().open();
  for (const frame of ["not json", "null", '{"message":"Endpoint request timed out"}']) latest().hear(frame);
  expect([latest().sent, onEvent.mock.calls]).toEqual([[], [[{ type: "connected" }]]]);
});
