import { Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import { useNavigate, useParams } from "react-router";
import { api, type Schema, useAction, useGet, usePaged } from "@/api";
import { useCommon } from "@/lib";
import {
  Button,
  Card,
  confirmDelete,
  Facts,
  IconButton,
  Inline,
  Loaded,
  Notice,
  Page,
  PagedList,
  PromptDialog,
  Row,
  Select,
  Tabs,
} from "@/ui";
import { RoomBadges } from "./InboxPage";
import { RoomChat } from "./RoomChat";
import { useChannelStrings, useInboxStrings } from "./strings";

type Room = Schema<"RoomView">;
type Props = { room: Room; mayAnswer: boolean };

const STALE = { refresh: ["/rooms"] };

function Slang({ room, mayAnswer }: Props) {
  const t = useInboxStrings();
  const common = useCommon();
  const [editing, setEditing] = useState<Schema<"SlangEntry">>();
  const slang = usePaged("/rooms/{room_id}/slang", { path: { room_id: room.id } });
  const save = ({ id, status, meaning }: Schema<"SlangEntry">) =>
    api.patch("/rooms/{room_id}/slang/{slang_id}", {
      path: { room_id: room.id, slang_id: id },
      body: { status, meaning },
    });
  const review = useAction(save, STALE);
  return (
    <>
      <PagedList list={slang} empty={{ title: t.noSlang, description: t.noSlangHint }}>
        {(entry) => (
          <Row
            title={entry.term}
            description={`${entry.meaning} · ${t.seen(entry.sightings)}`}
            actions={
              <>
                {mayAnswer && (
                  <IconButton size="sm" icon={Pencil} label={common.edit} onClick={() => setEditing(entry)} />
                )}
                <Select
                  label={entry.term}
                  hideLabel
                  disabled={!mayAnswer}
                  options={t.slangStatus}
                  value={entry.status}
                  onChange={(status) => review.mutate({ ...entry, status })}
                />
              </>
            }
          />
        )}
      </PagedList>
      {editing && (
        <PromptDialog
          title={editing.term}
          label={t.meaning}
          initial={editing.meaning}
          maxLength={200}
          {...STALE}
          onClose={() => setEditing(undefined)}
          onSubmit={(meaning) => save({ ...editing, meaning, status: "approved" })}
        />
      )}
    </>
  );
}

function Settings({ room, mayAnswer }: Props) {
  const t = useInboxStrings();
  const { strategies } = useChannelStrings();
  const common = useCommon();
  const navigate = useNavigate();
  const path = { room_id: room.id };
  const choose = useAction(
    (strategy: Room["strategy"]) => api.patch("/rooms/{room_id}", { path, body: { strategy: strategy || null } }),
    STALE,
  );
  const forget = useAction(async () => {
    if (!(await confirmDelete(t.forgetAsk(room.title)))) return;
    await api.delete("/rooms/{room_id}", { path });
    await navigate("/inbox");
  }, STALE);
  return (
    <Card>
      <Facts
        items={[
          [t.scene, room.scene || common.none],
          [t.lastLine, t.reasons[room.last_reason] ?? common.none],
        ]}
      />
      <Select
        label={t.strategy}
        placeholder={t.asChannel}
        disabled={!mayAnswer}
        options={room.type.endsWith("group") ? strategies : { all: strategies.all, silent: strategies.silent }}
        value={room.strategy}
        onChange={choose.mutate}
      />
      {mayAnswer && (
        <Inline>
          <Button icon={Trash2} onClick={() => forget.mutate()}>
            {t.forget}
          </Button>
        </Inline>
      )}
    </Card>
  );
}

function RoomBody({ room }: { room: Room }) {
  const t = useInboxStrings();
  const channel = useGet("/channels").data?.items.find(({ id }) => id === room.channel_id);
  const props = { room, mayAnswer: !!channel?.may_answer };
  const pause = useAction(
    () => api.put("/rooms/{room_id}/pause", { path: { room_id: room.id }, body: { paused: !room.paused } }),
    STALE,
  );
  const actions = (
    <>
      <RoomBadges room={room} />
      {props.mayAnswer && <Button onClick={() => pause.mutate()}>{room.paused ? t.handBack : t.takeOver}</Button>}
    </>
  );
  return (
    <Page back="/inbox" title={room.title} description={channel?.name} actions={actions}>
      {room.paused && <Notice>{t.pausedHint}</Notice>}
      <Tabs
        tabs={[
          { id: "chat", label: t.chat, content: <RoomChat roomId={room.id} channel={channel} /> },
          room.type.endsWith("group") && { id: "slang", label: t.slang, content: <Slang {...props} /> },
          { id: "settings", label: t.settings, content: <Settings {...props} /> },
        ]}
      />
    </Page>
  );
}

export default function RoomPage() {
  const path = { room_id: useParams().roomId ?? "" };
  const room = useGet("/rooms/{room_id}", { path }, { refetchInterval: 5000 });
  return <Loaded query={room}>{(data) => <RoomBody room={data} />}</Loaded>;
}
