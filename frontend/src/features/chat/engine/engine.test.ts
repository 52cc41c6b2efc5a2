import { afterEach, beforeEach, expect, test, vi } from "vitest";
import type { Message } from "@/app/feature";
import { ChatEngine, GAP_MS, RESEND_MS, SILENCE_MS } from "./engine";
import { Outbox } from "./outbox";
import { timeline } from "./timeline";
import { advance, newTurn } from "./turn";

function memoryStorage(): Storage {
  const items: Record<string, string> = {};
  return Object.setPrototypeOf(items, {
    setItem: (key: string, value: string) => Object.assign(items, { [key]: value }),
    removeItem: (key: string) => delete items[key],
  });
}

function tab(storage = memoryStorage()) {
  const sent: Record<string, unknown>[] = [];
  const reload = vi.fn(async () => {});
  const engine = new ChatEngine({
    send: (frame) => sent.push(frame) > 0,
    outbox: new Outbox(storage, "outbox."),
    reload,
  });
  const state = () => engine.store.getState();
  return { engine, sent, reload, storage, state, text: () => state().turns[0]?.parts.map(({ text }) => text) };
}

const about = { turn_id: "t", session_id: "s" };
const message = (id: string) => ({ type: "message" as const, id, content: id });
const accepted = (id: string) => ({ type: "accepted", id, message_id: "m", ...about });
const delta = (seq: number, text: string, part = 0) => ({ type: "delta", seq, part, kind: "chat", text, ...about });
const reset = (seq: number) => ({ type: "reset", seq, ...about });
const final = (seq: number, status = "complete") => ({ type: "final", seq, status, ...about });
const resume = { type: "resume", turn_id: "t" };

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const orders = <T>(items: T[]): T[][] =>
  items.length < 2
    ? [items]
    : items.flatMap((item, at) => orders(items.toSpliced(at, 1)).map((rest) => [item, ...rest]));

test("a reply is the same in whatever order its events come, each of them twice", () => {
  for (const order of orders([delta(1, "Hel"), delta(2, "lo"), delta(3, "Bye", 1), final(4)])) {
    const turn = [...order, ...order].reduce(advance, newTurn("t"));
    expect([turn.status, turn.parts.map(({ text }) => text)]).toEqual(["complete", ["Hello", "Bye"]]);
  }
});

test("a reset discards the text, may jump, and outdates what was still on its way", () => {
  const events = [delta(1, "old"), delta(1_000_002, "new"), reset(1_000_001), delta(2, "late")];
  expect(events.reduce(advance, newTurn("t")).parts).toEqual([{ kind: "chat", text: "new" }]);
});

test("a gap that closes by itself asks for nothing, and one that lasts is resumed", () => {
  const { engine, sent, text } = tab();
  for (const event of [delta(2, "b"), delta(1, "a")]) engine.receive(event);
  vi.advanceTimersByTime(GAP_MS);
  expect(sent).toEqual([]);
  engine.receive(delta(4, "d"));
  vi.advanceTimersByTime(GAP_MS);
  expect([sent, text()]).toEqual([[resume], ["ab"]]);
  for (const event of [reset(5), delta(6, "abcd"), final(7)]) engine.receive(event);
  vi.advanceTimersByTime(SILENCE_MS * 2);
  expect([sent, text()]).toEqual([[resume], ["abcd"]]);
});

test("a turn whose end was lost is resumed", () => {
  const { engine, sent } = tab();
  engine.receive(delta(1, "a"));
  vi.advanceTimersByTime(SILENCE_MS);
  expect(sent).toEqual([resume]);
});

test("messages go one at a time, and again until they are accepted", () => {
  const { engine, sent } = tab();
  for (const id of ["a", "b"]) engine.submit("s", message(id));
  engine.receive({ type: "error", code: "database_down", id: "a" });
  vi.advanceTimersByTime(RESEND_MS);
  engine.receive(accepted("a"));
  expect(sent).toEqual([message("a"), message("a"), message("b"), resume]);
});

test("what was not accepted survives a reload, and its turn is asked for again", () => {
  const before = tab();
  before.engine.submit("s", message("a"));
  const after = tab(before.storage);
  after.engine.receive({ type: "connected" });
  after.engine.receive(accepted("a"));
  expect(after.sent).toEqual([message("a"), resume]);
  expect(tab(before.storage).state().outgoing).toEqual([]);
});

test("a refused message keeps its text and its cause, and does not hold up the next", () => {
  const { engine, sent, storage } = tab();
  for (const id of ["a", "b"]) engine.submit("s", message(id));
  engine.receive({ type: "error", code: "too_large", message: "Too long.", id: "a" });
  expect(sent).toEqual([message("a"), message("b")]);
  expect(tab(storage).state().outgoing[0]).toMatchObject({ frame: message("a"), error: "Too long." });
});

test("after a reconnection a stop is repeated and the turn resumed", () => {
  const { engine, sent } = tab();
  engine.receive(delta(1, "a"));
  engine.stop("s");
  sent.length = 0;
  engine.receive({ type: "connected" });
  expect(sent).toEqual([{ type: "stop", turn_id: "t" }, resume]);
});

test("a turn that was deleted ends", () => {
  const { engine, state } = tab();
  engine.receive(delta(1, "a"));
  engine.receive({ type: "error", code: "not_found", turn_id: "t" });
  expect(state().turns[0]?.status).toBe("stopped");
});

const stored = (id: string, position: number, role: string, turn_id?: string) =>
  ({ id, position, role, turn_id }) as Message;

test("a message and its reply are each shown once, before and after they are stored", async () => {
  const { engine, state } = tab();
  const keys = (...messages: Message[]) => timeline(messages, state().outgoing, state().turns).map(({ key }) => key);
  engine.submit("s", message("a"));
  for (const event of [accepted("a"), delta(1, "Hi")]) engine.receive(event);
  expect(keys()).toEqual(["a", "reply:t"]);
  expect(keys(stored("m", 1, "user", "t"), stored("next", 3, "user"))).toEqual(["m", "reply:t", "next"]);
  expect(keys(stored("m", 1, "user", "t"), stored("old", 2, "assistant", "earlier"))).toEqual(["m", "reply:t"]);
  engine.receive(final(2));
  await vi.runAllTimersAsync();
  expect(keys(stored("m", 1, "user"), stored("r", 2, "assistant", "t"))).toEqual(["m", "reply:t"]);
  expect(keys()).toEqual([]);
});

test("a reply stays on the page when the stored one cannot be read", async () => {
  const { engine, state, reload } = tab();
  reload.mockRejectedValue(new Error("offline"));
  for (const event of [delta(1, "Hi"), final(2)]) engine.receive(event);
  await vi.runAllTimersAsync();
  expect(timeline([], [], state().turns)).toHaveLength(1);
});
