"""One round of a model's tool calls."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import orjson

from banyan.features.tools import executor, registry, running
from banyan.features.tools.models import ToolResult
from banyan.kernel.text import storable
from banyan.kernel.tool import Caller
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


def run_round(turn: Turn, calls: Sequence[ToolCall]) -> list[Attempt]:
    """An attempt for each call, in order. They run side by side, and a call that is repeated runs once."""
    caller = Caller.of(turn)
    distinct = list(dict.fromkeys((call.name, call.arguments) for call in calls))
    # The model chose these calls before seeing any of their results, so none taints another.
    callers = {call: replace(caller, marks=replace(caller.marks)) for call in distinct[:MAX_CALLS]}
    work = {call: running.in_background(partial(_attempt, own, turn, *call)) for call, own in callers.items()}
    running.wait(work.values())
    caller.marks.outside_text |= any(own.marks.outside_text for own in callers.values())
    refusal = ToolResult.failed("too_many_calls", f"At most {MAX_CALLS} calls are run at once.")
    attempts = {call: future.result() for call, future in work.items()}
    return [
        attempts.get((call.name, call.arguments)) or Attempt(call.name, call.name, call.arguments, True, refusal)
        for call in calls
    ]


def _attempt(caller: Caller, turn: Turn, name: str, raw: str) -> Attempt:
    tool, name = registry.find(caller, name), storable(name)[:100]
    title, has_effect = (tool.label(caller.language), tool.effect != "read") if tool else (name, True)
    try:
        # Broken JSON is sent back rather than repaired: half a command is not the command.
        arguments = orjson.loads(raw.strip() or "{}")
    except orjson.JSONDecodeError:
        arguments = None
    if tool and not tool.offered(turn):
        outcome = ToolResult.failed("unknown_tool", f"There is no tool called {name!r}.")
    elif isinstance(arguments, dict):
        outcome = executor.execute(caller, name, arguments)
    else:
        outcome = ToolResult.failed("invalid_arguments", "The arguments must be one JSON object.")
    return Attempt(name, title, raw, has_effect, outcome)
