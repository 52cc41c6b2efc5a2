from collections.abc import Sequence
from datetime import datetime, timedelta

from banyan.features.health.models import HealthLimit, StoredReading
from banyan.kernel.db import Db, cursor_params


def lock(tx: Db, user_id: str) -> None:
    tx.run("SELECT pg_advisory_xact_lock(hashtext(%(name)s))", name=f"health {user_id}")


def add(db: Db, reading: StoredReading) -> None:
    db.run(
        """INSERT INTO health_readings (id, user_id, kind, figures, unit, text, at, message_id)
           VALUES (%(id)s, %(user_id)s, %(kind)s, %(figures)s::float8[], %(unit)s, %(text)s, %(at)s, %(message_id)s)""",
        **reading.model_dump(),
    )


def from_an_earlier_attempt(db: Db, reading: StoredReading) -> StoredReading | None:
    """A message's readings are timed from the message, so the same figures at another time are another day's."""
    sql = """SELECT * FROM health_readings WHERE id = %(id)s OR (message_id, at, kind, text, figures)
               = (%(message_id)s, %(at)s, %(kind)s, %(text)s, %(figures)s::float8[])"""
    return StoredReading(**row) if (row := db.row(sql, **reading.model_dump())) else None


def latest_like(db: Db, reading: StoredReading, within: timedelta) -> StoredReading | None:
    """Of its kind, or of that symptom, around its time."""
    sql = """SELECT * FROM health_readings WHERE user_id = %(user_id)s AND at BETWEEN %(since)s AND %(until)s
               AND kind = %(kind)s AND (kind <> 'symptom' OR text = %(text)s) ORDER BY at DESC, id DESC LIMIT 1"""
    row = db.row(sql, **reading.model_dump(), since=reading.at - within, until=reading.at + within)
    return StoredReading(**row) if row else None


def by_ids(db: Db, user_id: str, ids: Sequence[str]) -> list[StoredReading]:
    sql = "SELECT * FROM health_readings WHERE user_id = %(user_id)s AND id = ANY(%(ids)s::uuid[]) ORDER BY id"
    return [StoredReading(**row) for row in db.rows(sql, user_id=user_id, ids=list(ids))]


def listing(db: Db, user_id: str, since: datetime | None, limit: int, cursor: str | None = None) -> list[StoredReading]:
    """Newest first."""
    rows = db.rows(
        """SELECT * FROM health_readings WHERE user_id = %(user_id)s AND coalesce(at >= %(since)s, true)
             AND coalesce((at, id) < (%(cursor_at)s, %(cursor_id)s), true) ORDER BY at DESC, id DESC LIMIT %(limit)s""",
        user_id=user_id,
        since=since,
        limit=limit,
        **cursor_params(cursor),
    )
    return [StoredReading(**row) for row in rows]


def days_with(db: Db, reading: StoredReading, since: datetime, zone: str) -> int:
    sql = """SELECT count(DISTINCT (at AT TIME ZONE %(zone)s)::date) FROM health_readings
             WHERE user_id = %(user_id)s AND kind = 'symptom' AND text = %(text)s AND at >= %(since)s"""
    return int(db.value(sql, user_id=reading.user_id, text=reading.text, since=since, zone=zone))


def mark_told(db: Db, reading: StoredReading, unless_since: datetime) -> bool:
    """False if the family has heard of this symptom since then."""
    sql = """UPDATE health_readings SET told = true WHERE id = %(id)s AND NOT EXISTS (SELECT FROM health_readings
                 WHERE user_id = %(user_id)s AND kind = 'symptom' AND text = %(text)s AND told AND at >= %(since)s)"""
    return bool(db.run(sql, id=reading.id, user_id=reading.user_id, text=reading.text, since=unless_since))


def mark_alerted(db: Db, ids: Sequence[str], contact_id: str) -> None:
    sql = "UPDATE health_readings SET alerted = alerted || %(contact_id)s::uuid WHERE id = ANY(%(ids)s::uuid[])"
    db.run(sql, ids=list(ids), contact_id=contact_id)


def delete(db: Db, user_id: str, ids: Sequence[str]) -> list[StoredReading]:
    sql = "DELETE FROM health_readings WHERE user_id = %(user_id)s AND id = ANY(%(ids)s::uuid[]) RETURNING *"
    return [StoredReading(**row) for row in db.rows(sql, user_id=user_id, ids=list(ids))]


def delete_said(db: Db, user_id: str, message_ids: Sequence[str] | None) -> list[StoredReading]:
    """Those that came from these messages, or from any."""
    sql = """DELETE FROM health_readings WHERE user_id = %(user_id)s AND message_id IS NOT NULL
               AND coalesce(message_id = ANY(%(ids)s::uuid[]), true) RETURNING *"""
    rows = db.rows(sql, user_id=user_id, ids=None if message_ids is None else list(message_ids))
    return [StoredReading(**row) for row in rows]


def remembered(db: Db, message_id: str) -> tuple[str, datetime] | None:
    """A message's text and time. None once it is forgotten, and while memory is paused."""
    row = db.row("SELECT text, created_at FROM remembered_messages WHERE id = %(id)s", id=message_id)
    return (row["text"], row["created_at"]) if row else None


def limits(db: Db, user_id: str) -> list[HealthLimit]:
    rows = db.rows("SELECT * FROM health_limits WHERE user_id = %(id)s ORDER BY measure", id=user_id)
    return [HealthLimit(**row) for row in rows]


def replace_limits(tx: Db, user_id: str, wanted: Sequence[HealthLimit]) -> None:
    tx.run("DELETE FROM health_limits WHERE user_id = %(id)s", id=user_id)
    for limit in wanted:
        sql = "INSERT INTO health_limits VALUES (%(user_id)s, %(measure)s, %(unit)s, %(low)s, %(high)s)"
        tx.run(sql, user_id=user_id, **limit.model_dump())


def has_any(db: Db, user_id: str) -> bool:
    return bool(db.value("SELECT true FROM health_readings WHERE user_id = %(id)s LIMIT 1", id=user_id))
