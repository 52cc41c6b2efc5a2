import { useState } from "react";
import { api, type Schema } from "@/api";
import { ActionButton, Badge, Card, Form, Notice, SecretField, ShownOnce, TextField, useForm } from "@/ui";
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
        <SecretField label={t.token} hint={t.tokenHint} required {...form.field("token")} />
      </Form>
    </Card>
  );
}

function Linked({ link, count }: { link: Schema<"HomeLink">; count: number }) {
  const t = useStrings();

  return (
    <Card
      title="Home Assistant"
      description={`${link.url ?? t.viaBridge} · ${t.exposed(count)}`}
      actions={
        <>
          <Badge tone={link.connected ? "success" : "warning"}>{link.connected ? t.connected : t.notConnected}</Badge>
          <ActionButton
            variant="danger"
            size="sm"
            ask={{ title: t.disconnectQuestion, action: t.disconnect }}
            run={() => api.delete("/home/link")}
            refresh={STALE}
          >
            {t.disconnect}
          </ActionButton>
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
  const makeBridge = async () => {
    const { token, server } = await api.post("/home/bridge");
    setCommand(`BANYAN_BRIDGE_TOKEN=${token} \\\n  banyan bridge --server ${server}`);
  };
  return (
    <>
      {link.kind ? <Linked link={link} count={count} /> : <Direct />}
      {link.kind !== "direct" && (
        <Card title={t.bridge} description={t.bridgeHint}>
          {command && link.kind ? (
            <ShownOnce hint={t.runBridge}>{command}</ShownOnce>
          ) : (
            <ActionButton className="self-end" run={makeBridge} refresh={STALE}>
              {t.makeBridge}
            </ActionButton>
          )}
        </Card>
      )}
    </>
  );
}
