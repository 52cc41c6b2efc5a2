"""A socket to a provider, which tells its reader when it has taken all that has come."""

import select
import ssl
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import httpcore2


class Stream(httpcore2.NetworkStream):
    def __init__(self, inner: httpcore2.NetworkStream) -> None:
        self.before_reading: Callable[[], None] | None = None
        """Called when all that was read has been handed on. It lasts until the next request."""
        self.get_extra_info, self.close = inner.get_extra_info, inner.close  # type: ignore[method-assign]
        self._inner = inner
        self._unsent: list[bytes] = []
        self._arrivals = select.poll()
        self._arrivals.register(inner.get_extra_info("socket"), select.POLLIN)

    def has_more(self, within_s: float) -> bool:
        return bool(self._arrivals.poll(within_s * 1000))

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        """Kept until the answer is asked for, so that a request's head and body wake the server once."""
        self.before_reading = None
        self._unsent.append(buffer)

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        if self._unsent:
            request, self._unsent = b"".join(self._unsent), []
            # A server may refuse a request, and hang up, before it has all of it. Its answer is still wanted.
            with suppress(httpcore2.WriteError):
                self._inner.write(request, timeout)
        elif self.before_reading:
            self.before_reading()
        return self._inner.read(max_bytes, timeout)

    def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, timeout: float | None = None
    ) -> "Stream":
        return Stream(self._inner.start_tls(ssl_context, server_hostname, timeout))


class Backend(httpcore2.SyncBackend):
    def connect_tcp(self, *arguments: Any, **named: Any) -> Stream:
        return Stream(super().connect_tcp(*arguments, **named))
