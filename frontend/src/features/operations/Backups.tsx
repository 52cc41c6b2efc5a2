import { Lock, LockOpen } from "lucide-react";
import { api, type Schema, useGet } from "@/api";
import { useFormat } from "@/lib";
import {
  ActionButton,
  Badge,
  CodeBlock,
  DialogButton,
  Disclosure,
  Facts,
  FormDialog,
  Grid,
  List,
  Loaded,
  Notice,
  NumberField,
  Part,
  Row,
  SecretField,
  Select,
  SettingsForm,
  TextField,
  Time,
  useForm,
} from "@/ui";
import { useBackupStrings } from "./backupStrings";

type Scheduled = Schema<"ScheduledBackups">;

const STALE = { refresh: ["/admin/backups", "/admin/operations"] };
const SHORTEST_PASSPHRASE = 12;

function Latest({ backups }: { backups: Scheduled }) {
  const t = useBackupStrings();
  const { files, failure, next_at, under_way, folder } = backups;
  const next = next_at ? <Time at={next_at} as="dateTime" /> : t.nonePlanned;
  return (
    <>
      {failure && (
        <Notice tone="danger" title={t.failed}>
          <Time at={failure.at} as="dateTime" /> · {failure.message}
        </Notice>
      )}
      <Facts
        items={[
          [t.lastGood, files[0] ? <Time key="last" at={files[0].taken_at} as="dateTime" /> : t.noneYet],
          [t.next, under_way ? t.underWay : next],
          [t.folder, folder],
        ]}
      />
    </>
  );
}

function Schedule({ backups }: { backups: Scheduled }) {
  const t = useBackupStrings();
  const form = useForm(backups.schedule as Required<Scheduled["schedule"]>);
  const field = <Name extends keyof typeof form.values>(name: Name, hint?: string) => {
    const disabled = backups.set_by_environment.includes(name);
    return { ...form.field(name), disabled, hint: disabled ? t.setBy(`BANYAN_BACKUP_${name.toUpperCase()}`) : hint };
  };
  return (
    <SettingsForm onSubmit={() => api.put("/admin/backups/schedule", { body: form.values })} {...STALE}>
      <Grid columns={3}>
        <Select label={t.every} options={t.intervals} {...field("every")} />
        <TextField label={t.at} type="time" required {...field("at", backups.timezone)} />
        <NumberField label={t.keep} min={1} max={365} required {...field("keep", t.keepHint)} />
      </Grid>
    </SettingsForm>
  );
}

function PassphraseDialog({ onClose }: { onClose: () => void }) {
  const t = useBackupStrings();
  const form = useForm({ passphrase: "", again: "" });
  const save = async () => {
    const { passphrase, again } = form.values;
    if (passphrase !== again) throw new Error(t.differ);
    await api.put("/admin/backups/passphrase", { body: { passphrase } });
  };
  const limits = { required: true, minLength: SHORTEST_PASSPHRASE, maxLength: 200 };
  return (
    <FormDialog title={t.setPassphrase} description={t.writeItDown} onClose={onClose} onSubmit={save} {...STALE}>
      <SecretField
        label={t.passphrase}
        hint={t.atLeast(SHORTEST_PASSPHRASE)}
        {...limits}
        {...form.field("passphrase")}
      />
      <SecretField label={t.again} {...limits} {...form.field("again")} />
    </FormDialog>
  );
}

function Encryption({ backups: { encrypted, set_by_environment } }: { backups: Scheduled }) {
  const t = useBackupStrings();
  const isFixed = set_by_environment.includes("passphrase");
  const buttons = (
    <>
      <DialogButton size="sm" dialog={(close) => <PassphraseDialog onClose={close} />}>
        {encrypted ? t.changePassphrase : t.setPassphrase}
      </DialogButton>
      {encrypted && (
        <ActionButton
          size="sm"
          ask={{ title: t.askStop, action: t.stop }}
          run={() => api.delete("/admin/backups/passphrase")}
          {...STALE}
        >
          {t.stop}
        </ActionButton>
      )}
    </>
  );
  const meaning = encrypted ? t.encryptedHint : t.plainHint;
  return (
    <List>
      <Row
        icon={encrypted ? Lock : LockOpen}
        title={encrypted ? t.encrypted : t.plain}
        description={isFixed ? t.setBy("BANYAN_BACKUP_PASSPHRASE") : meaning}
        actions={!isFixed && buttons}
      />
    </List>
  );
}

function Files({ files }: Pick<Scheduled, "files">) {
  const t = useBackupStrings();
  const format = useFormat();
  return (
    <Disclosure title={t.files(files.length)}>
      <List>
        {files.map((file) => (
          <Row
            key={file.name}
            title={<Time at={file.taken_at} as="dateTime" />}
            badges={<Badge>{file.encrypted ? t.encrypted : t.plain}</Badge>}
            description={`${file.name} · ${format.bytes(file.bytes)}`}
          />
        ))}
      </List>
      <p className="text-sm text-muted">{t.toRestore}</p>
      <CodeBlock>banyan restore FILE --replace</CodeBlock>
    </Disclosure>
  );
}

function OnAws() {
  const t = useBackupStrings();
  return (
    <Part description={t.onAws}>
      <CodeBlock>banyan backup FILE --encrypt --aws banyan</CodeBlock>
    </Part>
  );
}

function OnThisComputer({ backups }: { backups: Scheduled }) {
  const t = useBackupStrings();
  const now = (
    <ActionButton busy={backups.under_way} run={() => api.post("/admin/backups")} {...STALE}>
      {t.now}
    </ActionButton>
  );
  return (
    <Part description={t.about} actions={now}>
      <Latest backups={backups} />
      <Encryption backups={backups} />
      <Schedule backups={backups} />
      {backups.files.length > 0 && <Files files={backups.files} />}
    </Part>
  );
}

export default function Backups() {
  const status = useGet("/admin/backups", undefined, {
    refetchInterval: ({ state }) => state.data?.scheduled?.under_way === true && 1500,
  });
  return (
    <Loaded query={status}>
      {({ scheduled }) => (scheduled ? <OnThisComputer backups={scheduled} /> : <OnAws />)}
    </Loaded>
  );
}
