"""The audit of tool calls. A row also stands for a side effect already made, and for a call that waits for a yes."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

import orjson

from banyan.features.tools.models import STATUS_OF, Origin, Status, ToolCallRecord, ToolResult, ToolStatistics
from banyan.kernel import clock
from banyan.kernel.db import NO_FLUSH, Db
from banyan.kernel.ids import first_id_at
from banyan.kernel.person import Person
from banyan.kernel.preload import Preload
from banyan.kernel.retention import Retention, as_the_audit
from banyan.kernel.tool import Caller
from banyan.kernel.turn import Turn

_STATUS = "CASE WHEN status = 'awaiting' AND expires_at <= %(now)s THEN 'expired' ELSE status END AS status"
_PUBLIC = f"id, user_id, tool, {_STATUS}, cause, created_at, duration_ms, error_code"
_PRIVATE = ("error_message", "arguments", "result", "question", "expires_at")
_COLUMNS = f"{_PUBLIC}, key, position, {', '.join(_PRIVATE)}"
_ACTED = "status IN ('running', 'ok', 'under_way', 'unconfirmed')"
_MESSAGES_BACK = 200
RETENTION = Retention("tool_calls", as_the_audit)


def _that_may_have_acted(rows: list[dict[str, Any]] | None) -> list[ToolCallRecord]:
    records = (ToolCallRecord(**row) for row in rows or ())
    return [record for record in records if record.may_have_acted]


MADE = Preload(
    f"""SELECT json_agg(calls ORDER BY id) FROM (SELECT {_COLUMNS} FROM tool_calls
            WHERE session_id = %(session_id)s AND key IS NOT NULL AND position = %(position)s) calls""",
    _that_may_have_acted,
)
"""Side effects of an earlier attempt to answer this same message."""


@dataclass(frozen=True)
class Said:
    """What has come up in a conversation so far."""

    typed: str
    pictured: str
    addresses: list[str]
    """Those that a search returned, or that were opened."""


def said(db: Db, turn: Turn) -> Said:
    rows = db.rows(
        """SELECT CASE WHEN role = 'user' THEN text ELSE '' END AS typed,
               coalesce(meta ->> 'for_model', '') AS pictured, coalesce(meta -> 'addresses', '[]') AS addresses
           FROM all_messages WHERE session_id = %(session_id)s AND position BETWEEN %(first)s AND %(last)s
           ORDER BY position DESC""",
        session_id=turn.session_id,
        first=turn.position - _MESSAGES_BACK,
        last=turn.position + 1,
    )
    typed, pictured = ("\n".join(row[name] for row in rows) for name in ("typed", "pictured"))
    return Said(typed, pictured, [address for row in rows for address in row["addresses"]])


def used_after(db: Db, turn: Turn) -> list[str]:
    """The tools that later messages of the conversation have already acted with."""
    rows = db.rows(
        f"""SELECT DISTINCT tool FROM tool_calls
            WHERE session_id = %(session_id)s AND position > %(position)s AND key IS NOT NULL AND {_ACTED}""",
        session_id=turn.session_id,
        position=turn.position,
    )
    return [row["tool"] for row in rows]


def used_since(db: Db, turn: Turn, since: datetime) -> list[tuple[str, bool]]:
    """The tools that have acted for this person, and whether in the last few turns. Among strangers, only here."""
    rows = db.rows(
        """SELECT DISTINCT tool,
                coalesce(session_id = %(session_id)s AND position >= %(position)s - 6, false) AS is_recent
            FROM tool_calls
            WHERE household_id = %(household_id)s AND id >= %(first)s AND user_id = %(user_id)s AND key IS NOT NULL
              AND status IN ('ok', 'under_way') AND (%(private)s OR session_id = %(session_id)s)""",
        household_id=turn.person.household_id,
        user_id=turn.person.id,
        session_id=turn.session_id,
        position=turn.position,
        private=turn.private,
        first=first_id_at(since),
    )
    return [(row["tool"], row["is_recent"]) for row in rows]


def for_same_customer(db: Db, turn: Turn, since: datetime) -> list[tuple[ToolCallRecord, bool]]:
    """What has acted or waits to for the speaker's other messages, latest first, and whether in this conversation."""
    rows = db.rows(
        f"""SELECT {_COLUMNS}, session_id = %(session_id)s AS is_here FROM tool_calls c
            WHERE household_id = %(household_id)s AND id >= %(first)s AND key IS NOT NULL
              AND ({_ACTED} OR result <> 'null' OR status = 'awaiting' AND expires_at > %(now)s)
              AND EXISTS (SELECT FROM all_messages m WHERE m.session_id = c.session_id AND m.position = c.position
                          AND m.id <> %(message_id)s AND m.meta ->> 'contact_id' = %(customer)s)
            ORDER BY id DESC LIMIT 50""",
        household_id=turn.person.household_id,
        session_id=turn.session_id,
        message_id=turn.message_id,
        customer=turn.message_meta["contact_id"],
        first=first_id_at(since),
        now=clock.now(),
    )
    return [(ToolCallRecord(**row), row["is_here"]) for row in rows]


def begin(
    caller: Caller,
    call_id: str,
    tool: str,
    arguments: object,
    key: str,
    *,
    repeatable: bool,
    question: str | None = None,
    expires_at: datetime | None = None,
) -> tuple[ToolCallRecord, bool]:
    """The call's record, and whether it is the caller's to go on with. If not, an earlier attempt holds the key."""
    params = _row(caller, call_id, tool, arguments) | {"key": key, "question": question, "expires_at": expires_at}
    row = caller.host.db.row(
        f"""INSERT INTO tool_calls (id, household_id, user_id, session_id, position, tool, arguments, cause, origin,
                created_at, status, key, question, expires_at)
            VALUES (%(id)s, %(household_id)s, %(user_id)s, %(session_id)s, %(position)s, %(tool)s, %(arguments)s::jsonb,
                %(cause)s, %(origin)s, %(now)s, %(status)s, %(key)s, %(question)s, %(expires_at)s)
            ON CONFLICT (user_id, key) DO UPDATE SET status = excluded.status, arguments = excluded.arguments,
                question = excluded.question, expires_at = excluded.expires_at, error_code = NULL, error_message = NULL
            WHERE tool_calls.status = 'failed' AND coalesce(tool_calls.result, 'null') = 'null'
               OR tool_calls.status IN ('running', 'unconfirmed', 'failed') AND %(repeatable)s
               OR tool_calls.status IN ('awaiting', 'expired') AND tool_calls.expires_at <= %(now)s
            RETURNING {_COLUMNS}""",
        **params,
        status="awaiting" if question else "running",
        repeatable=repeatable,
    )
    earlier = f"SELECT {_COLUMNS} FROM tool_calls WHERE user_id = %(user_id)s AND key = %(key)s"
    return ToolCallRecord(**(row or caller.host.db.row(earlier, **params) or {})), row is not None


def finish(db: Db, call_id: str, arguments: object, outcome: ToolResult, duration_ms: float) -> None:
    db.run(
        f"""UPDATE tool_calls SET status = %(status)s, error_code = %(code)s, error_message = %(message)s,
                result = %(result)s::jsonb, arguments = %(arguments)s::jsonb, duration_ms = %(duration_ms)s
            WHERE id = %(id)s AND {NO_FLUSH}""",
        id=call_id,
        arguments=_json(arguments),
        result=_json(outcome.result),
        duration_ms=duration_ms,
        **_ending(outcome),
    )


def record(caller: Caller, call_id: str, tool: str, arguments: object, outcome: ToolResult, duration_ms: float) -> None:
    """A call with no side effect, or one that was refused. Its result is not kept."""
    caller.host.db.run(
        f"""INSERT INTO tool_calls (id, household_id, user_id, session_id, position, tool, arguments, cause, origin,
                created_at, status, error_code, error_message, duration_ms)
            SELECT %(id)s, %(household_id)s, %(user_id)s, %(session_id)s, %(position)s, %(tool)s, %(arguments)s::jsonb,
                %(cause)s, %(origin)s, %(now)s, %(status)s, %(code)s, %(message)s, %(duration_ms)s
            WHERE {NO_FLUSH} ON CONFLICT (id) DO NOTHING""",
        **_row(caller, call_id, tool, arguments),
        **_ending(outcome),
        duration_ms=duration_ms,
    )


def _row(caller: Caller, call_id: str, tool: str, arguments: object) -> dict[str, object]:
    return {
        "id": call_id,
        "household_id": caller.person.household_id,
        "user_id": caller.person.id,
        "session_id": caller.turn.session_id if caller.turn else None,
        "position": caller.turn.position if caller.turn else None,
        "tool": tool,
        "arguments": _json(arguments),
        "cause": asdict(caller.cause),
        "origin": asdict(Origin(caller.persona_id, caller.channel, caller.private, caller.speaker, caller.customer)),
        "now": clock.now(),
    }


def _ending(outcome: ToolResult) -> dict[str, str | None]:
    error = outcome.error.model_dump() if outcome.error else {"code": None, "message": None}
    return {"status": STATUS_OF[outcome.state], **error}


def _json(value: object) -> str:
    """jsonb cannot hold NUL. Escaped backslashes are set aside first, so that a literal \\u0000 stays."""
    return "\\\\".join(part.replace("\\u0000", "") for part in orjson.dumps(value).decode().split("\\\\"))


def settle(db: Db, user_id: str, call_id: str, status: Status) -> Origin | None:
    """Ends a call's wait. Only one of two simultaneous answers gets its origin back."""
    origin = db.value(
        """UPDATE tool_calls SET status = %(status)s, question = NULL,
               arguments = CASE WHEN %(status)s = 'running' THEN arguments END
           WHERE id = %(id)s AND user_id = %(user_id)s AND status = 'awaiting' AND expires_at > %(now)s
           RETURNING origin""",
        id=call_id,
        user_id=user_id,
        status=status,
        now=clock.now(),
    )
    return Origin(**origin) if origin else None


def close_question(db: Db, user_id: str, call_id: str) -> str | None:
    """The private conversation in which a call was asked about, once. A later "yes" there is not about it."""
    session_id: str | None = db.value(
        """UPDATE tool_calls SET expires_at = NULL
           WHERE id = %(id)s AND user_id = %(user_id)s AND position IS NOT NULL AND expires_at IS NOT NULL
             AND origin @> '{"channel": "web", "private": true}' RETURNING session_id""",
        id=call_id,
        user_id=user_id,
    )
    return session_id


def get(db: Db, user_id: str, call_id: str) -> ToolCallRecord | None:
    sql = f"SELECT {_COLUMNS} FROM tool_calls WHERE id = %(id)s AND user_id = %(user_id)s"
    row = db.row(sql, id=call_id, user_id=user_id, now=clock.now())
    return ToolCallRecord(**row) if row else None


# An owner answers for all that runs in the household, so sees that it ran, though not what others put into it.
VISIBLE = "household_id = %(household_id)s AND (%(is_owner)s OR user_id = %(user_id)s)"


def viewer(person: Person) -> dict[str, object]:
    return {"household_id": person.household_id, "user_id": person.id, "is_owner": person.role == "owner"}


def calls(
    db: Db, person: Person, tool: str | None, status: Status | None, before: str | None, limit: int
) -> list[ToolCallRecord]:
    own = ", ".join(f"CASE WHEN user_id = %(user_id)s THEN {column} END AS {column}" for column in _PRIVATE)
    rows = db.rows(
        f"""SELECT *, CASE WHEN NOT by_stranger THEN (SELECT display_name FROM people WHERE people.id = user_id)
                      WHEN cause ->> 'kind' = 'chat'
                      THEN (SELECT speaker FROM all_messages WHERE id = (cause ->> 'id')::uuid)
                      END AS by
            FROM (SELECT {_PUBLIC}, {own}, origin @> '{{"private": false}}' AS by_stranger
                  FROM tool_calls WHERE {VISIBLE}) calls
            WHERE (%(tool)s::text IS NULL OR tool = %(tool)s) AND (%(status)s::text IS NULL OR status = %(status)s)
              AND (%(before)s::uuid IS NULL OR id < %(before)s)
            ORDER BY id DESC LIMIT %(limit)s""",
        **viewer(person),
        tool=tool,
        status=status,
        before=before,
        limit=limit,
        now=clock.now(),
    )
    return [ToolCallRecord(**row) for row in rows]


def waiting(db: Db, user_id: str) -> list[ToolCallRecord]:
    rows = db.rows(
        f"""SELECT {_COLUMNS}, cause ->> 'kind' NOT IN ('chat', 'page')
                    OR NOT origin @> '{{"channel": "web", "private": true}}' AS from_elsewhere,
                    origin ->> 'speaker' IS NOT NULL AS by_stranger
            FROM tool_calls WHERE user_id = %(user_id)s AND status = 'awaiting' AND expires_at > %(now)s
            ORDER BY id LIMIT 100""",
        user_id=user_id,
        now=clock.now(),
    )
    return [ToolCallRecord(**row) for row in rows]


def of_conversation(
    db: Db, session_id: str | None, before: str | None, limit: int, position: int | None = None
) -> list[ToolCallRecord]:
    """The latest first. With a `position`, those made for that message."""
    rows = db.rows(
        f"""SELECT {_COLUMNS} FROM tool_calls WHERE session_id = %(id)s
              AND coalesce(id < %(before)s, true) AND coalesce(position = %(position)s, true)
            ORDER BY id DESC LIMIT %(limit)s""",
        id=session_id,
        before=before,
        position=position,
        limit=limit,
        now=clock.now(),
    )
    return [ToolCallRecord(**row) for row in rows]


def made_between(
    db: Db, session_ids: Sequence[str], since: datetime, until: datetime, most: int
) -> list[tuple[str, ToolCallRecord]]:
    """The latest calls, each with its conversation."""
    rows = db.rows(
        f"""SELECT session_id, {_PUBLIC}, arguments FROM tool_calls WHERE session_id = ANY(%(ids)s::uuid[])
            AND created_at >= %(since)s AND created_at < %(until)s ORDER BY id DESC LIMIT %(most)s""",
        ids=list(session_ids),
        since=since,
        until=until,
        most=most,
        now=clock.now(),
    )
    return [(row["session_id"], ToolCallRecord(**row)) for row in rows]


def statistics(db: Db, person: Person, since: datetime) -> list[ToolStatistics]:
    rows = db.rows(
        f"""SELECT tool, count(*) AS calls, count(*) FILTER (WHERE status IN ('failed', 'unconfirmed')) AS failures,
                percentile_cont(0.5) WITHIN GROUP (ORDER BY duration_ms) AS median_ms,
                percentile_cont(0.95) WITHIN GROUP (ORDER BY duration_ms) AS p95_ms
            FROM tool_calls WHERE {VISIBLE} AND id >= %(first)s GROUP BY tool ORDER BY calls DESC, tool""",
        **viewer(person),
        first=first_id_at(since),
    )
    return [ToolStatistics(**row) for row in rows]


def forget_contents(db: Db, session_id: str, positions: Sequence[int] | None = None) -> None:
    """Of the calls in a conversation, or at those of its positions. That they were made stays in the audit."""
    db.run(
        """UPDATE tool_calls SET arguments = NULL, result = NULL, error_message = NULL, question = NULL,
               status = CASE status WHEN 'awaiting' THEN 'expired' ELSE status END
           WHERE session_id = %(id)s AND (%(positions)s::int[] IS NULL OR position = ANY(%(positions)s::int[]))""",
        id=session_id,
        positions=None if positions is None else list(positions),
    )


def expire_questions(db: Db) -> None:
    db.run(
        """UPDATE tool_calls SET status = 'expired', arguments = NULL, question = NULL
           WHERE status = 'awaiting' AND expires_at < %(now)s""",
        now=clock.now(),
    )
