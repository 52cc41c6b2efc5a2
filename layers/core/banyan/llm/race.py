"""Streams one answer from a chain of models: hedges a silent one, and replaces one that fails."""

import threading
import time
from collections.abc import Callable, Sequence
from typing import Protocol

from banyan.kernel.settings import Settings
from banyan.llm import overflow
from banyan.llm.attempt import Attempt
from banyan.llm.call import Call, Request
from banyan.llm.errors import ModelError, no_model, silent_for
from banyan.llm.routing import Route

_TICK_S = 0.1
# A leader that is gathering text ticks by itself, unless it has stalled.
_STALLED_S = 0.5
_RETRY_PAUSE_S = 0.5


class Listener(Protocol):
    """It is called from several threads, but by one at a time, and not once the race is over."""

    @property
    def silent(self) -> bool:
        """Nothing has been shown yet, so the next text should not wait to be merged."""

    def text(self, text: str) -> None: ...

    def reset(self) -> None:
        """Discard the text of this race: another model starts afresh."""

    def tick(self) -> None:
        """Called about ten times a second. Raising ends the race."""


class Race:
    def __init__(
        self,
        settings: Settings,
        chain: Sequence[Route],
        request: Callable[[Route], Request],
        listener: Listener,
        calls: list[Call],
    ) -> None:
        """Every call that is made is added to `calls`, whatever becomes of it."""
        self._settings, self._request, self._listener, self._calls = settings, request, listener, calls
        self._waiting = list(chain) * (1 + settings.llm_retries)
        self._running: list[Attempt] = []
        self._leader: Attempt | None = None
        self._passed_on = ""
        self._rests_until: dict[Route, float] = {}
        self._error = no_model("chat")
        self._signal = threading.Event()
        self._stepping = threading.Lock()
        self._raised: Exception | None = None

    def run(self) -> Call:
        """The call that finished. Raises the last `ModelError` if none did."""
        try:
            while True:
                with self._stepping:
                    if not (self._running or self._waiting):
                        raise self._error
                    self._start_next()
                    patience_s = _STALLED_S if self._leader and self._leader.is_gathering else _TICK_S
                self._signal.wait(patience_s)
                self._signal.clear()
                with self._stepping:
                    if finished := self._step():
                        return finished
        finally:
            with self._stepping:
                for attempt in self._running:
                    attempt.cancel()

    def _step(self) -> Call | None:
        """Once it has raised, it does nothing but raise the same again."""
        if self._raised:
            raise self._raised
        try:
            self._drop_failures()
            if not (finished := self._follow_leader()):
                self._listener.tick()
        except Exception as error:
            self._raised = error
            raise
        return finished

    def _spoke(self, attempt: Attempt) -> None:
        """On the attempt's thread, which saves waking the race's for each piece."""
        with self._stepping:
            if attempt.call.ended or (attempt is self._leader and attempt.call.text == self._passed_on):
                return
            try:
                self._step()
            except Exception:  # noqa: BLE001 - the race's own thread raises it
                self._signal.set()
            attempt.heard_at = time.monotonic()  # A slow listener is no silence of the model's.

    def _start_next(self) -> None:
        now = time.monotonic()
        latest = self._running[-1].call if self._running else None
        # One that reports its progress is reading, not silent.
        if self._leader or (
            latest and (latest.progress is not None or now - latest.started < self._settings.llm_hedge_after_s)
        ):
            return
        busy = [attempt.call.route for attempt in self._running]
        ready = (route for route in self._waiting if route not in busy and self._rests_until.get(route, now) <= now)
        if route := next(ready, None):
            self._waiting.remove(route)
            attempt = Attempt(self._settings, route, self._request(route), self._signal, "chat", self._spoke)
            self._running.append(attempt)
            self._calls.append(attempt.call)

    def _drop_failures(self) -> None:
        for attempt in list(self._running):
            attempt.check_silence()
            if not (error := attempt.call.error):
                continue
            self._running.remove(attempt)
            self._error = error
            self._plan_retry(attempt, error)
            if attempt is self._leader:
                self._take_back()
                self._leader = None

    def _plan_retry(self, attempt: Attempt, error: ModelError) -> None:
        route = attempt.call.route
        pause_s = max(_RETRY_PAUSE_S, error.refusal.retry_after_s if error.refusal else 0)
        self._rests_until[route] = time.monotonic() + pause_s
        shorter = (each for each in overflow.smaller(attempt.call, error) if self._request(each) != attempt.request)
        if smaller := next(shorter, None):
            self._waiting = [smaller, *(smaller if each is route else each for each in self._waiting)]
        elif not error.worth_retrying or pause_s > max(_RETRY_PAUSE_S, self._settings.llm_first_token_timeout_s):
            self._waiting = [each for each in self._waiting if each is not route]

    def _take_back(self) -> None:
        if self._passed_on:
            self._listener.reset()
        self._passed_on = ""

    def _follow_leader(self) -> Call | None:
        leader = self._leader = self._leader or self._first_to_speak()
        if not leader:
            return None
        # Read before the text, so that the last piece cannot arrive between the two.
        finished = leader.call.ended and not leader.call.error
        if not (text := leader.call.text).startswith(self._passed_on):
            self._take_back()
        if fresh := text[len(self._passed_on) :]:
            self._passed_on = text
            self._listener.text(fresh)
            leader.eager = self._listener.silent
        return leader.call if finished else None

    def _first_to_speak(self) -> Attempt | None:
        leader = next((attempt for attempt in self._running if attempt.call.first_token), None)
        if leader:
            for loser in (attempt for attempt in self._running if attempt is not leader):
                loser.cancel()
                # It was slow rather than broken, so it is next if the leader fails.
                self._waiting.insert(0, loser.call.route)
            self._running = [leader]
        return leader


def answer_unwatched(settings: Settings, route: Route, request: Request, timeout_s: float) -> Call:
    """One streamed call to one model, whole."""
    attempt = Attempt(settings, route, request, signal := threading.Event(), "chat")
    signal.wait(timeout_s)
    attempt.cancel()
    attempt.call.truncated |= attempt.call.cancelled
    if attempt.call.error or (attempt.call.cancelled and not attempt.call.first_token):
        raise attempt.call.error or silent_for(timeout_s)
    return attempt.call
