import { useState } from "react";
import type { Schema } from "@/api";
import { sendFile } from "@/features/files/send";
import { useCommon } from "@/lib";
import { Dialog, Disclosure, Facts, Form, Notice, Select } from "@/ui";
import { ImportOptions, useImportOptions } from "./ImportOptions";
import { useStrings } from "./strings";

type Props = { table: Schema<"DataTable">; file: File; onClose: () => void };

function Preview({ report }: { report: Schema<"TableUpdateReport"> }) {
  const t = useStrings();
  const shown = (value: unknown) => (typeof value === "object" && value ? JSON.stringify(value) : String(value ?? "—"));
  return (
    <>
      <Facts
        items={(["added", "updated", "unchanged", "not_in_file"] as const).map((name) => [
          t.counts[name],
          report[name],
        ])}
      />
      <ul className="text-sm wrap-anywhere">
        {report.examples?.map(({ key, column, before, after }) => (
          <li key={`${key} ${column}`}>
            {shown(key)} · {column}: <del className="text-muted">{shown(before)}</del> → {shown(after)}
          </li>
        ))}
      </ul>
      {report.ignored_columns.length > 0 && <Notice>{t.ignored(report.ignored_columns.join(", "))}</Notice>}
      {report.notes.map(({ code, subject, example = "" }) => (
        <Notice key={code + subject}>{t.notes[code](subject, example)}</Notice>
      ))}
    </>
  );
}

export function UpdateDialog({ table, file, onClose }: Props) {
  const t = useStrings();
  const names = table.columns.map(({ name }) => name);
  // A first column that only counts the rows would match today's orders with yesterday's.
  const likely = table.grants.flatMap(({ proof = [] }) => proof);
  const [key, setKey] = useState(names.find((name) => likely.includes(name)) ?? names[0] ?? "");
  const [previewed, setPreviewed] = useState<{ choices: string; report: Schema<"TableUpdateReport"> }>();
  const { form, query } = useImportOptions();
  const choices = JSON.stringify([key, query]);
  const report = previewed?.choices === choices ? previewed.report : undefined;
  const run = async () => {
    const address = { path: { table_id: table.id }, query: { ...query, key, preview: !report } };
    setPreviewed({ choices, report: await sendFile("/tables/{table_id}/import", file, address) });
    if (report) onClose();
  };
  return (
    <Dialog title={t.updateFrom(file.name)} onClose={onClose} keepOnOutsideClick>
      <Form onSubmit={run} refresh={["/tables"]} submitLabel={report ? t.apply : t.preview}>
        <Select
          label={t.key}
          hint={t.keyHint}
          options={names.map((name) => ({ value: name, label: name }))}
          value={key}
          onChange={setKey}
        />
        <Disclosure title={useCommon().options}>
          <ImportOptions form={form} />
        </Disclosure>
        {report && <Preview report={report} />}
      </Form>
    </Dialog>
  );
}
