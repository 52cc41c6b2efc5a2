"""A small model copies the person's words for an event and its time. Code finds the event and reads the time."""

from datetime import timedelta

from banyan.features.calendars import agenda, tools
from banyan.kernel.guide import Calls, Filled, Form, Guide
from banyan.kernel.text import Phrase
from banyan.kernel.tool import Caller
from banyan.kernel.turn import Turn
from banyan.language.folding import fold
from banyan.language.grounding import is_drawn_from
from banyan.language.overlap import share
from banyan.language.time.ahead import days_meant

_WHEN = Phrase("是哪天、几点？", "On which day, and at what time?")
_WHAT = Phrase("是什么日程？", "What is the event?")
_WHICH = Phrase(
    "我不确定是哪个日程，所以没有动。可以在“今天”页面修改。",
    "I am not sure which event that is, so I changed nothing. You can change it on the Today page.",
)
_SEARCHED_AHEAD = timedelta(90)


def _theirs(words: str, said: str) -> str:
    return words.strip() if is_drawn_from(words, said) else ""


def _look(turn: Turn, said: str, filled: Filled) -> Calls:
    when, query = _theirs(filled["days"], said), _theirs(filled["event"], said)
    if query and not agenda.calendars_of(Caller.of(turn)):
        return None  # Memory may know when it is.
    is_readable = days_meant(when, turn.at, turn.person.region)
    return [{"when": when if is_readable or not query else "", "query": query}]


def _calendar_named(turn: Turn, said: str) -> dict[str, str]:
    """Only beside the word itself: a family dinner does not belong in "Family" unasked."""
    names = agenda.names(Caller.of(turn)).values()
    named = [name for name in names if any(fold(name + word) in fold(said) for word in (" calendar", "日历"))]
    return {"calendar": max(named, key=len)[:80]} if named else {}


def _change(turn: Turn, said: str, filled: Filled) -> Calls:
    title, when = _theirs(filled["event"], said), _theirs(filled["when"], said)
    if not title and filled["action"] == "add":
        return _WHAT
    if not when and filled["action"] != "cancel":
        return _WHEN
    if filled["action"] == "add":
        return [{"action": "add", "title": title, "when": when} | _calendar_named(turn, said)]
    today = turn.at.date()
    named = days_meant(when, turn.at, turn.person.region) if filled["action"] == "cancel" else None
    coming = agenda.between(Caller.of(turn), *named or (today, today + _SEARCHED_AHEAD)).items
    # Where the model did not copy a name, the message may still hold a whole title.
    events = tools.matching(coming, title) if title else [each for each in coming if share(each.title, said) == 1]
    if len(events) != 1:
        return _WHICH
    if filled["action"] == "cancel":
        return [{"action": "cancel", "id": events[0].id}]
    return [{"action": "change", "id": events[0].id, "when": when}]


GUIDES = (
    Guide(
        tools.EVENTS.name,
        "look in their calendar: what is on, or when an appointment is",
        ("When am I seeing the optician?",),
        Form(
            'Copy out of the message the days and the event that it asks about. What it does not name is "".',
            (
                ("When am I seeing the optician?", {"days": "", "event": "optician"}),
                ("Could I fit a swim in on Thursday, or is it full?", {"days": "Thursday", "event": ""}),
                ("家长会是哪天来着", {"days": "", "event": "家长会"}),
                ("下周排得满不满", {"days": "下周", "event": ""}),
            ),
        ),
        _look,
        answer=lambda _turn, _arguments, result: str(result["summary"]),
    ),
    Guide(
        tools.CHANGE.name,
        "put an event in their calendar, or move or cancel one there",
        ("周六上午十点理发，写进日历",),
        Form(
            'Copy out of the message the event and its day and time, in their own words. With no time, "when" is "".',
            (
                ("周六上午十点理发，写进日历", {"action": "add", "event": "理发", "when": "周六上午十点"}),
                (
                    "Put lunch with Ola in my diary for Friday at noon",
                    {"action": "add", "event": "lunch with Ola", "when": "Friday at noon"},
                ),
                ("The vet can only do 4 pm now, so shift it", {"action": "move", "event": "vet", "when": "4 pm"}),
                ("瑜伽课不去了，从日历上去掉", {"action": "cancel", "event": "瑜伽课", "when": ""}),
            ),
            {"action": ["add", "move", "cancel"]},
        ),
        _change,
        place=r"\bcalendar\b|日历|日程",
    ),
)
