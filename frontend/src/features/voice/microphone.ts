import workletUrl from "./capture.worklet.js?url&no-inline";
import { FRAME_MS, RATE } from "./frames";
import { useStrings } from "./strings";

/** Calls `onFrame` until `signal` aborts. Raw samples, unlike a MediaRecorder's, can be cut anywhere. */
export async function openMicrophone(
  onFrame: (frame: Float32Array) => void,
  signal: AbortSignal,
  wishes: MediaTrackConstraints = {},
): Promise<void> {
  const t = useStrings.now();
  if (!navigator.mediaDevices) throw new Error(t.insecure);
  const audio = { echoCancellation: true, noiseSuppression: true, channelCount: 1, ...wishes };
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
  const size = (RATE * FRAME_MS) / 1000;
  const capture = new AudioWorkletNode(context, "capture", { processorOptions: { rate: RATE, size } });
  capture.port.onmessage = ({ data }) => signal.aborted || onFrame(data);
  // It writes no sound, but some browsers run only what leads to the speakers.
  context.createMediaStreamSource(stream).connect(capture).connect(context.destination);
}

export function wavOf(frames: Float32Array[]): File {
  const bytes = frames.reduce((sum, frame) => sum + frame.length * 2, 0);
  const samples = frames.map((frame) => Int16Array.from(frame, (sample) => Math.max(-1, Math.min(1, sample)) * 0x7fff));
  const [long, short] = [
    (...values: number[]) => Uint32Array.from(values),
    (...values: number[]) => Uint16Array.from(values),
  ];
  const format = ["fmt ", long(16), short(1, 1), long(RATE, RATE * 2), short(2, 16)];
  return new File(["RIFF", long(36 + bytes), "WAVE", ...format, "data", long(bytes), ...samples], "speech.wav");
}
