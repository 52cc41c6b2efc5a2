import { useState } from "react";
import { useGet } from "@/api";
import { Card, CodeBlock, Form, Loaded, Page, Select } from "@/ui";
import { ArgumentsForm } from "./ArgumentsForm";
import { runTool } from "./run";
import { useStrings } from "./strings";

function Trial({ name, parameters }: { name: string; parameters: object }) {
  const t = useStrings();
  const [given, setGiven] = useState<Record<string, unknown>>({});
  const [result, setResult] = useState<string>();
  const run = async () => {
    setResult(undefined);
    setResult(JSON.stringify(await runTool(name, given), null, 2));
  };
  return (
    <>
      <Form onSubmit={run} submitLabel={t.run}>
        <ArgumentsForm schema={parameters} value={given} onChange={setGiven} />
      </Form>
      <output aria-label={t.result}>{result && <CodeBlock>{result}</CodeBlock>}</output>
    </>
  );
}

export default function ToolboxPage() {
  const t = useStrings();
  const [name, setName] = useState("calculator");
  return (
    <Page title={t.title} description={t.description}>
      <Loaded query={useGet("/tools")}>
        {({ items }) => {
          const tool = items.find((each) => each.name === name);
          const options = items
            .filter(({ allowed }) => allowed)
            .map(({ name, title }) => ({ value: name, label: title }));
          return (
            <Card>
              <Select label={t.tool} hint={tool?.description} value={name} onChange={setName} options={options} />
              {tool && <Trial key={name} name={name} parameters={tool.parameters} />}
            </Card>
          );
        }}
      </Loaded>
    </Page>
  );
}
