"""Turns that come from somewhere other than the web app's socket: a channel, or the OpenAI-compatible API."""

from collections.abc import Mapping

from banyan.features.conversation import assessing, jobs
from banyan.features.history.store import accepting
from banyan.features.history.store.accepting import NewMessage, NewTurn
from banyan.kernel.assessment import Assessment
from banyan.kernel.db import Transaction
from banyan.kernel.errors import found
from banyan.kernel.host import Host
from banyan.kernel.ids import new_id


def open_turn(
    host: Host,
    tx: Transaction,
    user_id: str,
    session_id: str,
    text: str,
    meta: Mapping[str, object],
    turn_id: str | None = None,
    plain: Assessment | None = None,
) -> None:
    """`meta` names the `channel`, and among strangers the `speaker`. The turn starts when `tx` commits.

    `plain` is the reading of this very text, if it has been read already.
    """
    assessment = assessing.assess(host, tx, session_id, text, plain)
    turn_id = turn_id or new_id()
    turn = NewTurn(user_id, client_id=turn_id, turn_id=turn_id)
    accepted = accepting.accept(tx, turn, NewMessage(session_id, text, meta, assessment), jobs.answer_job(host))
    found(accepted.turn_id, "conversation")
    # Naming the turn puts a crisis ahead of the reply in progress.
    payload = {"session_id": session_id} | ({"turn_id": turn_id} if assessment.risk.is_urgent else {})
    tx.after_commit.append(lambda: host.invoke.start("turn", payload))


def answer_again(host: Host, tx: Transaction, user_id: str, message_id: str, turn_id: str) -> None:
    """What was done for the message is not done again. Being its own client's id keeps the turn on its channel."""
    turn = NewTurn(user_id, client_id=turn_id, turn_id=turn_id)
    accepted = accepting.accept_again(tx, turn, message_id, jobs.answer_job(host))
    found(accepted.turn_id, "conversation")
    tx.after_commit.append(lambda: host.invoke.start("turn", {"session_id": accepted.session_id}))
