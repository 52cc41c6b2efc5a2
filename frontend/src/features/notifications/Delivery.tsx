import { Globe, Plus, Send, Smartphone, Trash2 } from "lucide-react";
import { useState } from "react";
import { API_ROOT, api, type Schema, useAction, useGet, usePaged } from "@/api";
import { useCommon } from "@/lib";
import {
  Button,
  Card,
  CodeBlock,
  confirmDelete,
  Form,
  FormDialog,
  Grid,
  IconButton,
  Inline,
  Loaded,
  Notice,
  PagedList,
  Row,
  Switch,
  TextField,
  useForm,
} from "@/ui";
import { AddressFields } from "./AddressFields";
import { type Address, urlOf } from "./addresses";
import { useStrings } from "./strings";
import { useTest } from "./useTest";

const STALE = { refresh: ["/notifications"] };

async function subscribe(key: string) {
  const t = useStrings.now();
  const registration = await navigator.serviceWorker?.getRegistration();
  if (!registration?.pushManager) throw new Error(t.noPush);
  if ((await Notification.requestPermission()) !== "granted") throw new Error(t.denied);
  const subscription = await registration.pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key });
  const { p256dh = "", auth = "" } = subscription.toJSON().keys ?? {};
  const label = navigator.userAgent.match(/iPhone|iPad|Android|Windows|Mac|Linux/)?.[0] ?? t.here;
  return api.post("/notifications/browsers", {
    body: { endpoint: subscription.endpoint, keys: { p256dh, auth }, label },
  });
}

function NewAddress({ onClose }: { onClose: () => void }) {
  const t = useStrings();
  const common = useCommon();
  const form = useForm({ label: "", address: { service: "ntfy" } as Address });
  const { label, address } = form.values;
  const save = () =>
    api.post("/notifications/targets", { body: { label: label || t.services[address.service], url: urlOf(address) } });
  return (
    <FormDialog title={t.addAddress} onClose={onClose} onSubmit={save} {...STALE}>
      <AddressFields {...form.field("address")} />
      <TextField
        label={common.name}
        maxLength={80}
        placeholder={t.services[address.service]}
        {...form.field("label")}
      />
    </FormDialog>
  );
}

function Addresses({ pushKey }: { pushKey: string }) {
  const t = useStrings();
  const common = useCommon();
  const [adding, setAdding] = useState(false);
  const targets = usePaged("/notifications/targets");
  const test = useTest();
  const enable = useAction(() => subscribe(pushKey), { ...STALE, success: common.saved });
  const remove = useAction(
    async ({ id, label }: Schema<"NotificationTarget">) =>
      (await confirmDelete(t.remove(label))) &&
      api.delete("/notifications/targets/{target_id}", { path: { target_id: id } }),
    STALE,
  );
  return (
    <Card title={t.addresses} description={t.addressesHint}>
      <PagedList list={targets} empty={{ icon: Smartphone, title: t.noAddresses }}>
        {(target) => (
          <Row
            icon={target.kind === "push" ? Globe : Smartphone}
            title={target.label}
            description={target.service}
            actions={<IconButton icon={Trash2} label={common.delete} onClick={() => remove.mutate(target)} />}
          />
        )}
      </PagedList>
      <Inline>
        <Button variant="primary" icon={Globe} busy={enable.isPending} onClick={() => enable.mutate()}>
          {t.thisBrowser}
        </Button>
        <Button icon={Plus} onClick={() => setAdding(true)}>
          {t.addAddress}
        </Button>
        <Button icon={Send} busy={test.isPending} disabled={!targets.items.length} onClick={() => test.mutate(null)}>
          {t.test}
        </Button>
      </Inline>
      {adding && <NewAddress onClose={() => setAdding(false)} />}
    </Card>
  );
}

function Quiet({ hours }: { hours: Schema<"QuietHours"> }) {
  const t = useStrings();
  const common = useCommon();
  const form = useForm({
    on: !!hours.start,
    start: hours.start?.slice(0, 5) ?? "22:00",
    end: hours.end?.slice(0, 5) ?? "07:00",
  });
  const { on, ...times } = form.values;
  return (
    <Card title={t.quiet} description={t.quietHint}>
      <Form
        {...STALE}
        success={common.saved}
        onSubmit={() => api.put("/notifications/quiet-hours", { body: on ? times : {} })}
      >
        <Switch label={t.quietOn} {...form.field("on")} />
        {on && (
          <Grid>
            <TextField type="time" required label={t.from} {...form.field("start")} />
            <TextField type="time" required label={t.until} {...form.field("end")} />
          </Grid>
        )}
      </Form>
    </Card>
  );
}

function Token({ exists }: { exists: boolean }) {
  const t = useStrings();
  const issue = useAction(() => api.post("/notifications/token"), STALE);
  const revoke = useAction(() => api.delete("/notifications/token"), { ...STALE, onSuccess: () => issue.reset() });
  const example = (token: string) =>
    `curl ${location.origin}${API_ROOT}/notifications/push \\\n  -H 'Authorization: Bearer ${token}' \\\n  --json '{"text": "Backup finished"}'`;
  return (
    <Card title={t.token} description={t.tokenHint}>
      {issue.data && (
        <>
          <Notice>{t.shownOnce}</Notice>
          <CodeBlock>{example(issue.data.token)}</CodeBlock>
        </>
      )}
      <Inline>
        <Button busy={issue.isPending} onClick={() => issue.mutate()}>
          {t.newToken}
        </Button>
        {exists && (
          <Button variant="ghost" onClick={() => revoke.mutate()}>
            {t.revoke}
          </Button>
        )}
      </Inline>
    </Card>
  );
}

export function Delivery() {
  return (
    <Loaded query={useGet("/notifications/settings")}>
      {(settings) => (
        <>
          <Addresses pushKey={settings.push_key} />
          <Quiet hours={settings.quiet_hours} />
          <Token exists={settings.has_token} />
        </>
      )}
    </Loaded>
  );
}
