import workletUrl from "./capture.worklet.js?url&no-inline";
import { useStrings } from "./strings";

export const FRAME_MS = 20;
const WANTED_RATE = 16_000;

/** Calls `onFrame` until `signal` aborts. Raw samples, unlike a MediaRecorder's, can be cut anywhere. */
export async function openMicrophone(onFrame: (frame: Float32Array) => void, signal: AbortSignal): Promise<void> {
  const t = useStrings.now();
  if (!navigator.mediaDevices) throw new Error(t.insecure);
  const audio = { echoCancellation: true, noiseSuppression: true, channelCount: 1 };
  const stream = await navigator.mediaDevices.getUserMedia({ audio }).catch(() => {
    throw new Error(t.noMicrophone);
  });
  const context = new AudioContext();
  const close = () => {
    for (const track of stream.getTracks()) track.stop();
    context.close();
  };
  if (signal.aborted) return close();
  signal.addEventListener("abort", close);
  await context.audioWorklet.addModule(workletUrl);
  const step = Math.max(1, Math.floor(context.sampleRate / WANTED_RATE));
  const size = Math.round((context.sampleRate / step) * (FRAME_MS / 1000));
  const capture = new AudioWorkletNode(context, "capture", { processorOptions: { step, size } });
  capture.port.onmessage = ({ data }) => signal.aborted || onFrame(data);
  // It writes no sound, but some browsers run only what leads to the speakers.
  context.createMediaStreamSource(stream).connect(capture).connect(context.destination);
}

export function wavOf(frames: Float32Array[]): File {
  const size = frames[0]?.length ?? (WANTED_RATE * FRAME_MS) / 1000;
  const rate = (size * 1000) / FRAME_MS;
  const bytes = frames.length * size * 2;
  const samples = frames.map((frame) => Int16Array.from(frame, (sample) => Math.max(-1, Math.min(1, sample)) * 0x7fff));
  const [long, short] = [
    (...values: number[]) => Uint32Array.from(values),
    (...values: number[]) => Uint16Array.from(values),
  ];
  const format = ["fmt ", long(16), short(1, 1), long(rate, rate * 2), short(2, 16)];
  return new File(["RIFF", long(36 + bytes), "WAVE", ...format, "data", long(bytes), ...samples], "speech.wav");
}
