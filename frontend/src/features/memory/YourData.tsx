import { Download, Trash2 } from "lucide-react";
import { useEffect, useState } from "react";
import { api, download, refresh, useAction, useGet } from "@/api";
import { request } from "@/api/client";
import { storeFile } from "@/features/files/send";
import { useCommon } from "@/lib";
import { Button, Card, Checkbox, confirm, FileButton, List, Progress, Row, Switch, Time } from "@/ui";
import { STALE, usePause, useStatus } from "./actions";
import { useStrings } from "./strings";

function Import() {
  const t = useStrings();
  const common = useCommon();
  const [learn, setLearn] = useState(false);
  const [sent, setSent] = useState(0);
  const pending = useStatus().data?.pending;
  const imports =
    useGet(
      "/memory/imports",
      { query: { limit: 10 } },
      {
        refetchInterval: ({ state }) => (state.data?.items.some((item) => item.status === "running") ? 1000 : false),
      },
    ).data?.items ?? [];
  const running = imports.some((item) => item.status === "running");
  useEffect(() => (running ? () => void refresh("/memory", "/sessions") : undefined), [running]);
  const send = useAction(
    async (file: File) => {
      const { id } = await storeFile(file, { temporary: true, onProgress: setSent });
      const body = new FormData();
      body.set("file_id", id);
      body.set("learn", String(learn));
      return request("post", "/memory/imports", { body });
    },
    { refresh: ["/memory", "/sessions"] },
  );
  return (
    <Card
      title={t.importTitle}
      description={t.importHint}
      actions={
        <FileButton multiple accept=".json,.jsonl,.zip" busy={send.isPending} onFile={(file) => send.mutate(file)}>
          {common.import}
        </FileButton>
      }
    >
      <Checkbox label={t.learn} hint={t.learnHint} value={learn} onChange={setLearn} />
      {send.isPending && <Progress label={t.uploading} value={sent} />}
      {imports.length > 0 && (
        <List>
          {imports.map((item) => (
            <Row
              key={item.id}
              title={item.name}
              description={
                <>
                  {item.status !== "failed" && `${t.imported(item.messages, item.facts, item.skipped)} · `}
                  <Time at={item.created_at} />
                </>
              }
            >
              {item.status === "running" && (
                <Progress label={t.importing} value={item.total ? item.done / item.total : null} />
              )}
              {item.error && <p className="text-danger text-sm">{item.error}</p>}
            </Row>
          ))}
        </List>
      )}
      {!!pending && <p className="text-muted text-sm">{t.pending(pending)}</p>}
    </Card>
  );
}

export function YourData() {
  const t = useStrings();
  const common = useCommon();
  const paused = useStatus().data?.paused;
  const pause = usePause();
  const save = useAction(() => download("/memory/export", "banyan-memory.jsonl"));
  const forgetAll = useAction(async () => {
    const question = {
      title: t.forgetAll,
      description: `${t.forgetAllHint} ${common.irreversible}`,
      action: t.forget,
      danger: true,
    };
    return (await confirm(question)) && api.delete("/memory");
  }, STALE);
  return (
    <>
      <Card>
        <Switch
          label={t.remember}
          hint={t.rememberHint}
          value={paused === false}
          onChange={(on) => pause.mutate(!on)}
        />
      </Card>
      <Import />
      <Card
        title={common.export}
        description={t.exportHint}
        actions={
          <Button icon={Download} busy={save.isPending} onClick={() => save.mutate()}>
            {common.export}
          </Button>
        }
      />
      <Card
        title={t.forgetAll}
        description={t.forgetAllHint}
        actions={
          <Button variant="danger" icon={Trash2} busy={forgetAll.isPending} onClick={() => forgetAll.mutate()}>
            {t.forgetAll}
          </Button>
        }
      />
    </>
  );
}
