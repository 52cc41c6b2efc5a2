"""Floors, players, vacuums, alarms, scenes, people and the weather, from Home Assistant's states to what is said."""

import pytest

from banyan.features.home import wording
from banyan.features.home.assistant.entities import Entity, Labels, to_device
from banyan.features.home.assistant.vetting import Vetting
from banyan.features.home.models import Change, opens_the_home
from banyan.features.home.understanding.interpret import understand
from banyan.features.home.understanding.layout import Layout
from banyan.features.home.understanding.meaning import Clarify, Command, OutOfRange, Question, Situation, dialog_after

PLAYER = {"supported_features": 1 | 4 | 8 | 16 | 32, "volume_level": 0.3}
FLOORS = {
    "Kitchen": "Downstairs",
    "Lounge": "Downstairs",
    "Bathroom": "Upstairs",
    "Bedroom": "Upstairs",
    "Garage": None,
}


def entity(key, state, name, area=None, rooms=(), **attributes):
    labels = Labels(area, floor=FLOORS.get(area), rooms={room.lower(): room for room in rooms})
    return to_device(Entity(key, state, {"friendly_name": name, **attributes}), labels)


HOUSE = Layout(
    [
        *(entity(f"light.{room.lower()}", "on", f"{room} Light", room) for room in FLOORS),
        entity("media_player.sonos", "playing", "Sonos", "Kitchen", media_title="So What", **PLAYER),
        entity("media_player.tv", "paused", "Television", "Lounge", media_title="News", device_class="tv", **PLAYER),
        entity("vacuum.robo", "docked", "Robo", "Lounge", rooms=("Kitchen", "Lounge", "Pantry")),
        entity("cover.up_and_over", "open", "Up And Over", "Garage", device_class="garage"),
        entity("valve.main", "open", "Main Water Valve"),
        entity("water_heater.tank", "eco", "Water Heater", temperature=50, min_temp=40, max_temp=70),
        entity("alarm_control_panel.house", "armed_away", "Alarm", supported_features=7),
        entity("scene.lounge_relax", "unknown", "Lounge Relax", "Lounge"),
        entity("scene.bedroom_relax", "unknown", "Bedroom Relax", "Bedroom"),
        entity("scene.kitchen", "unknown", "Kitchen"),
        entity("script.night", "off", "Good Night"),
        entity("script.film", "off", "看电影"),
        entity("person.james", "not_home", "James Ito"),
        entity("person.mei", "home", "小美"),
        entity("weather.home", "rainy", "Forecast", temperature=50, temperature_unit="°F"),
        entity("select.program", "cotton", "Washer Program"),
    ]
)


def told(*sentences, room=None):
    situation = Situation(HOUSE, list, room)
    for sentence in sentences:
        meaning = understand(sentence, situation)
        situation = Situation(HOUSE, list, room, dialog_after(meaning))
    match meaning:
        case Command(changes):
            return " ".join(f"{each.device.partition('.')[2]}.{each.field}={each.value}" for each in changes)
        case Question():
            return wording.answer(meaning, "en" if sentences[-1].isascii() else "zh", "°C")
        case Clarify() | OutOfRange():
            return type(meaning).__name__
    return None


SAID = {
    "shut the garage": "up_and_over.position=0",
    "Is the house locked up?": "Up And Over is open.",
    "turn off the lights upstairs": "bathroom.power=False bedroom.power=False",
    "关掉楼下的灯": "kitchen.power=False lounge.power=False",
    "upstairs bathroom lights off": "bathroom.power=False",
    "Pause the music.": "sonos.playing=False",
    "pause": "sonos.playing=False",
    "stop the music in the kitchen": "sonos.playing=False",
    "把音乐暂停一下": "sonos.playing=False",
    "resume the tv": "tv.playing=True",
    "turn the music off": "sonos.playing=False",
    "turn the volume up": "sonos.volume=40",
    "音量调到20": "sonos.volume=20",
    "继续播放": "tv.playing=True",
    "next song please": "sonos.track=next",
    "skip this track on the kitchen speaker": "sonos.track=next",
    "上一首": "sonos.track=previous",
    "mute the television": "tv.muted=True",
    "电视静音": "tv.muted=True",
    "取消电视的静音": "tv.muted=False",
    "what's playing?": "Sonos is playing “So What”.",
    "现在在放什么歌": "Sonos正在播放“So What”。",
    "vacuum the kitchen and the pantry": "robo.clean=Kitchen, Pantry",
    "send the vacuum to the living room": "robo.clean=Lounge",
    "clean downstairs": "robo.clean=Kitchen, Lounge",
    "让扫地机器人打扫一下厨房": "robo.clean=Kitchen",
    "clean the bedroom": "OutOfRange",
    "send the vacuum home": "robo.power=False",
    "shut off the main water valve": "main.position=0",
    "关闭阀门": "main.position=0",
    "set the water heater to 55 degrees": "tank.temperature=55",
    "arm the alarm in night mode": "house.armed=night",
    "arm the security system": "house.armed=away",
    "在家布防": "house.armed=home",
    "disarm the alarm": "house.armed=off",
    "is the alarm armed?": "Alarm is armed in away mode.",
    "good night": "night.run=True",
    "开启看电影模式": "film.run=True",
    "activate relax in the bedroom": "bedroom_relax.run=True",
    "activate relax": "Clarify",
    "turn on the kitchen": "kitchen.power=True",
    "run the kitchen scene": "kitchen.run=True",
    "where is James?": "James Ito is away.",
    "小美在家吗": "小美在家。",
    "who's home": "James Ito is away. 小美 is at home.",
    "what's the weather like?": "Forecast is rainy, 10°C.",
    "what is the washer program?": "Washer Program is cotton.",
}
NOT_FOR_US = (
    "next",
    "play",
    "relax",
    "louder",
    "what is the temperature",
    "play chess with me",
    "play some jazz",
    "pause my check-in",
    "stop",
    "stop the timer",
    "turn off the alarm",
    "I need to clean the kitchen",
    "clean the data",
    "where is Paris?",
    "what's the weather in Oslo?",
    "arm wrestling",
    "the next song is my favourite",
    "下一步怎么办",
    "暂停报平安",
    "我昨天打扫了厨房",
)


def test_what_is_understood():
    assert {sentence: told(sentence) for sentence in SAID} == SAID


def test_what_is_left_to_others():
    assert {sentence: meant for sentence in NOT_FOR_US if (meant := told(sentence))} == {}


def test_the_speakers_room_and_the_last_device_settle_a_bare_word():
    assert told("next", room="Kitchen") == "sonos.track=next"
    assert told("louder", room="Kitchen") == "sonos.volume=40"
    assert told("next", room="Bedroom") is None
    assert told("what's playing", "skip") == "sonos.track=next"
    assert told("activate relax", room="Lounge") == "lounge_relax.run=True"
    assert told("vacuum here", room="Kitchen") == "robo.clean=Kitchen"


def test_lowering_an_alarms_guard_or_opening_the_gas_counts_as_opening():
    armed, disarmed = HOUSE.devices["alarm_control_panel.house"], entity("alarm_control_panel.a", "disarmed", "A")
    asks = {mode: opens_the_home(armed, Change(armed.id, "armed", mode)) for mode in ("off", "home", "away")}
    assert asks == {"off": True, "home": True, "away": False}
    assert not opens_the_home(disarmed, Change(disarmed.id, "armed", "home"))
    gas = entity("valve.gas", "closed", "Gas", device_class="gas")
    assert [opens_the_home(gas, Change(gas.id, "position", to)) for to in (100, 0)] == [True, False]


class Answers:
    """In place of the socket and the registries."""

    def __init__(self, steps):
        self.steps = steps

    def call(self, *_, **__):
        return {"config": {"sequence": self.steps}}

    def entries(self, keys):
        return {key: {"original_device_class": key.partition(".")[2]} for key in keys}


def switching(key, service="switch.turn_on"):
    return {"action": service, "target": {"entity_id": key}}


@pytest.mark.parametrize(
    ("step", "could_open"),
    [
        ({"action": "light.turn_off", "target": {"area_id": "den"}}, False),
        (switching("lock.front", "lock.lock"), False),
        (switching("switch.kettle"), False),
        (switching("cover.blind", "cover.open_cover"), False),
        (switching("cover.garage", "cover.open_cover"), True),
        (switching("switch.unexposed_relay"), True),
        (switching("{{ which }}"), True),
        ({"action": "switch.turn_on", "target": {"area_id": "drive", "entity_id": "switch.kettle"}}, True),
        ({"choose": [{"conditions": [], "sequence": [{"service": "lock.unlock"}]}]}, True),
        ({"device_id": "a1", "domain": "lock", "type": "unlock"}, True),
        ({"action": "light.{{ x }}"}, True),
        ({"action": "script.other"}, True),
        ({"event": "open_sesame"}, True),
    ],
)
def test_a_script_is_harmless_only_if_every_step_plainly_is(step, could_open):
    answers = Answers([{"delay": 1}, step])
    vetting = Vetting(answers, answers, {"switch.kettle", "cover.blind", "cover.garage"})
    assert vetting.could_open(Entity("script.one", "off", {})) == could_open


def test_a_group_of_covers_is_as_harmless_as_its_members():
    vetting, groups = Vetting(None, Answers([]), set()), (["cover.blind"], ["cover.blind", "cover.gate"])
    assert [vetting.could_open(Entity("cover.all", "open", {"entity_id": each})) for each in groups] == [False, True]


def test_a_scene_is_harmless_only_if_its_members_are_known_to_be():
    vetting = Vetting(None, Answers([]), {"lock.front"})
    members = (["light.a"], ["light.a", "lock.front"], None)
    assert [vetting.could_open(Entity("scene.a", "unknown", {"entity_id": each})) for each in members] == [
        False,
        True,
        True,
    ]
