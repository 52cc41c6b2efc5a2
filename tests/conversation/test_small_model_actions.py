"""What a small model's tool call may be grounded in, and what the person is told of it."""

import json
from datetime import timedelta

import pytest
import time_machine

from banyan.features.conversation import frames
from banyan.features.history import service as history
from banyan.features.home import service as home
from banyan.features.home.models import Device
from banyan.features.reminders import service as reminding
from banyan.features.reminders.models import NewReminder
from banyan.kernel import clock
from banyan.kernel.feature import Feature
from banyan.kernel.ids import new_id
from banyan.kernel.tool import AnyArguments, Tool
from tests.conversation.test_small_models import answering, furnished, lit
from tests.support.local_model import ScriptedLocalChat, on_this_computer


@pytest.fixture
def still(new_still, model):
    return on_this_computer(new_still, ScriptedLocalChat(model, small=True, context_tokens=8192))


def with_a_booking_tool(still, ran):
    def drop(_caller, arguments):
        ran.append(arguments)
        return {"text": "NOT cancelled"}

    tool = Tool("drop_booking", "Cancel the booking.", AnyArguments, drop, effect="change")
    return still.with_feature(Feature("bookings", tools=(tool,)))


def open_reminders(still):
    return still.host.db.value("SELECT count(*) FROM reminders WHERE status <> 'cancelled'")


@pytest.mark.parametrize(("language", "fact"), [("en", "my locker is number 18"), ("zh", "我的柜子是18号")])
def test_a_noted_fact_is_acknowledged_in_words(still, model, language, fact):
    answering(model, "memory_remember", {"text": fact})
    said = still.say(still.person(language), f"{fact}, jot it" if language == "en" else f"{fact}，替我存着")
    assert ("Noted" if language == "en" else "记下") in said
    assert "id" not in said


def test_the_place_that_the_person_names_overrules_the_model(still, model):
    person = still.person()
    answering(model, "reminder_create", {"action": "add", "event": "the bank", "when": "tomorrow at 3 pm"})
    still.say(person, "I'm due at the bank tomorrow at 3 pm, so that's one for the calendar")
    assert open_reminders(still) == 0
    assert "bank" in still.say(person, "What's on tomorrow?")

    answering(model, "reminder_create", {"about": "calendar", "when": "tomorrow at 4 pm"})
    still.say(person, "The wall calendar wants turning, so nudge me tomorrow at 4 pm")
    assert open_reminders(still) == 1


def test_a_number_that_the_person_did_not_give_is_not_stored(still, model):
    answering(model, "memory_remember", {"text": "my locker is number 81"})
    assert "exactly" in still.say(still.person(), "my locker is number 18, jot it")
    assert not still.host.db.value("SELECT count(*) FROM tool_calls")


def test_a_tools_own_answer_is_not_called_done_and_is_told_again_as_it_was(still, model):
    still = with_a_booking_tool(still, ran := [])
    person = still.person()
    answering(model, "drop_booking", {})
    assert still.say(person, "We can't make Friday after all") == "drop_booking answered: NOT cancelled"

    asked = still.host.db.value("SELECT id FROM messages WHERE role = 'user'")
    frame = {"type": "regenerate", "id": new_id(), "message_id": asked}
    model.script(text="It's all sorted.")
    frames.handle(still.host, still.connect(person), person.id, json.dumps(frame))
    still.run()
    assert still.host.db.value("SELECT count(*) FROM turns WHERE regenerates AND status = 'complete'") == 1
    replies = still.host.db.rows("SELECT text FROM messages WHERE role = 'assistant'")
    assert ([row["text"] for row in replies], len(ran)) == (["drop_booking answered: NOT cancelled"], 1)


@pytest.mark.parametrize(("tool", "form"), [("drop_booking", "Of course!"), ("memory_remember", {"text": None})])
def test_an_answer_that_is_not_the_form_changes_nothing(still, model, tool, form):
    still = with_a_booking_tool(still, [])
    answering(model, tool, form)
    assert "exactly" in still.say(still.person(), "We can't make Friday after all")
    assert not still.host.db.value("SELECT count(*) FROM tool_calls")


def test_arguments_that_a_tool_refuses_are_not_shown_to_the_person(still, model):
    answering(model, "knowledge_ingest", {})
    assert "did not get the details right" in still.say(still.person(), "I do like a tidy library")


@pytest.mark.parametrize("since", ["a night", "another speaker", "a no"])
def test_a_request_is_not_read_with_a_message_that_does_not_answer_its_question(still, model, since):
    person = furnished(still)
    session = history.create_session(still.host, still.host.db, person).id
    answering(model, "iot_control", {"device": "Cellar Light", "action": "on"})
    assert "Which device" in still.say(person, "It is rather gloomy down here", session)

    if since == "another speaker":
        still.host.db.run("UPDATE messages SET speaker = 'Ana' WHERE role = 'user'")
    text = "Never mind" if since == "a no" else "Gran kept her jam in the cellar"
    answering(model, "chat")
    with time_machine.travel(clock.now() + timedelta(hours=9 if since == "a night" else 0)):
        still.say(person, text, session)
    assert (model.replies[-2]["messages"][-1]["content"], lit(still)) == (text, [])


@pytest.mark.parametrize(
    ("reminder", "text", "left"),
    [("取快递", "电影不看了，那条就取消掉吧", 1), ("取快递", "快递有人替我拿了，那条就去掉吧", 0)],
)
def test_one_shared_character_does_not_name_a_reminder(still, model, reminder, text, left):
    person = still.person("zh")
    reminding.create(still.host, still.host.db, person, NewReminder(text=reminder, when="明天下午三点"))
    answering(model, "reminder_update", {"reminder": reminder, "action": "cancel", "when": ""})
    still.say(person, text)
    assert open_reminders(still) == left


def test_a_repeating_reminder_is_left_alone_and_the_reply_says_why(still, model):
    person = still.person()
    reminding.create(still.host, still.host.db, person, NewReminder(text="piano", when="every day at 6pm"))
    answering(model, "reminder_update", {"reminder": "piano", "action": "cancel", "when": ""})
    assert "repeats" in still.say(person, "The piano teacher is ill, so there's no need for that")
    assert open_reminders(still) == 1


def test_a_media_action_goes_to_the_player_that_it_would_change(still, model):
    person = still.person()
    players = [
        Device(
            id=room, name=f"{room} Speaker", type="speaker", area=room, state={"playing": on, "value": on and "Aria"}
        )
        for room, on in (("Porch", False), ("Cellar", True))
    ]
    home.furnish(still.host, house := home.home_of(still.host.db, person), players)
    for action, playing in (("pause", [False, False]), ("resume", [False, True])):
        answering(model, "iot_control", {"device": "Porch Speaker", "action": action})
        still.say(person, "My sister is on the phone, so see to the music")
        assert [each.state["playing"] for each in home.current(still.host, house)] == playing


@pytest.mark.parametrize(
    ("text", "picked", "action", "reply"),
    [
        ("My sister is on the phone, so pause the vacuum", "Hall Vacuum", "pause", "Hall Vacuum can't"),
        ("我在打电话呢，扫地机先暂停一会儿", "Porch Speaker", "pause", "哪个设备"),
        ("My sister is on the phone, so pause the Roomba", "Hall Vacuum", "pause", "Which device"),
        ("My sister is on the phone, so pause the humidifier", "Porch Speaker", "pause", "Which device"),
        ("I've seen this episode, so do something about the TV", "Porch Speaker", "next", "Which device"),
        ("Pause the vacuum, I can't hear the music", "Porch Speaker", "pause", "Which device"),
        ("pause the vacuum I can't hear the speaker", "Porch Speaker", "pause", "Which device"),
        ("Pause the Roomba, I can't hear the music", "Porch Speaker", "pause", "Which device"),
        ("The vacuum drowns out the music, so pause it", "Porch Speaker", "pause", "Which device"),
        ("扫地机先暂停一下，音乐都听不见了", "Porch Speaker", "pause", "哪个设备"),
        ("扫地机太吵了，音乐先暂停一会儿", "Porch Speaker", "pause", None),
        ("The music is distracting me, can you pause it for a bit?", "Porch Speaker", "pause", None),
        ("Pause the speaker, I can't hear the TV", "Porch Speaker", "pause", None),
        ("Someone's at the door by the vacuum, hold the podcast a second", "Porch Speaker", "pause", None),
    ],
)
def test_a_player_does_not_stand_in_for_a_device_that_cannot_do_it(still, model, text, picked, action, reply):
    person = still.person("en" if text.isascii() else "zh")
    playing = {"playing": True, "value": "Aria"}
    devices = [
        Device(id="speaker", name="Porch Speaker", type="speaker", area="Porch", state=playing, orders=["track"]),
        Device(id="vacuum", name="Hall Vacuum", type="vacuum", area="Hall", state={"power": True}),
        Device(id="tv", name="Den TV", type="tv", area="Den", state={"power": True}),
    ]
    home.furnish(still.host, house := home.home_of(still.host.db, person), devices)
    answering(model, "iot_control", {"device": picked, "action": action})
    said = still.say(person, text)
    assert home.current(still.host, house, ["speaker"])[0].state["playing"] == bool(reply)
    if reply:
        assert reply in said
        assert not still.host.db.value("SELECT count(*) FROM tool_calls")


def test_readings_of_two_days_are_not_cut_down_to_the_one_that_the_form_holds(still, model):
    answering(model, "health_log", {"what": "blood pressure", "figures": "130/80", "day": "today"})
    still.say(still.person(), "yesterday 130/80, today 130/80")
    earlier, later = still.host.db.values("SELECT at FROM health_readings ORDER BY at")
    assert round((later - earlier).total_seconds() / 86400) == 1


@pytest.mark.parametrize(
    "text",
    [
        "turn on the porch light at sunset",
        "once the washing is done, put the porch light on",
        "delete the porch light rule",
        "make sure the porch light comes on by midnight",
        "过个把钟头把 porch 的灯打开吧",
        "in about twenty minutes or so, fire up the porch light would you",
        "can you put the porch light on at like 9",
        "等我睡着了把 porch 的灯打开",
    ],
)
def test_an_order_for_later_is_not_carried_out_at_once(still, model, text):
    person = furnished(still)
    session = history.create_session(still.host, still.host.db, person).id
    answering(model, "iot_control", {"device": "Porch Light", "action": "on"})
    still.say(person, text, session)
    assert lit(still) == []
    still.say(person, "now", session)
    assert lit(still) == ["Porch"]


@pytest.mark.parametrize("text", ["stick the porch light on at like 30", "porch 那盏给我整到30%左右"])
def test_the_level_that_was_named_is_the_one_set(still, model, text):
    answering(model, "iot_control", {"device": "Porch Light", "action": "brighter"})
    assert "30%" in still.say(furnished(still), text)


@pytest.mark.parametrize(
    "text",
    [
        "The porch is so gloomy that my light meter is down to 30",
        "The porch is so gloomy, why did you set it to 30",
        "黑死了，porch 那盏不知道谁开到30%",
        "黑死了，孩子把 porch 那盏调到30%",
        "porch 那盏黑死了，别调到30%",
    ],
)
def test_a_number_in_a_complaint_is_no_level(still, model, text):
    answering(model, "iot_control", {"device": "Porch Light", "action": "brighter"})
    said = still.say(furnished(still), text)
    assert lit(still) == ["Porch"]
    assert "30%" not in said


@pytest.mark.parametrize("text", ["I'm at the airport, did I forget anything?", "我出门了，家里门窗都没事吧"])
def test_an_open_door_is_told_of_by_code(still, model, text):
    person = still.person()
    door = Device(id="patio", name="Patio Contact", type="sensor", detects="door", state={"value": "on"})
    home.furnish(still.host, home.home_of(still.host.db, person), [door])
    answering(model, "iot_query")
    assert "Patio Contact" in still.say(person, text)
