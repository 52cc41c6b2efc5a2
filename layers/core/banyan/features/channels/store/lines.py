"""Lines as they come in: which have been seen, which wait for the rest of their burst, and which one is quoted."""

from datetime import datetime, timedelta

from pydantic import BaseModel

from banyan.features.channels.platforms.updates import Origin, Quote
from banyan.features.channels.room import Room
from banyan.kernel import clock
from banyan.kernel.assessment import Assessment
from banyan.kernel.db import Db
from banyan.kernel.retention import Retention

# Longer than any platform goes on retrying.
SEEN_IDS = Retention("channel_events", timedelta(days=3), since="at")
_QUOTABLE_LINES = 1000


class Burst(BaseModel):
    """Lines from one speaker that will become one turn."""

    room_id: str
    customer_id: str
    lines: list[str]
    line_ids: list[str]
    quotes: list[Quote]
    origin: Origin
    """The last of them."""
    optional: bool
    """None of them called for an answer, so the model may stay silent."""
    opened_at: datetime
    reading: Assessment | None = None
    """Of its only line. Several are read again as one."""


def is_first(db: Db, channel_id: str, key: str) -> bool:
    sql = "INSERT INTO channel_events VALUES (%(channel_id)s, %(key)s, %(now)s) ON CONFLICT DO NOTHING"
    return db.run(sql, channel_id=channel_id, key=key, now=clock.now()) > 0


def has_burst(db: Db, room_id: str, customer_id: str) -> bool:
    sql = "SELECT true FROM channel_bursts WHERE room_id = %(room_id)s AND customer_id = %(customer_id)s"
    return bool(db.value(sql, room_id=room_id, customer_id=customer_id))


def extend_burst(db: Db, more: Burst) -> Burst:
    fields = more.model_dump()
    (row,) = db.rows(
        """INSERT INTO channel_bursts AS b (room_id, customer_id, lines, line_ids, quotes, origin, optional, opened_at,
                                            reading)
           VALUES (%(room_id)s, %(customer_id)s, %(lines)s, %(line_ids)s, %(quoted)s::jsonb -> 'all', %(origin)s,
                   %(optional)s, %(opened_at)s, %(reading)s)
           ON CONFLICT (room_id, customer_id) DO UPDATE
           SET lines = b.lines || excluded.lines, line_ids = b.line_ids || excluded.line_ids,
               quotes = b.quotes || excluded.quotes, origin = excluded.origin,
               optional = b.optional AND excluded.optional, reading = NULL
           RETURNING *""",
        **fields,
        quoted={"all": fields["quotes"]},
    )
    return Burst(**row)


def take_bursts(db: Db, room_id: str, customer_id: str | None) -> list[Burst]:
    """One speaker's, or everybody's."""
    sql = "DELETE FROM channel_bursts WHERE room_id = %(room_id)s AND coalesce(customer_id = %(id)s, true) RETURNING *"
    return [Burst(**row) for row in db.rows(sql, room_id=room_id, id=customer_id)]


def own_text(db: Db, room: Room, line_id: str) -> str | None:
    """What we sent, by the platform's id for it."""
    sql = "SELECT text FROM channel_outbox WHERE room_id = %(room_id)s AND line_id = %(line_id)s AND kind = 'text'"
    text: str | None = db.value(sql, room_id=room.id, line_id=line_id)
    return text


def as_quote(db: Db, room: Room, line_id: str) -> Quote | None:
    """What somebody else said, by the platform's id for it."""
    row = db.row(
        """SELECT meta #>> '{origin,account}' AS account, speaker AS name, text FROM all_messages
           WHERE session_id = %(session_id)s AND meta -> 'line_ids' ? %(line_id)s
             AND position > (SELECT last_position - %(most)s FROM conversations WHERE id = %(session_id)s)
           LIMIT 1""",
        session_id=room.session_id,
        line_id=line_id,
        most=_QUOTABLE_LINES,
    )
    return Quote(**row) if row else None
