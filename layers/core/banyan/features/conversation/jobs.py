"""The job that is committed with each message, and restarts its turn until that has a reply."""

from datetime import datetime

from banyan.features.conversation import store
from banyan.features.history.store import answering, turns
from banyan.kernel import jobs
from banyan.kernel.db import Db, Statement
from banyan.kernel.feature import STAGE_JOB
from banyan.kernel.host import Host
from banyan.kernel.jobs import Job, JobKind


def answer_job(host: Host) -> Statement:
    """For `accepting`. The wake-up is asked for now, in case this process dies just after the commit."""
    host.wake.at(at := jobs.round_time_ahead())
    return store.answer_job(at)


def take_up_open_turns(db: Db) -> None:
    """For a host that knows every earlier worker to be dead."""
    answering.release_leases(db)
    jobs.bring_forward(db, [store.ANSWER_JOB, STAGE_JOB])


def _check(host: Host, job: Job) -> datetime | None:
    if turns.status(host.db, job.id) != "open":
        return None
    host.invoke.start("turn", job.payload)
    return jobs.round_time_ahead()


ANSWER = JobKind(store.ANSWER_JOB, _check, max_attempts=9)
