import { MessageCircle, QrCode } from "lucide-react";
import { QRCodeSVG } from "qrcode.react";
import { useState } from "react";
import { api, type Schema, useGet, useMe, usePaged } from "@/api";
import { peopleOptions, useMembers } from "@/features/account/people";
import { dotted, isThisComputer, useCommon, useFormat } from "@/lib";
import {
  ActionButton,
  AddButton,
  CodeBlock,
  Dialog,
  FormDialog,
  LinkButton,
  Notice,
  PagedList,
  Part,
  Row,
  Select,
  ShownOnce,
  useForm,
} from "@/ui";
import { usePairingStrings } from "./pairingStrings";

type Issued = Schema<"PairingLink"> & { name: string; at: number };

const POLL_MS = 2000;
const WATCH_MS = 600_000;
const NEW_WECHAT = "wechat";

function NewLink({ onIssued, onClose }: { onIssued: (link: Issued) => void; onClose: () => void }) {
  const t = usePairingStrings();
  const { appName } = useCommon();
  const me = useMe();
  const isOwner = me.role === "owner";
  const people = useMembers().filter(
    ({ id, has_password, role }) => id === me.id || (isOwner && !has_password && role === "member"),
  );
  const listed = useGet("/pairings/channels").data?.items;
  const platforms = useGet("/channels/platforms", undefined, { enabled: isOwner }).data?.items;
  const weChat = platforms?.find(({ kind }) => kind === NEW_WECHAT);
  const choices = [
    ...(listed ?? []).map(({ id, name, platform, limits }) => ({ value: id, label: dotted(name, platform), limits })),
    ...(listed && weChat ? [{ value: NEW_WECHAT, label: t.newWeChat, limits: weChat.limits }] : []),
  ];
  const form = useForm({ user_id: me.id, channel_id: "" });
  const chosen = choices.find(({ value }) => value === form.values.channel_id) ?? choices[0];
  const name = people.find(({ id }) => id === form.values.user_id)?.display_name ?? me.display_name;
  const issue = async () => {
    let channel_id = chosen?.value ?? "";
    if (channel_id === NEW_WECHAT) {
      const body = { kind: NEW_WECHAT, name: t.weChatOf(name), bot_name: appName };
      channel_id = (await api.post("/channels", { body })).id;
    }
    const link = await api.post("/pairings/links", { body: { ...form.values, channel_id } });
    onIssued({ ...link, name, at: Date.now() });
  };
  return (
    <FormDialog
      title={t.pair}
      submitLabel={t.makeLink}
      disabled={!chosen}
      refresh={["/channels", "/pairings"]}
      onSubmit={issue}
      onClose={onClose}
    >
      {people.length > 1 && <Select label={t.who} options={peopleOptions(people)} {...form.field("user_id")} />}
      {chosen && <Select label={t.where} options={choices} {...form.field("channel_id")} value={chosen.value} />}
      {listed && !chosen && !isOwner && <Notice>{t.noChannel}</Notice>}
      {chosen?.limits && <Notice tone="warning">{chosen.limits}</Notice>}
    </FormDialog>
  );
}

function LinkDialog({ link, onClose }: { link: Issued; onClose: () => void }) {
  const t = usePairingStrings();
  const format = useFormat();
  const url = link.direct_url ?? location.origin + link.path;
  return (
    <Dialog title={t.linkFor(link.name)} description={t.sendLink(format.dateTime(link.expires_at))} onClose={onClose}>
      {link.opens_at && (
        <Notice tone="warning">
          {t.waits(link.name, format.dateTime(link.opens_at))} {t.ownAccount}
        </Notice>
      )}
      {isThisComputer(url) ? (
        !link.takes_code && <Notice tone="warning">{t.onlyHere}</Notice>
      ) : (
        <>
          <QRCodeSVG value={url} size={224} marginSize={4} title={t.pair} className="mx-auto shrink-0 rounded-xl" />
          <CodeBlock>{url}</CodeBlock>
        </>
      )}
      {link.takes_code ? (
        <ShownOnce hint={t.orCode}>{`/link ${link.code}`}</ShownOnce>
      ) : (
        <LinkButton to={link.path} target="_blank" variant="primary">
          {t.openHere}
        </LinkButton>
      )}
    </Dialog>
  );
}

export default function Pairing() {
  const t = usePairingStrings();
  const members = useMembers();
  const [link, setLink] = useState<Issued>();
  // Only for a while after a link was made, so that a tab left open lets the database sleep.
  const paired = usePaged(
    "/pairings",
    { query: { relatives: true } },
    { refetchInterval: () => !!link && Date.now() < link.at + WATCH_MS && POLL_MS },
  );
  const [isShown, setShown] = useState(false);
  const show = (issued: Issued) => {
    setLink(issued);
    setShown(true);
  };
  const add = (
    <AddButton icon={QrCode} variant="secondary" dialog={(close) => <NewLink onIssued={show} onClose={close} />}>
      {t.pair}
    </AddButton>
  );
  return (
    <Part description={t.hint} actions={add}>
      <PagedList list={paired} empty={false}>
        {({ user_id, channel_id, channel_name, name }) => (
          <Row
            icon={MessageCircle}
            title={members.find(({ id }) => id === user_id)?.display_name}
            description={dotted(channel_name, name)}
            actions={
              <ActionButton
                size="sm"
                run={() => api.delete("/pairings/{channel_id}", { path: { channel_id }, query: { user_id } })}
                refresh={["/pairings", "/channels"]}
              >
                {t.unpair}
              </ActionButton>
            }
          />
        )}
      </PagedList>
      {link && isShown && <LinkDialog link={link} onClose={() => setShown(false)} />}
    </Part>
  );
}
