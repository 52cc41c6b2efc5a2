"""How each notification has fared at each address. One that is pending belongs to the job that will try it next."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from banyan.features.notifications.models import DeliveryStatus, Note, NotificationDelivery
from banyan.kernel.db import Db


@dataclass(frozen=True)
class Attempt:
    id: int
    number: int
    follows_interruption: bool
    """The attempt before it began, and never ended."""
    locale: str
    target_id: str | None
    target_kind: str | None
    sealed_address: str | None
    shown: dict[str, Any]
    """The notification's `id`, `kind`, `title`, `text`, `link`, `urgent` and `meta`."""


def add(db: Db, notes: Sequence[Note], contact_id: str | None) -> list[int]:
    """One for each of the person's own addresses, or for the contact's."""
    return db.values(
        """INSERT INTO notification_deliveries (notification_id, user_id, target_id, label)
           SELECT note.id, note.user_id, t.id, t.label
           FROM unnest(%(ids)s::uuid[], %(user_ids)s::uuid[]) note(id, user_id)
           JOIN notification_targets t ON t.user_id = note.user_id AND t.contact_id IS NOT DISTINCT FROM %(contact_id)s
           RETURNING id""",
        ids=[note.id for note in notes],
        user_ids=[note.person.id for note in notes],
        contact_id=contact_id,
    )


def add_for_chat_app(db: Db, notification_ids: Sequence[str], label: str, attempt: int) -> list[int]:
    return db.values(
        """INSERT INTO notification_deliveries (notification_id, user_id, label, attempts)
           SELECT id, user_id, %(label)s, %(attempt)s FROM notifications WHERE id = ANY(%(ids)s::uuid[])
           RETURNING id""",
        ids=list(notification_ids),
        label=label,
        attempt=attempt,
    )


def end_all_of_job(db: Db, job_id: str, status: DeliveryStatus, error: str | None = None) -> list[int]:
    sql = """UPDATE notification_deliveries SET status = %(status)s, error = coalesce(%(error)s, error), job_id = NULL,
                 next_at = NULL WHERE job_id = %(id)s RETURNING id"""
    return db.values(sql, id=job_id, status=status, error=error)


def assign(db: Db, ids: Sequence[int], job_id: str, at: datetime) -> None:
    sql = """UPDATE notification_deliveries SET status = 'pending', job_id = %(job_id)s, next_at = %(at)s
             WHERE id = ANY(%(ids)s)"""
    db.run(sql, ids=list(ids), job_id=job_id, at=at)


def move(db: Db, from_job_ids: Sequence[str], to_job_id: str) -> None:
    sql = "UPDATE notification_deliveries SET job_id = %(to)s WHERE job_id = ANY(%(ids)s::uuid[])"
    db.run(sql, ids=list(from_job_ids), to=to_job_id)


def count_of_job(db: Db, job_id: str) -> int:
    return int(db.value("SELECT count(*) FROM notification_deliveries WHERE job_id = %(id)s", id=job_id))


def ids_of_job(db: Db, job_id: str) -> list[int]:
    return db.values("SELECT id FROM notification_deliveries WHERE job_id = %(id)s ORDER BY id", id=job_id)


def begin_attempts(db: Db, job_id: str, most: int) -> list[Attempt]:
    rows = db.rows(
        """WITH chosen AS (SELECT id, attempts > 0 AND error IS NULL AS follows_interruption
                           FROM notification_deliveries WHERE job_id = %(job_id)s ORDER BY id LIMIT %(most)s),
           begun AS (UPDATE notification_deliveries d SET attempts = attempts + 1, error = NULL
                     FROM chosen WHERE d.id = chosen.id RETURNING d.*, follows_interruption)
           SELECT d.id, attempts AS number, follows_interruption, locale,
                  target_id, t.kind AS target_kind, t.sealed AS sealed_address,
                  jsonb_build_object('id', n.id, 'kind', n.kind, 'title', title, 'text', text, 'link', link,
                                     'urgent', urgent, 'meta', meta) AS shown
           FROM begun d JOIN notifications n ON n.id = d.notification_id JOIN people p ON p.id = n.user_id
           LEFT JOIN notification_targets t ON t.id = d.target_id ORDER BY d.id""",
        job_id=job_id,
        most=most,
    )
    return [Attempt(**row) for row in rows]


def end_attempts(db: Db, ids: Sequence[int], status: DeliveryStatus, error: str | None = None) -> None:
    """One that is still pending must be given to another job in the same transaction."""
    db.run(
        """UPDATE notification_deliveries SET status = %(status)s, error = %(error)s, job_id = NULL, next_at = NULL
           WHERE id = ANY(%(ids)s)""",
        ids=list(ids),
        status=status,
        error=error,
    )


def retried_after(db: Db, at: datetime) -> list[int]:
    sql = "SELECT id FROM notification_deliveries WHERE job_id IS NOT NULL AND error IS NOT NULL AND next_at > %(at)s"
    return db.values(sql, at=at)


def job_under_way(db: Db, notification_id: str, at: datetime) -> str | None:
    """The job that is trying an address of this notification's, or was due to by then."""
    job_id: str | None = db.value(
        """SELECT job_id FROM notification_deliveries
           WHERE notification_id = %(id)s AND error IS NULL AND next_at <= %(at)s LIMIT 1""",
        id=notification_id,
        at=at,
    )
    return job_id


def of_notification(db: Db, notification_id: str) -> list[NotificationDelivery]:
    sql = "SELECT * FROM notification_deliveries WHERE notification_id = %(id)s ORDER BY id"
    return [NotificationDelivery(**row) for row in db.rows(sql, id=notification_id)]
