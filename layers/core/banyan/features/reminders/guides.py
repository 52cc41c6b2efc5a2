"""A small model copies the person's words for the time. It is never asked to work a time out."""

import re
from typing import Any

from banyan.features.reminders import doses, ringing, tools
from banyan.features.reminders.models import Reminder
from banyan.features.reminders.understanding.interpret import MEDICINE
from banyan.kernel.guide import Arguments, Calls, Filled, Form, Guide
from banyan.kernel.text import Phrase
from banyan.kernel.tool import Caller
from banyan.kernel.turn import Turn
from banyan.language.folding import simplified
from banyan.language.grounding import is_drawn_from
from banyan.language.terms import terms
from banyan.language.time.text import normalize

_SHOWN = 12
_WORD = re.compile(r"[a-z]+|[0-9]+|\w")
_JOINING = frozenset(("in", "at", "on", "the", "后", "以", "之", "过"))
_MAY_ASK = re.compile(
    r"\b(?:me|us|you|please|forget|miss|oversleep|remind\w*|alarm|timer)\b"
    r"|[你您请忘]|提醒|闹钟|[叫喊催帮给替诉]我|一声|到点|记[得着]|起不来|错过|睡过",
    re.IGNORECASE,
)
_WHEN = Phrase("什么时候提醒你？", "When should I remind you?")
_WHAT = Phrase("要提醒你什么？", "What should I remind you of?")
_WHICH = Phrase("你说的是哪一条提醒？", "Which reminder do you mean?")
_REPEATS = Phrase(
    "这条提醒是重复的，所以我没有动它。请在“今天”页面修改。",
    "That reminder repeats, so I have left it as it is. You can change it on the Today page.",
)
_CHANGE = re.compile(r"\b(?:chang|mov|switch|reschedul|shift|stop)(?:e|ed|ped)?\b|[改换调挪][到成为在]|停")
_ASKS_FOR_ONE = re.compile(r"\b(?:remind|alert|ping|nudge) me|forget|[醒叫喊]我|别忘")
_HOW_TO_CHANGE = Phrase(
    "我没有改动任何提醒。要改时间，请说“把某某药的提醒改到几点”；要停，请说“以后不用提醒我吃某某药了”。"
    "给家人设的提醒，请在“今天”页面修改。",
    "I have changed no reminder. For your own, say “move my pill reminder to 9 pm” or “cancel my pill reminder”. "
    "Change a relative's on the Today page.",
)
_NONE = Phrase("现在没有提醒。", "You have no reminders.")
_DOSE_STATES = {"taken": "taken", "not yet": "not_yet", "none left": "run_out"}
_ACTIONS = {"cancel": "cancel", "move": "change", "done": "complete"}


def _is_their_time(turn: Turn, when: str, said: str) -> bool:
    """In their own words, or in others that name the same moment."""
    from banyan.language.time.leftovers import change_the_meaning
    from banyan.language.time.reading import read_exactly, read_time

    if not (reading := read_exactly(when, turn.at, turn.person.region)) or reading.doubt == "unread":
        return False
    theirs = read_time(said, turn.at, turn.person.region)
    rest, added = _compared(normalize(said), normalize(when))
    if not reading.repeat and ((theirs and theirs.repeat) or change_the_meaning(rest)):
        # It copied the hour, and left "every other day" behind.
        return False
    if reading.repeat and theirs and theirs.repeat and theirs.repeat != reading.repeat:
        return False
    return added <= _JOINING or bool(theirs and reading.at and theirs.at == reading.at)


def _compared(said: str, when: str) -> tuple[str, set[str]]:
    """What was said, with NULs for the words of `when`, which need not stand together; and its words that were not."""
    wanted = set(_WORD.findall(when))
    return _WORD.sub(lambda word: "\0" if word[0] in wanted else word[0], said), wanted - set(_WORD.findall(said))


def _only_confides(turn: Turn, said: str) -> bool:
    """A small model takes "my scan is on Thursday and I'm scared" for a request, and so passes over the fear."""
    return turn.assessment.emotion.label in ("fear", "anxiety") and not _MAY_ASK.search(simplified(said))


def _changes_a_medicine(turn: Turn, said: str) -> bool:
    """A second reminder beside the one that was to move would be a second dose."""
    folded = normalize(said)
    if not _CHANGE.search(folded) or _ASKS_FOR_ONE.search(folded):
        return False
    named = (each for same in _named(turn, said).values() for each in same)
    return bool(MEDICINE.search(said)) or any(map(ringing.is_dose, named))


def _create(turn: Turn, said: str, filled: Filled) -> Calls:
    if _changes_a_medicine(turn, said):
        return _HOW_TO_CHANGE
    if _only_confides(turn, said):
        return None
    if not _is_their_time(turn, filled["when"], said):
        return _WHEN
    if not (filled["about"].strip() and is_drawn_from(filled["about"], said)):
        return _WHAT
    return [{"text": filled["about"], "when": filled["when"]}]


def _named(turn: Turn, said: str) -> dict[str, list[Reminder]]:
    """By their text. Nothing is changed that the person's words do not name."""
    # One Chinese character names nothing: 取消 shares one with 取快递.
    words = {term for term in terms(said) if len(term) > 1}
    visible = tools.visible(Caller.of(turn))
    named = [each for each in visible if words & set(terms(each.text)) or _is_spelled_in(each.text, said)][:_SHOWN]
    return {each.text: [other for other in named if other.text == each.text] for each in named}


def _is_spelled_in(text: str, said: str) -> bool:
    return bool(terms(text)) and is_drawn_from(text, said)


def _update(turn: Turn, said: str, filled: Filled) -> Calls:
    meant = _named(turn, said).get(filled.get("reminder", ""), [])
    if len(meant) != 1 or filled["action"] not in _ACTIONS:
        return _WHICH
    # Whether one occurrence or the series is meant is too fine a point to take from a small model.
    if meant[0].repeat:
        return _REPEATS
    if filled["action"] != "move":
        return [{"id": meant[0].id, "action": _ACTIONS[filled["action"]]}]
    if not _is_their_time(turn, filled["when"], said):
        return _WHEN
    return [{"id": meant[0].id, "action": "change", "when": filled["when"]}]


def _listed(turn: Turn, _: Arguments, result: Any) -> str:
    lines = [f"{each['when']}: {each['text']}" for each in result["reminders"][:_SHOWN]]
    lines += [each["log"] for each in result["fired_today"][:_SHOWN]]
    return "\n".join(lines) or _NONE.say(turn.character.language)


def _dose(_: Turn, said: str, filled: Filled) -> Calls:
    if filled["state"] not in _DOSE_STATES:
        return None
    medicine = filled["medicine"] if is_drawn_from(filled["medicine"], said) else ""
    return [{"state": _DOSE_STATES[filled["state"]], "medicine": medicine}]


def _was_asked_about_a_dose(turn: Turn) -> bool:
    return bool(ringing.RANG.pending(turn)) and any(map(ringing.is_dose, ringing.asked_about(turn)))


GUIDES = (
    Guide(
        doses.REPORT.name,
        "note that they have swallowed their medicine, or have none left",
        ("Washed the tablets down with my coffee",),
        Form(
            "The person was reminded of their medicine. Say what their answer tells of it, if it is about the medicine "
            'at all. Copy its name only if they give one; else it is "".',
            (
                ("Washed the tablets down with my coffee", {"state": "taken", "medicine": ""}),
                ("I've just had a boiled egg", {"state": "something else", "medicine": ""}),
                ("钙片的瓶子见底了", {"state": "none left", "medicine": "钙片"}),
                ("They're upstairs, give me a moment", {"state": "not yet", "medicine": ""}),
                ("这药苦得很", {"state": "something else", "medicine": ""}),
                ("早就进肚子啦", {"state": "taken", "medicine": ""}),
                ("刚把被子晒出去了", {"state": "something else", "medicine": ""}),
            ),
            {"state": [*_DOSE_STATES, "something else"]},
        ),
        _dose,
        awaited=_was_asked_about_a_dose,
    ),
    Guide(
        tools.CREATE.name,
        "remind, wake or alert them at a later time",
        (
            "The parcel has to go by five, so prod me at half past three",
            "晚上九点得给爸回电话，别让我忘了",
            "Rent's due on the first and it always slips my mind. Flag it for me",
        ),
        Form(
            "Copy out of the message the thing that must not be forgotten, and when to alert them. "
            'Use their own words, and add none. If they give no time, "when" is "".',
            (
                (
                    "The parcel has to go by five, so prod me at half past three",
                    {"about": "parcel", "when": "at half past three"},
                ),
                ("晚上九点得给爸回电话，别让我忘了", {"about": "给爸回电话", "when": "晚上九点"}),
                (
                    "My passport expires. Drop me a line next Monday morning, please, about nine",
                    {"about": "passport expires", "when": "next Monday morning about nine"},
                ),
                (
                    "I never remember the window cleaner. Wave at me about him on Thursday, would you, near noon?",
                    {"about": "window cleaner", "when": "on Thursday near noon"},
                ),
                ("The paint needs two hours to dry, then yell", {"about": "paint", "when": "in two hours"}),
                ("Don't let me forget the library books", {"about": "library books", "when": ""}),
                ("面还要醒二十分钟，到点吱一声", {"about": "醒面", "when": "二十分钟后"}),
                ("衣服在洗，过四十分钟叫我去晾", {"about": "晾衣服", "when": "过四十分钟"}),
            ),
        ),
        _create,
        place=r"\b(?:remind|alert|wake|nudge|ping|prod|(?:tell|ask) me\b)|提醒|[叫喊催]我|告诉我|闹钟",
        at_hand=30,
    ),
    Guide(tools.LIST.name, "tell them which reminders they have", calls=lambda *_: [{}], answer=_listed),
    Guide(
        tools.UPDATE.name,
        "move or cancel a reminder they have",
        ("The haircut's off, so drop that one",),
        Form(
            'Pick the reminder that the person means, and what to do with it. For a move, copy "when" from them.',
            (
                (
                    "[haircut; pay gas]\nThe haircut's off, so drop that one",
                    {"reminder": "haircut", "action": "cancel", "when": ""},
                ),
                ("[取快递]\n快递那个挪到明天中午吧", {"reminder": "取快递", "action": "move", "when": "明天中午"}),
                (
                    "[ring Ola]\nForget about ringing the garage",
                    {"reminder": "ring Ola", "action": "not listed", "when": ""},
                ),
                ("[pay gas]\nI've paid the gas already", {"reminder": "pay gas", "action": "done", "when": ""}),
            ),
            {"action": [*_ACTIONS, "not listed"]},
            lambda turn, said: list(_named(turn, said)),
        ),
        _update,
    ),
)
