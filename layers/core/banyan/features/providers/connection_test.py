"""The connection test: each kind of call that a model's purpose will need, made as Banyan makes it."""

import base64
import io
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from pydantic import BaseModel, Field

from banyan.features.providers.models import Check, CheckName, ConnectionTest
from banyan.kernel.host import Host
from banyan.kernel.text import Language, Phrase
from banyan.llm import complete
from banyan.llm.answer_schemas import schema_of
from banyan.llm.call import Call, Message, Request
from banyan.llm.config import Purpose
from banyan.llm.embeddings import Embedder
from banyan.llm.errors import ModelError, silent_for
from banyan.llm.race import answer_unwatched
from banyan.llm.routing import Route
from banyan.llm.store import learned
from banyan.llm.tool_messages import exchange

# The gateway gives up on a request after 30 s.
_TIME_LIMIT_S, _GREETING_TOKENS = 25, 30
_LONGEST_SHOWN = 200
_CHECKS: dict[Purpose, tuple[CheckName, ...]] = {
    "chat": ("reply", "tools", "json"),
    "fast": ("reply",),
    "background": ("json",),
    "vision": ("picture",),
    "embedding": ("embedding",),
}
# The provider took the request, so the set-up is right, and it is the model that is slow or weak.
_DOUBTS = ("timeout", "bad_answer", "empty", "busy")

_GREET = Phrase("用三五个字打个招呼。", "Say hello in three words.")
_COLOUR = Phrase("这张图是什么颜色？用一个词回答。", "What colour is this picture? Answer in one word.")
_DIMENSIONS = Phrase("{count} 维", "{count} dimensions")
_CANNOT_RUN = Phrase(
    "这个部署不能自己运行模型，请选一个服务商。", "This deployment cannot run a model itself. Choose a provider."
)
_NO_CALL = Phrase(
    "模型没有调用给它的工具，所以可能不会替你办事。",
    "The model did not call the tool that it was given, so it may not act when asked.",
)
_RESULT_UNUSED = Phrase("模型调用了工具，但没有用上结果。", "The model called the tool, but did not use its result.")
_WRONG_JSON = Phrase("模型的 JSON 格式正确，但内容不对。", "The model's JSON has the right form, but a wrong value.")

_LOCKER_CODE = "5183"


class _Locker(BaseModel):
    number: int


class _Lookup(BaseModel):
    """Nested, as the arguments of some real tools are."""

    locker: _Locker


class _Guests(BaseModel):
    names: list[str] = Field(max_length=5)


_TOOL = {
    "type": "function",
    "function": {"name": "locker_code", "description": "A locker's code.", "parameters": _Lookup.model_json_schema()},
}


def run(host: Host, route: Route, purpose: Purpose, language: Language) -> ConnectionTest:
    """The first check must pass. It starts from nothing, so it also replaces what had been learned of the model."""
    began = time.monotonic()
    probe, (first, *others) = _Probe(host, route, language), _CHECKS[purpose]
    opening = probe.check(first)
    if opening.code and (first != "json" or opening.state == "failed"):
        checks = [opening.model_copy(update={"state": "failed"})]
        return ConnectionTest(ok=False, code=opening.code, message=opening.message, checks=checks)
    latency_ms = round((time.monotonic() - began) * 1000)
    checks = [opening, *(probe.check(name) for name in others if probe.is_asked_for(name))]
    if failed := next((check for check in checks if check.state == "failed"), None):
        return ConnectionTest(ok=False, code=failed.code, message=failed.message, checks=checks)
    if not route.local and purpose != "embedding":
        learned.save_dialect(host.db, route.key, route.learned.dialect)
    return ConnectionTest(ok=True, message=opening.message, latency_ms=latency_ms, checks=checks)


class _Probe:
    def __init__(self, host: Host, route: Route, language: Language) -> None:
        self._host, self._route, self._language = host, route, language
        self._deadline = time.monotonic() + _TIME_LIMIT_S

    def is_asked_for(self, name: CheckName) -> bool:
        """A small model is sent no tools, but asked about them in JSON."""
        return not (self._route.tiny or (name == "tools" and self._route.small))

    def check(self, name: CheckName) -> Check:
        makers: dict[CheckName, Callable[[], str]] = {
            "reply": self._greet,
            "tools": self._use_tool,
            "json": self._answer_in_json,
            "picture": self._look,
            "embedding": self._embed,
        }
        try:
            if name != "embedding":
                self._find_local_model()
            return Check(name=name, state="ok", message=makers[name]()[:_LONGEST_SHOWN])
        except ModelError as error:
            message = error.say(self._language)
            return Check(
                name=name, state="doubt" if error.code in _DOUBTS else "failed", code=error.code, message=message
            )

    def _find_local_model(self) -> None:
        if not self._route.local or self._route.url:
            return
        if not self._host.local_chat:
            raise ModelError(_CANNOT_RUN, "no_model")
        state = self._host.local_chat.state(self._route.model.name)
        if state.status != "ready":
            raise ModelError(
                Phrase(state.detail, state.detail), "preparing" if state.status == "preparing" else "no_model"
            )
        self._route = self._route.running(state)

    def _greet(self) -> str:
        # The smallest local models may run on until the time is up. Elsewhere a model may think first.
        most = _GREETING_TOKENS if self._route.local else None
        return self._streamed(Request([_user(_GREET.say(self._language))], max_tokens=most)).text.strip()

    def _use_tool(self) -> str:
        asked = [_user("Look up the code of locker 12 with the tool, and tell it to me in digits.")]
        call = self._streamed(Request(asked, [_TOOL]))
        if not call.tool_calls:
            raise ModelError(_NO_CALL, "bad_answer")
        results = exchange(call, [_LOCKER_CODE] * len(call.tool_calls))
        if _LOCKER_CODE not in self._streamed(Request([*asked, *results], [_TOOL])).text:
            raise ModelError(_RESULT_UNUSED, "bad_answer")
        return ""

    def _answer_in_json(self) -> str:
        asked = [_user('Mei and Oskar are coming to dinner. Answer in JSON, with the guests as a list under "names".')]
        call = self._whole(Request(asked, max_tokens=100, temperature=0, schema=schema_of(_Guests)))
        if "Oskar" not in complete.shaped(call, _Guests).names:
            raise ModelError(_WRONG_JSON, "bad_answer")
        return ""

    def _look(self) -> str:
        from PIL import Image

        Image.new("RGB", (64, 64), "red").save(png := io.BytesIO(), "PNG")
        picture = {"url": f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"}
        parts = [{"type": "text", "text": _COLOUR.say(self._language)}, {"type": "image_url", "image_url": picture}]
        return self._whole(Request([_user(parts)])).text

    def _embed(self) -> str:
        (vector,) = Embedder.of(self._host, self._route).embed(["hello"], _TIME_LIMIT_S)
        return _DIMENSIONS.say(self._language, count=len(vector))

    def _streamed(self, request: Request) -> Call:
        return answer_unwatched(self._host.settings, self._route, request, self._left_s())

    def _whole(self, request: Request) -> Call:
        """On a thread, since a time-out bounds only each wait for a byte, and not at all on this computer."""
        left_s, pool = self._left_s(), ThreadPoolExecutor(1, "connection test")
        try:
            return pool.submit(complete.ask, self._route, request, "background", left_s).result(left_s)
        except TimeoutError:
            raise silent_for(left_s) from None
        finally:
            pool.shutdown(wait=False)

    def _left_s(self) -> int:
        return max(1, round(self._deadline - time.monotonic()))


def _user(content: object) -> Message:
    return {"role": "user", "content": content}
