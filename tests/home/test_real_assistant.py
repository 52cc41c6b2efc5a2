"""Against a real Home Assistant: `make test-home-assistant`. It needs Linux, and downloads about 800 MB once."""

import base64
import os
import socket
import socketserver
import subprocess
import sys
import threading
from contextlib import closing, contextmanager, suppress
from datetime import timedelta
from pathlib import Path

import pytest

from banyan.features.calendars import changes
from banyan.features.calendars.models import NewEvent
from banyan.features.home import calendars, todos
from banyan.features.home.assistant.socket import connect
from banyan.features.voice import hearing
from banyan.kernel.tool import Caller, Cause
from banyan_app.local.programs import Program
from banyan_app.local.settings import LocalSettings
from tests.home.flat import control, device_of
from tests.home.wyoming_client import free_port
from tests.support.client import eventually
from tests.support.speech import command as spoken_command

pytestmark = [pytest.mark.optional, pytest.mark.timeout(900)]

PYTHON = Program("home-assistant", ("python 3.14.*",))
# Home Assistant would install the rest itself when its demo starts, but by then it has no network.
PACKAGES = """homeassistant==2026.12.4 PyTurboJPEG==1.8.3 av==19.0.2 gazetteer-matcher==1.1.0 ha-ffmpeg==3.2.2
    hassil==3.13.1 home-assistant-intents==2026.12.1 ifaddr==0.2.0 mutagen==1.48.1 numpy==2.3.2
    aiohasupervisor==0.11.0 ical==14.3.1 openai==3.26.0 pymicro-vad==1.0.1 pyspeex-noise==1.0.2 wyoming==1.11.0"""
EXPOSED = [
    "light.bed_light",
    "climate.hvac",
    "cover.living_room_window",
    "lock.front_door",
    "lock.poorly_installed_door",
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("ha")


@pytest.fixture(scope="module")
def real(folder):
    """Its address and a token. It has no network but the one listening socket."""
    python = PYTHON.install(LocalSettings()) / "python"
    subprocess.run([sys.executable, "-m", "uv", "pip", "install", "-q", "-p", python, *PACKAGES.split()], check=True)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        script = Path(__file__).with_name("assistant_peer.py")
        command = ["unshare", "--map-root-user", "--net", python, "-P", script]
        with (
            subprocess.Popen(
                [*command, folder, str(listener.fileno())],
                pass_fds=[listener.fileno()],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
            ) as process,
            closing(process.stdin),
        ):
            url, token = f"http://127.0.0.1:{listener.getsockname()[1]}", process.stdout.readline().strip()
            assert token, "Home Assistant did not start"
            with connect(url, token) as owner:
                everything = [state["entity_id"] for state in owner.call("get_states")]
                expose(owner, everything, False)
                expose(owner, EXPOSED, True)
                area = owner.call("config/area_registry/create", name="Nursery", aliases=["Mia's room"])["area_id"]
                entry = owner.call("config/entity_registry/update", entity_id=EXPOSED[0], aliases=["Moon"])
                owner.call("config/device_registry/update", device_id=entry["entity_entry"]["device_id"], area_id=area)
            yield url, token


def expose(owner, entity_ids, should):
    owner.call("homeassistant/expose_entity", assistants=["conversation"], entity_ids=entity_ids, should_expose=should)


def api_token(person):
    return person.post("/me/api-tokens", name="Assist", scopes=["chat", "home", "voice"])["token"]


@pytest.fixture(params=["direct", "bridge"])
def linked(request, app, new_person, real):
    """An owner, whose Wyoming server is at `port`."""
    person, (url, token) = new_person(is_admin=True), real
    person.port = free_port()
    if request.param == "direct":
        person.put("/home/link", url=url, token=token)
        person.put("/satellites/wyoming", port=person.port)
        yield person
        person.delete("/satellites/wyoming")
        person.delete("/home/link")
        return
    secrets = {"BANYAN_BRIDGE_TOKEN": person.post("/home/bridge")["token"], "BANYAN_HOME_ASSISTANT_TOKEN": token}
    command = [Path(sys.executable).with_name("banyan"), "bridge", "--server", app.url, "--home-assistant", url]
    secrets["BANYAN_API_TOKEN"] = api_token(person)
    with subprocess.Popen([*command, "--wyoming-port", str(person.port)], env=os.environ | secrets) as bridge:
        try:
            eventually(lambda: person.get("/home/link")["connected"] and person.items("/devices"), 60)
            yield person
        finally:
            bridge.terminate()


def test_a_real_home(linked, real):
    assert {device["id"] for device in linked.items("/devices")} == set(EXPOSED)
    chat = linked.chat()
    assert "30% brightness" in chat.say("set the moon to 30%").text
    assert "now blue" in chat.say("make the light in Mia's room blue").text
    assert "set to 73°F, in heat mode" in chat.say("set the thermostat to 23 degrees and heat mode").text
    assert control(linked, "lock.poorly_installed_door", "locked", True)["error"]["code"] == "jammed"
    chat.say("unlock the front door")
    assert "now unlocked" in chat.say("yes").text
    assert "now locked" in chat.say("undo").text

    with connect(*real) as owner:
        owner.call("call_service", domain="light", service="turn_off", target={"entity_id": EXPOSED[0]})
        eventually(lambda: not device_of(linked, EXPOSED[0])["state"]["power"])
        expose(owner, ["fan.ceiling_fan"], True)
        eventually(lambda: len(linked.items("/devices")) == len(EXPOSED) + 1)
        assert "50% speed" in chat.say("ceiling fan to 50%").text
        expose(owner, ["fan.ceiling_fan"], False)
        eventually(lambda: len(linked.items("/devices")) == len(EXPOSED))


def peer(owner, service, **data):
    call = owner.start("call_service", domain="peer", service=service, service_data=data, return_response=True)
    return owner.await_result(call, 120)["response"]


def set_up(owner, domain, *answers):
    """Once, for both kinds of link."""
    if not owner.call("config_entries/get", domain=domain):
        assert peer(owner, "set_up", domain=domain, answers=answers)["type"] == "create_entry"


def entity_of(owner, domain, platform):
    listed = owner.call("config/entity_registry/list")
    return next(each for each in listed if each["entity_id"].startswith(f"{domain}.") and each["platform"] == platform)


@contextmanager
def exposing(owner, person, keys):
    expose(owner, keys, True)
    try:
        eventually(lambda: len(person.items("/devices", limit=500)) == len(keys), pause_s=0.3)
        yield
    finally:
        expose(owner, [key for key in keys if key not in EXPOSED], False)


def test_every_kind_of_entity(app, linked, real):
    with connect(*real) as owner:
        set_up(owner, "local_todo", {"todo_list_name": "Groceries"})
        set_up(owner, "local_calendar", {"calendar_name": "Family"})
        if not owner.call("config/floor_registry/list"):
            floor = owner.call("config/floor_registry/create", name="Upstairs")["floor_id"]
            owner.call("config/area_registry/update", area_id="nursery", floor_id=floor)
        states = {state["entity_id"]: state for state in owner.call("get_states")}
        vacuum = next(
            key
            for key, state in states.items()
            if key.startswith("vacuum.") and state["attributes"]["supported_features"] & 16384
        )
        mapping = {"area_mapping": {"nursery": ["bedroom_2"]}}
        owner.call("config/entity_registry/update", entity_id=vacuum, options_domain="vacuum", options=mapping)
        panel = entity_of(owner, "alarm_control_panel", "demo")["entity_id"]
        code = {"default_code": "1234"}
        owner.call("config/entity_registry/update", entity_id=panel, options_domain="alarm_control_panel", options=code)
        with exposing(owner, linked, list(states)):
            _work_everything(linked.chat())
            owner.call("config/core/update", time_zone=linked.me["timezone"])
            _keep_a_list_and_a_calendar(Caller.acting(app.host, app.person_of(linked), Cause("page")))


def _work_everything(chat):
    expected = {
        "run the dusk scene": "Dusk is now started",
        "how bright is the moon?": "20% brightness",
        "turn off the lights upstairs": "Bed Light is now off",
        "sleep tight": "now started",
        "party time": "might unlock",
        "no": "won't",
        "run arrive": "might unlock",
        "pause the walkman": "Walkman is now paused",
        "resume the walkman": "now playing",
        "next track on the walkman": "next track",
        "what's playing on the walkman?": "Walkman is playing “",
        "mute the walkman": "now muted",
        "unmute the walkman": "now unmuted",
        "vacuum the nursery": "on its way to clean Nursery",
        "send the vacuum home": "now off",
        "close the front garden valve": "Front Garden",
        "where is Mia?": "Mia Ito",
        "what's the weather tomorrow?": "Tomorrow: ",
        "arm the alarm in night mode": "on the way",
        "disarm the alarm": "Disarm",
        "yes": "now disarmed",
    }
    answers = {order: chat.say(order).text for order in expected}
    assert {order: answer for order, answer in answers.items() if expected[order] not in answer} == {}


def _keep_a_list_and_a_calendar(caller):
    todos.add(caller, "todo.groceries", "Leeks")
    (leeks,) = todos.items(caller, "todo.groceries")
    todos.set_done(caller, "todo.groceries", leeks.uid, done=True)
    assert todos.items(caller, "todo.groceries")[0].done
    todos.remove(caller, "todo.groceries", leeks.uid)
    assert todos.items(caller, "todo.groceries") == []

    start = caller.person.now().replace(microsecond=0) + timedelta(days=2)
    (family,) = (each for each in calendars.calendars(caller) if each.name == "Family")
    for when in (start.isoformat(), start.isoformat(), "2031-05-05", "every Tuesday at 7pm"):
        changes.add(caller, NewEvent(title=when, when=when, location="The hall", calendar_id=family.id))
    found = calendars.events(caller, family, start - timedelta(hours=1), start + timedelta(days=14))
    assert [(each.start, each.location) for each in found if each.title == start.isoformat()] == [(start, "The hall")]
    assert [(each.start.weekday(), each.start.hour) for each in found if "Tuesday" in each.title][:2] == [(1, 19)] * 2


@contextmanager
def reachable(path, port):
    """Lets Home Assistant reach that port of ours."""

    def pump(source, sink):
        with suppress(OSError):
            while chunk := source.recv(65536):
                sink.sendall(chunk)
            sink.shutdown(socket.SHUT_WR)

    def join(inside, *_):
        with socket.create_connection(("127.0.0.1", port)) as outside:
            threading.Thread(target=pump, args=(inside, outside), daemon=True).start()
            pump(outside, inside)

    path.unlink(missing_ok=True)
    with socketserver.ThreadingUnixStreamServer(str(path), join) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()


def put_satellite_in_the_nursery(owner, person):
    device_id = entity_of(owner, "assist_satellite", "assist_satellite")["device_id"]
    owner.call("config/device_registry/update", device_id=device_id, area_id="nursery")
    eventually(lambda: [each["area"] for each in person.items("/satellites")] == ["Nursery"])
    return device_id


def prefer_pipeline(owner, agent):
    engines = {"stt_engine": "stt.banyan", "tts_engine": "tts.banyan", "conversation_engine": agent}
    languages = dict.fromkeys(("language", "conversation_language", "stt_language", "tts_language"), "en")
    unset = dict.fromkeys(("tts_voice", "wake_word_entity", "wake_word_id"))
    pipeline = owner.call("assist_pipeline/pipeline/create", name=agent, **engines, **languages, **unset)
    owner.call("assist_pipeline/pipeline/set_preferred", pipeline_id=pipeline["id"])


def typed_at(owner, device_id, text):
    owner.call(
        "assist_pipeline/run", start_stage="intent", end_stage="intent", input={"text": text}, device_id=device_id
    )
    events = (owner.next_event(60) for _ in range(50))
    end = next(event for event in events if event and event["type"] in ("intent-end", "error"))
    return end["data"]["intent_output"]["response"]["speech"]["plain"]["speech"]


def test_a_satellite_is_heard_answered_and_rung_by_the_pipeline(app, linked, real, folder, model):
    def words_in(played):
        return hearing.hear(app.host, hearing.sound_of(app.host, base64.b64decode(played["sound"])), "en").lower()

    def warm(path, **request):
        return eventually(lambda: (answer := linked.request("POST", path, **request)).is_success and answer, 800, 1)

    warm("/voice/stt", files={"file": warm("/voice/tts", json={"text": "Are you ready?"}).content})
    with reachable(folder / "wyoming", linked.port), connect(*real) as owner:
        set_up(owner, "wyoming", {"host": "127.0.0.1", "port": 10700})
        prefer_pipeline(owner, "conversation.banyan")
        device_id = put_satellite_in_the_nursery(owner, linked)
        owner.call("config/area_registry/update", area_id="nursery", aliases=["Mia's room", "Living Room"])
        eventually(lambda: "Living Room" in device_of(linked, EXPOSED[0])["area_aliases"])
        assert "Bed Light is now off" in typed_at(owner, device_id, "turn off the lights")

        answer = peer(owner, "hear", pcm=base64.b64encode(spoken_command().pcm + bytes(64_000)).decode())
        assert "Bed Light is now on" in answer.get("said", ""), answer
        assert "light" in words_in(answer)
        assert device_of(linked, EXPOSED[0])["state"]["power"]
        assert not model.replies

        before, rings = len((so_far := peer(owner, "announced"))["all"]), so_far["rings"]
        assert "pasta" in typed_at(owner, device_id, "set a pasta timer for 2 seconds")
        (rung,) = eventually(lambda: peer(owner, "announced")["all"][before:], pause_s=0.5)
        assert "pasta" in rung["text"]
        assert "time" in words_in(rung)
        eventually(lambda: peer(owner, "announced")["rings"] == rings + 1, 30, 0.5)
        owner.call("config/area_registry/update", area_id="nursery", aliases=["Mia's room"])


@pytest.mark.parametrize("linked", ["direct"], indirect=True)
def test_its_llama_cpp_integration_uses_the_api(app, linked, real, folder, model):
    with reachable(folder / "api", int(app.url.rpartition(":")[2])), connect(*real) as owner:
        address = {"base_url": "http://127.0.0.1:8000/v1", "api_key": api_token(linked)}
        set_up(owner, "llama_cpp", address, {"chat_model": "banyan"})
        assert not model.requests
        prefer_pipeline(owner, entity_of(owner, "conversation", "llama_cpp")["entity_id"])
        device_id = put_satellite_in_the_nursery(owner, linked)
        assert "Bed Light is now at 70% brightness" in typed_at(owner, device_id, "set the lights to 70%")
        model.script(text="A quiet one, I hope.")
        assert typed_at(owner, device_id, "what sort of night will it be in here?") == "A quiet one, I hope."
        assert "Nursery" in model.prompt
        assert linked.items("/sessions") == []
