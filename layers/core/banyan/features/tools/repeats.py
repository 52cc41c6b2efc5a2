"""A customer's second order is asked about, since no comparison can tell a reworded order from a new one."""

from datetime import timedelta
from typing import Any

from pydantic import BaseModel, ValidationError

from banyan.features.history.follow_up import FollowUp
from banyan.features.tools import registry
from banyan.features.tools.models import ToolCallRecord
from banyan.features.tools.store import tool_calls
from banyan.kernel import clock
from banyan.kernel.text import Phrase, storable
from banyan.kernel.tool import Addition, Caller, Tool

ANOTHER = FollowUp("another", list[str], lasts=timedelta(hours=1), only_as_last_word=True)
"""Keeps the ids of the calls that were not made."""

_WITHIN = timedelta(days=3)
"""As long as a call may wait for staff."""
_SHOWN_CHARACTERS = 300
_HERE = Phrase("之前已经提交过一份（{values}）。", "There is already an earlier request ({values}).")
_ELSEWHERE = Phrase("之前已经提交过一份。", "There is already an earlier request.")
_ANOTHER = Phrase("要再加一份新的吗（{values}）？", "Add this as a new one as well ({values})?")


def question(caller: Caller, tool: Tool[Any], arguments: BaseModel) -> str | None:
    """None unless an earlier message of this customer's added to the same table, or waits to."""
    turn = caller.turn
    if not (tool.adds and turn and caller.by_a_customer and (new := tool.adds(caller, arguments)).tables):
        return None
    for call, is_here in tool_calls.for_same_customer(caller.host.db, turn, clock.now() - _WITHIN):
        old = addition_by(caller, call)
        # A table that has been renamed since is no longer found by the name in the call.
        if old and (old.tables & new.tables or (call.tool == tool.name and not old.tables)):
            # What was ordered in private is not told in a group.
            earlier = _HERE.filled(values=_shown(old)) if is_here and old.values else _ELSEWHERE
            return f"{earlier.say(caller.language)}\n{_ANOTHER.say(caller.language, values=_shown(new))}"
    return None


def addition_by(caller: Caller, call: ToolCallRecord) -> Addition | None:
    tool = registry.find(caller, call.tool)
    if not (tool and tool.adds):
        return None
    try:
        return tool.adds(caller, tool.arguments.model_validate(call.arguments))
    except ValidationError:  # They were forgotten, or the workflow has other inputs by now.
        return Addition(frozenset(), {})


def _shown(addition: Addition) -> str:
    text = ", ".join(f"{name}: {value}" for name, value in addition.values.items() if value not in (None, ""))
    return storable(text if len(text) <= _SHOWN_CHARACTERS else f"{text[:_SHOWN_CHARACTERS]}…") or "-"
