import { Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useCommon } from "@/lib";
import { type Bound, Button, IconButton, TextField } from "@/ui";
import { useStrings } from "./strings";

interface ListEditorProps<Item> extends Bound<Item[]> {
  label: string;
  hint?: ReactNode;
  blank: Item;
  children: (item: Item, change: (changes: Partial<Item>) => void) => ReactNode;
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
  return (
    <fieldset className="flex min-w-0 flex-col gap-2">
      <legend className="mb-1.5 text-sm font-medium">{label}</legend>
      {value.map((item, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a line has no identity but its place
        <div key={index} className="flex items-start gap-1">
          <div className="flex min-w-0 grow flex-wrap items-center gap-2 *:min-w-0 *:grow *:basis-24">
            {children(item, (changes) =>
              onChange(value.map((each, at) => (at === index ? { ...each, ...changes } : each))),
            )}
          </div>
          <IconButton
            icon={X}
            size="sm"
            className="mt-1"
            label={common.delete}
            onClick={() => onChange(value.filter((_, at) => at !== index))}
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

export const asText = (value: unknown) =>
  value == null ? "" : typeof value === "object" ? JSON.stringify(value) : String(value);

interface PairsProps extends Bound<Record<string, unknown> | undefined, Record<string, unknown>> {
  label: string;
  hint?: ReactNode;
  names?: readonly string[];
  secret?: boolean;
}

/** An object, edited as names and values. Give it a `key` if it is reused for another object. */
export function PairsField({ value = {}, onChange, names, secret, ...labels }: PairsProps) {
  const t = useStrings();
  // Kept apart from the object, which cannot hold a name that is still empty or half typed into a duplicate.
  const [pairs, setPairs] = useState(() => Object.entries(value).map(([name, held]) => ({ name, held })));
  const edit = (next: typeof pairs) => {
    setPairs(next);
    onChange(Object.fromEntries(next.filter(({ name }) => name).map(({ name, held }) => [name, held])));
  };
  return (
    <ListEditor {...labels} value={pairs} onChange={edit} blank={{ name: "", held: "" }}>
      {({ name, held }, change) => (
        <>
          <TextField
            hideLabel
            label={t.entryName}
            placeholder={t.entryName}
            suggestions={names}
            value={name}
            onChange={(name) => change({ name })}
          />
          <TextField
            hideLabel
            label={t.entryValue}
            placeholder={t.entryValue}
            type={secret ? "password" : "text"}
            autoComplete={secret ? "new-password" : "off"}
            value={asText(held)}
            onChange={(held) => change({ held })}
          />
        </>
      )}
    </ListEditor>
  );
}
