import os
import threading
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
import time_machine

from banyan.features.operations import backups, health, metrics, service
from banyan.features.operations.models import BackupSchedule
from banyan.kernel import clock
from banyan.kernel.errors import ConflictError
from banyan.kernel.ports import BackupKey
from banyan_app.local.backup_folder import BackupFolder
from banyan_app.local.settings import LocalSettings
from tests.backup.computer import settle
from tests.support.client import eventually
from tests.support.process import Server
from tests.support.still import Still

NOON_IN_SHANGHAI = datetime(2031, 3, 3, 4, tzinfo=UTC)


class Site:
    def __init__(self, still, folder):
        self.folder = folder / "nas"
        self.folder.mkdir()
        port = BackupFolder(still.host.db, LocalSettings(data_dir=folder / "data", backup_dir=self.folder))
        self.still = Still(replace(still.host, backups=port), still.ports)
        self.host, self.admin = self.still.host, still.person("zh", is_admin=True)

    def run(self):
        self.still.run()
        return service.scheduled_backups(self.host, self.admin)

    def told(self):
        return self.host.db.values("SELECT text FROM notifications WHERE kind = 'backup' ORDER BY id")


@pytest.fixture
def time():
    with time_machine.travel(NOON_IN_SHANGHAI) as traveller:
        yield traveller


@pytest.fixture
def site(still, tmp_path, time):
    return Site(still, tmp_path)


def days(shown):
    return [file.taken_at.day for file in shown.files]


def test_one_a_day_is_taken_the_last_are_kept_and_missed_ones_become_one(site, time):
    others = [site.folder / name for name in ("banyan-000000-20200101T000000Z.zip", "notes.txt")]
    for path in (*others, abandoned := site.folder / ".unfinished-abc"):
        path.touch()
        os.utime(path, (0, 0))
    backups.set_schedule(site.host, BackupSchedule(every="day", at="03:00", keep=2))
    shown = site.run()
    assert (days(shown), shown.next_at, shown.timezone) == ([3], datetime(2031, 3, 3, 19, tzinfo=UTC), "Asia/Shanghai")

    time.shift(timedelta(hours=14))
    assert days(site.run()) == [3]
    time.shift(timedelta(hours=1))
    assert days(site.run()) == [3, 3]
    time.shift(timedelta(days=5, hours=2))
    assert days(shown := site.run()) == [8, 3]
    assert shown.next_at == datetime(2031, 3, 9, 19, tzinfo=UTC)
    assert all(path.exists() for path in others)
    assert not abandoned.exists()
    assert b"banyan_backup_age_s " in metrics.exposition(site.host)

    backups.set_schedule(site.host, BackupSchedule(every="never"))
    assert site.run().next_at is None


def test_those_taken_by_hand_neither_push_out_nor_put_off_the_scheduled(site, time):
    backups.set_schedule(site.host, BackupSchedule(every="week", keep=2))
    site.run()
    time.shift(timedelta(days=7))
    planned = site.run().next_at
    for _ in range(3):
        time.shift(timedelta(days=1))
        backups.take_one_soon(site.host)
        shown = site.run()
    assert [(file.taken_at.day, file.by_hand) for file in shown.files] == [
        (13, True),
        (12, True),
        (10, False),
        (3, False),
    ]
    assert shown.next_at == planned
    time.shift(timedelta(days=4))
    assert days(site.run()) == [17, 13, 12, 10]


def test_a_restore_keeps_the_passphrase_and_the_schedule_that_are_in_force(new_computer):
    computer, fresh = settle(new_computer("migrated"), "home"), new_computer()
    first = backups.Protection(BackupKey("first", "locked"), BackupSchedule(every="week", keep=1))
    second = backups.Protection(BackupKey("second", "locked"), BackupSchedule(every="day", keep=30))
    for name, protection in (("none.zip", first), ("first.zip", second)):
        computer.banyan("backup", computer.folder / name)
        with computer.db() as db:
            protection.put_back(db)
    for target, name, expected in (
        (computer, "none.zip", second),
        (computer, "first.zip", second),
        (fresh, "first.zip", first),
    ):
        target.banyan("restore", computer.folder / name, "--replace")
        with target.db() as db:
            assert backups.is_encrypted(db)
            assert backups.Protection.in_force(db) == expected


def test_a_failure_is_told_once_a_day_and_mends_by_itself(site, time):
    backups.set_schedule(site.host, BackupSchedule(every="day", keep=1))
    site.run()
    site.folder.rename(away := site.folder.with_name("away"))
    time.shift(timedelta(days=1))
    for _ in range(3):
        time.shift(timedelta(minutes=61))
        assert "找不到文件夹" in site.run().failure.message
    assert len(site.told()) == 1
    assert str(site.folder) in site.told()[0]
    assert health.parts(site.host, service.activity(site.host.db))[-1].state == "failed"

    away.rename(site.folder)
    time.shift(timedelta(minutes=61))
    assert ((shown := site.run()).failure, days(shown)) == (None, [4])


def test_a_backup_that_keeps_being_killed_is_reported_and_tried_again(site):
    backups.set_schedule(site.host, BackupSchedule(every="day"))
    site.host.db.run("UPDATE jobs SET attempts = 3")
    assert site.run().next_at > clock.now()
    assert "中断" in site.told()[0]


def test_the_job_in_a_restored_backup_pushes_no_file_out(site, time):
    backups.set_schedule(site.host, BackupSchedule(every="week", keep=1))
    backups.take_one_soon(site.host)
    before = site.run().files
    time.shift(timedelta(hours=30))
    site.host.db.run("UPDATE jobs SET run_at = %(now)s", now=NOON_IN_SHANGHAI)
    assert site.run().files == before


def test_the_environment_outranks_the_console(site, monkeypatch):
    backups.set_schedule(site.host, BackupSchedule(every="never", at="05:30"))
    monkeypatch.setenv("BANYAN_BACKUP_EVERY", "week")
    backups.plan_at_start(site.host, threading.Event())
    shown = site.run()
    assert (shown.set_by_environment, days(shown)) == (["every"], [3])
    assert shown.next_at == datetime(2031, 3, 9, 21, 30, tzinfo=UTC)


def test_on_aws_a_restored_schedule_does_nothing(site):
    backups.set_schedule(site.host, BackupSchedule(every="day"))
    aws = Still(replace(site.host, backups=None), site.still.ports)
    aws.run()
    assert (backups.planned_at(aws.host.db), service.scheduled_backups(aws.host, site.admin)) == (None, None)
    with pytest.raises(ConflictError, match="Aurora"):
        backups.take_one_soon(aws.host)


def test_the_hour_holds_when_the_clocks_change():
    zone, plan = ZoneInfo("America/New_York"), BackupSchedule(every="day", at="02:30")
    skipped = backups.next_after(datetime(2031, 3, 8, 2, 30, tzinfo=zone), plan, zone)
    assert skipped == datetime(2031, 3, 9, 7, 30, tzinfo=UTC)
    assert backups.next_after(skipped, plan, zone) == datetime(2031, 3, 10, 6, 30, tzinfo=UTC)


def test_the_console_makes_a_backup_that_only_its_passphrase_restores(new_computer, tmp_path, monkeypatch):
    source, target, passphrase = new_computer("migrated"), new_computer(), "correct horse in a banyan"
    with Server(tmp_path, database_url=source.database_url) as server:
        admin = server.admin()
        assert admin.new_person().refusal("POST", "/admin/backups")[0] == 403
        assert admin.refusal("PUT", "/admin/backups/passphrase", passphrase="short")[0] == 422
        assert admin.refusal("PUT", "/admin/backups/schedule", every="day", at="25:00")[0] == 422
        admin.put("/admin/backups/passphrase", passphrase=passphrase)
        admin.post("/admin/backups")
        (file,) = eventually(lambda: admin.get("/admin/backups")["scheduled"]["files"])
        path = Path(admin.get("/admin/backups")["scheduled"]["folder"], file["name"])
    assert file["encrypted"]
    assert passphrase not in str(source.rows())
    monkeypatch.setenv("BANYAN_BACKUP_PASSPHRASE", passphrase)
    assert "accounts: 2" in target.banyan("restore", path)
