"""A finished turn as OpenTelemetry spans, with the times that its own trace took."""

import time
from collections.abc import Mapping, Sequence

from opentelemetry.context import Context
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import OTELResourceDetector, Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.trace import SpanKind, StatusCode, set_span_in_context

from banyan import __version__
from banyan.kernel.turn import Turn
from banyan.llm.call import Call

# Only these leave the server, since a plugin can put anything among a span's details.
_FLAGS = ("ok", "skipped")
_NS_A_MS = 1_000_000

_named = Resource.create({"service.name": "banyan", "service.version": __version__})
# Not the global provider: libraries would add spans of their own to that, with addresses and arguments in them.
_provider = TracerProvider(resource=_named.merge(OTELResourceDetector().detect()))
_provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
_tracer = _provider.get_tracer("banyan", __version__)


def record(turn: Turn, calls: Sequence[Call], status: str, first_text_ms: float | None, total_ms: float) -> None:
    trace = turn.trace
    arrived_ns = time.time_ns() - round(trace.ms() * _NS_A_MS)

    def add(
        name: str, parent: Context, kind: SpanKind, start_ms: float, end_ms: float, attributes: Mapping[str, object]
    ) -> Context:
        given = {key: value for key, value in attributes.items() if isinstance(value, str | int | float)}
        span = _tracer.start_span(name, parent, kind, given, start_time=arrived_ns + round(start_ms * _NS_A_MS))
        if "error.type" in given:
            span.set_status(StatusCode.ERROR)
        span.end(arrived_ns + round(end_ms * _NS_A_MS))
        return set_span_in_context(span)

    of_turn = {
        "banyan.turn.id": turn.id,
        "banyan.turn.status": status,
        "banyan.channel": turn.channel,
        "banyan.first_text_ms": first_text_ms,
        "error.type": turn.meta.get("error") if status == "failed" else None,
    }
    root = add("turn", Context(), SpanKind.SERVER, 0, total_ms, of_turn)
    for step in list(trace.spans):
        flags = {f"banyan.{flag}": bool(step.detail[flag]) for flag in _FLAGS if flag in step.detail}
        of_step = {**flags, "error.type": step.detail.get("error")}
        add(step.name, root, SpanKind.INTERNAL, step.start_ms, step.start_ms + step.duration_ms, of_step)
    for call in calls:
        start_ms, end_ms = trace.ms(call.started), min(trace.ms(call.ended), total_ms)
        add(f"chat {call.route.model.name}", root, SpanKind.CLIENT, start_ms, end_ms, _of_call(call))


def flush() -> None:
    _provider.force_flush()


def _of_call(call: Call) -> dict[str, object]:
    """Never the error's message, in which a provider may quote the prompt."""
    return {
        "gen_ai.operation.name": "chat",
        "gen_ai.request.model": call.route.model.name,
        "gen_ai.usage.input_tokens": call.prompt_tokens,
        "gen_ai.usage.output_tokens": call.completion_tokens,
        "banyan.purpose": call.purpose,
        "banyan.cost": call.cost,
        "banyan.cancelled": call.cancelled,
        "banyan.first_token_ms": round((call.first_token - call.started) * 1000, 2) if call.first_token else None,
        "error.type": call.error.code if call.error else None,
    }
