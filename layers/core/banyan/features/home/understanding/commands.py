"""Turns the steps of a sentence into changes, or into a question back."""

from dataclasses import replace

from banyan.features.home.degrees import scale_of_setting
from banyan.features.home.models import Change, Device
from banyan.features.home.understanding.actions import DIRECTIONS
from banyan.features.home.understanding.clauses import Clause
from banyan.features.home.understanding.effects import effects
from banyan.features.home.understanding.meaning import Action, Clarify, Command, Dialog, OutOfRange, Situation
from banyan.features.home.understanding.steps import Step, area_token, implied_kind, kind_of, kind_tokens
from banyan.features.home.understanding.targets import choose, described
from banyan.features.home.understanding.tokens import NOUNS, Role, Token

_PLAIN_BRIGHTNESS = ("brighte", "less bright", "dim", "darke", "亮", "暗")
_SWITCHING = ("on", "off", "down", "开", "关")
_ADJECTIVES = ("bright", "soft", "subdued", "mellow", "dimmed", "dull")
_PLACES = (Role.AREA, Role.WHOLE, Role.HERE)


def read_command(
    steps: list[Step], excepted: list[Clause], situation: Situation
) -> Command | Clarify | OutOfRange | None:
    excepted = excepted + [step.clause for step in steps if step.negated]
    wanted = [step for step in steps if not step.negated]
    if not wanted or not all(clause.has(*NOUNS, Role.HERE) for clause in excepted):
        return None
    if not all(described(clause, situation) for clause in excepted) or _spares_unknown_room(excepted, situation):
        return Clarify("missing", ())
    spared = {device.id for clause in excepted for device in described(clause, situation)}
    changes: list[Change] = []
    unclear: list[Clarify] = []
    for step in wanted:
        devices = _devices(_widened(step, excepted, situation), situation)
        if devices is None:
            return None
        if isinstance(devices, Clarify):
            unclear.append(devices)
            continue
        made = apply(step.action, [device for device in devices if device.id not in spared], situation)
        if isinstance(made, OutOfRange):
            return made
        changes += made
        situation = replace(situation, dialog=Dialog(tuple(device.id for device in devices), step.action))
    if unclear:
        return replace(unclear[0], held=tuple(changes)) if len(unclear) == 1 and not spared else None
    return Command(merged(changes), wanted[-1].action) if changes else None


def merged(changes: list[Change]) -> tuple[Change, ...]:
    """The last word on each field."""
    return tuple({(change.device, change.field): change for change in changes}.values())


def apply(action: Action, devices: list[Device], situation: Situation) -> list[Change] | OutOfRange:
    devices = situation.current(devices)
    if action.amount is not None and action.scale is None:
        own = situation.scale
        action = replace(action, scale=own if action.relative else scale_of_setting(action.amount, own))
    if DIRECTIONS.get(action.verb or "") == -1:  # Dimming a room does not light the lamps that are off.
        devices = [device for device in devices if device.state.get("power", True)] or devices
    changes = []
    for device in devices:
        for change in effects(action, device):
            if not device.accepts(change.field, change.value):
                return OutOfRange(device, change.field)
            changes.append(change)
    return changes


def _spares_unknown_room(excepted: list[Clause], situation: Situation) -> bool:
    return not situation.room and any(clause.has(Role.HERE) and not clause.has(*NOUNS) for clause in excepted)


def _widened(step: Step, excepted: list[Clause], situation: Situation) -> Step:
    """An exception implies "all", and in 除了卧室灯都关了 it also says all of what."""
    clause = step.clause
    if not excepted or not (clause.has(Role.ALL) or excepted[0].has(Role.EXCEPT, Role.EXCEPT_END)):
        return step
    added = [Token(Role.ALL)]
    if not clause.has(Role.KIND, Role.NAME, Role.EVERYTHING):
        kinds = kind_of(excepted[0], situation) if excepted[0].has(Role.KIND, Role.NAME) else []
        has_others = len(described(Clause(kinds), situation)) > len(described(excepted[0], situation))
        added += kinds if kinds and has_others else [Token(Role.EVERYTHING)]
    return replace(step, clause=Clause(clause.tokens + added))


def _devices(step: Step, situation: Situation) -> list[Device] | Clarify | None:
    step = _past_sensor_names(step, situation)
    clause, action = step.clause, step.action
    if clause.has(Role.NAME, Role.KIND, Role.EVERYTHING):
        return choose(clause, action, situation) if _is_an_order(step) else None
    if "thing" in clause.values(Role.FILL) and action == Action(verb=action.verb) and not clause.has(Role.IT):
        return None  # "Turn off the power" is not about whatever was last mentioned.
    if doors := _garage_doors(step, situation):
        return doors if len(doors) == 1 else Clarify("which", tuple(doors), action)
    focus = [] if situation.dialog.asking else [device for device in situation.focus if effects(action, device)]
    if focus and not clause.has(*NOUNS, *_PLACES):
        return focus
    if not focus and clause.has(Role.AREA) and clause.has(Role.ALL) and action.verb in ("off", "close"):
        return choose(Clause([*clause.tokens, Token(Role.EVERYTHING)]), action, situation)  # 客厅的都关了
    kind = implied_kind(step) if not focus else kind_tokens({device.type for device in focus})
    if not kind or (not focus and not _stands_alone(step, situation)):
        return None
    return choose(Clause(clause.tokens + kind), action, situation)


def _garage_doors(step: Step, situation: Situation) -> list[Device]:
    """A garage is the one room that is opened and closed, whatever was last spoken of."""
    areas, is_plain = step.clause.values(Role.AREA), step.action in (Action(verb="open"), Action(verb="close"))
    if not (is_plain and areas in (["garage"], ["车 库"])) or step.clause.has(Role.ALL):
        return []
    return [device for device in described(step.clause, situation) if device.type == "gate"]


def _past_sensor_names(step: Step, situation: Situation) -> Step:
    """In 客厅温度调到26度, what looks like a thermometer's name is a room and a field."""
    tokens = []
    for token in step.clause.tokens:
        device = situation.layout.named[token.value][0] if token.role is Role.NAME else None
        tokens.append(area_token(device.area, situation) if device and device.measures and device.area else token)
    return replace(step, clause=Clause(tokens))


def _stands_alone(step: Step, situation: Situation) -> bool:
    """With no device named or just spoken of, "warmer", "lighter" or "20 degrees" is as likely to be small talk."""
    clause, action = step.clause, step.action
    if clause.has(Role.WORD) or (action.verb == "out" and not clause.has(Role.AREA)):
        return False
    if not clause.acts:
        return _complains_of_light(clause, situation)
    if _is_a_description(clause):
        return False
    if clause.has(Role.AREA):
        return action.field != "temperature" or clause.has(Role.SET, Role.FIELD, Role.VERB)
    if action.color and clause.has(Role.HERE):
        return clause.has(Role.SET)
    if action.field == "temperature":
        is_exact = action.amount is not None and clause.has(Role.LINK)
        is_named = clause.has(Role.FIELD, Role.HERE) and action.verb in DIRECTIONS
        return (is_exact and clause.has(Role.SET, Role.FIELD)) or (is_named and clause.has(Role.SET, Role.PLEASE))
    if action.field == "brightness":
        return _is_about_light(step, situation)
    return clause.has(Role.WHOLE) and action.verb in ("lock", "unlock")


def _complains_of_light(clause: Clause, situation: Situation) -> bool:
    if {"weak", "strong"} & set(clause.values(Role.COMPLAINT)) and "brightness" not in clause.values(Role.FIELD):
        return False  # Anything can be too strong.
    is_plain = any(word in token.text for token in clause.of(Role.COMPLAINT) for word in ("too", "暗", "亮"))
    return clause.has(Role.AREA) or (bool(situation.room) and (is_plain or clause.has(Role.HERE, Role.FIELD)))


def _is_about_light(step: Step, situation: Situation) -> bool:
    clause, action = step.clause, step.action
    if clause.has(Role.FIELD):
        is_ordered = clause.has(Role.SET, Role.VERB, Role.LINK) or bool(action.level and situation.room)
        return action.verb in (None, *DIRECTIONS) and is_ordered
    words = [token.text for token in clause.of(Role.SENSE) if token.text != "亮 点" or len(clause.tokens) > 3]
    is_plain = action.verb in DIRECTIONS and any(part in word for word in words for part in _PLAIN_BRIGHTNESS)
    return clause.has(Role.VERB) and (clause.has(Role.HERE, Role.WHOLE) or (bool(situation.room) and is_plain))


def _is_a_description(clause: Clause) -> bool:
    """As in "a bright kitchen" and "soft lighting"."""
    verbs = clause.of(Role.VERB)
    is_adjective = len(verbs) == 1 and verbs[0].text in _ADJECTIVES and clause.first(Role.VERB) < clause.first(*NOUNS)
    return is_adjective and not clause.has(Role.SET, Role.PLEASE, Role.CAN)


def _is_an_order(step: Step) -> bool:
    """ "Green light", "bright lights" and "anything more" are made of our words, yet ask for nothing."""
    clause, action = step.clause, step.action
    if clause.has(Role.EVERYTHING) and not clause.has(Role.KIND):
        is_all = clause.has(Role.ALL, *_PLACES) or clause.of(Role.EVERYTHING)[0].text.startswith(("everything", "所"))
        is_switching = any(word in token.text.split() for token in clause.of(Role.VERB) for word in _SWITCHING)
        return is_all and is_switching and action == Action(verb=action.verb)
    if action.verb in ("more", "less") and not clause.has(Role.SET, Role.FIELD, Role.STEP, Role.PLEASE):
        return all(token.text.startswith("light") for token in clause.of(Role.KIND))
    if _is_a_description(clause):
        return False
    if "lights" in clause.values(Role.KIND) and clause.first(Role.KIND) < clause.first(Role.COLOR, Role.LEVEL):
        return True  # "Lights red."
    marked = (Role.VERB, Role.SET, Role.PLEASE, Role.CAN, Role.FIELD, Role.LINK, Role.UNIT, Role.NAME, Role.AREA)
    return not clause.acts or clause.has(*marked)
