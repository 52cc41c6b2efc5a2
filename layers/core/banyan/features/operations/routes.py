import hmac
from typing import Annotated

from fastapi import APIRouter, Query, Response

from banyan import __version__
from banyan.features.accounts.auth import Admin, Bearer
from banyan.features.accounts.store import audit
from banyan.features.operations import backups, health, metrics, service, store
from banyan.features.operations.models import (
    BackupPassphrase,
    BackupSchedule,
    BackupStatus,
    DayFigures,
    JobEntry,
    LogEntry,
    OperationsOverview,
    TableSize,
)
from banyan.kernel import job_queue, jobs, logs
from banyan.kernel.errors import UnauthorizedError, found
from banyan.kernel.ids import Id
from banyan.kernel.text import Phrase
from banyan.kernel.web import ClientAddress, CurrentHost, Page, Paging

router = APIRouter(tags=["operations"])

_NEEDS_TOKEN = Phrase(
    "请设置 BANYAN_METRICS_TOKEN，并把它作为 bearer 令牌发送。",
    "Set BANYAN_METRICS_TOKEN, and send it as the bearer token.",
)


@router.get("/admin/operations")
def get_overview(host: CurrentHost, _: Admin) -> OperationsOverview:
    activity = service.activity(host.db)
    parts = health.parts(host, activity)
    return OperationsOverview(version=__version__, parts=parts, activity=activity, process=health.process())


@router.get("/admin/operations/days")
def list_days(host: CurrentHost, me: Admin, days: Annotated[int, Query(ge=1, le=90)] = 14) -> Page[DayFigures]:
    return Page(items=service.by_day(host.db, me, days))


@router.get("/admin/operations/tables")
def list_table_sizes(host: CurrentHost, _: Admin) -> Page[TableSize]:
    return Page(items=store.table_sizes(host.db))


@router.get("/admin/operations/logs")
def list_recent_logs(_: Admin) -> Page[LogEntry]:
    """This process's last 200 warnings and errors, newest first. On AWS the whole log is in CloudWatch."""
    return Page(items=[LogEntry(at=at, level=level, message=text) for at, level, text in reversed(logs.recent.copy())])


@router.get("/admin/jobs")
def list_jobs(host: CurrentHost, _: Admin, paging: Paging, dead: bool = False) -> Page[JobEntry]:
    listed = job_queue.listing(host.db, dead, paging.cursor, paging.probe)
    return paging.page([JobEntry(**job._asdict()) for job in listed], lambda job: job.id)


@router.post("/admin/jobs/{job_id}/retry", status_code=204)
def retry_job(host: CurrentHost, me: Admin, job_id: Id, address: ClientAddress) -> None:
    audit.record(host.db, "job_retried", me.id, address, kind=found(jobs.revive(host, job_id), "dead job"))


@router.delete("/admin/jobs/{job_id}", status_code=204)
def discard_job(host: CurrentHost, me: Admin, job_id: Id, address: ClientAddress) -> None:
    audit.record(host.db, "job_discarded", me.id, address, kind=found(jobs.discard(host.db, job_id), "dead job"))


@router.get("/admin/backups")
def get_backups(host: CurrentHost, me: Admin) -> BackupStatus:
    return BackupStatus(scheduled=service.scheduled_backups(host, me))


@router.post("/admin/backups", status_code=202)
def back_up_now(host: CurrentHost, _: Admin) -> None:
    backups.take_one_soon(host)


@router.put("/admin/backups/schedule", status_code=204)
def set_backup_schedule(host: CurrentHost, me: Admin, schedule: BackupSchedule, address: ClientAddress) -> None:
    backups.set_schedule(host, schedule)
    audit.record(host.db, "backups_scheduled", me.id, address, **schedule.model_dump())


@router.put("/admin/backups/passphrase", status_code=204)
def set_backup_passphrase(host: CurrentHost, me: Admin, given: BackupPassphrase, address: ClientAddress) -> None:
    """For the backups from now on. The passphrase itself is not kept."""
    backups.set_passphrase(host, given.passphrase)
    audit.record(host.db, "backup_passphrase_set", me.id, address)


@router.delete("/admin/backups/passphrase", status_code=204)
def remove_backup_passphrase(host: CurrentHost, me: Admin, address: ClientAddress) -> None:
    backups.set_passphrase(host, None)
    audit.record(host.db, "backup_passphrase_removed", me.id, address)


@router.get("/metrics", response_class=Response)
def get_metrics(host: CurrentHost, bearer: Bearer) -> Response:
    """Takes BANYAN_METRICS_TOKEN as its bearer token, since a scraper cannot renew an access token."""
    token = metrics.MetricsSettings().metrics_token
    if not (token and bearer and hmac.compare_digest(token.get_secret_value().encode(), bearer.credentials.encode())):
        raise UnauthorizedError(_NEEDS_TOKEN)
    return Response(metrics.exposition(host), media_type="text/plain; version=0.0.4")
