"""Model calls that nobody watches arrive: not streamed, tried along the chain, and charged to a person."""

import base64
import time
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar, overload

from pydantic import BaseModel, ValidationError

from banyan.kernel.host import Host
from banyan.kernel.person import Person
from banyan.kernel.preload import Loaded
from banyan.kernel.text import Phrase, estimate_tokens
from banyan.llm import overflow, refusals, spending, wire
from banyan.llm.answer_schemas import schema_of
from banyan.llm.assembly import Assembly
from banyan.llm.call import Call, Message, Request
from banyan.llm.config import SAVED, Purpose
from banyan.llm.dialect import Dialect
from banyan.llm.errors import CUT_SHORT, MALFORMED, ModelError, no_model
from banyan.llm.routing import Route, Routing
from banyan.llm.store import model_usage

M = TypeVar("M", bound=BaseModel)

# A model on this computer may read slowly, and lets a person's turn go first.
_LOCAL_TIMEOUT_S = 30 * 60

_NOT_JSON = Phrase("模型没有用 JSON 对象回答。", "The model did not answer with a JSON object.")
_MISSHAPEN = Phrase("模型的回答不符合要求的格式。", "The model's answer does not have the form that was asked for.")


def complete(
    host: Host,
    person: Person,
    messages: Sequence[Message],
    *,
    purpose: Purpose = "background",
    prefer: str | None = None,
    options: Mapping[str, object] | None = None,
    max_tokens: int | None = None,
    capped: bool = True,
) -> Call:
    """Raises `ModelError` (code `no_model` if none is set or it is tiny), or `RateLimitedError` at a spending cap."""
    request = Request(messages, options=options or {}, max_tokens=max_tokens)
    return _along_chain(host, person, request, purpose, prefer, capped)


@overload
def complete_json(
    host: Host,
    person: Person,
    messages: Sequence[Message],
    shape: type[M],
    *,
    max_tokens: int | None = None,
    temperature: float | None = 0,
    capped: bool = True,
    fixed_head: Sequence[Message] = (),
) -> M: ...
@overload
def complete_json(
    host: Host,
    person: Person,
    messages: Sequence[Message],
    *,
    max_tokens: int | None = None,
    temperature: float | None = 0,
    capped: bool = True,
) -> dict[str, Any]: ...
def complete_json(
    host: Host,
    person: Person,
    messages: Sequence[Message],
    shape: type[M] | None = None,
    *,
    max_tokens: int | None = None,
    temperature: float | None = 0,
    capped: bool = True,
    fixed_head: Sequence[Message] = (),
) -> M | dict[str, Any]:
    """A broken object is mended. One that is cut short or does not fit `shape` is a `ModelError`, `bad_answer`."""
    request = Request(
        messages,
        max_tokens=max_tokens,
        temperature=temperature,
        schema=schema_of(shape) if shape else {},
        fixed_head=fixed_head,
    )
    call = _along_chain(host, person, request, "background", None, capped)
    return shaped(call, shape) if shape else _object_in(call)


def look_at(host: Host, person: Person, jpeg: bytes, question: str) -> Call:
    address = "data:image/jpeg;base64," + base64.b64encode(jpeg).decode()
    content = [{"type": "image_url", "image_url": {"url": address}}, {"type": "text", "text": question}]
    return complete(host, person, [{"role": "user", "content": content}], purpose="vision")


def answer_to(host: Host, person: Person, request: Request) -> dict[str, Any]:
    """For a request that brings its own schema."""
    return _object_in(_along_chain(host, person, request, "background", None, True))


def shaped(call: Call, shape: type[M]) -> M:
    try:
        return shape.model_validate(_object_in(call))
    except ValidationError:
        raise ModelError(_MISSHAPEN, "bad_answer") from None


def _object_in(call: Call) -> dict[str, Any]:
    import json_repair

    if call.truncated:
        raise ModelError(CUT_SHORT, "bad_answer")
    if not isinstance(answer := json_repair.loads(call.text), dict):
        raise ModelError(_NOT_JSON, "bad_answer")
    return answer


def _along_chain(
    host: Host, person: Person, request: Request, purpose: Purpose, prefer: str | None, capped: bool
) -> Call:
    loaded = Loaded(host.db, person).fetch(SAVED.preload, spending.CAPS.preload, model_usage.SPENT)
    if capped:
        spending.check_caps(host, person, loaded)
    error, chain = no_model(purpose), Routing(host, loaded.get(SAVED.preload)).required(purpose, prefer)
    for route in chain:
        # Waiting to ask again is worth it only when there is no other model.
        retries = host.settings.llm_retries if route is chain[-1] else 0
        try:
            call = ask(route, request, purpose, host.settings.llm_background_timeout_s, retries)
        except ModelError as failure:
            error = failure
        else:
            model_usage.record(host.db, person, [call])
            return call
    raise error


def ask(route: Route, request: Request, purpose: str, timeout_s: float, retries: int = 0) -> Call:
    """One model. A request that overflows is shortened, and a limit that thinking used up is lifted."""
    timeout_s = max(timeout_s, _LOCAL_TIMEOUT_S) if route.local else timeout_s
    dialect, sent, wasted = route.learned.dialect, request, None
    while True:
        call = Call(route, purpose, refusals.body(route, sent, stream=False, dialect=dialect), time.monotonic())
        try:
            dialect = _answer(call, sent, dialect, timeout_s, retries)
        except ModelError as error:
            sizes = overflow.smaller(call, error)
            shorter = ((each, cut) for each in sizes if (cut := overflow.shortened(request, each.model.context_tokens)))
            if not (change := next(shorter, None)):
                raise
            route, sent = change
            continue
        if wasted or not _thought_too_long(call, request):
            call.worked_in(dialect)
            return call.also_paying_for(wasted) if wasted else call
        dialect, wasted = dialect.refusing("max_tokens").refusing("max_completion_tokens"), call


def _answer(call: Call, request: Request, dialect: Dialect, timeout_s: float, retries: int) -> Dialect:
    answer, dialect = refusals.send(call, request, stream=False, timeout_s=timeout_s, retries=retries, dialect=dialect)
    whole, assembly = wire.read_json(answer), Assembly(call, request)
    try:
        assembly.take(whole)
        if not whole["choices"]:
            raise ModelError(MALFORMED, "bad_answer")
    except (AttributeError, LookupError, TypeError):
        raise ModelError(MALFORMED, "bad_answer") from None
    # What a whole answer shows of untagged thinking says nothing of streams.
    assembly.finish(dialect)
    call.text = call.text.strip()
    call.first_token = call.ended = time.monotonic()
    return dialect


def _thought_too_long(call: Call, request: Request) -> bool:
    """Providers count thinking against the limit, which was meant for the answer."""
    limit = request.max_tokens or 0
    return call.truncated and not call.route.local and estimate_tokens(call.text) < limit // 2
