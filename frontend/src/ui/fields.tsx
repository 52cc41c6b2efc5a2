import clsx from "clsx";
import { Search } from "lucide-react";
import { type ComponentProps, type ReactNode, useId, useState } from "react";
import { useCommon } from "@/lib/common";

export const CONTROL =
  "min-h-10 w-full rounded-xl border border-edge/70 bg-surface px-3 py-2 -outline-offset-1 placeholder:text-muted/80 disabled:opacity-55 sm:text-sm";

export interface Labelled {
  label: string;
  hint?: ReactNode;
  /** Leaves the label to screen readers, for filters and table cells. */
  hideLabel?: boolean;
  className?: string;
}

/** Every field takes `value`, and gives `onChange` the new value rather than an event. */
export interface Bound<Value, Changed = Value> {
  value: Value;
  onChange: (value: Changed) => void;
}

type Native<Tag extends "input" | "textarea"> = Omit<ComponentProps<Tag>, "value" | "onChange" | "children">;
type Ids = { id: string; "aria-describedby"?: string };

/** A label and a hint around a control, which is given the ids that tie them together. */
export function Field({
  label,
  hint,
  hideLabel,
  className,
  children,
}: Labelled & { children: (ids: Ids) => ReactNode }) {
  const id = useId();
  return (
    <div className={clsx("relative flex min-w-0 flex-col gap-1.5", className)}>
      <label htmlFor={id} className={hideLabel ? "sr-only" : "text-sm font-medium"}>
        {label}
      </label>
      {children({ id, "aria-describedby": hint ? `${id}-hint` : undefined })}
      {hint && (
        <p id={`${id}-hint`} className="text-xs text-muted">
          {hint}
        </p>
      )}
    </div>
  );
}

type Text = Labelled & Bound<string | null | undefined, string>;

/** Also for `type` password, url, date, time and datetime-local. */
export function TextField(props: Text & Native<"input"> & { suggestions?: readonly string[] }) {
  const { label, hint, hideLabel, className, value, onChange, suggestions, ...rest } = props;
  return (
    <Field {...{ label, hint, hideLabel, className }}>
      {(ids) => (
        <>
          <input
            {...ids}
            className={CONTROL}
            list={suggestions && `${ids.id}-list`}
            value={value ?? ""}
            onChange={(event) => onChange(event.target.value)}
            {...rest}
          />
          {suggestions && (
            <datalist id={`${ids.id}-list`}>
              {suggestions.map((suggestion) => (
                <option key={suggestion} value={suggestion} />
              ))}
            </datalist>
          )}
        </>
      )}
    </Field>
  );
}

export function TextArea(props: Text & Native<"textarea"> & { mono?: boolean }) {
  const { label, hint, hideLabel, className, value, onChange, mono, ...rest } = props;
  return (
    <Field {...{ label, hint, hideLabel, className }}>
      {(ids) => (
        <textarea
          {...ids}
          rows={3}
          className={clsx(CONTROL, mono && "font-mono")}
          value={value ?? ""}
          onChange={(event) => onChange(event.target.value)}
          {...rest}
        />
      )}
    </Field>
  );
}

/** Edits a value as text, keeping what was typed for as long as it still means that value. */
export function useTyped<Value>(
  value: Value,
  onChange: (value: Value) => void,
  show: (value: Value) => string,
  read: (text: string) => Value,
) {
  const [typed, setTyped] = useState(() => show(value));
  return {
    value: show(read(typed)) === show(value) ? typed : show(value),
    onChange: (text: string) => {
      setTyped(text);
      onChange(read(text));
    },
  };
}

/** For a key or a token, which the browser must not fill in with the person's own password. */
export const SecretField = (props: Text & Native<"input">) => (
  <TextField type="password" autoComplete="new-password" {...props} />
);

/** An empty field is 0. */
export function NumberField({ value, onChange, ...rest }: Labelled & Bound<number> & Native<"input">) {
  return <TextField type="number" step="any" {...rest} {...useTyped(value, onChange, String, Number)} />;
}

/** An empty field is null. */
export function OptionalNumberField(
  props: Labelled & Bound<number | null | undefined, number | null> & Native<"input">,
) {
  const { value = null, onChange, ...rest } = props;
  const typed = useTyped(
    value,
    onChange,
    (number) => String(number ?? ""),
    (text) => (text ? Number(text) : null),
  );
  return <TextField type="number" step="any" {...rest} {...typed} />;
}

const splitWords = (text: string) =>
  text
    .split(/[,，、]/)
    .map((word) => word.trim())
    .filter(Boolean);

/** A list of short strings, typed with commas between them. */
export function WordsField({ value, onChange, ...rest }: Labelled & Bound<string[]> & Native<"input">) {
  return <TextField {...rest} {...useTyped(value, onChange, (words) => words.join(", "), splitWords)} />;
}

export function SearchField({ value, onChange, label, className }: Bound<string> & Partial<Labelled>) {
  const common = useCommon();
  return (
    <div className={clsx("relative", className)}>
      <Search className="pointer-events-none absolute inset-y-0 start-3 my-auto size-4 text-muted" />
      <input
        type="search"
        aria-label={label ?? common.search}
        placeholder={label ?? common.search}
        className={clsx(CONTROL, "ps-9")}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
    </div>
  );
}
