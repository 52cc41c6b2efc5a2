import socket
from contextlib import suppress
from datetime import timedelta
from functools import partial

import openai
import pytest
from wyoming.audio import AudioChunk
from wyoming.info import Describe, Info

from banyan.features.satellites import announcing, listening
from banyan.features.satellites import service as satellites
from banyan.features.satellites.backends import ThroughApi
from banyan.features.satellites.wyoming import Server
from banyan.kernel.errors import InvalidError
from tests.home import wyoming_client
from tests.home.fake_assistant import SATELLITE, TOKEN
from tests.home.flat import control
from tests.home.wyoming_client import exchange, free_port
from tests.support.calling import result
from tests.support.client import eventually


@pytest.fixture
def owner(new_person, assistant):
    person = new_person(is_admin=True)
    person.put("/home/link", url=assistant.url, token=TOKEN)
    person.port = free_port()
    assert person.put("/satellites/wyoming", port=person.port)["host"] == "127.0.0.1"
    yield person
    person.delete("/satellites/wyoming")
    person.delete("/home/link?force=true")


@pytest.fixture
def say(owner):
    return lambda text: wyoming_client.say(owner.port, text, conversation_id="new each time", device_id="puck")["text"]


def announced(assistant):
    return [data["message"] for _, service, data in assistant.calls if service == "announce"]


def test_a_satellite_works_its_own_room_with_no_model(owner, say, assistant, model):
    (described,) = exchange(owner.port, Describe())
    assert Info.from_event(described).handle[0].supports_home_control
    assert "Sofa Lamp is now on" in say("Turn on the lights.")
    assert "Cosy Evening is now started" in say("cosy evening")
    assert "cannot be undone" in say("undo")
    assert [call[:2] for call in assistant.calls] == [("light.sofa", "turn_on"), ("scene.cosy", "turn_on")]
    assert wyoming_client.say(owner.port, "turn on the light")["continue_conversation"]
    assert not model.requests
    assert owner.items("/sessions") == []


def test_nothing_personal_is_said_until_its_owner_chooses(owner, say, model, new_person):
    owner.post("/memory", text="I take sertraline every morning")
    owner.post("/reminders", text="see the oncologist", when="tomorrow at 9am")
    say("which pills do I take every morning?")
    assert "Snug" in model.prompt
    assert "sertraline" not in model.prompt
    assert "oncologist" not in say("what reminders do I have?")

    member = new_person(household_id=owner.household_id)
    assert member.refusal("PUT", f"/satellites/{SATELLITE}", personal=True)[0] == 403
    owner.put(f"/satellites/{SATELLITE}", personal=True)
    assert "oncologist" in say("what reminders do I have?")
    say("do I take sertraline, and when?")
    assert "I take sertraline every morning" in model.prompt

    owner.put(f"/satellites/{SATELLITE}", personal=False)
    say("and what did I just ask?")
    assert "sertraline" not in model.prompt
    owner.delete("/satellites/conversations")
    say("hello again")
    assert "pills" not in model.prompt


@pytest.mark.parametrize(
    ("order", "key"), [("open the garage door", "cover.garage"), ("let guests in", "script.let_in")]
)
def test_the_house_opens_only_on_a_yes_in_the_app(owner, say, assistant, order, key):
    owner.put(f"/satellites/{SATELLITE}", personal=key == "cover.garage")
    assert "in the app" in say(order)
    say("yes")
    assert assistant.calls == []
    (waiting,) = owner.items("/tools/confirmations")
    assert any(note["kind"] == "confirmation" for note in owner.items("/notifications"))
    assert owner.post(f"/tools/calls/{waiting['id']}/decision", approve=True)["ok"]
    assert [call[0] for call in assistant.calls] == [key]


def test_a_timer_rings_where_it_was_set_or_else_on_the_phone(owner, say, assistant, monkeypatch):
    say("set a timer for 10 minutes")
    assert "left" in say("how long is left on the timer?")
    say("cancel the timer")
    say("set a pasta timer for 1 second")
    assert "pasta" in eventually(lambda: announced(assistant))[0]
    eventually(lambda: assistant.calls[-1] == ("puck", "process", "set a timer for 1 second"))

    monkeypatch.setattr(announcing, "TRY_FOR", timedelta())
    assistant.set(SATELLITE, "unavailable")
    say("set a rice timer for 1 second")
    eventually(lambda: any("could not be announced" in note["text"] for note in owner.items("/notifications")))
    assert len(announced(assistant)) == 1


def test_a_dose_is_confirmed_only_at_ones_own_satellite(owner, say, assistant, model):
    owner.put(f"/satellites/{SATELLITE}", announces=True)
    owner.post("/reminders", text="Take metformin", when="in 1 second", care={})
    eventually(lambda: announced(assistant))
    assert "metformin" not in say("I've taken my tablets")
    owner.put(f"/satellites/{SATELLITE}", personal=True)
    asked_so_far = len(model.requests)
    assert "metformin" in say("I've taken my tablets")
    assert len(model.requests) == asked_so_far


def test_a_group_of_covers_that_holds_the_garage_asks_first(new_person, assistant):
    assistant.states["cover.all"] = {"s": "closed", "a": {"friendly_name": "Everything", "entity_id": ["cover.garage"]}}
    assistant.exposed.add("cover.all")
    person = new_person(is_admin=True)
    person.put("/home/link", url=assistant.url, token=TOKEN)
    assert not control(person, "Everything", "position", 100)["ok"]
    assert (len(person.items("/tools/confirmations")), assistant.calls) == (1, [])
    person.delete("/home/link")


def test_only_chosen_satellites_announce_and_its_calendars_are_read(linked, assistant):
    linked.put(f"/satellites/{SATELLITE}", announces=True)
    linked.post("/reminders", text="water the ferns", when="in 1 second")
    assert "water the ferns" in eventually(lambda: announced(assistant))[0]

    assistant.responses["get_events"] = {"events": [{"summary": "Glass", "start": "2031-05-05", "end": "2031-05-06"}]}
    chat = linked.chat()
    assert "Glass" in chat.say("what's on my calendar on 5 May 2031?").text
    assert "Glass" not in chat.say("what's on my calendar on 6 May 2031?").text
    assistant.set("calendar.bins", "unavailable")
    assert "Bins cannot be read now" in chat.say("what's on my calendar tomorrow?").text
    assert "process" not in [call[1] for call in assistant.calls]


def test_an_event_goes_into_the_calendar_that_is_named_and_only_once(linked, assistant, new_person):
    def created():
        return [data for _, service, data in assistant.calls if service == "create"]

    assistant.responses["get_events"] = {"events": []}
    assert linked.items("/calendars/home-assistant") == [{"id": "calendar.family", "name": "Family"}]
    fair = {"title": "Fair", "when": "2031-05-05"}
    assert "Added to Family" in str(result(linked, "calendar_change", action="add", calendar="family", **fair))
    assert created() == [{"summary": "Fair", "dtstart": "2031-05-05", "dtend": "2031-05-06"}]
    assistant.responses["get_events"] = {"events": [{"summary": "Fair", "start": "2031-05-05", "end": "2031-05-06"}]}
    linked.post("/calendars/events", calendar_id="calendar.family", **fair)
    linked.post("/calendars/events", title="Therapy", when="2031-05-05T10:00")
    assert len(created()) == 1

    linked.post("/calendars/events", calendar_id="calendar.family", title="Choir", when="every Tuesday at 7pm")
    assert created()[1]["rrule"] == "FREQ=WEEKLY;BYDAY=TU"
    abroad = new_person("zh", household_id=linked.household_id)
    choir = {"calendar_id": "calendar.family", "title": "Choir", "when": "每周二早上七点"}
    assert "时区" in abroad.request("POST", "/calendars/events", json=choir).json()["error"]["message"]
    child = new_person(household_id=linked.household_id, age_band="child")
    assert child.refusal("POST", "/calendars/events", calendar_id="calendar.family", **fair)[0] == 403
    assert linked.refusal("POST", "/calendars/events", calendar_id="calendar.bins", **fair)[0] == 403


@pytest.mark.parametrize("is_bridged", [False, True])
def test_a_script_that_was_edited_unheard_is_not_run(new_person, assistant, bridge, is_bridged):
    person, unlocking = new_person(is_admin=True), assistant.script
    assistant.script = {"sequence": [{"action": "light.turn_on"}]}
    if is_bridged:
        bridge(person)
    else:
        person.put("/home/link", url=assistant.url, token=TOKEN)
    eventually(lambda: assistant.is_followed)
    assert control(person, "Let Guests In", "run", True)["ok"]
    assistant.script = unlocking
    assert not control(person, "Let Guests In", "run", True)["ok"]
    assert len(assistant.calls) == 1
    person.delete("/home/link")


def test_wyoming_is_opt_in_and_hears_only_home_assistant(owner, new_person, person):
    assert person.get("/satellites/wyoming") == dict.fromkeys(["settings", "host", "problem", "last_refused"]) | {
        "possible": False
    }
    assert person.refusal("PUT", "/satellites/wyoming", port=free_port())[0] == 403
    too_long = [AudioChunk(16_000, 2, 1, bytes(1_000_000))] * 2
    assert [event.data["code"] for event in exchange(owner.port, *too_long)] == ["too_long"]

    owner.put("/satellites/wyoming", port=owner.port, accept_from="127.0.0.2")
    with suppress(OSError):
        assert exchange(owner.port, Describe()) == []
    assert owner.get("/satellites/wyoming")["last_refused"] == "127.0.0.1"
    with socket.create_server(("127.0.0.1", 0)) as busy:
        assert owner.refusal("PUT", "/satellites/wyoming", port=busy.getsockname()[1])[0] == 409
    assert owner.get("/satellites/wyoming")["settings"] is None
    with pytest.raises(ConnectionRefusedError):
        exchange(owner.port, Describe())
    with pytest.raises(InvalidError, match="local network"):
        listening.local_addresses("http://unused.invalid", "8.8.8.8")


def test_through_the_api_it_is_a_shared_room_too(app, owner, assistant, model):
    def ask(scopes, text, system="", **options):
        token = owner.post("/me/api-tokens", name="Assist", scopes=scopes)["token"]
        messages = [{"role": "system", "content": system}, {"role": "user", "content": text}]
        client = openai.OpenAI(base_url=f"{app.url}/v1", api_key=token)
        return client.chat.completions.create(model="banyan", messages=messages, **options).choices[0].message.content

    in_snug = partial(ask, system="You are in area Snug (floor Upstairs) and all generic commands should target it.")
    in_snug(["chat"], "turn on the lights")
    assert assistant.calls == []
    assert "Sofa Lamp" in in_snug(["chat", "home"], "turn on the lights")
    owner.post("/memory", text="I take sertraline every morning")
    ask(["chat"], "which pills do I take every morning?", user="01KE0M6Z8Q5V3T9XW2B7C4D1FH")
    assert "sertraline" not in model.prompt
    owner.put(f"/satellites/{SATELLITE}", personal=True)
    for system in ("A prompt that the owner wrote.", "You are in area Snug."):
        assert ask(["home"], "do I take any pills every morning?", system)
        assert "sertraline" not in model.prompt
    for scopes in (["chat", "home"], ["home", "personal"], ["chat", "home", "personal"]):
        assert ask(scopes, f"is it sertraline that I take, {len(scopes)} times?", "A prompt that the owner wrote.")
        assert ("I take sertraline every morning" in model.prompt) == (len(scopes) == 3)
    with pytest.raises(openai.PermissionDeniedError):
        ask(["voice"], "hello")

    token = owner.post("/me/api-tokens", name="Bridge", scopes=["home", "voice"])["token"]
    bridged = Server(["127.0.0.1"], port := free_port(), ThroughApi(app.url, token))
    try:
        assert "Sofa Lamp is now off" in wyoming_client.say(port, "lights off", satellite_id=SATELLITE)["text"]
    finally:
        bridged.close()


def test_home_assistants_lists_are_shared_lists_and_private_ones_stay_unsaid(owner, say, assistant, model):
    assistant.responses["get_items"] = {"items": [{"uid": "7", "summary": "Milk", "status": "needs_action"}]}
    owner.chat().say("add ring the clinic to my private to-do list")
    assert "clinic" not in say("what's on my to-do list?")
    assert "Milk" in say("what's on the shopping list?")
    say("add eggs and milk to the shopping list")
    say("tick off milk")
    changes = [call[1:] for call in assistant.calls if call[1] != "get_items"]
    assert changes == [("add_item", {"item": "eggs"}), ("update_item", {"item": "7", "status": "completed"})]
    assistant.set("todo.shopping", "unavailable")
    assert "unavailable" in say("add tea to the shopping list")
    assert not model.requests


def test_after_a_silence_a_shared_room_keeps_its_timers_but_not_its_talk(say, model, monkeypatch):
    say("set a roast timer for 50 minutes")
    say("I have been feeling rather lonely")
    monkeypatch.setattr(satellites, "SHARED_FOR", timedelta())
    say("what was that about?")
    assert "lonely" not in model.prompt
    assert "left" in say("how long is left on the timer?")
