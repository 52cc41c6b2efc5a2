"""A small model picks a device and what to do with it. The home's own grammar works out what that sets."""

import re
from collections.abc import Mapping
from typing import Any

from banyan.features.home import lookups, service, tools, wording
from banyan.features.home.degrees import scale_of
from banyan.features.home.detectors import OPENINGS
from banyan.features.home.models import WRITABLE, Device, Home, Value
from banyan.features.home.store import homes
from banyan.features.home.understanding import later, sayings
from banyan.features.home.understanding.interpret import mentioned, understand
from banyan.features.home.understanding.layout import Layout, synonyms
from banyan.features.home.understanding.meaning import Command, Situation
from banyan.features.home.understanding.text import phrase
from banyan.features.home.understanding.things import KINDS
from banyan.kernel.guide import Arguments, Calls, Filled, Form, Guide
from banyan.kernel.text import Phrase
from banyan.kernel.tool import Caller
from banyan.kernel.turn import Turn

_SHOWN = 16
_NOTHING = "nothing"
_SENTENCES = {
    "on": "turn on {name}",
    "off": "turn off {name}",
    "brighter": "make {name} brighter",
    "dimmer": "make {name} dimmer",
    "warmer": "raise the temperature of {name}",
    "cooler": "lower the temperature of {name}",
    "louder": "raise the volume of {name}",
    "quieter": "lower the volume of {name}",
    "open": "open {name}",
    "close": "close {name}",
    "lock": "lock {name}",
    "unlock": "unlock {name}",
}
_MEDIA: dict[str, tuple[str, Value]] = {
    "pause": ("playing", False),
    "resume": ("playing", True),
    "next": ("track", "next"),
}
# Only as part of an order: "I'm freezing, it's down to 58" asks for no 58, and nor does 谁开到58度.
_LEVEL = re.compile(
    r"(?:(?:^|[,.;\n]|\b(?:(?:can|could|would|will) you|please|so)) ?(?:just )?"
    r"(?:put|stick|pop|set|turn|bring|bump|crank|dim|open)\b[^,.;\n]* "
    r"(?:to|at) (?:like |about |around |roughly |maybe )?"
    r"|(?:^|[,，。！!；;\n])(?:能不能)?(?![^,，。\n]*[别不没谁被刚又])"
    r"(?:[你那就先再还是 ]*(?:[把请]|麻烦)[^,，。\n]*|[^,，。\n]*[给帮]我[^,，。\n]*"
    r"|[那就先再还是 ]*|[^,，。\n]*(?=.*吧))"
    r"[调开整设弄][到成](?:大概|差不多)?)"
    r"(\d{1,3}(?: ?(?:%|percent|degrees|度))?)(?:左右|吧|,? please|\W)*$",
    re.IGNORECASE,
)
_ALL_IS_WELL = re.compile(r"\b(?:anything|everything)\b|家里.*(?:没事|还好|[没忘]了?[关锁]|[关锁]好)", re.IGNORECASE)
_NOT_ITS_STATE = re.compile(r"\b(?:batter\w+|when|who|why|how)\b|电[量池]|没电|几点|时候|谁|为什么", re.IGNORECASE)
_PLAYERS = {"speaker", "tv"}
_CANNOT = Phrase("{name}做不了这个，没有改动。", "{name} can't do that, so nothing was changed.")
_WHICH = Phrase("你说的是哪个房间的哪个设备？", "Which device do you mean, and in which room?")
_WHAT = Phrase(
    "想让它怎么样？比如“打开”或者“调到二十六度”。", "What should I do with it? Say, “turn it on” or “set it to 50%”."
)
_NOT_NOW = Phrase(
    "这听起来不是现在要做的，但我没弄清具体的时间或条件，所以什么都没改。可以说“每天晚上七点开灯”或“门打开时开灯”，"
    "也可以到“自动化”页面设置。如果是现在就要，请说“现在”。",
    "That doesn't sound like something for now, and I couldn't work out when, so I changed nothing. Try “every day at "
    "7 pm, turn on the lamp” or “when the door opens, turn on the lamp”, or use the Automations page. If you meant "
    "now, say “now”.",
)


def _layout(turn: Turn) -> Layout:
    home = turn.loaded.get(homes.HOME)
    return service.layout_of(turn.host.db, home) if home else Layout([])


def _named(turn: Turn, said: str) -> list[Device]:
    """By their name, kind or room; failing that, those in the room where the person is."""
    return _spoken_of(said, turn.once(_layout)) or turn.once(_layout).in_room(turn.area)


def _spoken_of(said: str, layout: Layout) -> list[Device]:
    """The grammar gives up on a sentence that is mostly about other things, though it may still name a room."""
    words = f" {phrase(said)} "

    def found_in(index: Mapping[str, list[Device]]) -> list[Device]:
        return list({each.id: each for name, some in index.items() if f" {name} " in words for each in some}.values())

    return mentioned(said, layout) or found_in(layout.named) or found_in(layout.rooms)


def _types_in(said: str) -> set[str]:
    """The types of device that are spoken of, whether or not the home has one."""
    words = f" {phrase(said)} "
    kinds = [kind for kind in KINDS.values() if any(f" {name} " in words for name in synonyms(kind.words))]
    return {each for kind in kinds for each in kind.types}


def _label(device: Device) -> str:
    is_placed = not device.area or device.area.casefold() in device.name.casefold()
    return device.name if is_placed else f"{device.area} {device.name}"


def _candidates(turn: Turn, said: str) -> dict[str, Device]:
    everything = turn.once(_layout).devices.values()
    players = [each for each in everything if each.can("playing")] if sayings.speaks_of_media(said) else []
    devices = [*(_named(turn, said) or players or everything), *players]
    return {_label(each): each for each in [each for each in devices if any(map(each.can, WRITABLE))][:_SHOWN]}


def _controls(turn: Turn, said: str, filled: Filled) -> Calls:
    if filled.get("action") == _NOTHING:
        return None
    is_an_answer = "\n" in said and "\n" not in turn.text
    if not later.says_now(turn.text) and later.is_for_later(said, turn.at, turn.person.region):
        # Asked again, it would keep the earlier words in front of whatever is said next.
        return None if is_an_answer and not later.is_for_later(turn.text, turn.at, turn.person.region) else _NOT_NOW
    if is_an_answer and turn.text.rstrip().endswith(("?", "？", "吗")) and not _spoken_of(said, turn.once(_layout)):
        return None  # They have a question of their own, in place of an answer to "which?".
    device, home = _candidates(turn, said).get(filled.get("device", "")), turn.loaded.get(homes.HOME)
    if not (device and home):
        return _WHICH
    if setting := _MEDIA.get(filled["action"]):
        return _on_a_player(turn, said, home, device, setting)
    # "The lights" names a kind, and nothing names none: either is enough only if there is one such device.
    alike = [each for each in _named(turn, said) or turn.once(_layout).devices.values() if each.type == device.type]
    if len({each.area for each in alike}) > 1 or not (_named(turn, said) or len(alike) == 1):
        return _WHICH
    now, action = service.current(turn.host, home, [device.id]), filled["action"]
    if action == "on" and any(each.state.get("power") and each.can("brightness") for each in now):
        action = "brighter"  # It is on, and they still cannot see.
    # The form has no room for a number, and a step up or down is not the level that was asked for.
    level = _LEVEL.search(said) if action not in ("off", "lock", "unlock") else None
    order = f"set {device.name} to {level[1]}" if level else _SENTENCES[action].format(name=device.name)
    meaning = understand(order, Situation(Layout([device]), lambda _: now, scale=scale_of(turn.person)))
    return [vars(change) for change in meaning.changes] if isinstance(meaning, Command) else _WHAT


def _on_a_player(turn: Turn, said: str, home: Home, picked: Device, setting: tuple[str, Value]) -> Calls:
    """The model is not told what is playing, so the choice of player is not left to it."""
    field, value = setting
    layout = turn.once(_layout)
    if not picked.can(field):
        return _CANNOT.filled(name=picked.name) if picked in _spoken_of(said, layout) else _WHICH
    if not (about := _about_a_player(said, field, layout)):
        return _WHICH
    able = [each for each in layout.fixtures if each.can(field)]
    named = [each for each in _named(turn, about) if each.can(field)]
    now = service.current(turn.host, home, [each.id for each in named or able])
    is_resuming = setting == _MEDIA["resume"]
    affected = [each for each in now if each.known.get("value") and bool(each.known.get("playing")) != is_resuming]
    meant = affected or now
    return [{"device": meant[0].id, "field": field, "value": value}] if len(meant) == 1 else _WHICH


def _about_a_player(said: str, field: str, layout: Layout) -> str | None:
    """The words that say what is to be paused, resumed or skipped. None if they may mean another thing.

    The order itself says so, as in "someone's at the door, hold the podcast". The rest counts only if it does not.
    """
    orders = sayings.orders_in(said)
    about = ", ".join(orders)
    if not (sayings.speaks_of_media(about) or _types_in(about) or _spoken_of(about, layout)):
        if sayings.speaks_of_media(said) and not all(map(sayings.names_nothing, orders)):
            return None  # "Pause the Roomba, I can't hear the music."
        about = said
    types, spoken_of = _types_in(about), _spoken_of(about, layout)
    is_a_player = any(each.can(field) for each in spoken_of) or not (types or spoken_of)
    return about if is_a_player and types <= _PLAYERS else None


def _whether_all_is_well(turn: Turn, asked: Arguments, _: Any) -> str | None:
    """Shown an open door, a small model may still say that all is well."""
    caller, named = Caller.of(turn), asked.get("device")
    if _NOT_ITS_STATE.search(turn.text):
        return None
    if not named:
        return "\n".join(lookups.summary(caller)) if _ALL_IS_WELL.search(turn.text) else None
    devices = lookups.current(caller, named)
    if not all(each.type in ("lock", "gate") or each.detector in OPENINGS for each in devices):
        return None
    told = "\n".join(wording.sentences(devices, None, caller.language, scale_of(turn.person)))
    return told and wording.labelled(told, lookups.home_and_layout(caller)[0], caller.language)


def _calm(device: Mapping[str, Any]) -> tuple[bool, bool]:
    state = device["state"]
    is_open = state.get("locked") is False or state.get("position") or state.get("value") in ("on", "open")
    return not is_open, not state.get("power")


def _states(result: Any) -> str:
    """What is open or on comes first, since a small model is shown only the start."""
    return "\n".join(
        f"{each['name']} ({each['area']}): {each['reads']}"
        + (f", battery {each['state']['battery']}%" if "battery" in each["state"] else "")
        for each in sorted(result["devices"], key=_calm)
    )


GUIDES = (
    Guide(
        tools.CONTROL.name,
        "change a light, heater, music player or other device in their home now",
        (
            "书房黑乎乎的，帮个忙",
            "I'm freezing in this living room, can you fix that",
            "I can hardly see my knitting in the lounge. Could you do something?",
            "We've finished in the den, so lose the lights",
        ),
        Form(
            "Pick the one device, and the action on it, that gives the person what they want. "
            f'If they are only talking about a device, the action is "{_NOTHING}".',
            (
                ("[Den Fan; Den Lamp]\nToo gloomy to read in the den", {"device": "Den Lamp", "action": "on"}),
                ("[书房灯; 书房空调]\n书房冷得手都僵了", {"device": "书房空调", "action": "warmer"}),
                (
                    "[Loft Light; Loft Blind]\nNobody's up in the loft, why waste the bulb",
                    {"device": "Loft Light", "action": "off"},
                ),
                ("[餐厅灯; 书房灯]\n我爸以前老嫌我们浪费电，天天念叨关灯", {"device": "餐厅灯", "action": _NOTHING}),
                ("[次卧窗帘; 次卧灯]\n次卧太阳晒得慌", {"device": "次卧窗帘", "action": "close"}),
                ("[餐厅灯; 餐厅音箱]\n餐厅黑得看不见菜", {"device": "餐厅灯", "action": "on"}),
                ("[Den Heater; Den Lamp]\nI'm roasting in here", {"device": "Den Heater", "action": "cooler"}),
                (
                    "[Den Lamp; Den Speaker]\nSomeone's at the door, hold the podcast a second",
                    {"device": "Den Speaker", "action": "pause"},
                ),
                ("[餐厅灯; 餐厅音箱]\n这首太吵了，来点别的", {"device": "餐厅音箱", "action": "next"}),
            ),
            {"action": [*_SENTENCES, *_MEDIA, _NOTHING]},
            lambda turn, said: list(_candidates(turn, said)),
        ),
        _controls,
        at_hand=20,
    ),
    Guide(
        tools.QUERY.name,
        "check the state of a device in their home",
        ("Is the garage still open?",),
        calls=lambda turn, said, _: [{"device": said[-100:]} if mentioned(said[-100:], turn.once(_layout)) else {}],
        answer=_whether_all_is_well,
        tell=_states,
        at_hand=21,
    ),
)
