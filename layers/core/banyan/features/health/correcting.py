"""“That's wrong” after a reading, and the right figure, in the same message or the next."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from banyan.features.health import service, store, tools, understanding, units
from banyan.features.health.models import Kind, Measured, StoredReading, Unit
from banyan.features.history.follow_up import FollowUp
from banyan.features.tools import confirming, executor
from banyan.features.tools.grants import permits
from banyan.kernel.text import Phrase
from banyan.kernel.tool import Caller, overall
from banyan.kernel.turn import Turn
from banyan.language.time.text import normalize


@dataclass(frozen=True)
class _Place:
    """What the right figure takes over from the wrong one."""

    kind: Kind
    unit: Unit | None
    days_ago: int
    reading_id: str | None = None


_RIGHT_FIGURE = FollowUp("health_right_figure", list[_Place], timedelta(minutes=10), only_as_last_word=True)
_WRONG = (
    r"(?:no\W+)?(?:(?:that's|that is|it's) (?:wrong|not right)|(?:cancel|delete|undo|scratch) (?:it|that)|undo"
    r"|(?:不对\W*)?[你我]?[记说听量看]?错了|不对|删掉|删了吧?|撤销|取消)\W*"
)
_TAKEN_BACK = Phrase("那条记录已经删掉了。", "I have taken that out of the log.")
_WHAT_IS_RIGHT = Phrase("正确的是多少？", " What is the right figure?")


def answer(turn: Turn) -> str | None:
    if places := _RIGHT_FIGURE.pending(turn):
        right = _figures(turn, places, understanding.without_the_correcting(turn.text) or turn.text)
        return _log(turn, right, places) if right else None
    if not (ids := tools.JUST_LOGGED.pending(turn)):
        return None
    language = turn.person.language
    if re.fullmatch(_WRONG, normalize(turn.text)):
        if places := _places(turn, service.take_back(turn.host, turn.person, ids, as_a_mistake=True)):
            _RIGHT_FIGURE.ask(turn, places)
        return _TAKEN_BACK.say(language) + _WHAT_IS_RIGHT.say(language) * bool(places)
    if not (words := understanding.without_the_correcting(turn.text)):
        return None
    logged = store.by_ids(turn.host.db, turn.person.id, ids)
    if pressures := [each.figures for each in logged if each.kind == "blood_pressure"]:
        words = understanding.with_the_other_figure(words, pressures[0])
    if not (right := _figures(turn, places := _places(turn, logged), words)):
        return None
    return _log(turn, right, places)


def _places(turn: Turn, readings: Sequence[StoredReading]) -> list[_Place]:
    return [
        _Place(each.kind, each.unit, max((turn.at - each.at).days, 0), each.id) for each in readings if each.figures
    ]


def _figures(turn: Turn, places: Sequence[_Place], words: str) -> list[Measured]:
    """Empty unless each has just one place."""
    kinds = [each.kind for each in places]
    right = understanding.as_one_of(kinds, words)
    return right if all(kinds.count(each.kind) == 1 for each in right) and permits(Caller.of(turn), tools.LOG) else []


def _log(turn: Turn, right: Sequence[Measured], places: Sequence[_Place]) -> str:
    """A wrong reading stays until the right one is in the log."""
    ids = [each.reading_id for each in places if each.reading_id]
    standing = {each.kind: each for each in store.by_ids(turn.host.db, turn.person.id, ids)}
    outcomes, wrong, still_open = [], [], []
    for reading in right:
        place = next(each for each in places if each.kind == reading.kind)
        # "72, no, 7.2" of blood sugar also changes the unit that was guessed.
        if not reading.unit and place.unit and units.is_possible(reading.kind, reading.values, place.unit):
            reading.unit = place.unit
        if old := standing.get(reading.kind):
            reading.text = reading.text or old.text
        wanted = tools.Logging(readings=[reading], days_ago=place.days_ago)
        outcomes.append(outcome := executor.call(Caller.of(turn), tools.LOG, wanted))
        if not outcome.ok:
            still_open.append(place)
        elif old and old.figures != reading.values:
            wrong.append(old.id)
    service.take_back(turn.host, turn.person, wrong, as_a_mistake=True)
    if still_open:
        _RIGHT_FIGURE.ask(turn, still_open)
    summary = "\n".join(each.summary or "" for each in outcomes)
    said = confirming.word(turn, overall(each.state for each in outcomes), summary)
    return f"{_TAKEN_BACK.say(turn.person.language)}\n{said}" if wrong else said
