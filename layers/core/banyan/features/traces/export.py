"""Whether turns are exported by OTLP. While they are not, nothing of OpenTelemetry is imported."""

import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

from banyan.kernel.logs import log, log_failure

if TYPE_CHECKING:
    from banyan.kernel.turn import Turn
    from banyan.llm.call import Call

_PROTOCOL = "http/protobuf"
_LONGEST_WAIT_S = 10
_has_sent = False
_ending, _ended = 0, threading.Condition()


@cache
def is_on() -> bool:
    if not _of_exporter("ENDPOINT") or os.environ.get("OTEL_SDK_DISABLED", "").lower() == "true":
        return False
    if "otlp" not in (os.environ.get("OTEL_TRACES_EXPORTER") or "otlp"):
        return False
    if _of_exporter("PROTOCOL") not in (None, _PROTOCOL):
        log.warning("No trace is exported: set OTEL_EXPORTER_OTLP_PROTOCOL to %s, usually on port 4318.", _PROTOCOL)
        return False
    return True


@contextmanager
def ending_turn() -> Iterator[None]:
    """`flush` waits for this, since a turn is over for the person before its spans are queued."""
    global _ending
    with _ended:
        _ending += 1
    try:
        yield
    finally:
        with _ended:
            _ending -= 1
            _ended.notify_all()


def send(turn: "Turn", calls: Sequence["Call"], status: str, first_text_ms: float | None, total_ms: float) -> None:
    """Queues a finished turn's spans. A thread sends them in batches."""
    global _has_sent
    if not is_on():
        return
    try:
        from banyan.features.traces import otlp

        _has_sent = True
        otlp.record(turn, calls, status, first_text_ms, total_ms)
    except Exception as error:  # noqa: BLE001 - as over a misspelt OTEL_* value; the next turn must still be taken
        log_failure("trace export", error)


def flush() -> None:
    """For a process that is about to end or be frozen."""
    with _ended:
        _ended.wait_for(lambda: not (_ending and is_on()), _LONGEST_WAIT_S)
    if _has_sent:
        from banyan.features.traces import otlp

        otlp.flush()


def _of_exporter(name: str) -> str | None:
    return os.environ.get(f"OTEL_EXPORTER_OTLP_TRACES_{name}") or os.environ.get(f"OTEL_EXPORTER_OTLP_{name}") or None
