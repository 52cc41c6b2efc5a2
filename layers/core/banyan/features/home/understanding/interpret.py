"""The way in: from a sentence to its meaning for the home, or None to leave it to the model."""

from dataclasses import replace
from itertools import pairwise

from banyan.features.home.models import Device
from banyan.features.home.understanding import sayings, wishes
from banyan.features.home.understanding.actions import read_action
from banyan.features.home.understanding.clauses import Clause, split, take_exceptions
from banyan.features.home.understanding.commands import apply, merged, read_command
from banyan.features.home.understanding.effects import effects
from banyan.features.home.understanding.layout import Layout
from banyan.features.home.understanding.meaning import Clarify, Command, Dialog, Meaning, OutOfRange, Situation, Undo
from banyan.features.home.understanding.questions import is_question, read_question
from banyan.features.home.understanding.scanner import scan
from banyan.features.home.understanding.steps import read_steps
from banyan.features.home.understanding.targets import described, within
from banyan.features.home.understanding.tokens import ACTS, NOUNS, Role, Token

_COURTESIES = frozenset({Role.FILL, Role.LEAD, Role.PLEASE, Role.CAN, Role.STOP, Role.QUERY, Role.IT, Role.SET})


def understand(text: str, situation: Situation) -> Meaning | None:
    if meaning := sayings.read(text, situation):
        return meaning
    meaning = _by_grammar(text, situation)
    if meaning is None and (player := sayings.player_meant(text, situation)):
        return _by_grammar(text, replace(situation, dialog=Dialog((player.id,))))
    if meaning is None or isinstance(meaning, Clarify):
        # Last, so that a scene called "Kitchen" does not take "turn on the kitchen" from its lights.
        return sayings.read_run(text, situation) or meaning
    return meaning


def _by_grammar(text: str, situation: Situation) -> Meaning | None:
    tokens = scan(text, situation.layout.phrases)
    if not tokens:
        return None
    sentence = Clause(tokens)
    # After another command, "the kitchen light, please" may ask for the same again.
    if (sentence.has(Role.NEEDLESS) or not situation.dialog.action) and (wished := wishes.as_command(sentence)):
        return _command(wished, situation)
    if sentence.has(Role.NEEDLESS):
        return None
    if sentence.has(Role.UNKNOWN):
        return _unknown_device(sentence, situation)
    if sentence.has(Role.UNDO):
        return Undo() if all(token.role in _COURTESIES | {Role.UNDO} for token in tokens) else None
    if is_question(sentence):
        return read_question(sentence, [clause for clause in split(tokens) if clause.has(*NOUNS)], situation)
    if not _is_request(sentence):
        return None
    if situation.dialog.asking and (answer := _answer(sentence, situation)):
        return answer
    return _command(sentence, situation)


def _command(sentence: Clause, situation: Situation) -> Command | Clarify | OutOfRange | None:
    # In a request, "the door locked" is what to do.
    tokens = [token._replace(role=Role.VERB) if token.role is Role.STATE else token for token in sentence.tokens]
    if not (parted := take_exceptions(tokens)):
        return None
    wanted, excepted = parted
    if tokens[0].role is Role.AND and not sentence.acts:
        wanted.append(Token(Role.ALSO))  # "And the kitchen."
    steps = read_steps(split(wanted), situation)
    return read_command(steps, excepted, situation) if steps else None


def mentioned(text: str, layout: Layout) -> list[Device]:
    """The devices that a text names, whatever it says of them."""
    tokens = [token for token in scan(text, layout.phrases) or () if token.role is not Role.UNKNOWN]
    clause = Clause(tokens)
    fields = clause.values(Role.FIELD)
    if not clause.has(Role.NAME, Role.KIND, Role.AREA) and not fields:
        return []
    devices = described(clause, Situation(layout, list))
    if fields and not clause.has(Role.NAME, Role.KIND):
        sensors = [device for device in devices if device.measures in fields]
        return sensors or [device for device in devices if device.state.keys() & fields]
    return devices


def _is_request(sentence: Clause) -> bool:
    """Turns away statements, and commands that are taken back before they end."""
    tokens = sentence.tokens
    if Clause(tokens[sentence.first(*ACTS) :]).has(Role.LEAD) and tokens[-1].text != "instead":
        return False
    if _sets_a_condition(sentence):
        return False
    if _describes(sentence) or (not sentence.has(Role.CAN, Role.PLEASE) and _is_fragment(sentence)):
        return False
    if sentence.has(Role.BE, Role.STATE) and not sentence.has(Role.ENSURE, Role.NOT):
        # "I want the door locked" names a state, yet asks.
        return sentence.has(Role.PLEASE, Role.SET) and not sentence.has(Role.BE) and tokens[0].text.isascii()
    if any(token.text.endswith((" the", " my")) for token in sentence.of(Role.CAN)):
        return any(token.text.startswith("be ") for token in tokens)  # "Can the fan turn on?" asks what it can do.
    if sentence.first(*NOUNS) < sentence.first(Role.CAN) < sentence.first(*ACTS) and sentence.has(Role.QUERY):
        return sentence.has(Role.PLEASE, Role.REMARK, Role.COMPLAINT, Role.STEP)  # 空调能制热吗 asks what it can do.
    if sentence.has(Role.DONE) and not sentence.has(Role.PLEASE, Role.ALL, Role.CAN, Role.LEAD):
        # 灯开了 is news. 电视关了 may be an order, and if it is news, then switching it off changes nothing.
        reported = [tokens[place - 1] for place, token in enumerate(tokens) if token.role is Role.DONE]
        return all(token.text in ("关", "锁", "熄", "停") for token in reported)
    return True


def _sets_a_condition(sentence: Clause) -> bool:
    """天黑了，开灯 gives a reason. 天黑了就开灯 says when."""
    links = {Role.REMARK: ("就", "才", "再"), Role.COMPLAINT: ("就", "才")}
    return any(after.text[:1] in links.get(token.role, ()) for token, after in pairwise(sentence.tokens))


def _describes(sentence: Clause) -> bool:
    """After a command, "it's on" and "that's much brighter" tell how it went."""
    opening = sentence.tokens[: sentence.first(*ACTS)]
    is_ordered = Clause(opening).has(Role.SET, Role.PLEASE, Role.CAN, Role.ENSURE, Role.FIELD, *NOUNS)
    return sentence.acts and not is_ordered and any(token.text in ("its", "thats", "that is") for token in opening)


def _is_fragment(sentence: Clause) -> bool:
    """ "Turning off the TV now" and "on TV" are things that people say in passing."""
    verbs = [token.text.partition(" ")[0] for token in sentence.of(Role.SET, Role.VERB)]
    is_gerund = any(verb.endswith("ing") and verb != "bring" for verb in verbs)
    first = sentence.tokens[0]
    return is_gerund or (
        first.value in ("on", "onto") and first.text.partition(" ")[0] == "on" and sentence.has(*NOUNS)
    )


def _answer(sentence: Clause, situation: Situation) -> Command | OutOfRange | None:
    """A reply to "which one?" or "did you mean?"."""
    dialog = situation.dialog
    if dialog.action is None or sentence.has(Role.NOT, Role.EXCEPT, Role.EXCEPT_END):
        return None
    if sentence.acts and (dialog.action != read_action(sentence) or sentence.has(Role.KIND, Role.NAME)):
        return None
    clauses = [clause for clause in split(sentence.tokens) if clause.has(*NOUNS)]
    if clauses:
        chosen = within(situation.focus, [device for clause in clauses for device in described(clause, situation)])
        if not any(clause.has(Role.AREA, Role.NAME, Role.WORD, Role.ALL) for clause in clauses):
            return None
    else:
        agrees = "yes" in sentence.values(Role.FILL) and len(situation.focus) == 1 and not sentence.has(Role.LEAD)
        chosen = situation.focus if agrees or sentence.has(Role.ALL, Role.WHOLE) else []
    changes = apply(dialog.action, chosen, situation)
    if isinstance(changes, OutOfRange):
        return changes
    return Command(merged([*dialog.held, *changes]), dialog.action) if changes else None


def _unknown_device(sentence: Clause, situation: Situation) -> Clarify | None:
    """Asks about "the treehouse lights": a plain command whose only strange words say which device."""
    tokens = sentence.tokens
    places = [place for place, token in enumerate(tokens) if token.role is Role.UNKNOWN]
    start, end = places[0], places[-1] + 1
    known = Clause(tokens[:start] + tokens[end:])
    if end - start != len(places) or not all(tokens[place].text.isalpha() for place in places):
        return None
    if (
        not _is_modifier(tokens[:start], tokens[end:])
        or len(split(known.tokens)) != 1
        or known.has(Role.NOT, Role.NAME)
    ):
        return None
    if is_question(known) or not _is_request(known) or not known.has(Role.VERB) or not known.has(Role.KIND):
        return None
    action = read_action(known)
    options = [
        device for device in described(Clause(known.of(Role.KIND)), situation) if action and effects(action, device)
    ]
    return Clarify("missing", tuple(options), action) if options else None


def _is_modifier(before: list[Token], after: list[Token]) -> bool:
    if not Clause(before).has(Role.VERB, Role.SET):
        return False
    following = next((token for token in after if token.text not in ("的", "里")), None)
    if following and following.role is Role.KIND:
        return following.text.isascii() or after[0].text in ("的", "里")
    return [token.text for token in before[-2:]] in (["in", "the"], ["in", "my"]) and not Clause(after).has(*NOUNS)
