"""Finds the devices that a clause speaks of. What cannot be found never widens to more."""

from collections.abc import Sequence

from banyan.features.home.models import Device
from banyan.features.home.understanding.clauses import Clause
from banyan.features.home.understanding.effects import effects
from banyan.features.home.understanding.layout import Layout, synonyms
from banyan.features.home.understanding.meaning import Action, Clarify, Situation
from banyan.features.home.understanding.things import KINDS
from banyan.features.home.understanding.tokens import Role, Token

_POWERED = ("light", "ac", "fan", "switch", "tv", "speaker", "humidifier")


def within(devices: Sequence[Device], others: Sequence[Device]) -> list[Device]:
    keys = {device.id for device in others}
    return [device for device in devices if device.id in keys]


def described(clause: Clause, situation: Situation) -> list[Device]:
    """Every device that fits the clause's names, rooms and kinds."""
    layout = situation.layout
    devices = list(layout.fixtures)
    if names := clause.values(Role.NAME):
        devices = [device for name in names for device in layout.named[name]]
    if areas := clause.values(Role.AREA):
        floors = [area for area in areas if area in layout.floors]
        # "The upstairs bathroom" is not all of upstairs, and every bathroom besides.
        for places in filter(None, (floors, [area for area in areas if area not in floors])):
            devices = within(devices, [device for place in places for device in layout.rooms.get(place, [])])
    elif clause.has(Role.HERE) and situation.room and not names:
        devices = within(devices, layout.in_room(situation.room))
    for word in clause.values(Role.WORD):
        devices = layout.called(devices, synonyms(word))
    kinds = clause.of(Role.KIND)
    if clause.has(Role.EVERYTHING) and not kinds:
        return [device for device in devices if device.type in _POWERED and not device.guarded]
    if len(kinds) > 1 and clause.has(Role.ALL) and not kinds[0].text.isascii():
        return within(devices, [device for kind in kinds for device in _of_kind(devices, kind, layout)])  # 灯空调都关了
    for kind in kinds:
        if kind.value != "switch" or not (names or len(kinds) > 1):  # 灯的开关 is the light.
            devices = _of_kind(devices, kind, layout)
    return devices


def _of_kind(devices: Sequence[Device], token: Token, layout: Layout) -> list[Device]:
    found, detects = _by_type_or_name(devices, token, layout), KINDS[token.value].detects
    keys = {device.id for device in found}
    return found + [device for device in devices if detects and device.detector in detects and device.id not in keys]


def _by_type_or_name(devices: Sequence[Device], token: Token, layout: Layout) -> list[Device]:
    kind = KINDS[token.value]
    typed = [device for device in devices if device.type in kind.types]
    if not kind.by_name:
        # A lamp on a smart plug is a switch to its driver and a light to its owner.
        plugged = layout.called((device for device in devices if device.type == "switch"), [token.text])
        relays = [device for device in plugged if device.guarded and "gate" in kind.types]
        return within(relays, layout.named.get(token.text, [])) or typed + relays or plugged
    pool = typed or devices
    called = layout.called(pool, [token.text]) or layout.called(pool, synonyms(kind.words))
    return called or typed or within(devices, layout.named.get(kind.short_name or "", []))


def choose(clause: Clause, action: Action, situation: Situation) -> list[Device] | Clarify | None:
    """The devices to act on, a question if that is unclear, or None if the action suits none of them."""
    if "openings" in clause.values(Role.KIND):
        return None  # Most doors and windows can only be watched, so part of the order would be dropped unsaid.
    fitting = described(clause, situation)
    if not fitting:
        similar = described(Clause(clause.of(Role.KIND)[-1:]), situation) if clause.has(Role.KIND) else []
        return Clarify("missing", tuple(device for device in similar if effects(action, device)), action)
    able = [device for device in fitting if effects(action, device)]
    if not able:
        return None
    if "one" in clause.values(Role.FILL) and len(able) > 1:
        return Clarify("which", tuple(able), action)
    is_spelled_out = len(clause.values(Role.NAME)) >= len(able) or clause.has(Role.AREA, Role.WHOLE, Role.EVERYTHING)
    if is_spelled_out or len(able) == 1 or (clause.has(Role.HERE) and situation.room):
        return able
    if clause.has(Role.ALL) and not clause.has(Role.HERE):
        return able
    return _narrow(able, clause, action, situation) or Clarify("which", tuple(able), action)


def _narrow(able: list[Device], clause: Clause, action: Action, situation: Situation) -> list[Device]:
    """No room was named: go by where the speaker is, then by what was just spoken of."""
    layout, kinds = situation.layout, clause.of(Role.KIND)
    is_plural = any(KINDS[kind.value].plural for kind in kinds)
    if is_plural and action.verb == "lock":
        return able
    if clause.has(Role.DONE) and not clause.has(Role.PLEASE):
        return within(able, situation.focus)  # 灯关了 may only be news, so nothing is guessed.
    exact = within(able, layout.named.get(kinds[0].text, [])) if kinds and not is_plural else []
    if nearby := within(able, layout.in_room(situation.room)):
        goes_together = is_plural or len(nearby) == 1 or nearby[0].type in ("light", "curtain")
        return nearby if goes_together else within(nearby, exact)
    if len(exact) == 1:
        return exact
    if situation.room or clause.has(Role.HERE):
        return []
    focus = [] if situation.dialog.asking else situation.focus
    rooms = {device.area for device in focus}
    beside = within(able, layout.in_room(rooms.pop())) if len(rooms) == 1 else []
    return within(able, focus) or beside or _only_one_running(able, action, situation)


def _only_one_running(able: list[Device], action: Action, situation: Situation) -> list[Device]:
    """关空调 or "dim the light" with just one of them on can only mean that one."""
    if action.verb in ("on", "open", "toggle"):
        return []
    running = [device for device in situation.current(able) if device.state.get("power")]
    return running if len(running) == 1 else []
