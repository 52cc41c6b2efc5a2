import { Bookmark, NotebookPen } from "lucide-react";
import { api, type Schema, useGet, usePaged } from "@/api";
import { useFormat } from "@/lib";
import { ActionButton, Card, deletion, List, Loaded, PagedList, Row, Switch, Time } from "@/ui";
import { Avatar } from "../Avatar";
import { useCharacter } from "../characters";
import { settingFields, useSettings } from "./settings";
import { useStrings } from "./strings";

function Thought({ note }: { note: Schema<"CompanionNote"> }) {
  const t = useStrings();
  const character = useCharacter(note.persona_id);
  return (
    <Row
      leading={<Avatar character={character} className="size-9 self-start" />}
      title={<span className="font-normal">{note.text}</span>}
      description={
        <>
          {character.name} · {t.kinds[note.kind]} · <Time at={note.created_at} />
        </>
      }
    />
  );
}

function Threads() {
  const t = useStrings();
  const format = useFormat();
  const threads = useGet("/companion/threads").data?.items ?? [];
  const drop = (thread_id: string) => api.delete("/companion/threads/{thread_id}", { path: { thread_id } });
  if (threads.length === 0) return null;
  return (
    <Card title={t.threads}>
      <List>
        {threads.map(({ id, text, ask_at }) => (
          <Row
            key={id}
            icon={Bookmark}
            title={text}
            description={ask_at && t.askAt(format.dateTime(ask_at))}
            actions={
              <ActionButton size="sm" run={() => drop(id)} refresh={["/companion"]}>
                {t.drop}
              </ActionButton>
            }
          />
        ))}
      </List>
    </Card>
  );
}

export function Thoughts() {
  const t = useStrings();

  return (
    <>
      <Card>
        <Loaded query={useSettings()}>
          {(settings) => <Switch label={t.thinking} hint={t.thinkingHint} {...settingFields(settings)("thinking")} />}
        </Loaded>
      </Card>
      <Threads />
      <PagedList
        list={usePaged("/companion/notes")}
        empty={{ icon: NotebookPen, title: t.noThoughts, description: t.noThoughtsHint }}
      >
        {(note) => <Thought note={note} />}
      </PagedList>
      <ActionButton
        variant="ghost"
        className="self-end"
        ask={deletion(t.eraseTitle)}
        run={() => api.delete("/companion/notes")}
        refresh={["/companion"]}
      >
        {t.erase}
      </ActionButton>
    </>
  );
}
