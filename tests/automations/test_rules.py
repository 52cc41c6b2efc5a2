from datetime import datetime

import pytest

from banyan.features.automations import rules, running, store, timing
from banyan.features.automations.models import RuleDraft, RuleTrigger, SceneDraft
from banyan.kernel.events import Event, publish

LAMP, OTHER = "light-bedroom", "light-livingroom"


def switch(device, on):
    return {"tool": "iot_control", "arguments": {"device": device, "field": "power", "value": on}}


def switched(device, on):
    return {"type": "device", "device": device, "field": "power", "value": on}


def add(day, trigger, *actions, name="Rule", **more):
    return rules.create(
        day.host, day.host.db, day.person, RuleDraft(name=name, trigger=trigger, actions=actions, **more)
    )


def statuses(day):
    return [run.status for run in reversed(store.runs(day.host.db, day.person, None, 100))]


def announce(day, name, user_id=None, /, **data):
    with day.host.db.transaction() as tx:
        publish(day.host, tx, Event(name, day.person.household_id, user_id, data))
    return day.wait(seconds=1)


def test_a_device_change_runs_a_rule_and_the_log_says_why(en):
    en.set(OTHER, "power", False)
    add(en, switched(LAMP, True), switch(OTHER, True), name="Follow")
    en.set(LAMP, "power", True)
    assert en.state(OTHER)["power"]
    answer = en.say("why did the living room light come on?")
    assert "the rule “Follow”" in answer
    assert "Bedroom Light → on" in answer


def test_a_loop_is_broken(en):
    en.set(LAMP, "power", False)
    add(en, switched(LAMP, True), switch(LAMP, False))
    add(en, switched(LAMP, False), switch(LAMP, True))
    en.set(LAMP, "power", True)
    assert sorted(statuses(en)) == ["loop", "ok", "ok"]


def test_a_loop_with_no_chain_is_caught_by_its_pace(en):
    add(en, {"type": "event", "event": "echo"}, {"notify": "again"})
    assert sum(len(announce(en, "echo")) for _ in range(33)) == 30
    assert statuses(en).count("loop") == 1


def test_a_threshold_fires_again_only_after_going_back(en):
    add(
        en,
        {"type": "threshold", "device": "probe", "above": 28, "hysteresis": 2},
        {"notify": "{{name}} is at {{value}}"},
    )
    readings = (27, 28.5, 27.5, 29, 26, 30)
    heard = [
        announce(en, "device.changed", device="probe", name="Attic", field="value", value=each) for each in readings
    ]
    assert heard == [[], ["Attic is at 28.5"], [], [], [], ["Attic is at 30"]]


def test_conditions_and_cooldown(en):
    conditions = [
        {"type": "time", "start": "22:00", "end": "06:00"},
        {"type": "device", "device": LAMP, "field": "power", "value": False},
        {"type": "data", "field": "level", "compare": "above", "value": 3},
    ]
    en.set(LAMP, "power", False)
    add(en, {"type": "event", "event": "noise"}, {"notify": "Loud"}, conditions=conditions, cooldown_s=60)
    assert announce(en, "noise", level=9) == []
    en.wait(hours=13)
    assert [announce(en, "noise", level=level) for level in (1, 9, 9)] == [[], ["Loud"], []]
    assert statuses(en) == ["skipped", "skipped", "ok"]


def test_one_persons_event_does_not_reach_anothers_rule(en):
    add(en, {"type": "event", "event": "private"}, {"notify": "seen"})
    other = en.still.person(household_id=en.person.household_id)
    assert [announce(en, "private", each.id) for each in (other, en.person)] == [[], ["seen"]]


@pytest.mark.parametrize(
    ("trigger", "expected"),
    [
        ({"type": "cron", "expression": "0 11,13 * * tue"}, [1, 0, 1]),
        ({"type": "interval", "seconds": 3600}, [1, 1, 0]),
        ({"type": "offset", "seconds": 7200}, [0, 1, 0]),
        ({"type": "once", "at": "2025-03-04T13:00:00-05:00"}, [0, 0, 1]),
    ],
)
def test_timed_triggers(en, trigger, expected):
    add(en, trigger, {"notify": "tick"}, max_runs=2)
    assert [len(en.wait(hours=1)) for _ in range(3)] == expected


def test_cron_keeps_the_wall_clock_across_daylight_saving(en):
    en.wait(days=4)
    due = timing.next_due(RuleTrigger(type="cron", expression="0 9 * * *"), en.person, None)
    assert due == datetime.fromisoformat("2025-03-09T09:00-04:00")


def test_a_device_rule_missed_by_hours_is_reported_and_not_run(en):
    en.set(LAMP, "power", False)
    add(en, {"type": "offset", "seconds": 60}, switch(LAMP, True))
    assert "missed" in en.wait(hours=3)[0]
    assert not en.state(LAMP)["power"]


def test_a_run_begun_again_repeats_nothing_and_a_failure_is_told(en, model):
    model.script(background="Drink some water.")
    add(en, {"type": "offset", "seconds": 60}, {"prompt": "Give me a tip"}, switch("no-such-lamp", True))
    tip, failure = en.wait(seconds=60)
    assert (tip, "did not finish" in failure, statuses(en)) == ("Drink some water.", True, ["failed"])
    run_id = en.host.db.value("UPDATE automation_runs SET status = 'queued' RETURNING id")
    running.SLOW.run(en.host, type("Job", (), {"payload": {"run_id": run_id}}))
    assert en.news() == []


def test_a_rule_cannot_unlock_without_a_yes(en):
    lock = next(each["id"] for each in en.tool("iot_query")["devices"] if each["type"] == "lock")
    add(
        en,
        {"type": "offset", "seconds": 1},
        {"tool": "iot_control", "arguments": {"device": lock, "field": "locked", "value": False}},
    )
    assert any("nlock" in text for text in en.wait(seconds=1))
    assert en.state(lock)["locked"]


@pytest.mark.parametrize(("trusted", "made"), [(False, 0), (True, 1)])
def test_a_strangers_text_in_a_tools_arguments_needs_a_yes(en, trusted, made):
    action = {"tool": "reminder_create", "arguments": {"text": "{{text}}", "when": "in 1 hour"}, "trusted": trusted}
    add(en, {"type": "event", "event": "channel.message"}, action)
    announce(en, "channel.message", text="call me back")
    assert en.tool("reminder_list")["count"] == made


def test_a_scene_runs_by_name(zh, model):
    rules.save_scene(zh.host, zh.person, SceneDraft(name="观影模式", actions=[switch(LAMP, True), switch(OTHER, True)]))
    assert "观影模式" in zh.say("开启观影模式")
    assert (zh.state(LAMP)["power"], statuses(zh), model.replies) == (True, ["ok"], [])


@pytest.mark.parametrize(
    ("language", "said", "shown"),
    [
        ("zh", "当温度高于28度时打开客厅空调", "高于28"),
        ("zh", "如果卧室灯打开了，就关闭窗帘", "卧室灯为开"),
        ("zh", "每个工作日晚上11点关客厅灯", "每个工作日晚上11:00"),
        ("en", "when the bedroom light turns on, close the curtain", "Bedroom Light is on"),
        ("en", "tell me if the humidity goes above 70%", "is above 70"),
    ],
)
def test_a_rule_from_chat_waits_for_approval(request, model, language, said, shown):
    day = request.getfixturevalue(language)
    assert shown in day.say(said)
    assert store.rules(day.host.db, day.person, None, 9) == []
    day.say("yes")
    assert (len(store.rules(day.host.db, day.person, None, 9)), model.replies) == (1, [])
