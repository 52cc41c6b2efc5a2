"""Messages, "How is Mum?" and consent, with no model."""

from dataclasses import dataclass
from datetime import timedelta

from banyan.features.family import messages, relatives, requests, sharing, tools, understanding
from banyan.features.family.relatives import Relative
from banyan.features.family.understanding import Wish
from banyan.features.history.follow_up import FollowUp
from banyan.features.history.store.follow_ups import PENDING
from banyan.features.history.store.window import WINDOW
from banyan.features.tools import confirming, executor
from banyan.features.tools.grants import permits
from banyan.kernel import clock
from banyan.kernel.errors import BanyanError
from banyan.kernel.text import Phrase
from banyan.kernel.tool import Caller, is_own_chat
from banyan.kernel.turn import Turn
from banyan.language.time.text import normalize


@dataclass(frozen=True)
class _Unsure:
    position: int
    """Of the message that named somebody."""
    ids: list[str]
    """Whom it may mean."""


_WHO = FollowUp("family_who", _Unsure, timedelta(minutes=30), only_as_last_word=True)
_WHAT = FollowUp("family_what", str, timedelta(minutes=5), only_as_last_word=True)
"""Keeps the id of the relative whom the next message is for."""

_DETOUR_S, _DETOUR_LINES = 1800, 6
_IS_IT = Phrase("你说的“{who}”是{name}吗？", "By “{who}”, do you mean {name}?")
_WHICH = Phrase("你说的“{who}”是哪一位：{names}？", "Who do you mean by “{who}”: {names}?")
_SAY_WHAT = Phrase("要跟{name}说什么？", "What shall I tell {name}?")
_DROPPED = Phrase("好，那就不说了。", "All right, I will leave it.")
_ONLY_YOUR_OWN = {
    True: Phrase(
        "在对话里我只能提醒你自己，所以没有设。要提醒{name}，请到“今天”页面新建。现在就想说，可以让我带句话。",
        "In chat I can remind only you, so nothing is set. Add one for {name} on the Today page, or have me pass on "
        "a message now.",
    ),
    False: Phrase(
        "我只能提醒你自己，所以没有设。我可以现在给{name}带句话。",
        "I can remind only you, so nothing is set. I can pass a message to {name} now.",
    ),
}
_ANSWERED = {
    True: Phrase("好，就这么办。", "All right, that is agreed."),
    False: Phrase("好，不会这么做。", "All right, I won't."),
}


def answer(turn: Turn) -> str | None:
    if not is_own_chat(turn):
        return None
    if said := _about_consent(turn):
        return said
    unsure, addressee = _WHO.pending(turn), _WHAT.pending(turn)
    if not (unsure or addressee or understanding.may_be_about_family(turn.text)) or not permits(
        Caller.of(turn), tools.MESSAGE
    ):
        return None
    if not (known := relatives.of(turn.host.db, turn.person)):
        return None
    if wish := _wish(turn.text, known):
        return _find_and_do(turn, wish, known)
    if (unsure or addressee) and understanding.leaves_it(turn.text):
        return _DROPPED.say(turn.person.language)
    if to := next((each for each in known if each.id == addressee), None):
        return (
            _do(turn, Wish("message", to.name, turn.text.strip()), to)
            if len(turn.text) <= messages.MAX_MESSAGE
            else None
        )
    return _go_on(turn, unsure, known) if unsure else None


def _about_consent(turn: Turn) -> str | None:
    host, person = turn.host, turn.person
    request_id = requests.ASKED.pending(turn)
    if request_id and (agreed := understanding.yes_or_no(turn.text)) is not None:
        try:
            said = _ANSWERED[requests.answer(host, person, request_id, agreed)].say(person.language)
        except BanyanError as error:
            return error.say(person.language)
        return _with_next_question(turn, said)
    if understanding.asks_who_is_told(turn.text):
        return _with_next_question(turn, sharing.summary(host.db, person))
    # Something else came between a question and its answer, so it is put again rather than guessed at.
    is_an_answer = understanding.speaks_of_agreeing(turn.text) or _answers_after_a_detour(turn)
    return _with_next_question(turn, "") or None if is_an_answer else None


def _answers_after_a_detour(turn: Turn) -> bool:
    """As in "what is that for?", an explanation, and then "all right"."""
    since = clock.now().timestamp() - _DETOUR_S
    return (
        any(
            each.at > since and requests.is_question(each.text)
            for each in turn.loaded.get(WINDOW).lines[-_DETOUR_LINES:]
        )
        and not turn.loaded.get(PENDING)
        and understanding.yes_or_no(turn.text) is not None
    )


def _with_next_question(turn: Turn, said: str) -> str:
    if not (following := requests.put_next(turn.host.db, turn.person)):
        return said
    requests.ASKED.ask(turn, following[0])
    return f"{said}\n\n{following[1]}".strip()


def _wish(text: str, known: list[Relative]) -> Wish | None:
    return understanding.understand(text, (name for each in known for name in relatives.spellings(each)))


def _find_and_do(turn: Turn, wish: Wish, known: list[Relative]) -> str | None:
    if not wish.who:
        return "\n".join(_do(turn, wish, each) for each in known)
    if normalize(wish.who) in understanding.PRONOUNS:
        meant = [each for each in known if each.id == messages.LAST_SENDER.pending(turn)]
    else:
        meant = relatives.called(known, wish.who)
    if len(meant) == 1:
        return _do(turn, wish, meant[0])
    if not (possible := meant or relatives.may_be(known, turn.person, wish.who)):
        return None
    _WHO.ask(turn, _Unsure(turn.position, [each.id for each in possible]))
    names = ", ".join(each.name for each in possible)
    return (_WHICH if possible[1:] else _IS_IT).say(turn.person.language, who=wish.who, name=names, names=names)


def _go_on(turn: Turn, unsure: _Unsure, known: list[Relative]) -> str | None:
    """With the answer to who was meant."""
    possible = [each for each in known if each.id in unsure.ids]
    is_yes = len(possible) == 1 and understanding.yes_or_no(turn.text)
    meant = possible if is_yes else relatives.called(known, turn.text.removeprefix("是"))
    request = next((line.text for line in turn.loaded.get(WINDOW).lines if line.position == unsure.position), "")
    if len(meant) != 1 or not (wish := _wish(request, known)):
        return None
    if meant[0].member and not relatives.called(known, wish.who):
        relatives.learn(turn.host.db, turn.person, meant[0].member, wish.who)
    return _do(turn, wish, meant[0])


def _do(turn: Turn, wish: Wish, relative: Relative) -> str:
    caller = Caller.of(turn)
    if wish.act == "status":
        return executor.call(caller, tools.STATUS, tools.Asking(who=relative.id)).summary or ""
    if wish.act == "remind":
        return _ONLY_YOUR_OWN[turn.person.role == "owner"].say(turn.person.language, name=relative.name)
    if wish.act == "stop":
        outcome = executor.call(caller, tools.SHARING, tools.Changing(who=relative.id, what=list(wish.topics)))
    elif wish.text:
        outcome = executor.call(caller, tools.MESSAGE, tools.Passing(to=relative.id, text=wish.text))
    else:
        _WHAT.ask(turn, relative.id)
        return _SAY_WHAT.say(turn.person.language, name=relative.name)
    return (
        confirming.ask(turn, [outcome])
        if outcome.confirmation
        else confirming.word(turn, outcome.state, outcome.summary or "")
    )
