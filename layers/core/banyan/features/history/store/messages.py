"""Reading and changing messages, and adding one outside a turn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from banyan.features.history.models import Message, MessageRole, ReplyStatus
from banyan.features.history.store.sessions import TITLE_SOURCE_LENGTH
from banyan.kernel import clock
from banyan.kernel.db import Db
from banyan.kernel.errors import found
from banyan.kernel.ids import new_id
from banyan.language.terms import tsvector

_END = 2**31 - 1
"""Beyond every position."""
_STORED = "id, session_id, user_id, position, role, speaker, text, status, turn_id, meta, created_at"


@dataclass(frozen=True)
class StoredMessage:
    id: str
    session_id: str
    user_id: str
    position: int
    role: MessageRole
    speaker: str | None
    text: str
    status: ReplyStatus
    turn_id: str | None
    meta: Mapping[str, Any]
    created_at: datetime


@dataclass(frozen=True)
class NewMessage:
    role: MessageRole
    text: str
    meta: Mapping[str, object]
    speaker: str | None = None
    id: str = field(default_factory=new_id)


def append(
    db: Db,
    user_id: str,
    session_id: str,
    role: MessageRole,
    text: str,
    meta: Mapping[str, object] | None = None,
    speaker: str | None = None,
) -> str:
    """Add a greeting, a reminder or a notice at the end of a conversation. Notices stay out of the prompt."""
    message = NewMessage(role, text, dict(meta or {}), speaker)
    append_all(db, user_id, session_id, [message])
    return message.id


def append_all(db: Db, user_id: str, session_id: str, new: Sequence[NewMessage]) -> None:
    listed = [
        vars(each) | {"position": number, "terms": "" if each.role == "notice" else tsvector(each.text)}
        for number, each in enumerate(new, 1)
    ]
    added = db.run(
        """WITH session AS (UPDATE sessions SET last_position = last_position + %(count)s, updated_at = %(now)s
                            WHERE id = %(session_id)s AND user_id = %(user_id)s RETURNING *)
           INSERT INTO messages (id, session_id, user_id, position, role, speaker, text, meta, terms, created_at)
           SELECT m.id, s.id, s.user_id, last_position - %(count)s + m.position, m.role, m.speaker, m.text, m.meta,
                  m.terms, %(now)s
           FROM session s, jsonb_populate_recordset(NULL::messages, %(listed)s -> 'all') m""",
        session_id=session_id,
        user_id=user_id,
        count=len(new),
        listed={"all": listed},
        now=clock.now(),
    )
    found(added, "conversation")


def add_meta(db: Db, message_id: str, meta: Mapping[str, object]) -> None:
    """Text under the key `for_model`, such as what a picture shows, follows the message into later prompts."""
    db.run("UPDATE messages SET meta = meta || %(meta)s WHERE id = %(id)s", id=message_id, meta=dict(meta))


def listing(db: Db, session_id: str, cursor: str | None, limit: int, newest_first: bool = False) -> list[Message]:
    beyond, direction, start = ("<", "DESC", _END) if newest_first else (">", "", 0)
    rows = db.rows(
        f"""SELECT m.id, m.position, role, speaker, text, meta, m.created_at, coalesce(t.id, turn_id) AS turn_id,
                   CASE WHEN t.id IS NULL THEN m.status ELSE 'pending' END AS status,
                   coalesce(parts, jsonb_build_array(jsonb_build_object('kind', 'chat', 'text', text))) AS parts,
                   shown_alternative, CASE WHEN role <> 'assistant' THEN '[]'
                       ELSE coalesce(alternatives, jsonb_build_array(jsonb_build_object('id', m.id, 'text', text)))
                   END AS alternatives
            FROM messages m LEFT JOIN LATERAL (
                SELECT id FROM turns WHERE message_id = m.id AND status = 'open' ORDER BY id LIMIT 1) t ON true
            WHERE session_id = %(session_id)s AND m.position {beyond} %(cursor)s
            ORDER BY m.position {direction} LIMIT %(limit)s""",
        session_id=session_id,
        cursor=cursor or str(start),
        limit=limit,
    )
    return [Message(**row) for row in rows]


def shown(db: Db, message_id: str) -> Message:
    """As it is listed."""
    stored = found(get(db, message_id), "message")
    return listing(db, stored.session_id, str(stored.position - 1), 1)[0]


def set_text(db: Db, message_id: str, text: str) -> None:
    """Of a message that is being answered, and so has not been indexed."""
    sql = "UPDATE messages SET text = %(text)s, terms = %(terms)s WHERE id = %(id)s"
    db.run(sql, id=message_id, text=text, terms=tsvector(text))


def get(db: Db, message_id: str | None) -> StoredMessage | None:
    """Even a forgotten one, as with `by_ids` and `latest`."""
    row = db.row(f"SELECT {_STORED} FROM messages WHERE id = %(id)s", id=message_id)
    return StoredMessage(**row) if row else None


def by_ids(db: Db, message_ids: Sequence[str]) -> list[StoredMessage]:
    rows = db.rows(f"SELECT {_STORED} FROM messages WHERE id = ANY(%(ids)s::uuid[])", ids=list(message_ids))
    return [StoredMessage(**row) for row in rows]


def latest(db: Db, session_id: str, role: MessageRole, before: int | None = None) -> StoredMessage | None:
    """The last with that role, or the last before a position."""
    row = db.row(
        f"""SELECT {_STORED} FROM messages WHERE session_id = %(id)s AND role = %(role)s AND position < %(before)s
            ORDER BY position DESC LIMIT 1""",
        id=session_id,
        role=role,
        before=_END if before is None else before,
    )
    return StoredMessage(**row) if row else None


def remembered(db: Db, session_id: str, after: int, limit: int) -> list[StoredMessage]:
    """The first that follow a position, oldest first."""
    rows = db.rows(
        f"""SELECT {_STORED} FROM remembered_messages WHERE session_id = %(id)s AND position > %(after)s
            ORDER BY position LIMIT %(limit)s""",
        id=session_id,
        after=after,
        limit=limit,
    )
    return [StoredMessage(**row) for row in rows]


def drop_meta(db: Db, message_ids: Sequence[str], keys: Sequence[str]) -> None:
    sql = "UPDATE messages SET meta = meta - %(keys)s::text[] WHERE id = ANY(%(ids)s::uuid[])"
    db.run(sql, ids=list(message_ids), keys=list(keys))


def replace_meta(db: Db, session_ids: Sequence[str], old: Mapping[str, object], new: Mapping[str, object]) -> None:
    """Adds `new` to those messages of these conversations whose meta has all of `old`."""
    sql = "UPDATE messages SET meta = meta || %(new)s WHERE session_id = ANY(%(ids)s::uuid[]) AND meta @> %(old)s"
    db.run(sql, ids=list(session_ids), old=dict(old), new=dict(new))


def delete_range(db: Db, session_id: str, first: int, last: int | None) -> list[str]:
    """With any summary that speaks of them. Returns how each of the person's own began."""
    removed = db.rows(
        """WITH outdated AS (UPDATE sessions SET summary = '', summary_through = 0
                             WHERE id = %(id)s AND summary_through >= %(first)s)
           DELETE FROM messages
           WHERE session_id = %(id)s AND position >= %(first)s AND coalesce(position <= %(last)s, true)
           RETURNING role, left(text, %(length)s) AS text""",
        id=session_id,
        first=first,
        last=last,
        length=TITLE_SOURCE_LENGTH,
    )
    return [row["text"] for row in removed if row["role"] == "user"]


def latest_times(db: Db, session_id: str, limit: int) -> list[datetime]:
    """Not those of an import that lie in the future."""
    return db.values(
        """SELECT created_at FROM messages WHERE session_id = %(id)s AND created_at <= %(now)s
           ORDER BY position DESC LIMIT %(limit)s""",
        id=session_id,
        now=clock.now(),
        limit=limit,
    )


def leading_up_to(db: Db, message_id: str, reach: int, limit: int) -> list[StoredMessage]:
    """It and the last few within `reach` positions before it, oldest first. In a room, only its speaker's own."""
    rows = db.rows(
        f"""WITH last AS (SELECT session_id AS of_session, position AS at_position, speaker AS by_speaker, private
                          FROM messages m JOIN sessions s ON s.id = session_id WHERE m.id = %(id)s)
            SELECT {_STORED} FROM messages, last
            WHERE session_id = of_session AND position BETWEEN at_position - %(reach)s AND at_position
              AND role <> 'notice' AND (private OR (role = 'user' AND speaker IS NOT DISTINCT FROM by_speaker))
            ORDER BY position DESC LIMIT %(limit)s""",
        id=message_id,
        reach=reach,
        limit=limit,
    )
    return [StoredMessage(**row) for row in reversed(rows)]


def naming_any(db: Db, household_id: str, key: str, values: Sequence[str]) -> dict[str, list[str]]:
    """By person, the ids of the household's messages that list one of the values under that key of their meta."""
    rows = db.rows(
        """SELECT user_id, array_agg(m.id::text) AS ids FROM messages m JOIN people p ON p.id = m.user_id
           WHERE household_id = %(household_id)s AND meta -> %(key)s::text ?| %(values)s::text[]
           GROUP BY user_id ORDER BY user_id""",
        household_id=household_id,
        key=key,
        values=list(values),
    )
    return {row["user_id"]: row["ids"] for row in rows}


def notices_after(db: Db, session_id: str, position: int) -> list[str]:
    return db.values(
        """SELECT text FROM messages WHERE session_id = %(id)s AND position > %(position)s AND role = 'notice'
           ORDER BY position""",
        id=session_id,
        position=position,
    )
