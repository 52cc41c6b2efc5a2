import { Download, Trash2 } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { api, useAction, useGet, useMe, usePaged } from "@/api";
import { signOut } from "@/app/account";
import { useCommon, useFormat } from "@/lib";
import {
  Button,
  Card,
  confirmDelete,
  FormDialog,
  Inline,
  LinkButton,
  Loaded,
  Notice,
  Page,
  Select,
  TextField,
} from "@/ui";
import { useStrings } from "./strings";

/** The addresses are short-lived, so a fresh one is asked for at each click. */
async function downloadPart(index: number) {
  const url = (await api.get("/me/export")).urls?.[index];
  if (url) location.assign(url);
}

function Export() {
  const t = useStrings();
  const format = useFormat();
  const latest = useGet("/me/export", undefined, {
    refetchInterval: ({ state }) => state.data?.status === "pending" && 1000,
  });
  const awaited = useRef(false);
  const download = useAction(downloadPart);
  const start = useAction(
    async () => {
      await api.post("/me/export");
      awaited.current = true;
    },
    { refresh: ["/me/export"] },
  );
  useEffect(() => {
    if (!awaited.current || latest.data?.status !== "ready") return;
    awaited.current = false;
    if (latest.data.urls?.length === 1) download.mutate(0);
  }, [latest.data, download.mutate]);

  return (
    <Card title={t.exportTitle} description={t.exportHint}>
      <Loaded query={latest}>
        {({ status, created_at, urls = [] }) => (
          <>
            {status === "pending" && <Notice>{t.preparing}</Notice>}
            {status === "failed" && <Notice tone="danger">{t.failed}</Notice>}
            {status === "ready" && created_at && (
              <Notice tone="success">{t.madeAt(format.dateTime(created_at))}</Notice>
            )}
            <Inline>
              <Button variant="primary" busy={start.isPending || status === "pending"} onClick={() => start.mutate()}>
                {t.exportAll}
              </Button>
              {urls.map((url, index) => (
                <Button key={url} icon={Download} onClick={() => download.mutate(index)}>
                  {urls.length === 1 ? t.download : t.part(index + 1, urls.length)}
                </Button>
              ))}
            </Inline>
          </>
        )}
      </Loaded>
    </Card>
  );
}

function Erase() {
  const t = useStrings();
  const account = useGet("/me").data;
  const [confirmation, setConfirmation] = useState<string>();
  const erase = async () => {
    await api.post("/me/erase", { body: { confirmation: confirmation ?? "" } });
    await signOut();
  };
  return (
    <Card title={t.eraseTitle} description={t.eraseHint}>
      <Inline>
        <Button variant="danger" icon={Trash2} onClick={() => setConfirmation("")}>
          {t.erase}
        </Button>
      </Inline>
      {confirmation !== undefined && account && (
        <FormDialog
          danger
          title={t.eraseTitle}
          description={t.eraseHint}
          submitLabel={t.erase}
          onSubmit={erase}
          onClose={() => setConfirmation(undefined)}
        >
          <TextField
            required
            label={account.has_password ? t.password : t.typeUsername(account.username)}
            type={account.has_password ? "password" : "text"}
            autoComplete="off"
            value={confirmation}
            onChange={setConfirmation}
          />
        </FormDialog>
      )}
    </Card>
  );
}

function EraseOthers() {
  const t = useStrings();
  const common = useCommon();
  const me = useMe();
  const users = usePaged("/admin/users", { query: { limit: 500 } });
  const [id, setId] = useState("");
  const options = users.items
    .filter((user) => user.id !== me.id)
    .map((user) => ({ value: user.id, label: `${user.display_name} (${user.username})` }));
  const chosen = options.find((option) => option.value === id);
  const erase = useAction((user_id: string) => api.delete("/admin/users/{user_id}", { path: { user_id } }), {
    refresh: ["/admin/users", "/household"],
    success: t.erased,
  });
  if (!options.length) return null;
  return (
    <Card title={t.othersTitle} description={t.othersHint}>
      <Select label={t.account} placeholder={t.choose} value={id} onChange={setId} options={options} />
      <Inline>
        <Button
          variant="danger"
          disabled={!chosen}
          onClick={async () => chosen && (await confirmDelete(t.eraseOther(chosen.label))) && erase.mutate(id)}
        >
          {common.delete}
        </Button>
        {users.hasMore && <Button onClick={users.loadMore}>{common.loadMore}</Button>}
      </Inline>
    </Card>
  );
}

export default function PrivacyPage() {
  const t = useStrings();
  const me = useMe();
  return (
    <Page title={t.title} description={t.intro} actions={<LinkButton to="/safety">{t.protocol}</LinkButton>}>
      <Export />
      <Erase />
      {me.is_admin && <EraseOthers />}
    </Page>
  );
}
