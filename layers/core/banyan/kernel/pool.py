"""Database connections, kept for reuse.

psycopg's own pool connects and tidies up on background threads, which Lambda freezes between events. This one does
everything on the thread that asks, and opens nothing before it is asked.
"""

import heapq
import itertools
import select
import threading
import time
from collections import deque
from collections.abc import Callable
from weakref import WeakKeyDictionary

import psycopg
from psycopg.pq import TransactionStatus

from banyan.kernel.connection import Connection


class _Turnstile:
    """A semaphore that serves in order of arrival. The standard one lets a busy thread back in ahead of the queue."""

    def __init__(self, size: int) -> None:
        self._free, self._lock = size, threading.Lock()
        self._waiting: deque[threading.Lock] = deque()

    def acquire(self, timeout_s: float) -> bool:
        with self._lock:
            if self._free:
                self._free -= 1
                return True
            (place := threading.Lock()).acquire()
            self._waiting.append(place)
        if place.acquire(timeout=timeout_s):
            return True
        with self._lock:
            if was_waiting := place in self._waiting:
                self._waiting.remove(place)
        return not was_waiting

    def release(self) -> None:
        with self._lock:
            if self._waiting:
                self._waiting.popleft().release()
            else:
                self._free += 1


class Pool:
    def __init__(self, connect: Callable[[], Connection], size: int, wait_s: float, keep_idle_s: float) -> None:
        self._connect, self._wait_s, self._keep_idle_s = connect, wait_s, keep_idle_s
        self._room = _Turnstile(size)
        self._lock = threading.Lock()
        self._idle: list[tuple[int, Connection, float]] = []
        """A heap, in which the one that was opened first is taken first: it has planned the most statements."""
        self._numbers: WeakKeyDictionary[Connection, int] = WeakKeyDictionary()
        self._opened = itertools.count()
        self._closed = False

    def take(self) -> Connection:
        if self._closed or not self._room.acquire(self._wait_s):
            raise psycopg.OperationalError("no connection is free")
        try:
            return self._reuse() or self._connect()
        except BaseException:
            self._room.release()
            raise

    def give_back(self, connection: Connection) -> None:
        with self._lock:
            if self._closed or connection.pgconn.transaction_status != TransactionStatus.IDLE:
                connection.close()
            else:
                number = self._numbers.setdefault(connection, next(self._opened))
                # The wall clock, because a monotonic one need not count the time spent frozen.
                heapq.heappush(self._idle, (number, connection, time.time()))
        self._room.release()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            while self._idle:
                self._idle.pop()[1].close()

    def _reuse(self) -> Connection | None:
        while True:
            with self._lock:
                if not self._idle:
                    return None
                _, connection, since = heapq.heappop(self._idle)
            if time.time() - since < self._keep_idle_s and not _hung_up(connection):
                return connection
            connection.close()


def _hung_up(connection: Connection) -> bool:
    """An idle connection has something to read only if the server hung up, so a live one costs no round trip."""
    poller = select.poll()
    poller.register(connection.fileno(), select.POLLIN)
    return bool(poller.poll(0))
