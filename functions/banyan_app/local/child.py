"""A child program that never outlives this process, even after kill -9."""

import subprocess
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from banyan.kernel.logs import log

CHECK_EVERY_S = 1.0

# A watcher reads a pipe that only we can write to. However we end, the pipe closes, and the watcher signals its
# process group, which holds the program alone. The outer brackets keep the watcher from being the program's child.
# The pipe comes in as standard input and goes by way of standard error, since a background job loses its input.
TETHER = '( (read -r _ <&2; kill -s "$0" 0) & ) 2<&0; exec "$@" </dev/null'


class Child:
    def __init__(
        self, command: Sequence[str | Path], log_file: Path, *, stop_signal: str = "TERM", **options: Any
    ) -> None:
        self._log = log_file
        with log_file.open("wb") as output:
            self._process = subprocess.Popen(
                ["/bin/sh", "-c", TETHER, stop_signal, *command],
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                start_new_session=True,  # Ctrl-C reaches us alone, so we choose the order of stopping
                **options,
            )

    def has_ended(self, within: float | None = 0) -> bool:
        """Wait up to `within` seconds, or with None until it ends."""
        try:
            self._process.wait(within)
        except subprocess.TimeoutExpired:
            return False
        return True

    def last_words(self) -> str:
        return "\n".join(self._log.read_text(errors="replace").splitlines()[-5:])

    def stop(self, patience: float = 30) -> None:
        assert self._process.stdin
        self._process.stdin.close()
        if not self.has_ended(patience):
            self._process.kill()
            self._process.wait()


@contextmanager
def kept_running(child: Child, start: Callable[[], Child], name: str) -> Iterator[None]:
    """Starts another whenever it dies, as when the system runs out of memory. Stops the last one at the end."""
    leaving = threading.Event()

    def watch() -> None:
        nonlocal child
        while not leaving.wait(CHECK_EVERY_S):
            if child.has_ended():
                log.warning("%s ended, and is being started again", name)
                child.stop()
                # Whatever killed it may keep it from starting for a while.
                with suppress(OSError):
                    child = start()

    watcher = threading.Thread(target=watch, name=f"watch {name}", daemon=True)
    watcher.start()
    try:
        yield
    finally:
        leaving.set()
        watcher.join()
        child.stop()
