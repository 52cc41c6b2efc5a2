import { useState } from "react";
import { useNavigate, useParams, useSearchParams } from "react-router";
import { useMe } from "@/api";
import type { ChatProps, Extras, Message } from "@/app/feature";
import { TopBar } from "@/app/Shell";
import { Slot } from "@/app/Slot";
import { Avatar } from "@/features/characters/Avatar";
import { type CharacterLook, lastChosenCharacter, useCharacter } from "@/features/characters/characters";
import { useCommon, useFormat } from "@/lib";
import { Badge, Button, ErrorState, Inline, Loading, toast } from "@/ui";
import { Composer } from "./Composer";
import { isOpen } from "./engine/turn";
import { MessageList } from "./MessageList";
import { useStrings } from "./strings";
import { readNewer, readOlder } from "./thread";
import { useConversation } from "./useConversation";
import { useOngoingConversation } from "./useOngoingConversation";

function Welcome({
  character,
  send,
  children,
}: {
  character: CharacterLook;
  send: ChatProps["send"];
  children: React.ReactNode;
}) {
  const t = useStrings();
  const { display_name } = useMe();
  const hour = Number(useFormat().toInput(Date.now()).slice(11, 13));
  return (
    <div className="flex min-h-0 grow overflow-y-auto">
      <div className="m-auto flex max-w-2xl min-w-0 flex-col items-center gap-3 px-4 py-6 text-center">
        <Avatar character={character} expression="happy" className="mb-2 size-28" />
        <h2 className="font-display text-3xl font-semibold">{t.hello(hour, display_name)}</h2>
        <p className="line-clamp-3 max-w-md text-balance text-muted">{character.tagline}</p>
        <Inline className="mt-3 justify-center">
          {t.starters.map((starter) => (
            <Button
              key={starter}
              className="rounded-full! font-normal!"
              onClick={() => send(starter).catch(toast.error)}
            >
              {starter}
            </Button>
          ))}
        </Inline>
        {children}
      </div>
    </div>
  );
}

export default function ChatPage() {
  const t = useStrings();
  const common = useCommon();
  const { sessionId } = useParams();
  const at = useSearchParams()[0].get("at");
  const target = at && /^\d{1,9}$/.test(at) ? Number(at) : undefined;
  const [options, setOptions] = useState<Extras>(() => ({ persona_id: lastChosenCharacter() }));
  const [edited, setEdited] = useState<Message>();
  const { chat, thread, isExcerpt, entries, replying, regenerate } = useConversation(sessionId, target, options);
  useOngoingConversation(!sessionId);
  const { session, turn } = chat;
  const character = useCharacter(session ? session.persona_id : (options.persona_id as string | undefined));
  const navigate = useNavigate();
  const around = isExcerpt ? target : undefined;
  const excerpt =
    sessionId && around !== undefined
      ? {
          onReachEnd: () => readNewer(sessionId, around).catch(toast.error),
          onLeave: () => navigate(`/chat/${sessionId}`),
        }
      : undefined;

  let body = (
    <MessageList
      key={`${sessionId} ${target} ${isExcerpt}`}
      {...{ chat, character, entries, target, excerpt }}
      prepended={thread.data?.prepended ?? 0}
      onReachTop={() => sessionId && readOlder(sessionId, around).catch(toast.error)}
      onEdit={setEdited}
      onRegenerate={regenerate}
    />
  );
  if (sessionId && thread.error && (entries.length === 0 || isExcerpt)) {
    body = (
      <div className="m-auto p-4">
        <ErrorState error={thread.error} onRetry={thread.refetch} />
      </div>
    );
  } else if (sessionId && thread.isPending) {
    body = (
      <div className="m-auto">
        <Loading />
      </div>
    );
  } else if (entries.length === 0) {
    body = (
      <Welcome character={character} send={chat.send}>
        {!sessionId && <Slot name="newConversation" props={{ options, setOptions }} />}
      </Welcome>
    );
  }

  return (
    <div className="flex h-full flex-col">
      <title>{`${session?.title || character.name} · ${common.appName}`}</title>
      <TopBar>
        <Avatar character={character} className="size-8 max-sm:hidden" />
        {character.name && <h1 className="min-w-8 truncate font-semibold">{character.name}</h1>}
        <Badge>{t.ai}</Badge>
        <Slot name="chatStatus" props={chat} />
      </TopBar>
      {body}
      {/* Screen readers hear a reply once, whole, instead of piece by piece. */}
      <p role="status" className="sr-only">
        {turn &&
          (isOpen(turn)
            ? t.typing(character.name)
            : `${character.name}: ${turn.parts.map(({ text }) => text).join(" ")}`)}
      </p>
      <Composer
        chat={chat}
        sessionId={sessionId}
        characterName={character.name}
        replying={replying}
        editing={entries.find(({ message }) => message?.id === edited?.id)?.message}
        onEditEnd={() => setEdited(undefined)}
      />
    </div>
  );
}
