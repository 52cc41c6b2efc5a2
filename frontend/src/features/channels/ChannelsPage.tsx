import { Pencil, Plus, RadioTower, RefreshCw, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, type Schema, useAction, useGet, useMe } from "@/api";
import { isThisComputer, useCommon } from "@/lib";
import {
  Badge,
  Button,
  Card,
  confirm,
  confirmDelete,
  Empty,
  IconButton,
  Inline,
  Loaded,
  Notice,
  Page,
  Switch,
} from "@/ui";
import { ChannelDialog } from "./ChannelDialog";
import { Secret } from "./Secret";
import { useChannelStrings } from "./strings";

type Channel = Schema<"ChannelView">;

function ChannelCard({ channel, onEdit }: { channel: Channel; onEdit: () => void }) {
  const t = useChannelStrings();
  const common = useCommon();
  const path = { channel_id: channel.id };
  const stale = { refresh: ["/channels", "/rooms", "/customer"] };
  const power = useAction(
    (enabled: boolean) => api.put("/channels/{channel_id}", { path, body: { ...channel, enabled } }),
    stale,
  );
  const readdress = useAction(
    async () =>
      (await confirm({ title: t.newAddress, description: t.newAddressAsk })) &&
      api.put("/channels/{channel_id}", { path, query: { new_address: true }, body: channel }),
    stale,
  );
  const remove = useAction(
    async () => (await confirmDelete(t.remove(channel.name))) && api.delete("/channels/{channel_id}", { path }),
    stale,
  );
  const controls = channel.url && (
    <>
      <IconButton size="sm" icon={Pencil} label={common.edit} onClick={onEdit} />
      <IconButton size="sm" icon={RefreshCw} label={t.newAddress} onClick={() => readdress.mutate()} />
      <IconButton size="sm" icon={Trash2} label={common.delete} onClick={() => remove.mutate()} />
    </>
  );
  return (
    <Card title={channel.name} actions={controls}>
      <Inline>
        <Badge>{t.kinds[channel.kind]}</Badge>
        <Badge>@{channel.bot_name}</Badge>
        {!channel.enabled && <Badge tone="warning">{t.off}</Badge>}
        {channel.online !== null && (
          <Badge tone={channel.online ? "success" : "danger"}>{channel.online ? t.online : t.offline}</Badge>
        )}
      </Inline>
      {channel.url && (
        <>
          <p className="text-sm text-muted">
            {t.howTo[channel.kind]} {channel.kind !== "telegram" && t.secretHint}
          </p>
          {channel.kind !== "telegram" && <Secret text={channel.url} />}
          {channel.kind !== "telegram" && isThisComputer(channel.url) && <Notice tone="warning">{t.onlyHere}</Notice>}
          <Switch label={t.enabled} value={channel.enabled} onChange={power.mutate} />
        </>
      )}
    </Card>
  );
}

export default function ChannelsPage() {
  const t = useChannelStrings();
  const [editing, setEditing] = useState<Channel | "new">();
  const channels = useGet("/channels", undefined, { refetchInterval: 10_000 });
  const add = useMe().role === "owner" && (
    <Button variant="primary" icon={Plus} onClick={() => setEditing("new")}>
      {t.add}
    </Button>
  );
  return (
    <Page title={t.title} description={t.description} actions={add}>
      <Loaded query={channels}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty icon={RadioTower} title={t.empty} description={Object.values(t.kinds).join(" · ")} />
          ) : (
            items.map((channel) => (
              <ChannelCard key={channel.id} channel={channel} onEdit={() => setEditing(channel)} />
            ))
          )
        }
      </Loaded>
      {editing && (
        <ChannelDialog channel={editing === "new" ? undefined : editing} onClose={() => setEditing(undefined)} />
      )}
    </Page>
  );
}
