"""The sandbox on one computer: bubblewrap, with no network, none of the owner's files and nothing of this process."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import Any

from banyan.features.sandbox import runner
from banyan_app.local import programs
from banyan_app.local.errors import SetupError
from banyan_app.local.settings import LocalSettings

SCRATCH_BYTES = 64 * 1024 * 1024
TOTAL_MEMORY_BYTES = 1024 * 1024 * 1024
"""As much as the function has on AWS."""
NOBODY = 65534

_SYSTEM = ("/usr", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache")
_SYSTEM_PYTHON = Path("/usr/bin/python3")
_WATCH_EVERY_S = 0.05
_OUT_OF_MEMORY = {
    "exit_code": 137,
    "timed_out": False,
    "stdout": "",
    "stderr": f"Its processes together used more than {TOTAL_MEMORY_BYTES >> 20} MB of memory.",
    "cut": False,
    "files": None,
}
_PROBE = {"language": "shell", "code": "true", "stdin": "", "seconds": 5, "files": {}}


class Bubblewrap:
    def __init__(self) -> None:
        self._slots = threading.BoundedSemaphore(2)

    def available(self) -> bool:
        return self._works

    @cached_property
    def _works(self) -> bool:
        """Being installed is not enough: many containers forbid the namespaces that it needs."""
        return sys.platform == "linux" and self.run(None, _PROBE) is not None

    @cached_property
    def _program(self) -> str | None:
        try:
            return shutil.which("bwrap") or str(programs.BUBBLEWRAP.install(LocalSettings()) / "bwrap")
        except SetupError:
            return None

    def run(self, household_id: str | None, request: Mapping[str, Any]) -> dict[str, Any] | None:
        program = self._program
        if program is None or not self._slots.acquire(timeout=runner.MAX_SECONDS):
            return None
        try:
            return _supervise([program, *_arguments()], request)
        except (subprocess.SubprocessError, OSError, ValueError):
            return None
        finally:
            self._slots.release()


def _supervise(command: list[str], request: Mapping[str, Any]) -> dict[str, Any] | None:
    """The sum of its memory is watched from outside, since only a privileged server could give it a cgroup."""
    # The kernel exempts root from the limit on processes, even inside a namespace.
    as_nobody: dict[str, Any] = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
    deadline = time.monotonic() + request["seconds"] + 10
    with tempfile.TemporaryFile() as given:
        given.write(json.dumps(request).encode())
        given.seek(0)
        with subprocess.Popen(command, stdin=given, stdout=PIPE, stderr=DEVNULL, env={}, cwd="/", **as_nobody) as box:
            try:
                while time.monotonic() < deadline:
                    with suppress(subprocess.TimeoutExpired):
                        answer, _ = box.communicate(timeout=_WATCH_EVERY_S)
                        return dict(json.loads(answer)) if box.returncode == 0 else None
                    if _memory_of(box.pid) > TOTAL_MEMORY_BYTES:
                        return _OUT_OF_MEMORY
            finally:
                box.kill()  # Everything inside dies with it.
    return None


def _memory_of(pid: int) -> int:
    import psutil

    total = 0
    with suppress(psutil.NoSuchProcess):
        for process in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                total += process.memory_info().rss
    return total


def _arguments() -> list[str]:
    python = _SYSTEM_PYTHON if _SYSTEM_PYTHON.exists() else Path(sys.executable).resolve()
    readable = _SYSTEM if python.is_relative_to("/usr") else (*_SYSTEM, str(python.parents[1]))
    return [
        *("--unshare-all", "--unshare-user", "--die-with-parent", "--new-session", "--hostname", "sandbox"),
        *("--proc", "/proc", "--dev", "/dev", "--size", str(SCRATCH_BYTES), "--tmpfs", "/tmp"),
        *(word for path in readable for word in ("--ro-bind-try", path, path)),
        # Both are in memory, and would otherwise take any amount of it.
        *("--remount-ro", "/dev", "--remount-ro", "/"),
        *(str(python), "-I", "-c", Path(runner.__file__).read_text()),
    ]
