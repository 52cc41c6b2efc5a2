"""A rule about the house keeps the house's hours, wherever its author is."""

from dataclasses import replace
from datetime import datetime

import pytest

from banyan.features.accounts import users
from banyan.features.automations import store
from banyan.features.home import service
from banyan.features.home.models import Report
from tests.automations.test_rules import LAMP, add, statuses, switch

AT_TEN = {"type": "schedule", "repeat": {"unit": "day", "times": ["22:00"]}}
TEN_IN_NEW_YORK, TEN_IN_LONDON = map(datetime.fromisoformat, ("2025-03-05T03:00Z", "2025-03-04T22:00Z"))


def locate(day, zone):
    service.locate(day.host, day.host.db, service.home_of(day.host.db, day.person), Report(timezone=zone))


def travel(day, zone):
    users.change(day.host, day.host.db, users.get(day.host.db, day.person.id), {"timezone": zone})
    day.person = replace(day.person, timezone=zone)


def due(day, rule_id):
    return store.get(day.host.db, day.person, rule_id).next_at


@pytest.mark.parametrize("trigger", [AT_TEN, {"type": "cron", "expression": "0 22 * * *"}])
def test_the_lamp_stays_behind_and_the_notice_comes_along(en, trigger):
    locate(en, "America/New_York")
    lamp, notice = add(en, trigger, switch(LAMP, True)), add(en, trigger, {"notify": "Bed"})
    travel(en, "Europe/London")
    assert (due(en, lamp), due(en, notice)) == (TEN_IN_NEW_YORK, TEN_IN_LONDON)
    en.wait(hours=12)
    assert en.state(LAMP)["power"]
    assert due(en, lamp) == TEN_IN_NEW_YORK.replace(day=6)


def test_one_made_from_abroad_says_whose_hours_it_keeps(en, zh):
    locate(en, "Europe/London")
    assert "(home time, Europe/London)" in en.say("every day at 10 pm turn off the bedroom light")
    locate(zh, "Europe/London")
    assert "（家里的时间，Europe/London）" in zh.say("每天晚上十点关卧室灯")


def test_the_hours_of_a_condition_are_the_houses(en):
    locate(en, "America/New_York")
    morning = {"type": "time", "start": "09:00", "end": "11:00"}
    add(en, {"type": "device", "device": LAMP, "field": "power"}, {"notify": "Seen"}, conditions=[morning])
    travel(en, "Asia/Shanghai")
    en.set(LAMP, "power", True)
    assert statuses(en) == ["ok"]


def test_an_earlier_rule_keeps_its_time_and_then_moves_with_the_house(en):
    rule_id = add(en, AT_TEN, switch(LAMP, True))
    for zone in ("UTC", "Mars/Olympus", "Asia/Shanghai", "America/New_York"):
        locate(en, zone)
        assert due(en, rule_id) == TEN_IN_NEW_YORK
    travel(en, "Asia/Tokyo")
    assert due(en, rule_id) == TEN_IN_NEW_YORK
    locate(en, "Europe/London")
    assert due(en, rule_id) == TEN_IN_LONDON
