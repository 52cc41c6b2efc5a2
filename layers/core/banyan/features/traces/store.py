from collections.abc import Sequence
from datetime import timedelta

import orjson

from banyan.features.traces.models import TraceDetail, TraceSummary
from banyan.kernel.db import Db, Statement
from banyan.kernel.retention import Retention
from banyan.kernel.tracing import Span, Trace
from banyan.llm.call import Call

OLD = Retention("traces", lambda settings: timedelta(settings.trace_retention_days))

_RECORD = """INSERT INTO traces (id, user_id, spans, calls, prompts, tokens, cost, created_at)
    SELECT id, user_id, %(spans)s, %(calls)s, %(prompts)s, %(tokens)s, %(cost)s, created_at FROM turn"""

_COLUMNS = "r.id, r.tokens, r.cost, r.created_at, t.session_id, t.status, t.ttft_ms, t.total_ms"


def recording(trace: Trace, calls: Sequence[Call]) -> Statement:
    """For history's `answering.finish`."""
    spans = [*trace.spans, *(_span(trace, call) for call in calls)]
    params = {
        "spans": orjson.dumps(sorted(spans, key=lambda span: span.start_ms), default=str).decode(),
        "calls": orjson.dumps([_described(trace, call) for call in calls]).decode(),
        "prompts": b"\n".join(call.body for call in calls),
        "tokens": sum(call.prompt_tokens + call.completion_tokens for call in calls),
        "cost": float(sum(call.cost for call in calls)),
    }
    return Statement(_RECORD, params)


def _span(trace: Trace, call: Call) -> Span:
    start_ms, end_ms = trace.ms(call.started), trace.ms(call.ended)
    return Span(f"model {call.route.model.id}", start_ms, round(end_ms - start_ms, 2), {"outcome": _outcome(call)})


def _outcome(call: Call) -> str:
    return call.error.code if call.error else "cancelled" if call.cancelled or not call.ended else "ok"


def _described(trace: Trace, call: Call) -> dict[str, object]:
    return {
        "model": call.route.model.id,
        "purpose": call.purpose,
        "outcome": _outcome(call),
        "error": call.error.message if call.error else None,
        "start_ms": trace.ms(call.started),
        "first_token_ms": trace.ms(call.first_token) if call.first_token else None,
        "end_ms": trace.ms(call.ended),
        "prompt_tokens": call.prompt_tokens,
        "completion_tokens": call.completion_tokens,
        "cost": call.cost,
    }


def get(db: Db, user_id: str, trace_id: str) -> TraceDetail | None:
    """Each call has its `request`, the exact body that was sent, unless the prompts were forgotten."""
    row = db.row(
        f"""SELECT {_COLUMNS}, spans, calls, prompts FROM traces r JOIN all_turns t USING (id)
            WHERE id = %(id)s AND r.user_id = %(user_id)s""",
        id=trace_id,
        user_id=user_id,
    )
    if not row:
        return None
    for call, body in zip(row["calls"], row["prompts"].splitlines(), strict=False):
        call["request"] = orjson.loads(body)
    return TraceDetail(**row)


def listing(db: Db, user_id: str, before: str | None, limit: int) -> list[TraceSummary]:
    rows = db.rows(
        f"""SELECT {_COLUMNS}, left(m.text, 80) AS message FROM traces r JOIN all_turns t USING (id)
            JOIN all_messages m ON m.id = t.message_id
            WHERE r.user_id = %(user_id)s AND r.id < coalesce(%(before)s, 'ffffffffffffffffffffffffffffffff'::uuid)
            ORDER BY r.id DESC LIMIT %(limit)s""",
        user_id=user_id,
        before=before,
        limit=limit,
    )
    return [TraceSummary(**row) for row in rows]


def forget_prompts(db: Db, user_id: str, trace_ids: Sequence[str] | None = None) -> None:
    """Of the named traces, or of all the person's. Their timings stay."""
    db.run(
        """UPDATE traces SET prompts = ''
           WHERE user_id = %(user_id)s AND coalesce(id = ANY(%(ids)s::uuid[]), true) AND octet_length(prompts) > 0""",
        user_id=user_id,
        ids=None if trace_ids is None else list(trace_ids),
    )


def latest_chat_outcomes(db: Db) -> list[str]:
    """Of the model calls for the installation's last few replies, newest first."""
    traced = db.values("SELECT calls FROM traces ORDER BY id DESC LIMIT 10")
    outcomes = (call["outcome"] for calls in traced for call in reversed(calls) if call["purpose"] == "chat")
    return [outcome for outcome in outcomes if outcome != "cancelled"]
