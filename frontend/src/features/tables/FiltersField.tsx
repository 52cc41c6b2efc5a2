import { asText, useCommon } from "@/lib";
import { type Bound, ListEditor, Select, TextField } from "@/ui";
import { useStrings } from "./strings";

export interface Filter {
  column: string;
  operator?: keyof ReturnType<typeof useStrings>["operators"];
  value?: unknown;
}

export const needsValue = (operator?: string) => operator !== "empty" && operator !== "not_empty";

export function FiltersField({ columns, ...bound }: Bound<Filter[]> & { columns: string[] }) {
  const t = useStrings();
  const common = useCommon();
  return (
    <ListEditor<Filter> label={t.filters} blank={{ column: columns[0] ?? "", operator: "=" }} {...bound}>
      {(field, { column, operator, value }) => (
        <>
          <Select
            hideLabel
            label={t.column}
            options={[...new Set([...columns, column])].map((name) => ({ value: name, label: name }))}
            {...field("column")}
          />
          <Select hideLabel label={t.operator} options={t.operators} {...field("operator")} />
          {needsValue(operator) && (
            <TextField
              hideLabel
              label={common.value}
              className="min-w-40!"
              placeholder={common.value}
              {...field("value")}
              value={asText(value)}
            />
          )}
        </>
      )}
    </ListEditor>
  );
}
