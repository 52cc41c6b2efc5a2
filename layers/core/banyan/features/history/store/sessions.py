"""Conversations, which the API calls sessions."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from banyan.features.history.models import Session
from banyan.kernel import clock
from banyan.kernel.character import Mode
from banyan.kernel.db import Db, cursor_params
from banyan.kernel.errors import found
from banyan.kernel.ids import new_id

_TITLE_LENGTH = 30
TITLE_SOURCE_LENGTH = 200
"""How much of a message its conversation's title can depend on."""


@dataclass(frozen=True)
class Conversation:
    id: str
    user_id: str
    title: str
    persona_id: str | None
    channel: str
    private: bool
    last_position: int
    summary: str
    summary_through: int
    created_at: datetime
    updated_at: datetime
    mode: Mode
    real_life: bool
    """Private, and no story."""


def add(db: Db, user_id: str, title: str, character_id: str | None, channel: str | None, mode: Mode) -> Session:
    rows = db.rows(
        """INSERT INTO sessions (id, user_id, title, persona_id, channel, private, mode, created_at, updated_at)
           VALUES (%(id)s, %(user_id)s, %(title)s, %(character_id)s, %(channel)s, %(private)s, %(mode)s,
                   %(now)s, %(now)s)
           RETURNING *""",
        id=new_id(),
        user_id=user_id,
        title=title,
        character_id=character_id,
        channel=channel or "web",
        private=not channel,
        mode=mode,
        now=clock.now(),
    )
    return Session(**rows[0])


def find(db: Db, session_id: str | None) -> Conversation | None:
    """Whoever's it is."""
    row = db.row("SELECT * FROM conversations WHERE id = %(id)s", id=session_id)
    return Conversation(**row) if row else None


def idle(db: Db, session_id: str | None) -> Conversation | None:
    """That one, or with None the latest of anybody's, unless a message in it is being answered."""
    row = db.row(
        """SELECT * FROM conversations c
           WHERE id = coalesce(%(id)s::uuid, (SELECT id FROM sessions ORDER BY updated_at DESC LIMIT 1))
             AND NOT EXISTS (SELECT FROM turns WHERE session_id = c.id AND status = 'open')""",
        id=session_id,
    )
    return Conversation(**row) if row else None


def room_ids(db: Db, user_id: str, channel: str | None = None) -> list[str]:
    """The strangers' conversations that are kept under this person, on one channel or on all."""
    sql = "SELECT id FROM sessions WHERE user_id = %(id)s AND NOT private AND channel = coalesce(%(channel)s, channel)"
    return db.values(sql, id=user_id, channel=channel)


def get(db: Db, user_id: str, session_id: str) -> Session:
    row = db.row("SELECT * FROM sessions WHERE id = %(id)s AND user_id = %(user_id)s", id=session_id, user_id=user_id)
    return Session(**found(row, "conversation"))


def listing(db: Db, user_id: str, cursor: str | None, limit: int) -> list[Session]:
    """Most recently used first."""
    rows = db.rows(
        """SELECT id, title, persona_id, mode, created_at, updated_at FROM sessions
           WHERE user_id = %(user_id)s AND channel = 'web'
             AND coalesce((updated_at, id) < (%(cursor_at)s, %(cursor_id)s), true)
           ORDER BY updated_at DESC, id DESC LIMIT %(limit)s""",
        user_id=user_id,
        **cursor_params(cursor),
        limit=limit,
    )
    return [Session(**row) for row in rows]


def rename(db: Db, user_id: str, session_id: str, title: str) -> Session:
    row = db.row(
        "UPDATE sessions SET title = %(title)s WHERE id = %(id)s AND user_id = %(user_id)s RETURNING *",
        id=session_id,
        user_id=user_id,
        title=title,
    )
    return Session(**found(row, "conversation"))


def set_mode(db: Db, session_id: str, mode: Mode) -> None:
    db.run("UPDATE sessions SET mode = %(mode)s WHERE id = %(id)s", id=session_id, mode=mode)


def is_on_a_channel(db: Db, session_id: str) -> bool:
    """It is a room, or some of it came from outside the web app."""
    sql = """SELECT channel <> 'web' OR EXISTS (SELECT FROM messages WHERE session_id = s.id AND meta ? 'channel')
             FROM sessions s WHERE id = %(id)s"""
    return bool(db.value(sql, id=session_id))


def title_from(text: str) -> str:
    """What a conversation is called after its first message, until it is named."""
    return " ".join(text[:TITLE_SOURCE_LENGTH].split())[:_TITLE_LENGTH]


def retitle(db: Db, session_id: str, gone: Sequence[str]) -> None:
    """A title that was taken from one of these removed or forgotten texts is taken again, from what is left."""
    if db.value("SELECT title FROM sessions WHERE id = %(id)s AND private", id=session_id) in map(title_from, gone):
        sql = """SELECT text FROM remembered_messages WHERE session_id = %(id)s AND role = 'user'
                  ORDER BY position LIMIT 1"""
        title = title_from(db.value(sql, id=session_id) or "")
        db.run("UPDATE sessions SET title = %(title)s WHERE id = %(id)s", id=session_id, title=title)


def set_summary(db: Db, session_id: str, summary: str, through: int) -> None:
    """From now on the prompt has `summary` in place of the messages up to that position."""
    db.run(
        "UPDATE sessions SET summary = %(summary)s, summary_through = %(through)s WHERE id = %(id)s",
        id=session_id,
        summary=summary,
        through=through,
    )


def drop_summary_of(db: Db, session_id: str, position: int) -> None:
    """If there is one that speaks of the message at that position."""
    db.run(
        """UPDATE sessions SET summary = '', summary_through = 0
           WHERE id = %(id)s AND summary <> '' AND summary_through >= %(position)s""",
        id=session_id,
        position=position,
    )


def start_afresh(db: Db, session_id: str) -> int:
    """Keep every message, but leave them all out of the prompt. Returns the last position."""
    sql = "UPDATE sessions SET summary = '', summary_through = last_position WHERE id = %(id)s RETURNING last_position"
    return int(db.value(sql, id=session_id))


def set_character(db: Db, user_id: str, channel: str, character_id: str | None) -> None:
    sql = "UPDATE sessions SET persona_id = %(character_id)s WHERE user_id = %(user_id)s AND channel = %(channel)s"
    db.run(sql, user_id=user_id, channel=channel, character_id=character_id)


def clear_summary(db: Db, session_id: str) -> None:
    """The messages that it stood for stay out of the prompt."""
    db.run("UPDATE sessions SET summary = '' WHERE id = %(id)s", id=session_id)


def lock(tx: Db, session_id: str) -> None:
    """Nothing is added to it until `tx` ends."""
    tx.run("SELECT FROM sessions WHERE id = %(id)s FOR UPDATE", id=session_id)


def keep(tx: Db, session_id: str) -> bool:
    """It is not deleted until `tx` ends. False if it has gone."""
    return tx.run("SELECT FROM sessions WHERE id = %(id)s FOR KEY SHARE", id=session_id) > 0


def lock_own(tx: Db, user_id: str, session_id: str | None) -> list[str]:
    """The named one if it is the person's, or with None all that they hold in the web app."""
    return tx.values(
        """SELECT id FROM sessions WHERE user_id = %(user_id)s AND coalesce(id = %(id)s, channel = 'web')
           ORDER BY id FOR UPDATE""",
        user_id=user_id,
        id=session_id,
    )


def delete(db: Db, session_ids: Sequence[str]) -> int:
    return db.run("DELETE FROM sessions WHERE id = ANY(%(ids)s::uuid[])", ids=list(session_ids))
