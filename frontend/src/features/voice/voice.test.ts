import { describe, expect, test } from "vitest";
import { Endpointer } from "./endpointing";
import { clipsOf } from "./sentences";

const chat = (text: string) => ({ kind: "chat" as const, text });

describe("clips", () => {
  test("a sentence is ready before the reply ends", () => {
    expect(clipsOf([chat("Good morning. It is 3.")], false)).toEqual(["Good morning."]);
    expect(clipsOf([chat("早上好！今天")], false)).toEqual(["早上好！"]);
  });

  test("actions and code are left out, and numbers, titles and addresses stay whole", () => {
    const parts = [
      { kind: "action" as const, text: "nods" },
      chat("Ask Dr. Wu. It is 3.5 km, see example.com. 😊"),
      { kind: "code" as const, text: "print(1)" },
    ];
    expect(clipsOf(parts, true)).toEqual(["Ask Dr. Wu.", "It is 3.5 km, see example.com."]);
  });

  test.each([
    "Well now that you mention it, yes! “Really?” she said.\n1. Boil water.\n2. Wait...",
    "今天天气真不错，我们出去走走吧！“好啊？！”她说。",
    `${"word ".repeat(150)}${"字".repeat(700)}`,
  ])("what was said stays said as more streams in", (text) => {
    const whole = clipsOf([chat(text)], true);
    for (let length = 0; length <= text.length; length++) {
      const early = clipsOf([chat(text.slice(0, length))], false);
      expect(whole.slice(0, early.length)).toEqual(early);
    }
    expect(whole.join("").replace(/\s/g, "")).toBe(text.replace(/\s/g, ""));
    expect(Math.max(...whole.map((clip) => clip.length))).toBeLessThanOrEqual(300);
  });
});

describe("endpointing", () => {
  /** Spells of `[loudness, milliseconds]`, and the moments found in them. */
  function moments(...spells: [number, number][]) {
    const endpointer = new Endpointer(20);
    const levels = spells.flatMap(([level, ms]) => Array<number>(ms / 20).fill(level));
    return levels.flatMap((level) => endpointer.hear(Float32Array.of(level)) ?? []);
  }
  const kinds = (...spells: [number, number][]) => moments(...spells).map(({ kind }) => kind);

  test("a breath between words does not end the utterance", () => {
    expect(kinds([0, 500], [0.1, 600], [0, 400], [0.1, 600], [0, 1000])).toEqual(["start", "pause", "pause", "end"]);
  });

  test("the start of the first word is kept", () => {
    const end = moments([0, 3000], [0.1, 600], [0, 1000]).at(-1);
    expect(end?.kind === "end" && end.frames.filter(([level]) => level).length).toBe(30);
  });

  test("a click and a steady fan are not speech, but speech over the fan is", () => {
    expect(kinds([0, 500], [0.5, 60], [0, 1000])).toEqual([]);
    expect(kinds([0.03, 5000])).toEqual([]);
    expect(kinds([0.03, 3000], [0.2, 800], [0.03, 1000])).toEqual(["start", "pause", "end"]);
  });
});
