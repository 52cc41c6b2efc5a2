"""A computer that is switched on runs its overdue work before its model has loaded."""

from contextlib import contextmanager
from dataclasses import replace

import pytest

from banyan.features.memory.store import facts as fact_store
from tests.inner_life.conftest import speak
from tests.support.local_model import ScriptedLocalChat, on_this_computer


@pytest.fixture
def still(new_still, model):
    return on_this_computer(new_still, ScriptedLocalChat(model, context_tokens=32_000))


@contextmanager
def loading(life):
    chat = life.still.host.local_chat
    ready, chat.ready = chat.ready, replace(chat.ready, status="preparing")
    yield
    chat.ready = ready


def test_what_was_said_is_still_learnt_and_the_hello_still_said(life):
    bees = {"facts": [{"text": "I keep bees", "kind": "habit", "lines": [2]}]}
    life.model.script(text="Good luck.", background=lambda _: bees | speak("How are the bees?"))
    life.say()
    life.say("I keep bees")
    with loading(life):
        life.wait(minutes=6)
    life.wait(hours=47, minutes=50)
    assert "I keep bees" in [fact.text for fact in fact_store.every(life.db, life.person.id)]
    with loading(life):
        life.wait(minutes=6)
    assert life.unasked == []
    life.wait(minutes=1)
    assert [text for text, _ in life.unasked] == ["How are the bees?"]
