import { CalendarPlus, HandHeart, Pill } from "lucide-react";
import { useState } from "react";
import { useParams } from "react-router";
import { type Schema, useGet, useMe } from "@/api";
import { Readings } from "@/features/health/Readings";
import { useFormat } from "@/lib";
import { useRefreshOn } from "@/socket";
import { Badge, DialogButton, Empty, List, Loaded, Notice, Page, Row, TextField } from "@/ui";
import { useDayStrings } from "./dayStrings";
import { Asked, SetUpDialog } from "./SetUp";

const TONES = {
  coming: "neutral",
  delivered: "neutral",
  waiting: "warning",
  done: "success",
  missed: "danger",
  ran_out: "danger",
} as const;

function Entries({ entries, zone, dated }: { entries: Schema<"DayEntry">[]; zone: string; dated?: boolean }) {
  const t = useDayStrings();
  const [theirs, yours] = [useFormat(zone), useFormat()];
  const isSameZone = useMe().timezone === zone;
  const when = (at: string) => {
    const there = dated ? theirs.dateTime(at) : theirs.time(at);
    if (isSameZone) return there;
    return t.both(there, theirs.date(at) === yours.date(at) ? yours.time(at) : yours.dateTime(at));
  };
  return (
    <List>
      {entries.map(({ kind, text, due_at, state, done_at }) => (
        <Row
          key={`${due_at} ${text}`}
          icon={kind === "check_in" ? HandHeart : Pill}
          title={text}
          badges={<Badge tone={TONES[state]}>{t.states[state]}</Badge>}
          description={when(due_at) + (done_at ? ` · ${t.doneAt(theirs.time(done_at))}` : "")}
        />
      ))}
    </List>
  );
}

function Day({ userId, day, onPick }: { userId: string; day: Schema<"Day">; onPick: (on: string) => void }) {
  const t = useDayStrings();
  const isSameZone = useMe().timezone === day.timezone;
  const hidden = (["doses", "check_in", "readings", "emergency"] as const).filter((each) => !day.shared.includes(each));
  return (
    <>
      {hidden.length > 0 && <Notice>{t.notShared(hidden.map((each) => t.purposes[each]).join(" · "))}</Notice>}
      {day.shared.some((each) => each === "doses" || each === "check_in") && (
        <>
          <TextField type="date" label={t.day} className="w-48" value={day.on} onChange={onPick} />
          {day.entries.length ? (
            <Entries entries={day.entries} zone={day.timezone} />
          ) : (
            <Empty icon={Pill} title={t.quiet} />
          )}
        </>
      )}
      {day.missed_before.length > 0 && (
        <>
          <h2 className="font-semibold text-danger">{t.missedBefore}</h2>
          <Entries entries={day.missed_before} zone={day.timezone} dated />
        </>
      )}
      {day.shared.includes("readings") && (
        <>
          <h2 className="font-semibold">{isSameZone ? t.readings : t.readingsInTheirTime}</h2>
          <Readings userId={userId} zone={day.timezone} />
        </>
      )}
      <Asked userId={userId} />
    </>
  );
}

export default function DayPage() {
  const t = useDayStrings();
  const { userId = "" } = useParams();
  const [on, setOn] = useState("");
  useRefreshOn("notification", "/family/members", "/health/");
  const query = useGet(
    "/family/members/{user_id}/day",
    { path: { user_id: userId }, query: { on: on || undefined } },
    { staleTime: 0, placeholderData: (before) => before },
  );
  const day = query.data;
  const theirs = useFormat(day?.timezone);
  const setUp = day && (
    <DialogButton
      variant="primary"
      icon={CalendarPlus}
      dialog={(close) => <SetUpDialog userId={userId} day={day} onClose={close} />}
    >
      {t.setUp}
    </DialogButton>
  );
  return (
    <Page
      title={day ? t.dayOf(day.name) : t.open}
      description={day && t.nowThere(theirs.time(Date.now()), day.timezone)}
      back="/family"
      actions={setUp}
    >
      <Loaded query={query}>{(day) => <Day userId={userId} day={day} onPick={setOn} />}</Loaded>
    </Page>
  );
}
