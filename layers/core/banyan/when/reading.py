"""From a sentence to the moment that it names."""

from dataclasses import dataclass, replace
from datetime import datetime
from itertools import islice

from banyan.when import days, moments, phrases, repeating
from banyan.when.folding import fold
from banyan.when.moments import whole_days
from banyan.when.parts import Clock, Doubt, DoubtError
from banyan.when.phrases import Phrase
from banyan.when.repeat import Repeat

MAX_TEXT = 500
_MONTH_FIRST_REGIONS = frozenset({"", "US", "CA", "PH", "CN", "TW", "JP", "KR"})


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
    if phrase.cut_short or (parts.except_on and not parts.every):
        return Reading(None, False, phrase.spans, doubt="vague")
    there = now.astimezone(parts.zone) if parts.zone else now
    relative = bool(parts.from_now or parts.given == {"offset"})
    bare_hour = bool(parts.clock and not (parts.clock.exact or parts.period))
    names_day = bool(parts.given & days.NAMES_A_DAY)
    blank = Reading(None, bool(parts.clock), phrase.spans, relative=relative, names_day=names_day, bare_hour=bare_hour)
    try:
        reading = _repeating(phrase, blank, there, region) if parts.every else _once(phrase, blank, there, region)
    except DoubtError as error:
        return replace(blank, doubt=error.doubt)
    except (ValueError, OverflowError):
        return replace(blank, doubt="no_such_date")
    return replace(reading, at=reading.at.astimezone(now.tzinfo)) if reading.at else reading


def _repeating(phrase: Phrase, blank: Reading, now: datetime, region: str) -> Reading:
    first, repeat = repeating.first_and_repeat(phrase, now, region)
    is_interval = bool(phrase.parts.every and phrase.parts.every[0] == "second")
    return replace(blank, at=first, repeat=repeat, has_clock=blank.has_clock or is_interval)


def _once(phrase: Phrase, blank: Reading, now: datetime, region: str) -> Reading:
    parts = phrase.parts
    if (
        parts.offset
        and not parts.given & (days.NAMES_A_DAY | {"from_now"})
        and (not parts.clock or whole_days(parts.offset))
    ):
        parts = replace(parts, from_now=parts.offset, offset=None)
    if parts.same_time:
        day_shift = parts.day_shift or (None if parts.weekdays else 0)
        parts = replace(parts, clock=Clock(now.hour, now.minute, exact=True), day_shift=day_shift)
    if parts.from_now and parts.day_shift == 0:
        parts = replace(parts, day_shift=None)
    meant = list(islice(moments.candidates(parts, now, region), 80))
    timed = bool(parts.clock or parts.period or parts.from_now)
    future = [at for at in meant if (at.timestamp() > now.timestamp() if timed else at.date() >= now.date())]
    if not future:
        return replace(blank, doubt="past" if meant else "no_such_date")
    at, doubt = future[0], _doubt(replace(phrase, parts=parts), future[0], now)
    if parts.weekdays and parts.days and not parts.offset and at.weekday() not in parts.weekdays:
        within_reach = future[: 2 if parts.month else 12]
        at = next((each for each in within_reach if each.weekday() in parts.weekdays), at)
        doubt = "weekday_mismatch"
    exact = parts.clock is not None or (parts.from_now is not None and not whole_days(parts.from_now))
    return replace(blank, at=at, has_clock=exact, doubt=doubt)


def _doubt(phrase: Phrase, at: datetime, now: datetime) -> Doubt | None:
    parts = phrase.parts
    if phrase.also or len(parts.weekdays or ()) > 1:
        return "several"
    whole_period = parts.given & days.NAMES_A_DAY and parts.given & days.NAMES_A_DAY <= {"week_shift", "month_shift"}
    today_sometime = at.date() == now.date() and not (parts.clock or parts.period or parts.from_now)
    return "vague" if whole_period or today_sometime else None
