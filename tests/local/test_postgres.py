import os
import signal
import subprocess
import sys
from contextlib import closing

import psutil
import psycopg
import pytest

from banyan.kernel.db import Database
from banyan_app.local import child
from banyan_app.local.errors import SetupError
from banyan_app.local.postgres import embedded_postgres, running_url
from banyan_app.local.settings import LocalSettings
from tests.support.client import eventually

HOLD = """
from banyan_app.local.postgres import LocalSettings, embedded_postgres
with embedded_postgres(LocalSettings()) as url:
    print(url, flush=True)
    input()
"""


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    return LocalSettings(data_dir=tmp_path_factory.mktemp("cluster") / ("long " * 30) / "伴言, data")


def ask(url, statement):
    with psycopg.connect(url) as connection:
        return connection.execute(statement).fetchone()[0]


def postmaster(folders):
    return psutil.Process(int((folders.data_dir / "postgres/postmaster.pid").read_text().split()[0]))


@pytest.fixture
def other_banyan(folders):
    environment = os.environ | {"BANYAN_DATA_DIR": str(folders.data_dir)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOLD], env=environment, text=True, **pipes) as process:
        yield process, process.stdout.readline().strip()
        process.kill()


def test_serves_vectors_privately_and_stops_on_exit(folders):
    with embedded_postgres(folders) as url:
        assert ask(url, "SELECT count(*) FROM pg_available_extensions WHERE name = 'vector'") == 1
        assert ask(url, "SELECT length('伴言')") == 2
        assert ask(url, "SHOW listen_addresses") == ""
        assert os.stat(ask(url, "SHOW unix_socket_directories")).st_mode & 0o077 == 0  # noqa: PTH116
        assert running_url(folders) == url
        server = postmaster(folders)
    assert not server.is_running()
    assert running_url(folders) is None


def test_a_second_banyan_is_refused_and_the_first_goes_on(folders, other_banyan):
    with pytest.raises(SetupError, match="Another Banyan"), embedded_postgres(folders):
        pass
    assert ask(other_banyan[1], "SELECT 1") == 1


def test_starts_again_after_kill_9(folders, other_banyan):
    process, url = other_banyan
    with psycopg.connect(url) as connection:
        connection.execute("CREATE TABLE killed AS SELECT 'kept' AS word")
    process.kill()
    process.wait()
    with embedded_postgres(folders) as url:
        assert ask(url, "SELECT word FROM killed") == "kept"


def test_a_server_that_is_killed_comes_back_at_the_same_address(folders, monkeypatch):
    monkeypatch.setattr(child, "CHECK_EVERY_S", 0.05)
    with embedded_postgres(folders) as url, closing(Database(url)) as db:
        first = postmaster(folders)
        first.kill()
        eventually(lambda: not first.is_running())
        assert db.value("SELECT 1") == 1
        second = postmaster(folders)
    assert not second.is_running()


def test_starts_after_a_power_cut_and_spares_whoever_has_the_old_process_id(folders, other_banyan):
    process, url = other_banyan
    with psycopg.connect(url) as connection:
        connection.execute("CREATE TABLE cut AS SELECT 'kept' AS word")
    server = postmaster(folders)
    server.suspend()
    for each in [*server.children(), server, process]:
        each.send_signal(signal.SIGKILL)
    process.wait()
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
        psutil.wait_procs([server], timeout=1)
        record = folders.data_dir / "postgres/postmaster.pid"
        record.write_text(record.read_text().replace(str(server.pid), str(bystander.pid), 1))
        with embedded_postgres(folders) as url:
            assert ask(url, "SELECT word FROM cut") == "kept"
        assert bystander.poll() is None
