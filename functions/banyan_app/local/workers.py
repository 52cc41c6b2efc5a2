"""The Invoke, Stages and Wake ports on one computer: threads that call the Lambda handlers."""

import heapq
import threading
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from importlib import import_module

from banyan.kernel import clock
from banyan.kernel.logs import log_failure

_FIRST_DAILY = timedelta(minutes=5)
_SET_BACK = timedelta(minutes=1)
_AFTER_FAILURE_S = 3
# A wait does not count the time for which a laptop sleeps, so the clock is looked at again this often.
_LONGEST_WAIT_S = 20


def _call(name: str, event: Mapping[str, object]) -> bool:
    try:
        import_module(f"banyan_app.handlers.{name}").handler(dict(event), None)
    except Exception as error:  # noqa: BLE001 - as on Lambda; the work's job is still in the table
        log_failure(f"{name} handler", error)
        return False
    return True


class _Threads:
    def __init__(self, size: int, name: str) -> None:
        self._pool = ThreadPoolExecutor(size, name)

    def _submit(self, name: str, event: Mapping[str, object], pool: ThreadPoolExecutor | None = None) -> None:
        # After close, the work is left to its job and the next start.
        with suppress(RuntimeError):
            (pool or self._pool).submit(self._run, name, event)

    def _run(self, name: str, event: Mapping[str, object]) -> None:
        _call(name, event)

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)


class ThreadInvoke(_Threads):
    def __init__(self) -> None:
        super().__init__(256, "turn")

    def start(self, function: str, payload: Mapping[str, object]) -> None:
        self._submit(function, payload)


class ThreadStages(_Threads):
    def __init__(self) -> None:
        super().__init__(8, "stage")
        # This stage follows every turn, and holds a connection throughout. In a crowd it waits here, and so leaves the
        # connections to those who are waiting for a reply. One that begins late takes several turns at once.
        self._indexing = ThreadPoolExecutor(2, "memory")

    def start(self, turn_id: str, jobs: Mapping[str, str]) -> None:
        for name, job_id in jobs.items():
            self._submit("stage", {"job_id": job_id}, self._indexing if name == "memory" else None)

    def close(self) -> None:
        self._indexing.shutdown(wait=False, cancel_futures=True)
        super().close()


class Timer(_Threads):
    def __init__(self, slow_at_once: int = 4) -> None:
        # Slow jobs have two sets of places. The spare threads, made only when needed, are for punctual ones.
        super().__init__(2 * slow_at_once + 16, "jobs")
        self._times: list[datetime] = []
        self._asked: set[datetime] = set()
        self._changed = threading.Condition()
        self._queued = False
        self._closed = False

    def start(self) -> None:
        self.at(clock.now())
        threading.Thread(target=self._watch, daemon=True, name="timer").start()

    def at(self, when: datetime) -> None:
        with self._changed:
            if when not in self._asked:
                self._asked.add(when)
                heapq.heappush(self._times, when)
                if self._times[0] == when:
                    self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()
        super().close()

    def _watch(self) -> None:
        daily = (now := clock.now()) + _FIRST_DAILY
        with self._changed:
            while not self._closed:
                before, now = now, clock.now()
                if before - now > _SET_BACK:
                    # The chores mend what the wrong time left behind.
                    daily = now + _FIRST_DAILY
                if now >= daily:
                    daily = now + timedelta(days=1)
                    self._submit("jobs", {"daily": True})
                # One call that has not begun yet will see everything that is due.
                if self._take_due(now) and not self._queued:
                    self._queued = True
                    self._submit("jobs", {})
                self._changed.wait(min(_LONGEST_WAIT_S, (min([*self._times[:1], daily]) - now).total_seconds()))

    def _take_due(self, now: datetime) -> bool:
        before = len(self._times)
        while self._times and self._times[0] <= now:
            self._asked.remove(heapq.heappop(self._times))
        return len(self._times) < before

    def _run(self, name: str, event: Mapping[str, object]) -> None:
        with self._changed:
            self._queued = False
        if not _call(name, event):
            # On a grid, so that however many calls fail, one follows.
            self.at(datetime.fromtimestamp((clock.now().timestamp() // _AFTER_FAILURE_S + 1) * _AFTER_FAILURE_S, UTC))
