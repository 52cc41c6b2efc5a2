import { Bookmark, NotebookPen } from "lucide-react";
import { api, type Schema, useAction, useGet, usePaged } from "@/api";
import { useFormat } from "@/lib";
import { Button, Card, confirmDelete, List, Loaded, PagedList, Row, Switch, Time } from "@/ui";
import { Avatar, useCharacter } from "../Avatar";
import { useSettings } from "./settings";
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
  const drop = useAction((thread_id: string) => api.delete("/companion/threads/{thread_id}", { path: { thread_id } }), {
    refresh: ["/companion"],
  });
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
              <Button size="sm" onClick={() => drop.mutate(id)}>
                {t.drop}
              </Button>
            }
          />
        ))}
      </List>
    </Card>
  );
}

export function Thoughts() {
  const t = useStrings();
  const { query, change } = useSettings();
  const erase = useAction(() => api.delete("/companion/notes"), { refresh: ["/companion"] });
  return (
    <>
      <Card>
        <Loaded query={query}>
          {({ thinking }) => (
            <Switch
              label={t.thinking}
              hint={t.thinkingHint}
              value={thinking}
              onChange={(thinking) => change({ thinking })}
            />
          )}
        </Loaded>
      </Card>
      <Threads />
      <PagedList
        list={usePaged("/companion/notes")}
        empty={{ icon: NotebookPen, title: t.noThoughts, description: t.noThoughtsHint }}
      >
        {(note) => <Thought note={note} />}
      </PagedList>
      <Button
        variant="ghost"
        className="self-end"
        onClick={async () => (await confirmDelete(t.eraseTitle)) && erase.mutate()}
      >
        {t.erase}
      </Button>
    </>
  );
}
