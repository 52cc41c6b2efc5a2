"""The embedded PostgreSQL: a cluster in the data folder, reached only through a socket in a private folder."""

import fcntl
import os
import pwd
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

from psycopg import ProgrammingError
from psycopg.conninfo import conninfo_to_dict

from banyan.kernel.settings import Settings
from banyan_app.local.child import Child, kept_running
from banyan_app.local.errors import InUseError, SetupError
from banyan_app.local.programs import POSTGRES
from banyan_app.local.settings import LocalSettings

ROLE = "banyan"
LOCALE = "C.UTF-8" if sys.platform == "linux" else "en_US.UTF-8"
OPTIONS = {
    "listen_addresses": "",
    "default_toast_compression": "lz4",
    "jit": "off",
    "timezone": "UTC",
    "max_connections": "200",
    # By default each wakes five times a second. A commit that matters does not wait for either.
    "bgwriter_delay": "2s",
    "wal_writer_delay": "1s",
    "log_checkpoints": "off",
    # A failed statement and the details of its error can quote what people wrote.
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
}
PATIENCE_S = 60
POLL_S = 0.005


@contextmanager
def embedded_postgres(settings: LocalSettings) -> Iterator[str]:
    """Start the database, creating it the first time, and yield its URL."""
    settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    cluster = _cluster(settings)
    with ExitStack() as stack:
        if not _lock(stack.enter_context(_opened(settings.data_dir))):
            raise InUseError(
                f"Another Banyan is already using {settings.data_dir}. Stop it, or choose another BANYAN_DATA_DIR."
            )
        programs = POSTGRES.install(settings)
        if not cluster.exists():
            _create(programs, cluster)
        handle = stack.enter_context(_opened(cluster))
        _take_over(cluster, handle)
        # Not in the data folder, because a socket's path may only be about 100 bytes long.
        sockets = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="banyan-db-", dir="/tmp")))
        _hand_over(sockets)
        options = [f"--{name}={value}" for name, value in OPTIONS.items()]
        start = partial(
            Child,
            [programs / "postgres", "-D", _path_for_server(cluster, handle), "-k", sockets, *options],
            settings.data_dir / "postgres.log",
            stop_signal="INT",
            **_process_options(handle),
        )
        server = start()
        stack.callback(server.stop)
        # No deadline: recovery after a power cut takes as long as it takes.
        while not (url := running_url(settings)):
            if server.has_ended(POLL_S):
                raise _failure("start", server.last_words())
        stack.enter_context(kept_running(server, start, "PostgreSQL"))
        yield url


@contextmanager
def database_url(settings: Settings, local: LocalSettings, beside_server: bool = False) -> Iterator[str]:
    """The database that the settings name, or else the embedded one, which is started if it is not running."""
    with ExitStack() as stack:
        given = settings.database_url
        try:
            url = _readable(given.get_secret_value()) if given else stack.enter_context(embedded_postgres(local))
        except InUseError:
            if not (beside_server and (running := running_url(local))):
                raise
            url = running
        yield url


def _readable(url: str) -> str:
    try:
        conninfo_to_dict(url)
    except ProgrammingError:
        # Its message quotes the address, password and all.
        raise SetupError(
            "BANYAN_DATABASE_URL cannot be read. Write it as postgresql://user:password@host/database."
        ) from None
    return url


def running_url(settings: LocalSettings) -> str | None:
    """The URL of the embedded database, if it says that it is taking connections."""
    match _status(_cluster(settings)):
        case [_, _, _, _, sockets, _, _, "ready"]:
            return f"postgresql://{ROLE}@/postgres?host={quote(sockets)}&port=5432"
    return None


def is_created(settings: LocalSettings) -> bool:
    return _cluster(settings).exists()


def _cluster(settings: LocalSettings) -> Path:
    return settings.data_dir / "postgres"


def _status(cluster: Path) -> list[str]:
    try:
        return [line.strip() for line in (cluster / "postmaster.pid").read_text().splitlines()]
    except FileNotFoundError:
        return []


def _create(programs: Path, cluster: Path) -> None:
    # Renamed once whole, so that an interrupted first start leaves no half-made cluster.
    draft = cluster.with_suffix(".new")
    draft.mkdir(mode=0o700, exist_ok=True)
    with _opened(draft) as handle:
        _take_over(draft, handle)
    shutil.rmtree(draft)
    draft.mkdir(mode=0o700)
    _hand_over(draft)
    with _opened(draft) as handle:
        _lock(handle)
        arguments = [f"--username={ROLE}", "--auth=trust", "--encoding=UTF8", f"--locale={LOCALE}", "--data-checksums"]
        command = ["env", str(programs / "initdb"), *arguments, _path_for_server(draft, handle)]
        done = subprocess.run(command, capture_output=True, text=True, check=False, **_process_options(handle))
    if done.returncode:
        raise _failure("create its files", done.stderr.strip())
    draft.rename(cluster)


def _take_over(cluster: Path, handle: int) -> None:
    """Wait out the server of a Banyan that was killed.

    Every server process inherits the folder's lock, so holding it proves that none is left. The process id in
    postmaster.pid proves nothing: after a reboot it may belong to anything.
    """
    deadline = time.monotonic() + PATIENCE_S
    if not _lock(handle) and (status := _status(cluster)):
        with suppress(ProcessLookupError):
            os.kill(abs(int(status[0])), signal.SIGINT)
    while not _lock(handle):
        if time.monotonic() > deadline:
            raise SetupError(f"An earlier PostgreSQL is still using {cluster}. End it, then start Banyan again.")
        time.sleep(POLL_S)
    (cluster / "postmaster.pid").unlink(missing_ok=True)


@contextmanager
def _opened(folder: Path) -> Iterator[int]:
    handle = os.open(folder, os.O_RDONLY)
    try:
        yield handle
    finally:
        os.close(handle)


def _lock(handle: int) -> bool:
    try:
        fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _stand_in() -> pwd.struct_passwd | None:
    """Who runs the server when we are root, which PostgreSQL refuses to be."""
    return pwd.getpwnam("nobody") if os.geteuid() == 0 else None


def _hand_over(folder: Path) -> None:
    if user := _stand_in():
        os.chown(folder, user.pw_uid, user.pw_gid)


def _path_for_server(folder: Path, handle: int) -> str:
    # Through the open handle the stand-in reaches its own folder, while the folders above stay closed to it.
    return f"/proc/self/fd/{handle}" if _stand_in() and sys.platform == "linux" else str(folder)


def _process_options(handle: int) -> dict[str, Any]:
    # A bare environment keeps our keys from the server, and PGPORT and the like from changing it.
    options = {"pass_fds": [handle], "cwd": "/", "env": {"PATH": os.defpath, "LC_ALL": LOCALE, "TZ": "UTC"}}
    user = _stand_in()
    return options | ({"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []} if user else {})


def _failure(action: str, output: str) -> SetupError:
    advice = ""
    if _stand_in() and "Permission denied" in output:
        advice = "\nUnder root it runs as the user 'nobody': set BANYAN_CACHE_DIR to a folder that everyone may read."
    return SetupError(f"PostgreSQL could not {action}:\n{output}{advice}")
