/** Says clips in order, fetching each while the one before it plays. */
import { ApiError, fetchBlob, type Schema } from "@/api";
import { toast } from "@/ui";
import { oncePrepared, spokenLanguage, useVoice } from "./state";
import { useStrings } from "./strings";

export type Speaker = Pick<Schema<"SpeechRequest">, "persona_id" | "voice">;

let context: AudioContext | undefined;
let queue: Reading[] = [];
let sounding: { buffer: AudioBuffer; startedAt: number } | undefined;

const LOUDNESS_WINDOW_S = 0.04;

/** How loud the voice is at this moment, from 0 to 1. Undefined unless a clip from the server is playing. */
export function voiceLoudness(): number | undefined {
  if (!sounding || !context) return undefined;
  if (context.state !== "running") return 0;
  const { buffer, startedAt } = sounding;
  const from = (context.currentTime - startedAt) * buffer.sampleRate;
  const samples = buffer.getChannelData(0).subarray(from, from + LOUDNESS_WINDOW_S * buffer.sampleRate);
  return Math.sqrt(samples.reduce((sum, sample) => sum + sample ** 2, 0) / (samples.length || 1));
}

/** Call this from a tap: a phone lets sound start only then. */
export function wakeSpeakers(): AudioContext {
  context ??= new AudioContext();
  context.resume();
  window.speechSynthesis?.resume();
  return context;
}

/** Has the server load the voice, which takes seconds, while the caller is still speaking. */
export function warmVoice(speaker: Speaker): void {
  const language = spokenLanguage();
  const body = { text: language.startsWith("zh") ? "好" : "Yes", language, ...speaker };
  // The reply itself will report any fault.
  fetchBlob("post", "/voice/tts", { body, query: { fresh: true } }).catch(() => undefined);
}

/** Holds the sound where it is, until `wakeSpeakers`. */
export function holdSpeakers(): void {
  context?.suspend();
  window.speechSynthesis?.pause();
}

export function hush(): void {
  for (const reading of queue) reading.stop();
}

function setQueue(readings: Reading[]): void {
  if (readings[0] !== queue[0]) useVoice.setState({ saying: undefined });
  queue = readings;
  useVoice.setState({ reading: queue[0]?.id });
}

function play(speakers: AudioContext, buffer: AudioBuffer, signal: AbortSignal): Promise<unknown> {
  const source = new AudioBufferSourceNode(speakers, { buffer });
  source.connect(speakers.destination);
  source.start();
  sounding = { buffer, startedAt: speakers.currentTime };
  signal.addEventListener("abort", () => source.stop());
  return new Promise((resolve) => source.addEventListener("ended", resolve)).finally(() => {
    if (sounding?.buffer === buffer) sounding = undefined;
  });
}

function sayInBrowser(text: string, cause: Error, signal: AbortSignal): Promise<unknown> {
  return new Promise((resolve, reject) => {
    if (!window.speechSynthesis) return reject(cause);
    const words = text.replace(/https?:\/\/[!-~]+|\p{Extended_Pictographic}|[*_#`[\]]/gu, " ");
    const lang = /\p{Script=Han}/u.test(words) ? "zh-CN" : "en-US";
    const ends = { onend: resolve, onerror: () => reject(cause) };
    speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(words), { lang, ...ends }));
    signal.addEventListener("abort", () => speechSynthesis.cancel());
  });
}

/** One message being read aloud. It waits for those before it to end. */
export class Reading {
  private readonly stopping = new AbortController();
  private readonly speakers = wakeSpeakers();
  private fetched: Promise<unknown> = Promise.resolve();
  readonly stopped = new Promise((resolve) => this.stopping.signal.addEventListener("abort", resolve));
  private played: Promise<unknown> = Promise.all(queue.map(({ stopped }) => stopped));
  private started: Promise<unknown> = Promise.resolve();

  constructor(
    readonly id: string,
    private readonly speaker: Speaker,
  ) {
    setQueue([...queue, this]);
  }

  add(...clips: string[]): this {
    const { signal } = this.stopping;
    for (const text of clips) {
      const audio = Promise.all([this.fetched, this.started]).then(() => this.fetch(text));
      this.fetched = audio;
      this.started = this.played;
      this.played = this.played
        .then(async () => {
          const sound = await audio;
          if (signal.aborted || !sound) return;
          useVoice.setState({ saying: text });
          await (sound instanceof AudioBuffer ? play(this.speakers, sound, signal) : sayInBrowser(text, sound, signal));
        })
        .catch((error: Error) => {
          if (!signal.aborted) toast.error(new Error(useStrings.now().noVoice(error.message)));
          this.stop();
        });
    }
    return this;
  }

  /** No more clips will come. */
  end(): void {
    this.played.then(() => this.stop());
  }

  stop(): void {
    this.stopping.abort();
    setQueue(queue.filter((reading) => reading !== this));
  }

  private async fetch(text: string): Promise<AudioBuffer | Error | undefined> {
    const { signal } = this.stopping;
    const body = { text, language: spokenLanguage(), ...this.speaker };
    try {
      const mp3 = await oncePrepared(() => fetchBlob("post", "/voice/tts", { body, signal }), signal);
      return await this.speakers.decodeAudioData(await mp3.arrayBuffer());
    } catch (error) {
      return error instanceof ApiError && error.code === "nothing_to_say" ? undefined : (error as Error);
    }
  }
}
