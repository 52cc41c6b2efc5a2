"""The days that a question about one's own past asks for: "what did I tell you on Tuesday?", 总结一下我的十二月."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from itertools import pairwise

from banyan.language.folding import simplified
from banyan.language.numerals import EN_ONES, value
from banyan.language.time.calendars import festival
from banyan.language.time.names import MONTHS, WEEKDAYS, ZH_WEEK, weekday_number
from banyan.language.time.periods import Days, Period, periods

_LONGEST_QUESTION = 300
_RECAP = re.compile(
    r"\b(?:sum(?:mari[sz]e| up|mary of)|recap|look(?:ing)? back (?:on|at|over)|go over|review) (?:\w+ ){0,2}?"
    r"(?:my|our|I|we|last|past|yesterday|today)\b"
    rf"|\btell me about (?:my|our) (?:week|weekend|month|year|{'|'.join(MONTHS)})\b"
    r"|(?:总结|回顾|概括|复盘)(?:一?下)?(?:我|咱|[这上昨今去最本过]|\w{1,2}月)",
    re.IGNORECASE,
)
_ASKS_OF_THE_PAST = re.compile(
    r"(?:^|\b(?:what|how|where|who|when|which)\b[^.?!]*?)"
    r"\b(?:(?:did|have|has|had|was|were) (?:I|we|my)|did you (?:say|tell))\b"
    r"|\b(?:what|anything) (?:I|we) (?:said|told|did|talked|mentioned|was|were)\b"
    r"|\bwhat(?:'s| has)? happened\b(?! to (?!me|us|my|our)| in \d{3})|\bhow's my \w+ been\b"
    r"|干[嘛啥]了|去哪[儿里]?了|忙了?些?(?:什么|啥)了|(?:我|咱)\w{0,6}在忙些?(?:什么|啥)|(?:是不是|有没有)\w{0,3}[说提聊]过"
    r"|(?:说|讲|聊|谈|做|干|吃|去|发生|告诉|提)[你我到起]?[了过]+[些啥的]?(?:什么|啥|哪|几|多少)|过得(?:怎么样|如何|咋样)",
    re.IGNORECASE,
)
# With days that are over, these ask about the past even though nothing marks the tense.
_ASKS_ABOUT_SELF = re.compile(r"(?:我|咱|聊).*(?:什么|啥|哪|怎么样|多少|来着)")
_DAYS_IN = {"day": 1, "天": 1, "week": 7, "fortnight": 14, "周": 7, "星期": 7, "礼拜": 7, "month": 30, "月": 30}
_SOME = {"few": 4, "couple of": 2, "几": 4}
_LATELY = (
    rf"\b(?:the|these) (?:last|past) (?:(?P<count>\d\d?|{EN_ONES}|ten|few|couple of) )?"
    r"(?P<unit>day|week|fortnight|month)s?\b",
    rf"(?:最近|过去|这|近)的?(?P<count>\d\d?|[一二两三四五六七八九十]{{1,3}}|几)个?(?P<unit>天|{ZH_WEEK}|月)",
)
_WEEKDAY = rf"\b(?P<en>{'|'.join(WEEKDAYS)})\b|{ZH_WEEK}(?P<zh>[一二三四五六日天])"
_MONTH = rf"(?:{'|'.join(name[:3] for name in MONTHS)})[a-z]*"
_UP_TO = r" ?(?:to|and|until|till|through|[-–~到至]) ?"
_DAY = r"(?:the )?\d\d?(?:st|nd|rd|th)?\b"
_ZH_NUMBER = r"[\d一二三四五六七八九十]{1,3}"
# `periods` reads a month by its name only after "in" and the like, and a day only with its month.
_SHORT_FORMS = (
    (rf"\b(?:my|our|was|up) (?=(?:{'|'.join(MONTHS)})\b)", "in "),
    (r"\b(?:my|our) day(?=\W*$)", "today"),
    (r"\b(?:my|our) (week|month|year)\b(?! (?:in|at|off)\b)", r"this \1"),
    (rf"\b({_DAY})({_UP_TO}{_DAY} (?:of )?({_MONTH}))", r"\1 \3\2"),
    (rf"\b(({_MONTH}) {_DAY}{_UP_TO})({_DAY})(?! (?:of )?{_MONTH})", r"\1\2 \3"),
    (rf"(({_ZH_NUMBER}月){_ZH_NUMBER})[日号]?({_UP_TO})({_ZH_NUMBER}[日号])", r"\1日\3\2\4"),
)
_SINCE = r"\bsince\b|以来|到现在"
_THE_WEEKEND = r"\b(?:the|my|our) weekend\b|周末"
_OF_LATE, _RECENTLY = r"\b(?:up to|doing|about|told you|said) (?:lately|recently)\b|最近\w{0,4}[忙干聊]", timedelta(14)


def days_looked_back_on(text: str, today: date, region: str = "") -> Days | None:
    """None unless the text asks about the speaker's past, and names days that have begun."""
    text = simplified(text[-_LONGEST_QUESTION:]).replace("’", "'").strip()
    is_past = _RECAP.search(text) or _ASKS_OF_THE_PAST.search(text)
    if not (is_past or _ASKS_ABOUT_SELF.search(text)):
        return None
    if is_past and (days := _lately(text, today)):
        return days
    for words, written_out in _SHORT_FORMS:
        text = re.sub(words, written_out, text, flags=re.IGNORECASE)
    if named := periods(text, today):
        days = _range(text, named, today) or _narrowest(named)
    else:
        days = _unnumbered(text.lower(), today, region) if is_past else None
    if not days or days[0] > today or (days[1] >= today and not is_past):
        return None
    return days[0], today if re.search(_SINCE, text, re.IGNORECASE) else min(days[1], today)


def _narrowest(named: Sequence[Period]) -> Days:
    return min(((each.first, each.last) for each in named), key=lambda days: days[1] - days[0])


def _range(text: str, named: Sequence[Period], today: date) -> Days | None:
    for start, end in pairwise(named):
        if re.fullmatch(_UP_TO, text[start.span[1] : end.span[0]], re.IGNORECASE):
            # An end that is still to come has been read as last year's.
            return (start.first, today) if end.yearless and end.last < start.first else _both(start, end)
    return None


def _both(start: Period, end: Period) -> Days:
    return min(start.first, end.first), max(start.last, end.last)


def _unnumbered(text: str, today: date, region: str) -> Days | None:
    """What `periods` leaves alone, because only a question about the past shows which one is meant."""
    if re.search(_THE_WEEKEND, text):
        saturday = today - timedelta((today.weekday() - 5) % 7)
        return saturday, saturday + timedelta(1)
    if "the other day" in text:
        return today - timedelta(7), today - timedelta(1)
    if re.search(_OF_LATE, text):
        return today - _RECENTLY, today
    return _latest_festival(text, today, region) or _latest_weekdays(text, today)


def _latest_festival(text: str, today: date, region: str) -> Days | None:
    # Loading these rules takes longer than a turn, and few messages come this far.
    from banyan.language.time import chinese
    from banyan.language.time.english import festivals

    names = festivals.FESTIVALS if text.isascii() else chinese.FESTIVALS
    matches = ((re.search(rf"(?<![a-z])(?:{words})(?![a-z])", text), name) for name, words in names.items())
    if not (found := [(len(match[0]), name) for match, name in matches if match]):
        return None
    _, name = max(found)
    try:
        day = max(day for year in (today.year - 1, today.year) if (day := festival(name, year, region)) <= today)
    except ValueError:  # beyond the years that are known
        return None
    return day, day


def _lately(text: str, today: date) -> Days | None:
    for pattern in _LATELY:
        if match := re.search(pattern, text.lower()):
            count = (_SOME.get(match["count"]) or value(match["count"])) if match["count"] else 1
            return today - timedelta(count * _DAYS_IN[match["unit"]]), today
    return None


def _latest_weekdays(text: str, today: date) -> Days | None:
    """From the first that is named to the last."""
    if not (named := [weekday_number(match["en"] or match["zh"]) for match in re.finditer(_WEEKDAY, text)]):
        return None
    first = today - timedelta((today.weekday() - named[0] - 1) % 7 + 1)
    return first, first + timedelta((named[-1] - named[0]) % 7)
