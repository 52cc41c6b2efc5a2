import { api, useAction } from "@/api";

export const STALE = { refresh: ["/reminders"] };

type Completing = { id: string; occurrence_id?: string; ahead?: boolean };

export const useComplete = () =>
  useAction(
    ({ id, ...query }: Completing) =>
      api.post("/reminders/{reminder_id}/complete", { path: { reminder_id: id }, query }),
    STALE,
  );

export const useSnooze = () =>
  useAction((id: string) => api.post("/reminders/{reminder_id}/snooze", { path: { reminder_id: id } }), STALE);
