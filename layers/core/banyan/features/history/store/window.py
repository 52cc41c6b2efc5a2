"""The recent past of a conversation, as a turn sees it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from banyan.kernel.db import Db
from banyan.kernel.language import written_in
from banyan.kernel.preload import Preload
from banyan.kernel.text import Language

_POSITIONS = 200
# The oldest line moves on this many positions at a time, so that the provider's cache holds in between.
_STEP = 100
LANGUAGE_LINES = 12

# Not `remembered_messages`: a conversation keeps its own thread while memory is paused, and what a failed reply did.
NOT_FORGOTTEN = """NOT EXISTS (SELECT FROM forgotten_messages gone WHERE gone.session_id = m.session_id
    AND gone.position IN (m.position, m.position - (m.role = 'assistant')::int))"""
_LINE = """json_build_array(position, role, speaker,
    concat_ws(E'\\n', CASE WHEN status <> 'failed' THEN text END, meta ->> 'for_model'),
    date_part('epoch', created_at), coalesce(meta ->> 'done', ''),
    coalesce(meta #>> '{notification,kind}' IN ('reminder', 'timer', 'alarm'), false))"""
_IS_A_LINE = f"""session_id = s.id AND role <> 'notice' AND position < %(position)s
    AND (status <> 'failed' AND (text <> '' OR meta ? 'for_model') OR meta ? 'done')
    AND (NOT (SELECT EXISTS (SELECT FROM forgotten_messages WHERE session_id = s.id)) OR {NOT_FORGOTTEN})"""


class Line(NamedTuple):
    position: int
    role: str
    speaker: str | None
    text: str
    at: float = 0
    """In seconds since 1970."""
    done: str = ""
    """The actions that tools took for this reply. Of a reply that failed, this is all there is."""
    rang: bool = False
    """A reminder, which answers nothing."""


@dataclass(frozen=True)
class Window:
    summary: str
    lines: list[Line]
    """Oldest first, up to but not including the message being answered."""


def _parse(raw: Any) -> Window:
    summary, lines = raw or ("", [])
    return Window(summary, [Line(*line) for line in lines])


WINDOW = Preload(
    f"""SELECT json_build_array(CASE WHEN summary_through < %(position)s THEN summary ELSE '' END, ARRAY(
           SELECT {_LINE} FROM messages m
           WHERE {_IS_A_LINE} AND position > greatest((%(position)s - {_POSITIONS}) / {_STEP} * {_STEP},
               CASE WHEN summary_through < %(position)s THEN summary_through END)
           ORDER BY position))
       FROM sessions s WHERE id = %(session_id)s""",
    _parse,
)


def language_so_far(lines: Sequence[Line], speaker: str | None = None) -> Language | None:
    """For a message that shows none, such as a phone number. In a group, give the `speaker`."""
    latest = reversed(lines[-LANGUAGE_LINES:])
    theirs = (line.text for line in latest if line.role == "user" and line.speaker in (None, speaker))
    return next(filter(None, map(written_in, theirs)), None)


def lines_before(db: Db, session_id: str, position: int, limit: int) -> list[Line]:
    """Oldest first, whether or not the summary stands for them."""
    sql = f"""SELECT to_json(ARRAY(SELECT {_LINE} FROM messages m WHERE {_IS_A_LINE}
                                   ORDER BY position DESC LIMIT %(limit)s))
              FROM sessions s WHERE id = %(id)s"""
    return [Line(*line) for line in reversed(db.value(sql, id=session_id, position=position, limit=limit) or [])]
