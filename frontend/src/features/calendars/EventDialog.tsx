import { api, type Schema, useAll, useGet } from "@/api";
import { useCommon, useFormat } from "@/lib";
import { FormDialog, Grid, Select, Switch, TextField, useForm } from "@/ui";
import { dayAfter, dayOf, MINUTES_A_DAY, minutesBetween, STALE } from "./days";
import { useStrings } from "./strings";

interface Props {
  event?: Schema<"CalendarEvent">;
  /** Where a new one starts out. */
  day: string;
  onClose: () => void;
}

export function EventDialog({ event, day, onClose }: Props) {
  const t = useStrings();
  const common = useCommon();
  const format = useFormat();
  const own = useAll("/calendars").data?.filter((calendar) => calendar.writable) ?? [];
  const atHome = useGet("/calendars/home-assistant").data?.items ?? [];
  const writable = [...own, ...atHome];
  const timed = event && !event.all_day ? event : undefined;
  const form = useForm({
    title: event?.title ?? "",
    location: event?.location ?? "",
    calendar: "",
    allDay: event?.all_day ?? false,
    start: timed ? format.toInput(timed.start) : `${event ? dayOf(event.start) : day}T09:00`,
    end: timed ? format.toInput(timed.end) : `${event ? dayAfter(dayOf(event.end), -1) : day}T10:00`,
  });
  const { title, location, calendar, allDay, start, end } = form.values;

  const save = async () => {
    const when = allDay ? dayOf(start) : format.fromInput(start);
    const minutes = allDay ? minutesBetween(when, dayOf(end)) : minutesBetween(when, format.fromInput(end));
    if (minutes < 0) throw new Error(t.endsFirst);
    const body = { title, location, when, minutes: allDay ? minutes + MINUTES_A_DAY : minutes };
    if (event) return api.patch("/calendars/events/{event_id}", { path: { event_id: event.id }, body });
    return api.post("/calendars/events", { body: { ...body, calendar_id: calendar || null } });
  };
  const edge = (key: "start" | "end") => ({
    type: allDay ? "date" : "datetime-local",
    required: true,
    value: allDay ? dayOf(form.values[key]) : form.values[key],
    onChange: (value: string) => {
      const moment = allDay && value ? `${value}T${form.values[key].slice(11) || "09:00"}` : value;
      form.set({ [key]: moment, ...(key === "start" && moment > end && { end: moment }) });
    },
  });
  const choices = [{ value: "", label: t.usual }, ...writable.map(({ id, name }) => ({ value: id, label: name }))];
  return (
    <FormDialog
      title={event ? common.edit : t.newEvent}
      description={event?.repeats ? t.onlyThis : undefined}
      onClose={onClose}
      onSubmit={save}
      {...STALE}
    >
      <TextField label={t.title} required maxLength={200} {...form.field("title")} />
      <Switch label={t.allDay} {...form.field("allDay")} />
      <Grid>
        <TextField label={t.starts} {...edge("start")} />
        <TextField label={t.ends} {...edge("end")} />
      </Grid>
      <TextField label={t.location} maxLength={200} {...form.field("location")} />
      {!event && (own.length > 1 || atHome.length > 0) && (
        <Select label={t.calendar} options={choices} {...form.field("calendar")} />
      )}
    </FormDialog>
  );
}
