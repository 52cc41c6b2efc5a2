"""The connections under the `openai` package. Answers on a direct one are parsed by llhttp.

httpcore parses each streamed chunk in Python, and its pool looks at every connection for every request. With many
replies under way that is dear, so it is left to do only what needs a proxy.
"""

import re
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, partial
from typing import cast

import httpcore2
import httptools
import httpx2

from banyan.llm.stream import Backend, Stream

# Longer than the library's 5 s, so that a conversation does not pay for a TLS handshake with each message.
_KEEP_S = 120
_LIMITS = httpx2.Limits(max_connections=None, max_keepalive_connections=200, keepalive_expiry=_KEEP_S)
_BLOCK, _LONGEST_HEAD = 64 * 1024, 100 * 1024
_CONTROL = re.compile(rb"[\0\r\n]")


class Transport(httpx2.HTTPTransport):
    def __init__(self, proxy: str | None) -> None:
        if proxy:
            super().__init__(proxy=proxy, limits=_LIMITS)
            self._pool._network_backend = Backend()  # The pool takes one, but httpx does not pass it on.
        else:
            self._pool = cast(httpcore2.ConnectionPool, _Direct())


class _Answer:
    """The parser's listener, and then the response's body."""

    def __init__(self, stream: Stream, timeout_s: float | None, keep: Callable[[], None]) -> None:
        self.status = 0
        self.headers: list[tuple[bytes, bytes]] = []
        self._stream, self._timeout_s, self._keep = stream, timeout_s, keep
        self._pieces: list[bytes] = []
        self._is_whole = self._is_reusable = False
        self.on_body = self._pieces.append
        self._parser = httptools.HttpResponseParser(self)
        # These are dangerous to a proxy, which may disagree with the server behind it. Small servers need them.
        self._parser.set_dangerous_leniencies(
            lenient_chunked_length=True, lenient_optional_cr_before_lf=True, lenient_spaces_after_chunk_size=True
        )

    def on_header(self, name: bytes, value: bytes) -> None:
        self.headers.append((name, value.strip()))

    def on_headers_complete(self) -> None:
        if (status := self._parser.get_status_code()) >= 200:
            self.status = status
        else:
            self.headers.clear()

    def on_message_complete(self) -> None:
        if self.status:
            self._is_whole, self._is_reusable = True, self._parser.should_keep_alive()

    def read_head(self) -> None:
        room = _LONGEST_HEAD
        while not self.status:
            if room < 0 or not (count := self._read()):
                raise httpcore2.RemoteProtocolError("no response")
            room -= count

    def __iter__(self) -> Iterator[bytes]:
        """All that has come, as one block."""
        while True:
            if self._pieces:
                yield b"".join(self._pieces)
                self._pieces.clear()
            if self._is_whole or not self._read():
                break
        has_a_length = (name.lower() in (b"content-length", b"transfer-encoding") for name, _ in self.headers)
        if not self._is_whole and any(has_a_length):
            raise httpcore2.RemoteProtocolError("the body is incomplete")

    def close(self) -> None:
        del self._parser  # It refers back to this, and the two would wait for the garbage collector.
        if self._is_reusable:
            self._keep()
        else:
            self._stream.close()

    def _read(self) -> int:
        block = self._stream.read(_BLOCK, self._timeout_s)
        try:
            self._parser.feed_data(block)
        except (httptools.HttpParserError, httptools.HttpParserUpgrade) as error:
            self._is_reusable = False
            if not self._is_whole:
                raise httpcore2.RemoteProtocolError(type(error).__name__) from None
        return len(block)


class _Direct:
    """To one server, in place of httpcore's pool."""

    def __init__(self) -> None:
        self._trust = cache(httpx2.create_ssl_context)
        self._idle: deque[tuple[Stream, float]] = deque()

    def handle_request(self, request: httpcore2.Request) -> httpcore2.Response:
        timeouts, written = request.extensions["timeout"], _written(request)
        stream = self._reuse() or self._connect(request.url.origin, timeouts["connect"])
        answer = _Answer(stream, timeouts["read"], partial(self._keep, stream))
        try:
            stream.write(written)
            answer.read_head()
        except BaseException:
            answer.close()
            raise
        extensions = {"network_stream": stream}
        return httpcore2.Response(answer.status, headers=answer.headers, content=answer, extensions=extensions)

    def close(self) -> None:
        while self._idle:
            self._idle.pop()[0].close()

    def _connect(self, origin: httpcore2.Origin, timeout_s: float | None) -> Stream:
        stream = Backend().connect_tcp(host := origin.host.decode(), origin.port, timeout_s)
        return stream.start_tls(self._trust(), host, timeout_s) if origin.scheme == b"https" else stream

    def _keep(self, stream: Stream) -> None:
        # The wall clock, because a monotonic one need not count the time for which a Lambda is frozen.
        self._idle.append((stream, time.time() + _KEEP_S))
        with suppress(IndexError):
            while self._idle[0][1] < time.time():
                self._idle.popleft()[0].close()

    def _reuse(self) -> Stream | None:
        with suppress(IndexError):
            while True:
                stream, until = self._idle.pop()
                # An idle connection has something to read only if the server hung up.
                if time.time() < until and not stream.has_more(0):
                    return stream
                stream.close()
        return None


def _written(request: httpcore2.Request) -> bytes:
    lines = [b"%s %s HTTP/1.1" % (request.method, request.url.target), *map(b": ".join, request.headers)]
    if _CONTROL.search(b"".join(lines)):
        raise httpcore2.LocalProtocolError("a header holds a line break")
    return b"\r\n".join([*lines, b"", b"".join(cast(Iterable[bytes], request.stream))])
