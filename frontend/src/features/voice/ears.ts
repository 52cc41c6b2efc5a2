/** The two ways of turning speech into text: the server's, and the browser's own. */
import { api } from "@/api";
import { sendFile } from "@/features/files/send";
import { Endpointer, PATIENCE } from "./endpointing";
import { FRAME_MS } from "./frames";
import { openMicrophone, wavOf } from "./microphone";
import { Room } from "./room";
import { oncePrepared, pause, spokenLanguage } from "./state";
import { useStrings } from "./strings";
import { followUtterances } from "./utterances";

const LONGEST_MS = 299_000;

export interface Heard {
  text: string;
  /** It waited for a download, so it may no longer be meant. */
  late?: boolean;
  /** It was set aside, but tells of a danger. */
  urgent?: boolean;
  /** It was set aside, and this is why it has no words. */
  error?: unknown;
}

/** Takes the talk that may not be the caller's. */
export interface Others {
  onAside: (heard: Promise<Heard>) => void;
  /** This many of the last pieces were the caller's after all. */
  onTakenBack: (pieces: number) => void;
  /** While other talk is being ignored, this has the function that puts an end to that. */
  onIgnoring: (hearAll?: () => void) => void;
}

export interface Listening {
  handsFree: boolean;
  /** Waits longer before it takes a pause for the end. */
  unhurried: boolean;
  signal: AbortSignal;
  onSpeech: () => void;
  /** Told the words so far, while they are being spoken. */
  onWords?: (words: string) => void;
  /** Without this, all talk is the caller's. */
  others?: Others;
  /** Called as an utterance ends. */
  onUtterance: (heard: Promise<Heard>) => void;
}

/** Resolves once it is listening, to the function that ends a push-to-talk utterance. */
export type Ears = (listening: Listening) => Promise<() => void>;

async function transcribe(
  frames: Float32Array[],
  signal: AbortSignal,
  { draft = false, aside = false } = {},
): Promise<Heard> {
  let late = false;
  const fields = { language: spokenLanguage(), draft: String(draft), aside: String(aside) };
  const send = () => sendFile("/voice/stt", wavOf(frames), { fields });
  let result = await oncePrepared(send, signal, () => {
    late = true;
  });
  while (result.id && result.status === "pending") {
    await pause(1500);
    result = await api.get("/voice/transcriptions/{transcription_id}", {
      path: { transcription_id: result.id },
      signal,
    });
  }
  if (result.error) throw new Error(result.error);
  return { text: result.text ?? "", late, urgent: result.urgent };
}

async function pushToTalk({ signal, onUtterance }: Listening) {
  const frames: Float32Array[] = [];
  const released = new AbortController();
  const finish = () => {
    released.abort();
    onUtterance(transcribe(frames, signal));
  };
  const keep = (frame: Float32Array) => frames.push(frame) * FRAME_MS >= LONGEST_MS && finish();
  await openMicrophone(keep, AbortSignal.any([signal, released.signal]));
  return finish;
}

async function detectSpeech(listening: Listening) {
  const { signal, unhurried, others, onUtterance } = listening;
  const chanceOfSpeech = await (await import("./detector")).openDetector();
  const endpointer = new Endpointer(FRAME_MS, unhurried ? PATIENCE.unhurried : PATIENCE.brisk);
  const hear = followUtterances(endpointer, (frames, draft) => transcribe(frames, signal, { draft }), listening);
  const room: Room = new Room({
    hear,
    isMidUtterance: () => endpointer.speaking,
    setAside: (frames) => others?.onAside(transcribe(frames, signal, { aside: true })),
    takeBack: (pieces) => others?.onTakenBack(pieces),
    onIgnoring: (isIgnoring) => signal.aborted || others?.onIgnoring(isIgnoring ? () => room.trust() : undefined),
  });
  if (!others) room.trust();
  let inOrder = Promise.resolve();
  const take = (frame: Float32Array) => {
    inOrder = inOrder
      .then(async () => room.hear(frame, await chanceOfSpeech(frame)))
      .catch((error) => onUtterance(Promise.reject(error)));
  };
  // Gain control would bring a distant voice up to the level of a near one.
  await openMicrophone(take, signal, { autoGainControl: !others });
  return () => {};
}

export const serverEars: Ears = (listening) => (listening.handsFree ? detectSpeech : pushToTalk)(listening);

/** What is used of the Web Speech API, which TypeScript's library leaves out. */
interface Recognition {
  lang: string;
  continuous: boolean;
  interimResults: boolean;
  onspeechstart: () => void;
  onresult: (event: { results: SpeechRecognitionResultList }) => void;
  onerror: (event: { error: string }) => void;
  onend: () => void;
  start(): void;
  stop(): void;
  abort(): void;
}

const vendors = window as unknown as Record<string, (new () => Recognition) | undefined>;
const BrowserRecognition = vendors.SpeechRecognition ?? vendors.webkitSpeechRecognition;

export const browserEars: Ears | undefined =
  BrowserRecognition &&
  (async ({ handsFree, signal, onSpeech, onWords, onUtterance }) => {
    const recognition = Object.assign(new BrowserRecognition(), {
      lang: spokenLanguage(),
      continuous: !handsFree,
      interimResults: !!onWords,
    });
    let text = "";
    let failed = false;
    recognition.onspeechstart = onSpeech;
    recognition.onresult = ({ results }) => {
      text = Array.from(results, (result) => result[0]?.transcript).join("");
      onWords?.(text);
    };
    recognition.onerror = ({ error }) => {
      failed = error !== "no-speech";
    };
    recognition.onend = () => {
      if (signal.aborted) return;
      onUtterance(failed ? Promise.reject(new Error(useStrings.now().recognitionFailed)) : Promise.resolve({ text }));
      text = "";
      if (handsFree && !failed) recognition.start();
    };
    signal.addEventListener("abort", () => recognition.abort());
    recognition.start();
    return () => recognition.stop();
  });
