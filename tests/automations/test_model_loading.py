"""Work that falls due just after a restart, while the model on this computer still loads."""

from dataclasses import replace

import pytest

from banyan.features.memory.learning import tidying
from banyan.features.memory.store import passes
from tests.automations.test_rules import LAMP, add, statuses, switch
from tests.support.local_model import ScriptedLocalChat, on_this_computer

AT_ELEVEN = {"type": "cron", "expression": "0 11 * * *"}


@pytest.fixture
def still(new_still, model):
    return on_this_computer(new_still, ScriptedLocalChat(model, context_tokens=32_000))


def set_model(day, status):
    day.host.local_chat.ready = replace(day.host.local_chat.ready, status=status)


def test_a_task_waits_and_the_steps_before_it_are_not_repeated(en, model):
    model.script(background=lambda _: "Good morning.")
    add(en, AT_ELEVEN, switch(LAMP, True), {"prompt": "greet me"})
    set_model(en, "preparing")
    assert (en.wait(hours=1), en.state(LAMP)["power"]) == ([], True)
    en.set(LAMP, "power", False)
    assert [en.wait(minutes=1) for _ in range(5)] == [[]] * 5
    set_model(en, "ready")
    assert (en.wait(minutes=1), statuses(en), en.state(LAMP)["power"]) == (["Good morning."], ["ok"], False)


def test_a_device_is_not_switched_hours_late_for_it(en):
    add(en, AT_ELEVEN, {"prompt": "greet me"}, switch(LAMP, True))
    set_model(en, "preparing")
    en.wait(hours=1)
    (told,) = en.wait(minutes=61)
    assert ("still loading" in told, statuses(en), en.state(LAMP)["power"]) == (True, ["failed"], False)


def test_tidying_is_not_skipped(en):
    set_model(en, "preparing")
    tidying.start(en.host, en.person.id)
    set_model(en, "ready")
    en.wait(minutes=1)
    assert len(passes.listing(en.host.db, en.person.id, None, 5)) == 1
