"""Scheduled backups. The folder is the record of which exist, so a restored database cannot be wrong about it."""

import errno
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta, tzinfo
from typing import Annotated, Self

from pydantic import BaseModel, Field, Secret

from banyan.features.accounts.store import accounts, people
from banyan.features.notifications import outbox
from banyan.features.notifications.models import Note
from banyan.features.operations.models import (
    SHORTEST_PASSPHRASE,
    BackupInterval,
    BackupSchedule,
    KeptBackups,
    TimeOfDay,
)
from banyan.kernel import clock, jobs
from banyan.kernel.db import Db
from banyan.kernel.errors import BanyanError, ConflictError
from banyan.kernel.host import Host
from banyan.kernel.jobs import Job, JobKind
from banyan.kernel.logs import describe, log_failure
from banyan.kernel.person import Person
from banyan.kernel.ports import BackupFile, BackupKey, Backups
from banyan.kernel.settings import EnvSettings
from banyan.kernel.site import SiteSetting
from banyan.kernel.text import Phrase

_RETRY_AFTER = timedelta(hours=1)
_KEY = "next"

_NOT_HERE = Phrase(
    "在 AWS 上，Aurora 会持续备份数据库。要得到一个文件，请运行 banyan backup FILE --aws NAME。",
    "On AWS, Aurora backs the database up continuously. For a file, run `banyan backup FILE --aws NAME`.",
)
_SET_OUTSIDE = Phrase(
    "口令是由 BANYAN_BACKUP_PASSPHRASE 设置的，请在那里修改。",
    "The passphrase is set by BANYAN_BACKUP_PASSPHRASE. Change it there.",
)
_FAILED = Phrase("备份失败了", "A backup failed")
_WILL_RETRY = Phrase(
    "{why}之前的备份都还在，伴言每小时会再试一次。",
    "{why} Earlier backups are kept, and Banyan tries again every hour.",
)
_CAUSES: dict[int | None, Phrase] = {
    errno.ENOSPC: Phrase("{folder} 的空间不够了。", "There is no room left in {folder}."),
    errno.ENOENT: Phrase("找不到文件夹 {folder}，磁盘挂载了吗？", "There is no folder {folder}. Is its disk mounted?"),
    errno.EACCES: Phrase("伴言没有权限写入 {folder}。", "Banyan may not write to {folder}."),
}
_UNWRITABLE = Phrase("无法写入 {folder}（{detail}）。", "{folder} cannot be written to ({detail}).")
_OTHER = Phrase("备份因为 {detail} 中止了，请查看日志。", "It stopped with {detail}. See the logs.")
_INTERRUPTED = Phrase("备份一再被中断。", "It was interrupted again and again.")


class BackupSettings(EnvSettings):
    """Each that is set takes the place of the console's."""

    backup_every: BackupInterval | None = None
    backup_at: TimeOfDay | None = None
    backup_keep: KeptBackups | None = None
    backup_passphrase: Secret[Annotated[str, Field(min_length=SHORTEST_PASSPHRASE)]] | None = None

    def overrides(self) -> dict[str, object]:
        """By the names of a schedule's fields, and `passphrase`."""
        return {name.removeprefix("backup_"): value for name, value in self if value is not None}


class _Lock(BaseModel):
    key: BackupKey | None = None


class _Request(BaseModel):
    at: datetime | None = None


class Failure(BaseModel):
    at: datetime
    why: Phrase


class _Outcome(BaseModel):
    failure: Failure | None = None


_SCHEDULE = SiteSetting("backup_schedule", BackupSchedule)
_LOCK = SiteSetting("backup_key", _Lock)
_REQUEST = SiteSetting("backup_request", _Request)
_OUTCOME = SiteSetting("backup_outcome", _Outcome)


def schedule(db: Db) -> BackupSchedule:
    return BackupSchedule.model_validate(_SCHEDULE.read(db).model_dump() | BackupSettings().overrides())


def is_encrypted(db: Db) -> bool:
    return bool(BackupSettings().backup_passphrase or _LOCK.read(db).key)


def failure(db: Db) -> Failure | None:
    """Of the latest attempt."""
    return _OUTCOME.read(db).failure


def planned_at(db: Db) -> datetime | None:
    return jobs.waiting(db, TAKE.name).get(_KEY)


def administrators(db: Db) -> list[Person]:
    """Oldest first. The schedule keeps to the clock of the first."""
    ids = [user.id for user in accounts.administrators(db)]
    found = people.by_ids(db, ids)
    return [found[each] for each in ids if each in found]


def set_schedule(host: Host, wanted: BackupSchedule) -> None:
    _port(host)
    with host.db.transaction() as tx:
        _SCHEDULE.save(tx, wanted)
        if schedule(tx).every == "never":
            # Turning them off also ends the retries of one that failed.
            _REQUEST.save(tx, _Request())
            _OUTCOME.save(tx, _Outcome())
        _plan(host, tx)


def set_passphrase(host: Host, passphrase: str | None) -> None:
    if BackupSettings().backup_passphrase:
        raise ConflictError(_SET_OUTSIDE)
    _LOCK.save(host.db, _Lock(key=_port(host).new_key(passphrase) if passphrase else None))


@dataclass(frozen=True)
class Protection:
    """What the console has turned on. It outlasts a restore, or an older file would turn it off unnoticed."""

    key: BackupKey | None = None
    plan: BackupSchedule | None = None

    @classmethod
    def in_force(cls, db: Db) -> Self:
        plan = _SCHEDULE.read(db)
        return cls(_LOCK.read(db).key, plan if schedule(db).every != "never" else None)

    def put_back(self, db: Db) -> None:
        if self.key:
            _LOCK.save(db, _Lock(key=self.key))
        if self.plan:
            _SCHEDULE.save(db, self.plan)


def take_one_soon(host: Host) -> None:
    _port(host)
    with host.db.transaction() as tx:
        _REQUEST.save(tx, _Request(at=clock.now()))
        _plan(host, tx)


def plan_at_start(host: Host, _: threading.Event) -> None:
    """The environment may have changed the schedule."""
    if schedule(host.db).every != "never":
        _plan(host, host.db)


def next_after(last: datetime, plan: BackupSchedule, zone: tzinfo) -> datetime:
    """The first time that the clock shows `plan.at` after the last backup, or six days more for a weekly one."""
    last = last.astimezone(zone)
    slot = datetime.combine(last.date(), time.fromisoformat(plan.at), zone)
    return (slot + timedelta(days=(slot <= last) + (6 if plan.every == "week" else 0))).astimezone(UTC)


def files(host: Host) -> Sequence[BackupFile]:
    """Newest first. One that is dated ahead, by a wrong clock, must neither hold the next up nor push it out."""
    return [file for file in _port(host).files() if file.taken_at <= clock.now()]


def _port(host: Host) -> Backups:
    if not host.backups:
        raise ConflictError(_NOT_HERE, "not_on_aws")
    return host.backups


def _plan(host: Host, db: Db) -> None:
    if at := _due_at(host, db):
        jobs.enqueue(host, db, TAKE.name, at=at, key=_KEY)
    else:
        jobs.cancel(db, TAKE.name, _KEY)


def _due_at(host: Host, db: Db) -> datetime | None:
    """Now, if one was missed or asked for."""
    asked_at, last = _REQUEST.read(db).at, next((file.taken_at for file in files(host)), None)
    # A file's time has no fraction of a second.
    if asked_at and not (last and last >= asked_at.replace(microsecond=0)):
        return clock.now()
    return _scheduled_at(host, db)


def _scheduled_at(host: Host, db: Db) -> datetime | None:
    """One taken by hand does not stand in for a scheduled one, since the next few by hand would push it out."""
    return _next_by_schedule(db, next((file.taken_at for file in files(host) if not file.by_hand), None))


def _next_by_schedule(db: Db, last: datetime | None) -> datetime | None:
    if (plan := schedule(db)).every == "never":
        return None
    if not (admins := administrators(db)):  # Nobody has set Banyan up yet.
        return clock.now() + _RETRY_AFTER
    return max(clock.now(), next_after(last, plan, admins[0].zone)) if last else clock.now()


def _run(host: Host, _: Job) -> datetime | None:
    """Every backup holds this job, so after a restore it runs again, and must find that nothing is due."""
    if not host.backups:
        return None
    if (due_at := _due_at(host, host.db)) is None or due_at > clock.now():
        return due_at
    scheduled_at = _scheduled_at(host, host.db)
    by_hand = scheduled_at is None or scheduled_at > clock.now()
    try:
        _take(host, host.backups, by_hand)
    except Exception as error:  # noqa: BLE001 - whatever it was, the administrators are told
        log_failure("backup", error)
        _report(host, _cause(error, host.backups.folder))
        return clock.now() + _RETRY_AFTER
    _OUTCOME.save(host.db, _Outcome())
    if by_hand:
        return scheduled_at
    # Counted from now and not from the file, which something may already have moved away.
    return _next_by_schedule(host.db, clock.now())


def _take(host: Host, port: Backups, by_hand: bool) -> None:
    passphrase = BackupSettings().backup_passphrase
    port.take(port.new_key(passphrase.get_secret_value()) if passphrase else _LOCK.read(host.db).key, by_hand)
    of_its_kind = [file for file in files(host) if file.by_hand == by_hand]
    for old in of_its_kind[schedule(host.db).keep :]:
        port.delete(old)


def _cause(error: Exception, folder: str) -> Phrase:
    match error:
        case OSError():
            return _CAUSES.get(error.errno, _UNWRITABLE).filled(folder=folder, detail=error.strerror)
        case BanyanError():
            return error.phrase
    return _OTHER.filled(detail=describe(error))


def _report(host: Host, why: Phrase) -> None:
    """Each administrator is told once a day."""
    notes = [
        Note(
            admin,
            "backup",
            _WILL_RETRY.say(admin.language, why=why),
            _FAILED.say(admin.language),
            "/admin/server#backups",
            key=f"backup failed {admin.now().date()}",
        )
        for admin in administrators(host.db)
    ]
    with host.db.transaction() as tx:
        _OUTCOME.save(tx, _Outcome(failure=Failure(at=clock.now(), why=why)))
        outbox.notify_all(host, tx, notes)


def _on_dead(host: Host, _: Job) -> None:
    _report(host, _INTERRUPTED)
    jobs.enqueue(host, host.db, TAKE.name, at=clock.now() + _RETRY_AFTER, key=_KEY)


TAKE = JobKind("backup.take", _run, lease_s=120, max_attempts=3, slow=True, on_dead=_on_dead)
