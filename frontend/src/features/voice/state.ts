import { create } from "zustand";
import { persist } from "zustand/middleware";
import { ApiError } from "@/api";
import { useAuth } from "@/api/auth";
import type { SlotProps } from "@/app/feature";
import { languageOf, usePreferences } from "@/lib";

interface VoicePreferences {
  browserRecognition: boolean;
  /** Until it is chosen, large type decides. */
  readAloud?: boolean;
  /** Until it is chosen, large type decides this too. */
  unhurried?: boolean;
  /** Its spellings, parted by commas. */
  wakePhrase: string;
}

export const useVoicePreferences = create<VoicePreferences>()(
  persist((): VoicePreferences => ({ browserRecognition: false, wakePhrase: "" }), { name: "banyan.voice" }),
);

export const useLargeType = () => usePreferences(({ textSize }) => textSize !== "normal");

export function useReadsAloud(): boolean {
  const largeType = useLargeType();
  return useVoicePreferences(({ readAloud }) => readAloud) ?? largeType;
}

export const isUnhurried = () =>
  useVoicePreferences.getState().unhurried ?? usePreferences.getState().textSize !== "normal";

/** The chat page's side: its latest props, and whether the next reply answers something spoken. */
export const chatLink: { composer?: SlotProps["composer"]; spoke?: boolean } = {};

interface VoiceState {
  /** The call fills the screen. Hands-free listening goes on when it is put away. */
  showsCall?: boolean;
  /** The person's latest words, as far as they have been recognised. */
  words?: string;
  /** Those words lacked the wake phrase. */
  overheard?: boolean;
  /** Talk that was heard and not sent, the oldest first. */
  aside?: { id: number; text: string }[];
  /** There while other talk in the room is being ignored. It puts an end to that. */
  hearAll?: () => void;
  /** The next utterance needs the wake phrase. */
  asleep?: boolean;
  /** The clip that is sounding. */
  saying?: string;
  mode?: "push" | "handsFree";
  phase?: "opening" | "listening" | "transcribing";
  /** The id of the message or turn that is being read. */
  reading?: string;
  /** The server's word on an engine's download. */
  preparing?: string;
}

export const useVoice = create<VoiceState>(() => ({}));

/** The page's language, in the person's own variety of it if they have one. */
export function spokenLanguage(): string {
  const { language } = usePreferences.getState();
  const locale = useAuth.getState().me?.locale;
  return locale && languageOf(locale) === language ? locale : language;
}

export const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** Repeats a call for as long as the engine behind it is being downloaded. */
export async function oncePrepared<Result>(call: () => Promise<Result>, signal: AbortSignal, onWait?: () => void) {
  try {
    for (;;) {
      signal.throwIfAborted();
      try {
        return await call();
      } catch (error) {
        if (!(error instanceof ApiError && error.code === "preparing")) throw error;
        useVoice.setState({ preparing: error.message });
        onWait?.();
        await pause(1500);
      }
    }
  } finally {
    useVoice.setState({ preparing: undefined });
  }
}
