import { beforeEach, expect, test, vi } from "vitest";
import type { Listening } from "./ears";
import { chatLink, useVoice } from "./state";
import { hangUp, startListening } from "./talk";

const { ears, showError } = vi.hoisted(() => ({ ears: vi.fn(), showError: vi.fn() }));
vi.mock("./ears", () => ({ serverEars: ears, browserEars: undefined }));
vi.mock("./player", () => ({ holdSpeakers: vi.fn(), hush: vi.fn(), wakeSpeakers: vi.fn() }));
vi.mock("./strings", () => ({}));
vi.mock("@/ui", () => ({ toast: { error: showError } }));
vi.mock("@/api", () => ({}));
vi.mock("@/api/auth", () => ({}));
vi.mock("@/lib", () => ({ usePreferences: { getState: () => ({ textSize: "normal" }) } }));

const send = vi.fn();
const outage = new Error("The speech service did not answer.");
const settled = () => new Promise((resolve) => setTimeout(resolve));
let call: Listening;

beforeEach(async () => {
  hangUp();
  vi.clearAllMocks();
  Object.assign(chatLink, { composer: { send, stop: vi.fn() } });
  await startListening("handsFree");
  call = ears.mock.lastCall?.[0];
});

test("ignored talk that cannot be recognised leaves the call listening", async () => {
  call.others?.onAside(Promise.reject(outage));
  call.onUtterance(Promise.resolve({ text: "Turn on the light" }));
  await settled();
  expect(send.mock.calls).toEqual([["Turn on the light"]]);
  expect(useVoice.getState()).toMatchObject({ mode: "handsFree", phase: "listening" });
  expect(showError).not.toHaveBeenCalled();
});

test("a caller is told when a piece of their own is lost, and no earlier talk takes its place", async () => {
  call.others?.onAside(Promise.resolve({ text: "In sport" }));
  call.others?.onAside(Promise.reject(outage));
  call.others?.onAside(Promise.resolve({ text: "and then we went home" }));
  call.others?.onTakenBack(2);
  await settled();
  expect(send.mock.calls).toEqual([["and then we went home"]]);
  expect(showError.mock.calls).toEqual([[outage]]);
});
