import { asText, ListEditor } from "@/features/toolbox/ListEditor";
import { type Bound, Select, TextField } from "@/ui";
import { useStrings } from "./strings";

export interface Filter {
  column: string;
  operator?: keyof ReturnType<typeof useStrings>["operators"];
  value?: unknown;
}

export const needsValue = (operator?: string) => operator !== "empty" && operator !== "not_empty";

export function FiltersField({ columns, ...bound }: Bound<Filter[]> & { columns: string[] }) {
  const t = useStrings();
  return (
    <ListEditor<Filter> label={t.filters} blank={{ column: columns[0] ?? "", operator: "=" }} {...bound}>
      {({ column, operator, value }, change) => (
        <>
          <Select
            hideLabel
            label={t.column}
            options={[...new Set([...columns, column])].map((name) => ({ value: name, label: name }))}
            value={column}
            onChange={(column) => change({ column })}
          />
          <Select
            hideLabel
            label={t.operator}
            options={t.operators}
            value={operator}
            onChange={(operator) => change({ operator })}
          />
          {needsValue(operator) && (
            <TextField
              hideLabel
              label={t.value}
              className="min-w-40!"
              placeholder={t.value}
              value={asText(value)}
              onChange={(value) => change({ value })}
            />
          )}
        </>
      )}
    </ListEditor>
  );
}
