"""The record of all deferred work. The hosts only wake it; `job_runner` carries it out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from banyan.kernel import clock
from banyan.kernel.db import Db, Transaction
from banyan.kernel.host import Host
from banyan.kernel.ids import new_id

JOB_COLUMNS = "id, kind, payload, user_id, run_at, attempts, revision"

# Time enough for the transaction that holds a job to commit.
_COMMIT_MARGIN = timedelta(seconds=5)
_STEP_S = 10


@dataclass(frozen=True)
class Job:
    id: str
    kind: str
    payload: Mapping[str, Any]
    user_id: str | None
    run_at: datetime
    attempts: int
    revision: int


@dataclass(frozen=True)
class JobKind:
    name: str
    run: Callable[[Host, Job], datetime | None]
    """May run twice. Returning a time runs it again then; raising retries it with a growing delay."""
    lease_s: float = 30
    """After this long the worker is taken for dead, and another starts. A long job's is renewed while it runs."""
    max_attempts: int = 6
    slow: bool = False
    """Waits on a model or the network. Only a few run at once, and they never hold up a punctual job."""
    asks_model: bool = False
    """Slow work for a model that nobody is waiting for. It has its own places, so it holds up no other slow job."""
    on_dead: Callable[[Host, Job], None] | None = None


def enqueue(
    host: Host,
    db: Db,
    kind: str,
    payload: Mapping[str, object] | None = None,
    *,
    at: datetime | None = None,
    key: str | None = None,
    user_id: str | None = None,
) -> str:
    """Add a job, in the caller's transaction if `db` is one. The payload holds ids, never message text.

    A job of the same kind and key is replaced; if it is running, it runs once more afterwards.
    A job with a `user_id` is deleted with that account. Slow jobs are shared out by household: that of `user_id`, or
    else the payload's `household_id`.
    """
    now = clock.now()
    at = at or now
    # Asked before the commit, in case this process dies just after it.
    host.wake.at(at if at >= now + _COMMIT_MARGIN else round_time_ahead())
    job_id: str = db.value(
        """INSERT INTO jobs (id, kind, key, payload, user_id, run_at)
           VALUES (%(id)s, %(kind)s, %(key)s, %(payload)s, %(user_id)s, %(at)s)
           ON CONFLICT (kind, key) DO UPDATE SET payload = excluded.payload, run_at = excluded.run_at,
               revision = jobs.revision + 1, attempts = 0, dead = false, error = NULL
           RETURNING id""",
        id=new_id(),
        kind=kind,
        key=key,
        payload=dict(payload or {}),
        user_id=user_id,
        at=at,
    )
    if isinstance(db, Transaction):
        db.after_commit.append(lambda: _wake_if_near(host, at))
    else:
        _wake_if_near(host, at)
    return job_id


def round_time_ahead() -> datetime:
    """Ten to twenty seconds on, at a round time, so that all the precautions of that stretch share one wake-up."""
    return datetime.fromtimestamp((clock.now().timestamp() // _STEP_S + 2) * _STEP_S, UTC)


def _wake_if_near(host: Host, at: datetime) -> None:
    if at < clock.now() + _COMMIT_MARGIN:
        host.wake.at(at)


def cancel(db: Db, kind: str, key: str) -> None:
    db.run("DELETE FROM jobs WHERE kind = %(kind)s AND key = %(key)s", kind=kind, key=key)


def absorb(tx: Transaction, job: Job, due_by: datetime, most: int) -> list[str]:
    """Delete other waiting jobs of this one's kind, whose work it takes over in `tx`. Returns their ids."""
    return tx.values(
        """DELETE FROM jobs WHERE id IN (
               SELECT id FROM jobs WHERE kind = %(kind)s AND NOT dead AND leased_until IS NULL AND id <> %(id)s
                   AND ready_at <= %(due_by)s ORDER BY ready_at LIMIT %(most)s FOR UPDATE SKIP LOCKED)
           RETURNING id""",
        id=job.id,
        kind=job.kind,
        due_by=due_by,
        most=most,
    )


def waiting(db: Db, kind: str) -> dict[str, datetime]:
    """When each job of a kind is due, by its key."""
    rows = db.rows("SELECT key, run_at FROM jobs WHERE kind = %(kind)s AND key IS NOT NULL AND NOT dead", kind=kind)
    return {row["key"]: row["run_at"] for row in rows}


def is_waiting_sql(kind: str, key_column: str) -> str:
    """A condition for a store's own statement: a job of this kind, whose key is that column, is due or running."""
    return f"EXISTS (SELECT FROM jobs WHERE kind = '{kind}' AND key = {key_column}::text AND NOT dead)"


def is_unstarted_sql(kind: str, key_column: str) -> str:
    """As `is_waiting_sql`, but a job that is running does not count: it may have read its input already."""
    unstarted = "leased_until IS NULL AND NOT dead"
    return f"EXISTS (SELECT FROM jobs WHERE kind = '{kind}' AND key = {key_column}::text AND {unstarted})"


def adding_sql(query: str) -> str:
    """For a `Statement`. The query gives each job's id, kind, payload, user id and time; the caller wakes the host."""
    return f"INSERT INTO jobs (id, kind, payload, user_id, run_at) {query}"


def deleting_sql(id_query: str) -> str:
    return f"DELETE FROM jobs WHERE id = ({id_query})"


def keys_waiting_for(db: Db, user_id: str, kind: str) -> list[str]:
    """The keys of one person's jobs of a kind that are due or running."""
    sql = "SELECT key FROM jobs WHERE user_id = %(user_id)s AND kind = %(kind)s AND key IS NOT NULL AND NOT dead"
    return [row["key"] for row in db.rows(sql, user_id=user_id, kind=kind)]


def revive(host: Host, job_id: str) -> str | None:
    """Give a dead job its attempts again. Returns its kind."""
    kind: str | None = host.db.value(
        "UPDATE jobs SET dead = false, attempts = 0, run_at = %(now)s WHERE id = %(id)s AND dead RETURNING kind",
        id=job_id,
        now=(now := clock.now()),
    )
    host.wake.at(now)
    return kind


def discard(db: Db, job_id: str) -> str | None:
    """Delete a dead job. Returns its kind."""
    kind: str | None = db.value("DELETE FROM jobs WHERE id = %(id)s AND dead RETURNING kind", id=job_id)
    return kind


def any_matching(db: Db, kind: str, payload: Mapping[str, object], since: datetime) -> bool:
    """Whether a job of this kind has all of `payload` in its own."""
    sql = "SELECT true FROM jobs WHERE kind = %(kind)s AND payload @> %(payload)s AND run_at > %(after)s LIMIT 1"
    return bool(db.value(sql, kind=kind, payload=dict(payload), after=since))


def cancel_matching(db: Db, kinds: Sequence[str], payload: Mapping[str, object]) -> None:
    sql = "DELETE FROM jobs WHERE kind = ANY(%(kinds)s) AND payload @> %(payload)s"
    db.run(sql, kinds=list(kinds), payload=dict(payload))


def due_after(db: Db, at: datetime) -> list[Job]:
    """The jobs that are due after that time, and have not failed."""
    rows = db.rows(f"SELECT {JOB_COLUMNS} FROM jobs WHERE run_at > %(at)s AND error IS NULL", at=at)
    return [Job(**row) for row in rows]


def delete(db: Db, job_ids: Sequence[str]) -> None:
    db.run("DELETE FROM jobs WHERE id = ANY(%(ids)s::uuid[])", ids=list(job_ids))


def delete_all(db: Db) -> list[str]:
    """For a scratch database. Returns the errors of those that had failed."""
    return [error for error in db.values("DELETE FROM jobs RETURNING error") if error]


def bring_forward(db: Db, kinds: Sequence[str]) -> None:
    db.run("UPDATE jobs SET run_at = %(now)s WHERE kind = ANY(%(kinds)s)", now=clock.now(), kinds=list(kinds))


def pass_on(db: Db, user_id: str, heir_id: str, key: str, values: Sequence[str] | None = None) -> None:
    """A person's jobs whose payload has that key, with one of these values or with any, become another's."""
    db.run(
        """UPDATE jobs SET user_id = %(heir)s
           WHERE user_id = %(id)s AND payload ? %(key)s AND coalesce(payload ->> %(key)s = ANY(%(values)s), true)""",
        id=user_id,
        heir=heir_id,
        key=key,
        values=None if values is None else list(values),
    )
