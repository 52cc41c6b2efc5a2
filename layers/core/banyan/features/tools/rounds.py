"""One round of a model's tool calls."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from typing import Any

import orjson
from pydantic import ValidationError

from banyan.features.tools import executor, registry, running
from banyan.features.tools.models import ToolResult
from banyan.kernel.text import storable
from banyan.kernel.tool import Caller, Tool
from banyan.kernel.turn import Turn
from banyan.llm.call import ToolCall

MAX_CALLS = 16


@dataclass(frozen=True)
class Attempt:
    name: str
    title: str
    arguments: str
    has_effect: bool
    outcome: ToolResult
    key: str = ""


def _changes_by_round(_: Turn) -> list[set[str]]:
    """The keys of the calls that changed something, for each round that had any."""
    return []


def run_round(turn: Turn, calls: Sequence[ToolCall]) -> list[Attempt]:
    """An attempt for each call, in order. They run side by side, and a call that is repeated runs once."""
    caller = Caller.of(turn)
    distinct = list(dict.fromkeys((call.name, call.arguments) for call in calls))
    # The model chose these calls before seeing any of their results, so none taints another.
    callers = {call: replace(caller, marks=replace(caller.marks)) for call in distinct[:MAX_CALLS]}
    work = {call: running.in_background(partial(_attempt, own, turn, *call)) for call, own in callers.items()}
    running.wait(work.values())
    caller.marks.outside_text |= any(own.marks.outside_text for own in callers.values())
    attempts = {call: future.result() for call, future in work.items()}
    if changes := {each.key for each in attempts.values() if each.has_effect and each.outcome.ok}:
        turn.once(_changes_by_round).append(changes)
    refusal = ToolResult.failed("too_many_calls", f"At most {MAX_CALLS} calls are run at once.")
    return [
        attempts.get((call.name, call.arguments)) or Attempt(call.name, call.name, call.arguments, True, refusal)
        for call in calls
    ]


def _attempt(caller: Caller, turn: Turn, name: str, raw: str) -> Attempt:
    tool, name, arguments = registry.find(caller, name), storable(name)[:100], _read(raw)
    ended = partial(Attempt, name, tool.label(caller.language) if tool else name, raw, _has_effect(tool, arguments))
    if tool and not tool.offered(turn):
        return ended(ToolResult.failed("unknown_tool", f"There is no tool called {name!r}."))
    if arguments is None:
        return ended(ToolResult.failed("invalid_arguments", "The arguments must be one JSON object."))
    key = executor.key_in_turn(turn.message_id, name, arguments)
    times = _times_overtaken(turn, key) if tool and tool.runs_again else 0
    return ended(executor.execute(caller, name, arguments, f"{key}:{times}" if times else key), key)


def _read(raw: str) -> dict[str, Any] | None:
    """Broken JSON is sent back rather than repaired: half a command is not the command."""
    try:
        arguments = orjson.loads(raw.strip() or "{}")
        orjson.dumps(arguments)  # It reads deeper nesting than it writes.
    except (orjson.JSONDecodeError, orjson.JSONEncodeError):
        return None
    return arguments if isinstance(arguments, dict) else None


def _has_effect(tool: Tool[Any] | None, arguments: dict[str, Any] | None) -> bool:
    """True where it cannot be told."""
    if tool is None or isinstance(tool.effect, str):
        return tool is None or tool.effect != "read"
    try:
        return tool.effect(tool.arguments.model_validate(arguments)) != "read"
    except ValidationError:
        return True


def _times_overtaken(turn: Turn, key: str) -> int:
    """How often this call has been made and then followed by a round of other changes."""
    was_made = [key in changes for changes in turn.once(_changes_by_round)]
    return sum(made for made, _ in groupby([*was_made, True])) - 1
