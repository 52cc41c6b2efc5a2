import { ArrowUp, Pencil, Square, X } from "lucide-react";
import {
  type KeyboardEvent,
  type SyntheticEvent,
  useCallback,
  useEffect,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import { create } from "zustand";
import type { ChatProps, Extras, Message } from "@/app/feature";
import { Slot } from "@/app/Slot";
import { useCommon } from "@/lib";
import { IconButton, Notice, toast } from "@/ui";
import { useStrings } from "./strings";

interface Props {
  chat: ChatProps;
  /** From the address, since `chat.session` comes later than a quick typist’s first words. */
  sessionId?: string;
  characterName: string;
  replying: boolean;
  editing?: Message;
  onEditEnd: () => void;
}

/** What is typed but not sent, for each conversation and each message being edited. */
const useDrafts = create<Record<string, string | undefined>>(() => ({}));

/** And what is attached to it, which must not follow the person into another conversation. */
const useExtras = create<Record<string, Extras | undefined>>(() => ({}));

export const hasBegunConversation = () => !!(useDrafts.getState().new || useExtras.getState().new);

/** The uploads that each of those still waits for. Each ends in whether it worked. */
const uploads = new Map<string, Set<Promise<boolean>>>();

const attachmentsOf = (extras: Extras) => (extras.attachments ?? []) as string[];

const hasKeyboard = () => matchMedia("(pointer: fine)").matches;

/** Lets slots hear of the files that are pasted into or dropped on the box. */
function useFileListeners() {
  const [listeners] = useState(() => new Set<(files: File[]) => void>());
  const onFiles = useCallback(
    (listener: (files: File[]) => void) => {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    [listeners],
  );
  const offer = (event: SyntheticEvent, { files }: DataTransfer) => {
    if (files.length === 0 || listeners.size === 0) return;
    event.preventDefault();
    for (const listener of listeners) listener([...files]);
  };
  return { onFiles, offer };
}

export function Composer({ chat, sessionId, characterName, replying, editing, onEditEnd }: Props) {
  const t = useStrings();
  const common = useCommon();
  const box = useRef<HTMLTextAreaElement>(null);
  const key = editing?.id ?? sessionId ?? "new";
  const draft = useDrafts((drafts) => drafts[key]) ?? editing?.text ?? "";
  const latestDraft = () => useDrafts.getState()[key] ?? editing?.text ?? "";
  const setDraft = (text?: string) => useDrafts.setState({ [key]: text });
  const unchanged: Extras = editing?.meta.attachments ? { attachments: editing.meta.attachments } : {};
  const extras = useExtras((all) => all[key]) ?? unchanged;
  const latestExtras = () => useExtras.getState()[key] ?? unchanged;
  const setExtras = (changed?: Extras) => useExtras.setState({ [key]: changed });
  const [busy, setBusy] = useState(false);
  const { onFiles, offer } = useFileListeners();
  const ready = draft.trim() !== "" || attachmentsOf(extras).length > 0;

  useEffect(() => {
    if (key && (editing || hasKeyboard())) box.current?.focus();
  }, [key, editing]);

  // The next line may be begun before the page has moved to the conversation that the first one created.
  const isMoving = useRef(false);
  useLayoutEffect(() => {
    const begun = useDrafts.getState().new;
    if (isMoving.current && begun) useDrafts.setState({ new: undefined, [key]: begun });
    isMoving.current = false;
  }, [key]);

  useLayoutEffect(() => {
    if (!box.current) return;
    box.current.style.height = "auto";
    if (draft) box.current.style.height = `${box.current.scrollHeight}px`;
  }, [draft]);

  function attach(uploadedId: Promise<string>) {
    const pending = uploads.get(key) ?? new Set();
    const upload = uploadedId.then(
      (id) => {
        setExtras({ ...latestExtras(), attachments: [...new Set([...attachmentsOf(latestExtras()), id])] });
        return true;
      },
      () => false,
    );
    uploads.set(key, pending.add(upload));
    upload.then(() => pending.delete(upload));
  }

  /** Typed or spoken. Without a file that was meant to go with it, the text stays in the box. */
  async function send(text: string): Promise<boolean> {
    for (const upload of uploads.get(key) ?? []) {
      if (await upload) continue;
      if (!latestDraft().includes(text)) setDraft(text);
      return false;
    }
    await chat.send(text, editing ? { ...latestExtras(), replaces: editing.id } : latestExtras());
    setExtras(undefined);
    onEditEnd();
    return true;
  }

  async function submit(event: SyntheticEvent) {
    event.preventDefault();
    if (!ready || busy) return;
    setBusy(true);
    try {
      if (await send(draft.trim())) {
        // A new conversation takes a moment to make, and the next line may have been begun meanwhile.
        setDraft(latestDraft().replace(draft, "") || undefined);
        isMoving.current = key === "new";
      }
    } catch (error) {
      toast.error(error);
    }
    setBusy(false);
  }

  function onKeyDown(event: KeyboardEvent) {
    // Enter also confirms a word in a Chinese input method; Safari reports that only by this key code.
    if (event.nativeEvent.isComposing || event.keyCode === 229) return;
    if (event.key === "Enter" && !event.shiftKey && hasKeyboard()) submit(event);
    if (event.key === "Escape") (editing ? onEditEnd : chat.stop)();
  }

  const slot = {
    ...chat,
    draft,
    setDraft,
    extras,
    setExtras,
    attach,
    onFiles,
    isEditing: !!editing,
    send: async (text: string) => void (await send(text)),
  };
  return (
    <div className="mx-auto flex w-full max-w-3xl flex-col gap-2 px-3 pb-[max(0.75rem,env(safe-area-inset-bottom))] md:px-6 md:pb-5">
      <Slot name="aboveComposer" props={slot} />
      {editing && (
        <Notice
          tone="neutral"
          icon={Pencil}
          action={<IconButton icon={X} size="sm" label={common.cancel} onClick={onEditEnd} />}
        >
          {t.editing}
        </Notice>
      )}
      <form
        onSubmit={submit}
        onDragOver={(event) => event.preventDefault()}
        onDrop={(event) => offer(event, event.dataTransfer)}
        className="flex flex-wrap items-end justify-end rounded-[1.75rem] border border-edge/60 bg-surface p-1.5 shadow-soft transition-colors has-[textarea:focus]:border-accent"
      >
        <textarea
          ref={box}
          rows={1}
          aria-label={t.writeTo(characterName)}
          placeholder={t.writeTo(characterName)}
          value={draft}
          onChange={(event) => setDraft(event.target.value)}
          onKeyDown={onKeyDown}
          onPaste={(event) => offer(event, event.clipboardData)}
          className="max-h-[40dvh] min-w-0 grow basis-52 resize-none px-3.5 py-2 outline-none placeholder:text-muted"
        />
        <div className="flex items-center gap-0.5">
          <Slot name="composer" props={slot} />
          {replying && (
            <IconButton
              icon={Square}
              variant="soft"
              label={t.stop}
              onClick={chat.stop}
              className="*:size-3.5 *:fill-current"
            />
          )}
          {(ready || !replying) && (
            <IconButton type="submit" icon={ArrowUp} variant="primary" label={t.send} busy={busy} disabled={!ready} />
          )}
        </div>
      </form>
    </div>
  );
}
