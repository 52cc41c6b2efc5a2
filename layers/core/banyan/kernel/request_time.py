"""How long the request being served may still take. API Gateway gives up on one, and on one computer nothing does."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_end = ContextVar("end of the request", default=math.inf)


@contextmanager
def limited_to(seconds: float) -> Iterator[None]:
    before = _end.set(time.monotonic() + seconds)
    try:
        yield
    finally:
        _end.reset(before)


def at_most(seconds: float) -> float:
    """These seconds, or the whole ones that the request has left. Never 0 for that, which would switch a timer off."""
    left = _end.get() - time.monotonic()
    return seconds if seconds <= left else min(seconds, max(1, math.floor(left)))
