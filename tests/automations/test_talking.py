"""Rules that are made, listed and changed in words, and devices that are switched for a while."""

import pytest

from banyan.features.home import journal, service
from banyan.kernel.tool import Cause
from tests.automations.test_rules import LAMP, OTHER, furnish, statuses, stored

ANN = {"id": "ann", "name": "Ann", "type": "person", "state": {"value": "home"}}
SENSORS = [
    {"id": key, "name": name, "area": area, "type": "sensor", "detects": detects, "state": {"value": "off"}}
    for key, name, area, detects in (
        ("front", "Front Door Contact", "Entrance", "door"),
        ("window", "卧室窗户", "Bedroom", "window"),
        ("pir", "PIR 2", "Living Room", "motion"),
        ("leak", "Sink", "Kitchen", "moisture"),
    )
]


@pytest.mark.parametrize(
    ("text", "device", "value"),
    [
        ("let me know if the front door opens", "front", "on"),
        ("when there's movement in the living room, turn on the bedroom light", "pir", "on"),
        ("when I get home turn on the bedroom light", "ann", "home"),
        ("卧室窗户关上时打开卧室空调", "window", "off"),
        ("厨房漏水了就告诉我", "leak", "on"),
    ],
)
def test_a_sensor_sets_off_a_rule(en, text, device, value):
    furnish(en, ANN, *SENSORS)
    en.say(text)
    en.say("yes")
    assert [(each.trigger.device, each.trigger.value) for each in stored(en)] == [(device, value)]


def test_a_cause_that_is_half_understood_is_left_to_the_model(en):
    furnish(en, *SENSORS)
    for cause in ("the front door opens after 10 pm", "the neighbour's front door opens", "there's motion in the shed"):
        assert en.say(f"when {cause}, turn on the bedroom light") == "Mm-hm."


def test_leaving_work_is_not_leaving_home(en):
    furnish(en, ANN)
    en.say("when I leave the house, turn off the bedroom light")
    en.say("yes")
    home = service.home_of(en.host.db, en.person)
    (ann,) = service.current(en.host, home, ["ann"])
    for place in ("Work", "away"):
        with en.host.db.transaction() as tx:
            journal.record(en.host, tx, home, [ann.model_copy(update={"state": {"value": place}})], Cause("drift"))
        en.wait(seconds=1)
    assert statuses(en) == ["ok", "skipped"]


def test_rules_are_listed_paused_resumed_and_deleted(en):
    for text in ("every day at 11 pm turn off the bedroom light", "every day at 7 am turn on the bedroom AC"):
        en.say(text)
        en.say("yes")
    assert "More than one" in en.say("pause the bedroom rule")
    assert "no such automation" in en.say("delete the dishwasher automation")
    assert en.say("scrap the no-shoes rule") == "Mm-hm."
    en.say("Could you pause the light rule?")
    assert [each.next_at is None for each in stored(en)] == [True, False]
    assert "set Bedroom Light to off (paused)" in en.say("what automations do I have?")
    en.say("恢复 light 的自动化")
    assert all(each.next_at for each in stored(en))
    for answer, left in (("actually, no", 2), ("yes", 1)):
        assert "Delete this automation?" in en.say("get rid of the rule for the AC")
        en.say(answer)
        assert len(stored(en)) == left


@pytest.mark.parametrize(
    "text",
    ["bedroom light on for 5 minutes", "turn on the bedroom light, then off after five minutes", "卧室灯开五分钟"],
)
def test_a_light_is_on_for_a_while(en, text):
    en.say(text)
    en.say("cancel that")
    en.wait(minutes=4)
    assert en.state(LAMP)["power"]
    en.wait(minutes=1)
    assert not en.state(LAMP)["power"]


@pytest.mark.parametrize(
    "text",
    ["卧室灯都开了两个小时", "卧室灯开了十五分钟", "卧室灯已经开两个小时", "the bedroom light has been on for 2 hours"],
)
def test_a_remark_on_how_long_it_has_been_on_is_no_order(en, text):
    en.say(text)
    assert (stored(en), en.state(LAMP)["power"]) == ([], False)


def test_a_sole_rule_is_not_paused_by_words_that_may_mean_anything(en):
    en.say("every day at 11 pm turn off the bedroom light")
    en.say("yes")
    for text, is_on in (("stop the routine", True), ("暂停这个规则", True), ("pause the automation", False)):
        en.say(text)
        assert [each.enabled for each in stored(en)] == [is_on]


def test_only_what_was_on_comes_back_on(en):
    en.set(LAMP, "power", True)
    en.say("turn off all the lights for 2 minutes")
    assert not en.state(LAMP)["power"]
    en.wait(minutes=2)
    assert (en.state(LAMP)["power"], en.state(OTHER)["power"]) == (True, False)


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("never mind, leave the bedroom light on", 0),
        ("oh, leave it on", 0),
        ("还是别关了", 0),
        ("no, leave the AC on", 1),
        ("no", 1),
        ("oh, keep it off", 1),
        ("oh, keep the bedroom light off", 1),
        ("还是别开了", 1),
    ],
)
def test_a_delayed_action_is_taken_back(en, text, left):
    en.say("turn off the bedroom light at 11")
    en.say(text)
    assert len(stored(en)) == left
