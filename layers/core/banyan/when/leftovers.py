"""Words beside a time that look like more of it. Asking is better than setting the part that was understood."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from banyan.when.numerals import EN, EN_ORDINAL

_UNIT = r"(?:min(?:ute)?|h(?:ou)?r|day|week|month|year)s?"
_JOINS = r"(?:[ ,]|\b(?:at|on|of|the|in|by|around|about)\b|@){0,6}"
_BEFORE = re.compile(
    rf"\b(?:{_UNIT} (?:after|before|from|of|to|till?|past|prior to)|(?:eve|end|start|beginning) of) (?:the )?$"
    r"|\b(?:orthodox|islamic|jewish|hindu|persian|tamil|thai|super bowl|previous|not) $"
    rf"|\d[:/\\.-]$|\d:\d\d{_JOINS}$|\b{EN} and (?:a )?$"
    r"|[\d一二三四五六七八九十](?:[年月]的?|[点时])$|[今明后]天的$",
    re.ASCII,
)
_AFTER = re.compile(
    r" (?:after|before) (?:next|last|this one)\b| (?:c[sd]t|ist|ae[sd]t)\b"
    rf"|[:/\\.+-]\d| or {EN}\b|{_JOINS}\d+(?::\d\d| ?[ap]\.?m\b)|[ ,]+(?:of )?(?:{EN}|{EN_ORDINAL})[.!?]?$"
    r"|的?[前后]的?第?[\d一二两三四五六七八九十]+个?[天周月]|\d+[点时:]",
    re.ASCII,
)
_TIMES_A_DAY = re.compile(r"(?:twice|times) (?:a day|daily|every day)|[每一][天日].{0,6}[两三四2-9]次")
_NEIGHBOUR_BEFORE = re.compile(rf"(?<!\w)(\w{{6,12}})(?: \d\d?)?{_JOINS}$", re.ASCII)
_NEIGHBOUR_AFTER = re.compile(rf"{_JOINS}(\w{{6,12}})\b", re.ASCII)
_OFTEN_MISSPELT = "tomorrow tonight monday tuesday wednesday thursday friday saturday sunday january february"


def are_beside(text: str, spans: Sequence[tuple[int, int]]) -> bool:
    """`text` is folded, and `spans` are what was read of it."""
    for start, end in spans:
        text = text[:start] + "\0" * (end - start) + text[end:]
    return any(_runs_on(text, start, end) for start, end in spans)


def _runs_on(text: str, start: int, end: int) -> bool:
    if _BEFORE.search(text, 0, start) or _AFTER.match(text, end):
        return True
    neighbours = (_NEIGHBOUR_BEFORE.search(text, 0, start), _NEIGHBOUR_AFTER.match(text, end))
    return any(_is_misspelt(match[1]) for match in neighbours if match)


def _is_misspelt(word: str) -> bool:
    known = _OFTEN_MISSPELT.split()
    return word not in known and bool(get_close_matches(word, known, cutoff=0.8))


def count_times_a_day(text: str) -> bool:
    """A phrase such as "twice a day" needs each of its times."""
    return bool(_TIMES_A_DAY.search(text))
