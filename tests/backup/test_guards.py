import json
import os
import signal
import zipfile

import psycopg
import pytest

from banyan import migrations
from banyan.kernel.errors import ConflictError
from banyan.kernel.settings import Settings
from banyan_app import runtime
from banyan_app.backup import archive, saving
from banyan_app.backup.command_line import opened
from banyan_app.local.errors import SetupError
from banyan_app.local.host import local_host
from banyan_app.local.settings import LocalSettings
from scripts.dump_schema import schema_of
from tests.backup.computer import HOUSEHOLD, Computer, settle


@pytest.fixture(scope="module")
def source(new_database, tmp_path_factory):
    computer = settle(Computer(tmp_path_factory.mktemp("source"), new_database()), "source")
    with computer.db() as db:
        db.run("SELECT setval(pg_get_serial_sequence('notification_deliveries', 'id'), 41)")
    computer.banyan("backup", computer.folder / "good.zip")
    return computer


@pytest.fixture
def good(source):
    return source.folder / "good.zip"


def altered(good, path, entries=(), **manifest):
    with zipfile.ZipFile(good) as original, zipfile.ZipFile(path, "w") as copy:
        content = {name: original.read(name) for name in original.namelist()}
        content[archive.MANIFEST] = json.dumps(json.loads(content[archive.MANIFEST]) | manifest)
        for name, data in (content | dict(entries)).items():
            if data is not None:
                copy.writestr(name, data)
    return path


def test_data_is_replaced_only_on_request_and_is_kept_first(source, good, new_computer):
    target = settle(new_computer("migrated"), "target")
    before, built = target.everything(), schema_of(target.database_url)
    assert "add --replace" in target.refusal("restore", good)
    assert target.everything() == before

    report = target.banyan("restore", good, "--replace")
    assert target.everything() == source.everything()
    assert schema_of(target.database_url) == built
    with target.db() as db:
        assert db.value("SELECT nextval(pg_get_serial_sequence('notification_deliveries', 'id'))") == 42

    (kept,) = (target.data / "backups").iterdir()
    assert str(kept) in report
    target.banyan("restore", kept, "--replace")
    assert target.everything() == before


def test_a_restore_that_fails_late_changes_nothing(good, new_computer, tmp_path, monkeypatch):
    target = settle(new_computer("migrated"), "target")
    before = target.everything()
    monkeypatch.setenv("BANYAN_KEPT_BACKUPS", "0")
    bad_row = altered(good, tmp_path / "row.zip", {"tables/households.tsv": "private words\tx\ty\n"})
    refusal = target.refusal("restore", bad_row, "--replace")
    assert refusal == "Error: row.zip is damaged: a row of households does not fit its table.\n"

    def lost(_):
        raise psycopg.OperationalError("connection lost")

    # By the commit, the new files and the key are in place.
    monkeypatch.setattr(psycopg.Connection, "commit", lost)
    assert "connection lost" in target.refusal("restore", good, "--replace")
    monkeypatch.undo()
    assert target.everything() == before


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"revision": "9999", "version": "7.0", "tables": None}, "is from a newer Banyan (version 7.0, revision 9999)"),
        ({"format": 2}, "is from a newer Banyan"),
        ({"entries": {archive.MANIFEST: None}}, "is not a Banyan backup"),
        ({"entries": {archive.MANIFEST: "[" * 10_000}}, "is damaged"),
        ({"entries": {"tables/users.tsv": None}}, "is damaged: tables/users.tsv is missing"),
        ({"blobs": ["../master.key"]}, "is damaged: banyan-backup.json: blobs, number 1: a file's name leads outside"),
        (lambda content: content[:-100], "is damaged: its end is missing"),
        (lambda content: content.replace(b"bytes of", b"bites of", 1), "is damaged: blobs/users/all/shared"),
        (lambda _: b"-- PostgreSQL database dump", "is not a Banyan backup"),
        (lambda content: content.replace(b"PK\1\2\x14\3\x14\0\0", b"PK\1\2\x14\3\x14\0\1"), "has a password"),
        (lambda _: b"", "is not a Banyan backup"),
    ],
)
def test_a_bad_file_is_refused_by_name_before_anything_is_touched(good, tmp_path, change, reason):
    path, target = tmp_path / "bad.zip", Computer(tmp_path)
    if callable(change):
        path.write_bytes(change(good.read_bytes()))
    else:
        altered(good, path, **change)
    assert f"bad.zip {reason}" in target.refusal("restore", path, "--replace")
    assert not target.data.exists()


def test_the_commands_refuse_the_wrong_place(source, good, tmp_path):
    assert "already exists" in source.refusal("backup", good)
    assert "There is no folder" in source.refusal("backup", tmp_path / "unmounted" / "b.zip")
    assert "nothing to back up" in Computer(tmp_path).refusal("backup", tmp_path / "b.zip")
    assert list(tmp_path.iterdir()) == []
    with source.db() as server:
        server.run("SELECT")
        assert "Stop Banyan" in source.refusal("restore", good, "--replace")


def test_a_backup_without_the_servers_database_setting_makes_no_new_database(source, tmp_path):
    assert "BANYAN_DATABASE_URL" in Computer(source.folder).refusal("backup", tmp_path / "b.zip")
    assert not (source.data / "postgres").exists()


def test_a_terminated_backup_leaves_no_half_written_file(source, tmp_path, monkeypatch):
    monkeypatch.setattr(saving, "_save_table", lambda *_: signal.raise_signal(signal.SIGTERM))
    source.refusal("backup", tmp_path / "b.zip")
    assert list(tmp_path.iterdir()) == []


def test_a_backup_is_one_moment_and_finds_tables_by_itself(new_computer, tmp_path, monkeypatch):
    computer, save_table = settle(new_computer("migrated"), "busy"), saving._save_table
    with computer.db() as db:
        db.run("CREATE TABLE added AS SELECT 'by hand' AS how")

        def while_others_write(*arguments):
            db.run(HOUSEHOLD, name="late")
            (computer.data / "blobs/users/busy/own").unlink(missing_ok=True)
            return save_table(*arguments)

        monkeypatch.setattr(saving, "_save_table", while_others_write)
        computer.banyan("backup", tmp_path / "busy.zip")
    with opened(tmp_path / "busy.zip") as backup:
        assert backup.manifest.tables["households"].rows == 1
        assert backup.blob("users/busy/own") == b"the bytes of busy"
        assert list(backup.table("added")) == [b"by hand\n"]


def start(computer, monkeypatch):
    monkeypatch.setattr(runtime, "_host", runtime._host)
    settings = Settings(database_url=computer.database_url, embedding_model="none")
    with local_host(settings, LocalSettings(data_dir=computer.data)):
        pass


def test_an_upgrade_starts_with_a_backup_that_restores_and_migrates(new_computer, monkeypatch):
    old, other, latest = new_computer(), new_computer(), migrations.known_revisions()[-1]
    with old.db() as db, migrations.migrating(db) as (_, upgrade):
        upgrade("0001")
    folder = settle(old, "old").data / "backups"

    folder.write_text("not a folder")
    with pytest.raises(SetupError, match="Nothing was changed"):
        start(old, monkeypatch)
    assert "reminders" not in old.rows()

    folder.unlink()
    folder.mkdir()
    for age, name in enumerate("abc"):
        (earlier := folder / f"before-upgrade-from-{name}.zip").touch()
        os.utime(earlier, (age, age))
    start(old, monkeypatch)
    assert sorted(path.stem.rpartition("-")[2] for path in folder.iterdir()) == ["0001", "b", "c"]

    other.banyan("restore", folder / "before-upgrade-from-0001.zip")
    assert other.rows()["households"] == old.rows()["households"] != []
    for computer in (old, other):
        with computer.db() as db:
            assert migrations.current_revision(db) == latest


def test_a_newer_database_is_neither_opened_nor_touched(new_computer, monkeypatch):
    computer = new_computer("migrated")
    with computer.db() as db:
        db.run("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(ConflictError, match="newer Banyan"):
        start(computer, monkeypatch)
    assert not (computer.data / "backups").exists()
