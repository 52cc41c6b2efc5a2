"""Tells the person's sockets what tools are doing."""

import threading
from datetime import timedelta
from typing import Any

from banyan.features.accounts import sockets
from banyan.features.history.follow_up import FollowUp
from banyan.features.notifications import outbox
from banyan.features.notifications.models import Note
from banyan.features.tools.events import StrangersCallWaits
from banyan.features.tools.models import ToolResult
from banyan.kernel.events import publish
from banyan.kernel.text import Phrase
from banyan.kernel.tool import Caller, Tool
from banyan.kernel.turn import Turn

YES_OR_NO = FollowUp("calls", list[str], lasts=timedelta(days=1))
"""Keeps the ids of the calls that wait. It outlasts them, so that a late "yes" is told that nothing was done."""

_ONE_AT_A_TIME = threading.Lock()
_SHOWN_CHARACTERS = 2000
_WAITING = Phrase("等你确认", "Waiting for your yes")
_UNKNOWN = Phrase("未知的工具", "Unknown tool")


def started(caller: Caller, call_id: str, tool: Tool[Any]) -> None:
    if caller.turn:
        caller.turn.send("tool_status", id=call_id, tool=tool.name, title=tool.label(caller.language), status="running")


def ended(caller: Caller, call_id: str, tool: Tool[Any] | None, outcome: ToolResult) -> None:
    if caller.turn:
        error = outcome.error and {"code": outcome.error.code, "message": outcome.error.message[:_SHOWN_CHARACTERS]}
        name, title = (tool.name, tool.label(caller.language)) if tool else ("unknown", _UNKNOWN.say(caller.language))
        fields = {"id": call_id, "tool": name, "title": title, "ok": outcome.ok, "state": outcome.state, "error": error}
        caller.turn.meta.setdefault("tools", []).append(fields)
        caller.turn.send("tool_result", **fields)
    if outcome.confirmation and not outcome.confirmation.of_customer:
        if caller.turn:
            _ask_in_reply(caller.turn)
        waiting_changed(caller, call_id)
        if caller.turn and caller.by_a_customer:
            asked, session_id = outcome.confirmation, caller.turn.session_id
            waits = StrangersCallWaits(
                caller.person.household_id, session_id, call_id, asked.question, asked.expires_at
            )
            publish(caller.host, caller.host.db, waits)
        elif tool and not (caller.in_own_chat and caller.cause.kind in ("chat", "page")):
            _ask_by_notification(caller, call_id, outcome.confirmation.question)


def _ask_in_reply(turn: Turn) -> None:
    with _ONE_AT_A_TIME:  # The calls of a round end side by side.
        YES_OR_NO.ask(turn, sorted({call["id"] for call in turn.meta["tools"] if call["state"] == "waiting"}))


def _ask_by_notification(caller: Caller, call_id: str, question: str) -> None:
    """An automation or a channel needs a yes, and the person may not be looking."""
    title = _WAITING.say(caller.person.language)
    note = Note(caller.person, "confirmation", question, title, "/tools", key=f"confirm {call_id}")
    with caller.host.db.transaction() as tx:
        outbox.notify(caller.host, tx, note)


def waiting_changed(caller: Caller, call_id: str) -> None:
    sockets.tell_person(caller.host, caller.person.id, "tool_confirmation", id=call_id)
