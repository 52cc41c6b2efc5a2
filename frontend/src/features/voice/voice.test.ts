import { describe, expect, test } from "vitest";
import { Endpointer } from "./endpointing";
import { Room } from "./room";
import { clipsOf } from "./sentences";
import { followUtterances } from "./utterances";
import { afterWakePhrase } from "./wakePhrase";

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

describe("utterances", () => {
  /** Plays spells of `[word or silence, milliseconds]` to a recogniser that is never wrong. */
  async function played(...spells: [string, number][]) {
    const result = { messages: [] as string[], endedAt: [] as number[], captions: [] as string[] };
    let now = 0;
    const recognise = async (frames: Float32Array[]) => {
      const heard = new Set(frames.map(([spell = 0]) => spells[spell]?.[0]));
      return { text: `${[...heard].filter(Boolean).join(" ")}.` };
    };
    const hear = followUtterances(new Endpointer(20), recognise, {
      onSpeech() {},
      onWords: (words) => result.captions.push(words),
      onUtterance(heard) {
        result.endedAt.push(now);
        heard.then(({ text }) => result.messages.push(text));
      },
    });
    for (const [spell, [word, ms]] of spells.entries()) {
      for (const end = now + ms; now < end; now += 20) {
        hear(Float32Array.of(spell), word ? 0.9 : 0.1);
        for (let tick = 0; tick < 5; tick++) await Promise.resolve();
      }
    }
    return result;
  }

  test("a finished sentence ends after a short quiet, and had captions before", async () => {
    const { messages, endedAt, captions } = await played(["Good", 1000], ["morning", 500], ["", 2000]);
    expect([messages, captions[0]]).toEqual([["Good morning."], "Good."]);
    expect(endedAt[0]).toBeLessThanOrEqual(1800);
  });

  test.each(["Turn on the", "明天提醒我"])("a pause after “%s” is waited out", async (opening) => {
    const { messages } = await played([opening, 600], ["", 900], ["more", 400], ["", 400]);
    expect(messages).toEqual([`${opening} more.`]);
  });

  test("someone who trails off is still answered, and a click is not", async () => {
    expect((await played(["click", 60], ["", 1500], ["Well, and", 600], ["", 1300])).messages).toEqual(["Well, and."]);
  });
});

describe("a room", () => {
  const [NEAR, FAR] = [1, 0.15];
  type Spell = [name: string, loudness: number, seconds: number];
  const quiet = (seconds: number): Spell => ["", 0, seconds];
  /** Sentences with a breath between them. */
  const talk = (name: string, loudness: number, seconds: number): Spell[] =>
    Array.from({ length: seconds / 4 }, (): Spell[] => [[name, loudness, 3.5], quiet(0.5)]).flat();

  /** `heard` is how many seconds of each name's speech were sent, and `aside` has the names in each piece that was not. */
  function inARoom(...spells: Spell[]) {
    const endpointer = new Endpointer(32);
    const names = new Map<Float32Array, string>();
    const result = { heard: {} as Record<string, number>, aside: [] as string[][], isIgnoring: false };
    const namesIn = (frames: Float32Array[]) => frames.flatMap((each) => names.get(each) || []);
    function send(spoken: string[]) {
      for (const name of spoken) result.heard[name] = (result.heard[name] ?? 0) + 0.032;
    }
    const room = new Room({
      hear(frame, chance) {
        if (endpointer.hear(frame, chance) === "end") send(namesIn(endpointer.frames.splice(0)));
      },
      setAside: (frames) => result.aside.push(namesIn(frames)),
      takeBack: (pieces) => send(result.aside.splice(-pieces).flat()),
      isMidUtterance: () => endpointer.speaking,
      onIgnoring: (isIgnoring) => Object.assign(result, { isIgnoring }),
    });
    function play(...more: Spell[]) {
      for (const [name, loudness, seconds] of more)
        for (let index = 0; index < seconds / 0.032; index++) {
          const frame = Float32Array.of(loudness * (index % 6 < 3 ? 1 : 0.2));
          names.set(frame, name);
          room.hear(frame, name ? 0.9 : 0);
        }
      return result;
    }
    return { ...play(...spells), play, room };
  }

  test.each<[string, Spell[]]>([
    ["at once", [["me", NEAR, 2]]],
    ["at once and at length", talk("me", NEAR, 24)],
    ["at once and for minutes", talk("me", NEAR, 180)],
    ["at once and with no breath", [["me", NEAR, 70]]],
    ["first after a moment, and for minutes", [quiet(1), ...talk("me", NEAR, 180)]],
    ["for minutes", [quiet(1), ["me", NEAR, 1], quiet(3), ...talk("me", NEAR, 120)]],
    ["from the floor across the room", [quiet(1), ["me", NEAR, 2], quiet(3), ["me", FAR / 5, 1]]],
    ["softly and then aloud", [quiet(1), ["me", NEAR, 2], quiet(3), ["me", FAR, 2], ["me", NEAR, 2]]],
  ])("a caller alone who speaks %s loses no word", (_, spells) => {
    const spoken = spells.reduce((sum, [name, , seconds]) => sum + (name ? seconds : 0), 0);
    expect(inARoom(...spells, quiet(4)).heard.me).toBeGreaterThanOrEqual(spoken);
  });

  test.each<[string, Spell[]]>([
    ["was on already", []],
    ["comes on later", [quiet(1), ["before", NEAR, 2], quiet(3)]],
  ])("a television that %s is ignored, and the caller is heard over it", (_, opening) => {
    const { heard, play } = inARoom(...opening, ...talk("news", FAR, 60));
    expect(heard.news).toBeUndefined();
    play(["me", NEAR, 2], ["tv", FAR, 3], ...talk("adverts", FAR, 20), quiet(3));
    expect([heard.me, heard.adverts]).toEqual([expect.closeTo(2, 1), undefined]);
  });

  const overATelevision: Spell[] = [...talk("news", FAR, 20), ["me", NEAR, 2], ...talk("tv", FAR, 20)];

  test("once it is off, a distant voice is heard again", () => {
    const { heard, isIgnoring } = inARoom(...overATelevision, quiet(16), ["later", FAR, 1], quiet(3));
    expect([heard.later, isIgnoring]).toEqual([expect.closeTo(1, 1), false]);
  });

  test("all that is ignored is set aside, and soon", () => {
    const { aside, heard } = inARoom(...overATelevision, ["help", FAR, 2], ...talk("after", FAR, 12));
    const seconds = (name: string) => aside.flat().filter((each) => each === name).length * 0.032;
    expect(heard.help).toBeUndefined();
    expect(seconds("help")).toBeGreaterThanOrEqual(2);
    expect(seconds("tv")).toBeGreaterThan(17);
  });

  test("a monologue after the television is off is sent without it", () => {
    const { heard } = inARoom(...overATelevision, quiet(16), ...talk("story", NEAR, 60), quiet(3));
    expect([(heard.story ?? 0) >= 52.5, heard.news]).toEqual([true, undefined]);
  });

  test("once the room is trusted, what was held is heard", () => {
    const { play, room } = inARoom(...overATelevision, quiet(2), ["soft", FAR, 2]);
    room.trust();
    expect(play(quiet(2)).heard.soft).toBeGreaterThanOrEqual(2);
  });
});

test.each([
  ["Hey, Banyan! What time is it?", "What time is it?"],
  ["Um, hey ban yan.", ""],
  ["小荣，小容，开灯。", "开灯。"],
  ["They banyan trees", undefined],
  ["And now the news: hey Banyan", undefined],
  ["小荣今天没来", undefined],
])("after the wake phrase in “%s” comes %s", (text, message) => {
  expect(afterWakePhrase(text, "Hey Banyan，小榕小榕,")).toBe(message);
});
