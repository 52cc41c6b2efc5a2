"""Completes each clause from its neighbours: in "turn on the hall and porch lights", both borrow."""

from dataclasses import dataclass, replace

from banyan.features.home.understanding.actions import read_action
from banyan.features.home.understanding.clauses import Clause
from banyan.features.home.understanding.meaning import Action, Situation
from banyan.features.home.understanding.targets import described
from banyan.features.home.understanding.things import KINDS
from banyan.features.home.understanding.tokens import ACTS, NOUNS, Role, Token

_BRIGHTEN, _DIM = Action(verb="up", field="brightness"), Action(verb="down", field="brightness")
_COMPLAINTS = {"dark": _BRIGHTEN, "weak": _BRIGHTEN, "bright": _DIM, "strong": _DIM}
_KIND_OF_FIELD = {"brightness": "light", "color": "light", "temperature": "ac", "position": "curtain"}


@dataclass(frozen=True)
class Step:
    clause: Clause
    action: Action
    negated: bool = False


def read_steps(clauses: list[Clause], situation: Situation) -> list[Step] | None:
    clauses = _fold_complaints(clauses)
    steps = []
    for place, clause in enumerate(clauses):
        donor = clause if clause.acts or clause.has(Role.COMPLAINT, Role.NOT) else _action_donor(clauses, place)
        action = _action(donor) if donor else _repeated_action(clause, situation)
        if action is None:
            return None
        if donor and not clause.acts and donor.first(*NOUNS) < donor.first(Role.ALL) < donor.first(*ACTS):
            clause.tokens.append(Token(Role.ALL))  # In 灯和空调都关了, 都 covers both.
        completed = _with_room(_with_kind(clauses, place, situation), clauses[:place], situation)
        steps.append(Step(completed, action, negated=bool(donor and donor.has(Role.NOT))))
    return steps


def _fold_complaints(clauses: list[Clause]) -> list[Clause]:
    """Before a command, "the bedroom is too bright" only says where."""
    if len(clauses) < 2 or clauses[0].acts or not clauses[0].has(Role.COMPLAINT, Role.REMARK):
        return clauses
    reason, command, *rest = clauses
    if command.has(Role.KIND, Role.NAME) and reason.first(Role.REMARK) < reason.first(*NOUNS) < len(reason.tokens):
        # In 我出门了把灯和电视关掉 the noun starts a list. In "I'm done with the TV, lights off" it does not.
        return clauses if not reason.of(Role.REMARK)[0].text.endswith("with") else [command, *rest]
    borrowed = reason.of(Role.AREA, Role.HERE) if not command.has(Role.AREA, Role.NAME) else []
    if not command.has(Role.KIND, Role.NAME):
        borrowed += reason.of(Role.KIND, Role.NAME)
    return [Clause(command.tokens + borrowed), *rest]


def _action(clause: Clause) -> Action | None:
    if clause.acts or clause.has(Role.NOT):
        return read_action(clause)
    return _COMPLAINTS[clause.values(Role.COMPLAINT)[0]]


def _action_donor(clauses: list[Clause], place: int) -> Clause | None:
    earlier = next((clause for clause in reversed(clauses[:place]) if clause.acts), None)
    later = next((clause for clause in clauses[place + 1 :] if clause.acts), None)
    if later and later.first(*ACTS) < later.first(*NOUNS) < len(later.tokens):
        later = None  # It begins afresh, with a verb and a noun of its own.
    if earlier and later:
        continues_list = earlier.first(*ACTS) < earlier.first(*NOUNS) and not clauses[place].has(Role.SET)
        return earlier if continues_list else later
    return earlier or later


def _repeated_action(clause: Clause, situation: Situation) -> Action | None:
    """As in "the kitchen too"."""
    return situation.dialog.action if clause.has(Role.ALSO) and clause.has(*NOUNS) else None


def _with_kind(clauses: list[Clause], place: int, situation: Situation) -> Clause:
    clause = clauses[place]
    if clause.has(Role.KIND, Role.NAME, Role.EVERYTHING) or not clause.has(Role.AREA, Role.WORD):
        return clause
    following, preceding = clauses[place + 1 :], clauses[:place][::-1]
    for other in preceding + following if clause.acts and preceding else following + preceding:
        if other.has(Role.KIND, Role.NAME):
            return Clause(clause.tokens + (other.of(Role.KIND) or kind_of(other, situation)))
    return clause


def _with_room(clause: Clause, earlier: list[Clause], situation: Situation) -> Clause:
    """In "the bedroom light and the AC", the AC is the bedroom's, if it has one."""
    if not earlier or not clause.has(Role.KIND) or clause.has(Role.AREA, Role.NAME, Role.WHOLE, Role.HERE):
        return clause
    if clause.first(Role.ALL) < clause.first(Role.KIND) or not earlier[-1].has(Role.AREA, Role.NAME):
        return clause
    rooms = {device.area for device in described(earlier[-1], situation)}
    placed = Clause(clause.tokens + [area_token(room, situation) for room in rooms if room])
    return placed if len(rooms) == 1 and described(placed, situation) else clause


def area_token(room: str, situation: Situation) -> Token:
    members = situation.layout.in_room(room)
    return Token(Role.AREA, next((key for key, devices in situation.layout.rooms.items() if devices is members), ""))


def kind_of(clause: Clause, situation: Situation) -> list[Token]:
    """The general word for the devices that a clause names, if they are of one type."""
    return kind_tokens({device.type for device in described(clause, situation)})


def kind_tokens(types: set[str]) -> list[Token]:
    keys = [key for key, kind in KINDS.items() if len(types) == 1 and types <= set(kind.types)]
    return [Token(Role.KIND, key, key) for key in keys[:1]]


def implied_kind(step: Step) -> list[Token]:
    """The kind of device that an action gives away: only lights get dimmer."""
    action, clause = step.action, step.clause
    is_chinese = any(not token.text.isascii() for token in clause.of(*ACTS))  # 上锁 and 制冷 have no other sense.
    key = _KIND_OF_FIELD.get(action.field or "")
    if action.verb in ("lock", "unlock"):
        key = "door" if clause.has(Role.AREA, Role.WHOLE) or is_chinese else None
    elif action.mode and (clause.has(Role.AREA) or is_chinese):
        key = "ac"
    elif action.color and clause.has(Role.HERE):
        key = "light"
    elif key is None and clause.has(Role.AREA):
        is_plain_switch = action.verb in ("on", "off") and replace(action, verb=None) == Action()
        key = "light" if action.color or action.percent or is_plain_switch else None
    return [Token(Role.KIND, key, key)] if key else []
