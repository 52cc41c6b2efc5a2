"""What a sentence asks of reminders, with no model. Whatever is not plainly one of these is left to the model."""

import re
from dataclasses import replace
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from banyan.features.reminders.matching import Which, which_of
from banyan.features.reminders.models import Kind
from banyan.features.reminders.understanding.meaning import (
    AskTaken,
    Cancel,
    CancelLast,
    Command,
    Complete,
    Create,
    Move,
    PauseCheckIn,
    Shift,
    Show,
    Snooze,
    TimeLeft,
    Unskip,
)
from banyan.features.reminders.understanding.phrasings import POLITE, SET, form
from banyan.language.time.text import normalize, without

if TYPE_CHECKING:
    from banyan.language.time.reading import Reading

MAX_COMMAND = 300
DEFAULT_SNOOZE = timedelta(minutes=10)
_LABEL_WORDS, _LABEL_CHARACTERS = 3, 24


_GATE = re.compile(
    "提醒|[叫喊]醒?我|通知我|告诉我|别忘|别让我忘|闹[钟铃]|[计定]时|药|吃[了过]|[好完到]了|搞定|完成|平安"
    "|改[到成为]|推迟|[稍等待过]会|稍后|跳过|[加减多].{0,6}[分秒]|再来.{0,6}[分秒]|延[长时]|缩短"
    "|remind|timer|alarm|wake|forget|snooze|pill|med|tablet|done|took|taken|finished|check.?in"
    r"|skip|(?:add|take|give|extend|shorten|reduce|subtract).{0,20}(?:min|sec)|(?:more|another(?: \w+)?) (?:min|sec)"
    "|(?:ping|alert|notify|tell|nudge) me"
    "|make (?:it|that)|(?:change|move) (?:it|that)|countdown|(?:cancel|delete|scratch) (?:it|that)|取消"
)
_DEVICE_VERB = re.compile(
    r"开(?![会心始车学玩发])|关(?![于心系注键])|[调拉锁]|\b(?:turn|switch|dim|(?:un)?lock|close|open|shut|set)\b",
    re.ASCII,
)
_LATER = re.compile(r"[\d点半后每晚早午]|\b(?:in|at|every|tonight|tomorrow|after)\b", re.ASCII)
# Matched where the time ends: "to call Dad at 6 and switch off the fan" is two requests, "at 6 to wash and dry" one.
_ANOTHER_REQUEST = re.compile(
    r",? and (?:(?:also|then) )?(?:turn|switch|dim|set|remind|wake|cancel|tell me|what)\b"
    r"|.*(?:[,.;] (?:and )?also\b|[,;。] ?(?:顺便|另外|再把|然后把))",
    re.ASCII,
)
MEDICINE = re.compile(
    r"[吃服用喝上滴].{0,6}[药藥]|胰[岛島]素|[胶膠]囊"
    r"|\b(?:pills?|meds|medicines?|medications?|tablets?|capsules?|insulin)\b",
    re.IGNORECASE | re.ASCII,
)

# A number is more of the length, and a verb or a pronoun makes it talk about a timer.
_IS_NO_LABEL = re.compile(
    r"\d|\b(?:i|was|my|is|or|and|at|on|off|by|from|every|more|less|half|quarter|one|two|three|four|five|six|ten|\w+ty"
    r"|seconds?|minutes?|hours?|pause|stop|resume|restart|reset|extend|add|remind|me|how|what)\b"
    r"|[我了开关到或每加减多少半零一二两三四五六七八九十]|暂停|延长|缩短|重[置新]|还[剩有]",
    re.ASCII,
)
# Beside "the timer", or between the noun and the length, a word says what to do with one that is running.
_CHANGES_A_TIMER = re.compile(
    rf"^{POLITE}+(?!{SET})\w.* (?:the|my|that) (?:\w+ )?(?:timer|countdown)"
    r"|(?:timer|countdown) (?!for|of|called|named|to|an?\b|half)[a-z]+ (?:an?\b|\d|\w+ (?:sec|min|hour))"
    r"|时器?+(?![器个设定])[^\d半一二两三四五六七八九十 ,]{1,4}[\d半一二两三四五六七八九十]",
    re.ASCII,
)
_NEW_REQUEST = re.compile(
    rf"{POLITE}(?:(?!把)[^,]{{0,20}}?)(?:remind me|提醒我).*(?:alarm|timer|reminder|闹[钟铃]|[计定]时)"
)
_QUESTION = re.compile(r"^(?:what|who|why|how|where|when|which|if|whether|again)\b|什么|怎么|为啥|是谁|哪|^[的了过]")


def understand(text: str, now: datetime, region: str) -> Command | None:
    """`now` is in the person's zone. A Create of kind "action" is only a guess, until the home recognises its text."""
    if len(text) > MAX_COMMAND:
        return None
    text = text.strip()
    folded = normalize(text)
    asked = _GATE.search(folded)
    if not asked and not (_DEVICE_VERB.search(folded) and _LATER.search(folded)):
        return None
    from banyan.language.time.requests.dividing import read_request

    if asked and (command := _about_existing(folded, now, region) or _about_care(folded) or _timer(text, now)):
        return command
    if asked and (command := _show(text, now, region)):
        return command
    when = read_request(text, now, region)
    if asked and when and when.spans and _ANOTHER_REQUEST.match(folded, max(end for _, end in when.spans)):
        return None
    rest = without(text, when.spans) if when else text
    if asked and (command := _create(rest, when)):
        return command
    is_action = when and when.at and when.has_clock and _DEVICE_VERB.search(normalize(rest))
    return Create("action", rest.strip(" ,，"), when) if is_action else None


def _said(match: re.Match[str], *names: str) -> str:
    return " ".join(match[group] for name in names for group in _groups(match, name)).strip()


def _groups(match: re.Match[str], name: str) -> list[str]:
    """Those of `name`, `name_2` and so on that hold something."""
    return [group for group, words in match.groupdict().items() if words and group.partition("_")[0] == name]


def _kind(noun: str) -> Kind | None:
    if re.match("闹|alarm|wake", noun):
        return "alarm"
    return "timer" if re.match("倒计时|计时|定时器|timer|count", noun) else None


def _which(match: re.Match[str], now: datetime, region: str) -> Which:
    which = which_of(_said(match, "days", "name", "about"), now, region)
    kind = "alarm" if _said(match, "wake") else _kind(_said(match, "noun"))
    every = bool(re.search(r"\ball\b|所有|全部?|都|清空", match[0]))
    return replace(which, kind=kind, every=every and not (which.for_good and "都" in match[0]))


def _about_existing(folded: str, now: datetime, region: str) -> Command | None:
    from banyan.language.time.lengths import length_of

    if _NEW_REQUEST.match(folded) and not re.search("(?:n'?t|not|no need to) remind|(?:不[用要必]|别)再?提醒", folded):
        # "Remind me tomorrow to move my alarm" moves nothing today.
        return None
    if command := _shift(folded, now, region) or _cancel(folded, now, region):
        return command
    if (match := form("reset_timer").fullmatch(folded)) and (timer := _timer(folded, now)):
        return Move(replace(_which(match, now, region), kind="timer"), match["to"], or_else=timer)
    if match := form("back_on").fullmatch(folded):
        return Unskip(_which(match, now, region))
    for name in ("move", "move_last"):
        if (match := form(name).fullmatch(folded)) and re.search(
            r"\b(?:move|change|resch|reset|push|postp|shift|make (?:it|that))|[改换挪调迟前后][到成为至]", folded
        ):
            return Move(_which(match, now, region), match["to"].strip(), named=name == "move")
    if match := form("snooze").fullmatch(folded):
        words = _said(match, "delay")
        delay = length_of(words) if re.sub("稍后|[等待过]一?会儿?|晚点", "", words) else DEFAULT_SNOOZE
        return Snooze(delay) if delay else None
    if match := form("complete").fullmatch(folded):
        return Complete(_which(match, now, region))
    if form("cancel_last").fullmatch(folded):
        return CancelLast()
    return TimeLeft() if form("left").fullmatch(folded) else None


def _cancel(folded: str, now: datetime, region: str) -> Cancel | None:
    for name in ("cancel", "cancel_after", "enough", "unwanted", "skip"):
        match = form(name).fullmatch(folded)
        if not match or re.search("提醒我|remind me|不要|别|怎么|如何|[吗没]", _said(match, "name", "days")):
            continue
        which, is_plain = _which(match, now, region), name.startswith("cancel")
        says_which = which.words or which.when or which.days or which.once or which.for_good
        if which_of(_said(match, "days"), now, region).words or not (is_plain or says_which):
            continue
        which = replace(
            which, once=which.once or bool(re.search(r"\bskip|\bpause|for now|跳过|暂[停时]|先[取删]", folded))
        )
        is_off = not is_plain or re.search("stop|(?:turn|switch|shut).*off|silence|disable|关|停|响", folded)
        return Cancel(which, switches_off=bool(is_off and which.kind), named=is_plain)
    return None


def _shift(folded: str, now: datetime, region: str) -> Shift | None:
    from banyan.language.time.lengths import find_length

    found = find_length(folded)
    if not (found and found[0]):
        return None
    length, rest = found
    forms = ["shift_by", "shift_of", "shift_zh", "shift_zh_first", "shift_last"]
    if re.search(r"\b(?:more|another)\b", folded):
        forms.append("shift_more")
    for name in forms:
        if match := form(name).fullmatch(" ".join(rest.split())):
            is_earlier = re.search(
                r"^\W*(?:\w+ ){0,3}?(?:take|knock|subtract|remove|reduce|shorten|cut)\b"
                r"|\b(?:earlier|sooner|shorter|less)\W*(?:please\W*)?$|[减缩少]|提[前早]|往前",
                rest.replace(_said(match, "about") or "\0", "").replace(_said(match, "name") or "\0", ""),
            )
            by = -length if is_earlier else length
            return Shift(_which(match, now, region), by, named=bool(_said(match, "noun")))
    return None


def _about_care(folded: str) -> Command | None:
    from banyan.language.time.lengths import length_of

    if form("ask_taken").fullmatch(folded) and not re.search("[你他她妈爸爷奶]|提醒|问", folded):
        return AskTaken(bool(re.search("昨|yesterday|last night", folded)))
    if not re.search("[?吗]", folded) and form("done").fullmatch(folded):
        return Complete(Which())
    if match := form("pause").fullmatch(folded):
        words = _said(match, "length")
        length = length_of(words)
        return PauseCheckIn(True, max(length.days, 1) if length else None) if length or not words else None
    return PauseCheckIn(False) if form("resume").fullmatch(folded) else None


def _timer(text: str, now: datetime) -> Create | None:
    from banyan.language.time.lengths import find_length
    from banyan.language.time.reading import Reading, read_time

    folded = normalize(text)
    alarm = form("alarm_in").fullmatch(folded)
    match = form("timer").fullmatch(folded) or alarm
    found = find_length(_said(match, "details")) if match else None
    length, rest = found or (None, "")
    if not length or (match is alarm and rest):
        return None
    label = " ".join(re.sub(r"\b(?:for|the|an?|to|called|named)\b|[,的后]|提醒我", " ", rest).split())
    is_long = len(label.split()) > _LABEL_WORDS or len(label) > _LABEL_CHARACTERS
    # Between other words, only what is surely a time is read as one.
    if is_long or _IS_NO_LABEL.search(label) or read_time(f"x {rest} x", now):
        return None
    if label and _CHANGES_A_TIMER.search(folded):
        return None
    as_written = {ord(new): old for new, old in zip(folded, text, strict=True) if not new.isascii()}
    label = label.translate(as_written)
    at = datetime.fromtimestamp(now.timestamp() + length.total_seconds(), now.tzinfo)
    return Create("alarm" if match is alarm else "timer", label, Reading(at, True, (), relative=True))


def _show(text: str, now: datetime, region: str) -> Show | None:
    from banyan.language.time.reading import read_time

    when = read_time(text, now, region)
    match = form("show").fullmatch(normalize(without(text, when.spans) if when else text))
    if not match:
        return None
    which = which_of(" ".join(normalize(text)[slice(*span)] for span in when.spans), now, region) if when else Which()
    return Show(replace(which, kind=_kind(_said(match, "noun"))))


def _create(rest: str, when: "Reading | None") -> Create | None:
    folded = normalize(rest)
    match = form("alarm").fullmatch(folded)
    if match and ((when and not match["text"]) or re.match(rf"{POLITE}{SET}", folded)):
        return timed(Create("alarm", _text_as_written(rest, match), None), when)
    match = form("create").fullmatch(folded) or form("create_after").fullmatch(folded)
    if not match:
        return None
    text = _text_as_written(rest, match)
    if re.search("提醒我了", folded) or (_QUESTION.search(normalize(text)) and not (when and when.has_clock)):
        return None
    if text.startswith("把") and f"{text}了" in rest:
        text += "了"
    if not text and when and not when.has_clock:
        return None
    # With no time, "remind me of home" and 叫我小王 are not requests for a reminder.
    if not when and not re.search("remind me to |forget to |reminder|提醒", folded):
        return None
    if re.search(r"提醒我|remind me|^(?:when|if)\b|如果|的时候", normalize(text)) and (
        not when or "提醒我" in text or "remind me" in text
    ):
        return None
    return Create("reminder", text, when, needs_ack=bool(MEDICINE.search(text)))


def timed(command: Create, when: "Reading | None") -> Create:
    # Nobody wants to be woken at a guess.
    is_a_guess = command.kind == "alarm" and when and not when.has_clock
    return replace(command, when=replace(when, doubt=when.doubt or "vague") if when and is_a_guess else when)


def _text_as_written(sentence: str, match: re.Match[str]) -> str:
    return "".join(sentence[slice(*match.span(group))] for group in _groups(match, "text")).strip(" ,，.。:：")
