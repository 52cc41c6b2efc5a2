"""What a pause, a deletion or forgetting keeps out of a companion's notes."""

import json

import pytest

from banyan.features.history import service as history
from banyan.features.history.store.forgetting import set_paused
from banyan.features.inner_life import routes
from banyan.features.inner_life.store import journal, talk
from banyan.features.memory.facts import service as facts
from banyan.features.memory.forgetting import service as forgetting
from banyan.features.memory.models import NewFact
from banyan.kernel import clock
from banyan.kernel.character import DEFAULT_CHARACTER_ID
from tests.inner_life.conftest import INTERVIEW, speak


def test_what_is_said_while_memory_is_paused_reaches_no_background_call(life):
    life.db.run("INSERT INTO memory_pauses VALUES (%(id)s, %(now)s)", id=life.person.id, now=clock.now())
    life.answers("Which company is it?", think=INTERVIEW)
    life.say()
    life.wait(days=3)
    assert life.calls("think") == []
    assert "interview" not in json.dumps(life.calls("speak"))


@pytest.mark.parametrize("how", ["cleared", "forgotten"])
def test_notes_and_threads_go_with_what_they_were_made_from(life, how):
    life.answers(think=INTERVIEW)
    life.say()
    life.wait(minutes=11)
    if how == "cleared":
        history.remove_messages(life.still.host, life.db, life.person, life.session_id)
    else:
        forgetting.forget_everything(life.still.host, life.person)
    assert (life.notes(), life.threads) == ([], [])


def test_forgetting_one_thing_leaves_the_notes_and_threads_on_others(life):
    host, person = life.still.host, life.person
    life.say("The boiler is leaking")
    life.add("whether the plumber came", kind="plan")
    for note in ("The flat is cold.", "Their asthma is worse in the cold."):
        journal.add_note(life.db, person.id, DEFAULT_CHARACTER_ID, "conversation", note, session_id=life.session_id)
    life.session_id = None
    life.say("I quarrelled with Priya")
    told = life.db.values("SELECT id FROM messages WHERE text LIKE 'I quarrelled%%'")
    facts.remember(host, person, NewFact(text="whether they made up", kind="plan"), told)
    life.say("Forget what I just said")
    forgetting.forget_item(host, person, facts.remember(host, person, NewFact(text="I have asthma")).id)
    assert [note.text for note in life.notes()] == ["The flat is cold."]
    assert [thread.text for thread in life.threads] == ["whether the plumber came"]


@pytest.mark.parametrize("then", ["nothing", "paused", "forgotten"])
def test_a_finding_is_not_passed_on_in_a_pause_nor_once_the_plan_behind_it_is_gone(life, then):
    life.answers(speak=speak("Early is best, I read."))
    life.say()
    told_in, life.session_id = life.session_id, None
    life.say("The bus was late again today")
    journal.add_note(life.db, life.person.id, DEFAULT_CHARACTER_ID, "finding", "Go early", session_id=life.session_id)
    set_paused(life.db, life.person.id, then == "paused")
    if then == "forgotten":
        forgetting.forget_item(life.still.host, life.person, talk.ids_and_times(life.db, told_in, [1])[1][0])
    life.wait(hours=3)
    assert len(life.unasked) == (then == "nothing")


def test_erasing_the_notes_in_a_pause_takes_the_open_things_too(life):
    life.answers(think=INTERVIEW)
    life.say()
    life.wait(minutes=2)
    life.add("I mean to mend the gate", kind="plan")
    assert len(life.threads) == 2
    set_paused(life.db, life.person.id, True)
    routes.erase_companion_notes(life.still.host, life.person)
    set_paused(life.db, life.person.id, False)
    assert [thing.text for thing in life.threads] == ["I mean to mend the gate"]
