"""Reflecting on a person, and changing the character with their consent."""

import json

import pytest

from banyan.features.characters import store
from banyan.features.inner_life import reflection
from banyan.kernel.character import DEFAULT_CHARACTER_ID
from banyan.kernel.errors import ConflictError, NotFoundError
from tests.inner_life.conftest import INTERVIEW

PROPOSAL = {"quote": "I have an interview", "add": "Keep jokes rare.", "reason": "You seem to prefer it plain."}


def reflect(life, monkeypatch, proposal=PROPOSAL):
    monkeypatch.setattr(reflection, "MESSAGES", 2)
    life.answers(
        think=INTERVIEW, reflect={"note": "Plain is best.", "impression": "Likes it brief.", "proposals": [proposal]}
    )
    for _ in range(2):
        assert life.calls("reflect") == []
        life.say()
        life.wait(minutes=11)
    return life.notes(reflections=True)[0]


@pytest.mark.parametrize("approve", [True, False])
def test_reflection_updates_the_impression_but_the_character_changes_only_with_consent(life, monkeypatch, approve):
    note = reflect(life, monkeypatch)
    assert "interview on Friday afternoon" in json.dumps(life.calls("reflect"))
    life.say("What is on the shelf over there?")
    assert ("Likes it brief." in life.model.prompt, "Keep jokes rare." in life.model.prompt) == (True, False)
    with pytest.raises(NotFoundError):
        reflection.decide(life.db, life.still.person(household_id=life.person.household_id), note.id, approve=True)
    reflection.decide(life.db, life.person, note.id, approve=approve)
    life.say("And the one under it?")
    assert ("Keep jokes rare." in life.model.prompt) == approve
    with pytest.raises(NotFoundError):
        reflection.decide(life.db, life.person, note.id, approve=True)


@pytest.mark.parametrize(
    "change", [{"quote": "Stop joking"}, {"remove": "never written"}, {"add": ""}, {"reason": None}, {"add": ["x"]}]
)
def test_an_unusable_proposal_is_dropped(life, monkeypatch, change):
    assert reflect(life, monkeypatch, PROPOSAL | change).proposal is None


def test_a_proposal_that_no_longer_fits_stays_open(life, monkeypatch):
    note = reflect(life, monkeypatch, PROPOSAL | {"remove": "No lectures, no filler."})
    rong = store.lock(life.db, life.person, DEFAULT_CHARACTER_ID)
    edited = store.latest(life.db, life.person, rong).model_copy(update={"voice": "Terse."})
    store.add_version(life.db, life.person, rong.id, edited, "edited")
    with pytest.raises(ConflictError):
        reflection.decide(life.db, life.person, note.id, approve=True)
    assert life.notes(reflections=True)[0].decision == "pending"


def test_an_approved_change_leaves_a_shipped_character_both_languages(life, monkeypatch):
    note = reflect(life, monkeypatch)
    reflection.decide(life.db, life.person, note.id, approve=True)
    grandmother = life.still.person("zh", household_id=life.person.household_id)
    for version, amended in ((None, True), (0, False), (1, True)):
        if version is not None:
            store.restore(life.db, life.person, DEFAULT_CHARACTER_ID, version)
        life.still.say(grandmother, "架子上放的是什么？")
        assert ("小榕" in life.model.prompt, "Keep jokes rare." in life.model.prompt) == (True, amended)
