"""The socket's side of a message: check it, commit it, say `accepted`, and start its turn."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from functools import cache, partial

from banyan.features.accounts import limits, sockets
from banyan.features.accounts.store import people
from banyan.features.accounts.tickets import Holder
from banyan.features.conversation import assessing, jobs
from banyan.features.history import service as history
from banyan.features.history.store import accepting, answering, messages, sessions, turns
from banyan.features.history.store.accepting import Accepted, NewMessage, NewTurn
from banyan.features.safety import boundaries, replies
from banyan.features.safety.reading import UncheckedError, read
from banyan.kernel import protocol
from banyan.kernel.assessment import Assessment
from banyan.kernel.db import Db
from banyan.kernel.errors import ConflictError, InvalidError, SignedOutError, TooLargeError, found
from banyan.kernel.host import Host
from banyan.kernel.person import language_of
from banyan.kernel.text import Language, Phrase
from banyan.language.scripts import language_for

# How long a crisis waits for the database before its numbers are sent without it.
_PATIENCE_S = 0.5
_ANSWERED_HERE = Phrase("在这里回答过的消息", "message that was answered here")
_TOO_LONG = Phrase(
    "一条消息最长 20 KB，约 6,800 个汉字。请分几次发送。",
    "A message may be 20 KB at most, about 6,800 Chinese characters. Send it in parts.",
)


def receive(host: Host, holder: Holder, connection_id: str, frame: protocol.SendMessage) -> None:
    text = frame.content.strip()
    if not (text or frame.attachments or (frame.cue and _is_a_story(host, holder, frame.session_id))):
        raise InvalidError(Phrase("消息是空的。", "The message is empty."), "empty_message")
    try:
        assessment = read(host.reader, text)
    except UncheckedError:
        _warn(host, connection_id, frame.id, replies.unchecked(_language(holder, frame), holder.region))
        raise
    # Called once, whichever step is slow.
    warn = cache(partial(_give_numbers, host, holder, connection_id, frame, assessment))
    with _unless_prompt(warn) if assessment.risk.is_urgent else nullcontext():
        assessment = assessing.assess(host, host.db, frame.session_id, text, assessment)
    if assessment.risk.is_urgent:
        _answer_crisis(host, holder, connection_id, frame, assessment, warn)
        return
    limits.spend(host, limits.MESSAGES, holder.user_id)
    accepted = _accept(host, holder, connection_id, frame, assessment)
    if accepted.is_new and boundaries.asks_to_stop(text):
        turns.stop_others(host.db, accepted.session_id, accepted.turn_id)
    _start(host, accepted)


def _is_a_story(host: Host, holder: Holder, session_id: str) -> bool:
    return sessions.get(host.db, holder.user_id, session_id).mode == "story"


def _answer_crisis(
    host: Host,
    holder: Holder,
    connection_id: str,
    frame: protocol.SendMessage,
    assessment: Assessment,
    warn: Callable[[], None],
) -> None:
    """Here and now, with no rate limit, and ahead of any reply in progress."""
    with _unless_prompt(warn):
        accepted = _accept(host, holder, connection_id, frame, assessment)
        # Imported late, because only a crisis needs the turn's code in this handler.
        from banyan.features.conversation.service import run_claimed

        claim = answering.claim(host.db, accepted.session_id, accepted.turn_id) if accepted.is_new else None
    try:
        if claim:
            run_claimed(host, claim)
    finally:
        # Messages behind this one could not be claimed while it was held.
        _start(host, accepted)


def _give_numbers(
    host: Host, holder: Holder, connection_id: str, frame: protocol.SendMessage, assessment: Assessment
) -> None:
    text = replies.crisis_reply(assessment.risk.category or "self_harm", _language(holder, frame), holder.region)
    _warn(host, connection_id, frame.id, text)


def _language(holder: Holder, frame: protocol.SendMessage) -> Language:
    return language_for(frame.content, language_of(holder.locale))


@contextmanager
def _unless_prompt(fall_back: Callable[[], None]) -> Iterator[None]:
    """Calls `fall_back` once if the block is slow or fails."""
    over, prompt = threading.Event(), threading.Event()

    def watch() -> None:
        over.wait(_PATIENCE_S)
        if not prompt.is_set():
            fall_back()

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield
        prompt.set()
    finally:
        over.set()
        watcher.join()


def _warn(host: Host, connection_id: str, client_id: str, text: str) -> None:
    """Straight to the socket, with no database."""
    host.push.send(connection_id, protocol.encode("notice", kind="crisis", id=client_id, text=text))


def _accept(
    host: Host, holder: Holder, connection_id: str, frame: protocol.SendMessage, assessment: Assessment
) -> Accepted:
    text = frame.content.strip()
    if len(text.encode()) > protocol.MESSAGE_LIMIT:
        raise TooLargeError(_TOO_LONG)
    meta = frame.model_dump(include={"area", "attachments"}, exclude_defaults=True)
    meta |= {"cue": frame.cue.model_dump()} if frame.cue else {}
    turn = NewTurn(holder.user_id, frame.id, connection_id)
    message = NewMessage(frame.session_id, text, meta, assessment)
    if frame.replaces:
        accepted = _commit(partial(_accept_in_place_of, host, turn, message, frame.replaces))
    else:
        accepted = _commit(partial(accepting.accept, host.db, turn, message, jobs.answer_job(host)))
    return _acknowledge(host, frame.id, accepted, "conversation")


def regenerate(host: Host, holder: Holder, connection_id: str, frame: protocol.Regenerate) -> None:
    limits.spend(host, limits.MESSAGES, holder.user_id)
    turn = NewTurn(holder.user_id, frame.id, connection_id, continues=frame.type == "continue")
    job = jobs.answer_job(host)
    accepted = _commit(partial(accepting.accept_again, host.db, turn, frame.message_id, job))
    if not accepted.turn_id and (message := messages.get(host.db, frame.message_id)):
        assessment = assessing.assess(host, host.db, message.session_id, message.text)
        accepted = _commit(partial(accepting.accept_without_turn, host.db, turn, message.id, assessment, job))
    _start(host, _acknowledge(host, frame.id, accepted, _ANSWERED_HERE))


def cue(host: Host, turn: NewTurn, session_id: str, meta: Mapping[str, object]) -> None:
    """Has a story go on with no word from the player."""
    accepted = accepting.accept(host.db, turn, NewMessage(session_id, "", meta, Assessment()), jobs.answer_job(host))
    if accepted.turn_id:
        _start(host, _acknowledge(host, turn.client_id, accepted, "conversation"))


def go_on(host: Host, user_id: str, message_id: str, call_id: str) -> None:
    """Answers a message again, now that the call that it was waiting for has a result."""
    accepted = accepting.accept_again(host.db, NewTurn(user_id, call_id), message_id, jobs.answer_job(host))
    if accepted.turn_id:
        _start(host, _acknowledge(host, call_id, accepted, "message"))


def _commit(accept: Callable[[], Accepted]) -> Accepted:
    try:
        accepted = accept()
    except ConflictError:
        # The same frame arrived twice at once, and the other won. This time its turn is found.
        accepted = accept()
    if not accepted.signed_in:
        raise SignedOutError
    return accepted


def _accept_in_place_of(host: Host, turn: NewTurn, message: NewMessage, edited_id: str) -> Accepted:
    """The edited message goes, with all that followed it."""
    job = jobs.answer_job(host)
    with host.db.transaction() as tx:
        accepted = accepting.accept(tx, turn, message, job)
        if accepted.is_new:
            first, new = (_position_of_own(tx, accepted.session_id, each) for each in (edited_id, accepted.message_id))
            person = found(people.get(tx, turn.user_id), "person")
            history.remove_messages(host, tx, person, accepted.session_id, first, new - 1)
    return accepted


def _position_of_own(db: Db, session_id: str, message_id: str) -> int:
    message = messages.get(db, message_id)
    is_own = message and message.session_id == session_id and message.role == "user"
    return found(message if is_own else None, "message").position


def _acknowledge(host: Host, client_id: str, accepted: Accepted, missing: str | Phrase) -> Accepted:
    ids = {"session_id": accepted.session_id, "message_id": accepted.message_id}
    frame = protocol.encode("accepted", id=client_id, turn_id=found(accepted.turn_id, missing), **ids)
    sockets.send(host, accepted.connections, frame)
    return accepted


def _start(host: Host, accepted: Accepted) -> None:
    if accepted.is_new:
        host.invoke.start("turn", {"session_id": accepted.session_id})
