import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import { api, type Schema, usePaged } from "@/api";
import { NewContact } from "@/features/notifications/Contacts";
import { useDebounced, useFormat } from "@/lib";
import { type Bound, Button, CheckboxGroup, Grid, NumberField, TextField } from "@/ui";
import { useStrings } from "./strings";

export type Care = Required<Schema<"ReminderCare">>;

export const readTime = (when: string) => api.post("/reminders/preview", { body: { when } });

/** A time in words, with how it is read shown underneath. */
export function WhenField({ hint, ...field }: Bound<string> & { required?: boolean; hint?: string }) {
  const t = useStrings();
  const format = useFormat();
  const words = useDebounced(field.value.trim());
  const { data, error } = useQuery({
    queryKey: ["when", words],
    queryFn: () => readTime(words),
    enabled: !!words,
    gcTime: 0,
  });
  const read = data && [data.repeat_text, format.dateTime(data.due_at)].filter(Boolean).join(` · ${t.next} `);
  const shown = <span aria-live="polite">{read ?? error?.message ?? hint ?? t.whenHint}</span>;
  return <TextField label={t.when} maxLength={200} autoComplete="off" hint={shown} {...field} />;
}

export function CareFields({ value, onChange }: Bound<Care>) {
  const t = useStrings();
  const [adding, setAdding] = useState(false);
  const place = (id: string) => (value.contact_ids.includes(id) ? `${value.contact_ids.indexOf(id) + 1}. ` : "");
  const options = usePaged("/contacts").items.map(({ id, name }) => ({ value: id, label: place(id) + name }));
  const known = (ids: string[]) => ids.filter((id) => options.some((option) => option.value === id));
  return (
    <>
      <Grid>
        <NumberField
          label={t.wait}
          min={1}
          max={720}
          step={1}
          value={value.wait_minutes}
          onChange={(wait_minutes) => onChange({ ...value, wait_minutes })}
        />
        <NumberField
          label={t.repeats}
          min={0}
          max={10}
          step={1}
          value={value.repeats}
          onChange={(repeats) => onChange({ ...value, repeats })}
        />
      </Grid>
      {options.length > 0 && (
        <CheckboxGroup
          label={t.contacts}
          options={options}
          value={value.contact_ids}
          onChange={(ids) => onChange({ ...value, contact_ids: known(ids) })}
        />
      )}
      <Button size="sm" variant="ghost" icon={Plus} className="self-start" onClick={() => setAdding(true)}>
        {t.addContact}
      </Button>
      {adding && <NewContact onClose={() => setAdding(false)} />}
    </>
  );
}
