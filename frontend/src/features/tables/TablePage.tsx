import { Columns3, Download, ListFilter, Plus, Trash2, Users } from "lucide-react";
import { useState } from "react";
import { useNavigate, useParams } from "react-router";
import { api, download, refresh, type Schema, useAction, useGet, usePaged } from "@/api";
import { useCommon, useDebounced, useFormat } from "@/lib";
import { Button, Card, confirmDelete, FormDialog, Inline, Loaded, Menu, Page, PagedView, SearchField } from "@/ui";
import { AccessDialog } from "./AccessDialog";
import { ColumnsDialog } from "./ColumnsDialog";
import { CellField, fromText } from "./cells";
import { type Filter, FiltersField, needsValue } from "./FiltersField";
import { Grid, type Order } from "./Grid";
import { useStrings } from "./strings";

type Table = Schema<"DataTable">;

function RowDialog({ table, onClose }: { table: Table; onClose: () => void }) {
  const t = useStrings();
  const [texts, setTexts] = useState<string[]>([]);
  const save = async () => {
    const values = Object.fromEntries(
      table.columns.map((column, at) => [column.name, fromText(column, texts[at] ?? "")]),
    );
    await api.post("/tables/{table_id}/rows", { path: { table_id: table.id }, body: { values } });
  };
  return (
    <FormDialog title={t.addRow} onClose={onClose} refresh={["/tables"]} onSubmit={save}>
      {table.columns.map((column, at) => (
        <CellField
          key={column.name}
          column={column}
          value={texts[at] ?? ""}
          onChange={(text) => setTexts(Object.assign([...texts], { [at]: text }))}
        />
      ))}
    </FormDialog>
  );
}

function Rows({ table }: { table: Table }) {
  const t = useStrings();
  const columns = table.columns.map(({ name }) => name);
  const [search, setSearch] = useState("");
  const [filters, setFilters] = useState<Filter[]>([]);
  const [order, setOrder] = useState<Order>({});
  const complete = filters.filter(({ operator, value }) => value || !needsValue(operator));
  const query = { q: useDebounced(search), filters: useDebounced(JSON.stringify(complete), 400), ...order };
  const rows = usePaged("/tables/{table_id}/rows", { path: { table_id: table.id }, query });
  return (
    <>
      <Inline>
        <SearchField className="grow basis-40 sm:max-w-80" value={search} onChange={setSearch} />
        {filters.length === 0 && (
          <Button icon={ListFilter} onClick={() => setFilters([{ column: columns[0] ?? "", operator: "contains" }])}>
            {t.filter}
          </Button>
        )}
      </Inline>
      {filters.length > 0 && (
        <Card>
          <FiltersField columns={columns} value={filters} onChange={setFilters} />
        </Card>
      )}
      <PagedView list={rows} empty={{ title: table.row_count > 0 ? t.noMatch : t.noRows }}>
        {(items) => <Grid table={table} rows={items} order={order} onOrder={setOrder} />}
      </PagedView>
    </>
  );
}

function TableView({ table }: { table: Table }) {
  const t = useStrings();
  const common = useCommon();
  const format = useFormat();
  const navigate = useNavigate();
  const [dialog, setDialog] = useState<"row" | "columns" | "access">();
  const Dialog = dialog && { row: RowDialog, columns: ColumnsDialog, access: AccessDialog }[dialog];
  const path = { table_id: table.id };
  const save = useAction(() => download("/tables/{table_id}/export", `${table.name}.csv`, { path }));
  const remove = useAction(async () => {
    if (!(await confirmDelete(t.remove(table.name)))) return;
    await api.delete("/tables/{table_id}", { path });
    await navigate("/tables");
    await refresh("/tables");
  });
  const actions = (
    <>
      <Button icon={Users} onClick={() => setDialog("access")}>
        {t.access}
      </Button>
      <Button variant="primary" icon={Plus} onClick={() => setDialog("row")}>
        {t.addRow}
      </Button>
      <Menu
        items={[
          { label: t.editColumns, icon: Columns3, onSelect: () => setDialog("columns") },
          { label: common.export, icon: Download, onSelect: () => save.mutate() },
          { label: common.delete, icon: Trash2, danger: true, onSelect: () => remove.mutate() },
        ]}
      />
    </>
  );
  const description = [t.rows(format.number(table.row_count)), table.description].filter(Boolean).join(" · ");
  return (
    <Page wide back="/tables" title={table.name} description={description} actions={actions}>
      {/* A filter or an order may name a column that has just been changed. */}
      <Rows key={JSON.stringify(table.columns)} table={table} />
      {Dialog && <Dialog table={table} onClose={() => setDialog(undefined)} />}
    </Page>
  );
}

export default function TablePage() {
  const { tableId = "" } = useParams();
  const table = useGet("/tables/{table_id}", { path: { table_id: tableId } });
  return <Loaded query={table}>{(loaded) => <TableView key={loaded.id} table={loaded} />}</Loaded>;
}
