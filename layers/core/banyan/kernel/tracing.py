"""What one turn did, and when."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass(frozen=True)
class Span:
    name: str
    start_ms: float
    duration_ms: float
    detail: dict[str, object]


class Trace:
    def __init__(self, elapsed_s: float = 0) -> None:
        """`elapsed_s` is how long ago the message arrived; every time counts from then."""
        self._origin = time.monotonic() - elapsed_s
        self.spans: list[Span] = []

    def ms(self, moment: float | None = None) -> float:
        """A `time.monotonic()` reading, by default the present one, on this trace's scale."""
        return round(((moment or time.monotonic()) - self._origin) * 1000, 2)

    def add(self, name: str, start_ms: float, end_ms: float, /, **detail: object) -> None:
        self.spans.append(Span(name, start_ms, round(end_ms - start_ms, 2), detail))

    @contextmanager
    def span(self, name: str) -> Iterator[dict[str, object]]:
        """Time a block, which may add details. No message text goes there: it outlives a forgotten prompt."""
        start = self.ms()
        detail: dict[str, object] = {}
        try:
            yield detail
        except Exception as error:
            detail["error"] = type(error).__name__
            raise
        finally:
            self.add(name, start, self.ms(), **detail)
