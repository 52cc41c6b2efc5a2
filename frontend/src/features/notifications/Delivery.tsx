import { Globe, Smartphone } from "lucide-react";
import { API_ROOT, api, type Schema, useAction, useGet, usePaged } from "@/api";
import { useCommon } from "@/lib";
import {
  ActionButton,
  AddButton,
  Button,
  Card,
  DeleteButton,
  deletion,
  FormDialog,
  Grid,
  Inline,
  Loaded,
  PagedList,
  Row,
  SettingsForm,
  ShownOnce,
  Switch,
  TextField,
  useForm,
} from "@/ui";
import { AddressFields } from "./AddressFields";
import { type Address, urlOf } from "./addresses";
import { useStrings } from "./strings";
import { TestButton } from "./TestButton";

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

  const targets = usePaged("/notifications/targets");
  const remove = (target_id: string) => api.delete("/notifications/targets/{target_id}", { path: { target_id } });
  return (
    <Card title={t.addresses} description={t.addressesHint}>
      <PagedList list={targets} empty={{ icon: Smartphone, title: t.noAddresses }}>
        {(target) => (
          <Row
            icon={target.kind === "push" ? Globe : Smartphone}
            title={target.label}
            description={target.service}
            actions={<DeleteButton ask={deletion(t.remove(target.label))} run={() => remove(target.id)} {...STALE} />}
          />
        )}
      </PagedList>
      <Inline>
        <ActionButton variant="primary" icon={Globe} run={() => subscribe(pushKey)} success={common.saved} {...STALE}>
          {t.thisBrowser}
        </ActionButton>
        <AddButton variant="secondary" dialog={(close) => <NewAddress onClose={close} />}>
          {t.addAddress}
        </AddButton>
        <TestButton disabled={!targets.items.length}>{t.test}</TestButton>
      </Inline>
    </Card>
  );
}

function Quiet({ hours }: { hours: Schema<"QuietHours"> }) {
  const t = useStrings();
  const form = useForm({
    on: !!hours.start,
    start: hours.start?.slice(0, 5) ?? "22:00",
    end: hours.end?.slice(0, 5) ?? "07:00",
  });
  const { on, ...times } = form.values;
  return (
    <Card title={t.quiet} description={t.quietHint}>
      <SettingsForm {...STALE} onSubmit={() => api.put("/notifications/quiet-hours", { body: on ? times : {} })}>
        <Switch label={t.quietOn} {...form.field("on")} />
        {on && (
          <Grid>
            <TextField type="time" required label={t.from} {...form.field("start")} />
            <TextField type="time" required label={t.until} {...form.field("end")} />
          </Grid>
        )}
      </SettingsForm>
    </Card>
  );
}

function Token({ exists }: { exists: boolean }) {
  const t = useStrings();
  const issue = useAction(() => api.post("/notifications/token"), STALE);

  const example = (token: string) =>
    `curl ${location.origin}${API_ROOT}/notifications/push \\\n  -H 'Authorization: Bearer ${token}' \\\n  --json '{"text": "Backup finished"}'`;
  return (
    <Card title={t.token} description={t.tokenHint}>
      {issue.data && <ShownOnce>{example(issue.data.token)}</ShownOnce>}
      <Inline>
        <Button busy={issue.isPending} onClick={() => issue.mutate()}>
          {t.newToken}
        </Button>
        {exists && (
          <ActionButton
            variant="ghost"
            run={() => api.delete("/notifications/token")}
            onSuccess={issue.reset}
            {...STALE}
          >
            {t.revoke}
          </ActionButton>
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
