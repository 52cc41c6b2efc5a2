/** Quiet for this long starts recognition, on the chance that the utterance is over. */
const PAUSE_MS = 32;
/** Quiet for this long ends it: after words that sound finished, and after any others. */
export const PATIENCE = { brisk: { finished: 300, otherwise: 1200 }, unhurried: { finished: 1200, otherwise: 2200 } };

const ONSET_MS = 96;
const LEAD_MS = 400;
// The server answers at once up to 30 s.
const LONGEST_MS = 29_000;
/** Speech begins above the first chance, and goes on until it falls below the second. */
const BEGINS_ABOVE = 0.6;
const GOES_ON_ABOVE = 0.4;

export type Moment = "start" | "speech" | "pause" | "end";

// Recognisers put a full stop after anything, so the last word must tell.
const HANGING_EN =
  /\b(?:an?|the|my|your|our|and|but|or|because|if|to|of|with|for|than|u[hm]+|er+m?|i|i['’]m|let['’]s)$/i;
const HANGING_ZH =
  /(?:然后|因为|所以|但是|可是|而且|如果|还有|或者|就是|那个|这个|提醒我|帮我|给我|我想|我要|觉得|[把跟和呃])$/;
const TRAILING_OFF = /(?:[,，、…—-]|\.\.\.)$/;

export function soundsFinished(text: string): boolean {
  const said = text.trim();
  if (/[?？]$/.test(said)) return true;
  const words = said.replace(/[.。!！]$/, "");
  return !!words && !TRAILING_OFF.test(said) && !HANGING_EN.test(words) && !HANGING_ZH.test(words);
}

/** Finds utterances in a stream of equal frames, from the chance that each is speech. */
export class Endpointer {
  /** The utterance so far, or the one that has just ended. */
  frames: Float32Array[] = [];
  speaking = false;
  private speechMs = 0;
  private quietMs = 0;
  private finished = false;

  constructor(
    private readonly frameMs: number,
    private readonly patience = PATIENCE.brisk,
  ) {}

  hear(frame: Float32Array, chance: number): Moment | undefined {
    this.frames.push(frame);
    return this.speaking ? this.during(chance > GOES_ON_ABOVE) : this.before(chance > BEGINS_ABOVE);
  }

  /** The words before this pause sound finished, so a shorter quiet will do. */
  hearFinished(): Moment | undefined {
    this.finished = true;
    return this.endIfDue();
  }

  private before(isSpeech: boolean): Moment | undefined {
    this.speechMs = isSpeech ? this.speechMs + this.frameMs : 0;
    this.frames = this.frames.slice(-Math.ceil((LEAD_MS + this.speechMs) / this.frameMs));
    if (this.speechMs < ONSET_MS) return;
    this.speaking = true;
    this.speechMs = this.quietMs = 0;
    return "start";
  }

  private during(isSpeech: boolean): Moment | undefined {
    const wasPaused = this.quietMs >= PAUSE_MS;
    this.quietMs = isSpeech ? 0 : this.quietMs + this.frameMs;
    if (isSpeech) this.finished = false;
    const pauses = this.quietMs >= PAUSE_MS && !wasPaused;
    return this.endIfDue() ?? (isSpeech ? "speech" : pauses ? "pause" : undefined);
  }

  private endIfDue(): Moment | undefined {
    const waited = this.quietMs >= (this.finished ? this.patience.finished : this.patience.otherwise);
    if (!this.speaking || !(waited || this.frames.length * this.frameMs >= LONGEST_MS)) return;
    this.speaking = this.finished = false;
    return "end";
  }
}
