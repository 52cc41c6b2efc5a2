from contextlib import suppress
from datetime import timedelta

import pytest
import time_machine

from banyan.features.health import service, store
from banyan.features.tools import executor
from banyan.kernel import clock
from banyan.kernel.db import DatabaseDownError
from banyan.kernel.text import Phrase
from banyan.kernel.tool import Caller, Cause


@pytest.mark.parametrize("was_stored", [False, True])
def test_a_reading_is_logged_once_when_the_database_goes_away_under_it(still, monkeypatch, was_stored):
    person, log = still.person(), service.log

    def cut_off(*arguments, **options):
        monkeypatch.undo()
        if was_stored:
            log(*arguments, **options)
        raise DatabaseDownError(Phrase("断了", "cut off"))

    monkeypatch.setattr(service, "log", cut_off)
    with suppress(DatabaseDownError):
        still.say(person, "My blood pressure is 116 over 70")
    with time_machine.travel(clock.now() + timedelta(minutes=2)):
        still.run()
    (reply,) = still.host.db.values("SELECT text FROM messages WHERE role = 'assistant'")
    assert ("116/70" in reply, len(store.listing(still.host.db, person.id, None, 9))) == (True, 1)
    if was_stored:
        still.say(person, "that's wrong", still.host.db.value("SELECT session_id FROM messages"))
        assert store.listing(still.host.db, person.id, None, 9) == []


def test_a_step_that_was_cut_off_logs_once_and_the_next_run_logs_again(en):
    def run(key):
        caller = Caller.acting(en.host, en.person, Cause("rule"))
        assert executor.execute(caller, "health_log", {"readings": [{"kind": "pulse", "values": [70]}]}, key).ok
        return len(store.listing(en.host.db, en.person.id, None, 9))

    assert run("first run") == 1
    en.host.db.run("UPDATE tool_calls SET status = 'running'")
    assert [run("first run"), run("second run")] == [1, 2]
