"""Threads that are kept for more work, since starting one holds up every other."""

import threading
from collections.abc import Callable
from queue import SimpleQueue

_Inbox = SimpleQueue[Callable[[], object]]


class Crew:
    """Unlike a `ThreadPoolExecutor`, it never makes work wait, and work that hangs does not keep the process alive."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._idle: list[_Inbox] = []

    def start(self, work: Callable[[], object]) -> None:
        try:
            inbox = self._idle.pop()
        except IndexError:
            threading.Thread(target=self._serve, args=(inbox := _Inbox(),), daemon=True, name=self._name).start()
        inbox.put(work)

    def _serve(self, inbox: _Inbox) -> None:
        while True:
            inbox.get()()
            self._idle.append(inbox)
