import re

from banyan.features.characters import store as characters
from banyan.features.characters.definition import CharacterDefinition
from banyan.features.history import service as history
from tests.stories.playing import again, answers, character, last, sent, settle, story, swipe
from tests.support.client import eventually
from tests.support.local_model import ScriptedLocalChat, on_this_computer


def test_swiping_editing_and_continuing_throw_nothing_away(person, new_person, model):
    chat = story(person)
    model.script(text="*She nods.*\n\n(quietly) First")
    chat.say("I knock")
    assert last(person, chat)["parts"] == [{"kind": "chat", "text": "*She nods.*\n\n(quietly) First"}]
    model.script(text="Second")
    again(person, chat)
    model.script(text="and more.")
    assert again(person, chat, "continue").text == "Second and more."
    assert sent(model)[-2] == ("assistant", "Second")
    model.script(fault=400)
    again(person, chat)
    path = f"/stories/{chat.session_id}/messages/{last(person, chat)['id']}"
    assert new_person().refusal("PUT", path, text="Mine.")[0] == 404
    edited = person.put(path, text="Mine.")
    assert (answers(edited)[1:], edited["shown_alternative"]) == (["Second and more.", "Mine."], 2)

    assert swipe(person, chat, edited, 0)["text"].endswith("First")
    model.script(text="Mm.")
    chat.say("I go in")
    assert ("First" in model.prompt, "Second" in model.prompt, "Mine" in model.prompt) == (True, False, False)
    exported = person.get(f"/sessions/{chat.session_id}/export", format="json")
    other = new_person()
    copy = other.post("/sessions/import", **exported)["id"]
    assert (other.get(f"/sessions/{copy}")["mode"], answers(other.messages(copy)[2])) == ("story", answers(edited))


def test_a_companions_other_answers_go_with_what_is_forgotten(person, model):
    fact = person.post("/memory", text="My tortoise is called Bartholomew")["id"]
    chat = person.chat()
    model.script(text="Ask Bartholomew.")
    chat.say("Whom should I ask?")
    model.script(text="Anyone.")
    again(person, chat)
    assert answers(last(person, chat)) == ["Ask Bartholomew.", "Anyone."]
    person.delete(f"/memory/{fact}")
    assert answers(last(person, chat)) == ["Anyone."]


def test_branches_are_numbered(person):
    chat = story(person)
    person.patch(f"/sessions/{chat.session_id}", title="The tower")

    def branch(session_id):
        return person.post(f"/stories/{session_id}/messages/{person.messages(session_id)[0]['id']}/branch")

    first, second = branch(chat.session_id), branch(chat.session_id)
    titles = [each["title"] for each in (first, second, branch(first["id"]))]
    assert titles == [f"The tower (branch {number})" for number in (1, 2, 3)]


def test_a_branch_goes_its_own_way_from_any_message(person, model):
    chat = story(person, alternate_greetings=["Closed."])
    settle(person, chat, note={"text": "It is winter."})
    chat.say("I go left")
    chat.say("I open the chest")
    asked = person.messages(chat.session_id)[1]
    branch = person.chat(person.post(f"/stories/{chat.session_id}/messages/{asked['id']}/branch")["id"])
    assert answers(person.messages(branch.session_id)[0]) == ["Mind the step.", "Closed."]
    model.script(text="A wall.")
    again(person, branch)
    assert ("It is winter." in model.prompt, "chest" in model.prompt) == (True, False)
    branch.say("I turn back")
    assert person.texts(branch.session_id) == ["Mind the step.", "I go left", "A wall.", "I turn back", "A wall."]
    assert len(person.texts(chat.session_id)) == 5


def test_the_note_the_depth_prompt_and_lore_stand_where_they_ask_to(person, model):
    entries = [
        {"keys": ["bell"], "content": "DEEP", "extensions": {"position": 4, "depth": 1, "role": 2}},
        {"keys": ["bell"], "content": "ABOVE", "position": "before_char"},
        {"keys": ["bell"], "content": "BY THE NOTE", "extensions": {"position": 3}},
    ]
    chat = story(
        person,
        character_book={"entries": entries},
        post_history_instructions="CLOSING",
        extensions={"depth_prompt": {"prompt": "TIDE", "depth": 2}},
    )
    settle(person, chat, note={"text": "NOTE for {{char}}", "depth": 3})
    chat.say("one")
    chat.say("the bell")
    (_, system), *rest = sent(model)
    assert system.index("ABOVE") < system.index("repairs clocks")
    assert rest == [
        ("assistant", "Mind the step."),
        ("user", "[NOTE for Odile\nBY THE NOTE]\n\none\n\n[TIDE]"),
        ("assistant", "Mm-hm.\n\nDEEP"),
        ("user", "the bell\n\n[CLOSING]"),
    ]


def test_variables_and_timed_effects_last_and_a_swipe_does_not_count_twice(person, model):
    entries = [{"keys": ["coin"], "content": "Gold: {{incvar::gold}}.", "extensions": {"sticky": 2}}]
    chat = story(person, first_mes="{{setvar::gold::10}}Hello.", character_book={"entries": entries, "scan_depth": 1})
    chat.say("I find a coin")
    again(person, chat)
    assert "Gold: 11." in model.prompt
    chat.say("I walk on")
    assert "Gold: 12." in model.prompt
    chat.say("I have {{getvar::gold}} and roll {{roll:1d1+3}}")
    assert "Gold:" not in model.prompt
    assert sent(model)[-1][1] == person.texts(chat.session_id)[-2] == "I have 12 and roll 4"


def test_a_player_a_preset_and_a_shared_lorebook_come_from_the_persons_own_library(person, new_person, model):
    person.post("/stories/library", kind="player", name="Ash", description="{{user}} is a thief.", is_default=True)
    sampler = {"temperature": 1.2, "top_k": 40, "min_p": 0.1}
    preset = person.post("/stories/library", kind="preset", name="P", sampler=sampler, instructions="Write tersely.")
    world = person.post("/stories/library", kind="lorebook", name="W", everywhere=True)["id"]
    person.put(f"/stories/library/{world}/book", entries=[{"keys": ["moon"], "content": "It is green, {{user}}."}])
    chat = story(person, first_mes="Hello, {{user}}.", system_prompt="{{original}} And darkly.")
    assert person.texts(chat.session_id) == ["Hello, Ash."]
    settle(person, chat, preset_id=preset["id"], sampler={"temperature": 0.3, "max_tokens": 300})
    model.script(refuse=lambda body: "Unknown parameter: top_k" if "top_k" in body else None)
    assert chat.say("I look at the moon").status == "complete"
    assert all(text in model.prompt for text in ("Ash is a thief.", "Write tersely. And darkly.", "It is green, Ash."))
    assert [model.replies[-1].get(name) for name in (*sampler, "max_tokens")] == [0.3, None, 0.1, 300]

    other = new_person(household_id=person.household_id)
    assert (other.items("/stories/library"), other.refusal("GET", f"/stories/{chat.session_id}")[0]) == ([], 404)
    assert settle(other, story(other), preset_id=preset["id"])["preset_id"] is None
    person.delete(f"/stories/library/{world}")
    chat.say("The moon again")
    assert "green" not in model.prompt


def test_several_characters_answer_in_turn_and_when_cued(person, model):
    quiet = {"extensions": {"talkativeness": 0}}
    ids = [character(person, name=name, first_mes=f"{name} waves.", **quiet) for name in ("Odile", "Old Tom", "阿钟")]
    members = [{"character_id": each} for each in ids]
    group = person.post("/stories/library", kind="group", name="Shop", members=members)["id"]
    chat = person.chat(person.post("/stories", group_id=group)["id"])
    model.script(
        text=lambda body: re.match(r"You are (.+?)\.", body["messages"][0]["content"])[1] + " speaks.", finish="length"
    )

    def spoken():
        return [(each["speaker"], each["text"]) for each in person.messages(chat.session_id)[3:] if each["text"]]

    chat.say("问问阿钟, and then you, Tom")
    eventually(lambda: len(spoken()) == 3)
    assert spoken()[1:] == [("阿钟", "阿钟 speaks."), ("Old Tom", "Old Tom speaks.")]
    assert ("assistant", "Old Tom waves.") in sent(model)
    assert "阿钟: 阿钟 speaks." in sent(model)[-1][1]
    assert again(person, chat).text == "Old Tom speaks."
    assert chat.say("", cue={"speaker_id": ids[0]}).text == "Odile speaks."
    person.delete(f"/personas/{ids[0]}")
    assert chat.say("", cue={}).text != "Odile speaks."

    plain = person.chat()
    plain.frame(type="message", id=group, session_id=plain.session_id, content="", cue={})
    assert plain.expect("error")["code"] == "empty_message"


def test_history_fills_the_context_and_older_lines_are_recalled_from_the_story_alone(person, model):
    lines = [f"Step {n} of the long road, where nothing much happens and the dust lies thick." for n in range(1400)]
    lines[10] = "I bury the amethyst under the willow."
    said = [{"role": ("user", "assistant")[n % 2], "text": text} for n, text in enumerate(lines)]
    chat = person.chat(person.post("/sessions/import", mode="story", messages=said)["id"])
    eventually(lambda: chat.say("Where is the amethyst?") and "under the willow" in model.prompt)
    assert ("Step 500 " in model.prompt, "Step 100 " in model.prompt) == (True, False)


def test_a_small_models_prompt_begins_the_same_whatever_lore_is_called_up(new_still, model):
    still = on_this_computer(new_still, ScriptedLocalChat(model, small=True))
    db, person, book = still.host.db, still.person(), {"entries": [{"keys": ["bell"], "content": "It is cracked."}]}
    fields = {"name": "Odile", "background": "Lucky number {{roll:d9999}}.", "sampler": {"repetition_penalty": 1.1}}
    odile = characters.create(db, person, CharacterDefinition(**fields, lorebook=book))
    session_id = history.create_session(still.host, db, person, character_id=odile, mode="story").id
    for text in ("I come in", "I ring the bell"):
        still.say(person, text, session_id)
    first, second = model.replies
    assert first["messages"][0] == second["messages"][0]
    assert (second["messages"][-1]["content"], second["repeat_penalty"]) == ("[It is cracked.]\n\nI ring the bell", 1.1)


def test_an_answer_that_reaches_for_a_tool_throws_no_other_away(person, model):
    chat = story(person)
    model.script(text="Six coins.")
    chat.say("Count the coins")
    model.script(tools=[("calculator", {"expression": "6*7"})])
    again(person, chat)
    assert answers(last(person, chat)) == ["Six coins.", "Mm-hm."]
