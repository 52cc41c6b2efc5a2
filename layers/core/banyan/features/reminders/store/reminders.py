from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal, TypedDict, Unpack

from pydantic import BaseModel

from banyan.features.reminders.models import Reminder, ReminderCare, Status
from banyan.kernel import clock
from banyan.kernel.db import Db, Row, assignments, cursor_params
from banyan.kernel.errors import found
from banyan.kernel.person import Person, person_json
from banyan.kernel.retention import Retention
from banyan.language.time.repeat import Repeat

Shelf = Literal["open", "closed", "all"]

KEPT = timedelta(days=366)
RETENTION = Retention("reminders", KEPT, "greatest(due_at, updated_at)", where="status NOT IN ('scheduled', 'paused')")

IS_DUE = "status = 'scheduled' AND due_at <= %(now)s"
MINE = "(r.user_id = %(user_id)s OR r.set_by = %(user_id)s)"
_WAITING = "EXISTS (SELECT FROM reminder_occurrences o WHERE o.reminder_id = r.id AND o.next_at IS NOT NULL)"
_COLUMNS = """r.*, (SELECT min(next_at) FROM reminder_occurrences o WHERE o.reminder_id = r.id AND snoozed)
    AS snoozed_until"""
_OPEN = f"(r.status IN ('scheduled', 'paused') OR {_WAITING})"
_SHELVES = {"open": _OPEN, "closed": f"NOT {_OPEN}", "all": "true"}


class Changes(TypedDict, total=False):
    text: str
    due_at: datetime
    status: Status
    repeat: Repeat | None
    care: ReminderCare | None


@dataclass(frozen=True)
class Due:
    reminder: Reminder
    person: Person
    is_disabled: bool


def insert(db: Db, reminder: Reminder) -> None:
    db.run(
        """INSERT INTO reminders (id, user_id, set_by, kind, text, due_at, status, repeat, care,
               session_id, manner, updated_at)
           VALUES (%(id)s, %(user_id)s, %(set_by)s, %(kind)s, %(text)s, %(due_at)s, %(status)s, %(repeat)s, %(care)s,
                   %(session_id)s, %(manner)s, %(updated_at)s)""",
        **reminder.model_dump(mode="json"),
        manner=reminder.manner,
    )


def get(db: Db, user_id: str, reminder_id: str) -> Reminder:
    """Within a transaction it is locked, so that it cannot fire meanwhile."""
    row = db.row(
        f"SELECT {_COLUMNS} FROM reminders r WHERE id = %(id)s AND {MINE} FOR UPDATE", id=reminder_id, user_id=user_id
    )
    return Reminder(**found(row, "reminder"))


def is_waiting(db: Db, reminder_id: str) -> bool:
    """It has rung, and is snoozed or not yet acknowledged."""
    return bool(db.value(f"SELECT {_WAITING} FROM reminders r WHERE id = %(id)s", id=reminder_id))


def update(db: Db, reminder_id: str, **changes: Unpack[Changes]) -> Reminder:
    columns = {
        name: new.model_dump(mode="json") if isinstance(new, BaseModel) else new for name, new in changes.items()
    }
    columns["updated_at"] = clock.now()
    row = db.row(
        f"UPDATE reminders r SET {assignments(columns)} WHERE id = %(id)s RETURNING {_COLUMNS}",
        id=reminder_id,
        **columns,
    )
    return Reminder(**found(row, "reminder"))


def listing(db: Db, user_id: str, shelf: Shelf, cursor: str | None, limit: int) -> list[Row]:
    """Soonest first, except that closed ones are latest first."""
    beyond, direction = ("<", "DESC") if shelf == "closed" else (">", "")
    return db.rows(
        f"""SELECT {_COLUMNS}, {_WAITING} AS waiting, (SELECT timezone FROM people WHERE id = r.user_id) AS timezone
            FROM reminders r
            WHERE {MINE} AND {_SHELVES[shelf]}
              AND coalesce((due_at, id) {beyond} (%(cursor_at)s, %(cursor_id)s), true)
            ORDER BY due_at {direction}, id {direction} LIMIT %(limit)s""",
        user_id=user_id,
        **cursor_params(cursor),
        limit=limit,
    )


def own_open(db: Db, user_id: str) -> list[Reminder]:
    """Without those that the person set for others: "I took my pills" must never tick off a parent's dose."""
    sql = f"SELECT {_COLUMNS} FROM reminders r WHERE user_id = %(id)s AND {_OPEN} ORDER BY due_at, id"
    return [Reminder(**row) for row in db.rows(sql, id=user_id)]


def count_scheduled(db: Db, user_id: str) -> int:
    return int(db.value("SELECT count(*) FROM reminders WHERE user_id = %(id)s AND status = 'scheduled'", id=user_id))


def check_in(db: Db, user_id: str) -> Reminder | None:
    sql = "SELECT * FROM reminders WHERE user_id = %(id)s AND kind = 'check_in' AND status IN ('scheduled', 'paused')"
    row = db.row(sql, id=user_id)
    return Reminder(**row) if row else None


def touched_after(db: Db, moment: datetime, joined_by: datetime) -> list[Reminder]:
    """Those that were changed, or rang, later than that."""
    rows = db.rows(
        """SELECT r.* FROM reminders r JOIN people ON people.id = r.user_id
           WHERE people.created_at <= %(joined_by)s AND (r.updated_at > %(moment)s
               OR r.id IN (SELECT reminder_id FROM reminder_occurrences WHERE fired_at > %(moment)s))""",
        moment=moment,
        joined_by=joined_by,
    )
    return [Reminder(**row) for row in rows]


def due_ids(db: Db, now: datetime, limit: int) -> list[str]:
    return db.values(f"SELECT id FROM reminders WHERE {IS_DUE} ORDER BY due_at LIMIT %(limit)s", now=now, limit=limit)


def lock_due(tx: Db, ids: Sequence[str], now: datetime) -> list[Due]:
    """Those of them that are still due, and that nobody else holds."""
    rows = tx.rows(
        f"""SELECT r.*, {person_json("p")} AS person, p.disabled FROM reminders r JOIN people p ON p.id = r.user_id
            WHERE r.id = ANY(%(ids)s::uuid[]) AND {IS_DUE} ORDER BY due_at FOR UPDATE OF r SKIP LOCKED""",
        ids=list(ids),
        now=now,
    )
    return [Due(Reminder(**row), Person.of(row["person"]), row["disabled"]) for row in rows]


def put_off(db: Db, reminder_id: str, until: datetime) -> None:
    """If it is still due."""
    sql = "UPDATE reminders SET due_at = %(until)s WHERE id = %(id)s AND due_at <= %(now)s"
    db.run(sql, id=reminder_id, until=until, now=clock.now())


def move_if_unchanged(db: Db, reminder: Reminder, due: datetime) -> None:
    sql = "UPDATE reminders SET due_at = %(due)s WHERE id = %(id)s AND due_at = %(was)s"
    db.run(sql, id=reminder.id, due=due, was=reminder.due_at)


def set_for_others(db: Db, setter_id: str) -> list[tuple[Reminder, str]]:
    """Those that may still need answering, each with the name of the person that it is for."""
    rows = db.rows(
        """SELECT r.*, display_name FROM reminders r JOIN people ON people.id = user_id
           WHERE set_by = %(id)s AND user_id <> set_by AND status IN ('scheduled', 'paused', 'delivered')""",
        id=setter_id,
    )
    return [(Reminder(**row), row["display_name"]) for row in rows]


def change_setter(db: Db, reminder_id: str, setter_id: str, care: ReminderCare | None) -> None:
    sql = "UPDATE reminders SET set_by = %(setter_id)s, care = %(care)s WHERE id = %(id)s"
    db.run(sql, id=reminder_id, setter_id=setter_id, care=care and care.model_dump())


def untie(db: Db, user_id: str) -> None:
    """What they set for others, and others for them, belongs from now on only to the person that it is for."""
    db.run("UPDATE reminders SET set_by = NULL WHERE set_by <> user_id AND %(id)s IN (set_by, user_id)", id=user_id)
