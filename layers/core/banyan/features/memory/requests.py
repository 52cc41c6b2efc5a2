"""Reads "remember that…", "forget…" and "that's wrong". Whatever might mean something else is left to the model."""

import re
from dataclasses import dataclass
from typing import Literal

from banyan.features.memory.models import MAX_FACT

Action = Literal["remember", "forget", "forget_if_known", "forget_last", "forget_all", "deny", "correct"]


@dataclass(frozen=True)
class Request:
    action: Action
    text: str = ""


_CUE = re.compile(
    r"remember|forget|in mind|note|wrong|not |n['’]t |incorrect|never|[记忘错]|不[对是]|没", re.IGNORECASE
)
_PLEASE = r"(?:(?:hey|oh|ok|okay|also|and|actually|please|just)[, ]+)*"
_ASKING = r"(?:(?:can|could|would|will) you (?:please )?|I (?:want|need) you to )?"
_QING = r"(?:对了|还有|另外|那)?[，, ]*"
_POLITE = r"(?:请你?|麻烦你?|帮我|替我|给我|你要|你得|你帮我){1,3}"
_CLAUSE = r"(?:I|my|we|our|he|she|his|her|they|their|the|there|it|you|(?-i:[A-Z])\w*)\b.* .+"
_ABOUT = r"(?:关于)?(?P<text>[^，,]+?)(?:的事情?|这件事|这回事)?"
_WRONG_EN = (
    r"(?:(?:no|nope|actually|wait|sorry)[,.! ]+)*"
    r"(?:(?:that|this)(?:['’]s| is) (?:wrong|incorrect|not (?:right|true|correct))"
    r"|that isn['’]t (?:right|true|correct)"
    r"|you(?:['’]ve| have)? (?:got|remembered|remember) (?:that|it) wrong|I never said that)"
)
_WRONG_ZH = (
    r"(?:(?:不对|不是|不|错了)[，, ]*){0,3}"
    r"(?:你?[记说弄搞]错[了啦]|[这那]?不对[啊吧呀]?|不是[这那]样的?|我没[这那]么?说过?)"
)

_PATTERNS: tuple[tuple[Action, str], ...] = (
    ("forget_all", rf"{_PLEASE}{_ASKING}forget (?:everything|all)(?: you know)? about me"),
    ("forget_all", rf"{_QING}(?:{_POLITE})?忘[掉记](?:关于)?我的(?:一切|所有事情?|全部)吧?"),
    ("forget_last", rf"{_PLEASE}{_ASKING}forget (?:what I just (?:said|told you)|(?:that )?I (?:just )?said that)"),
    ("forget_last", rf"{_QING}(?:{_POLITE})?(?:忘[掉记]我?刚[才刚]?说的话?|把我?刚[才刚]?说的话?忘[掉了])吧?"),
    (
        "remember",
        rf"{_PLEASE}(?:{_ASKING}remember|keep in mind|make a note|(?:don['’]t|do not) forget) that (?P<text>{_CLAUSE})",
    ),
    ("remember", rf"{_PLEASE}remember(?: this)?(?::\s*(?P<text>.+)|,? (?P<clause>(?:I|my)\b.* .+))"),
    ("remember", rf"{_QING}(?:{_POLITE})?记(?:住|一下|下来)[哦啊]?[，,：:\s]+(?P<text>.{{3,}})"),
    ("remember", rf"{_QING}(?:{_POLITE}记(?:住|一下)|记(?:住|一下)(?=[我咱]))(?![了啦])(?P<text>.{{3,}})"),
    ("forget", rf"{_PLEASE}{_ASKING}forget (?:that (?P<clause>{_CLAUSE})|(?:about )?(?P<text>my [^,]+))"),
    (
        "forget",
        rf"{_PLEASE}{_ASKING}forget (?:what|everything|anything)"
        r"(?: I(?:['’]ve)? (?:said|told you)| you know)? about (?P<text>[^,]+)",
    ),
    ("forget_if_known", rf"{_PLEASE}{_ASKING}forget (?:about )?(?P<text>[^,]+)"),
    ("forget", rf"{_QING}(?:{_POLITE}忘[掉记了]|忘掉(?=我|关于)){_ABOUT}吧?"),
    ("forget", rf"{_QING}(?:{_POLITE})?把(?=我|关于){_ABOUT}(?:忘掉吧?|忘[了记]吧)"),
    ("forget_if_known", rf"{_QING}(?:忘掉|忘[了记](?=.*吧$)){_ABOUT}吧?"),
    ("deny", f"{_WRONG_EN}|{_WRONG_ZH}"),
    ("correct", rf"(?:{_WRONG_EN}|{_WRONG_ZH})[,.!，。！ ].+"),
)
_NOT_A_STATEMENT = re.compile(r"[?？]|[吗么没]$|了吧$|提醒|\bremind\b", re.IGNORECASE)
_POLITE_QUESTION = re.compile(rf"{_PLEASE}(?:can|could|would|will) you\b", re.IGNORECASE)


def read_request(message: str) -> Request | None:
    if len(message) > MAX_FACT or not _CUE.search(message):
        return None
    message = message.strip().rstrip(".!。！~ " + "?" * bool(_POLITE_QUESTION.match(message)))
    for action, pattern in _PATTERNS:
        if match := re.fullmatch(pattern, message, re.IGNORECASE | re.DOTALL):
            text = next((part for part in match.groupdict().values() if part), "").strip()
            if action in ("deny", "correct") or not _NOT_A_STATEMENT.search(text):
                return Request(action, text)
            return None
    return None
