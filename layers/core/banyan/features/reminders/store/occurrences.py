from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import TypedDict, Unpack

from pydantic_core import to_jsonable_python

from banyan.features.notifications.store.notifications import outcome_of
from banyan.features.reminders.models import Alert, Occurrence, OccurrenceStatus, Reminder, ReminderOccurrence
from banyan.features.reminders.store.reminders import IS_DUE, KEPT
from banyan.kernel import clock
from banyan.kernel.db import Db, assignments
from banyan.kernel.ids import new_id
from banyan.kernel.preload import Preload
from banyan.kernel.retention import Retention

STILL_RINGING = timedelta(minutes=30)
"""How long one that needs no acknowledgement can be answered."""
RETENTION = Retention("reminder_occurrences", KEPT, "due_at", where="next_at IS NULL")

CHECK_IN_IS_UNANSWERED = Preload(
    """SELECT (SELECT status FROM reminder_occurrences WHERE reminder_id = r.id ORDER BY due_at DESC LIMIT 1)
              IN ('waiting', 'missed')
       FROM reminders r WHERE r.user_id = %(user_id)s AND r.kind = 'check_in' AND r.status = 'scheduled'""",
    bool,
)


class Changes(TypedDict, total=False):
    status: OccurrenceStatus
    done_at: datetime | None
    next_at: datetime | None
    step: int
    snoozed: bool
    rang_at: datetime
    seen: bool
    ran_out: bool


def record_fired(db: Db, fired: Sequence[tuple[Occurrence, datetime | None]], now: datetime) -> None:
    """Each comes with the time that its reminder is next due, which is saved too."""
    db.run(
        """WITH fired AS (
               SELECT * FROM jsonb_to_recordset(%(fired)s -> 'all') f(id uuid, reminder_id uuid, user_id uuid,
                   due_at timestamptz, status text, next_at timestamptz, upcoming timestamptz)),
           logged AS (
               INSERT INTO reminder_occurrences (id, reminder_id, user_id, due_at, status, next_at, fired_at)
               SELECT id, reminder_id, user_id, due_at, status, next_at, %(now)s FROM fired)
           UPDATE reminders r SET due_at = coalesce(upcoming, fired.due_at),
               status = CASE WHEN upcoming IS NULL THEN 'delivered' ELSE 'scheduled' END
           FROM fired WHERE r.id = fired.reminder_id""",
        fired={"all": to_jsonable_python([each.model_dump() | {"upcoming": upcoming} for each, upcoming in fired])},
        now=now,
    )


def record_done_ahead(db: Db, reminder: Reminder) -> None:
    db.run(
        """INSERT INTO reminder_occurrences (id, reminder_id, user_id, due_at, status, done_at)
           VALUES (%(id)s, %(reminder_id)s, %(user_id)s, %(due_at)s, 'done', %(now)s)""",
        id=new_id(),
        reminder_id=reminder.id,
        user_id=reminder.user_id,
        due_at=reminder.due_at,
        now=clock.now(),
    )


_LOG = f"""SELECT o.*, r.kind, coalesce(o.former_text, r.text) AS text, r.care IS NOT NULL AS needs_ack,
        ARRAY(SELECT jsonb_build_object('name', alert ->> 'name', 'outcome', outcome)
              FROM jsonb_array_elements(o.told) alert,
                  LATERAL {outcome_of("(alert ->> 'notification_id')::uuid")} fared) AS told
    FROM reminder_occurrences o JOIN reminders r ON r.id = o.reminder_id"""


def log(
    db: Db, user_id: str, before: str | None, limit: int, since: datetime | None = None, others: Sequence[str] = ()
) -> list[ReminderOccurrence]:
    """Newest first. It includes what the person has set for those `others`."""
    rows = db.rows(
        f"""{_LOG} WHERE o.user_id = ANY(%(user_ids)s::uuid[]) AND %(user_id)s IN (o.user_id, r.set_by)
              AND coalesce(o.id < %(before)s, true) AND coalesce(o.due_at >= %(since)s, true)
            ORDER BY o.id DESC LIMIT %(limit)s""",
        user_id=user_id,
        user_ids=[user_id, *others],
        before=before,
        since=since,
        limit=limit,
    )
    return [ReminderOccurrence(**row) for row in rows]


def between(db: Db, user_id: str, start: datetime, end: datetime) -> list[ReminderOccurrence]:
    sql = f"{_LOG} WHERE o.user_id = %(id)s AND o.due_at >= %(start)s AND o.due_at < %(end)s ORDER BY o.due_at, o.id"
    return [ReminderOccurrence(**row) for row in db.rows(sql, id=user_id, start=start, end=end)]


def cards(db: Db, user_id: str, limit: int) -> list[ReminderOccurrence]:
    """What rings or was missed, and has not been put away. The last to ring comes first."""
    rows = db.rows(
        f"""{_LOG} WHERE o.user_id = %(user_id)s AND NOT seen AND r.status <> 'cancelled' AND CASE o.status
                WHEN 'waiting' THEN NOT snoozed
                WHEN 'delivered' THEN coalesce(rang_at, fired_at) > %(since)s
                WHEN 'missed' THEN r.kind <> 'check_in' OR NOT EXISTS (
                    SELECT FROM reminder_occurrences later WHERE later.reminder_id = r.id AND later.due_at > o.due_at)
                END
            ORDER BY coalesce(rang_at, fired_at) DESC, o.id LIMIT %(limit)s""",
        user_id=user_id,
        since=clock.now() - STILL_RINGING,
        limit=limit,
    )
    return [ReminderOccurrence(**row) for row in rows]


def mark_seen(db: Db, user_id: str, occurrence_id: str) -> bool:
    sql = "UPDATE reminder_occurrences SET seen = true WHERE id = %(id)s AND user_id = %(user_id)s"
    return db.run(sql, id=occurrence_id, user_id=user_id) > 0


def unanswered(db: Db, reminder_id: str, since: datetime, occurrence_id: str | None = None) -> Occurrence | None:
    """The occurrence that "done" or "snooze" is about: the named one, or else the latest, if nobody has closed it."""
    row = db.row(
        """SELECT * FROM reminder_occurrences WHERE reminder_id = %(reminder_id)s AND fired_at IS NOT NULL
           AND coalesce(id = %(id)s, fired_at >= %(since)s OR next_at IS NOT NULL)
           ORDER BY due_at DESC LIMIT 1 FOR UPDATE""",
        reminder_id=reminder_id,
        since=since,
        id=occurrence_id,
    )
    return Occurrence(**row) if row and row["status"] in ("delivered", "waiting", "missed") else None


def confirmed(tx: Db, occurrence_id: str) -> Occurrence | None:
    row = tx.row(
        "SELECT * FROM reminder_occurrences WHERE id = %(id)s AND status = 'done' FOR UPDATE", id=occurrence_id
    )
    return Occurrence(**row) if row else None


def delete(db: Db, occurrence_id: str) -> None:
    db.run("DELETE FROM reminder_occurrences WHERE id = %(id)s", id=occurrence_id)


def keep_text(db: Db, reminder: Reminder) -> None:
    """Before it is reworded: yesterday's dose was of yesterday's medicine. One that still rings takes the new words."""
    sql = """UPDATE reminder_occurrences SET former_text = %(text)s
             WHERE reminder_id = %(id)s AND former_text IS NULL AND next_at IS NULL"""
    db.run(sql, id=reminder.id, text=reminder.text)


def exists(db: Db, reminder_id: str, occurrence_id: str) -> bool:
    sql = "SELECT true FROM reminder_occurrences WHERE id = %(id)s AND reminder_id = %(reminder_id)s"
    return bool(db.value(sql, id=occurrence_id, reminder_id=reminder_id))


def latest_id(db: Db, reminder_id: str) -> str | None:
    sql = "SELECT id FROM reminder_occurrences WHERE reminder_id = %(id)s ORDER BY due_at DESC LIMIT 1"
    found: str | None = db.value(sql, id=reminder_id)
    return found


def due_ids(db: Db, now: datetime, limit: int) -> list[str]:
    """Those whose next step is due."""
    sql = "SELECT id FROM reminder_occurrences WHERE next_at <= %(now)s ORDER BY next_at LIMIT %(limit)s"
    return db.values(sql, now=now, limit=limit)


def is_anything_due(db: Db, now: datetime) -> bool:
    """A reminder, or an occurrence's next step."""
    sql = f"""SELECT EXISTS (SELECT FROM reminders WHERE {IS_DUE})
                  OR EXISTS (SELECT FROM reminder_occurrences WHERE next_at <= %(now)s)"""
    return bool(db.value(sql, now=now))


def lock_due(tx: Db, occurrence_id: str, now: datetime) -> tuple[Reminder, Occurrence] | None:
    """None if its step has been taken, or somebody else holds it."""
    row = tx.row(
        """SELECT r.*, to_jsonb(o) AS occurrence FROM reminders r JOIN reminder_occurrences o ON o.reminder_id = r.id
           WHERE o.id = %(id)s AND o.next_at <= %(now)s FOR UPDATE SKIP LOCKED""",
        id=occurrence_id,
        now=now,
    )
    return (Reminder(**row), Occurrence(**row["occurrence"])) if row else None


def has_spoken_since(db: Db, occurrence: Occurrence) -> bool:
    """Its person has said something, in a conversation of their own, since it rang."""
    sql = """SELECT true FROM all_messages m JOIN conversations c ON c.id = m.session_id
             WHERE m.user_id = %(id)s AND m.created_at >= %(since)s AND role = 'user' AND c.private LIMIT 1"""
    return bool(db.value(sql, id=occurrence.user_id, since=occurrence.fired_at))


def update(db: Db, occurrence_id: str, **changes: Unpack[Changes]) -> None:
    db.run(f"UPDATE reminder_occurrences SET {assignments(changes)} WHERE id = %(id)s", id=occurrence_id, **changes)


def add_alert(db: Db, occurrence_id: str, alert: Alert) -> None:
    sql = "UPDATE reminder_occurrences SET told = told || %(alert)s WHERE id = %(id)s"
    db.run(sql, id=occurrence_id, alert=alert.model_dump())


def put_off(db: Db, occurrence_id: str, until: datetime) -> None:
    """If its step is still due."""
    sql = "UPDATE reminder_occurrences SET next_at = %(until)s WHERE id = %(id)s AND next_at <= %(now)s"
    db.run(sql, id=occurrence_id, until=until, now=clock.now())


def move_snooze(db: Db, reminder_id: str, to: datetime) -> None:
    sql = """UPDATE reminder_occurrences SET next_at = %(to)s
             WHERE reminder_id = %(id)s AND snoozed AND next_at IS NOT NULL"""
    db.run(sql, id=reminder_id, to=to)


def stop_following(db: Db, reminder_id: str) -> None:
    sql = """UPDATE reminder_occurrences SET next_at = NULL, status = 'cancelled'
             WHERE reminder_id = %(id)s AND next_at IS NOT NULL"""
    db.run(sql, id=reminder_id)


def take_back(db: Db, reminder_id: str, now: datetime, next_at: datetime) -> list[Occurrence]:
    """Returns those that rang before their time. Of them, only the ones that were confirmed stay in the log."""
    mine = "reminder_id = %(id)s AND fired_at > %(now)s"
    early = db.rows(f"SELECT * FROM reminder_occurrences WHERE {mine} AND due_at > %(now)s", id=reminder_id, now=now)
    db.run(
        f"DELETE FROM reminder_occurrences WHERE {mine} AND due_at > %(now)s AND status <> 'done'",
        id=reminder_id,
        now=now,
    )
    db.run(
        f"""UPDATE reminder_occurrences SET fired_at = %(now)s, rang_at = NULL, due_at = least(due_at, %(now)s),
                done_at = CASE WHEN done_at > %(now)s THEN %(now)s ELSE done_at END,
                next_at = CASE WHEN next_at > %(next_at)s THEN %(next_at)s ELSE next_at END
            WHERE {mine}""",
        id=reminder_id,
        now=now,
        next_at=next_at,
    )
    return [Occurrence(**row) for row in early]


def has_confirmed_since(db: Db, user_id: str, since: datetime) -> bool:
    sql = "SELECT true FROM reminder_occurrences WHERE user_id = %(id)s AND done_at > %(since)s LIMIT 1"
    return bool(db.value(sql, id=user_id, since=since))
