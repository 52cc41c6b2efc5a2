import { useQuery } from "@tanstack/react-query";
import { FileCode, Trash2 } from "lucide-react";
import { useState } from "react";
import { refresh, useAction, useGet, useMe } from "@/api";
import { runTool } from "@/features/toolbox/run";
import { useCommon, useFormat } from "@/lib";
import {
  Card,
  CodeBlock,
  confirmDelete,
  Form,
  IconButton,
  LinkButton,
  List,
  Loaded,
  Notice,
  Page,
  RadioGroup,
  Row,
  TextArea,
  useForm,
} from "@/ui";
import { useStrings } from "./strings";

const FILES = "sandbox files";

interface Ran {
  stdout: string;
  stderr: string;
  cut: boolean;
  warning?: string;
}

function Console() {
  const t = useStrings();
  const form = useForm({ language: "python", code: "", seconds: 20 });
  const [ran, setRan] = useState<Ran>();
  const run = async () => {
    setRan(undefined);
    setRan(await runTool<Ran>("host_exec", form.values).finally(() => refresh(FILES)));
  };
  return (
    <Card className="[&_[role=alert]]:whitespace-pre-wrap">
      <Form onSubmit={run} submitLabel={t.run}>
        <RadioGroup label={t.language} hideLabel options={t.languages} {...form.field("language")} />
        <TextArea label={t.code} hideLabel mono required rows={8} spellCheck={false} {...form.field("code")} />
      </Form>
      {ran && <output aria-label={t.output}>{<CodeBlock>{ran.stdout + ran.stderr || t.noOutput}</CodeBlock>}</output>}
      {ran?.cut && <Notice>{t.cut}</Notice>}
      {ran?.warning && <Notice tone="warning">{ran.warning}</Notice>}
    </Card>
  );
}

function Workspace() {
  const t = useStrings();
  const common = useCommon();
  const format = useFormat();
  const listing = useQuery({
    queryKey: [FILES],
    queryFn: () => runTool<{ files: { path: string; size: number }[] }>("host_file", { action: "list" }),
  });
  const remove = useAction(
    async (path: string) => (await confirmDelete(t.remove(path))) && runTool("host_file", { action: "delete", path }),
    { refresh: [FILES] },
  );
  return (
    <Card title={t.files} description={t.noFiles}>
      <Loaded query={listing}>
        {({ files }) =>
          files.length > 0 && (
            <List>
              {files.map(({ path, size }) => (
                <Row
                  key={path}
                  icon={FileCode}
                  title={path}
                  description={format.bytes(size)}
                  actions={
                    <IconButton size="sm" icon={Trash2} label={common.delete} onClick={() => remove.mutate(path)} />
                  }
                />
              ))}
            </List>
          )
        }
      </Loaded>
    </Card>
  );
}

export default function SandboxPage() {
  const t = useStrings();
  const grants = useMe().is_admin && (
    <LinkButton size="sm" to="/tools">
      {t.grants}
    </LinkButton>
  );
  return (
    <Page title={t.title} description={t.description}>
      <Loaded query={useGet("/sandbox")}>
        {({ available, granted }) =>
          available ? (
            <>
              {granted.includes("host_exec") ? <Console /> : <Notice action={grants}>{t.notGranted}</Notice>}
              {granted.includes("host_file") && <Workspace />}
            </>
          ) : (
            <Notice tone="warning">{t.unavailable}</Notice>
          )
        }
      </Loaded>
    </Page>
  );
}
