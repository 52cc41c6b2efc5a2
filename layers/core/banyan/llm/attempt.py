"""One streamed call, read on a thread of its own."""

import threading
import time
from collections.abc import Callable, Mapping
from contextlib import closing
from typing import TYPE_CHECKING, Any

from banyan.kernel.crew import Crew
from banyan.kernel.settings import Settings
from banyan.kernel.text import Phrase
from banyan.llm import refusals, wire
from banyan.llm.assembly import REPLY_LIMIT, Assembly
from banyan.llm.call import Call, Request
from banyan.llm.errors import MALFORMED, ModelError, silent_for
from banyan.llm.routing import Route

if TYPE_CHECKING:
    from banyan.llm.client import Answer

# Waking for each chunk costs more than all the rest of a turn, so once text is showing they are left to gather.
GATHER_S = 0.1
# A model that sends its chunks faster than this is not waited for.
_AT_HAND_S = 0.001
_READERS = Crew("model")

_UNFINISHED = Phrase("服务商没答完就结束了。", "The provider ended its answer before it was finished.")
_EMPTY = Phrase("模型的回答是空的。", "The model's answer was empty.")


class Attempt:
    """Sets `signal` when it ends.

    Its own thread calls `spoke` when it first speaks or has gathered some text; while `eager`, for each piece of text.
    """

    def __init__(
        self,
        settings: Settings,
        route: Route,
        request: Request,
        signal: threading.Event,
        purpose: str,
        spoke: Callable[["Attempt"], None] = lambda _: None,
    ) -> None:
        self.call = Call(route, purpose, refusals.body(route, request, stream=True), time.monotonic())
        self.request = request
        self.eager = True
        self.is_gathering = False
        self.heard_at = self.call.started
        self._settings, self._signal, self._spoke = settings, signal, spoke
        self._assembly = Assembly(self.call, request)
        self._answer: Answer | None = None
        self._lock = threading.Lock()
        _READERS.start(self._run)

    def cancel(self) -> None:
        self._end(None, cancelled=True)

    def check_silence(self) -> None:
        """A socket time-out is not enough, because a busy provider sends keep-alive comments."""
        settings = self._settings
        limit = settings.llm_silence_timeout_s if self.call.first_token else settings.llm_first_token_timeout_s
        if time.monotonic() - self.heard_at > limit:
            self._end(silent_for(limit))

    def _end(self, error: ModelError | None, cancelled: bool = False) -> None:
        with self._lock:
            if self.call.ended:
                return
            self.call.error, self.call.cancelled, self.call.ended = error, cancelled, time.monotonic()
            if self._answer and (error or cancelled):
                self._answer.interrupt()
        self._signal.set()

    def _run(self) -> None:
        call, settings = self.call, self._settings
        patience = max(settings.llm_first_token_timeout_s, settings.llm_silence_timeout_s)
        try:
            self._answer, dialect = refusals.send(call, self.request, stream=True, timeout_s=patience)
            with closing(self._answer):
                if call.ended:
                    return
                self._read(self._answer)
            call.worked_in(self._assembly.finish(dialect))
            self._end(None if call.text.strip() or call.tool_calls else ModelError(_EMPTY, "empty"))
        except ModelError as error:
            self._end(error)
        except (AttributeError, LookupError, TypeError):
            self._end(ModelError(MALFORMED, "bad_answer"))

    def _read(self, answer: "Answer") -> None:
        finished = False

        def gather() -> None:
            if not (self.eager or finished or answer.stream.has_more(0 if self.is_gathering else _AT_HAND_S)):
                self.is_gathering = True
                self._spoke(self)
                time.sleep(GATHER_S)

        answer.stream.before_reading = gather
        try:
            for event in wire.events(answer):
                finished |= event is None or self._take(event)
                if self._assembly.received > REPLY_LIMIT:
                    self.call.truncated = finished = True
                    break
        except ModelError:
            # Losing the usage line that follows the last word does not spoil the reply.
            if not finished:
                raise
        if not finished:
            raise ModelError(_UNFINISHED, "cut_off")

    def _take(self, event: Mapping[str, Any]) -> bool:
        """True once the model has finished."""
        call, received, text = self.call, self._assembly.received, self.call.text
        if (read := event.get("prompt_progress")) and not call.first_token:
            unread = read["total"] - read["cache"]
            call.progress = min(1, max(0, (read["processed"] - read["cache"]) / unread)) if unread > 0 else 1
            self.heard_at = time.monotonic()
        finished = self._assembly.take(event)
        if self._assembly.received > received:
            self.heard_at = time.monotonic()
            if not call.first_token or (self.eager and call.text is not text):
                call.first_token = call.first_token or self.heard_at
                self._spoke(self)
        return finished
