"""Which devices could open the house. Home Assistant cannot say that a plain switch is the garage's relay."""

import re
from collections.abc import Mapping, Sequence

from banyan.features.home.models import ALWAYS_GUARDED, Device
from banyan.language.folding import fold

_BY_NATURE = (*ALWAYS_GUARDED, "gate")
_RELAY_TYPES, _RELAY_DOMAINS = ("switch", "curtain"), ("switch.", "input_boolean.", "cover.")
_DOOR = re.compile(
    r"(?<![a-z])(?:(?:garage|front|back|side)?(?:door|gate)s?|opener|barrier|(?:un|mag)lock|deadbolt|latch|strike|buzzer"
    r"|intercom|(?<!child )lock(?! up| down))(?![a-z])"
    r"|(?<![阀部专热锁])门(?![口厅廊铃帘前外边旁灯])|(?<![童上])锁(?!门)|道闸|闸机|卷闸|开窗器"
)
# What a device by a door is, when it is not the door.
_SOMETHING_ELSE = re.compile(
    r"(?<![a-z])(?:(?:flood|spot)?lights?|lamps?|leds?|lanterns?|heat(?:er|ing)|fans?|cam(?:era)?s?|chimes?|bell|sounds?"
    r"|sirens?|sensors?|motion|detection|recordings?|notifications?|blinds?|curtains?|shades?)(?![a-z])"
    r"|灯|摄像|监控|铃|风扇|传感|感应|通知|提醒|窗帘|纱帘"
)
_BY_A_DOOR = re.compile(r"\b(?:garage|carport|drive(?:way)?|entr(?:ance|y|yway))\b|车库|入口|入户|玄关|门口")
_SAYS_NOTHING = re.compile(
    r"\b(?:the|my|main|left|right|big|small|open|close|toggle|relay|switch|button|cover|contact|dry|channel|ch|output"
    r"|pulse|trigger|remote|motor|control(?:ler)?|module|smart|mini|plus|pro|pm|shelly\w*|sonoff|tuya|meross|tasmota"
    r"|[a-z]*\d\w*)\b|继电器|通断器|控制器|开关|按钮|遥控器?|电机|模块|点动|智能|通道|打?开|[\W\d一二三左右号路的]"
)


def _words(label: str) -> str:
    return re.sub(r"[_.-]", " ", fold(label))


def is_named_as_a_way_in(name: str, area: str | None = None) -> bool:
    """ "Side gate" is, and "Side gate light" is not. Nor is "Garage freezer", but "Relay 2" in the garage is."""
    words = _words(name)
    if doors := list(_DOOR.finditer(words)):
        return not _SOMETHING_ELSE.search(words, doors[-1].end())
    place = _words(area or "")
    is_by_a_door = _BY_A_DOOR.search(f"{words} {place}") or _DOOR.search(place)
    rest = _BY_A_DOOR.sub(" ", words.replace(place, " ") if place else words)
    return bool(is_by_a_door) and not _SAYS_NOTHING.sub("", rest)


def _seems_one(device: Device) -> bool:
    if device.guarded or device.type in _BY_NATURE:
        return True
    is_a_relay = device.type in _RELAY_TYPES or any(key.startswith(_RELAY_DOMAINS) for key in device.members)
    return is_a_relay and any(is_named_as_a_way_in(name, device.area) for name in (device.name, *device.aliases))


def settled(devices: Sequence[Device], marks: Mapping[str, bool]) -> list[Device]:
    """With the last word in `guarded`: an owner's mark, or else what it seems to be and what it works."""
    fixed = {each.id for each in devices if each.type in ALWAYS_GUARDED}
    marks = {key: mark for key, mark in marks.items() if key not in fixed}
    guarded = {each.id for each in devices if marks.get(each.id, _seems_one(each))}
    # Of a member that is not exposed, only its id is known.
    hidden = {key for each in devices for key in each.members} - {each.id for each in devices}
    guarded |= {key for key in hidden if key.startswith(_RELAY_DOMAINS) and is_named_as_a_way_in(key.partition(".")[2])}
    groups = [each for each in devices if each.members and each.id not in marks]
    while more := {each.id for each in groups if each.id not in guarded and not guarded.isdisjoint(each.members)}:
        guarded |= more
    return [
        each.model_copy(update={"guarded": each.id in guarded, "marked": marks.get(each.id)})
        if each.id in guarded or each.id in marks
        else each
        for each in devices
    ]
