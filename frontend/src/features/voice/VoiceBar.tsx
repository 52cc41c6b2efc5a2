import { Check, LoaderCircle, Mic, Volume2, X } from "lucide-react";
import { useCommon } from "@/lib";
import { Button, IconButton, Notice } from "@/ui";
import { OtherVoices } from "./OtherVoices";
import { hush } from "./player";
import { useLargeType, useVoice } from "./state";
import { useStrings } from "./strings";
import { stopListening } from "./talk";
import { usePushToTalk } from "./usePushToTalk";

function Status() {
  const t = useStrings();
  const common = useCommon();
  const { phase, reading, preparing, showsCall } = useVoice();
  const speaking = reading && phase !== "transcribing";
  if (showsCall || (!phase && !reading)) return null;
  const icon = speaking ? Volume2 : phase === "listening" ? Mic : LoaderCircle;
  const close = (
    <IconButton
      icon={X}
      size="sm"
      label={speaking ? t.hush : common.cancel}
      onClick={speaking ? hush : stopListening}
    />
  );
  return (
    <Notice tone="neutral" icon={icon} action={close}>
      {preparing ?? (speaking ? t.speaking : phase && t[phase])}
    </Notice>
  );
}

/** Says what the microphone and the speakers are doing. In large type, talking is the main control. */
export default function VoiceBar() {
  const { recording, label, button } = usePushToTalk();
  const handsFree = useVoice(({ mode }) => mode === "handsFree");
  const showsCall = useVoice((voice) => voice.showsCall);
  const largeType = useLargeType();
  return (
    <>
      <Status />
      {!showsCall && <OtherVoices />}
      {largeType && !handsFree && (
        <Button
          variant={recording ? "soft" : "primary"}
          icon={recording ? Check : Mic}
          className="min-h-14! touch-none rounded-full! text-lg! select-none *:size-6"
          {...button}
        >
          {label}
        </Button>
      )}
    </>
  );
}
