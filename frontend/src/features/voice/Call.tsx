import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { ChevronDown, Hand, type LucideIcon, Mic, MicOff, PhoneOff } from "lucide-react";
import { Dialog } from "radix-ui";
import { useEffect, useRef } from "react";
import type { ChatProps } from "@/app/feature";
import { Slot } from "@/app/Slot";
import { useCharacter } from "@/features/characters/characters";
import { isOpen } from "@/features/chat/engine/turn";
import { useStrings as useChatStrings } from "@/features/chat/strings";
import { threadQuery } from "@/features/chat/thread";
import { feelingIn, isGrave } from "@/features/face/feeling";
import { LiveFace } from "@/features/face/LiveFace";
import { useSpeaker } from "@/features/stories/useSpeaker";
import { Badge, IconButton } from "@/ui";
import { useCallStrings } from "./callStrings";
import { OtherVoices } from "./OtherVoices";
import { clipsOf } from "./sentences";
import { useVoice, useVoicePreferences } from "./state";
import { useStrings } from "./strings";
import { hangUp, interrupt, startListening, stopListening } from "./talk";

const putAway = () => useVoice.setState({ showsCall: false });
const withoutMarkup = (text: string) => text.replace(/[*_#`]+/g, "");

function Control(props: { icon: LucideIcon; label: string; look?: string; disabled?: boolean; onClick: () => void }) {
  const { icon: Icon, label, look = "border bg-surface", ...button } = props;
  return (
    <button type="button" className="flex w-20 flex-col items-center gap-1.5 text-xs disabled:opacity-45" {...button}>
      <span className={clsx("grid size-14 place-items-center rounded-full shadow-soft", look)}>
        <Icon className="size-6" />
      </span>
      {label}
    </button>
  );
}

/** A phone would otherwise lock, and close the microphone. */
function useScreenAwake(): void {
  useEffect(() => {
    const lock = navigator.wakeLock?.request().catch(() => undefined);
    return () => void lock?.then((held) => held?.release());
  }, []);
}

function useStatus(isThinking: boolean): string {
  const t = useStrings();
  const call = useCallStrings();
  const { phase, saying, preparing, asleep } = useVoice();
  const [wakePhrase = ""] = useVoicePreferences((preferences) => preferences.wakePhrase).split(/[,，、]/);
  if (preparing) return preparing;
  if (saying) return t.speaking;
  if (isThinking) return call.thinking;
  if (!phase) return call.muted;
  return asleep && phase !== "opening" ? call.waitingFor(wakePhrase) : t[phase];
}

/** The conversation as a call: the face, what each side says, and any numbers to ring or question to confirm. */
export default function Call({ session, send, stop, turn }: ChatProps) {
  const t = useCallStrings();
  const chat = useChatStrings();
  const { mode, reading, saying, words, overheard } = useVoice();
  const character = useSpeaker(useCharacter(session?.persona_id), undefined, turn);
  const isBusy = !!reading || (!!turn && isOpen(turn));
  const status = useStatus(isBusy);
  const captions = useRef<HTMLElement>(null);
  const thread = useQuery({ ...threadQuery(session?.id ?? ""), enabled: !!session }).data;
  const message = thread?.messages.findLast(({ turn_id, role }) => turn_id === turn?.id && role === "assistant");
  useScreenAwake();

  // The face keeps to what has been said aloud, though the text has streamed on ahead.
  const reply = turn?.parts.map(({ kind, text }) => (kind === "code" ? "" : text)).join("\n") ?? "";
  const reached = saying && reply.includes(saying) ? reply.slice(0, reply.indexOf(saying)) + saying : saying;
  const felt = isBusy && !saying && !reply ? "thinking" : feelingIn(reached ?? reply);
  const expression = isGrave(message) ? "concerned" : felt;
  const caption = saying ?? (isBusy || !turn ? "" : clipsOf(turn.parts, true).slice(-2).join(" "));

  return (
    <Dialog.Root open onOpenChange={putAway}>
      <Dialog.Portal>
        <Dialog.Content
          aria-describedby={undefined}
          onInteractOutside={(event) => event.preventDefault()}
          onOpenAutoFocus={(event) => {
            event.preventDefault();
            captions.current?.focus();
          }}
          className="fixed inset-0 z-30 flex flex-col items-center gap-3 bg-canvas bg-linear-to-b from-accent-soft to-canvas p-4 pb-6 outline-none"
        >
          <div className="grid w-full grid-cols-[2.5rem_1fr_2.5rem] items-center">
            <IconButton icon={ChevronDown} label={t.putAway} onClick={putAway} />
            <div className="flex min-w-0 items-center justify-center gap-2">
              <Dialog.Title className="truncate font-display text-xl font-semibold">{character.name}</Dialog.Title>
              <Badge>{chat.ai}</Badge>
            </div>
          </div>
          <div className="flex min-h-0 w-full flex-3 items-center justify-center">
            <LiveFace character={character} expression={expression} className="h-full max-h-[min(26rem,80vw)]" />
          </div>
          <p role="status" className="text-center text-sm text-muted">
            {status}
          </p>
          <section
            ref={captions}
            tabIndex={-1}
            aria-label={t.captions}
            className="flex min-h-0 w-full max-w-xl flex-2 flex-col items-center gap-3 overflow-y-auto outline-none"
          >
            {words && <p className="text-center text-muted">{overheard ? t.overheard(words) : t.you(words)}</p>}
            <p className="text-center text-xl leading-relaxed">{withoutMarkup(caption)}</p>
            {turn && <Slot name="underTurn" props={{ session, send, stop, turn, message }} />}
          </section>
          <OtherVoices />
          <div className="flex gap-4">
            <Control
              icon={mode ? Mic : MicOff}
              label={mode ? t.mute : t.unmute}
              look={mode ? undefined : "bg-ink text-canvas"}
              onClick={() => (mode ? stopListening() : startListening("handsFree"))}
            />
            <Control icon={PhoneOff} label={t.hangUp} look="bg-danger text-canvas" onClick={hangUp} />
            <Control icon={Hand} label={t.interrupt} disabled={!isBusy} onClick={interrupt} />
          </div>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
