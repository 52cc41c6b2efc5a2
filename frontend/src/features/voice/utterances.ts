/** Recognises an utterance while it is being spoken: drafts for the captions, and a guess at each pause. */
import type { Heard, Listening } from "./ears";
import { type Endpointer, type Moment, soundsFinished } from "./endpointing";
import { energyOf } from "./frames";

const DRAFT_EVERY_FRAMES = 32;
/** About six seconds. Longer clips take the recogniser four times as long. */
const DRAFT_FRAMES = 190;

type Recognise = (frames: Float32Array[], draft: boolean) => Promise<Heard>;

const meanEnergy = (frames: Float32Array[]) => frames.reduce((sum, frame) => sum + energyOf(frame), 0) / frames.length;

/** Returns the function that takes each frame, with the chance that it is speech. */
export function followUtterances(
  endpointer: Endpointer,
  recognise: Recognise,
  { onSpeech, onWords, onUtterance }: Pick<Listening, "onSpeech" | "onWords" | "onUtterance">,
) {
  /** What was said up to the present pause. Further speech makes it stale. */
  let pause: { frames: Float32Array[]; heard?: Promise<Heard> } | undefined;
  let utterance = 0;
  let askedAt = 0;
  let guessing = false;
  let drafting = false;

  async function draft(): Promise<void> {
    const { frames } = endpointer;
    if (!onWords || drafting || guessing || frames.length - askedAt < DRAFT_EVERY_FRAMES) return;
    // The detector hears speech for a moment after it ends. A draft begun then would hold up the guess that follows.
    if (meanEnergy(frames.slice(-1)) < meanEnergy(frames.slice(-DRAFT_EVERY_FRAMES))) return;
    const [own, isCut] = [utterance, frames.length > DRAFT_FRAMES];
    drafting = true;
    askedAt = frames.length;
    // A caption is not worth an error. The utterance itself will report any.
    const heard = await recognise(frames.slice(-DRAFT_FRAMES), true).catch(() => undefined);
    drafting = false;
    if (heard?.text && own === utterance && !pause) onWords(isCut ? `…${heard.text}` : heard.text);
  }

  /** One at a time, or a halting speaker's guesses would queue up in front of the last. */
  async function guess(): Promise<void> {
    const own = pause;
    if (!own || own.heard || guessing) return;
    guessing = true;
    askedAt = own.frames.length;
    own.heard = recognise(own.frames, false);
    const heard = await own.heard.catch(() => undefined);
    guessing = false;
    if (own !== pause) return guess();
    if (heard?.text) onWords?.(heard.text);
    if (heard && soundsFinished(heard.text)) act(endpointer.hearFinished());
  }

  function act(moment: Moment | undefined): void {
    if (moment === "start") {
      askedAt = endpointer.frames.length;
      onSpeech();
    } else if (moment === "speech") {
      pause = undefined;
      draft();
    } else if (moment === "pause") {
      pause = { frames: [...endpointer.frames] };
      guess();
    } else if (moment === "end") {
      const frames = endpointer.frames.splice(0);
      onUtterance(pause?.heard ?? recognise(frames, false));
      pause = undefined;
      utterance++;
    }
  }

  return (frame: Float32Array, chance: number) => act(endpointer.hear(frame, chance));
}
