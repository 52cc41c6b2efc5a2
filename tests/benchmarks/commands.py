"""The `banyan` commands, each from its start to its end, on a household's data."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from tests.benchmarks.figures import Figure, timed
from tests.benchmarks.household import SCALES, lived_in
from tests.support.client import PASSWORD

BANYAN = Path(sys.executable).with_name("banyan")
FILES, FILE_BYTES = 20, 250_000


def run(environment, *arguments):
    """The seconds that a command takes, and its peak memory in MB."""
    began, peak = time.perf_counter(), 0
    process = psutil.Popen([BANYAN, *arguments], env=environment, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, process.memory_info().rss)
        time.sleep(0.01)
    assert process.returncode == 0, arguments
    return time.perf_counter() - began, peak >> 20


def add_files(admin, count):
    for number in range(count):
        admin.upload("/files", f"{number}.bin", os.urandom(FILE_BYTES)).raise_for_status()


def measure(server, folder):
    account = {"BANYAN_URL": server.url, "BANYAN_USERNAME": "admin", "BANYAN_PASSWORD": PASSWORD}
    here = server.env | account | {"XDG_CONFIG_HOME": str(folder)}
    elsewhere, file = here | {"BANYAN_DATA_DIR": str(folder / "restored")}, folder / "backup.zip"

    def best(*arguments):
        return f"{min(run(here, *arguments)[0] for _ in range(3)):.2f} s"

    return {
        "`banyan --help`": best("--help"),
        "`banyan doctor`, with 10,000 and 100,000 messages": best("doctor"),
        "`banyan chat --continue`, one message to a model with no delay": best("chat", "-c", "I baked bread"),
        "`banyan backup` of that household, with 5 and 50 MB of files": "{:.1f} s, {} MB".format(
            *run(here, "backup", file)
        ),
        "`banyan restore` of that into a new data folder": "{:.1f} s, {} MB".format(*run(elsewhere, "restore", file)),
        "`banyan serve` on that data, until it answers": restart(server),
    }


def restart(server):
    server.stop()
    return f"{timed(server.start):.1f} s"


def figures():
    columns = []
    for scale in SCALES:
        with lived_in(scale) as home, tempfile.TemporaryDirectory() as folder:
            add_files(home.admin, FILES * scale)
            columns.append(measure(home.server, Path(folder)))
    usual, tenfold = columns
    for what in usual:
        yield Figure(what, usual[what], tenfold[what])
