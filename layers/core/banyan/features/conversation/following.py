"""For a caller that waits for the reply itself, with no socket: an API client, or a satellite."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from queue import Empty
from typing import NamedTuple

from banyan.features.accounts import limits
from banyan.features.conversation.stream import Events, watching
from banyan.features.history.store import messages, turns
from banyan.features.safety.reading import read
from banyan.kernel import request_time
from banyan.kernel.assessment import Assessment
from banyan.kernel.db import Db, Transaction
from banyan.kernel.errors import TooLargeError, UnavailableError, found
from banyan.kernel.host import Host
from banyan.kernel.ids import new_id
from banyan.kernel.protocol import MESSAGE_LIMIT
from banyan.kernel.text import Phrase

_LOOK_EVERY_S = 0.25
_LONGEST_WAIT_S = 600
_WITHDRAWN = Phrase("回复已撤回，改为：{text}", "The reply was withdrawn, and replaced by this: {text}")
_NO_NEW_REPLY = Phrase(
    "模型没能重新回答，原来的回复还在。", "The model could not answer again. The earlier reply stands."
)
_TOO_SLOW = Phrase(
    "回复用时太长，完成后会出现在网页版的对话里。",
    "The reply is taking too long. It will be in the conversation in the web app.",
)


class Piece(NamedTuple):
    text: str
    cut_short: bool = False
    """The model stopped at its limit. Only the last piece says so."""


class ReplyFailedError(UnavailableError):
    code = "model_failed"


def admit(host: Host, user_id: str, text: str) -> Assessment:
    """Raises if the message is too long, or one too many. Returns its reading, for `outside.open_turn`."""
    if len(text.encode()) > MESSAGE_LIMIT:
        raise TooLargeError(Phrase("一条消息最大 20 KB。", "A message may be 20 KB at most."))
    plain = read(host.reader, text)
    if not plain.risk.is_urgent:
        limits.spend(host, limits.MESSAGES, user_id)
    return plain


def new_turn(host: Host, begin: Callable[[Transaction, str], str], live: bool) -> Iterator[Piece]:
    """The reply's text; with `live`, piece by piece, where the turn runs in this process.

    `begin` opens the turn under the id that it is given, and returns the conversation's id.
    """
    with watching(turn_id := new_id()) as events:
        with host.db.transaction() as tx:
            session_id = begin(tx, turn_id)
        try:
            yield from _follow(host.db, turn_id, events, live)
        except GeneratorExit:
            # The client has hung up, which is how it says stop.
            turns.stop_matching(host.db, session_id, {})
            raise


def earlier_turn(db: Db, turn_id: str) -> Iterator[Piece]:
    """One that another request began, whether or not it has ended."""
    return _follow(db, turn_id, Events(), live=False)


def _follow(db: Db, turn_id: str, events: Events, live: bool) -> Iterator[Piece]:
    shown = ""
    for kind, fields in _until_finished(db, turn_id, events):
        if kind == "delta" and live:
            piece = f"({fields['text']})" if fields["kind"] == "action" else str(fields["text"])
            shown += piece
            yield Piece(piece)
        elif kind == "reset" and shown:
            live = False
    reply = found(turns.outcome(db, turn_id), "turn")
    if shown and not live:
        # This protocol cannot take text back, and two answers must not be glued together.
        raise UnavailableError(_WITHDRAWN.filled(text=reply.text), "reply_restarted")
    if reply.status == "failed":
        # It was stored in the person's language.
        raise ReplyFailedError(Phrase(reply.text, reply.text) if "error" in reply.meta else _NO_NEW_REPLY)
    notices = messages.notices_after(db, reply.session_id, reply.position)
    yield Piece("\n\n".join(["" if shown else reply.text, *notices]), "cut_short" in reply.meta)


def _until_finished(db: Db, turn_id: str, events: Events) -> Iterator[tuple[str, dict[str, object]]]:
    """A turn that runs in another process sends no events, so the database is asked whenever there is a lull."""
    deadline = time.monotonic() + request_time.at_most(_LONGEST_WAIT_S)
    while time.monotonic() < deadline:
        with suppress(Empty):
            while (event := events.get(timeout=_LOOK_EVERY_S))[0] != "final":
                yield event
            return
        if turns.status(db, turn_id) != "open" and events.empty():
            return
    raise UnavailableError(_TOO_SLOW, "timeout")
