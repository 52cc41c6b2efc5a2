"""Leases jobs, runs them, and retries or buries those that fail."""

import time
from contextlib import nullcontext
from datetime import datetime, timedelta

from banyan.kernel import clock, job_leases, job_queue
from banyan.kernel.db import NO_FLUSH, Db, DiskFullError
from banyan.kernel.errors import NotYetError
from banyan.kernel.host import Host
from banyan.kernel.jobs import Job, JobKind
from banyan.kernel.logs import describe, log_failure

_BUDGET_S = 60
_FIRST_RETRY = timedelta(seconds=5)
_PUT_OFF = timedelta(seconds=15)
# Each retry waits this many times as long as the one before.
_BACKOFF = 4


def run_due(host: Host) -> int:
    """Run what is due, then ask to be woken for the next. Returns how many ran."""
    deadline, count = time.monotonic() + _BUDGET_S, 0
    while time.monotonic() < deadline and (job := _lease_due(host)):
        if _may_take_long(_kind_of(host, job)):
            wake_for_next(host)
        _run(host, job)
        count += 1
    wake_for_next(host)
    return count


def run_now(host: Host, job_id: str) -> bool:
    """Run one job ahead of its time, unless it is done or another worker has it. False if it failed."""
    job = job_queue.lease(host, job_id)
    return job is None or _run(host, job, wake=True)


def run_daily(host: Host) -> None:
    _undo_fast_clock(host)
    sweeps = [(each.table, each.sweep) for each in host.catalog.collect(lambda feature: feature.retention)]
    chores = [(chore.__module__, chore) for chore in host.catalog.collect(lambda feature: feature.daily)]
    for name, chore in (*sweeps, *chores):
        try:
            chore(host)
        except Exception as error:  # noqa: BLE001 - one feature's chore must not cost the others theirs
            log_failure(f"daily chore {name}", error)


def release_leases(db: Db) -> None:
    """For a host that knows every earlier worker to be dead."""
    db.run("UPDATE jobs SET leased_until = NULL WHERE leased_until IS NOT NULL")


def wake_for_next(host: Host) -> None:
    if when := job_queue.next_time(host):
        host.wake.at(when)


def _lease_due(host: Host) -> Job | None:
    # A lease still fits on a full disk when the job's work does not, and would use up its attempts.
    if host.db.was_full:
        host.db.check_writable()
    return job_queue.lease_due(host)


def _undo_fast_clock(host: Host) -> None:
    """A lease or a retry that lies further off than any could was written by a clock that has been set back since."""
    host.db.run(
        f"UPDATE jobs SET leased_until = NULL WHERE leased_until > {job_queue.LEASE_END}",
        now=(now := clock.now() + _FIRST_RETRY),
        leases=job_queue.lease_lengths(host),
    )
    host.db.run(
        """UPDATE jobs SET run_at = %(now)s - %(first)s
           WHERE error IS NOT NULL AND attempts > 0 AND NOT dead
               AND run_at > %(now)s + %(first)s * %(backoff)s ^ (attempts - 1)""",
        now=now,
        first=_FIRST_RETRY,
        backoff=_BACKOFF,
    )


def _may_take_long(kind: JobKind) -> bool:
    return kind.slow or kind.lease_s > 2 * _BUDGET_S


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
        with job_leases.keeping(host.db, job.id, kind.lease_s) if _may_take_long(kind) else nullcontext():
            again, error = kind.run(host, job), None
    except DiskFullError as failure:
        # No fault of the job's, however long it lasts.
        log_failure(f"job {job.kind}", failure)
        _release(host.db, job, clock.now() + _FIRST_RETRY, None)
        wake_for_next(host)
        return False
    except NotYetError:
        again, error = clock.now() + _PUT_OFF, None
    except Exception as failure:  # noqa: BLE001 - whatever a job raises is recorded and retried
        log_failure(f"job {job.kind}", failure)
        again, error = clock.now() + _FIRST_RETRY * _BACKOFF ** (job.attempts - 1), describe(failure)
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
