"""What holds for every request: an allowed origin, a bounded body, and an error in our own form."""

import re
from collections.abc import Collection
from itertools import accumulate

from starlette.datastructures import Headers
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from banyan.kernel.errors import BanyanError, ForbiddenError, InvalidError, TooLargeError
from banyan.kernel.logs import log_failure
from banyan.kernel.text import Language, Phrase

# Lambda takes 6 MB, and a binary body grows by a third on its way there.
BODY_LIMIT = 4 * 1024 * 1024 + 256 * 1024
JSON_DEPTH = 100
JSON_VALUES = 400_000
_JSON_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))
_HEADERS = {b"cache-control": b"no-store", b"x-content-type-options": b"nosniff"}


def language_of_request(scope: Scope) -> Language:
    """The page's own, which is known before anyone signs in, or else the account's."""
    asked = Headers(scope=scope).get("accept-language", "").lower()
    known: Language = scope.get("state", {}).get("language", "en")
    return "zh" if asked.startswith("zh") else "en" if asked.startswith("en") else known


def error_response(error: BanyanError, language: Language = "en") -> Response:
    status = error.status
    wait = {"retry-after": "12" if error.code == "too_many_attempts" else "1"} if status in (429, 503) else {}
    return JSONResponse({"error": {"code": error.code, "message": error.say(language)}}, status, wait)


class Guard:
    def __init__(self, app: ASGIApp, origins: Collection[str]) -> None:
        self._app, self._origins = app, origins

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        if scope["path"].startswith("/v1/"):
            # Where OpenAI-compatible clients expect it.
            scope = {**scope, "path": f"/api{scope['path']}"}
        headers, body, started = Headers(scope=scope), bytearray(), False

        async def bounded_receive() -> Message:
            message = await receive()
            body.extend(message.get("body", b""))
            _check_size(len(body))
            if not message.get("more_body") and "json" in headers.get("content-type", "").lower():
                _check_shape(bytes(body))
            return message

        async def marked_send(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                own = dict(message["headers"])
                if int(own.get(b"content-length", 0)) > BODY_LIMIT:
                    raise TooLargeError(
                        Phrase(
                            "结果超过 4 MB。请少取一些：列表用 `limit`，语音用更短的文字。",
                            "The answer would be over 4 MB. Ask for fewer items with `limit`, or for less speech.",
                        )
                    )
                started = True
                message["headers"] = [*message["headers"], *(pair for pair in _HEADERS.items() if pair[0] not in own)]
            await send(message)

        try:
            self._check(headers)
            await self._app(scope, bounded_receive, marked_send)
            return
        except BanyanError as error:
            problem = error
        except Exception as error:  # noqa: BLE001 - the server's own log would quote the exception's message
            log_failure(f"{scope['method']} {getattr(scope.get('route'), 'path', 'request')}", error)
            problem = BanyanError(Phrase("服务器出错了，请再试一次。", "Something went wrong on the server."))
        if not started:
            await error_response(problem, language=language_of_request(scope))(scope, receive, marked_send)

    def _check(self, headers: Headers) -> None:
        origin = headers.get("origin")
        if origin and origin not in self._origins and origin.partition("://")[2] != headers.get("host"):
            raise ForbiddenError(
                Phrase(
                    "服务器不接受来自这个网址的访问，请管理员把它加入 BANYAN_ALLOWED_ORIGINS。",
                    "This page's origin is not in BANYAN_ALLOWED_ORIGINS.",
                ),
                "bad_origin",
            )
        if (length := headers.get("content-length", "")).isdecimal():
            _check_size(int(length))


def _check_size(size: int) -> None:
    if size > BODY_LIMIT:
        raise TooLargeError(
            Phrase(
                "一次请求最多 4 MB。更大的文件要通过签名地址上传。",
                "A request may be 4 MB at most. Larger files go through a signed upload address.",
            )
        )


def _check_shape(document: bytes) -> None:
    """Before it is parsed: as objects, tiny values take a hundred times their size, and deep ones cannot be stored."""
    bare = _JSON_STRING.sub(b"", document)
    brackets = bare.translate(None, _NOT_BRACKETS)
    if bare.count(b",") + len(brackets) // 2 > JSON_VALUES:
        raise TooLargeError(
            Phrase(
                f"一次请求最多包含 {JSON_VALUES:,} 个 JSON 值，请分几次发送。",
                f"A request may hold {JSON_VALUES:,} JSON values at most. Send it in parts.",
            )
        )
    if max(accumulate(1 if bracket in b"[{" else -1 for bracket in brackets), default=0) > JSON_DEPTH:
        raise InvalidError(
            Phrase(f"JSON 最多嵌套 {JSON_DEPTH} 层。", f"JSON may be nested {JSON_DEPTH} levels deep at most.")
        )
