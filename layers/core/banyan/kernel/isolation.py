"""Reads an upload in a child process, so that a file can cost no more than that process and its limits.

Only pipes are used, since Lambda has no shared memory. This bounds memory and time; it is no sandbox.
"""

import os
import pickle
import select
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeVar, TypeVarTuple, cast

from banyan.kernel import isolated_child, request_time
from banyan.kernel.errors import BanyanError, InvalidError, TooLargeError
from banyan.kernel.isolated_child import Answer, Request
from banyan.kernel.logs import log
from banyan.kernel.text import Phrase

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_IDLE_S = 300
_WATCH_S = 0.2
# Native code aborts or traps when it is refused memory, and the kernel kills when the whole machine has none.
_OUT_OF_MEMORY = (signal.SIGABRT, signal.SIGTRAP, signal.SIGKILL)
_CRASHES = (signal.SIGSEGV, signal.SIGBUS, signal.SIGILL, signal.SIGFPE)

_TOO_SLOW = Phrase(
    "读取这个文件超过了 {seconds:g} 秒，请把它拆小。",
    "Reading this file takes more than {seconds:g} seconds. Split it.",
)
_TOO_HEAVY = Phrase(
    "这个文件展开后太大，读取它需要超过 {megabytes:,} MB 内存，请把它拆小。",
    "This file expands too far: reading it takes more than {megabytes:,} MB of memory. Split it.",
)
_CRASHED = Phrase(
    "文件里有读不了的内容，可能已经损坏。请重新保存，或换一种格式。",
    "Something in this file cannot be read, and it may be damaged. Save it again, or in another format.",
)


class ReaderStoppedError(Exception):
    """The child was stopped from outside, or could not start. The file is not to blame, so a job tries again."""


@dataclass(frozen=True)
class Limits:
    seconds: float
    megabytes: int
    answer_megabytes: int = 256
    """What the file may expand to in the server."""
    places: threading.Semaphore = field(default_factory=lambda: threading.Semaphore(3))
    """Each kind of work has its own, so that a photo never waits for three long PDFs."""


WHILE_WAITING = Limits(seconds=60, megabytes=1024)
IN_BACKGROUND = Limits(seconds=120, megabytes=1536)


def isolated(read: Callable[[*Arguments], T], *arguments: *Arguments, limits: Limits = WHILE_WAITING) -> T:
    """What `read(*arguments)` returns, or the `BanyanError` that it raises. The child imports `read` by its name."""
    machine = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") >> 20
    megabytes = min(limits.megabytes, machine * 3 // 4)
    seconds = request_time.at_most(limits.seconds)
    request = Request(list(map(os.path.abspath, sys.path)), seconds, megabytes, limits.answer_megabytes)
    with limits.places:
        child = _spare.take() or _start()
        answer = None
        try:
            answer = _ask(child, request, (read, arguments))
        finally:
            if answer and answer.reusable:
                _spare.keep(child)
            else:
                _end(child)
    if answer is None:
        raise _cause_of_death(child.returncode, request)
    if answer.outcome == "read":
        return cast(T, answer.value)
    if answer.outcome == "refused":
        raise cast(BanyanError, answer.value)
    if answer.outcome == "too_heavy":
        raise TooLargeError(_TOO_HEAVY.filled(megabytes=answer.value))
    log.error("reading an upload failed: %s", answer.value)
    raise InvalidError(_CRASHED, "broken")


def _start() -> subprocess.Popen[bytes]:
    environment = {
        # Lambda adds the layer to the path only inside its own process. No secret is passed on.
        "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)),
        "LD_LIBRARY_PATH": os.environ.get("LD_LIBRARY_PATH", ""),
        # Each thread would otherwise reserve address space, which counts towards the limit.
        "MALLOC_ARENA_MAX": "1",
        "OPENBLAS_NUM_THREADS": "1",
    }
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {isolated_child.__name__} import serve; serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,  # a library's complaint may quote the file
        env=environment,
        cwd="/",
        start_new_session=True,
    )


def _ask(child: subprocess.Popen[bytes], request: Request, call: object) -> Answer | None:
    """None if the child died. It ends itself when its time is up."""
    assert child.stdin
    assert child.stdout
    with suppress(BrokenPipeError):
        pickle.dump(request, child.stdin)
        pickle.dump(call, child.stdin)
        child.stdin.flush()
    # macOS enforces no limit on memory, so there it is watched from outside.
    while sys.platform == "darwin" and not select.select([child.stdout], [], [], _WATCH_S)[0]:
        _kill_above(child, request.megabytes)
    try:
        return cast(Answer, pickle.load(child.stdout))
    except (EOFError, pickle.UnpicklingError):
        child.wait()
        return None


def _kill_above(child: subprocess.Popen[bytes], megabytes: int) -> None:
    kilobytes = subprocess.run(["/bin/ps", "-o", "rss=", "-p", str(child.pid)], capture_output=True).stdout
    if int(kilobytes.strip() or 0) > megabytes << 10:
        child.kill()


def _end(child: subprocess.Popen[bytes]) -> None:
    with suppress(BrokenPipeError), child:
        child.kill()


def _cause_of_death(code: int, request: Request) -> Exception:
    if -code == signal.SIGALRM:
        return TooLargeError(_TOO_SLOW.filled(seconds=request.seconds))
    if -code in _OUT_OF_MEMORY:
        return TooLargeError(_TOO_HEAVY.filled(megabytes=request.megabytes))
    if -code in _CRASHES:
        return InvalidError(_CRASHED, "broken")
    return ReaderStoppedError(code)


class _Spare:
    """One child is kept for a while, because starting it and its libraries costs far more than a small file."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._kept: tuple[subprocess.Popen[bytes], threading.Timer] | None = None

    def take(self) -> subprocess.Popen[bytes] | None:
        with self._lock:
            kept, self._kept = self._kept, None
        if kept is None:
            return None
        child, expiry = kept
        expiry.cancel()
        if child.poll() is None:
            return child
        _end(child)
        return None

    def keep(self, child: subprocess.Popen[bytes]) -> None:
        with self._lock:
            if self._kept is None:
                expiry = threading.Timer(_IDLE_S, self._expire)
                expiry.daemon = True
                expiry.start()
                self._kept = child, expiry
                return
        _end(child)

    def _expire(self) -> None:
        if child := self.take():
            _end(child)


_spare = _Spare()
