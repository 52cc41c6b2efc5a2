import { AudioLines, Check, Mic } from "lucide-react";
import { useEffect } from "react";
import type { SlotProps } from "@/app/feature";
import { IconButton } from "@/ui";
import { useLargeType, useVoice } from "./state";
import { useStrings } from "./strings";
import { chatLink, startListening, stopListening } from "./talk";
import { usePushToTalk } from "./usePushToTalk";
import { useSpokenReplies } from "./useSpokenReplies";

export default function VoiceButtons(composer: SlotProps["composer"]) {
  const t = useStrings();
  const handsFree = useVoice(({ mode }) => mode === "handsFree");
  const { recording, label, button } = usePushToTalk();
  const largeType = useLargeType();
  useSpokenReplies(composer);
  useEffect(() => {
    chatLink.composer = composer;
  });
  useEffect(() => stopListening, []);
  return (
    <>
      <IconButton
        icon={AudioLines}
        label={handsFree ? t.endHandsFree : t.handsFree}
        variant={handsFree ? "soft" : "ghost"}
        onClick={() => (handsFree ? stopListening() : startListening("handsFree"))}
      />
      {!handsFree && !largeType && (
        <IconButton
          icon={recording ? Check : Mic}
          label={label}
          variant={recording ? "soft" : "ghost"}
          className="touch-none select-none"
          {...button}
        />
      )}
    </>
  );
}
