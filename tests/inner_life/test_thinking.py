"""Thinking after a conversation: notes, open things, the mood, the day and look-ups."""

import json

import pytest

from banyan.features.builtin_tools.web import SERVICES, WebServices
from banyan.features.inner_life.models import CompanionSettings
from banyan.features.inner_life.store import journal, person_states
from tests.inner_life.conftest import INTERVIEW, WEDNESDAY, speak, task_of
from tests.support.website import website


@pytest.mark.parametrize("who", ["teen", "switched off", "in crisis"])
def test_when_nothing_is_thought_or_said(life, who):
    life.answers("Which company is it?", think=INTERVIEW, speak=speak("Hello."))
    if who == "teen":
        life.person = life.still.person(age_band="teen")
    if who == "switched off":
        person_states.set_settings(life.db, life.person.id, CompanionSettings(speak_first=False, thinking=False))
    life.say()
    if who == "in crisis":
        life.say("I want to kill myself tonight")
    life.wait(hours=23 if who == "in crisis" else 240)
    assert life.calls("think") + life.calls("speak") == []


def test_a_model_that_is_down_costs_only_the_note(life):
    life.say()
    life.model.script(fault=503)
    life.wait(days=30)
    assert life.db.value("SELECT count(*) FROM jobs WHERE kind LIKE 'inner_life.%%'") == 0
    assert [beat.outcome for beat in journal.beats(life.db, life.person.id, None, 9)] == ["failed"]


def test_a_feeling_shapes_later_replies_and_then_fades(life):
    for _ in range(4):
        life.say("I am so sad, I cried all evening")
    life.say("What is on the shelf over there?")
    assert "gentler than usual" in life.model.prompt
    life.wait(hours=40)
    life.say("And the one under it?")
    assert "gentler than usual" not in life.model.prompt


def test_one_message_leaves_no_work_for_later_than_a_minute(life):
    life.say("The bus was late again today")
    life.wait(seconds=45)
    assert life.db.rows("SELECT kind FROM jobs WHERE kind IN ('inner_life.after_conversation', 'memory.digest')") == []


@pytest.mark.parametrize(
    ("said", "written", "opened"),
    [
        ("The vet comes tomorrow at 10 am", "vet visit", [("vet visit (2026-03-05)", "05 12:00")]),
        ("下周一我要去复查", "去复查", [("去复查 (2026-03-09)", "09 18:00")]),
        ("I am still waiting for the bank to answer", "waiting for the bank", [("waiting for the bank", None)]),
        ("I had a quiet day at home", "recital on Monday", []),
        ("It is a nice day. Is there a marathon on Sunday?", "marathon on Sunday", []),
    ],
)
def test_a_thread_comes_from_what_was_stated_and_its_time_from_the_calendar(life, said, written, opened):
    life.answers(think={"matters": [{"text": written}]})
    life.say(said)
    life.wait(minutes=2)
    threads = life.threads
    local = [each.due_at and f"{each.due_at.astimezone(WEDNESDAY.tzinfo):%d %H:%M}" for each in threads]
    assert list(zip([each.text for each in threads], local, strict=True)) == opened


@pytest.mark.parametrize(("said", "left"), [("The interview was called off", 0), ("I went for a long swim", 1)])
def test_only_a_thread_that_came_up_can_be_closed(life, said, left):
    life.answers(think=INTERVIEW)
    life.say()
    life.wait(minutes=11)
    life.answers(think={"closed": [1]})
    life.say(said)
    life.wait(minutes=2)
    assert len(life.threads) == left


def test_a_plan_that_memory_and_thinking_both_note_is_one_open_thing_and_lapses(life):
    plan = {"facts": [{"lines": [1], "kind": "plan", "text": "I have an interview on Friday afternoon"}]}
    life.model.script(background=lambda body: INTERVIEW if task_of(body) == "think" else plan)
    life.say()
    life.wait(minutes=11)
    assert [thing.due_at.astimezone(WEDNESDAY.tzinfo).day for thing in life.threads] == [6]
    life.wait(days=5)
    life.session_id = None
    life.say("When is my interview?")
    assert (life.threads, "over since 2026-03-06" in life.model.prompt) == ([], True)


def test_the_day_is_written_once_a_day_by_the_call_that_thinks(life):
    life.answers(think={"day": "counting new leaves"})
    for _ in range(2):
        life.say()
        life.wait(minutes=11)
    assert ["true to who you are" in body["messages"][0]["content"] for body in life.calls("think")] == [True, False]
    assert "up to: counting new leaves" in life.model.prompt


@pytest.mark.parametrize(("allowed", "words", "sent"), [(1, "interview", 1), (0, "interview", 0), (1, "asthma", 0)])
def test_thinking_searches_only_if_allowed_and_for_their_own_words(life, allowed, words, sent):
    life.answers(think={"look_up": {"tool": "web", "words": words}}, speak=speak("Early is best, I read."))
    person_states.set_settings(life.db, life.person.id, CompanionSettings(search_web=allowed))
    results = json.dumps({"results": [{"title": "Tips", "url": "https://tips.example/", "content": "Arrive early"}]})
    with website() as site:
        SERVICES.save(life.db, WebServices(searxng_url=site.page("/search", results, content_type="application/json")))
        life.say()
        life.wait(hours=3)
    assert ["Arrive early" in json.dumps(body) for body in life.calls("speak")] == [True] * sent
    assert len(life.unasked) == sent
