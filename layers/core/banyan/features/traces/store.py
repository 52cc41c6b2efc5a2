from collections.abc import Sequence

import orjson

from banyan.kernel.db import Db, Row
from banyan.kernel.tracing import Trace
from banyan.llm.call import Call

# Takes `record_params`, and reads `id`, `user_id` and `created_at` from a CTE named `turn`.
RECORD = """INSERT INTO traces (id, user_id, spans, calls, prompts, tokens, cost, created_at)
    SELECT id, user_id, %(spans)s, %(call_list)s, %(prompts)s, %(trace_tokens)s, %(trace_cost)s, created_at FROM turn"""

_COLUMNS = "r.id, r.tokens, r.cost, r.created_at, t.session_id, t.status, t.ttft_ms, t.total_ms"


def record_params(trace: Trace, calls: Sequence[Call]) -> dict[str, object]:
    for call in calls:
        trace.add(f"model {call.route.model.id}", trace.ms(call.started), trace.ms(call.ended), outcome=_outcome(call))
    return {
        "spans": orjson.dumps(sorted(trace.spans, key=lambda span: span.start_ms), default=str).decode(),
        "call_list": orjson.dumps([_described(trace, call) for call in calls]).decode(),
        "prompts": b"\n".join(call.body for call in calls),
        "trace_tokens": sum(call.prompt_tokens + call.completion_tokens for call in calls),
        "trace_cost": float(sum(call.cost for call in calls)),
    }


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


def get(db: Db, user_id: str, trace_id: str) -> Row | None:
    """Each call has its `request`, the exact body that was sent, unless the prompts were forgotten."""
    row = db.row(
        f"""SELECT {_COLUMNS}, spans, calls, prompts FROM traces r JOIN turns t USING (id)
            WHERE id = %(id)s AND r.user_id = %(user_id)s""",
        id=trace_id,
        user_id=user_id,
    )
    if row:
        for call, body in zip(row["calls"], row.pop("prompts").splitlines(), strict=False):
            call["request"] = orjson.loads(body)
    return row


def listing(db: Db, user_id: str, before: str | None, limit: int) -> list[Row]:
    return db.rows(
        f"""SELECT {_COLUMNS}, left(m.text, 80) AS message FROM traces r JOIN turns t USING (id)
            JOIN messages m ON m.id = t.message_id
            WHERE r.user_id = %(user_id)s AND r.id < coalesce(%(before)s, 'ffffffffffffffffffffffffffffffff'::uuid)
            ORDER BY r.id DESC LIMIT %(limit)s""",
        user_id=user_id,
        before=before,
        limit=limit,
    )


def forget_prompts(db: Db, user_id: str, trace_ids: Sequence[str] | None = None) -> None:
    """Of the named traces, or of all the person's. Their timings stay."""
    db.run(
        """UPDATE traces SET prompts = ''
           WHERE user_id = %(user_id)s AND coalesce(id = ANY(%(ids)s::uuid[]), true) AND octet_length(prompts) > 0""",
        user_id=user_id,
        ids=None if trace_ids is None else list(trace_ids),
    )
