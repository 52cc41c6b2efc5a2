"""Carries out one step. Its key is the same if a restart cuts it off, so a side effect is not repeated."""

from dataclasses import replace
from typing import Any

import orjson

from banyan.features.automations import log, steps, tasks
from banyan.features.automations.conditions import compares
from banyan.features.automations.models import Automation, StepLog
from banyan.features.automations.steps import FAILURE, SUCCESS
from banyan.features.automations.templates import Scope, quotes_text
from banyan.features.home.wording import DEMO
from banyan.features.notifications import outbox
from banyan.features.notifications.models import Note
from banyan.features.tools import executor
from banyan.features.tools.disclosure import strings_in
from banyan.features.tools.models import ToolResult
from banyan.kernel.db import DatabaseDownError
from banyan.kernel.errors import BanyanError, InvalidError, NotYetError
from banyan.kernel.expressions import as_text
from banyan.kernel.text import Phrase, storable
from banyan.kernel.tool import Caller, Marks
from banyan.llm.complete import complete, complete_json

MAX_VALUE_BYTES = 500_000

_UNREADABLE = Phrase("这一步得到了一个读不懂的值。", "This step met a value that cannot be read.")
_UNSTORABLE = Phrase(
    "有一个值太大或嵌套太深，无法保存。", "A value cannot be kept: it is too large or too deeply nested."
)
_TOO_LARGE = Phrase("一个步骤的输入和输出各不能超过 {most} KB。", "A step takes and gives at most {most} KB.")
_LACKING = Phrase("模型的回答缺少：{fields}。", "The model's answer lacks: {fields}.")


def perform(caller: Caller, automation: Automation, step: steps.Step, scope: Scope, key: str) -> StepLog:
    """`caller.marks.outside_text` says whether the scope may hold a stranger's words."""
    filled, outlet = None, SUCCESS
    try:
        filled = _bounded(step.filled(scope))
        if not caller.turn:
            caller = replace(caller, marks=_marks(automation, step, scope, caller.marks.outside_text))
        outlet, outcome = _dispatch(replace(caller, key=key), automation, step, filled, scope)
        _bounded(outcome.result)
    except DatabaseDownError:
        raise  # The job is tried again.
    except BanyanError as error:
        if isinstance(error, NotYetError) and automation.kind != "scene":
            raise  # The job is put off, and goes on from this step. A scene has no job.
        outcome = ToolResult.failed(error.code, storable(error.say(caller.language)))
    except ValueError:
        outcome = ToolResult.failed("invalid", _UNREADABLE.say(caller.language))
    failure = outcome.error and {"error": outcome.error.message, "code": outcome.error.code}
    if failure and outcome.result is not None:
        failure["result"] = outcome.result
    return StepLog(
        step=step.id,
        state=outcome.state,
        outlet=FAILURE if failure else outlet,
        detail=log.detail_of(outcome),
        device=storable(as_text(filled["device"])) if filled and isinstance(step, steps.DeviceStep) else None,
        call_id=outcome.confirmation.id if outcome.confirmation else None,
        read_outside_text=caller.marks.outside_text,
        input=filled,
        output=failure or outcome.result,
    )


def _marks(automation: Automation, step: steps.Step, scope: Scope, has_outside_text: bool) -> Marks:
    """The author fixed the call, so outside text matters only if a model reads it, or a rule quotes it unwatched."""
    is_wary = has_outside_text and not step.trusted
    if is_wary and not isinstance(step, steps.TaskStep):
        trigger = automation.trigger
        room_id = scope["input"].get("room_id") if trigger and trigger.type == "event" else None
        is_wary = trigger is not None and quotes_text(step.templates(), scope, room_id)
    return Marks(outside_text=is_wary, trusted=list(strings_in(step.settings())))


def _dispatch(
    caller: Caller, automation: Automation, step: steps.Step, filled: dict[str, Any], scope: Scope
) -> tuple[str, ToolResult]:
    # Whoever started a workflow waits for its answer, and a delayed action was promised for its time.
    may_ask = automation.kind in ("rule", "scene")
    match step:
        case steps.CallStep():
            arguments = step.arguments_from(filled, scope)
            outcome = executor.execute(caller, step.tool_name(), arguments, caller.key, may_ask=may_ask)
            if outcome.ok:
                outcome.result = step.output_of(outcome.result)
            return SUCCESS, outcome
        case steps.NotifyStep():
            return SUCCESS, _tell(caller, step, as_text(filled["text"]), scope)
        case steps.TaskStep():
            data = scope["input"] | ({"result": scope["result"]} if scope["result"] is not None else {})
            outcome = tasks.Task(caller, step, data, may_ask).carry_out()
            if outcome.ok and outcome.result:
                outcome.result = _tell(caller, step, outcome.result, scope).result
            return SUCCESS, outcome
        case steps.LlmStep():
            answer = _ask(caller, as_text(filled["instructions"]), as_text(filled["prompt"]), step.fields)
            return SUCCESS, ToolResult.done(answer)
        case steps.ConditionStep():
            verdict = compares(filled["left"], step.operator, filled["right"])
            return ("true" if verdict else "false"), ToolResult.done(verdict)
        case steps.SwitchStep():
            outlets = (f"case:{case}" for case in step.cases if compares(filled["value"], "=", case))
            return next(outlets, "default"), ToolResult.done(filled["value"])
    return SUCCESS, ToolResult.done(filled["value"])


def _tell(caller: Caller, step: steps.NotifyStep | steps.TaskStep, text: str, scope: Scope) -> ToolResult:
    if scope["input"].get("in_demo_home") is True:
        text = DEMO.say(caller.language, text=text)
    title, in_chat = caller.cause.name or "", isinstance(step, steps.TaskStep)
    note = Note(caller.person, "automation", storable(text), title, urgent=step.urgent, key=caller.key, in_chat=in_chat)
    outbox.notify(caller.host, caller.host.db, note)
    return ToolResult.done(text)


def _ask(caller: Caller, instructions: str, prompt: str, fields: list[str]) -> dict[str, Any]:
    if fields:
        instructions += f"\nAnswer with one JSON object that has exactly these keys: {as_text(fields)}."
    messages = [{"role": "system", "content": instructions.strip()}] if instructions.strip() else []
    messages.append({"role": "user", "content": prompt})
    if not fields:
        return {"text": complete(caller.host, caller.person, messages).text}
    answer = complete_json(caller.host, caller.person, messages)
    if missing := [name for name in fields if name not in answer]:
        raise BanyanError(_LACKING.filled(fields=", ".join(missing)), "bad_answer")
    return {name: answer[name] for name in fields}


def _bounded(value: Any) -> Any:
    """Also proves that it can be stored, before anything is done with it."""
    try:
        size = len(orjson.dumps(value))
    except orjson.JSONEncodeError:
        raise InvalidError(_UNSTORABLE) from None
    if size > MAX_VALUE_BYTES:
        raise InvalidError(_TOO_LARGE.filled(most=MAX_VALUE_BYTES // 1000))
    return value
