"""Runs one tool's code under its time limit, and turns whatever happens into a result."""

import threading
import time
from collections.abc import Callable, Collection, Iterator
from concurrent import futures
from concurrent.futures import Future
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf
from typing import Any, TypeVar

import orjson
from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from banyan.features.tools.models import ToolResult
from banyan.kernel.db import DatabaseDownError
from banyan.kernel.errors import BanyanError
from banyan.kernel.logs import log_failure
from banyan.kernel.text import Phrase, storable
from banyan.kernel.tool import Caller, Report, Tool

T = TypeVar("T")

MAX_RESULT_BYTES = 2 * 1024 * 1024

_BEAT_S = 0.5
_UNCERTAIN = ("timeout", "interrupted", "unconfirmed")
_heartbeat: ContextVar[Callable[[], None] | None] = ContextVar("heartbeat", default=None)
_TIMED_OUT = Phrase("{seconds:g} 秒内没有得到结果。", "There was no result within {seconds:g} seconds.")
_TOO_LARGE = Phrase(
    "工具已运行，但结果超过 2 MB、嵌套太深，或含有 JSON 存不下的值。",
    "The tool ran, but its result is over 2 MB, nested too deeply, or holds a value that JSON cannot.",
)
_CRASHED = Phrase("工具出了意外的错误。", "The tool hit an unexpected error.")


def in_background(work: Callable[[], T]) -> Future[T]:
    """A thread of its own: a tool may call tools, which could exhaust a pool, and one that hangs cannot be killed."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:  # noqa: BLE001 - handed to whoever waits
            future.set_exception(error)

    threading.Thread(target=run, daemon=True, name="tool").start()
    return future


@contextmanager
def heartbeat(beat: Callable[[], None]) -> Iterator[None]:
    """While this thread waits for a tool it calls `beat`, which renews a lease, and may raise to stop waiting."""
    token = _heartbeat.set(beat)
    try:
        yield
    finally:
        _heartbeat.reset(token)


def wait(work: Collection[Future[Any]], timeout_s: float = inf) -> None:
    deadline = time.monotonic() + timeout_s
    while (left := deadline - time.monotonic()) > 0 and futures.wait(work, min(left, _BEAT_S)).not_done:
        if beat := _heartbeat.get():
            beat()


def run(caller: Caller, tool: Tool[Any], arguments: BaseModel, on_end: Callable[[ToolResult], None]) -> ToolResult:
    """`on_end` hears of the outcome; after a time-out, it later hears how the tool really ended."""
    future = in_background(lambda: _attempt(caller, tool, arguments))

    def on_late_end(late: Future[ToolResult]) -> None:
        if not late.exception():
            on_end(late.result())

    try:
        wait([future], tool.timeout_s)
    except BaseException:
        future.add_done_callback(on_late_end)
        raise
    if future.done():
        on_end(future.result())
        return future.result()
    outcome = _cut_short(tool, arguments)("timeout", _TIMED_OUT.say(caller.language, seconds=tool.timeout_s))
    on_end(outcome)
    future.add_done_callback(on_late_end)
    return outcome


def _attempt(caller: Caller, tool: Tool[Any], arguments: BaseModel) -> ToolResult:
    try:
        given = tool.run(caller, arguments)
        outcome = (
            ToolResult.reported(given) if isinstance(given, Report) else ToolResult.done(to_jsonable_python(given))
        )
    except BanyanError as error:
        if isinstance(error, DatabaseDownError) and caller.turn and tool.repeatable:
            raise  # The turn is taken up again when the database is back, and the call with it.
        ending = _cut_short(tool, arguments) if error.code in _UNCERTAIN else ToolResult.failed
        return ending(error.code, storable(error.say(caller.language)))
    except Exception as error:  # noqa: BLE001 - one tool's bug must not end the turn or the run
        log_failure(f"tool {tool.name}", error)
        return ToolResult.failed("internal", _CRASHED.say(caller.language))
    if not _fits(outcome.result):
        return _cut_short(tool, arguments)("too_large", _TOO_LARGE.say(caller.language))
    return outcome


def _cut_short(tool: Tool[Any], arguments: BaseModel) -> Callable[[str, str], ToolResult]:
    """With no answer a look-up has failed, but an action may have happened, so it is not tried again."""
    return ToolResult.failed if tool.effect_of(arguments) == "read" else ToolResult.unconfirmed


def _fits(result: object) -> bool:
    try:
        return len(orjson.dumps(result)) <= MAX_RESULT_BYTES
    except orjson.JSONEncodeError:
        return False
