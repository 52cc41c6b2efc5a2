from datetime import timedelta

from pydantic import BaseModel, Field

from banyan.features.health import service, store, understanding, wording
from banyan.features.health.models import Measured
from banyan.features.history.follow_up import FollowUp
from banyan.kernel import clock
from banyan.kernel.errors import ForbiddenError, InvalidError
from banyan.kernel.guide import Calls, Filled, Form, Guide
from banyan.kernel.person import Person
from banyan.kernel.text import Phrase
from banyan.kernel.tool import Caller, Tool, is_own_chat
from banyan.kernel.turn import Turn
from banyan.language.grounding import is_drawn_from

PERMISSION = "health"
JUST_LOGGED = FollowUp("health_logged", list[str], timedelta(minutes=10), only_as_last_word=True)
"""Keeps the ids of the readings that "that's wrong" takes back."""
SAID_AGAIN = FollowUp("health_said_again", list[str], timedelta(minutes=10), only_as_last_word=True)
"""Keeps the ids of the readings that "I measured again" logs a second time."""

_LISTED = 30
_NOT_HERE = Phrase("健康记录只能在自己的对话里使用。", "The health log is used only in your own chat.")
_NOT_SAID = Phrase(
    "我不确定是多少，所以没有记。请再说一遍数字。",
    "I am not sure of the figure, so nothing is logged. Please say it again.",
)
_NOT_THEIRS = Phrase(
    "这里只记你自己的读数，所以别人的我没有记。",
    "This log is for your own readings, so I have not logged someone else's.",
)
_NOTHING = Phrase("这段时间没有记录。", "Nothing was logged in that time.")


class Logging(BaseModel):
    readings: list[Measured] = Field(min_length=1, max_length=20)
    days_ago: int = Field(0, ge=0, le=366)


class Looking(BaseModel):
    days: int = Field(14, ge=1, le=3660)


def _log(caller: Caller, wanted: Logging) -> dict[str, str]:
    if not caller.in_own_chat:
        raise ForbiddenError(_NOT_HERE)
    turn = caller.turn
    if turn and understanding.is_someone_elses(turn.text):
        raise InvalidError(_NOT_THEIRS)
    figures = [figure for each in wanted.readings for figure in each.values]
    if turn and not all(understanding.has_figure(turn.text, each) or _stays(turn, each) for each in figures):
        raise InvalidError(_NOT_SAID, "unclear_reading")
    at = (turn.at if turn else clock.now()) - timedelta(days=wanted.days_ago)
    if not turn:
        logged = service.log(caller.host, caller.person, wanted.readings, at, None, key=caller.key)
        return {"summary": _in_words(logged, caller.person)}
    is_new = understanding.says_it_is_new(turn.text)
    logged = service.log(caller.host, caller.person, wanted.readings, at, turn.message_id, may_be_repeated=not is_new)
    return {"summary": reply(turn, logged)}


def _stays(turn: Turn, figure: float) -> bool:
    """It is the half of a blood pressure that a correction leaves as it was."""
    ids = JUST_LOGGED.pending(turn) if understanding.without_the_correcting(turn.text) else None
    return any(figure in each.figures for each in (store.by_ids(turn.host.db, turn.person.id, ids) if ids else ()))


def reply(turn: Turn, logged: service.Logged) -> str:
    """A correction takes back what this message added, or else what it repeated."""
    added = turn.once(_added)
    added += [each.id for each in logged.readings if each not in logged.repeated]
    JUST_LOGGED.ask(turn, added or [each.id for each in logged.repeated])
    if measurements := [each.id for each in logged.repeated if each.figures]:
        SAID_AGAIN.ask(turn, measurements)
    return _in_words(logged, turn.person)


def _added(_: Turn) -> list[str]:
    """Filled by every call of the turn, since each day takes one."""
    return []


def _in_words(logged: service.Logged, person: Person) -> str:
    return "\n".join([wording.read_back(logged.readings, person, logged.repeated), *logged.remarks])


def _list(caller: Caller, wanted: Looking) -> dict[str, str]:
    if not caller.in_own_chat:
        raise ForbiddenError(_NOT_HERE)
    person, now = caller.person, caller.person.now()
    readings = service.recent(caller.host.db, person.id, person, now - timedelta(days=wanted.days), _LISTED)
    lines = [f"- {wording.when(each.at, now, person.language)}: {each.text}" for each in readings]
    return {"summary": "\n".join(lines) or _NOTHING.say(person.language)}


LOG = Tool(
    "health_log",
    Phrase("记录自己的读数或症状。", "Log the person's own readings or symptoms. Do not say what they mean."),
    Logging,
    _log,
    "change",
    "everyone",
    Phrase("记录读数", "Log a reading"),
    offered=is_own_chat,
    deeds=("record", "message"),
    repeatable=True,
    secret=("readings",),
    permission=PERMISSION,
)
LIST = Tool(
    "health_list",
    Phrase("查看自己最近的读数和症状。", "The person's own latest readings and symptoms. Do not diagnose."),
    Looking,
    _list,
    "read",
    "everyone",
    Phrase("查看读数", "List readings"),
    offered=is_own_chat,
    permission=PERMISSION,
)

_KINDS = ("blood pressure", "blood sugar", "weight", "my temperature", "pulse")


def _from_form(turn: Turn, said: str, filled: Filled) -> Calls:
    """The copied words go through the same reader as a plain message."""
    if filled["what"] not in _KINDS:
        return None
    # The form has room for one day, and "yesterday 130/80, today 128/82" lacks only what was measured.
    by_day = understanding.by_day(f"{filled['what']} {turn.text}")
    if not by_day and is_drawn_from(filled["figures"], said):
        by_day = {int(filled["day"] == "yesterday"): understanding.read(f"{filled['what']} {filled['figures']}")}
    calls = [
        {"readings": [each.model_dump(exclude_none=True) for each in readings], "days_ago": days_ago}
        for days_ago, readings in by_day.items()
        if readings
    ]
    return calls or _NOT_SAID


GUIDES = (
    Guide(
        LOG.name,
        "note down a health measurement of their own",
        ("The cuff showed 131 and 84 just now",),
        Form(
            "Say what the person measured, and copy its figures and unit exactly.",
            (
                (
                    "The cuff showed 131 and 84 just now",
                    {"what": "blood pressure", "figures": "131 and 84", "day": "today"},
                ),
                ("昨天上秤，一百一十八斤", {"what": "weight", "figures": "一百一十八斤", "day": "yesterday"}),
                ("扎了手指，六点四", {"what": "blood sugar", "figures": "六点四", "day": "today"}),
                ("My husband's pulse was 90", {"what": "not their own", "figures": "", "day": "today"}),
            ),
            {"what": [*_KINDS, "not their own"], "day": ["today", "yesterday"]},
        ),
        _from_form,
    ),
    Guide(
        LIST.name,
        "read out their logged measurements",
        calls=lambda *_: [{}],
        answer=lambda _, __, result: result["summary"],
    ),
)
