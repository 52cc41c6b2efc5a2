from typing import Annotated

from pydantic import BaseModel, Field, StringConstraints

from banyan.features.family import day, messages, relatives, requests, sharing, store, understanding
from banyan.features.family.relatives import Relative
from banyan.features.history.store.window import WINDOW
from banyan.features.notifications import contacts
from banyan.features.safety.store import Purpose
from banyan.kernel.errors import ForbiddenError, InvalidError
from banyan.kernel.guide import Calls, Filled, Form, Guide
from banyan.kernel.text import Phrase
from banyan.kernel.tool import Caller, Report, State, Tool, is_own_chat
from banyan.kernel.turn import Turn
from banyan.language.grounding import is_drawn_from, is_faithful

PERMISSION = "family"
_LINES_BACK = 4
_STATES: dict[str, State] = {"delivered": "done", "pending": "under_way", "unseen": "under_way", "failed": "failed"}
_NOT_HERE = Phrase("这只能在自己的对话里做。", "That is done only in your own chat.")
_WHO = Phrase("我不确定“{who}”是谁。我能联系到：{names}。", "I am not sure who “{who}” is. I can reach: {names}.")
_NOBODY = Phrase("你的家庭和联系人里还没有别人。", "There is nobody else in your household or your contacts.")
_NO_ACCOUNT = Phrase(
    "{name}不在这个家庭里，所以我不知道对方的情况。", "{name} is not in this household, so I know nothing of their day."
)
_SEND = Phrase("要这样告诉{name}吗？“{text}”", "Shall I tell {name} this? “{text}”")
_QUOTED = Phrase("“{text}”\n{receipt}", "“{text}”\n{receipt}")
_STOPPED = Phrase(
    "不再告诉{name}：{what}。我会让对方知道分享已经停止。",
    "{name} is no longer told about: {what}. I will let them know that it has ended.",
)
_WAS_NOT_SHARED = Phrase("这本来就没有告诉{name}。", "That was not being shared with {name}.")
_WHICH_KIND = Phrase(
    "要分享哪一项：用药、读数、报平安，还是紧急情况？",
    "What should be shared: doses, readings, the check-in or emergencies?",
)

Who = Annotated[str, StringConstraints(strip_whitespace=True, max_length=80)]


class Passing(BaseModel):
    to: Who = Field(description="A name, or the person's word for them")
    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=messages.MAX_MESSAGE)] = (
        Field(description="In the person's own words and language")
    )


class Asking(BaseModel):
    who: Who


class Changing(BaseModel):
    who: Who = Field("", description="Empty to list who is told what")
    what: list[Purpose] = Field([], max_length=5, description="Empty for everything")
    share: bool = False


def _relative(caller: Caller, who: str) -> Relative:
    if not caller.in_own_chat:
        raise ForbiddenError(_NOT_HERE)
    known = relatives.of(caller.host.db, caller.person)
    meant = [each for each in known if each.id == who] or relatives.called(known, who)
    if len(meant) != 1:
        names = ", ".join(each.name for each in meant or known)
        raise InvalidError(_WHO.filled(who=who, names=names) if known else _NOBODY, "unclear_person")
    return meant[0]


def _check_wording(caller: Caller, wanted: Passing) -> str | None:
    """It arrives as the person's own words, so a model's are shown to them first, as is any hedged or unasked for."""
    to, turn = _relative(caller, wanted.to), caller.turn
    if not turn:
        return None
    lines = turn.loaded.get(WINDOW).lines[-_LINES_BACK:]
    earlier = [line.text for line in lines if line.role == "user"]
    is_an_answer = bool(lines) and lines[-1].text.endswith(("?", "？"))
    is_asked_for = any(map(understanding.may_ask_to_pass_on, [turn.text, *(earlier if is_an_answer else ())]))
    is_theirs = any(wanted.text in said for said in (turn.text, *earlier)) or is_faithful(wanted.text, turn.text)
    if is_theirs and is_asked_for and not understanding.holds_back(turn.text):
        return None
    return _SEND.say(caller.language, name=to.name, text=wanted.text)


def _pass_on(caller: Caller, wanted: Passing) -> Report:
    receipt = messages.send(caller.host, caller.person, _relative(caller, wanted.to), wanted.text, caller.key)
    summary = _QUOTED.say(caller.person.language, text=wanted.text, receipt=receipt.sentence)
    return Report(_STATES[receipt.outcome], summary, code="undelivered" if receipt.outcome == "failed" else None)


def _status(caller: Caller, wanted: Asking) -> dict[str, str]:
    relative = _relative(caller, wanted.who)
    if not relative.member:
        return {"summary": _NO_ACCOUNT.say(caller.person.language, name=relative.name)}
    with_yesterday = bool(caller.turn and understanding.speaks_of_yesterday(caller.turn.text))
    return {"summary": day.in_words(caller.host.db, relative.member, caller.person, with_yesterday=with_yesterday)}


def _check_consent(caller: Caller, wanted: Changing) -> str | None:
    """No model gives a consent: the person is asked in the same words as ever."""
    if not (wanted.share and wanted.who):
        return None
    if not wanted.what:
        raise InvalidError(_WHICH_KIND)
    name = _relative(caller, wanted.who).name
    return "\n".join(requests.QUESTIONS[each].say(caller.language, name=name) for each in wanted.what)


def _change(caller: Caller, wanted: Changing) -> dict[str, str]:
    host, person = caller.host, caller.person
    if not caller.in_own_chat:
        raise ForbiddenError(_NOT_HERE)
    if wanted.who:
        relative = _relative(caller, wanted.who)
        contact = (
            contacts.for_member(host.db, person.id, relative.member)
            if relative.member
            else contacts.get(host.db, person.id, relative.id)
        )
        ended = sharing.change(
            host, host.db, person, contact, dict.fromkeys(wanted.what or sharing.PURPOSES, wanted.share)
        )
        if not wanted.share:
            phrase = _STOPPED if ended else _WAS_NOT_SHARED
            return {
                "summary": phrase.say(
                    person.language, name=relative.name, what=sharing.in_words(ended, person.language)
                )
            }
    return {"summary": sharing.summary(host.db, person)}


def _has_family(turn: Turn) -> bool:
    return is_own_chat(turn) and turn.loaded.get(store.HAS_FAMILY)


MESSAGE = Tool(
    "family_message",
    Phrase(
        "把一句话转告家人。", "Pass the person's message to a relative, now. Tell them what comes back about delivery."
    ),
    Passing,
    _pass_on,
    "send",
    "everyone",
    Phrase("转告家人", "Pass on a message"),
    confirm=_check_wording,
    offered=_has_family,
    deeds=("message",),
    permission=PERMISSION,
)
STATUS = Tool(
    "family_status",
    Phrase(
        "查看家人分享的近况。",
        "How a relative is: the doses, readings and check-in that they share. Add nothing to it.",
    ),
    Asking,
    _status,
    "read",
    "everyone",
    Phrase("家人近况", "How a relative is"),
    offered=_has_family,
    permission=PERMISSION,
)
SHARING = Tool(
    "family_sharing",
    Phrase("查看、开始或停止和家人分享的内容。", "List, start or stop what relatives are told about the person."),
    Changing,
    _change,
    lambda wanted: "change" if wanted.who else "read",
    "everyone",
    Phrase("告诉谁", "Who is told"),
    confirm=_check_consent,
    offered=_has_family,
    permission=PERMISSION,
)


def _message_from_form(_: Turn, said: str, filled: Filled) -> Calls:
    return (
        [{"to": filled["to"], "text": filled["message"]}]
        if filled["message"] and is_drawn_from(filled["to"], said)
        else None
    )


GUIDES = (
    Guide(
        MESSAGE.name,
        "pass a message to someone in their family",
        ("Ola ought to hear that the train is late. Get word to her",),
        Form(
            "Copy out who the message is for, and the message, in the person's own words.",
            (
                (
                    "Ola ought to hear that the train is late. Get word to her",
                    {"to": "Ola", "message": "the train is late"},
                ),
                ("钥匙在门卫那儿，这事得让我儿子知道", {"to": "儿子", "message": "钥匙在门卫那儿"}),
            ),
        ),
        _message_from_form,
    ),
    Guide(
        STATUS.name,
        "say how a relative is today, and whether they took their medicine",
        ("我爸那边今天一切正常不",),
        Form(
            "Copy out who the person is asking about.",
            (("我爸那边今天一切正常不", {"who": "爸"}), ("Anything I should know about Ola's pills?", {"who": "Ola"})),
        ),
        lambda _, said, filled: [{"who": filled["who"]}] if is_drawn_from(filled["who"], said) else None,
        answer=lambda _, __, result: result["summary"],
    ),
    Guide(
        SHARING.name,
        "say what their family is told about them",
        calls=lambda *_: [{}],
        answer=lambda _, __, result: result["summary"],
    ),
)
