from contextlib import suppress
from datetime import timedelta

import pytest
import time_machine

from banyan.features.health import service, store
from banyan.kernel import clock
from banyan.kernel.db import DatabaseDownError
from banyan.kernel.text import Phrase


@pytest.mark.parametrize("was_stored", [False, True])
def test_a_reading_is_logged_once_when_the_database_goes_away_under_it(still, monkeypatch, was_stored):
    person, log = still.person(), service.log

    def cut_off(*arguments):
        monkeypatch.undo()
        if was_stored:
            log(*arguments)
        raise DatabaseDownError(Phrase("断了", "cut off"))

    monkeypatch.setattr(service, "log", cut_off)
    with suppress(DatabaseDownError):
        still.say(person, "My blood pressure is 116 over 70")
    with time_machine.travel(clock.now() + timedelta(minutes=2)):
        still.run()
    (reply,) = still.host.db.values("SELECT text FROM messages WHERE role = 'assistant'")
    assert ("116/70" in reply, len(store.listing(still.host.db, person.id, None, 9))) == (True, 1)
