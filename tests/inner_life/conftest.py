"""Days and weeks of a companion's life, on a clock that the test moves."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
import time_machine

from banyan.features.inner_life.store import journal
from banyan.features.memory.facts import service as facts
from banyan.features.memory.models import NewFact
from banyan.features.memory.store import ahead
from banyan.kernel import clock

# In the past, so that moving the clock makes nothing due in the app that the tests share.
WEDNESDAY = datetime(2026, 3, 4, 15, tzinfo=ZoneInfo("America/New_York"))
INTERVIEW = {"note": "An interview is coming.", "matters": [{"text": "interview on Friday"}]}
TASKS = {"think": "a friend's notes", "speak": "write to a person first", "reflect": "reflecting on a person"}


@dataclass
class Life:
    still: object
    model: object
    clock: object
    person: object
    session_id: str | None = None

    @property
    def db(self):
        return self.still.host.db

    def answers(self, reply="Good luck.", **by_task):
        def background(body):
            answer = by_task.get(task_of(body), {"facts": []})
            return answer() if callable(answer) else answer

        self.model.script(text=reply, background=background)

    def say(self, text="I have an interview on Friday afternoon"):
        self.session_id = self.still.send(self.person, text, self.session_id)
        self.still.run()
        self.clock.shift(timedelta(seconds=20))

    def wait(self, **span):
        """Jumps from job to job, as the hosts' timers do."""
        end = clock.now() + timedelta(**span)
        while (due := self.db.value("SELECT min(ready_at) FROM jobs WHERE NOT dead")) and due <= end:
            self.clock.move_to(max(due, clock.now()))
            self.still.run()
        self.clock.move_to(end)

    def calls(self, task):
        return [body for body in self.model.requests if task_of(body) == task]

    @property
    def unasked(self):
        sql = "SELECT text, created_at FROM messages WHERE role = 'assistant' AND turn_id IS NULL ORDER BY created_at"
        return [(row["text"], row["created_at"].astimezone(WEDNESDAY.tzinfo)) for row in self.db.rows(sql)]

    @property
    def threads(self):
        return ahead.of(self.db, self.person.id).open

    def add(self, text, **fields):
        return facts.remember(self.still.host, self.person, NewFact(text=text, **fields))

    def notes(self, reflections=False):
        return journal.notes(self.db, self.person.id, reflections=reflections, limit=50)


def task_of(body):
    return next((task for task, mark in TASKS.items() if mark in body["messages"][0]["content"]), None)


def speak(message):
    return {"speak": True, "message": message}


@pytest.fixture
def life(still, model):
    with time_machine.travel(WEDNESDAY.timestamp(), tick=False) as traveller:
        yield Life(still, model, traveller, still.person())
