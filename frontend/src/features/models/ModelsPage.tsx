import { Plug } from "lucide-react";
import { useState } from "react";
import { upload, useAction, useGet } from "@/api";
import { useCommon } from "@/lib";
import { Button, confirm, Dialog, FileButton, Loaded, Notice, Page, Tabs } from "@/ui";
import { Caps } from "./Caps";
import { STALE } from "./config";
import { ModelChooser } from "./ModelChooser";
import { LocalModelNotice, useModelStatus } from "./ModelStatus";
import { Providers } from "./Providers";
import { Routing } from "./Routing";
import { useStrings } from "./strings";

export default function ModelsPage() {
  const t = useStrings();
  const common = useCommon();
  const config = useGet("/admin/models");
  const local = useModelStatus().data?.local;
  const [connecting, setConnecting] = useState(false);
  const importFile = useAction((file: File) => upload("/admin/models/import", file), {
    refresh: STALE,
    success: t.imported,
  });
  const askToImport = async (file: File) =>
    (await confirm({ title: t.importTitle, description: t.importHint, action: common.import })) &&
    importFile.mutate(file);
  return (
    <Page
      title={t.title}
      description={t.intro}
      actions={
        <>
          <FileButton accept=".json" busy={importFile.isPending} onFile={askToImport}>
            {common.import} models.json
          </FileButton>
          <Button variant="primary" icon={Plug} onClick={() => setConnecting(true)}>
            {t.connect}
          </Button>
        </>
      }
    >
      {local && <LocalModelNotice local={local} />}
      {config.data?.from_environment && config.data.models.length > 0 && (
        <Notice tone="neutral">{t.fromEnvironment}</Notice>
      )}
      <Loaded query={config}>
        {(loaded) => (
          <Tabs
            tabs={[
              { id: "providers", label: t.providers, content: <Providers config={loaded} /> },
              { id: "routing", label: t.routing, content: <Routing config={loaded} /> },
              { id: "caps", label: t.caps, content: <Caps /> },
            ]}
          />
        )}
      </Loaded>
      {connecting && (
        <Dialog title={t.connect} wide onClose={() => setConnecting(false)}>
          <ModelChooser doneLabel={t.done} onDone={() => setConnecting(false)} />
        </Dialog>
      )}
    </Page>
  );
}
