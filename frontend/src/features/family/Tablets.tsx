import { QrCode, Tablet, Trash2, UserPlus } from "lucide-react";
import { QRCodeSVG } from "qrcode.react";
import { useState } from "react";
import { api, perform, type Schema, useMe, usePaged } from "@/api";
import { RegionField, ZoneField } from "@/features/account/fields";
import { usePairingStrings } from "@/features/channels/pairingStrings";
import { EraseDialog } from "@/features/privacy/Departure";
import { isThisComputer, useCommon, useFormat, useLanguage } from "@/lib";
import { useWords } from "@/lib/words";
import {
  ActionButton,
  AddButton,
  Badge,
  CodeBlock,
  Dialog,
  DialogButton,
  FormDialog,
  Grid,
  Notice,
  PagedList,
  Part,
  RadioGroup,
  Row,
  TextField,
  useForm,
} from "@/ui";
import { useStrings } from "./strings";

type User = Schema<"User">;
type Issued = Schema<"Pairing"> & { user: User };

const LOCALES = { "zh-CN": "中文", "en-US": "English" };

function NewRelative({ onAdded, onClose }: { onAdded: (user: User) => void; onClose: () => void }) {
  const t = useStrings();
  const { region, timezone } = useMe();
  const form = useForm({
    region,
    timezone,
    display_name: "",
    age_band: "senior" as User["age_band"],
    locale: (useLanguage() === "zh" ? "zh-CN" : "en-US") as keyof typeof LOCALES,
  });
  // A parent in another time zone must not be left with this country's emergency numbers.
  const move = (zone: string) => form.set({ timezone: zone, region: zone === timezone ? region : "" });
  return (
    <FormDialog
      title={t.addRelative}
      description={t.relativeHint}
      refresh={["/household"]}
      onSubmit={async () => onAdded(await api.post("/family/relatives", { body: form.values }))}
      onClose={onClose}
    >
      <TextField label={t.name} required maxLength={64} {...form.field("display_name")} />
      <RadioGroup label={t.age} options={useWords().ageBands} {...form.field("age_band")} />
      <RadioGroup label={t.language} options={LOCALES} {...form.field("locale")} />
      <Grid>
        <ZoneField value={form.values.timezone} onChange={move} />
        <RegionField {...form.field("region")} />
      </Grid>
    </FormDialog>
  );
}

function PairingLink({ issued, onClose }: { issued: Issued; onClose: () => void }) {
  const { user, code, expires_at, opens_at } = issued;
  const { waits } = usePairingStrings();
  const t = useStrings();
  const me = useMe();
  const format = useFormat();
  const looks = { locale: user.locale, size: user.age_band === "senior" ? "large" : "normal" };
  const link = `${location.origin}/pair#${new URLSearchParams({ code, ...looks })}`;
  return (
    <Dialog title={t.pairFor(user.display_name)} description={t.scan(format.dateTime(expires_at))} onClose={onClose}>
      {isThisComputer(link) && <Notice tone="warning">{t.onlyHere}</Notice>}
      {opens_at && <Notice tone="warning">{waits(user.display_name, format.dateTime(opens_at))}</Notice>}
      <QRCodeSVG value={link} size={224} marginSize={4} title={t.pair} className="mx-auto shrink-0 rounded-xl" />
      <CodeBlock>{link}</CodeBlock>
      {user.id !== me.id && <Notice>{t.alertsAreOff(user.display_name)}</Notice>}
    </Dialog>
  );
}

export default function Tablets() {
  const t = useStrings();
  const common = useCommon();
  const me = useMe();
  const isOwner = me.role === "owner";
  const members = usePaged("/household/members");

  const [issued, setIssued] = useState<Issued>();
  const pair = async (user: User) =>
    setIssued({ user, ...(await api.post("/family/pairings", { body: { user_id: user.id } })) });
  const mayPair = (user: User) => user.id === me.id || (isOwner && !user.has_password && user.role === "member");
  const add = (
    <AddButton
      icon={UserPlus}
      dialog={(close) => <NewRelative onAdded={(user) => perform(() => pair(user))} onClose={close} />}
    >
      {t.addRelative}
    </AddButton>
  );
  return (
    <Part description={t.tabletsHint} actions={isOwner && add}>
      <PagedList list={{ ...members, items: members.items.filter(mayPair) }}>
        {(user) => (
          <Row
            icon={Tablet}
            title={user.display_name}
            badges={user.id === me.id && <Badge>{t.you}</Badge>}
            actions={
              <>
                {user.id !== me.id && (
                  <DialogButton
                    size="sm"
                    icon={Trash2}
                    label={common.delete}
                    dialog={(close) => <EraseDialog user={user} onClose={close} />}
                  />
                )}
                <ActionButton size="sm" icon={QrCode} run={() => pair(user)}>
                  {t.pair}
                </ActionButton>
              </>
            }
          />
        )}
      </PagedList>

      {issued && <PairingLink issued={issued} onClose={() => setIssued(undefined)} />}
    </Part>
  );
}
