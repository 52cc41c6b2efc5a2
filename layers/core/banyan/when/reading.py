"""From a sentence to the moment that it names."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from itertools import islice
from typing import Literal
from zoneinfo import ZoneInfo

from dateutil.relativedelta import relativedelta

from banyan.when import days, phrases
from banyan.when.calendars import DAY
from banyan.when.folding import fold
from banyan.when.parts import Clock, Parts, Period
from banyan.when.phrases import Phrase
from banyan.when.repeat import Repeat, on_the_wall

MAX_TEXT = 500
HOUR = 3600
_MONTH_FIRST_REGIONS = frozenset({"", "US", "CA", "PH", "CN", "TW", "JP", "KR"})
_SMALL_HOURS_END = time(4)
_USUAL_HOUR = 9

Doubt = Literal["past", "no_such_date", "weekday_mismatch", "vague", "several", "too_often"]


@dataclass(frozen=True)
class Reading:
    at: datetime | None
    """The first time still to come, in the zone of `now`. None only with a doubt."""
    has_clock: bool
    spans: tuple[tuple[int, int], ...]
    """Where in the text it was said."""
    repeat: Repeat | None = None
    doubt: Doubt | None = None
    """Why the person should be asked before anything is set."""
    relative: bool = False
    names_day: bool = False
    bare_hour: bool = False
    """The words leave open which side of noon it is."""


def read_time(text: str, now: datetime, region: str = "") -> Reading | None:
    """`now` is in the person's zone; `region` is a country code, for working days and the order of 3/4."""
    folded = fold(text[:MAX_TEXT])
    phrase = phrases.find(folded, region not in _MONTH_FIRST_REGIONS)
    if phrase is None:
        return None
    parts = phrase.parts
    if phrase.cut_short:
        return Reading(None, False, phrase.spans, doubt="vague")
    there = now.astimezone(ZoneInfo(parts.zone)) if parts.zone else now
    relative = bool(parts.from_now or parts.given == {"offset"})
    bare_hour = bool(parts.clock and not (parts.clock.exact or parts.period))
    names_day = bool(parts.given & days.NAMES_A_DAY)
    blank = Reading(None, bool(parts.clock), phrase.spans, relative=relative, names_day=names_day, bare_hour=bare_hour)
    try:
        reading = _repeating(phrase, blank, there, region) if parts.every else _once(phrase, blank, there, region)
    except (ValueError, OverflowError):
        return replace(blank, doubt="no_such_date")
    return replace(reading, at=reading.at.astimezone(now.tzinfo)) if reading.at else reading


def later_by(moment: datetime, span: relativedelta) -> datetime:
    """Days move the calendar and keep the wall clock; hours are elapsed time."""
    elapsed = timedelta(hours=span.hours, minutes=span.minutes, seconds=span.seconds)
    if elapsed:
        return (
            (moment + relativedelta(years=span.years, months=span.months)).astimezone(UTC) + elapsed + span.days * DAY
        ).astimezone(moment.tzinfo)
    return (moment + span).astimezone(UTC).astimezone(moment.tzinfo)


def _once(phrase: Phrase, blank: Reading, now: datetime, region: str) -> Reading:
    parts = phrase.parts
    if (
        parts.offset
        and not parts.given & (days.NAMES_A_DAY | {"from_now"})
        and (not parts.clock or _whole_days(parts.offset))
    ):
        parts = replace(parts, from_now=parts.offset, offset=None)
    if parts.same_time:
        day_shift = parts.day_shift or (None if parts.weekdays else 0)
        parts = replace(parts, clock=Clock(now.hour, now.minute, exact=True), day_shift=day_shift)
    if parts.from_now and parts.day_shift == 0:
        parts = replace(parts, day_shift=None)
    moments = list(islice(_moments(parts, now, region), 80))
    timed = bool(parts.clock or parts.period or parts.from_now)
    future = [at for at in moments if (at.timestamp() > now.timestamp() if timed else at.date() >= now.date())]
    if not future:
        return replace(blank, doubt="past" if moments else "no_such_date")
    at, doubt = future[0], _doubt(replace(phrase, parts=parts), future[0], now)
    if parts.weekdays and parts.days and not parts.offset and at.weekday() not in parts.weekdays:
        within_reach = future[: 2 if parts.month else 12]
        at = next((each for each in within_reach if each.weekday() in parts.weekdays), at)
        doubt = "weekday_mismatch"
    exact = parts.clock is not None or (parts.from_now is not None and not _whole_days(parts.from_now))
    return replace(blank, at=at, has_clock=exact, doubt=doubt)


def _doubt(phrase: Phrase, at: datetime, now: datetime) -> Doubt | None:
    parts = phrase.parts
    if phrase.also or len(parts.weekdays or ()) > 1:
        return "several"
    whole_period = parts.given & days.NAMES_A_DAY and parts.given & days.NAMES_A_DAY <= {"week_shift", "month_shift"}
    today_sometime = at.date() == now.date() and not (parts.clock or parts.period or parts.from_now)
    return "vague" if whole_period or today_sometime else None


def _whole_days(span: relativedelta) -> bool:
    return not (span.hours or span.minutes or span.seconds)


def _moments(parts: Parts, now: datetime, region: str) -> Iterator[datetime]:
    assert now.tzinfo
    if parts.from_now is not None and not (parts.clock or parts.period or parts.given & days.NAMES_A_DAY):
        yield later_by(now, parts.from_now)
        return
    for day in _days(parts, now, region):
        if parts.seek:
            day = days.sought(day, *parts.seek)
        nearby = day <= now.date() or not parts.given & (days.NAMES_A_DAY | {"from_now"})
        for seconds in _times_of_day(parts, soonest=nearby):
            at = on_the_wall(day, seconds, now.tzinfo)
            if parts.offset:
                at = later_by(at, parts.offset)
            if parts.offset and parts.weekdays and parts.days:
                at = on_the_wall(days.sought(at.date(), parts.weekdays[0], "near", 1), seconds, now.tzinfo)
            yield at


def _days(parts: Parts, now: datetime, region: str) -> Iterator[date]:
    today = now.date()
    if parts.from_now is not None:
        day = later_by(now, parts.from_now).date()
        return iter([days.sought(day, parts.weekdays[0], "near", 1) if parts.weekdays else day])
    if not parts.given & days.NAMES_A_DAY:
        return iter([today - DAY, today, today + DAY])
    if parts.day_shift == 0 and parts.period in (Period.NIGHT, Period.LATE):
        # After midnight, "tonight at two" is still last evening's night.
        return iter([today - DAY, today])
    if parts.day_shift == 0 and parts.period is Period.DAWN and now.hour >= 18:
        return iter([today + DAY])
    if parts.day_shift == 1 and parts.period is Period.MORNING and time() < now.time() < _SMALL_HOURS_END:
        return iter([today, today + DAY])
    return days.candidates(parts, today, region)


def _times_of_day(parts: Parts, soonest: bool) -> list[int]:
    """Seconds after the day's midnight. A bare hour is both of its readings if the soonest is wanted."""
    clock, period = parts.clock, parts.period
    if clock is None:
        return [(period.value if period else _USUAL_HOUR) * HOUR]
    if period:
        hours = [_hour_in(period, clock)]
    elif clock.exact:
        hours = [clock.hour]
    elif soonest:
        hours = [12, 24] if clock.hour == 12 else [clock.hour, clock.hour + 12]
    else:
        hours = [clock.hour + 12 if clock.hour < 7 else clock.hour]
    return [hour * HOUR + clock.minute * 60 + clock.second for hour in hours]


def _hour_in(period: Period, clock: Clock) -> int:
    hour = clock.hour
    if period in (Period.NIGHT, Period.LATE, Period.EVENING):
        if hour < (6 if period is Period.LATE or clock.exact else 4):
            return hour + 24
        return hour + 12 if hour <= 12 and not (clock.exact and hour == 12) else hour
    if period is Period.AFTERNOON or (period is Period.NOON and hour < 6):
        return hour + 12 if hour < 12 else hour
    return 0 if period is Period.DAWN and hour == 12 else hour


def _repeating(phrase: Phrase, blank: Reading, now: datetime, region: str) -> Reading:
    parts = phrase.parts
    assert parts.every
    unit, interval = parts.every
    if unit == "second" and interval < 60:
        return replace(blank, doubt="too_often")
    start = now.date() + (parts.day_shift or 0) * DAY
    if unit == "second" and not phrase.through:
        repeat = Repeat(unit=unit, interval=interval)
        begins = replace(phrase, parts=replace(parts, every=None))
        first = _once(begins, blank, now, region).at if parts.clock else repeat.after(now, region)
    else:
        repeat = _calendar_repeat(phrase, start)
        first = repeat.model_copy(update={"interval": 1}).after(now, region)
    if first is None:
        return replace(blank, doubt="no_such_date")
    until = _last_day(phrase, first, now, region)
    repeat = repeat.model_copy(update={"start": first.date(), "until": until})
    has_clock = bool(parts.clock) or unit == "second"
    return replace(
        blank, at=first, repeat=repeat, has_clock=has_clock, doubt="past" if until and until < first.date() else None
    )


def _last_day(phrase: Phrase, first: datetime, now: datetime, region: str) -> date | None:
    if phrase.parts.lasting:
        return (first + phrase.parts.lasting - timedelta(seconds=1)).date() - _whole_days(phrase.parts.lasting) * DAY
    ends = days.candidates(phrase.until, now.date(), region) if phrase.until else ()
    return next((day for day in ends if day >= now.date()), None)


def _calendar_repeat(phrase: Phrase, start: date) -> Repeat:
    parts = phrase.parts
    assert parts.every
    unit, interval = parts.every
    seconds = _repeat_times(phrase)
    if unit == "second":
        unit, interval = "day", 1
    weekdays = parts.weekdays or ((start.weekday(),) if unit == "week" else ())
    if min(seconds) >= 24 * HOUR:
        # Friday's midnight is Saturday's first moment.
        weekdays = tuple((day + 1) % 7 for day in weekdays)
        seconds = [24 * HOUR - 60] if parts.days or parts.day_kind or parts.festival else seconds
    month_days = tuple(day for each in (parts, *phrase.also) for day in each.days or ())
    if unit in ("month", "year") and not (month_days or parts.nth or parts.festival):
        month_days = (start.day,)
    return Repeat(
        unit=unit, interval=interval, start=start, weekdays=weekdays, days=month_days, nth=parts.nth,
        times=tuple(sorted({time(each // HOUR % 24, each // 60 % 60, each % 60) for each in seconds})),
        month=parts.month or (start.month if unit == "year" and not parts.festival else None),
        day_kind=parts.day_kind, lunar=bool(parts.lunar), festival=parts.festival,
    )  # fmt: skip


def _repeat_times(phrase: Phrase) -> list[int]:
    parts = phrase.parts
    (first,) = _times_of_day(parts, soonest=False)
    if phrase.through and parts.every and parts.every[0] == "second":
        last = next((each for each in _times_of_day(phrase.through, soonest=True) if each > first), first)
        return list(range(first, last + 1, parts.every[1]))
    times = [first]
    for more in (each for each in phrase.also if each.clock or each.period):
        # In 晚上八点和十点 the second hour is in the evening too.
        times += [
            each
            for each in _times_of_day(more, soonest=True)
            if each >= times[-1] or more.period or (more.clock and more.clock.exact)
        ][:1]
    return times
