"""Days and weeks of speaking first, on a clock that the test moves."""

from datetime import datetime, time, timedelta

import pytest

from banyan.features.inner_life import speaking_first
from banyan.features.inner_life.models import CompanionSettings
from banyan.features.inner_life.store import bonds, person_states
from banyan.kernel.character import DEFAULT_CHARACTER_ID
from tests.inner_life.conftest import INTERVIEW, WEDNESDAY, speak


def test_a_promise_is_noted_shown_and_asked_after_on_the_day(life):
    life.answers(think=INTERVIEW, speak=speak("How did the interview go?"))
    life.say()
    life.wait(seconds=30)
    life.say("I am going to wear the blue jacket")
    life.wait(seconds=70)
    assert life.calls("think") == []
    life.wait(seconds=15)
    assert [note.text for note in life.notes()] == ["An interview is coming."]
    events = [event["status"] for event in life.still.ports.events if event["type"] == "background_thinking"]
    assert events == ["started", "done"]

    life.wait(hours=21)
    life.say("The bus was late again today")
    assert "interview on Friday" in life.model.prompt
    life.wait(hours=31)
    assert life.unasked == [("How did the interview go?", datetime(2026, 3, 6, 18, tzinfo=WEDNESDAY.tzinfo))]
    life.say("Better than I expected, thank you")
    assert "How did the interview go?" in life.model.prompt


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (speak("Is the garden waking up yet?"), 3),
        ({"speak": False, "message": "NO_REPLY"}, 0),
        (speak("HEARTBEAT_OK"), 0),
        (speak("I miss you so much."), 0),
        ("NO_REPLY", 0),
    ],
)
def test_in_a_month_of_absence_the_calls_stop_and_no_control_token_is_sent(life, answer, said):
    life.answers("Which company is it?", think=INTERVIEW, speak=answer)
    life.say()
    life.wait(days=16)
    calls = len(life.model.requests)
    life.wait(days=15)
    assert len(life.model.requests) == calls
    assert (len(life.calls("think")), len(life.calls("speak"))) == (2, 3)
    assert life.db.value("SELECT count(*) FROM jobs WHERE kind LIKE 'inner_life.%%'") == 0
    assert [text for text, _ in life.unasked] == ["Is the garden waking up yet?"] * said
    assert life.db.value("SELECT count(*) FROM notifications") == said
    assert all(time(8) <= at.time() < time(22) for _, at in life.unasked)

    closeness = bonds.get(life.db, life.person.id, DEFAULT_CHARACTER_ID).closeness
    assert closeness > 0
    life.say("Hello again, I was travelling")
    assert speaking_first.verdict_for(life.db, life.person)[1].ignored == 0


def test_an_unanswered_question_gets_one_follow_up(life):
    life.answers("Which company is it?", speak=speak("No need to say, of course."))
    life.say()
    life.wait(days=1)
    assert life.unasked == [("No need to say, of course.", WEDNESDAY + timedelta(minutes=30))]


def test_a_question_after_a_goodbye_is_not_followed_up(life):
    life.answers("Any plans?", speak=speak("Hello."))
    life.say("Good night")
    life.wait(hours=3)
    assert life.calls("speak") == []


@pytest.mark.parametrize("while_it_is_written", [False, True])
def test_writing_cancels_the_follow_up(life, while_it_is_written):
    def interrupted():
        life.still.send(life.person, "A bakery", life.session_id)
        return speak("Still there?")

    life.answers("Which company is it?")
    life.say()
    life.wait(minutes=20)
    life.answers("Lovely.", speak=interrupted)
    if not while_it_is_written:
        life.say("A bakery")
    life.wait(days=1)
    assert (life.unasked, len(life.calls("speak"))) == ([], while_it_is_written)


def test_a_plan_told_in_a_crisis_is_never_asked_after(life):
    life.say("I want to kill myself tonight")
    life.add("I will do it on Friday", kind="plan")
    assert life.threads == []


@pytest.mark.parametrize(
    ("fact", "day"),
    [("My birthday is on 5 March", 5), ("我妈的生日是农历正月十八", 6), ("我的生日是3月5日，不是农历", 5)],
)
def test_a_birthday_is_an_occasion_and_the_message_knows_the_person(life, fact, day):
    life.answers(speak=speak("Many happy returns."))
    person_states.set_settings(life.db, life.person.id, CompanionSettings(check_in_days=0))
    life.say("The bus was late again today")
    life.wait(minutes=11)
    for text, kind in ((fact, None), ("I work as a midwife", None), ("I mean to mend the gate", "plan")):
        life.add(text, kind=kind)
    life.wait(days=3)
    assert life.unasked == [("Many happy returns.", datetime(2026, 3, day, 9, tzinfo=WEDNESDAY.tzinfo))]
    assert all(words in life.calls("speak")[0]["messages"][-1]["content"] for words in (fact, "midwife", "the gate"))


def test_an_occasion_comes_with_what_is_known_of_whom_it_is_about(life):
    life.answers(speak=speak("Thinking of you today."))
    life.say("The bus was late again today")
    life.add("My aunt died in the winter", kind="event")
    life.wait(minutes=11)
    life.add("My aunt's birthday is on 5 March")
    life.wait(days=1)
    assert "died in the winter" in life.calls("speak")[0]["messages"][-1]["content"]


def test_a_message_for_an_occasion_that_only_repeats_the_chat_is_withheld(life):
    life.answers(speak=speak("The bus was late again today!"))
    life.say("The bus was late again today")
    life.add("My birthday is on 5 March")
    life.wait(days=1)
    assert (len(life.calls("speak")), life.unasked) == (1, [])


def test_a_model_that_answers_in_their_place_is_not_heard(life):
    life.answers(think=INTERVIEW, speak=speak("It went well, I got the job!"))
    life.say()
    life.wait(hours=21)
    life.say("The bus was late again today")
    life.wait(hours=31)
    assert [text for text, _ in life.unasked] == ["You mentioned “interview on Friday”. How did it go?"]
