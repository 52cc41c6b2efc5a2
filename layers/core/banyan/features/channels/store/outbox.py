"""What is to be said on a channel, and how that has fared."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from typing import Any

from pydantic import BaseModel

from banyan.features.channels.models import OutboxState
from banyan.features.channels.platforms.updates import Origin
from banyan.kernel import clock
from banyan.kernel.db import Db, Transaction
from banyan.kernel.ids import new_id
from banyan.kernel.retention import Retention
from banyan.kernel.text import Phrase

RETENTION = Retention("channel_outbox", timedelta(days=30), where="state <> 'draft'")


@dataclass(frozen=True)
class NewEntry:
    kind: str
    text: str
    origin: Origin | None = None
    urgent: bool = False
    state: OutboxState = "queued"
    draft_position: int | None = None
    """Where a draft stands in the room's conversation."""
    audio: bytes | None = None
    """Of a voice message. It is kept only until the entry is settled."""
    audio_ms: int = 0


class Entry(BaseModel):
    id: str
    room_id: str | None
    kind: str
    text: str
    origin: Origin | None
    urgent: bool
    state: OutboxState
    error: Phrase | None
    draft_position: int | None
    audio: bytes | None
    audio_ms: int
    errand: dict[str, Any] | None
    """Once it counts as delivered: what `notes` needs, should the platform still report a failure."""
    created_at: datetime


@dataclass(frozen=True)
class Progress:
    """How the answer to one line stands."""

    is_with_staff: bool = False
    is_being_written: bool = False
    states: Sequence[OutboxState] = ()


def add(db: Db, channel_id: str, room_id: str | None, new: NewEntry) -> str:
    db.run(
        """INSERT INTO channel_outbox (id, channel_id, room_id, kind, text, origin, urgent, state, draft_position,
                                       audio, audio_ms, created_at)
           VALUES (%(id)s, %(channel_id)s, %(room_id)s, %(kind)s, %(text)s, %(origin)s, %(urgent)s, %(state)s,
                   %(draft_position)s, %(audio)s, %(audio_ms)s, %(now)s)""",
        **vars(new) | {"origin": new.origin and new.origin.model_dump()},
        id=(entry_id := new_id()),
        channel_id=channel_id,
        room_id=room_id,
        now=clock.now(),
    )
    return entry_id


def get(db: Db, entry_id: str) -> Entry | None:
    """Within a transaction it is locked, so that a receipt comes before or after what is decided from it."""
    lock = "FOR NO KEY UPDATE" if isinstance(db, Transaction) else ""
    row = db.row(f"SELECT * FROM channel_outbox WHERE id = %(id)s {lock}", id=entry_id)
    return Entry(**row) if row else None


def of_room(db: Db, room_id: str) -> list[Entry]:
    return [Entry(**row) for row in db.rows("SELECT * FROM channel_outbox WHERE room_id = %(id)s", id=room_id)]


def unsent(db: Db, room_id: str, before: str | None, limit: int) -> list[Entry]:
    rows = db.rows(
        """SELECT * FROM channel_outbox WHERE room_id = %(id)s AND state <> 'sent' AND coalesce(id < %(before)s, true)
           ORDER BY id DESC LIMIT %(limit)s""",
        id=room_id,
        before=before,
        limit=limit,
    )
    return [Entry(**row) for row in rows]


def next_queued(db: Db, room_id: str) -> Entry | None:
    sql = "SELECT * FROM channel_outbox WHERE room_id = %(id)s AND state = 'queued' ORDER BY urgent DESC, id LIMIT 1"
    row = db.row(sql, id=room_id)
    return Entry(**row) if row else None


def progress(db: Db, channel_id: str, room_key: str, line_id: str) -> Progress:
    row = db.row(
        """SELECT coalesce(paused_until > %(now)s, false) AS is_with_staff,
                  ARRAY(SELECT state FROM channel_outbox
                        WHERE room_id = r.id AND origin ->> 'id' = %(line_id)s) AS states,
                  EXISTS (SELECT FROM all_turns t JOIN all_messages m ON m.id = t.message_id
                          WHERE t.session_id = r.session_id AND t.status = 'open'
                            AND m.meta #>> '{origin,id}' = %(line_id)s) AS is_being_written
           FROM rooms r WHERE channel_id = %(channel_id)s AND key = %(key)s""",
        channel_id=channel_id,
        key=room_key,
        line_id=line_id,
        now=clock.now(),
    )
    return Progress(**row or {})


def mark_leaving(db: Db, entry_id: str) -> Entry | None:
    """None if it is no longer queued."""
    sql = "UPDATE channel_outbox SET state = 'unconfirmed' WHERE id = %(id)s AND state = 'queued' RETURNING *"
    row = db.row(sql, id=entry_id)
    return Entry(**row) if row else None


def take_along(db: Db, leaving: Entry, most_bytes: int) -> list[str]:
    """The texts of the room's other urgent notifications, as far as they fit. They are settled with `leaving`."""
    return db.values(
        """WITH waiting AS (SELECT id, sum(octet_length(text) + 1) OVER (ORDER BY id) AS size FROM channel_outbox
                WHERE room_id = %(room_id)s AND state = 'queued' AND kind = 'text' AND urgent AND origin IS NULL),
           taken AS (UPDATE channel_outbox o SET state = 'unconfirmed', sent_with = %(id)s FROM waiting
                WHERE o.id = waiting.id AND size <= %(room_left)s AND state = 'queued' RETURNING o.id, text)
           SELECT text FROM taken ORDER BY id""",
        id=leaving.id,
        room_id=leaving.room_id,
        room_left=most_bytes - len(leaving.text.encode()),
    )


def sent_as(db: Db, entry_id: str) -> list[str]:
    """The entry, and those that it took along."""
    return db.values("SELECT id FROM channel_outbox WHERE %(id)s IN (id, sent_with) ORDER BY id", id=entry_id)


def settle(
    db: Db, channel_id: str, entry_id: str, state: OutboxState, error: Phrase | None = None, line_id: str | None = None
) -> None:
    """A platform may take a message, and only later report that it failed."""
    sql = """UPDATE channel_outbox SET state = %(state)s, error = %(error)s, line_id = %(line_id)s,
                 audio = CASE WHEN %(state)s = 'queued' THEN audio END,
                 sent_with = CASE WHEN %(state)s <> 'queued' THEN sent_with END
             WHERE %(id)s IN (id, sent_with) AND channel_id = %(channel_id)s
               AND (state = 'unconfirmed' OR (state = 'sent' AND %(state)s = 'failed'))"""
    db.run(sql, id=entry_id, channel_id=channel_id, state=state, error=error and asdict(error), line_id=line_id)


def set_errand(db: Db, entry_ids: Sequence[str], errand: Mapping[str, Any] | None) -> None:
    sql = "UPDATE channel_outbox SET errand = %(errand)s WHERE id = ANY(%(ids)s::uuid[])"
    db.run(sql, ids=list(entry_ids), errand=errand and dict(errand))


def expire(db: Db, room_id: str, queued_by: datetime, urgent_queued_by: datetime) -> int:
    return db.run(
        """UPDATE channel_outbox SET state = 'expired', audio = NULL WHERE room_id = %(room_id)s AND state = 'queued'
           AND created_at <= CASE WHEN urgent THEN %(urgent_by)s ELSE %(by)s END""",
        room_id=room_id,
        by=queued_by,
        urgent_by=urgent_queued_by,
    )


def withdraw(db: Db, room_id: str, account: str | None, reason: Phrase) -> None:
    """What is queued for one account, or for all. Nothing urgent is withdrawn."""
    sql = """UPDATE channel_outbox SET state = 'expired', error = %(error)s, audio = NULL
             WHERE room_id = %(room_id)s AND state = 'queued' AND NOT urgent
               AND (%(account)s::text IS NULL OR origin ->> 'account' = %(account)s)"""
    db.run(sql, room_id=room_id, account=account, error=asdict(reason))


def give_up(db: Db, entry_ids: Sequence[str]) -> None:
    sql = "UPDATE channel_outbox SET state = 'expired' WHERE id = ANY(%(ids)s::uuid[]) AND state = 'queued'"
    db.run(sql, ids=list(entry_ids))


def draft_positions(db: Db, room_id: str) -> list[int]:
    return db.values("SELECT draft_position FROM channel_outbox WHERE room_id = %(id)s AND state = 'draft'", id=room_id)


def draft_position(db: Db, room_id: str, draft_id: str) -> int | None:
    sql = "SELECT draft_position FROM channel_outbox WHERE id = %(id)s AND room_id = %(room_id)s AND state = 'draft'"
    position: int | None = db.value(sql, id=draft_id, room_id=room_id)
    return position


def take_draft(db: Db, room_id: str, draft_id: str) -> Entry | None:
    sql = "DELETE FROM channel_outbox WHERE id = %(id)s AND room_id = %(room_id)s AND state = 'draft' RETURNING *"
    row = db.row(sql, id=draft_id, room_id=room_id)
    return Entry(**row) if row else None


def blank_origins(db: Db, entry_ids: Sequence[str]) -> None:
    sql = "UPDATE channel_outbox SET origin = origin || %(blank)s WHERE id = ANY(%(ids)s::uuid[])"
    db.run(sql, ids=list(entry_ids), blank={"text": "", "quote": False})


def delete(db: Db, entry_ids: Sequence[str]) -> None:
    db.run("DELETE FROM channel_outbox WHERE id = ANY(%(ids)s::uuid[])", ids=list(entry_ids))
