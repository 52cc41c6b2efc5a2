/** Silero's neural voice detector, run in the browser, so that no sound leaves it until someone speaks. */
import { env, InferenceSession, Tensor } from "onnxruntime-web/wasm";
import { RATE } from "./frames";
import modelUrl from "./silero_vad.onnx?url";

/** The model takes each frame with this much of the one before. */
const OVERLAP = 64;
const STATE_SHAPE = [2, 1, 128];

env.wasm.numThreads = 1;
let model: InferenceSession | undefined;

/** Resolves to a function that gives the chance that a frame is speech. Give it frames in order, one at a time. */
export async function openDetector(): Promise<(frame: Float32Array) => Promise<number>> {
  model ??= await InferenceSession.create(modelUrl);
  const session = model;
  const sr = new Tensor("int64", [BigInt(RATE)], []);
  let state: Tensor = new Tensor("float32", new Float32Array(STATE_SHAPE.reduce((a, b) => a * b)), STATE_SHAPE);
  let before: Float32Array = new Float32Array(OVERLAP);
  return async (frame) => {
    const input = new Tensor("float32", Float32Array.of(...before, ...frame), [1, OVERLAP + frame.length]);
    const { output, stateN } = await session.run({ input, state, sr });
    state = stateN as Tensor;
    before = frame.subarray(-OVERLAP);
    return Number(output?.data[0]);
  };
}
