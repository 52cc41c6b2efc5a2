import { AlarmClock, Bell, Check, HeartHandshake, History, Pencil, Plus, Timer, X, Zap } from "lucide-react";
import { useState } from "react";
import { api, type Schema, useAction, useGet, useMe, usePaged } from "@/api";
import { useCommon } from "@/lib";
import { Badge, Button, Card, CodeBlock, confirm, Inline, Loaded, Menu, Page, PagedList, Row, Tabs, Time } from "@/ui";
import { STALE, useComplete, useSnooze } from "./actions";
import { CheckIn } from "./CheckIn";
import { ReminderDialog } from "./ReminderDialog";
import { useStrings } from "./strings";

type Reminder = Schema<"ReminderView">;

const ICONS = { reminder: Bell, timer: Timer, alarm: AlarmClock, action: Zap, check_in: HeartHandshake };
const TONES = {
  delivered: "neutral",
  waiting: "warning",
  done: "success",
  missed: "danger",
  cancelled: "neutral",
} as const;

function Upcoming({ reminder, onEdit }: { reminder: Reminder; onEdit: () => void }) {
  const t = useStrings();
  const common = useCommon();
  const me = useMe();
  const { id, kind, waiting } = reminder;
  const title = reminder.text || t.kinds[kind];
  const member = usePaged("/household/members").items.find((each) => each.id === reminder.user_id && each.id !== me.id);
  const [complete, snooze] = [useComplete(), useSnooze()];
  const cancel = useAction(
    async () =>
      (await confirm({ title: t.cancelIt(title), action: t.cancel, danger: true })) &&
      api.delete("/reminders/{reminder_id}", { path: { reminder_id: id } }),
    STALE,
  );
  const items = [
    { label: common.edit, icon: Pencil, onSelect: onEdit },
    { label: t.snooze, icon: AlarmClock, onSelect: () => snooze.mutate(id) },
    kind === "reminder" &&
      !waiting && { label: t.doneEarly, icon: Check, onSelect: () => complete.mutate({ id, ahead: true }) },
    { label: t.cancel, icon: X, danger: true, onSelect: () => cancel.mutate() },
  ];
  return (
    <Row
      icon={ICONS[kind]}
      title={title}
      to={kind === "check_in" ? "?tab=check-in" : undefined}
      description={
        <>
          <Time at={reminder.due_at} as="dateTime" />
          {reminder.repeat_text && ` · ${reminder.repeat_text}`}
        </>
      }
      badges={
        <>
          {waiting ? <Badge tone="warning">{t.waiting}</Badge> : reminder.care && <Badge>{t.needsAck}</Badge>}
          {reminder.status === "paused" && <Badge>{t.paused}</Badge>}
          {member && <Badge tone="info">{t.forMember(member.display_name)}</Badge>}
        </>
      }
      actions={
        <>
          {waiting && (
            <Button size="sm" variant="primary" busy={complete.isPending} onClick={() => complete.mutate({ id })}>
              {kind === "check_in" ? t.fine : t.done}
            </Button>
          )}
          {kind !== "check_in" && <Menu items={items} />}
        </>
      }
    />
  );
}

function Log() {
  const t = useStrings();
  const complete = useComplete();
  return (
    <PagedList list={usePaged("/reminders/log")} empty={{ icon: History, title: t.noLog }}>
      {(each) => (
        <Row
          icon={ICONS[each.kind]}
          title={each.text || t.kinds[each.kind]}
          badges={<Badge tone={TONES[each.status]}>{t.statuses[each.status]}</Badge>}
          description={
            <>
              <Time at={each.due_at} as="dateTime" />
              {each.done_at && (
                <>
                  {" "}
                  · {t.doneAt} <Time at={each.done_at} as="time" />
                </>
              )}
              {each.told.map(({ name, outcome }) => ` · ${name} ${t.told[outcome]}`)}
            </>
          }
          actions={
            each.status === "missed" && (
              <Button size="sm" onClick={() => complete.mutate({ id: each.reminder_id, occurrence_id: each.id })}>
                {t.done}
              </Button>
            )
          }
        />
      )}
    </PagedList>
  );
}

function Calendar() {
  const t = useStrings();
  const renew = useAction(() => api.post("/reminders/feed"), STALE);
  const revoke = useAction(() => api.delete("/reminders/feed"), STALE);
  return (
    <Card title={t.tabs.calendar} description={t.feedHint}>
      <Loaded query={useGet("/reminders/feed")}>
        {({ path }) => (
          <>
            {path && <CodeBlock>{location.origin + path}</CodeBlock>}
            <Inline>
              <Button onClick={() => renew.mutate()}>{path ? t.renewFeed : t.makeFeed}</Button>
              {path && (
                <Button variant="ghost" onClick={() => revoke.mutate()}>
                  {t.turnOff}
                </Button>
              )}
            </Inline>
          </>
        )}
      </Loaded>
    </Card>
  );
}

export default function RemindersPage() {
  const t = useStrings();
  const [editing, setEditing] = useState<{ reminder?: Reminder }>();
  const open = (
    <PagedList
      list={usePaged("/reminders", { query: { shelf: "open" } })}
      empty={{ icon: AlarmClock, title: t.empty, description: t.emptyHint }}
    >
      {(reminder) => <Upcoming reminder={reminder} onEdit={() => setEditing({ reminder })} />}
    </PagedList>
  );
  return (
    <Page
      title={t.title}
      actions={
        <Button variant="primary" icon={Plus} onClick={() => setEditing({})}>
          {t.add}
        </Button>
      }
    >
      <Tabs
        tabs={[
          { id: "open", label: t.tabs.open, content: open },
          { id: "log", label: t.tabs.log, content: <Log /> },
          { id: "check-in", label: t.tabs.checkIn, content: <CheckIn /> },
          { id: "calendar", label: t.tabs.calendar, content: <Calendar /> },
        ]}
      />
      {editing && <ReminderDialog {...editing} onClose={() => setEditing(undefined)} />}
    </Page>
  );
}
