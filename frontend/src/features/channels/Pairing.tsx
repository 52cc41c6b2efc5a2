import { api, useAction, useGet } from "@/api";
import { Button, Card, List, Row } from "@/ui";
import { Secret } from "./Secret";
import { useChannelStrings } from "./strings";

export default function Pairing() {
  const t = useChannelStrings();
  const issue = useAction(() => api.post("/pairings"));
  const paired = useGet("/pairings", undefined, { refetchInterval: issue.data ? 5000 : false }).data?.items ?? [];
  const unpair = useAction((channel_id: string) => api.delete("/pairings/{channel_id}", { path: { channel_id } }), {
    refresh: ["/pairings"],
  });
  return (
    <Card
      title={t.pairing}
      description={t.pairingHint}
      actions={<Button onClick={() => issue.mutate()}>{t.getCode}</Button>}
    >
      {issue.data && (
        <>
          <p className="text-sm">{t.sendCode}</p>
          <Secret text={`/link ${issue.data.code}`} />
        </>
      )}
      {paired.length > 0 && (
        <List>
          {paired.map(({ channel_id, channel_name, name }) => (
            <Row
              key={channel_id + name}
              title={name}
              description={channel_name}
              actions={<Button onClick={() => unpair.mutate(channel_id)}>{t.unpair}</Button>}
            />
          ))}
        </List>
      )}
    </Card>
  );
}
