"""Things that have one value at a time, such as an address. Only these may replace a fact with no model.

A sentence counts only if all of it is understood: whose it is, which attribute, and a value of the right form.
"My dentist is Dr Wu" is one; "my dentist is on holiday" and "my daughter is in college" are not.
"""

import re
from dataclasses import dataclass

from banyan.language import overlap
from banyan.language.folding import simplified
from banyan.language.grounding import others_in, topic

_NAME = r"(?-i:(?:[A-Z][\w'’-]*\.? ?){1,4})"
_TITLED = rf"(?:dr|doctor|mr|mrs|ms|miss)\.? [\w'’-]+(?: {_NAME})?|(?-i:[A-Z][\w'’-]+ )+{_NAME}"
_TITLED += r"|\w{1,3}(?:医生|大夫|老师|律师|先生|女士|阿姨|经理|总)|[老小]\w"
_CODE = r"(?=[\w .#*+()-]*\d)(?:[\w#*+().-]+|[\d #*+().-]+)(?<![了着])"
_MONTH = "(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)"
_DAY = rf"(?!not\b)(?:on )?(?:the )?(?:\d[\d/.-]*|(?=.*\d)[\w ]*\b{_MONTH}[\w ]*)"
_DAY += r"|(?:农历|阴历)?(?:\d{4}年)?\w{1,2} ?月 ?\w{1,3} ?[日号]?"
_PLACE = rf"(?:\d+\w? )?{_NAME}(?:, {_NAME})*|(?!.*[了很不的得着里])[\u3400-\u9fff][\w -]{{1,30}}"

# The slot, what it is called, and what its value looks like. An empty slot is named by the words used.
_ATTRIBUTES = (
    ("address", r"(?:home )?address|[地住]址", _PLACE),
    ("name", r"name|名字", rf"{_NAME}|(?!.*[的了很个])[\u3400-\u9fff]{{2,4}}"),
    ("birthday", r"birthday|生日", _DAY),
    ("email", r"e-?mail(?: address)?|邮箱", r"\S+@\S+"),
    ("phone number", r"(?:phone|mobile|cell)(?: number)?|(?:手机|电话)(?:号码?)?", r"\+?[\d ()-]{5,}"),
    ("dentist", r"dentist|牙医", _TITLED),
    ("doctor", r"doctor|gp|(?:家庭)?医生", _TITLED),
    ("boss", r"boss|manager|老板|上司", _TITLED),
    ("landlord", r"landlord|landlady|房东", _TITLED),
    (
        "",
        r"(?:[\w-]+ ){0,2}(?:password|passcode|code|pin|number|size|parking (?:space|spot|bay))"
        r"|\w{0,6}(?:密码|号码|编号|车牌号?|车位号?|尺码|鞋码)",
        _CODE,
    ),
    ("", r"[\w-]+(?: [\w-]+){0,2}", r"[$£€¥]?\d[\d,.-]{2,}"),
)
_CHANGED = r"\b(?:now|new|changed)\b|现在|[改换]成|的新|搬到"
_SENTENCES = (
    r"(?:now,? )?(?:my|our) (?:(?P<whose>\w+)['’]s )?(?:new )?(?P<what>.+?) (?:is(?: now)?|(?:has )?changed to) "
    r"(?P<value>.+?)(?: now)?",
    r"(?:现在)?我(?P<whose>[^的]{1,3}?)??(?:现在)?的新?(?P<what>.+?)(?:现在)?(?:是|[改换]成了?) ?(?P<value>.+?)了?",
    r"(?:now,? )?(?:I|we|my (?P<whose>\w+)) (?:now )?lives? (?:in|at) (?P<value>.+?)(?: now)?",
    r"(?:现在)?我(?P<whose>.{1,3}?)??(?:现在)?(?:住在|搬到了?)(?P<value>.+?)了?",
)
_RESOLVED_DATE = re.compile(r" \([\d/-]+\)")


@dataclass(frozen=True)
class Attribute:
    slot: str
    is_change: bool
    """It is told as news, so an earlier value no longer holds."""


def attribute_of(text: str) -> Attribute | None:
    plain = _RESOLVED_DATE.sub("", simplified(text)).strip().rstrip(".!。！")
    for sentence in _SENTENCES:
        if (match := re.fullmatch(sentence, plain, re.IGNORECASE)) and (slot := _slot(match)):
            said_around_it = plain[: match.start("value")] + plain[match.end("value") :]
            return Attribute(slot[:60], bool(re.search(_CHANGED, said_around_it, re.IGNORECASE)))
    return None


def slot_of(text: str) -> str | None:
    return attribute.slot if (attribute := attribute_of(text)) else None


def is_value_of(text: str, called: str) -> bool:
    return (slot := slot_of(text)) is not None and overlap.words(slot) == overlap.words(called)


def _slot(match: re.Match[str]) -> str | None:
    whose, what = (match["whose"] or "").lower(), match.groupdict().get("what", "address").lower()
    is_somebody = others_in(f"my {what}") and not topic(what) and what not in ("boss", "老板")
    if is_somebody or (whose and not others_in(f"my {whose}")):
        return None
    for slot, called, value in _ATTRIBUTES:
        if re.fullmatch(called, what) and re.fullmatch(value, match["value"], re.IGNORECASE):
            # Somebody may have two sons, so a second name is no second value.
            return None if whose and slot == "name" else f"{whose}: {slot or what}".removeprefix(": ")
    return None
