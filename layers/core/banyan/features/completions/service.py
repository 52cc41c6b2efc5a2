"""A client sends its whole conversation each time. That is matched to a stored one, whose turn is the answer."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import pairwise

from banyan.features.completions import clients, housekeeping, store
from banyan.features.completions.models import ClientMessage, CompletionRequest
from banyan.features.completions.store import LastExchange
from banyan.features.completions.tokens import Holder
from banyan.features.conversation import following, outside, slash_commands
from banyan.features.conversation.following import Piece
from banyan.features.history import service as history
from banyan.features.history import transfer
from banyan.features.history.portable import PortableSession
from banyan.features.history.store import turns
from banyan.features.history.store.turns import TurnStatus
from banyan.features.satellites import service as satellites
from banyan.features.satellites.models import Whence
from banyan.kernel import clock
from banyan.kernel.assessment import Assessment
from banyan.kernel.db import Db, Transaction
from banyan.kernel.errors import InvalidError
from banyan.kernel.host import Host
from banyan.kernel.person import Person
from banyan.kernel.protocol import MESSAGE_LIMIT
from banyan.kernel.text import Phrase
from banyan.kernel.tool import API, HOME_SCOPE, SATELLITE

_LAYOUT = re.compile(r"[\s()（）]")
_LINES_IMPORTED = 100
# With no history to tell them apart, the same words after this long begin another conversation.
_SAME_OPENING_WITHIN = timedelta(minutes=10)
# A client waits up to 8 s before it retries. A reply much older than that is not the one that it missed.
_MISSED_WITHIN = timedelta(seconds=15)
_NO_QUESTION = Phrase("最后一条消息必须来自用户，并且有文字。", "The last message must be the user's, and have text.")


def answer(host: Host, holder: Holder, request: CompletionRequest, is_retry: bool) -> Iterator[Piece]:
    """`is_retry`: the client says that it has sent this before, and got no answer."""
    person, said = holder.allowed("home" if holder.is_for_a_room else "chat"), request.said
    if not said or said[-1].role != "user":
        raise InvalidError(_NO_QUESTION)
    if whence := clients.spoken_at(request):
        return _at_satellite(host, holder, request, whence, is_retry)
    if housekeeping.is_asked(host, request):
        return iter([Piece(housekeeping.answer(host, person, request))])
    if clients.is_probe(request):
        return iter([Piece("OK")])
    if holder.is_for_a_room:
        return _at_satellite(host, holder, request, Whence(), is_retry)
    plain = following.admit(host, person.id, said[-1].text)
    if fixed := _command(host.db, person, said):
        return iter([Piece(fixed)])
    return _in_chat(host, holder, request, is_retry, plain)


def _at_satellite(
    host: Host, holder: Holder, request: CompletionRequest, whence: Whence, is_retry: bool
) -> Iterator[Piece]:
    """The satellite has a conversation of its own, so the client's history is not needed."""
    spot, text = satellites.locate(host.db, holder.person, whence), request.said[-1].text
    if "chat" not in holder.scopes:
        spot = replace(spot, personal=False)
    session_id = satellites.conversation_at(host, host.db, spot) if is_retry else None
    for last in store.ending_with(host.db, spot.person.id, text, session_id) if session_id else ():
        turn_id, status = _turn_of(host.db, last)
        if status == "open" or _was_missed(last, status):
            return following.earlier_turn(host.db, turn_id)
    channel = SATELLITE if "home" in holder.scopes else API
    return satellites.answer(host, spot, text, channel, live=bool(request.stream))


def _in_chat(
    host: Host, holder: Holder, request: CompletionRequest, is_retry: bool, plain: Assessment
) -> Iterator[Piece]:
    person, text, earlier = holder.person, request.said[-1].text, _since_new(request.said[:-1])
    at_home = "home" in holder.scopes
    fitting = (each for each in store.ending_with(host.db, person.id, text) if _follows(each, earlier))
    # Answered again, a message has the rights of the token that first sent it.
    last = next((each for each in fitting if each.at_home == at_home), None)
    turn_id, status = _turn_of(host.db, last) if last else ("", "complete")
    # A stream that was given up has stopped its turn, so there is no whole reply to wait for.
    if last and ((status == "open" and not request.stream) or (is_retry and _was_missed(last, status))):
        return following.earlier_turn(host.db, turn_id)

    def begin(tx: Transaction, new_turn_id: str) -> str:
        # With no history, "lights off" once more is another order rather than a wish for other words.
        if last and (earlier or status != "complete" or not last.has_acted):
            outside.answer_again(host, tx, person.id, last.message_id, new_turn_id)
            return last.session_id
        session_id = last.session_id if last else _conversation(host, tx, person, earlier)
        meta = {"channel": API} | ({HOME_SCOPE: True} if at_home else {})
        outside.open_turn(host, tx, person.id, session_id, text, meta, new_turn_id, plain)
        return session_id

    return following.new_turn(host, begin, bool(request.stream))


def _turn_of(db: Db, last: LastExchange) -> tuple[str, TurnStatus]:
    return turns.latest_of(db, last.message_id) or ("", "failed")


def _was_missed(last: LastExchange, status: TurnStatus) -> bool:
    return status == "complete" and clock.now() - last.at < _MISSED_WITHIN


def _follows(last: LastExchange, earlier: Sequence[ClientMessage]) -> bool:
    """Whether the stored question came after the same words as the client's does."""
    theirs = [message.text for message in reversed(earlier[-2:])]
    if not theirs:
        is_opening = not last.before or last.has_acted
        return is_opening and clock.now() - last.at < _SAME_OPENING_WITHIN
    return len(theirs) <= len(last.before) and all(map(_is_alike, theirs, last.before))


def _is_alike(theirs: str, ours: str) -> bool:
    """The client's copy of a reply may have a notice after it, or have been cut short by a stop."""
    theirs, ours = _LAYOUT.sub("", theirs), _LAYOUT.sub("", ours)
    return theirs.startswith(ours) or ours.startswith(theirs)


def _command(db: Db, person: Person, said: Sequence[ClientMessage]) -> str | None:
    match said[-1].text.lower():
        case "/help":
            return slash_commands.HELP.say(person.language)
        case "/new":
            return slash_commands.STARTED_AFRESH.say(person.language)
        case "/stop":
            turns.stop_matching(db, _matching(db, person, said[:-1]), {"channel": API})
            return slash_commands.STOPPED.say(person.language)
        case "/version":
            return slash_commands.version(person, person.language)
        case "/stats":
            return slash_commands.statistics(db, person, person.language)
    return None


def _since_new(earlier: Sequence[ClientMessage]) -> Sequence[ClientMessage]:
    """What follows the last /new and its answer."""
    afresh = max((at + 2 for at, message in enumerate(earlier) if message.text.lower() == "/new"), default=0)
    return earlier[afresh:]


def _conversation(host: Host, tx: Transaction, person: Person, earlier: Sequence[ClientMessage]) -> str:
    if not earlier:
        return history.create_session(host, tx, person).id
    if session_id := _matching(tx, person, earlier):
        return session_id
    lines = [{"role": message.role, "text": message.text[:MESSAGE_LIMIT]} for message in earlier[-_LINES_IMPORTED:]]
    return transfer.import_session(host, tx, person, PortableSession.model_validate({"messages": lines})).id


def _matching(db: Db, person: Person, earlier: Sequence[ClientMessage]) -> str | None:
    """The recent conversation whose last exchange is the client's last one, commands aside.

    A client keeps no reply to a question that failed.
    """
    unanswered = ClientMessage(role="assistant")
    exchanges = [
        (asked.text, answered.text)
        for asked, answered in pairwise([*earlier, unanswered])
        if (asked.role, answered.role) == ("user", "assistant") and not re.fullmatch(r"/\w+", asked.text)
    ]
    if not exchanges:
        return None
    question, theirs = exchanges[-1]
    fitting = (each for each in store.ending_with(db, person.id, question) if _is_alike(theirs, each.reply))
    return next((each.session_id for each in fitting), None)
