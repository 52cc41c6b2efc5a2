/** How long a quiet spell must be before transcription starts on the chance that it is the end, and before it is. */
const PAUSE_MS = 200;
const END_MS = 800;

const ONSET_MS = 120;
const LEAD_MS = 400;
// The server answers at once up to 30 s.
const LONGEST_MS = 29_000;
const NOISE_WINDOW_MS = 2000;
const QUIETEST_SPEECH = 0.008;

export type Moment = { kind: "start" } | { kind: "pause" | "end"; frames: Float32Array[]; fresh: boolean };

const loudness = (frame: Float32Array) => Math.sqrt(frame.reduce((sum, sample) => sum + sample ** 2, 0) / frame.length);

/** Finds utterances in a stream of equal frames, by their loudness above the room's. */
export class Endpointer {
  private frames: Float32Array[] = [];
  private levels: number[] = [];
  private speaking = false;
  private loudMs = 0;
  private quietMs = 0;

  constructor(private readonly frameMs: number) {}

  /** In an `end`, `fresh` means that the last `pause` did not have all of the speech. */
  hear(frame: Float32Array): Moment | undefined {
    const level = loudness(frame);
    this.levels = [...this.levels.slice(-NOISE_WINDOW_MS / this.frameMs), level];
    const loud = level > Math.max(QUIETEST_SPEECH, 3 * Math.min(...this.levels));
    this.frames.push(frame);
    return this.speaking ? this.during(loud) : this.before(loud);
  }

  private before(loud: boolean): Moment | undefined {
    this.frames = this.frames.slice(-(LEAD_MS + ONSET_MS) / this.frameMs);
    this.loudMs = loud ? this.loudMs + this.frameMs : 0;
    if (this.loudMs < ONSET_MS) return;
    this.speaking = true;
    this.loudMs = this.quietMs = 0;
    return { kind: "start" };
  }

  private during(loud: boolean): Moment | undefined {
    this.quietMs = loud ? 0 : this.quietMs + this.frameMs;
    const paused = this.quietMs - this.frameMs >= PAUSE_MS;
    if (this.quietMs >= END_MS || this.frames.length * this.frameMs >= LONGEST_MS) {
      this.speaking = false;
      return { kind: "end", frames: this.frames.splice(0), fresh: !paused };
    }
    if (this.quietMs >= PAUSE_MS && !paused) return { kind: "pause", frames: [...this.frames], fresh: true };
  }
}
