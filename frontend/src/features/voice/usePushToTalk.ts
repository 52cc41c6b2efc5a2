import { type MouseEvent, type PointerEvent, useRef } from "react";
import { useVoice } from "./state";
import { useStrings } from "./strings";
import { finishUtterance, startListening } from "./talk";

const HOLD_MS = 500;

/** For a button that records while it is held, or from one tap to the next. */
export function usePushToTalk() {
  const t = useStrings();
  const recording = useVoice(({ mode, phase }) => mode === "push" && phase === "listening");
  const transcribing = useVoice(({ mode, phase }) => mode === "push" && phase === "transcribing");
  const pressedAt = useRef(Infinity);
  const toggle = () => (recording ? finishUtterance() : startListening("push"));
  const button = {
    busy: transcribing,
    onPointerDown(event: PointerEvent) {
      if (event.button !== 0 || transcribing) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      pressedAt.current = recording ? Infinity : event.timeStamp;
      toggle();
    },
    onPointerUp: (event: PointerEvent) =>
      recording && event.timeStamp - pressedAt.current > HOLD_MS && finishUtterance(),
    // From a keyboard or a screen reader, a click comes with no pointer.
    onClick: (event: MouseEvent) => event.detail === 0 && toggle(),
    onContextMenu: (event: MouseEvent) => event.preventDefault(),
  };
  return { recording, label: recording ? t.done : t.talk, button };
}
