"""What a sentence asks of reminders, with no model. Whatever is not plainly one of these is left to the model."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache
from typing import TYPE_CHECKING

from banyan.features.reminders.models import Kind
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


Command = Create | Show | Cancel | Move | Snooze | Complete | AskTaken | PauseCheckIn

_GATE = re.compile(
    "提醒|[叫喊]醒?我|通知我|告诉我|别忘|别让我忘|闹[钟铃]|[计定]时|药|吃[了过]|[好完到]了|搞定|完成|平安"
    "|改[到成为]|推迟|[稍等待过]会|稍后"
    "|remind|timer|alarm|wake|forget|snooze|pill|med|tablet|done|took|taken|finished|check.?in"
    "|(?:ping|alert|notify|tell|nudge) me"
    "|make (?:it|that)|(?:change|move) (?:it|that)|countdown"
)
_DEVICE_VERB = re.compile(
    r"开(?![会心始车学玩发])|关(?![于心系注键])|[调拉锁]|\b(?:turn|switch|dim|lock|close|open|shut|set)\b", re.ASCII
)
_LATER = re.compile(r"[\d点半后每晚早午]|\b(?:in|at|every|tonight|tomorrow|after)\b", re.ASCII)
MEDICINE = re.compile(
    r"[吃服用喝上滴].{0,6}[药藥]|胰[岛島]素"
    r"|\b(?:pills?|meds|medicines?|medications?|tablets?|insulin)\b",
    re.IGNORECASE | re.ASCII,
)

# These repeats are bounded: beside a lazy group, an open one backtracks for seconds on a run of commas.
_POLITE = (
    r"(?:(?:hey|hi|ok|okay|oh|and|also|actually|please|can you|could you|would you|will you|i need you to"
    r"|i want you to|"
    r"i'd like you to|i'd like to|i want to|just)\b[ ,]{0,2}+|请问?|麻烦你?|你|帮我|给我|替我|能不能|可以|能|那就?"
    r"|还是|记得|一定|要|再|[ ,]){0,6}"
)
_END = (
    r"(?:[ ,.!?。~]|\b(?:please|thanks|thank you|for me|instead|now)\b|一下|谢谢|好吗|好不好|可以吗"
    r"|[吧啊呀哦啦哈呢吗了]){0,6}"
)
_NOUN = r"(?P<noun>提醒|闹[钟铃]|倒计时|[计定]时器?|定时任务|reminders?|alarms?|timers?|countdown)"
_SET = (
    r"(?:(?:set|create|add|make|start|schedule|put)(?: up)?(?: me)?(?: an?| the| my)?(?: new)?|设置?|设定|定"
    r"|订|加|添加|新建|创建|来|上|开始)"
)
_PATTERNS = {
    "show": r"(?:(?:list|show|read|tell|check)(?: me)?|what(?:'s| is| are)?|which|do i have|have i got|any"
    r"|查看|查询?|看看?|列出|显示)"
    rf"(?:一下| all| any| of| my| the| upcoming| next|我的?|所有的?|全部的?|有哪些|有什么|[ ])*{_NOUN}"
    rf"(?: do i have| have i(?: got| set)?| are there| are set| set| for|列表)*|my {_NOUN.replace('noun', 'noun2')}"
    r"|(?:我|都|还|现在|[ ])*(?:(?:有|设了|定了)(?:哪些|什么|啥|几个|没有)?"
    rf"|的){_NOUN.replace('noun', 'noun3')}(?:有哪些|列表)?|提醒列表",
    "left": r"how (?:long|much time)(?: is)?(?: left| remaining)? on (?:the|my) (?:\w+ )?timer"
    r"|(?:倒计时|[计定]时器?)还[剩有]?多[久少长](?:时间)?",
    "cancel": r"(?:cancel|delete|remove|clear|stop|drop|turn off|取消|删除|删掉|删了|关掉|关闭|去掉|清空"
    rf"|停止)掉?(?P<a>.*?){_NOUN}"
    r"(?: (?:to|about|for|at|on) (?P<b>.+?))?",
    "cancel_after": rf"把?(?P<a>.*?){_NOUN}(?P<b>都|全部?)?给?(?:取消|删除|删掉|删了|关掉|关了|去掉|不要)掉?",
    "enough": r"(?:不用|不要|别|不必)再?(?P<noun>提醒)我(?P<a>.+?)|(?:stop reminding|don'?t remind"
    r"|no need to remind) me (?:to|about) (?P<b>.+?)(?: any ?more)?",
    "move": rf"(?:(?:move|change|reschedule|push|postpone|shift)|把)?(?P<a>.*?){_NOUN}(?: (?:to|about"
    r"|for) (?P<b>.+?))??(?:的?时间)?"
    r"(?: to | until |(?:改|换|挪|调|推迟|提前|延后)[到成为至])(?P<to>(?:(?! to ).)+?)",
    "move_last": r"(?:make (?:it|that)|(?:change|move) (?:it|that) to|改[到成为]|推迟到)(?P<to>.+?)",
    "snooze": r"snooze(?: it| that| the \w+)?(?: for)?(?P<a>.*?)|remind me (?:again|later)(?: later)?"
    r"(?P<b>.*?)|推迟(?P<c>.*?)"
    r"|(?P<d>[^,]*?)再(?:提醒|叫)我?|(?:稍后|[等待过]一?会儿?)提醒我?",
    "taken?": r"(?:did|have) i (?:already )?(?:take|taken|had|have) (?:my|the) (?:\w+ )?(?:pills?|meds"
    r"|medicines?|medications?|tablets?|insulin).*"
    r"|我?.{0,6}(?:(?:吃|服)过?了?.{0,3}药了?(?:[吗么]|没有?)|药吃过?了?(?:[吗么]|没有?)"
    r"|(?:有没有吃|吃没吃|是不是吃)过?了?.{0,3}药)",
    "taken": r"(?:i(?:'ve| have)? )?(?:just |already )?(?:took|taken|had) (?:(?:my|the) (?:\w+ )?(?:pills?"
    r"|meds|medicines?|medications?|tablets?|insulin))"
    r"|我?(?:已经|刚刚?|刚才)?(?:(?:吃|服)[过完了]?(?:降压|降糖)?药了?(?<=[了药])(?<!吃药)(?<!服药)"
    r"|药(?:已经)?吃[过完了])",
    "done": r"(?:all |it's |i'm )?(?:done|finished|taken)|(?:i )?took (?:it|them)|我?(?:已经)?(?:吃[过了]|做完"
    r"|做好|办好|弄好|搞定|完成)",
    "complete": r"mark (?P<a>.+?)(?: reminder)? (?:as )?(?:done|completed?)"
    r"|把?(?P<b>.+?)的?(?:提醒)?标记?[为成]?已?完成",
    "pause": r"(?:pause|stop|suspend) (?:my |the )?(?:daily )?check.?ins?(?: for)?(?P<a>.*?)"
    r"|暂停(?:每日|每天的?)?报?平安(?:问候|确认)?(?P<b>.*?)",
    "resume": r"(?:resume|restart|unpause) (?:my |the )?(?:daily )?check.?ins?"
    r"|恢复(?:每日|每天的?)?报?平安(?:问候|确认)?",
    "timer": rf"(?:{_SET}一?个? ?)?(?P<a>.*?)的? ?(?:timer|countdown|倒计时|[计定]时器?)(?: for| of)?(?P<b>.*?)",
    "alarm": rf"(?:{_SET}一?个? ?)?的? ?(?:alarm|闹[钟铃])(?: for)?(?: ?(?:to |,)?(?P<text>.*?))"
    r"|(?:wake (?:me|us)(?: up)?|[叫喊]醒我|[叫喊]我(?:起床|起来)?)",
    "create": r"(?:(?:remind|ping|alert|notify|nudge) (?:me|us)|(?:don'?t|do not) let me forget"
    r"|(?:don'?t|do not) forget to remind me|tell me(?= to )"
    r"|(?:别忘[了记]|不要忘[了记])?(?:提醒(?:一下)?我们?|[叫喊]我|通知我|告诉我(?=该|要|去))(?:一下|一声)?"
    r"|别让我忘[了记]|提醒(?:一下)?(?![他她你过了的])"
    rf"|{_SET}一?个? ?的? ?(?:reminder|提醒)(?: for)?|reminder(?=:))[ ,:]{{0,3}}+(?:(?:to|that|about|of) |记得|要"
    r"|该)?(?P<text>.*?)",
    "create_after": rf"(?P<text>.+?)[,.;。 ]{{1,3}}+{_POLITE}(?:到时候?(?:记得|再)?)?(?:提醒(?:一下)?我"
    r"|remind me(?: then"
    r"| about it| of it)?)"
    rf"|{_SET}一?个? ?(?P<b>.+?)的?提醒",
}
_QUESTION = re.compile(r"^(?:what|who|why|how|where|when|which|if|whether|again)\b|什么|怎么|为啥|是谁|哪|^[的了过]")
_FILLERS = re.compile(
    r"\b(?:all|every|of|my|the|that|this|last|for|please|it)\b|所有|全部?|都|我的?|那个|这个|刚才|刚刚|一下|的|把",
    re.ASCII,
)


@cache
def _form(name: str) -> re.Pattern[str]:
    return re.compile(rf"{_POLITE}(?:{_PATTERNS[name]}){_END}", re.ASCII)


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
        if (match := _form(name).fullmatch(folded)) and not re.search(
            "提醒我|remind me|不要|别|怎么|如何|[吗没]", _said(match, "a")
        ):
            which = _which(match, now, region)
            is_off = bool(re.search("stop|turn off|关|停", folded))
            return Cancel(which, silences=is_off and bool(which.kind) and not (which.when or which.every))
    for name in ("move", "move_last"):
        if (match := _form(name).fullmatch(folded)) and re.search(
            r"\b(?:move|change|resch|push|postp|shift|make (?:it|that))|[改换挪调迟前后][到成为至]", folded
        ):
            return Move(_which(match, now, region), match["to"].strip(), named=name == "move")
    if match := _form("snooze").fullmatch(folded):
        words = _said(match, "a", "b", "c", "d")
        delay = duration(words) if re.sub("稍后|[等待过]一?会儿?|晚点", "", words) else DEFAULT_SNOOZE
        return Snooze(delay) if delay else None
    if match := _form("complete").fullmatch(folded):
        return Complete(_which(match, now, region))
    return Show(Which(kind="timer")) if _form("left").fullmatch(folded) else None


def _about_care(folded: str) -> Command | None:
    if _form("taken?").fullmatch(folded) and not re.search("[你他她妈爸爷奶]|提醒|问", folded):
        return AskTaken(bool(re.search("昨|yesterday|last night", folded)))
    if not re.search("[?吗]", folded):
        if _form("taken").fullmatch(folded):
            return Complete(Which(), medicine=True, explicit=True)
        if _form("done").fullmatch(folded):
            return Complete(Which(), medicine=bool(re.search("吃|took|taken", folded)))
    if match := _form("pause").fullmatch(folded):
        words = _said(match, "a", "b")
        length = duration(words)
        return PauseCheckIn(True, max(length.days, 1) if length else None) if length or not words else None
    return PauseCheckIn(False) if _form("resume").fullmatch(folded) else None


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
    match = _form("timer").fullmatch(fold(text))
    found = _find_duration(_said(match, "a", "b")) if match else None
    if not found or not found[0]:
        return None
    from banyan.when.reading import Reading

    label = " ".join(re.sub(r"\b(?:for|the|an?|to|called|named)\b|[,的后]|提醒我", " ", found[1]).split())
    if len(label.split()) > 3 or len(label) > 24 or re.search(r"\b(?:i|was|my|is)\b|[我了开关]", label):
        return None
    at = datetime.fromtimestamp(now.timestamp() + found[0].total_seconds(), now.tzinfo)
    return Create("timer", label, Reading(at, True, (), relative=True))


def _show(rest: str, when: "Reading | None") -> Show | None:
    match = _form("show").fullmatch(rest)
    return Show(Which(kind=_kind(_said(match, "noun", "noun2", "noun3")), when=when)) if match else None


def _create(rest: str, when: "Reading | None") -> Create | None:
    folded = fold(rest)
    match = _form("alarm").fullmatch(folded)
    if match and ((when and not match["text"]) or re.match(rf"{_POLITE}{_SET}", folded)):
        return Create("alarm", _original(rest, match, "text"), when)
    match = _form("create").fullmatch(folded) or _form("create_after").fullmatch(folded)
    if not match:
        return None
    text = _original(rest, match, "text") or _original(rest, match, "b")
    if re.search("提醒我了", folded) or (_QUESTION.search(fold(text)) and not (when and when.has_clock)):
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
