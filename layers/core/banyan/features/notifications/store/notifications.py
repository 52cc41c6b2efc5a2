"""The notification centre."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta

from banyan.features.accounts.store.connections import connections_of
from banyan.features.notifications.models import Note, Notification, Outcome
from banyan.kernel import clock
from banyan.kernel.db import NO_FLUSH, Db
from banyan.kernel.errors import found
from banyan.kernel.retention import Retention

RETENTION = Retention("notifications", timedelta(days=90))

_OUTCOME = """(SELECT CASE
        WHEN n.shown OR (n.read_at IS NOT NULL AND n.sent_to IS NULL) OR bool_or(status = 'delivered') THEN 'delivered'
        WHEN bool_or(status = 'pending') THEN 'pending'
        WHEN count(*) > 0 OR n.sent_to IS NOT NULL THEN 'failed'
        ELSE 'unseen' END
    FROM notification_deliveries WHERE notification_id = n.id)"""
_SELECT = f"""SELECT n.*, {_OUTCOME} AS outcome,
    ARRAY(SELECT to_jsonb(d) FROM notification_deliveries d WHERE notification_id = n.id ORDER BY d.id) AS deliveries
    FROM notifications n WHERE user_id = %(user_id)s"""


@dataclass
class Recipient:
    id: str
    quiet_start: time | None
    quiet_end: time | None
    latest_session_id: str | None
    is_private: Mapping[str, bool]
    """By id, for those of the conversations that the notes name which are still there."""
    is_reachable: bool
    """They have a page open, or an address of their own."""


def recipients(db: Db, notes: Sequence[Note]) -> dict[str, Recipient]:
    rows = db.rows(
        f"""SELECT person.id, quiet_start, quiet_end,
                  cardinality({connections_of("person.id")}) > 0 OR EXISTS (SELECT FROM notification_targets t
                      WHERE t.user_id = person.id AND t.contact_id IS NULL) AS is_reachable,
                  (SELECT c.id FROM conversations c WHERE c.user_id = person.id AND real_life AND channel = 'web'
                   ORDER BY updated_at DESC LIMIT 1) AS latest_session_id,
                  (SELECT coalesce(jsonb_object_agg(c.id, private), '{{}}') FROM conversations c
                   WHERE c.user_id = person.id AND c.id = ANY(%(session_ids)s::uuid[])
                     AND mode <> 'story') AS is_private
           FROM unnest(%(ids)s::uuid[]) person(id) LEFT JOIN notification_settings ON user_id = person.id""",
        ids=list({note.person.id for note in notes}),
        session_ids=list({note.session_id for note in notes if note.session_id}),
    )
    return {row["id"]: Recipient(**row) for row in rows}


def open_pages(db: Db, notes: Sequence[Note]) -> dict[str, list[str]]:
    """The sockets of the notes' people, by person."""
    rows = db.rows(
        f"SELECT person.id, {connections_of('person.id')} AS sockets FROM unnest(%(ids)s::uuid[]) person(id)",
        ids=list({note.person.id for note in notes}),
    )
    return {row["id"]: row["sockets"] for row in rows}


def add(db: Db, notes: Sequence[Note], sent_to: str | None) -> set[str]:
    """Returns the ids of those whose key was new."""
    columns = ("id", "kind", "title", "text", "link", "urgent", "key", "meta")
    listed = [{"user_id": note.person.id} | {name: getattr(note, name) for name in columns} for note in notes]
    added = db.values(
        """INSERT INTO notifications (id, user_id, kind, title, text, link, urgent, key, meta, sent_to, created_at)
           SELECT id, user_id, kind, title, text, link, urgent, key, meta, %(sent_to)s, %(now)s
           FROM jsonb_populate_recordset(NULL::notifications, %(listed)s -> 'all')
           ON CONFLICT (user_id, key) DO NOTHING RETURNING id""",
        listed={"all": listed},
        sent_to=sent_to,
        now=clock.now(),
    )
    return set(added)


def id_by_key(db: Db, note: Note) -> str:
    sql = "SELECT id FROM notifications WHERE user_id = %(user_id)s AND key = %(key)s"
    return str(db.value(sql, user_id=note.person.id, key=note.key))


def outcome_of(id_sql: str) -> str:
    """SQL for how a notification has fared: one row with the column `outcome`, or none if it was deleted."""
    return f"(SELECT {_OUTCOME} AS outcome FROM notifications n WHERE n.id = {id_sql})"


def outcome(db: Db, notification_id: str) -> Outcome:
    known: Outcome | None = db.value(f"SELECT {outcome_of('%(id)s')}", id=notification_id)
    return known or "failed"


def keys_not_failed(db: Db, user_id: str, since: datetime) -> list[str]:
    sql = f"""SELECT key FROM notifications n
              WHERE user_id = %(id)s AND created_at > %(since)s AND key IS NOT NULL AND {_OUTCOME} <> 'failed'"""
    return db.values(sql, id=user_id, since=since)


def asked_about_a_dose(db: Db, user_id: str, since: datetime) -> bool:
    sql = "SELECT true FROM notifications WHERE user_id = %(id)s AND created_at >= %(since)s AND meta @> %(dose)s"
    return bool(db.value(sql, id=user_id, since=since, dose={"dose": True}))


def get(db: Db, user_id: str, notification_id: str) -> Notification:
    row = db.row(f"{_SELECT} AND id = %(id)s", user_id=user_id, id=notification_id)
    return Notification(**found(row, "notification"))


def by_ids(db: Db, user_id: str, ids: Sequence[str]) -> list[Notification]:
    sql = f"{_SELECT} AND id = ANY(%(ids)s::uuid[]) ORDER BY id"
    return [Notification(**row) for row in db.rows(sql, user_id=user_id, ids=list(ids))]


def undelivered(db: Db, user_id: str, since: datetime, limit: int) -> dict[str, str]:
    """The kinds, by id, of the latest that reached them by no way, and have had no second go in a chat app."""
    rows = db.rows(
        f"""SELECT id, kind FROM notifications n
            WHERE user_id = %(user_id)s AND created_at > %(since)s AND sent_to IS NULL AND {_OUTCOME} = 'failed'
              AND NOT EXISTS (SELECT FROM notification_deliveries
                              WHERE notification_id = n.id AND target_id IS NULL AND attempts > 1)
            ORDER BY id DESC LIMIT %(limit)s""",
        user_id=user_id,
        since=since,
        limit=limit,
    )
    return {row["id"]: row["kind"] for row in rows}


def listing(db: Db, user_id: str, before: str | None, limit: int) -> list[Notification]:
    sql = f"{_SELECT} AND coalesce(id < %(before)s, true) ORDER BY id DESC LIMIT %(limit)s"
    return [Notification(**row) for row in db.rows(sql, user_id=user_id, before=before, limit=limit)]


def unread(db: Db, user_id: str) -> int:
    sql = "SELECT count(*) FROM notifications WHERE user_id = %(id)s AND read_at IS NULL AND sent_to IS NULL"
    return int(db.value(sql, id=user_id))


def add_meta(db: Db, notification_id: str, meta: Mapping[str, object]) -> None:
    db.run("UPDATE notifications SET meta = meta || %(meta)s WHERE id = %(id)s", id=notification_id, meta=dict(meta))


def mark_shown(db: Db, ids: Sequence[str]) -> None:
    db.run(f"UPDATE notifications SET shown = true WHERE id = ANY(%(ids)s::uuid[]) AND {NO_FLUSH}", ids=list(ids))


def mark_read(db: Db, user_id: str, notification_id: str | None = None) -> None:
    db.run(
        """UPDATE notifications SET read_at = %(now)s
           WHERE user_id = %(user_id)s AND read_at IS NULL AND coalesce(id = %(id)s, true)""",
        user_id=user_id,
        id=notification_id,
        now=clock.now(),
    )


def delete(db: Db, user_id: str, notification_id: str) -> None:
    sql = "DELETE FROM notifications WHERE id = %(id)s AND user_id = %(user_id)s"
    found(db.run(sql, id=notification_id, user_id=user_id), "notification")


def delete_all(db: Db, ids: Sequence[str]) -> None:
    db.run("DELETE FROM notifications WHERE id = ANY(%(ids)s::uuid[])", ids=list(ids))


def delete_linked(db: Db, links: Sequence[str]) -> None:
    """Everyone's, about pages whose contents have been forgotten."""
    db.run("DELETE FROM notifications WHERE link = ANY(%(links)s)", links=list(links))
