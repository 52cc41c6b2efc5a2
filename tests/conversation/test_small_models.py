"""A small model is asked about tools in separate questions, and code checks its answers against the person's words."""

import json
import threading
from datetime import timedelta

import pytest
import time_machine

from banyan.features.conversation import read_ahead
from banyan.features.history import service as history
from banyan.features.home import service as home
from banyan.features.home.models import Device
from banyan.features.reminders import service as reminder_service
from banyan.features.reminders.models import NewReminder, ReminderCare
from banyan.kernel import clock
from tests.support.client import eventually
from tests.support.local_model import ScriptedLocalChat, on_this_computer


@pytest.fixture
def still(new_still, model):
    return on_this_computer(new_still, ScriptedLocalChat(model, small=True, context_tokens=8192))


def answering(model, tool, form=None):
    def answer(request):
        if "response_format" not in request:
            return "Mm-hm."
        is_which = "do" in request["response_format"]["json_schema"]["schema"]["properties"]
        return json.dumps({"do": tool} if is_which else form)

    model.script(text=answer)


def reminders(still):
    return [row["text"] for row in still.host.db.rows("SELECT text FROM reminders")]


def furnished(still):
    person = still.person()
    lights = [
        Device(id=room, name=f"{room} Light", type="light", area=room, state={"power": False, "brightness": 40})
        for room in ("Porch", "Cellar")
    ]
    home.furnish(still.host, home.home_of(still.host.db, person), lights)
    return person


def lit(still):
    return [row["id"] for row in still.host.db.rows("SELECT id FROM devices WHERE (state ->> 'power')::bool")]


@pytest.mark.parametrize(
    ("said", "about", "when"),
    [("医生说氨氯地平改到早上七点吃", "氨氯地平", "早上七点"), ("Could you change her pill to 9pm?", "pill", "9pm")],
)
def test_a_change_of_medicine_sets_no_second_reminder(still, model, said, about, when):
    answering(model, "reminder_create", {"about": about, "when": when})
    person = still.person()
    daily = NewReminder(text="吃药：氨氯地平", when="every day at 8 pm", care=ReminderCare())
    reminder_service.create(still.host, still.host.db, person, daily)
    still.say(person, said)
    assert reminders(still) == [daily.text]


def test_a_ring_is_not_shown_as_part_of_the_models_own_reply(still, model):
    answering(model, "chat")
    person = still.person()
    session = history.create_session(still.host, still.host.db, person).id
    still.say(person, "Plums", session)
    reminder_service.create(still.host, still.host.db, person, NewReminder(text="stretch", when="in 1 minute"))
    with time_machine.travel(clock.now() + timedelta(seconds=70)):
        still.run()
        still.say(person, "Pears", session)
    reply, latest = model.replies[-1]["messages"][-2:]
    assert reply == {"role": "assistant", "content": "Mm-hm."}
    assert "stretch" in latest["content"]


def test_talk_gets_no_schemas_and_each_prompt_only_adds_to_the_last(still, model):
    answering(model, "chat")
    person = still.person()
    session = history.create_session(still.host, still.host.db, person).id
    for text in ("Plums", "Pears", "Quinces"):
        assert still.say(person, text, session) == "Mm-hm."
    first, second, third = model.replies[1::2]
    assert not any("tools" in request for request in model.replies)
    assert third["messages"] == [
        *second["messages"],
        {"role": "assistant", "content": "Mm-hm."},
        {"role": "user", "content": "Quinces"},
    ]
    assert f"{person.now():%A %Y-%m-%d}" in second["messages"][1]["content"]
    assert first["messages"][0]["content"].startswith(first["fixed_head"][0]["content"])
    assert person.display_name not in json.dumps([request["fixed_head"] for request in model.replies])

    with time_machine.travel(clock.now() + timedelta(days=3)):
        still.say(person, "Figs", session)
        assert f"{person.now():%A %Y-%m-%d}" in model.replies[-1]["messages"][-1]["content"]
    assert model.replies[-1]["messages"][:-2] == third["messages"]


def test_what_passes_for_talk_is_read_as_an_answer_only_straight_after_a_dose_rang(still, model):
    person, db = still.person(), still.host.db
    session = history.create_session(still.host, db, person).id

    def ring():
        dose = NewReminder(text="Take your heart pills", due_at=clock.now(), care=ReminderCare())
        reminder_service.create(still.host, db, person, dose, session_id=session)
        still.run()

    def say(text, state):
        answering(model, "chat", {"state": state, "medicine": ""})
        return still.say(person, text, session)

    ring()
    assert "heart pills" in say("Down the hatch", "taken")
    ring()
    assert [say("Lovely morning here", "something else"), say("Down the hatch", "taken")] == ["Mm-hm."] * 2


def test_a_reminder_is_set_from_the_persons_words_and_read_back_by_code(still, model):
    answering(model, "reminder_create", {"about": "the boiler man", "when": "tomorrow at 11am"})
    said = still.say(still.person(), "The boiler man is due tomorrow at 11am and I'm bound to wander off, so shout")
    assert reminders(still) == ["the boiler man"]
    assert "11" in said
    assert all("response_format" in request for request in model.replies)


def test_a_made_up_time_brings_a_question_and_the_answer_is_read_with_the_request(still, model):
    person = still.person()
    session = history.create_session(still.host, still.host.db, person).id
    answering(model, "reminder_create", {"about": "the boiler man", "when": "tomorrow at 11am"})
    assert "When" in still.say(person, "I'm bound to miss the boiler man, so shout", session)
    assert reminders(still) == []

    assert "When" in still.say(person, "oh, whenever he comes", session)
    still.say(person, "he said tomorrow at 11am I think", session)
    assert reminders(still) == ["the boiler man"]


@pytest.mark.parametrize(
    ("text", "form", "on", "reply"),
    [
        ("It is so gloomy in the cellar", {"device": "Cellar Light", "action": "on"}, ["Cellar"], "Cellar Light"),
        ("It is rather gloomy down here", {"device": "Cellar Light", "action": "on"}, [], "Which device"),
        ("It is so gloomy in the cellar", {"device": "Porch Light", "action": "on"}, [], "Which device"),
        ("Gran was scared of her cellar", {"device": "Cellar Light", "action": "nothing"}, [], "Mm-hm."),
        ("The cellar is draughty", {"device": "Cellar Light", "action": "warmer"}, [], "What should I do"),
    ],
)
def test_only_a_device_that_the_words_point_to_is_changed(still, model, text, form, on, reply):
    answering(model, "iot_control", form)
    assert reply in still.say(furnished(still), text)
    assert lit(still) == on


def test_a_sum_is_answered_by_code(still, model):
    answering(model, "calculator", {"expression": "19*23"})
    assert still.say(still.person(), "Nineteen rows of twenty-three seats?") == "19×23 = 437"


def test_a_tool_with_no_guide_is_within_reach_but_changes_nothing_with_made_up_values(still, model):
    person = still.person()
    answering(model, "crypto", {"action": "encode", "text": "hi", "method": "hex"})
    still.say(person, "Put hi into hex")
    notes, _, message = model.replies[-1]["messages"][-1]["content"].partition("Put hi into hex")
    assert "6869" in notes
    assert "Answer from the notes" in message
    assert "<" not in model.prompt

    answering(model, "knowledge_ingest", {"title": "Opening hours", "text": "We open at nine"})
    assert "exactly" in still.say(person, "I do like a tidy library")
    assert not still.host.db.value("SELECT count(*) FROM knowledge_documents")


@pytest.mark.parametrize("tool", ["iot_control", "http", "no such tool"])
def test_a_tool_that_is_not_there_is_not_run_and_the_reply_is_told(still, model, tool):
    answering(model, tool)
    assert still.say(still.person(), "See to it, would you") == "Mm-hm."
    assert "cannot do it here" in model.prompt
    assert not still.host.db.value("SELECT count(*) FROM tool_calls")


def test_what_the_next_message_needs_is_read_while_the_model_is_idle(still, model):
    answering(model, "chat")
    person, stopping = still.person(), threading.Event()
    session = history.create_session(still.host, still.host.db, person).id
    still.say(person, "Plums", session)
    service = threading.Thread(target=read_ahead.service, args=(still.host, stopping))
    service.start()
    try:
        read = eventually(lambda: [each for each in model.requests if each.get("max_tokens") == 0][1:2])[0]
    finally:
        stopping.set()
        still.host.local_chat.expect(session)
        service.join()

    still.say(person, "Pears", session)
    assert read["prompt_cache_key"] == session
    assert read["messages"][:-1] == model.replies[-1]["messages"][:-1]


@pytest.mark.parametrize(
    ("language", "text", "when", "is_set"),
    [
        ("en", "The glue must sit for 25 minutes, and I'll drift off unless you yell", "in 25 minutes", True),
        ("zh", "胶水还得晾二十五分钟，到时候吼我一嗓子", "二十五分钟后", True),
        ("zh", "大后天要用胶水，下午三点左右吼我一嗓子", "大后天下午三点", True),
        ("zh", "胶水还得晾二十五分钟，到时候吼我一嗓子", "四十分钟后", False),
        ("en", "The glue needs a check at 9am on alternate days, so yell", "at 9am", False),
    ],
)
def test_the_time_may_be_pieced_together_but_nothing_added_or_left_out(still, model, language, text, when, is_set):
    answering(model, "reminder_create", {"about": "glue" if language == "en" else "胶水", "when": when})
    still.say(still.person(language), text)
    assert bool(reminders(still)) == is_set


def test_a_room_is_found_in_a_sentence_that_the_grammar_gives_up_on(still, model):
    answering(model, "iot_control", {"device": "Cellar Light", "action": "on"})
    still.say(furnished(still), "I dropped my ring tomorrow's party depends on in the cellar and it's like ink here")
    assert lit(still) == ["Cellar"]


def test_with_nothing_to_go_on_code_says_so_and_otherwise_nothing_is_left_to_chance(still, model):
    answering(model, "memory_search")
    person = still.person()
    session = history.create_session(still.host, still.host.db, person).id
    assert "don't know" in still.say(person, "Where was I born?", session)
    assert all("response_format" in request for request in model.replies)

    assert still.say(person, "And my father?", session) == "Mm-hm."
    assert model.replies[-1]["temperature"] == 0


def test_a_message_in_the_other_language_asks_for_a_reply_in_it(still, model):
    answering(model, "chat")
    still.say(still.person("en"), "院子里的桂花开了")
    assert model.replies[-1]["messages"][-1]["content"].endswith("(请用中文回答。)")


@pytest.mark.parametrize(
    ("account", "opening", "hint"),
    [("en", "我想查一下订单", "(请用中文回答。)"), ("zh", "Where is my parcel?", "(Answer in English.)")],
)
def test_a_number_is_answered_in_the_language_spoken_so_far(still, model, account, opening, hint):
    answering(model, "chat")
    person = still.person(account)
    session = history.create_session(still.host, still.host.db, person).id
    for text in (opening, "270101", "13800000001"):
        still.say(person, text, session)
        assert model.replies[-1]["messages"][-1]["content"].endswith(hint)


@pytest.mark.parametrize(
    ("said", "form", "is_a_request"),
    [
        ("周四要去医院复查甲状腺，有点慌", {"about": "复查甲状腺", "when": "周四"}, False),
        ("Dentist on Friday at 3 and I'm dreading it", {"about": "Dentist", "when": "on Friday at 3"}, False),
        ("I'm so nervous about the exam, buzz me in two hours", {"about": "exam", "when": "in two hours"}, True),
    ],
)
def test_a_worry_about_something_ahead_is_answered_and_not_made_a_reminder(still, model, said, form, is_a_request):
    answering(model, "reminder_create", form)
    reply = still.say(still.person(), said)
    assert (bool(reminders(still)), reply != "Mm-hm.") == (is_a_request, is_a_request)
