import { useState } from "react";
import { api, type Schema, useAction } from "@/api";
import { Badge, Button, Card, CodeBlock, confirm, Form, Notice, TextField, useForm } from "@/ui";
import { useStrings } from "./strings";

const STALE = ["/home", "/devices"];

function Direct() {
  const t = useStrings();
  const form = useForm({ url: "", token: "" });
  return (
    <Card title={t.direct} description={t.directHint}>
      <Form submitLabel={t.connect} refresh={STALE} onSubmit={() => api.put("/home/link", { body: form.values })}>
        <TextField
          label={t.address}
          type="url"
          placeholder="http://192.168.1.20:8123"
          required
          {...form.field("url")}
        />
        <TextField
          label={t.token}
          hint={t.tokenHint}
          type="password"
          autoComplete="off"
          required
          {...form.field("token")}
        />
      </Form>
    </Card>
  );
}

function Linked({ link, count }: { link: Schema<"HomeLink">; count: number }) {
  const t = useStrings();
  const unlink = useAction(
    async () => (await confirm({ title: t.disconnectQuestion, action: t.disconnect })) && api.delete("/home/link"),
    { refresh: STALE },
  );
  return (
    <Card
      title="Home Assistant"
      description={`${link.url ?? t.viaBridge} · ${t.exposed(count)}`}
      actions={
        <>
          <Badge tone={link.connected ? "success" : "warning"}>{link.connected ? t.connected : t.notConnected}</Badge>
          <Button variant="danger" size="sm" busy={unlink.isPending} onClick={() => unlink.mutate()}>
            {t.disconnect}
          </Button>
        </>
      }
    >
      {link.problem && <Notice tone="warning">{link.problem}</Notice>}
    </Card>
  );
}

export function Connection({ link, count }: { link: Schema<"HomeLink">; count: number }) {
  const t = useStrings();
  const [command, setCommand] = useState<string>();
  const makeBridge = useAction(() => api.post("/home/bridge"), {
    refresh: STALE,
    onSuccess: ({ token, server }) => setCommand(`BANYAN_BRIDGE_TOKEN=${token} \\\n  banyan bridge --server ${server}`),
  });
  return (
    <>
      {link.kind ? <Linked link={link} count={count} /> : <Direct />}
      {link.kind !== "direct" && (
        <Card title={t.bridge} description={t.bridgeHint}>
          {command && link.kind ? (
            <>
              <p className="text-sm">{t.runBridge}</p>
              <CodeBlock>{command}</CodeBlock>
            </>
          ) : (
            <Button className="self-end" busy={makeBridge.isPending} onClick={() => makeBridge.mutate()}>
              {t.makeBridge}
            </Button>
          )}
        </Card>
      )}
    </>
  );
}
