"""What can be told about a fact from its words alone."""

import re
from datetime import date

from banyan.features.memory.models import MAX_FACT, FactKind
from banyan.language import overlap
from banyan.language.folding import simplified
from banyan.language.time.periods import with_dates_resolved
from banyan.language.time.yearly import yearly_in

_VITAL = re.compile(
    r"allerg|anaphyla|intoleran|diabet|asthma|epilep|pacemaker|co?eliac|insulin|warfarin|blood (?:type|thinner)"
    r"|过敏|不耐受|糖尿病|哮喘|癫痫|高血压|心脏病|起搏器|胰岛素|血型|忌口",
    re.IGNORECASE,
)
_KINDS: dict[FactKind, re.Pattern[str]] = {
    "health": _VITAL,
    "date": re.compile(r"birthday|anniversary|生日|纪念日", re.IGNORECASE),
    "identity": re.compile(r"\bmy name\b|\bcall me\b|\bI (?:live|work)\b|我叫|叫我|我的名字|我住在", re.IGNORECASE),
    "preference": re.compile(r"\b(?:likes?|loves?|hates?|prefers?|favou?rite)\b|喜欢|讨厌|爱[吃喝看听]", re.IGNORECASE),
}
_TURNS_THE_MEANING = re.compile(
    r"\b(?:not|no|never|cannot|used to|he|she|his|her|they|off|out|from|\d+)\b|n['’]t\b|[不没无别他她]|以前|\d+",
    re.IGNORECASE,
)
_RESOLVED_DATE = re.compile(r" \([\d/-]{10,}\)")
_DEGREE = re.compile(r"\b(?:quite|severely|seriously|extremely|absolutely)\b|严重|非常|特别|十分", re.IGNORECASE)
# Of a longer sentence's words, the share that a shorter one must have to say the same.
_LEAST_SHARED = 0.7


def dated(text: str, said_on: date) -> str:
    resolved = with_dates_resolved(text, said_on)
    return resolved if len(resolved) <= MAX_FACT else text


def undated(text: str) -> str:
    return _RESOLVED_DATE.sub("", text)


def is_vital(text: str) -> bool:
    return bool(_VITAL.search(simplified(text)))


def vital_words(text: str) -> set[str]:
    return set(_VITAL.findall(simplified(text).lower()))


def kind_of(text: str) -> FactKind:
    if yearly_in(text):
        return "date"
    return next((kind for kind, pattern in _KINDS.items() if pattern.search(simplified(text))), "note")


def say_the_same(first: str, second: str) -> bool:
    """One has the other's words, and at most a few more at the end. Vectors cannot tell "likes" from "dislikes"."""
    first, second = (_DEGREE.sub("", simplified(text)) for text in (first, second))
    shorter, longer = sorted((overlap.words(first), overlap.words(second)), key=len)
    if not shorter:
        return first == second
    # A word anywhere else may make it about someone else: "my wife's mother is allergic".
    alike = len(shorter) >= _LEAST_SHARED * len(longer) and longer[: len(shorter)] == shorter
    return alike and turns_of(first) == turns_of(second)


def turns_of(text: str) -> list[str]:
    """Its negations, numbers and other small words that change what it means. "Cannot" and "n't" count as "not"."""
    return ["not" if word.endswith("t") else word for word in _TURNS_THE_MEANING.findall(text.lower())]
