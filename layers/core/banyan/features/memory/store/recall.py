"""What a turn reads of memory, and what a reply was given."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal, NamedTuple

from banyan.features.history.store.forgetting import IS_PAUSED
from banyan.features.memory.models import Fact, MemoryUsed, Naming, Use
from banyan.features.memory.store import decay, facts
from banyan.kernel.db import Db
from banyan.kernel.preload import Preload

_PROFILE_FACTS, _NAMINGS = 24, 150


class Known(NamedTuple):
    profile: list[Fact]
    anything_else: bool
    """There is something to recall outside this conversation."""
    paused: bool
    namings: list[Naming]


class Doubt(NamedTuple):
    """A fact that no longer stands or is in doubt, and a recalled line that may state it."""

    line_id: str
    status: Literal["superseded", "corrected", "active"]
    is_certain: bool
    """The line told the fact, or was itself marked as wrong."""
    text: str
    later_text: str


def _parse(raw: Any) -> Known:
    profile, anything_else, paused, naming = raw
    namings = [Naming(text, datetime.fromisoformat(at), is_parting) for text, at, is_parting in naming]
    return Known([Fact(**fact) for fact in profile or ()], anything_else, paused, namings)


# The profile is a view of the facts and no copy, so it follows every change. Its condition is that of an index.
_PROFILE = f"""SELECT {facts.COLUMNS} FROM facts f
    WHERE f.user_id = %(user_id)s AND f.in_profile AND {decay.RETENTION} >= {decay.FROZEN_BELOW}
    ORDER BY f.kind = 'health' DESC, f.pinned DESC, f.importance DESC, f.id DESC LIMIT {_PROFILE_FACTS}"""
_ANYTHING_ELSE = """EXISTS (SELECT FROM facts WHERE user_id = %(user_id)s) OR EXISTS (
    SELECT FROM conversations WHERE user_id = %(user_id)s AND real_life AND id <> %(session_id)s
        AND last_position > 0)"""
_NAMING = f"""ARRAY(SELECT json_build_array(text, said_at, is_parting) FROM facts WHERE user_id = %(user_id)s
    AND names_someone AND status IN ('active', 'superseded') ORDER BY said_at DESC LIMIT {_NAMINGS})"""
KNOWN = Preload(
    f"""SELECT json_build_array((SELECT json_agg(p ORDER BY id) FROM ({_PROFILE}) p), {_ANYTHING_ELSE}, {IS_PAUSED},
                                {_NAMING})""",
    _parse,
)

# A line covers a message, a reply with its question, or an episode's stretch. It is linked to the facts that were told
# there, and to those that it was written from. Behind a subquery, the ids do not tempt the planner to plan each time.
_IDS = "(SELECT %(ids)s::uuid[])::uuid[]"
_DOUBTS = f"""
    WITH line AS (
        SELECT id, session_id, position - (role = 'assistant')::int AS first, position AS last, meta -> 'memory' AS used
        FROM all_messages WHERE id = ANY({_IDS})
        UNION ALL SELECT id, session_id, first_position, last_position, NULL FROM episodes WHERE id = ANY({_IDS})
    ), link AS (
        SELECT line.id AS line_id, fact_id, m.id = line.id AS is_certain FROM line
        JOIN all_messages m ON m.session_id = line.session_id AND position BETWEEN first AND last
        JOIN fact_sources ON message_id = m.id
        UNION ALL SELECT line.id, jsonb_array_elements_text(value)::uuid, false FROM line, jsonb_each(used)
    )
    SELECT line_id, f.status, is_certain, f.text, coalesce(later.text, '') AS later_text
    FROM link JOIN facts f ON f.id = fact_id LEFT JOIN facts later ON later.id = f.replaced_by
    WHERE f.status IN ('superseded', 'corrected') OR (f.status = 'active' AND f.changed_by IS NOT NULL)
    UNION ALL SELECT message_id, 'corrected', true, '', '' FROM corrected_messages WHERE message_id = ANY({_IDS})"""


def doubts(db: Db, line_ids: Sequence[str]) -> list[Doubt]:
    return [Doubt(**row) for row in db.rows(_DOUBTS, ids=list(line_ids))] if line_ids else []


def still_remembered(db: Db, uses: dict[str, Use]) -> list[MemoryUsed]:
    """Of these facts, episodes and messages, in their order."""
    rows = db.rows(
        f"""SELECT id, text, said_at AS at, NULL::uuid AS session_id, NULL::integer AS position, status
            FROM facts WHERE id = ANY(%(ids)s::uuid[])
            UNION ALL SELECT id, text, at, session_id, first_position, NULL
            FROM episodes WHERE id = ANY(%(ids)s::uuid[]) AND text <> ''
            UNION ALL SELECT id, left(text, {facts.QUOTED_CHARACTERS}), created_at, session_id, position, NULL
            FROM remembered_messages WHERE id = ANY(%(ids)s::uuid[])""",
        ids=list(uses),
    )
    by_id, sources = {row["id"]: row for row in rows}, facts.sources(db, list(uses))
    return [MemoryUsed(use=uses[key], sources=sources.get(key, []), **by_id[key]) for key in uses if key in by_id]
