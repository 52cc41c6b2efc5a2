"""The app stack on a clock that jumps from one event to the next, counting what AWS would bill."""

from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from unittest.mock import patch

from banyan.kernel import clock, job_runner
from banyan.kernel.db import IDLE_S, Database
from tests.infra.cloud import Cloud

# The server closes an idle connection, and Aurora then waits for five minutes.
AWAKE_AFTER_USE = timedelta(seconds=IDLE_S, minutes=5)


@dataclass
class Usage:
    invocations: Counter = field(default_factory=Counter)
    model_calls: Counter = field(default_factory=Counter)
    """Like the two beside it, by function."""
    embedding_calls: Counter = field(default_factory=Counter)
    streamed_replies: int = 0
    jobs: Counter = field(default_factory=Counter)
    aws_calls: Counter = field(default_factory=Counter)
    socket_minutes: float = 0
    database_uses: set = field(default_factory=set)

    def awake_spells(self, end):
        """How long each stretch lasts for which the database is awake, up to `end`."""
        spells = []
        for used in sorted(self.database_uses):
            if not spells or used > spells[-1][1]:
                spells.append([used, used])
            spells[-1][1] = min(used + AWAKE_AFTER_USE, end)
        return [until - since for since, until in spells]


class MeteredCloud(Cloud):
    def __init__(self, account, model, traveller):
        super().__init__(account)
        self.usage, self._model, self._traveller = Usage(), model, traveller
        self._wake_ups, self._scheduled = [], set()

    @contextmanager
    def metering(self):
        connection, run_job = Database.connection, job_runner._run

        def noting_use(database):
            self.usage.database_uses.add(clock.now())
            return connection(database)

        def noting_job(host, job, **options):
            self.usage.jobs[job.kind] += 1
            assert run_job(host, job, **options), f"the job {job.kind} failed"
            return True

        with patch.object(Database, "connection", noting_use), patch.object(job_runner, "_run", noting_job):
            yield self

    def run(self, function, event):
        calls, embeddings = len(self._model.requests), len(self._model.embedding_requests)
        answer = super().run(function, event)
        asked = self._model.requests[calls:]
        self.usage.invocations[function] += 1
        self.usage.model_calls[function] += len(asked)
        self.usage.embedding_calls[function] += len(self._model.embedding_requests) - embeddings
        self.usage.streamed_replies += sum(bool(body.get("stream")) for body in asked)
        return answer

    def wait_until(self, moment):
        """Runs all that was started, and each wake-up that comes before then."""
        self._settle()
        while self._wake_ups and self._wake_ups[0][0] <= moment:
            when, event = self._wake_ups.pop(0)
            self._traveller.move_to(max(when, clock.now()))
            self.run("jobs", event)
            self._settle()
        self._traveller.move_to(max(moment, clock.now()))

    def _settle(self):
        self.deliver()
        self.usage.aws_calls.update(call.action for call in self.services.calls)
        for when, event in self.take_wake_ups():
            # The scheduler refuses a second schedule for one minute. A queue takes every message.
            if "Records" in event or when not in self._scheduled:
                self._wake_ups.append((when, event))
            if "Records" not in event:
                self._scheduled.add(when)
        self._wake_ups.sort(key=lambda wake_up: wake_up[0])
        self.services.calls.clear()
