from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from banyan.features.family.models import Details, RequestKind, StoredRequest
from banyan.features.notifications.store.addresses import HAS_CONTACTS
from banyan.kernel import clock
from banyan.kernel.db import Db
from banyan.kernel.ids import new_id
from banyan.kernel.person import Person
from banyan.kernel.preload import Preload
from banyan.kernel.retention import Retention

HAS_FAMILY = Preload(
    f"SELECT {HAS_CONTACTS} OR EXISTS (SELECT FROM people WHERE household_id = %(household_id)s AND id <> %(user_id)s)",
    bool,
)
# The answer to a consent stays, so that it is asked for only once.
RETENTION = Retention("care_requests", timedelta(days=30), where="state <> 'open' AND details <> '{}'")
ACCESS_RETENTION = Retention("care_requests", timedelta(days=7), where="kind = 'access'")


@dataclass(frozen=True)
class UsedPairing:
    user_id: str
    sign_in_id: str
    """The one that made the link."""


def replace_pairing(db: Db, user_id: str, sign_in_id: str, code_hash: str, expires_at: datetime) -> None:
    db.run(
        """INSERT INTO pairings VALUES (%(user_id)s, %(sign_in_id)s, %(hash)s, %(expires_at)s)
           ON CONFLICT (user_id) DO UPDATE SET sign_in_id = excluded.sign_in_id, code_hash = excluded.code_hash,
               expires_at = excluded.expires_at""",
        user_id=user_id,
        sign_in_id=sign_in_id,
        hash=code_hash,
        expires_at=expires_at,
    )


def lock_pairing(tx: Db, code_hash: str) -> UsedPairing | None:
    sql = "SELECT user_id, sign_in_id FROM pairings WHERE code_hash = %(hash)s AND expires_at > %(now)s FOR UPDATE"
    row = tx.row(sql, hash=code_hash, now=clock.now())
    return UsedPairing(**row) if row else None


def delete_pairing(db: Db, user_id: str) -> None:
    db.run("DELETE FROM pairings WHERE user_id = %(id)s", id=user_id)


def has_talked(db: Db, user_id: str, since: datetime | None = None) -> bool:
    sql = """SELECT true FROM all_messages m JOIN conversations c ON c.id = m.session_id AND c.private
             WHERE m.user_id = %(id)s AND role = 'user' AND coalesce(m.created_at > %(since)s, true) LIMIT 1"""
    return bool(db.value(sql, id=user_id, since=since))


def days_talked(db: Db, person: Person, since: date) -> list[date]:
    """In private, and by the person's own calendar."""
    return db.values(
        """SELECT DISTINCT (m.created_at AT TIME ZONE %(zone)s)::date
           FROM all_messages m JOIN conversations c ON c.id = m.session_id AND c.private
           WHERE m.user_id = %(user_id)s AND role = 'user' AND turn_id IS NOT NULL AND m.created_at >= %(since)s""",
        user_id=person.id,
        zone=person.timezone,
        since=datetime.combine(since, time(), person.zone),
    )


def add_request(db: Db, user_id: str, contact_id: str, kind: RequestKind, details: Details) -> bool:
    """False if the same is waiting, or it is a consent that was asked for before."""
    return bool(
        db.run(
            """INSERT INTO care_requests (id, user_id, contact_id, kind, details, created_at)
               SELECT %(id)s, %(user_id)s, %(contact_id)s, %(kind)s, %(details)s, %(now)s
               WHERE NOT EXISTS (SELECT FROM care_requests WHERE user_id = %(user_id)s AND contact_id = %(contact_id)s
                                   AND kind = %(kind)s AND details = %(details)s AND state = 'open')
               ON CONFLICT DO NOTHING""",
            id=new_id(),
            user_id=user_id,
            contact_id=contact_id,
            kind=kind,
            details=details.model_dump(mode="json", exclude_defaults=True),
            now=clock.now(),
        )
    )


def record_consent(db: Db, user_id: str, contact_id: str, kind: RequestKind, agreed: bool) -> None:
    """However it was given or withdrawn, it is not asked for again."""
    db.run(
        """INSERT INTO care_requests (id, user_id, contact_id, kind, state, created_at)
           VALUES (%(id)s, %(user_id)s, %(contact_id)s, %(kind)s, %(state)s, %(now)s)
           ON CONFLICT (contact_id, kind) WHERE details = '{}' DO UPDATE SET state = excluded.state""",
        id=new_id(),
        user_id=user_id,
        contact_id=contact_id,
        kind=kind,
        state="accepted" if agreed else "declined",
        now=clock.now(),
    )


def open_requests(db: Db, user_id: str) -> list[StoredRequest]:
    """In the order in which they are asked."""
    sql = """SELECT * FROM care_requests WHERE user_id = %(id)s AND state = 'open'
             ORDER BY kind <> 'access', created_at, id"""
    return [StoredRequest(**row) for row in db.rows(sql, id=user_id)]


def requests_through(db: Db, user_id: str, contact_ids: Sequence[str]) -> list[StoredRequest]:
    sql = """SELECT * FROM care_requests WHERE user_id = %(user_id)s AND contact_id = ANY(%(ids)s::uuid[])
             ORDER BY created_at, id"""
    return [StoredRequest(**row) for row in db.rows(sql, user_id=user_id, ids=list(contact_ids))]


def lock_request(tx: Db, user_id: str, request_id: str) -> StoredRequest | None:
    sql = "SELECT * FROM care_requests WHERE id = %(id)s AND user_id = %(user_id)s FOR UPDATE"
    row = tx.row(sql, id=request_id, user_id=user_id)
    return StoredRequest(**row) if row else None


def mark_asked(db: Db, request_id: str) -> None:
    db.run("UPDATE care_requests SET asked_at = %(now)s WHERE id = %(id)s", id=request_id, now=clock.now())


def mark_unasked(db: Db, user_id: str) -> None:
    db.run("UPDATE care_requests SET asked_at = NULL WHERE user_id = %(id)s AND state = 'open'", id=user_id)


def delete_access_requests(db: Db, contact_id: str) -> None:
    db.run("DELETE FROM care_requests WHERE contact_id = %(id)s AND kind = 'access'", id=contact_id)


def settle(db: Db, request_id: str, agreed: bool) -> None:
    state = "accepted" if agreed else "declined"
    db.run("UPDATE care_requests SET state = %(state)s WHERE id = %(id)s", id=request_id, state=state)


def delete_open(db: Db, contact_ids: Sequence[str], request_id: str) -> bool:
    """Not a consent: its question stands until the person has answered it."""
    sql = """DELETE FROM care_requests
             WHERE id = %(id)s AND contact_id = ANY(%(ids)s::uuid[]) AND state = 'open' AND details <> '{}'"""
    return db.run(sql, id=request_id, ids=list(contact_ids)) > 0
