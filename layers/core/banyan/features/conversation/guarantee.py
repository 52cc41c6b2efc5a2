"""The job that is committed with each message, and restarts its turn until that has a reply."""

from datetime import UTC, datetime

from banyan.features.conversation import store
from banyan.kernel import clock
from banyan.kernel.host import Host
from banyan.kernel.ids import new_id
from banyan.kernel.jobs import Job, JobKind

_STEP_S = 10


def next_check() -> datetime:
    """Ten to twenty seconds on, at a round time, so that all the turns of that stretch share one wake-up."""
    return datetime.fromtimestamp((clock.now().timestamp() // _STEP_S + 2) * _STEP_S, UTC)


def turn_params(host: Host, user_id: str, connection_id: str | None, client_id: str) -> dict[str, object]:
    """For `store.accept`. The wake-up is asked for now, in case this process dies just after the commit."""
    host.wake.at(check_at := next_check())
    ids = {"user_id": user_id, "connection_id": connection_id, "client_id": client_id, "turn_id": new_id()}
    return {**ids, "check_at": check_at}


def _check(host: Host, job: Job) -> datetime | None:
    if store.status(host.db, job.id) != "open":
        return None
    host.invoke.start("turn", job.payload)
    return next_check()


ANSWER = JobKind(store.ANSWER_JOB, _check, max_attempts=9)
