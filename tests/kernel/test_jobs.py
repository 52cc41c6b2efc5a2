from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta

import pytest
import time_machine

from banyan.kernel import clock, job_runner, jobs
from banyan.kernel.feature import Feature


@pytest.fixture
def host_with(still):
    def build(run, **options):
        kinds = (jobs.JobKind("work", run, **options), jobs.JobKind("punctual", lambda *_: None))
        catalog = replace(still.host.catalog, features=[Feature("test", jobs=kinds)])
        return replace(still.host, build_catalog=lambda: catalog)

    return build


def test_each_job_runs_once_however_many_workers_wake(host_with):
    ran = []
    host = host_with(lambda _, job: ran.append(job.payload["n"]))
    for n in range(50):
        jobs.enqueue(host, host.db, "work", {"n": n})
    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(job_runner.run_due, [host] * 4)) == 50
    assert sorted(ran) == list(range(50))


def test_a_job_goes_with_its_transaction_and_is_woken_after_the_commit(still, host_with):
    host = host_with(lambda *_: None)
    with pytest.raises(ZeroDivisionError), host.db.transaction() as tx:
        _ = jobs.enqueue(host, tx, "work"), 1 / 0
    assert job_runner.run_due(host) == 0
    with host.db.transaction() as tx:
        jobs.enqueue(host, tx, "work")
        assert min(still.ports.wakes) > clock.now()
    assert min(still.ports.wakes) <= clock.now()


def test_a_failing_job_backs_off_then_is_buried_without_its_message(still, host_with):
    buried = []

    def fail(*_):
        raise ValueError("private words")

    host = host_with(fail, max_attempts=3, on_dead=lambda _, job: buried.append(job.id))
    job_id = jobs.enqueue(host, host.db, "work")
    with time_machine.travel(clock.now(), tick=False) as traveller:
        for _ in range(3):
            assert [job_runner.run_due(host), job_runner.run_due(host)] == [1, 0]
            traveller.move_to(still.ports.wakes[-1])
    assert buried == [job_id]
    assert host.db.row("SELECT dead, error FROM jobs") == {"dead": True, "error": "ValueError"}


def test_a_job_replaced_while_it_runs_runs_again_afterwards_and_not_beside_itself(host_with):
    seen = []

    def run(host, job):
        seen.append(job.payload["n"])
        if len(seen) == 1:
            jobs.enqueue(host, host.db, "work", {"n": 2}, key="same")
            seen.append(f"beside: {job_runner.run_due(host)}")

    host = host_with(run)
    jobs.enqueue(host, host.db, "work", {"n": 1}, key="same")
    job_runner.run_due(host)
    assert seen == [1, "beside: 0", 2]


def test_slow_jobs_leave_room_for_punctual_ones_and_a_dead_workers_job_comes_back(still, host_with):
    host = host_with(lambda *_: None, slow=True)
    for _ in range(host.settings.slow_jobs_at_once):
        jobs.enqueue(host, host.db, "work")
    host.db.run("UPDATE jobs SET leased_until = %(until)s", until=(until := clock.now() + timedelta(minutes=1)))
    jobs.enqueue(host, host.db, "work")
    jobs.enqueue(host, host.db, "punctual")

    assert job_runner.run_due(host) == 1
    assert still.ports.wakes[-1] == until
    with time_machine.travel(until):
        assert job_runner.run_due(host) == host.settings.slow_jobs_at_once + 1
