from datetime import datetime

import pytest

from banyan.features.accounts import users
from banyan.features.automations import engine, hooks, log, store, timing, wording
from banyan.features.automations import service as automations
from banyan.features.automations.models import AutomationDraft, Trigger
from banyan.features.automations.rules import RuleDraft
from banyan.features.channels.events import MessageHeard
from banyan.features.home import journal, service
from banyan.features.home.drivers.simulated import demo_devices
from banyan.features.home.models import Device
from banyan.features.reminders.events import ReminderDone
from banyan.features.tools.executor import execute
from banyan.kernel.db import WakingError
from banyan.kernel.events import publish
from banyan.kernel.text import Phrase
from banyan.kernel.tool import Caller, Cause

MESSAGE = {"type": "event", "event": "channel.message"}
LAMP, OTHER = "light-bedroom", "light-livingroom"


def switch(device, on):
    return {"tool": "iot_control", "arguments": {"device": device, "field": "power", "value": on}}


def switched(device, on):
    return {"type": "device", "device": device, "field": "power", "value": on}


def add(day, trigger, *actions, name="Rule", **more):
    draft = RuleDraft(name=name, trigger=trigger, actions=actions, **more).as_automation()
    return automations.save(day.host, day.host.db, day.person, draft).id


def scene(day, name, *actions):
    steps = [{"kind": "device", **action["arguments"]} for action in actions]
    return automations.save(day.host, day.host.db, day.person, AutomationDraft(name=name, steps=steps)).id


def stored(day):
    return store.listing(day.host.db, day.person, None, 9)


def furnish(day, *more):
    home = service.home_of(day.host.db, day.person)
    service.furnish(day.host, home, [*demo_devices("en"), *(Device(**each) for each in more)])


def jobs_of(day, kind):
    return day.host.db.value("SELECT count(*) FROM jobs WHERE kind = %(kind)s", kind=kind)


def statuses(day):
    return [run.status for run in reversed(log.runs(day.host.db, day.person, 100))]


def happens(day, event):
    with day.host.db.transaction() as tx:
        publish(day.host, tx, event)
    return day.wait(seconds=1)


def hears(day, text):
    return happens(day, MessageHeard(day.person.household_id, None, "Shop", "Bo", "room-1", "Bo", text))


def reads(day, device, value):
    home = service.home_of(day.host.db, day.person)
    (sensor,) = service.current(day.host, home, [device])
    with day.host.db.transaction() as tx:
        journal.record(day.host, tx, home, [sensor.model_copy(update={"state": {"value": value}})], Cause("drift"))
    return day.wait(seconds=1)


def test_a_device_change_runs_a_rule_and_the_log_says_why(en):
    en.set(OTHER, "power", False)
    add(en, switched(LAMP, True), switch(OTHER, True), name="Follow")
    en.set(LAMP, "power", True)
    assert en.state(OTHER)["power"]
    answer = en.say("why did the living room light come on?")
    assert "the automation “Follow”" in answer
    assert "Bedroom Light → on" in answer


def test_a_loop_is_broken(en):
    en.set(LAMP, "power", False)
    add(en, switched(LAMP, True), switch(LAMP, False))
    add(en, switched(LAMP, False), switch(LAMP, True))
    en.set(LAMP, "power", True)
    assert sorted(statuses(en)) == ["loop", "ok", "ok"]


def test_a_loop_with_no_chain_is_caught_by_its_pace(en):
    add(en, MESSAGE, {"notify": "again"})
    assert sum(len(hears(en, "echo")) for _ in range(33)) == 30
    assert statuses(en).count("loop") == 1


def test_a_threshold_fires_again_only_after_going_back(en):
    furnish(en, {"id": "probe", "name": "Attic", "type": "sensor"})
    add(
        en,
        {"type": "threshold", "device": "probe", "above": 28, "hysteresis": 2},
        {"notify": "{{name}} is at {{value}}"},
    )
    readings = (27, 28.5, 27.5, 29, 26, 30)
    heard = [[text.removeprefix("In the demo home: ") for text in reads(en, "probe", each)] for each in readings]
    assert heard == [[], ["Attic is at 28.5"], [], [], [], ["Attic is at 30"]]


def test_conditions_and_cooldown(en):
    conditions = [
        {"type": "time", "start": "22:00", "end": "06:00"},
        {"type": "device", "device": LAMP, "field": "power", "value": False},
        {"type": "data", "field": "text", "compare": "above", "value": 3},
    ]
    en.set(LAMP, "power", False)
    add(en, MESSAGE, {"notify": "Loud"}, conditions=conditions, cooldown_s=60)
    assert hears(en, "9") == []
    en.wait(hours=13)
    assert [hears(en, level) for level in "199"] == [[], ["Loud"], []]
    assert statuses(en) == ["skipped", "skipped", "ok"]


def test_one_persons_event_does_not_reach_anothers_rule(en):
    add(en, {"type": "event", "event": "reminder.done"}, {"notify": "seen"})
    other = en.still.person(household_id=en.person.household_id)
    events = [ReminderDone(each.household_id, each.id, "id", "reminder", "pills") for each in (other, en.person)]
    assert [happens(en, each) for each in events] == [[], ["seen"]]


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
    due = timing.next_due(Trigger(type="cron", expression="0 9 * * *"), en.person, None)
    assert due == datetime.fromisoformat("2025-03-09T09:00-04:00")


def test_a_device_rule_missed_by_hours_is_reported_and_not_run(en):
    en.set(LAMP, "power", False)
    add(en, {"type": "offset", "seconds": 60}, switch(LAMP, True))
    assert "missed" in en.wait(hours=3)[0]
    assert not en.state(LAMP)["power"]


def test_a_run_begun_again_repeats_nothing_goes_on_after_a_failure_and_tells_of_it(en, model, monkeypatch):
    model.script(background="Drink some water.")
    furnish(en, {"id": "dead-lamp", "name": "Old lamp", "type": "light", "state": {"power": False}, "available": False})
    add(
        en,
        {"type": "offset", "seconds": 60},
        {"prompt": "Give me a tip"},
        switch("dead-lamp", True),
        switch(LAMP, True),
    )
    with monkeypatch.context() as dying:
        dying.setattr(store, "add_steps", lambda *_: 1 / 0)
        assert en.wait(seconds=60) == ["Drink some water."]
    (failure,) = en.wait(seconds=60)
    assert ("did not finish" in failure, statuses(en), en.state(LAMP)["power"]) == (True, ["failed"], True)


@pytest.mark.parametrize(("action", "lane"), [(switch(LAMP, True), engine.QUICK), ({"prompt": "A tip"}, engine.SLOW)])
def test_a_light_does_not_wait_behind_a_model(en, action, lane):
    add(en, switched(OTHER, True), action)
    en.tool("iot_control", **switch(OTHER, True)["arguments"])
    assert jobs_of(en, lane.name) == 1


def test_a_scene_runs_with_the_grants_of_whoever_names_it(en):
    scene(en, "Welcome", switch(LAMP, True), {"arguments": {"device": "lock-door", "field": "locked", "value": False}})
    child = en.still.person(household_id=en.person.household_id, age_band="child")
    outcome = execute(Caller.acting(en.host, child, Cause("page")), "scene_run", {"name": "Welcome"})
    assert ("not allowed to unlock" in outcome.summary, en.state(LAMP)["power"]) == (True, True)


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
    add(en, MESSAGE, action)
    hears(en, "call me back")
    assert en.tool("reminder_list")["count"] == made


def test_a_scene_runs_by_name(zh, model):
    scene(zh, "观影模式", switch(LAMP, True), switch(OTHER, True))
    assert "观影模式" in zh.say("开启观影模式")
    assert (zh.state(LAMP)["power"], statuses(zh), model.replies) == (True, ["ok"], [])


@pytest.mark.parametrize(
    ("language", "said", "shown"),
    [
        ("zh", "当温度高于28度时打开客厅空调", "高于28"),
        ("zh", "湿度高于70就通知我", "高于70"),
        ("zh", "如果卧室灯打开了，就关闭窗帘", "卧室灯为开"),
        ("zh", "每个工作日晚上11点关客厅灯", "每个工作日晚上11:00"),
        ("en", "when the bedroom light turns on, close the curtain", "Bedroom Light is on"),
        ("en", "tell me if the humidity goes above 70%", "is above 70"),
    ],
)
def test_a_rule_from_chat_waits_for_approval(request, model, language, said, shown):
    day = request.getfixturevalue(language)
    assert shown in day.say(said)
    assert stored(day) == []
    day.say("yes")
    assert (len(stored(day)), model.replies) == (1, [])
    day.wait(seconds=90)
    assert {"en": "already", "zh": "已经有"}[language] in day.say(said)


def test_a_trigger_takes_a_value_sent_as_text(en):
    add(en, {"type": "device", "device": LAMP, "field": "brightness", "value": "30"}, {"notify": "Dimmed"})
    en.set(LAMP, "brightness", 30)
    assert en.news() == ["In the demo home: Dimmed"]


def test_rules_name_every_device_of_a_large_home(en):
    furnish(en, *({"id": f"lamp-{n}", "name": f"Lamp {n}", "type": "light"} for n in range(60)))
    assert wording.names(Caller.acting(en.host, en.person, Cause("page"))).of("lamp-59") == "Lamp 59"


def test_of_two_scenes_the_one_said_in_full_runs(en):
    for name, device in (("Movie", LAMP), ("Movie mode", OTHER)):
        scene(en, name, switch(device, True))
    assert ["“Movie mode”" in en.say(text) for text in ("movie mode", "run movie")] == [True, False]


def test_a_rule_that_is_taken_over_outlives_its_first_author_and_a_watch_does_not(en):
    member = en.still.person(household_id=en.person.household_id)
    timed = RuleDraft(
        name="Tea", trigger={"type": "offset", "seconds": 600}, actions=[{"notify": "Tea"}]
    ).as_automation()
    automations.save(en.host, en.host.db, en.person, timed, automations.save(en.host, en.host.db, member, timed))
    hot = Trigger(type="threshold", device="sensor-temperature", above=40)
    automations.save(en.host, en.host.db, member, timed.model_copy(update={"trigger": hot}))
    en.wait(seconds=60)
    assert jobs_of(en, "automations.watch") == 1
    with en.host.db.transaction() as tx:
        users.delete(tx, member.id)
    assert (en.wait(seconds=600), jobs_of(en, "automations.watch")) == (["Tea"], 0)


def test_a_webhook_that_finds_the_database_paused_is_queued_and_runs_once(en, monkeypatch):
    rule = store.get(en.host.db, en.person, add(en, {"type": "webhook"}, {"notify": "Order {{id}}"}))

    def asleep():
        raise WakingError(Phrase("连不上。", "It is out of reach."))

    with monkeypatch.context() as paused:
        paused.setattr(en.host.db, "pauses", True)
        paused.setattr(en.host.db, "connection", asleep)
        assert hooks.answer(en.host, hooks.path_of(en.host, rule).rpartition("/")[2], {"id": 7}, None) is None
    _, queued = en.still.ports.invoked.pop()
    (deferred,) = [
        each for each in en.host.catalog.collect(lambda feature: feature.deferred_requests) if each.name in queued
    ]
    for _ in range(2):
        deferred.take(en.host, queued[deferred.name])
    assert en.wait(seconds=1) == ["Order 7"]


def test_a_confirmed_unlocking_sets_off_its_rule(en):
    for text in ("when the front door unlocks, turn on the bedroom light", "yes", "unlock the door", "yes"):
        en.say(text)
    assert en.state(LAMP)["power"]
