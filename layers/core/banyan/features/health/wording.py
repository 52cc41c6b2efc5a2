"""Readings and limits in words."""

from collections.abc import Sequence
from datetime import datetime

from banyan.features.health import symptoms
from banyan.features.health.models import HealthLimit, StoredReading, Unit
from banyan.kernel.person import Person
from banyan.kernel.text import Language, Phrase
from banyan.language.time.wording import say_day, say_time

NAMES = {
    "blood_pressure": Phrase("血压", "blood pressure"),
    "systolic": Phrase("高压", "systolic"),
    "diastolic": Phrase("低压", "diastolic"),
    "glucose": Phrase("血糖", "blood sugar"),
    "weight": Phrase("体重", "weight"),
    "temperature": Phrase("体温", "temperature"),
    "pulse": Phrase("心率", "pulse"),
    "symptom": Phrase("一个症状", "a symptom"),
}
_LOGGED = Phrase("记下了{day}：{what}。", "Logged{day}: {what}.")
_ALREADY_LOGGED = Phrase("刚才已经记过了{day}：{what}。", "Already logged just now{day}: {what}.")
_OF_DAY = Phrase("{day}的", " for {day}")
_IF_NEW = Phrase("如果是新量的，请说“又量了一次”。", " If this is a new measurement, say “I measured again”.")
_UNITS = {
    "kg": Phrase("公斤", "kg"),
    "lb": Phrase("磅", "lb"),
    "斤": Phrase("斤", "jin"),
    "bpm": Phrase("次/分", "bpm"),
}
_NOTED = Phrase("{what}（{note}）", "{what} ({note})")
_BELOW, _ABOVE = Phrase("低于 {figure:g}", "below {figure:g}"), Phrase("高于 {figure:g}", "above {figure:g}")
_LIMIT = Phrase("{name}{bounds} {unit}", "{name} {bounds} {unit}")


def _unit(unit: Unit | None, language: Language) -> str:
    return _UNITS[unit].say(language) if unit in _UNITS else str(unit)


def reading(stored: StoredReading, language: Language) -> str:
    if stored.kind == "symptom":
        return symptoms.name(stored.text).say(language)
    figures = "/".join(f"{figure:g}" for figure in stored.figures)
    what = f"{NAMES[stored.kind].say(language)} {figures} {_unit(stored.unit, language)}"
    return _NOTED.say(language, what=what, note=stored.text) if stored.text else what


def when(at: datetime, now: datetime, language: Language) -> str:
    return say_time(at.replace(second=0, microsecond=0), now, language).removeprefix("on ")


def kind_and_time(stored: StoredReading, now: datetime, language: Language) -> str:
    return _NOTED.say(language, what=NAMES[stored.kind], note=when(stored.at, now, language))


def read_back(logged: list[StoredReading], person: Person, repeated: Sequence[StoredReading] = ()) -> str:
    """They are of one day, which is named unless it is today."""
    language, day, today = person.language, logged[0].at.astimezone(person.zone).date(), person.now().date()
    of_day = "" if day == today else _OF_DAY.say(language, day=say_day(day, today, language).removeprefix("on "))
    parts = ((_LOGGED, [each for each in logged if each not in repeated]), (_ALREADY_LOGGED, repeated))
    lines = [
        phrase.say(language, day=of_day, what=joined([reading(each, language) for each in part], language))
        for phrase, part in parts
        if part
    ]
    return "\n".join(lines) + _IF_NEW.say(language) * any(each.figures for each in repeated)


def limits(listed: list[HealthLimit], language: Language) -> str:
    return joined([_limit(each, language) for each in listed], language)


def _limit(limit: HealthLimit, language: Language) -> str:
    sides = ((_BELOW, limit.low), (_ABOVE, limit.high))
    bounds = (
        Phrase(" 或", " or ").say(language).join(side.say(language, figure=at) for side, at in sides if at is not None)
    )
    return _LIMIT.say(language, name=NAMES[limit.measure], bounds=bounds, unit=_unit(limit.unit, language))


def joined(parts: list[str], language: Language) -> str:
    return ("，" if language == "zh" else ", ").join(parts)
