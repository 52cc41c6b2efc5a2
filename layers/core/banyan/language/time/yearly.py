"""Birthdays and anniversaries, by the solar or the lunar calendar."""

import re
from calendar import monthrange
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from banyan.language.folding import simplified
from banyan.language.numerals import value
from banyan.language.time.calendars import from_lunar
from banyan.language.time.names import month_number
from banyan.language.time.periods import Period, periods

_OCCASION = re.compile(
    r"birthday|\bb-?day\b|anniversary|\b(?:born|(?:I|we) (?:got|were) married|turn(?:s|ed)? \d\d?) on\b"
    r"|生日|生辰|纪念日|周年|忌日|出生|我[们俩]?是?在?[\d年月]+[日号](?:结婚的|结的婚|领的证)",
    re.IGNORECASE,
)
# A party is held once, and not always on the day.
_HELD_ONCE = re.compile(r"birthday (?:party|dinner|present|gift|cake)|生日(?:会|宴|派对|聚|礼物|蛋糕)", re.IGNORECASE)
# What is denied, up to the end of its clause or to what is said in its place.
_DENIED = re.compile(
    r"(?:\b(?:is|was)n['’]?t|\b(?:not|never|no longer)|不是|不在|并非)(?![a-z]| (?:to )?forget)"
    r".*?(?=[,;!，。；！]|\.(?: |$)| but |而?是|$)",
    re.IGNORECASE,
)
_SAYS_LUNAR = re.compile(r"lunar|[农阴旧]历|[正冬腊]月|月[初廿]", re.IGNORECASE)
_LUNAR_DATES = (
    r"(?P<month>\d\d?|十[一二]?|[正冬腊一二三四五六七八九]) ?月 ?初?(?P<day>\d\d?|[廿一二三四五六七八九十]{1,3})",
    r"(?P<day>\d\d?)(?:st|nd|rd|th) (?:day )?of the (?P<month>\d\d?)(?:st|nd|rd|th) (?:lunar )?month",
)
# So that 29 February can be read.
_END_OF_A_LEAP_YEAR = date(2024, 12, 31)


class Yearly(NamedTuple):
    month: int
    day: int
    lunar: bool

    def next_from(self, today: date) -> date:
        """Today or later. In a year that lacks the day, it is the last of its month."""
        return min(day for year in range(today.year - 1, today.year + 2) if (day := self._in(year)) >= today)

    def _in(self, year: int) -> date:
        if self.lunar:
            return from_lunar(year, self.month, self.day)
        return date(year, self.month, min(self.day, monthrange(year, self.month)[1]))


@lru_cache(maxsize=1024)
def yearly_in(text: str) -> Yearly | None:
    """None unless it names such an occasion and exactly one day. "Tomorrow" must be followed by its date."""
    text = _DENIED.sub(" ", simplified(text)).replace("大年初", "正月初").replace("大年三十", "腊月三十")
    if not _OCCASION.search(text) or _HELD_ONCE.search(text):
        return None
    is_lunar = bool(_SAYS_LUNAR.search(text))
    named = {(day.first.month, day.first.day) for day in periods(text, _END_OF_A_LEAP_YEAR) if _is_a_date(day)}
    if is_lunar:
        matches = (match for pattern in _LUNAR_DATES for match in re.finditer(pattern, text))
        named = {(month_number(each["month"]), value(each["day"].replace("廿", "二十"))) for each in matches} or named
    if len(named) != 1:
        return None
    month, day = named.pop()
    return Yearly(month, day, is_lunar) if 1 <= month <= 12 and 1 <= day <= (30 if is_lunar else 31) else None


def _is_a_date(period: Period) -> bool:
    return period.first == period.last and not period.relative
