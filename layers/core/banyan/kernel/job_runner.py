"""Leases jobs, runs them, and retries or buries those that fail."""

import time
from datetime import datetime, timedelta

from banyan.kernel import clock
from banyan.kernel.db import NO_FLUSH, Db
from banyan.kernel.host import Host
from banyan.kernel.jobs import Job, JobKind
from banyan.kernel.logs import describe, log_failure

_BUDGET_S = 60
_FIRST_RETRY = timedelta(seconds=5)

# A slow job that waits for room is left to the workers of the slow jobs that hold it.
_HAS_ROOM = """(kind <> ALL(%(slow)s) OR leased_until > %(now)s
    OR (SELECT count(*) FROM jobs WHERE leased_until > %(now)s AND kind = ANY(%(slow)s)) < %(slow_at_once)s)"""
_LEASE = f"""UPDATE jobs SET attempts = attempts + 1,
        leased_until = %(now)s + make_interval(secs => coalesce((%(leases)s ->> kind)::float8, 30))
    WHERE {NO_FLUSH} AND id = ({{choice}} FOR UPDATE SKIP LOCKED)
    RETURNING id, kind, payload, user_id, run_at, attempts, revision"""
_LEASE_DUE = _LEASE.format(
    choice=f"SELECT id FROM jobs WHERE NOT dead AND ready_at <= %(now)s AND {_HAS_ROOM} ORDER BY ready_at LIMIT 1"
)
_LEASE_NAMED = _LEASE.format(
    choice="SELECT id FROM jobs WHERE id = %(id)s AND NOT dead AND coalesce(leased_until <= %(now)s, true)"
)
_NEXT = f"SELECT ready_at FROM jobs WHERE NOT dead AND {_HAS_ROOM} ORDER BY ready_at LIMIT 1"


def run_due(host: Host) -> int:
    """Run what is due, then ask to be woken for the next. Returns how many ran."""
    deadline, count = time.monotonic() + _BUDGET_S, 0
    while time.monotonic() < deadline and (job := _lease(host, _LEASE_DUE)):
        if _kind_of(host, job).slow:
            wake_for_next(host)
        _run(host, job)
        count += 1
    wake_for_next(host)
    return count


def run_now(host: Host, job_id: str) -> bool:
    """Run one job ahead of its time, unless it is done or another worker has it. False if it failed."""
    job = _lease(host, _LEASE_NAMED, id=job_id)
    return job is None or _run(host, job, wake=True)


def run_daily(host: Host) -> None:
    for chore in host.catalog.collect(lambda feature: feature.daily):
        try:
            chore(host)
        except Exception as error:  # noqa: BLE001 - one feature's chore must not cost the others theirs
            log_failure(f"daily chore {chore.__module__}", error)


def release_leases(db: Db) -> None:
    """For a host that knows every earlier worker to be dead."""
    db.run("UPDATE jobs SET leased_until = NULL WHERE leased_until IS NOT NULL")


def wake_for_next(host: Host) -> None:
    if when := host.db.value(_NEXT, **_room_params(host)):
        host.wake.at(when)


def _room_params(host: Host) -> dict[str, object]:
    slow = [kind.name for kind in host.catalog.job_kinds.values() if kind.slow]
    return {"now": clock.now(), "slow": slow, "slow_at_once": host.settings.slow_jobs_at_once}


def _lease(host: Host, statement: str, **params: object) -> Job | None:
    leases = {kind.name: kind.lease_s for kind in host.catalog.job_kinds.values()}
    row = host.db.row(statement, leases=leases, **_room_params(host), **params)
    return Job(**row) if row else None


def _kind_of(host: Host, job: Job) -> JobKind:
    return host.catalog.job_kinds.get(job.kind) or JobKind(job.kind, _refuse_unknown)


def _refuse_unknown(_: Host, job: Job) -> None:
    raise LookupError(job.kind)


def _run(host: Host, job: Job, wake: bool = False) -> bool:
    kind = _kind_of(host, job)
    if job.attempts > kind.max_attempts:
        _bury(host, kind, job, "its worker kept dying")
        return False
    try:
        again, error = kind.run(host, job), None
    except Exception as failure:  # noqa: BLE001 - whatever a job raises is recorded and retried
        log_failure(f"job {job.kind}", failure)
        again, error = clock.now() + _FIRST_RETRY * 4 ** (job.attempts - 1), describe(failure)
    if error and job.attempts == kind.max_attempts:
        _bury(host, kind, job, error)
    elif again or not _delete(host.db, job):
        _release(host.db, job, again, error)
        if wake:
            wake_for_next(host)
    return error is None


def _delete(db: Db, job: Job) -> bool:
    sql = f"DELETE FROM jobs WHERE id = %(id)s AND revision = %(revision)s AND {NO_FLUSH}"
    return db.run(sql, id=job.id, revision=job.revision) > 0


def _release(db: Db, job: Job, again: datetime | None, error: str | None) -> None:
    """A job that was replaced while it ran keeps the time that it was given."""
    db.run(
        """UPDATE jobs SET leased_until = NULL, error = %(error)s,
               attempts = CASE WHEN %(failed)s THEN attempts ELSE 0 END,
               run_at = CASE WHEN revision = %(revision)s THEN coalesce(%(again)s, run_at) ELSE run_at END
           WHERE id = %(id)s""",
        id=job.id,
        revision=job.revision,
        again=again,
        error=error,
        failed=error is not None,
    )


def _bury(host: Host, kind: JobKind, job: Job, error: str) -> None:
    buried = host.db.value(
        """UPDATE jobs SET leased_until = NULL, error = %(error)s, dead = (revision = %(revision)s)
           WHERE id = %(id)s RETURNING dead""",
        id=job.id,
        revision=job.revision,
        error=error,
    )
    if buried and kind.on_dead:
        kind.on_dead(host, job)
