import { Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useCommon } from "@/lib/common";
import { asText } from "@/lib/text";
import { Button, IconButton } from "./Button";
import { fieldsOf } from "./Form";
import { type Bound, SecretField, TextField } from "./fields";

interface ListEditorProps<Item extends object> extends Bound<Item[]> {
  label: string;
  hint?: ReactNode;
  blank: Item;
  /** The fields of one line. */
  children: (
    field: ReturnType<typeof fieldsOf<Item>>,
    item: Item,
    change: (changes: Partial<Item>) => void,
  ) => ReactNode;
}

/** A line of fields for each item, with buttons to add and remove lines. */
export function ListEditor<Item extends object>({
  label,
  hint,
  value,
  onChange,
  blank,
  children,
}: ListEditorProps<Item>) {
  const common = useCommon();
  const line = (item: Item, change: (changes: Partial<Item>) => void) => children(fieldsOf(item, change), item, change);
  return (
    <fieldset className="flex min-w-0 flex-col gap-2">
      <legend className="mb-1.5 text-sm font-medium">{label}</legend>
      {value.map((item, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a line has no identity but its place
        <div key={index} className="flex items-start gap-1">
          <div className="flex min-w-0 grow flex-wrap items-center gap-2 *:min-w-0 *:grow *:basis-24">
            {line(item, (changes) => onChange(value.with(index, { ...item, ...changes })))}
          </div>
          <IconButton
            icon={X}
            size="sm"
            className="mt-1"
            label={common.delete}
            onClick={() => onChange(value.toSpliced(index, 1))}
          />
        </div>
      ))}
      <Button
        size="sm"
        variant="ghost"
        icon={Plus}
        className="self-start"
        aria-label={`${common.add}: ${label}`}
        onClick={() => onChange([...value, blank])}
      >
        {common.add}
      </Button>
      {hint && <p className="text-xs text-muted">{hint}</p>}
    </fieldset>
  );
}

interface PairsProps extends Bound<Record<string, unknown> | undefined, Record<string, unknown>> {
  label: string;
  hint?: ReactNode;
  names?: readonly string[];
  secret?: boolean;
}

/** An object, edited as names and values. Give it a `key` if it is reused for another object. */
export function PairsField({ value = {}, onChange, names, secret, ...labels }: PairsProps) {
  const common = useCommon();
  const ValueField = secret ? SecretField : TextField;
  // Kept apart from the object, which cannot hold a name that is still empty or half typed into a duplicate.
  const [pairs, setPairs] = useState(() => Object.entries(value).map(([name, held]) => ({ name, held })));
  const edit = (next: typeof pairs) => {
    setPairs(next);
    onChange(Object.fromEntries(next.filter(({ name }) => name).map(({ name, held }) => [name, held])));
  };
  return (
    <ListEditor {...labels} value={pairs} onChange={edit} blank={{ name: "", held: "" }}>
      {(field, { held }) => (
        <>
          <TextField hideLabel label={common.name} placeholder={common.name} suggestions={names} {...field("name")} />
          <ValueField
            hideLabel
            label={common.value}
            placeholder={common.value}
            {...field("held")}
            value={asText(held)}
          />
        </>
      )}
    </ListEditor>
  );
}
