"""What a sentence asks of reminders, with no model. Whatever is not plainly one of these is left to the model."""

import re
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from banyan.features.reminders.models import Kind
from banyan.features.reminders.phrasings import POLITE, SET, form
from banyan.when.folding import fold, without

if TYPE_CHECKING:
    from banyan.when.reading import Reading

MAX_COMMAND = 300
DEFAULT_SNOOZE = timedelta(minutes=10)


@dataclass(frozen=True)
class Create:
    kind: Kind
    text: str
    when: "Reading | None"
    needs_ack: bool = False


@dataclass(frozen=True)
class Which:
    """How the person pointed at reminders that exist."""

    words: str = ""
    kind: Kind | None = None
    when: "Reading | None" = None
    every: bool = False


@dataclass(frozen=True)
class Show:
    which: Which


@dataclass(frozen=True)
class TimeLeft:
    pass


@dataclass(frozen=True)
class CancelLast:
    """A bare "cancel that", which is about a reminder only if one was just read back."""


@dataclass(frozen=True)
class Cancel:
    which: Which
    silences: bool = False
    """As in "turn off the alarm", which ends the ringing if there is any, and not tomorrow's alarm."""


@dataclass(frozen=True)
class Move:
    which: Which
    to: str
    """Read once the reminder is known: "to 4" means four on that reminder's day."""
    named: bool = True
    """False for "make it 4", which is about a reminder only if one was just set."""


@dataclass(frozen=True)
class Snooze:
    delay: timedelta


@dataclass(frozen=True)
class Complete:
    which: Which
    medicine: bool = False
    explicit: bool = False
    """It names the medicine, so it cannot be the answer to something else."""


@dataclass(frozen=True)
class AskTaken:
    yesterday: bool


@dataclass(frozen=True)
class PauseCheckIn:
    paused: bool
    days: int | None = None


Command = Create | Show | TimeLeft | Cancel | CancelLast | Move | Snooze | Complete | AskTaken | PauseCheckIn

_GATE = re.compile(
    "提醒|[叫喊]醒?我|通知我|告诉我|别忘|别让我忘|闹[钟铃]|[计定]时|药|吃[了过]|[好完到]了|搞定|完成|平安"
    "|改[到成为]|推迟|[稍等待过]会|稍后"
    "|remind|timer|alarm|wake|forget|snooze|pill|med|tablet|done|took|taken|finished|check.?in"
    "|(?:ping|alert|notify|tell|nudge) me"
    "|make (?:it|that)|(?:change|move) (?:it|that)|countdown|(?:cancel|delete|scratch) (?:it|that)|取消"
)
_DEVICE_VERB = re.compile(
    r"开(?![会心始车学玩发])|关(?![于心系注键])|[调拉锁]|\b(?:turn|switch|dim|lock|close|open|shut|set)\b", re.ASCII
)
_LATER = re.compile(r"[\d点半后每晚早午]|\b(?:in|at|every|tonight|tomorrow|after)\b", re.ASCII)
# Matched where the time ends: "to call Dad at 6 and switch off the fan" is two requests, "at 6 to wash and dry" one.
_ANOTHER_REQUEST = re.compile(
    r",? and (?:(?:also|then) )?(?:turn|switch|dim|set|remind|wake|cancel|tell me|what)\b"
    r"|.*(?:[,.;] (?:and )?also\b|[,;。] ?(?:顺便|另外|再把|然后把))",
    re.ASCII,
)
MEDICINE = re.compile(
    r"[吃服用喝上滴].{0,6}[药藥]|胰[岛島]素"
    r"|\b(?:pills?|meds|medicines?|medications?|tablets?|insulin)\b",
    re.IGNORECASE | re.ASCII,
)

_QUESTION = re.compile(r"^(?:what|who|why|how|where|when|which|if|whether|again)\b|什么|怎么|为啥|是谁|哪|^[的了过]")
_FILLERS = re.compile(
    r"\b(?:all|every|of|my|the|that|this|last|for|please|it)\b|所有|全部?|都|我的?|那个|这个|刚才|刚刚|一下|的|把",
    re.ASCII,
)


def understand(text: str, now: datetime, region: str) -> Command | None:
    """`now` is in the person's zone. A Create of kind "action" is only a guess, until the home recognises its text."""
    if len(text) > MAX_COMMAND:
        return None
    text = text.strip()
    folded = fold(text)
    asked = _GATE.search(folded)
    if not asked and not (_DEVICE_VERB.search(folded) and _LATER.search(folded)):
        return None
    from banyan.when.reading import read_time

    if asked and (command := _about_existing(folded, now, region) or _about_care(folded) or _timer(text, now)):
        return command
    when = read_time(text, now, region)
    if asked and when and _ANOTHER_REQUEST.match(folded, max(end for _, end in when.spans)):
        return None
    rest = without(text, when.spans) if when else text
    if asked and (command := _show(fold(rest), when) or _create(rest, when)):
        return command
    return (
        Create("action", rest.strip(" ,，"), when)
        if when and when.at and when.has_clock and _DEVICE_VERB.search(fold(rest))
        else None
    )


def _said(match: re.Match[str], *names: str) -> str:
    found = match.groupdict()
    return " ".join(found[name] for name in names if found.get(name)).strip()


def _kind(noun: str) -> Kind | None:
    return (
        "alarm" if re.match("闹|alarm", noun) else "timer" if re.match("倒计时|计时|定时器|timer|count", noun) else None
    )


def _which(match: re.Match[str], now: datetime, region: str) -> Which:
    from banyan.when.reading import read_time

    words = _said(match, "a", "b")
    when = read_time(words, now, region)
    every = bool(re.search(r"\ball\b|所有|全部?|都|清空", match[0]))
    words = _FILLERS.sub(" ", without(words, when.spans) if when else words)
    return Which(" ".join(words.split()), _kind(_said(match, "noun")), when, every)


def _about_existing(folded: str, now: datetime, region: str) -> Command | None:
    for name in ("cancel", "cancel_after", "enough"):
        if (match := form(name).fullmatch(folded)) and not re.search(
            "提醒我|remind me|不要|别|怎么|如何|[吗没]", _said(match, "a")
        ):
            which = _which(match, now, region)
            is_off = bool(re.search("stop|turn off|关|停", folded))
            return Cancel(which, silences=is_off and bool(which.kind) and not (which.when or which.every))
    for name in ("move", "move_last"):
        if (match := form(name).fullmatch(folded)) and re.search(
            r"\b(?:move|change|resch|push|postp|shift|make (?:it|that))|[改换挪调迟前后][到成为至]", folded
        ):
            return Move(_which(match, now, region), match["to"].strip(), named=name == "move")
    if match := form("snooze").fullmatch(folded):
        words = _said(match, "a", "b", "c", "d")
        delay = duration(words) if re.sub("稍后|[等待过]一?会儿?|晚点", "", words) else DEFAULT_SNOOZE
        return Snooze(delay) if delay else None
    if match := form("complete").fullmatch(folded):
        return Complete(_which(match, now, region))
    if form("cancel_last").fullmatch(folded):
        return CancelLast()
    return TimeLeft() if form("left").fullmatch(folded) else None


def _about_care(folded: str) -> Command | None:
    if form("taken?").fullmatch(folded) and not re.search("[你他她妈爸爷奶]|提醒|问", folded):
        return AskTaken(bool(re.search("昨|yesterday|last night", folded)))
    if not re.search("[?吗]", folded):
        if form("taken").fullmatch(folded):
            return Complete(Which(), medicine=True, explicit=True)
        if form("done").fullmatch(folded):
            return Complete(Which(), medicine=bool(re.search("吃|took|taken", folded)))
    if match := form("pause").fullmatch(folded):
        words = _said(match, "a", "b")
        length = duration(words)
        return PauseCheckIn(True, max(length.days, 1) if length else None) if length or not words else None
    return PauseCheckIn(False) if form("resume").fullmatch(folded) else None


def _find_duration(words: str) -> tuple[timedelta, str] | None:
    """A length of time, and the words that are left."""
    from banyan.when import chinese, english

    for pattern, span in ((chinese.SPAN, chinese.span), (rf"\b{english.SPAN}", english.span)):
        if match := re.search(pattern, words, re.ASCII):
            try:
                found = span(match[0])
            except ValueError:
                return None
            days = found.days + 30 * found.months + 365 * found.years
            length = timedelta(days=min(days, 3660), hours=found.hours, minutes=found.minutes, seconds=found.seconds)
            return length, f"{words[: match.start()]} {words[match.end() :]}".strip()
    return None


def duration(words: str) -> timedelta | None:
    """The length of time that the words are, and nothing more."""
    found = _find_duration(words)
    return found[0] if found and re.fullmatch("(?:in|for|another|[过等再之以后 ])*", found[1]) else None


def _timer(text: str, now: datetime) -> Create | None:
    alarm = form("alarm_in").fullmatch(fold(text))
    match = form("timer").fullmatch(fold(text)) or alarm
    found = _find_duration(_said(match, "a", "b")) if match else None
    if not found or not found[0] or (match is alarm and found[1]):
        return None
    from banyan.when.reading import Reading

    label = " ".join(re.sub(r"\b(?:for|the|an?|to|called|named)\b|[,的后]|提醒我", " ", found[1]).split())
    if len(label.split()) > 3 or len(label) > 24 or re.search(r"\b(?:i|was|my|is)\b|[我了开关]", label):
        return None
    at = datetime.fromtimestamp(now.timestamp() + found[0].total_seconds(), now.tzinfo)
    return Create("alarm" if match is alarm else "timer", label, Reading(at, True, (), relative=True))


def _show(rest: str, when: "Reading | None") -> Show | None:
    match = form("show").fullmatch(rest)
    return Show(Which(kind=_kind(_said(match, "noun", "noun2", "noun3")), when=when)) if match else None


def _create(rest: str, when: "Reading | None") -> Create | None:
    folded = fold(rest)
    match = form("alarm").fullmatch(folded)
    if match and ((when and not match["text"]) or re.match(rf"{POLITE}{SET}", folded)):
        # Nobody wants to be woken at a guess.
        when = replace(when, doubt=when.doubt or "vague") if when and not when.has_clock else when
        return Create("alarm", _original(rest, match, "text"), when)
    match = form("create").fullmatch(folded) or form("create_after").fullmatch(folded)
    if not match:
        return None
    text = _original(rest, match, "text") or _original(rest, match, "b")
    if re.search("提醒我了", folded) or (_QUESTION.search(fold(text)) and not (when and when.has_clock)):
        return None
    if not text and when and not when.has_clock:
        return None
    # With no time, "remind me of home" and 叫我小王 are not requests for a reminder.
    if not when and not re.search("remind me to |forget to |reminder|提醒", folded):
        return None
    if re.search(r"提醒我|remind me|^(?:when|if)\b|如果|的时候", fold(text)) and (
        not when or "提醒我" in text or "remind me" in text
    ):
        return None
    return Create("reminder", text, when, needs_ack=bool(MEDICINE.search(text)))


def _original(text: str, match: re.Match[str], name: str) -> str:
    return text[slice(*match.span(name))].strip(" ,，.。:：") if match.groupdict().get(name) else ""
