import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pytest

from banyan.features.home import links, service
from banyan.features.home.assistant import client as assistant_client
from banyan.features.home.assistant import problems
from banyan.features.home.assistant.bridge import Bridge
from banyan.features.home.assistant.entities import Entity, Labels, to_device
from banyan.features.home.assistant.follower import follow
from banyan.features.home.assistant.socket import connect
from banyan.features.home.models import Caution, Change, Report
from banyan.features.home.store import home_links, homes
from banyan.kernel.errors import UnauthorizedError
from tests.home.fake_assistant import TOKEN
from tests.home.flat import control, device_of
from tests.support.client import Client, eventually


def test_exposed_devices_are_heard_changed_and_followed(linked, assistant):
    assert {device["id"] for device in linked.items("/devices")} == assistant.exposed
    chat = linked.chat()
    assert "40% brightness" in chat.say("set old faithful to 40%").text
    assert "now off" in chat.say("turn off the lights in the TV room").text
    chat.say("set the thermostat to 22 degrees")
    assert assistant.calls[-1] == ("climate.hall", "set_temperature", {"temperature": 72})
    assert {change["cause"]["kind"] for change in linked.items("/devices/changes")} == {"chat"}

    assert control(linked, "light.sofa", "power", False)["ok"]
    assert device_of(linked, "light.sofa")["state"]["brightness"] == 40

    assistant.set("light.stuck", "on")
    eventually(lambda: device_of(linked, "light.stuck")["state"]["power"])
    assert linked.items("/devices/changes")[0]["cause"]["kind"] == "home_assistant"


def test_nothing_is_called_done_that_was_not_seen(linked, assistant):
    assert control(linked, "light.stuck", "power", True)["error"]["code"] == "unconfirmed"
    assert control(linked, "light.shed", "power", True)["error"]["code"] == "offline"
    assert control(linked, "switch.freezer", "power", False)["error"]["code"] == "unknown_device"
    assistant.exposed.remove("light.sofa")
    assert control(linked, "light.sofa", "power", True)["error"]["code"] == "refused"

    chat = linked.chat()
    assert "Open Garage Door?" in chat.say("open the garage door").text
    assert "not there yet" in chat.say("yes").text

    assistant.close()
    eventually(lambda: linked.get("/home/link")["problem"])
    assert "offline" in chat.say("turn on the stuck lamp").text


def test_with_no_listener_states_are_fetched_when_wanted(still, assistant):
    person, host = still.person(), still.host
    service.home_of(host.db, person)
    links.save(host.db, person.household_id, links.Address(assistant.url, host.keys.seal(TOKEN), trusted=True))
    with connect(assistant.url, TOKEN) as socket:
        exposed = assistant_client.Assistant(socket)
        exposed.load()
    service.furnish(host, service.home_of(host.db, person), list(exposed.devices.values()))
    assistant.set("light.stuck", "on")
    assert "Stuck Lamp is on" in still.say(person, "is the stuck lamp on?")


def test_a_link_is_saved_only_if_it_works_and_may_be_reached(person, new_person, assistant):
    admin = new_person(is_admin=True)
    assert admin.refusal("PUT", "/home/link", url=assistant.url, token="wrong") == (422, "bad_token")
    assert person.refusal("PUT", "/home/link", url=assistant.url, token=TOKEN) == (422, "blocked_address")
    assert admin.get("/home/link")["kind"] is person.get("/home/link")["kind"] is None


def test_a_bridge_token_opens_nothing_else_and_can_be_revoked(app, person, bridge):
    token, running = bridge(person)
    assert Client(app.url).request("GET", "/me", headers={"authorization": f"Bearer {token}"}).status_code == 401
    person.delete("/home/link")
    assert isinstance(running.exception(20), UnauthorizedError)
    assert person.items("/devices") == []


@pytest.mark.parametrize(("key", "state"), [("lock.door", "locked"), ("cover.garage", "closed")])
def test_a_way_in_whose_state_is_unknown_has_not_opened(key, state):
    shut = to_device(Entity(key, state, {}), Labels())
    assert to_device(Entity(key, "unknown", {}), Labels(), shut).state == shut.state | {"condition": "unknown"}


def test_a_lock_that_jams_or_is_unknown_is_neither_locked_nor_unlocked(linked, assistant):
    chat = linked.chat()
    assert "Side Door is not reporting" in chat.say("is the side door locked?").text
    outcome = control(linked, "lock.front", "locked", True)
    assert (outcome["state"], outcome["error"]["code"]) == ("failed", "jammed")
    answer = chat.say("are all the doors closed?").text
    assert ("Front Door is jammed" in answer, "Patio Contact is open" in answer, "unlocked" in answer) == (
        True,
        True,
        False,
    )
    assert "jammed" in eventually(lambda: linked.items("/notifications"))[0]["text"]
    assistant.set("lock.front", "locked")
    eventually(lambda: device_of(linked, "lock.front")["state"] == {"locked": True})


def test_a_fan_is_said_to_be_at_the_speed_that_it_reports(linked):
    assert control(linked, "fan.stuck", "speed", 80)["state"] == "unconfirmed"
    assert "at 75% speed" in control(linked, "fan.stepped", "speed", 60)["result"]["summary"]


def test_a_device_that_hangs_holds_up_no_other(linked, assistant):
    assistant.hanging.add("light.stuck")
    changes = [{"device": key, "field": "power", "value": True} for key in ("light.stuck", "light.sofa")]
    outcome = linked.post("/tools/iot_apply/run", arguments={"changes": changes})
    assert (assistant.states["light.sofa"]["s"], outcome["state"]) == ("on", "unconfirmed")
    assert "Sofa Lamp is now on. Stuck Lamp is not confirming" in outcome["result"]["summary"]


def test_a_revoked_token_is_tried_once(assistant):
    reports, stop = [], threading.Event()
    assistant.revoke("another")
    follower = threading.Thread(target=follow, args=(partial(connect, assistant.url, TOKEN), reports.append, stop, 1))
    follower.start()
    follower.join(5)
    stop.set()
    assert (assistant.failed_logins, [each.problem for each in reports]) == (1, [problems.BAD_TOKEN.en])


def test_a_bridge_does_not_try_a_revoked_token_for_each_command(app, assistant):
    bridge = Bridge(app.url, "unused", partial(connect, assistant.url, TOKEN))
    assistant.revoke("another")
    outcomes = [bridge._apply([Change("light.stuck", "power", True)], Caution()).outcomes[0] for _ in range(2)]
    assert ([each.detail for each in outcomes], assistant.failed_logins) == ([problems.BAD_TOKEN.en] * 2, 1)


def test_an_unattended_bridge_reports_a_revoked_token_and_does_not_exit_to_be_restarted(app, person, assistant):
    command = [Path(sys.executable).with_name("banyan"), "bridge", "--server", app.url]
    command += [f"--token={person.post('/home/bridge')['token']}", "--home-assistant", assistant.url]
    with subprocess.Popen([*command, "--home-assistant-token", "revoked"], stdin=subprocess.DEVNULL) as process:
        try:
            eventually(lambda: process.poll() or person.get("/home/link")["problem"], 60)
            assert (process.poll(), assistant.failed_logins) == (None, 1)
        finally:
            process.terminate()


def test_with_no_listener_a_revoked_token_is_tried_once_and_can_be_replaced(still, assistant):
    person, host = still.person(), still.host

    def link(token):
        links.save(host.db, person.household_id, links.Address(assistant.url, host.keys.seal(token), trusted=True))

    service.home_of(host.db, person)
    link(TOKEN)
    lamp = to_device(Entity("light.stuck", "off", {"friendly_name": "Stuck Lamp"}), Labels())
    service.furnish(host, service.home_of(host.db, person), [lamp])
    assistant.revoke("another")
    assert ["offline" in still.say(person, "is the stuck lamp on?") for _ in range(2)] == [True, True]
    assert "refused the access token" in still.say(person, "turn on the stuck lamp")
    assert assistant.failed_logins == 1
    link("another")
    assert "Stuck Lamp is off" in still.say(person, "is the stuck lamp on?")


def test_open_pages_hear_that_the_bridge_has_stopped(app, person, assistant):
    stop, token = threading.Event(), person.post("/home/bridge")["token"]
    threading.Thread(target=Bridge(app.url, token, partial(connect, assistant.url, TOKEN)).run, args=(stop, 1)).start()
    eventually(lambda: person.get("/home/link")["connected"] and person.items("/devices"))
    chat = person.chat()
    chat.say("is the sofa lamp on?")
    stop.set()
    eventually(lambda: chat.expect("device_update")["devices"] is None and not person.get("/home/link")["connected"])
    assert not any(device["available"] for device in person.items("/devices"))


def test_connecting_says_first_which_rules_it_would_stop(new_person, assistant):
    admin = new_person(is_admin=True)
    admin.post("/home/demo")
    admin.post(
        "/automation/rules", name="Night", trigger={"type": "device", "device": "lock-door"}, actions=[{"notify": "x"}]
    )
    assert admin.refusal("PUT", "/home/link", url=assistant.url, token=TOKEN) == (409, "in_use")
    assert admin.refusal("POST", "/home/bridge") == (409, "in_use")
    admin.put("/home/link?force=true", url=assistant.url, token=TOKEN)
    assert admin.items("/automations")[0]["problems"] == ["The device “lock-door” is missing."]
    admin.delete("/home/link")
    assert admin.items("/automations")[0]["problems"] == []


def test_a_report_that_meets_an_unlinking_waits_and_brings_nothing_back(still):
    db, key = still.host.db, (person := still.person()).household_id
    service.home_of(db, person)
    home_links.save(db, key, "bridge")
    linked = service.home_of(db, person)
    report = Report(devices=[to_device(Entity("light.desk", "on", {}, False), Labels())], whole=True)
    service.take_report(still.host, key, report)
    with ThreadPoolExecutor() as threads, db.transaction() as tx:
        home_links.save(tx, key, None)
        taken = threads.submit(service.take_report, still.host, key, report)
        waiting = "SELECT count(*) FROM pg_stat_activity WHERE %(pid)s = ANY(pg_blocking_pids(pid))"
        eventually(lambda: db.value(waiting, pid=tx.value("SELECT pg_backend_pid()")))
        home_links.remove(tx, key)
    taken.result()
    assert (homes.devices(db, linked), service.home_of(db, person).live) == ([], False)


def test_a_rule_about_a_lamp_is_in_home_assistants_zone(linked):
    linked.patch("/me", timezone="Asia/Shanghai")
    step = {"kind": "device", "device": "light.sofa", "field": "power", "value": False}
    rule = linked.post("/automations", name="Bed", trigger={"type": "cron", "expression": "0 23 * * *"}, steps=[step])
    assert "(home time, America/New_York)" in rule["summary"]
