"""The installation's figures, gathered from the features that keep them."""

from datetime import timedelta

from banyan.features.accounts.store import connections
from banyan.features.operations import backups, store
from banyan.features.operations.models import Activity, BackupFailure, DayFigures, ScheduledBackups, TurnFigures
from banyan.kernel import clock, job_queue
from banyan.kernel.db import Db
from banyan.kernel.host import Host
from banyan.kernel.person import Person
from banyan.llm.store import model_usage

_NO_TURNS = TurnFigures(turns=0, failed=0, median_first_text_ms=None, p95_first_text_ms=None)


def activity(db: Db) -> Activity:
    online, backlog = connections.online(db), job_queue.backlog(db)
    return Activity(
        connections=online.connections,
        people_online=online.people,
        open_turns=store.open_turns(db),
        waiting_jobs=backlog.waiting,
        dead_jobs=backlog.dead,
        overdue_s=backlog.overdue_s,
    )


def by_day(db: Db, viewer: Person, days: int) -> list[DayFigures]:
    since = viewer.now().replace(hour=0, minute=0, second=0, microsecond=0) - timedelta(days - 1)
    turns, spent = store.turns_by_day(db, since, viewer.timezone), model_usage.by_day(db, since.date())
    return [
        DayFigures(day=day, **dict(turns.get(day, _NO_TURNS)), **spent.get(day, model_usage.Total())._asdict())
        for day in (since.date() + timedelta(offset) for offset in range(days))
    ]


def scheduled_backups(host: Host, viewer: Person) -> ScheduledBackups | None:
    if not host.backups:
        return None
    next_at, failure = backups.planned_at(host.db), backups.failure(host.db)
    return ScheduledBackups(
        schedule=backups.schedule(host.db),
        timezone=backups.administrators(host.db)[0].timezone,
        encrypted=backups.is_encrypted(host.db),
        set_by_environment=list(backups.BackupSettings().overrides()),
        folder=host.backups.folder,
        files=list(backups.files(host)),
        next_at=next_at,
        under_way=bool(next_at and next_at <= clock.now()),
        failure=BackupFailure(at=failure.at, message=failure.why.say(viewer.language)) if failure else None,
    )
