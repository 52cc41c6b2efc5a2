"""Requests to an OpenAI-compatible API, and their answers as bytes, JSON or events."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from importlib import import_module
from typing import TYPE_CHECKING, Any

import orjson

from banyan.llm.errors import MALFORMED, ModelError
from banyan.llm.routing import Route

if TYPE_CHECKING:
    from banyan.llm.client import Answer

_ANSWER_LIMIT = 32 * 1024 * 1024
_LINE_LIMIT = 1024 * 1024


def load() -> None:
    """Import the client now, so that no deadline of a turn is spent on it."""
    import_module("banyan.llm.client")


def post(route: Route, path: str, body: bytes, timeout_s: float, retries: int = 0) -> "Answer":
    """Returns once the provider has agreed to answer. `retries` wait as long as its `Retry-After` asks."""
    from banyan.llm import client

    try:
        return client.post(route, path, body, timeout_s, 0 if route.local else retries)
    except ModelError as error:
        if error.code != "cut_off" or retries or route.local:
            raise
    # A kept connection had gone stale, which says nothing of the provider.
    return client.post(route, path, body, timeout_s, 0)


def post_json(route: Route, path: str, fields: Mapping[str, object], timeout_s: float, retries: int = 0) -> "Answer":
    return post(route, path, orjson.dumps({"model": route.model.name, **fields}), timeout_s, retries)


def post_file(
    route: Route, path: str, fields: Mapping[str, str], file: tuple[str, bytes, str], timeout_s: float
) -> "Answer":
    """`file` is its name, content and type."""
    from banyan.llm import client

    return client.post_form(route, path, {"model": route.model.name, **fields}, file, timeout_s)


def read(answer: "Answer") -> bytes:
    content = bytearray()
    with closing(answer):
        for block in answer.blocks():
            content += block
            if len(content) > _ANSWER_LIMIT:
                raise ModelError(MALFORMED, "bad_answer")
    return bytes(content)


def read_json(answer: "Answer") -> Any:
    return _parsed(read(answer))


def events(answer: "Answer") -> Iterator[Any]:
    """The JSON of each server-sent event, and None for the closing `[DONE]`."""
    rest = b""
    for block in answer.blocks():
        *lines, rest = (rest + block).split(b"\n")
        if len(rest) > _LINE_LIMIT:
            raise ModelError(MALFORMED, "bad_answer")
        for line in lines:
            if line.startswith(b"data:") and (data := line[5:].strip()):
                yield None if data == b"[DONE]" else _parsed(data)


def _parsed(data: bytes) -> Any:
    try:
        return orjson.loads(data)
    except ValueError:
        raise ModelError(MALFORMED, "bad_answer") from None
