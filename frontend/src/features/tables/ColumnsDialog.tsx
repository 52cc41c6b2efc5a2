import { useNavigate } from "react-router";
import { api, type Schema } from "@/api";
import { ListEditor } from "@/features/toolbox/ListEditor";
import { useCommon } from "@/lib";
import { Checkbox, confirmDelete, FormDialog, Select, TextField, useForm } from "@/ui";
import { useStrings } from "./strings";

const BLANK: Schema<"ChangedColumn"> = { name: "", type: "text" };

export function ColumnsDialog({ table, onClose }: { table?: Schema<"DataTable">; onClose: () => void }) {
  const t = useStrings();
  const common = useCommon();
  const navigate = useNavigate();
  const form = useForm({
    name: table?.name ?? "",
    description: table?.description ?? "",
    columns: table?.columns.map((column): typeof BLANK => ({ ...column, was: column.name })) ?? [BLANK],
  });
  const save = async () => {
    if (!table) return navigate(`/tables/${(await api.post("/tables", { body: form.values })).id}`);
    const lost = table.columns.filter(({ name }) => !form.values.columns.some(({ was }) => was === name));
    if (lost.length > 0 && !(await confirmDelete(t.removeColumns(lost.map(({ name }) => name).join(", "))))) return;
    await api.put("/tables/{table_id}", { path: { table_id: table.id }, body: form.values });
  };
  return (
    <FormDialog title={table ? t.editColumns : t.newTable} wide onClose={onClose} refresh={["/tables"]} onSubmit={save}>
      <TextField label={common.name} required maxLength={100} {...form.field("name")} />
      <TextField label={t.about} hint={t.aboutHint} maxLength={500} {...form.field("description")} />
      <ListEditor label={t.columns} blank={BLANK} {...form.field("columns")}>
        {(column, change) => (
          <>
            <TextField
              hideLabel
              label={t.column}
              placeholder={common.name}
              required
              value={column.name}
              onChange={(name) => change({ name })}
            />
            <Select
              hideLabel
              label={t.type}
              options={t.types}
              value={column.type}
              onChange={(type) => change({ type })}
            />
            <Checkbox
              label={t.required}
              value={column.required ?? false}
              onChange={(required) => change({ required })}
            />
          </>
        )}
      </ListEditor>
    </FormDialog>
  );
}
