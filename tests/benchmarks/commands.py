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
from tests.benchmarks.household import converse, serving, settle
from tests.support.client import PASSWORD

BANYAN = Path(sys.executable).with_name("banyan")
MESSAGES = (10_000, 100_000)
CONVERSATION, MESSAGES_A_FILE, FILE_BYTES = 1000, 500, 250_000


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


def grow(admin, messages):
    for _ in range(messages // CONVERSATION):
        converse(admin, CONVERSATION)
    for number in range(messages // MESSAGES_A_FILE):
        admin.upload("/files", f"{number}.bin", os.urandom(FILE_BYTES)).raise_for_status()
    settle(admin)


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
        "`banyan backup` of those messages, their index, and 5 and 50 MB of files": "{:.1f} s, {} MB".format(
            *run(here, "backup", file)
        ),
        "`banyan restore` of that into a new data folder": "{:.1f} s, {} MB".format(*run(elsewhere, "restore", file)),
        "`banyan serve` on that data, until it answers": restart(server),
    }


def restart(server):
    server.stop()
    return f"{timed(server.start):.1f} s"


def figures():
    with serving() as (server, _):
        columns, stored = [], 0
        for messages in MESSAGES:
            grow(server.admin(), messages - stored)
            stored = messages
            with tempfile.TemporaryDirectory() as folder:
                columns.append(measure(server, Path(folder)))
    usual, tenfold = columns
    for what in usual:
        yield Figure(what, usual[what], tenfold[what])
