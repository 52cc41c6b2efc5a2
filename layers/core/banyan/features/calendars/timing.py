"""From the words for when an event is, to its start, end and rule."""

from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

from banyan.features.calendars.models import CalendarEvent
from banyan.features.reminders import schedule
from banyan.kernel.errors import InvalidError
from banyan.kernel.person import Person
from banyan.kernel.text import Phrase
from banyan.language.time.repeat import Repeat

_USUAL_LENGTH = timedelta(hours=1)
_FREQUENCIES = {"day": "DAILY", "week": "WEEKLY", "month": "MONTHLY", "year": "YEARLY"}
_WEEKDAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")

_NO_RULE = Phrase(
    "日历表示不了这种重复方式，可以改设一个提醒。", "A calendar has no way to repeat like that. A reminder has."
)
_WHAT_TIME = Phrase("具体是几点？", "At what time?")
_ONE_AT_A_TIME = Phrase("改日程时只能给一个时间。", "An event can be moved to one time only.")


class _Start(NamedTuple):
    at: datetime
    has_clock: bool
    names_day: bool = True
    repeat: Repeat | None = None


def _read(words: str, person: Person) -> _Start:
    try:
        exact = datetime.fromisoformat(words)
    except ValueError:
        reading = schedule.read(words, person)
        assert reading.at
        if reading.has_period and not reading.has_clock:
            raise InvalidError(_WHAT_TIME, "unclear_time") from None
        return _Start(reading.at, reading.has_clock, reading.names_day or reading.relative, reading.repeat)
    if not 1900 <= exact.year <= 2200:
        raise InvalidError(schedule.DOUBTS["no_such_date"], "unclear_time")
    return _Start(exact.astimezone(person.zone) if exact.tzinfo else exact.replace(tzinfo=person.zone), ":" in words)


def _span(start: datetime, length: timedelta, all_day: bool) -> tuple[date, date]:
    if all_day:
        return start.date(), start.date() + timedelta(max(round(length / timedelta(1)), 1))
    return start, (start.astimezone(UTC) + length).astimezone(start.tzinfo)


def moment(edge: date, person: Person) -> datetime:
    return edge if isinstance(edge, datetime) else datetime.combine(edge, time(), person.zone)


def of_new(words: str, minutes: int | None, person: Person) -> tuple[tuple[date, date], str | None]:
    """Its span, and its rule if it repeats."""
    start = _read(words, person)
    span = _span(start.at, _USUAL_LENGTH if minutes is None else timedelta(minutes=minutes), not start.has_clock)
    return span, _rule(start.repeat, start, person) if start.repeat else None


def of_moved(event: CalendarEvent, words: str | None, minutes: int | None, person: Person) -> tuple[date, date]:
    """Moved "to Friday" it keeps its time, and "to 4 pm" its day. An ISO date makes it last all day."""
    at, all_day = event.start, event.all_day
    if words:
        start = _read(words, person)
        if start.repeat:
            raise InvalidError(_ONE_AT_A_TIME, "unclear_time")
        all_day = not start.has_clock and (all_day or words == str(start.at.date()))
        day, clock = (start.at if start.names_day else at).date(), (start.at if start.has_clock else at).time()
        at = datetime.combine(day, clock, person.zone)
    kept = event.end.astimezone(UTC) - event.start.astimezone(UTC) if all_day == event.all_day else _USUAL_LENGTH
    return _span(at, kept if minutes is None else timedelta(minutes=minutes), all_day)


def _rule(repeat: Repeat, start: _Start, person: Person) -> str:
    is_beyond_a_rule = repeat.lunar or repeat.festival or repeat.day_kind or repeat.days_off or repeat.times_off
    if is_beyond_a_rule or repeat.unit not in _FREQUENCIES or len(repeat.times) > 1:
        raise InvalidError(_NO_RULE)
    until = datetime.combine(repeat.until, time.max, person.zone) if repeat.until else None
    parts = {
        "FREQ": _FREQUENCIES[repeat.unit],
        "INTERVAL": repeat.interval if repeat.interval > 1 else None,
        "BYDAY": ",".join(_WEEKDAYS[day] for day in repeat.weekdays),
        "BYMONTHDAY": ",".join(map(str, repeat.days)),
        "BYMONTH": repeat.month,
        "BYSETPOS": repeat.nth,
        "UNTIL": until and (f"{until.astimezone(UTC):%Y%m%dT%H%M%SZ}" if start.has_clock else f"{until:%Y%m%d}"),
    }
    return ";".join(f"{name}={value}" for name, value in parts.items() if value)
