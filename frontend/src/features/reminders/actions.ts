import { api } from "@/api";

export const STALE = { refresh: ["/reminders"] };

export const complete = (reminder_id: string, query?: { occurrence_id?: string; ahead?: boolean }) =>
  api.post("/reminders/{reminder_id}/complete", { path: { reminder_id }, query });

export const snooze = (reminder_id: string) => api.post("/reminders/{reminder_id}/snooze", { path: { reminder_id } });

export const cancel = (reminder_id: string) => api.delete("/reminders/{reminder_id}", { path: { reminder_id } });
