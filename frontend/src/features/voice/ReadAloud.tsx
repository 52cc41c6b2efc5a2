import { Volume2, VolumeX } from "lucide-react";
import type { SlotProps } from "@/app/feature";
import { IconButton } from "@/ui";
import { hush, Reading } from "./player";
import { clipsOf } from "./sentences";
import { useVoice } from "./state";
import { useStrings } from "./strings";

export default function ReadAloud({ message, session }: SlotProps["messageActions"]) {
  const t = useStrings();
  const id = message.turn_id ?? message.id;
  const reading = useVoice((voice) => voice.reading === id);
  const toggle = () => {
    hush();
    if (!reading) new Reading(id, { persona_id: session?.persona_id }).add(...clipsOf(message.parts, true)).end();
  };
  return (
    <IconButton icon={reading ? VolumeX : Volume2} size="sm" label={reading ? t.hush : t.readAloud} onClick={toggle} />
  );
}
