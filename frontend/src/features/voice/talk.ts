/** Listening, from the press of a button to the message. What is heard is sent just as if it had been typed. */
import { toast } from "@/ui";
import type { addressedBy } from "./addressing";
import { clearAside, failureInLast, setAside, takeFrom, takeLast } from "./aside";
import type { Heard, Others } from "./ears";
import { holdSpeakers, hush, wakeSpeakers, warmVoice } from "./player";
import { chatLink, isUnhurried, useVoice, useVoicePreferences } from "./state";
import { useStrings } from "./strings";

let listening: AbortController | undefined;
let finish: (() => void) | undefined;

export function interrupt(): void {
  hush();
  chatLink.composer?.stop();
}

async function deliver({ text, late }: Heard): Promise<void> {
  const { composer } = chatLink;
  if (!composer) return;
  if (late && useVoice.getState().showsCall) return void toast(useStrings.now().readyNow);
  if (late) return composer.setDraft(composer.isEditing ? text : `${composer.draft} ${text}`.trim());
  interrupt();
  chatLink.spoke = true;
  await composer.send(text);
}

export const claimFrom = (id: number) => deliver({ text: takeFrom(id) }).catch(toast.error);

export function stopListening(): void {
  listening?.abort();
  finish = undefined;
  useVoice.setState({ mode: undefined, phase: undefined, asleep: undefined, hearAll: undefined });
  if (useVoice.getState().reading) wakeSpeakers();
}

export function startCall(): void {
  useVoice.setState({ showsCall: true, words: undefined });
  if (useVoice.getState().mode === "handsFree") return;
  startListening("handsFree");
  warmVoice({ persona_id: chatLink.composer?.session?.persona_id });
}

export function hangUp(): void {
  hush();
  chatLink.spoke = false;
  stopListening();
  clearAside();
  useVoice.setState({ showsCall: false });
}

export const finishUtterance = () => finish?.();

export async function startListening(mode: "push" | "handsFree"): Promise<void> {
  stopListening();
  listening = new AbortController();
  const { signal } = listening;
  const handsFree = mode === "handsFree";
  const { browserRecognition, wakePhrase } = useVoicePreferences.getState();
  let addressing: ReturnType<typeof addressedBy> | undefined;
  let inOrder = Promise.resolve();

  function fail(error: unknown): void {
    if (signal.aborted) return;
    toast.error(error);
    stopListening();
    wakeSpeakers();
  }

  async function take(heard: Heard): Promise<void> {
    if (signal.aborted) return;
    const words = heard.text.trim();
    const text = words && addressing ? addressing.messageIn(words) : words;
    if (words) useVoice.setState({ words, overheard: !text && useVoice.getState().asleep });
    if (text) await deliver({ ...heard, text });
    else if (!handsFree) toast(useStrings.now().heardNothing);
    // After a cough or a door, the reply that was held goes on.
    wakeSpeakers();
    if (signal.aborted) return;
    if (handsFree) useVoice.setState({ phase: "listening" });
    else stopListening();
  }

  async function takeIfUrgent(heard: Heard): Promise<void> {
    if (signal.aborted && !useVoice.getState().showsCall) return;
    const isTaken = heard.urgent && !heard.late && !signal.aborted;
    setAside(isTaken ? "" : heard.text.trim(), heard.error);
    if (isTaken) await take(heard);
  }

  function takeBack(pieces: number): Heard {
    if (signal.aborted) return { text: "" };
    const error = failureInLast(pieces);
    if (error) toast.error(error);
    return { text: takeLast(pieces) };
  }

  function inTurn(heard: Promise<Heard>, handle: typeof take): void {
    heard.catch(fail);
    inOrder = inOrder.then(() => heard.then(handle)).catch(fail);
  }

  function onUtterance(heard: Promise<Heard>): void {
    useVoice.setState({ phase: "transcribing" });
    inTurn(heard, take);
  }

  const otherTalk: Others = {
    // A piece that fails matters only if it turns out to be the caller's, so the call goes on.
    onAside: (heard) =>
      inTurn(
        heard.catch((error) => ({ text: "", error })),
        takeIfUrgent,
      ),
    onTakenBack: (pieces) => onUtterance(inOrder.then(() => takeBack(pieces))),
    onIgnoring: (hearAll) => useVoice.setState({ hearAll }),
  };

  wakeSpeakers();
  if (!handsFree) interrupt();
  useVoice.setState({ mode, phase: "opening" });
  try {
    const { browserEars, serverEars } = await import("./ears");
    const ears = (browserRecognition && browserEars) || serverEars;
    const wake = handsFree && wakePhrase.trim() ? await import("./addressing") : undefined;
    if (signal.aborted) return;
    addressing = wake?.addressedBy(wakePhrase, signal);
    // Until the wake phrase is found, speech may be the television's: it gets no captions, and holds up no reply.
    const onSpeech = addressing?.onSpeech ?? holdSpeakers;
    const onWords =
      addressing || !handsFree ? undefined : (words: string) => useVoice.setState({ words, overheard: false });
    // A wake phrase may be called from across the room.
    const others = addressing ? undefined : otherTalk;
    const end = await ears({ handsFree, unhurried: isUnhurried(), signal, onSpeech, onWords, others, onUtterance });
    if (signal.aborted) return;
    finish = end;
    useVoice.setState({ phase: "listening" });
  } catch (error) {
    fail(error);
  }
}
