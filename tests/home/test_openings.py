import pytest

from banyan.features.home.openings import is_named_as_a_way_in
from tests.home.fake_assistant import TOKEN
from tests.home.flat import control, device_of
from tests.support.client import eventually

WAYS_IN = """Garage Door; Side gate; Door strike; Garage; Garage relay; Relay 2 @ Garage; Shelly Plus 1 @ Driveway
    Switch @ Front Door; Intercom unlock; Patio door lock; GarageDoor; Camera gate relay; Ｇａｔｅ; switch_garage_door
    车库门; 車庫門開關; 大门; 单元门禁; 卷帘门; 电锁; 小区道闸; 继电器1 @ 车库; 车库开关; 开门按钮; 推窗开窗器"""
OTHERS = """Garage freezer; Garage lights; Front door light; Doorbell chime; Outdoor plug; Relay 2 @ Kitchen; Gateway
    Kettle @ Garage; Washer child lock; Front door motion detection; Patio door blind; Clock; Lock up; Switch
    车库灯; 门口灯; 门厅插座; 门铃; 大门摄像头; 洗衣机童锁; 燃气阀门; 电闸; 门帘; 热水器 @ 车库; 开关 @ 卧室"""


def listed(text):
    return [each.strip().split(" @ ") for each in text.replace("\n", ";").split(";")]


def test_a_relay_is_told_by_its_name_and_room():
    assert [each for each in listed(WAYS_IN) if not is_named_as_a_way_in(*each)] == []
    assert [each for each in listed(OTHERS) if is_named_as_a_way_in(*each)] == []


@pytest.fixture(params=["direct", "bridge"])
def owner(request, new_person, assistant, bridge):
    relays = {
        "switch.a": {"friendly_name": "Garage Door"},
        "input_boolean.b": {"friendly_name": "院门"},
        "switch.c": {"friendly_name": "Dry Contact", "icon": "mdi:garage-variant"},
        "switch.d": {"friendly_name": "Thingummy"},
        "switch.all": {"friendly_name": "Outside Things", "entity_id": ["switch.d", "switch.a"]},
        "scene.back": {"friendly_name": "Back Again", "entity_id": ["light.sofa", "switch.a"]},
    }
    assistant.states |= {key: {"s": "off", "a": attributes} for key, attributes in relays.items()}
    assistant.exposed = assistant.exposed - {"fan.stepped"} | set(relays)
    assistant.script = {"sequence": [{"action": "switch.toggle", "target": {"entity_id": "switch.d"}}]}
    person = new_person(is_admin=True)
    if request.param == "direct":
        person.put("/home/link", url=assistant.url, token=TOKEN)
    else:
        bridge(person)
    eventually(lambda: assistant.is_followed)
    yield person
    person.delete("/home/link?force=true")


def asks(person, device, field="power", value=True):
    return bool(control(person, device, field, value).get("confirmation"))


def test_a_relay_and_whatever_works_it_ask_first(owner, assistant):
    assert all(asks(owner, key) for key in ("switch.a", "input_boolean.b", "switch.c", "switch.all"))
    assert asks(owner, "switch.a", value=False)
    assert asks(owner, "scene.back", "run")
    assert assistant.calls == []

    chat = owner.chat()
    chat.say("turn everything off")
    assert "switch.d" in (touched := {call[0] for call in assistant.calls})
    assert touched.isdisjoint({"switch.a", "switch.all"})
    assert "院门可能会开门" in chat.say("打开院门").text
    chat.say("yes")
    assert assistant.calls[-1][:2] == ("input_boolean.b", "turn_on")


def test_an_owner_has_the_last_word(owner, assistant, new_person):
    member = new_person(household_id=owner.household_id)
    assert member.refusal("PUT", "/devices/switch.a/mark", marked=False)[0] == 403
    assert owner.refusal("PUT", "/devices/switch.none/mark", marked=True)[0] == 404
    assert "always need" in owner.request("PUT", "/devices/lock.front/mark", json={"marked": False}).text
    assert not asks(owner, "script.let_in", "run")

    owner.put("/devices/switch.d/mark", marked=True)
    owner.put("/devices/cover.garage/mark", marked=False)
    assert asks(owner, "switch.d")
    assert asks(owner, "script.let_in", "run")
    assert not asks(owner, "cover.garage", "position", 100)
    assert assistant.calls[-1][:2] == ("cover.garage", "open_cover")
    owner.put("/devices/cover.garage/mark", marked=None)
    assert device_of(owner, "cover.garage")["guarded"]


def test_a_script_that_has_come_to_work_a_relay_is_not_run(owner, assistant):
    assistant.script = {"sequence": [{"action": "switch.turn_on", "entity_id": "switch.a"}]}
    assert not control(owner, "script.let_in", "run", True)["ok"]
    assert assistant.calls == []


def test_a_switch_that_is_renamed_for_a_door_asks_first(owner, assistant):
    assistant.set("switch.d", "off", friendly_name="Side Gate")
    eventually(lambda: device_of(owner, "switch.d")["guarded"])


def test_a_mark_outlasts_a_new_id(person):
    relay = {"name": "Thingummy", "type": "switch", "state": {"power": False}}
    person.put("/devices", items=[relay | {"id": "old"}])
    person.put("/devices/old/mark", marked=True)
    person.put("/devices", items=[relay | {"id": "new"}])
    assert asks(person, "new")
