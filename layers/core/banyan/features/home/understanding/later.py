"""Tells an order that is not for this moment, which a small model would carry out at once."""

import re
from datetime import datetime

from banyan.language.time.text import normalize

_ORDERS = re.compile(
    r"\b(?:turn|switch|put|dim|set|open|close|shut|(?:un)?lock|start|stop|run|come on|go off)\b|[开关调拉锁]"
)
_STANDING = re.compile(
    r"\b(?:automations?|rules?|routines?|schedule[ds]?|from now on|stop (?:turn|switch|open|clos)ing)\b"
    r"|自动化|规则|定时|[别不]要?再[自开关]|每[天晚次]"
)
_WAITS = re.compile(
    r"\b(?:(?:when(?:ever)?|if|once|unless|as soon as|every time)(?! you\b| possible)|until|later"
    r"|(?:at|after|before|around) (?:sun(?:set|rise|down)|dusk|dawn|dark))\b"
    r"|如果|要是|一旦|只要|的时候|的话|[之以]后|日[落出]|天[黑亮](?:了?就|时|后)|(?<!等)等(?!等|一?下)|待会|过会|一(?![下点些]).{1,8}就"
)
_NOW = re.compile(r"\W*(?:(?:yes|ok|okay|just|right|do it|对|好|就)\W*)*(?:now|现在|马上)(?:\W|please|吧)*")


def is_for_later(said: str, now: datetime, region: str) -> bool:
    """A complaint may tell of times and cases, as in "I can't read when it's this dark". Only an order counts."""
    text = normalize(said)
    if _STANDING.search(text):
        return True
    if not _ORDERS.search(text):
        return False
    from banyan.language.time.reading import read_time

    when = read_time(text, now, region)
    lasts = re.search(r"\bfor (?!a (?:sec|min))[\w ]{1,20}(?:minutes|mins?|hours?)\b|\d分钟|[十五两]分钟|小时", text)
    return bool(
        _WAITS.search(text) or lasts or (when and (when.has_clock or when.repeat or "tomorrow" in text or "明" in text))
    )


def says_now(text: str) -> bool:
    return bool(_NOW.fullmatch(normalize(text)))
