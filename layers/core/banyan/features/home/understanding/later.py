"""Tells an order that is not for this moment, which a small model would carry out at once."""

import re
from datetime import datetime

from banyan.language.time.text import normalize

_ORDERS = re.compile(
    r"\b(?:(?:turn|switch|open)(?:ing)?|put|dim|set|close|shut|(?:un)?lock|start|stop|kill|cut|run|comes? on"
    r"|go(?:es)? off)\b|[开关调拉锁]"
)
_STANDING = re.compile(
    r"\b(?:automations?|rules?|routines?|schedule[ds]?|from now on|stop (?:turn|switch|open|clos)ing)\b"
    r"|自动化|规则|定时|[别不]要?再[自开关]|每[天晚次]"
)
_WAITS = re.compile(
    r"\b(?:(?:when(?:ever)?|if|once|unless|as soon as|every time)(?! you\b| possible)|until|later"
    r"|(?:at|after|before|around) (?:sun(?:set|rise|down)|dusk|dawn|dark))\b"
    r"|如果|要是|一旦|只要|的时候|的话|[之以]后|日[落出]|天[黑亮]了?[时后再]"
    r"|(?<!等)等(?!等|一?下)|待会|过会|完.{0,4}再"
    r"|\w[^\W那这我你们](?<!现在|马上|立刻)就(?![是行好可])"
)
# Also those too vague to be read as a time. "For a minute" means only "briefly".
_TIMES = re.compile(
    r"\b(?:minutes|mins|hours?|midnight|noon|tomorrow|at night|in the morning|bedtime|no longer|any ?more)\b"
    r"|分钟|小时|钟头|明[天早晚]|半夜|睡前|晚一?点|稍后"
)
# Reasons that only sound like times: how long it has been so, and that it has served its purpose.
_REASONS = re.compile(
    r"(?:^|[,.;!]|\bbecause) ?(?:it|they|i|we|the \w+(?: \w+)?)(?: has| have|'s|'ve) (?:been|run)\b"
    r"(?: \w+){0,2} for (?:\w+ ){0,3}?(?:minutes|mins|hours?)\b"
    r"|\b(?:need|using) (?:it|them) any ?more\b|\bno longer need (?:it|them)\b"
    r"|了[\d半一二两三四五六七八九十好几个多]+(?:分钟|小时|钟头)了(?=\W|$)"
)
_ROUGHLY = re.compile(r"\b(?:like|about|around|roughly|maybe) | or so\b")
_NOW = re.compile(r"\W*(?:(?:yes|ok|okay|just|right|do it|对|好|就)\W*)*(?:now|现在|马上)(?:\W|please|吧)*")


def is_for_later(said: str, now: datetime, region: str) -> bool:
    """A complaint may tell of times and cases, as in "I can't read when it's this dark". "In an hour" always counts."""
    text = _REASONS.sub(" ", normalize(said))
    if _STANDING.search(text):
        return True
    from banyan.language.time.reading import read_time

    when = read_time(_ROUGHLY.sub("", text), now, region)
    if not _ORDERS.search(text):
        return bool(when and when.relative)
    return bool(_WAITS.search(text) or _TIMES.search(text) or (when and (when.has_clock or when.repeat)))


def says_now(text: str) -> bool:
    return bool(_NOW.fullmatch(normalize(text)))
