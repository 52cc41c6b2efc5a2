"""The one way to call a tool."""

import hashlib
import time
from collections.abc import Mapping
from dataclasses import replace
from datetime import timedelta
from typing import Any

import orjson
from pydantic import BaseModel, ValidationError

from banyan.features.tools import announce, disclosure, registry, repeats, time_limit
from banyan.features.tools.events import StrangersCallDecided
from banyan.features.tools.grants import permits
from banyan.features.tools.models import ToolCallRecord, ToolConfirmation, ToolResult
from banyan.features.tools.store import tool_calls
from banyan.kernel import clock
from banyan.kernel.audience import is_drafted
from banyan.kernel.errors import BanyanError, ForbiddenError, InvalidError, NotFoundError, TooLargeError, explain, found
from banyan.kernel.events import publish
from banyan.kernel.ids import new_id
from banyan.kernel.text import Language, Phrase, storable
from banyan.kernel.tool import WEB, A, Caller, Tool

MAX_ARGUMENT_BYTES = 1024 * 1024
CONFIRM_WITHIN = timedelta(minutes=5)
STAFF_CONFIRM_WITHIN = timedelta(days=3)
"""A customer may ask on a Friday evening."""
_SHOWN_ARGUMENTS = 1500

_NOT_GRANTED = Phrase("没有使用“{tool}”的权限。", "There is no permission to use {tool} here.")
_NEEDS_A_YES = Phrase(
    "“{tool}”需要有人确认，所以不能在这里执行。", "{tool} needs a person to confirm it, so it cannot be done here."
)
_NOT_JSON = Phrase(
    "参数嵌套太深，或含有 JSON 存不下的值。", "The arguments are nested too deeply, or hold a value that JSON cannot."
)
_HELD = Phrase("现在先不操作别的。", "Tools are on hold for now.")
_AFTER_OUTSIDE_TEXT = Phrase(
    "我刚读了外部内容，所以先问一下：要执行“{tool}”吗？{arguments}",
    "I have just read outside text, so I am checking first: run {tool}? {arguments}",
)
_OVERTAKEN = Phrase(
    "你后来又有别的吩咐，所以先问一下：还要执行“{tool}”吗？{arguments}",
    "You have asked for something else since, so I am checking first: still run {tool}? {arguments}",
)
_ONCE_MORE = Phrase(
    "这条消息我已经处理过一次了，所以先问一下：还要再执行“{tool}”吗？{arguments}",
    "I have already acted on this message, so I am checking first: run {tool} as well? {arguments}",
)
_WITH_THE_DRAFT = Phrase("随草稿一起执行“{tool}”吗？{arguments}", "Run {tool} with the draft? {arguments}")
_ASKED_BY = Phrase("应 {speaker} 的要求：{question}", "For {speaker}: {question}")
_INTERRUPTED = Phrase("之前已经开始执行，但不知道是否完成。", "It was started before, and may have finished.")
_NEVER_RAN = {
    "declined": Phrase("好，不做了。", "All right, I won't."),
    "expired": Phrase("确认已过期，什么都没做。请再说一次。", "That has expired and nothing was done. Ask again."),
}


def call(caller: Caller, tool: Tool[A], arguments: A, key: str | None = None, *, may_ask: bool = True) -> ToolResult:
    """`execute`, for code that knows its tool."""
    return execute(caller, tool.name, arguments.model_dump(mode="json", exclude_unset=True), key, may_ask=may_ask)


def execute(
    caller: Caller,
    name: str,
    arguments: Mapping[str, Any],
    key: str | None = None,
    *,
    may_ask: bool = True,
    may_be_repeat: bool = False,
    is_another: bool = False,
) -> ToolResult:
    """Runs a tool that a model, a person or a stored step has named. A failure is returned, never raised.

    A call with a side effect happens once for each `key`; later calls get the first one's result.
    Within a turn, the default key is the message, the tool and its arguments.
    Unless `may_ask`, a call that needs a yes fails, and nobody is asked.
    If `may_be_repeat`, an action needs a yes, since it may have been done under another key.
    If `is_another`, a customer has said that they want it beside their earlier one.
    """
    call_id = new_id()
    tool = registry.find(caller, name)
    try:
        if tool is None:
            raise NotFoundError(
                Phrase(f"没有叫“{storable(name[:100])}”的工具。", f"There is no tool called {storable(name[:100])!r}."),
                "unknown_tool",
            )
        parsed = _admit(caller, tool, arguments)
        question = _question(caller, tool, parsed, may_be_repeat=may_be_repeat)
        repeat = None if is_another else repeats.question(caller, tool, parsed)
        if (question or repeat) and not may_ask:
            raise ForbiddenError(_NEEDS_A_YES.filled(tool=tool.title or tool.name), "needs_confirmation")
    except BanyanError as error:
        outcome = ToolResult.failed(error.code, storable(error.say(caller.language)))
        tool_calls.record(caller, call_id, tool.name if tool else "unknown", None, outcome, 0)
        announce.ended(caller, call_id, tool, outcome)
        return outcome
    if repeat and not question:
        return _ask_customer(caller, call_id, tool, parsed, repeat)
    # Where staff have to decide anyway, they are the ones to be told.
    question = question and " ".join(filter(None, (question, repeat)))
    if tool.effect_of(parsed) == "read" and not question:
        return _run(replace(caller, key=key or call_id), call_id, tool, parsed, is_begun=False)
    key = key or (key_in_turn(caller.turn.message_id, name, arguments) if caller.turn else call_id)
    kept = dict(arguments) if question else _audited(tool, parsed)
    if question and caller.speaker:
        question = _ASKED_BY.say(caller.language, speaker=caller.speaker, question=question)
    patience = STAFF_CONFIRM_WITHIN if caller.by_a_customer else CONFIRM_WITHIN
    expires_at = clock.now() + patience if question else None
    record, is_ours = tool_calls.begin(
        caller, call_id, name, kept, key, repeatable=tool.repeatable, question=question, expires_at=expires_at
    )
    if is_ours and not question:
        return _run(replace(caller, key=key), record.id, tool, parsed, is_begun=True)
    caller.marks.outside_text |= tool.outside_text and record.may_have_acted
    outcome = outcome_of(record, caller.language)
    announce.ended(caller, record.id, tool, outcome)
    return outcome


def _ask_customer(caller: Caller, call_id: str, tool: Tool[Any], arguments: BaseModel, question: str) -> ToolResult:
    """Nothing waits. Their yes makes the call anew, from the arguments that are recorded here."""
    tool_calls.record(caller, call_id, tool.name, _audited(tool, arguments), ToolResult.failed("repeat", question), 0)
    expires_at = clock.now() + repeats.ANOTHER.lasts
    asked = ToolConfirmation(id=call_id, question=question, expires_at=expires_at, of_customer=True)
    announce.ended(caller, call_id, tool, outcome := ToolResult.awaiting(asked))
    return outcome


def decide(caller: Caller, call_id: str, *, approve: bool) -> ToolResult:
    """The person's own answer to a waiting call. No tool leads here, so no model can give it."""
    db, user_id = caller.host.db, caller.person.id
    origin = tool_calls.settle(db, user_id, call_id, "running" if approve else "declined")
    record = found(tool_calls.get(db, user_id, call_id), "tool call")
    if origin is None:
        caller.marks.outside_text |= record.may_have_acted  # A retried turn cannot tell what the result holds.
        return outcome_of(record, caller.language)
    announce.waiting_changed(caller, call_id)
    if approve:
        # A yes from a chat app has no more rights than that app, wherever the question was put.
        origin = replace(origin, channel=origin.channel if caller.channel == WEB else caller.channel)
        outcome = _run_approved(replace(caller, cause=record.cause, key=call_id, **vars(origin)), record)
    else:
        outcome = outcome_of(record, caller.language)
    if not origin.private:
        publish(caller.host, db, StrangersCallDecided(caller.person.household_id, record, outcome))
    return outcome


def _run_approved(caller: Caller, record: ToolCallRecord) -> ToolResult:
    try:
        # Grants and devices may have changed while it waited.
        tool = found(registry.find(caller, record.tool), "tool")
        parsed = _admit(caller, tool, record.arguments)
        if tool.confirm:
            tool.confirm(caller, parsed)
    except BanyanError as error:
        outcome = ToolResult.failed(error.code, storable(error.say(caller.language)))
        tool_calls.finish(caller.host.db, record.id, None, outcome, 0)
        return outcome
    return _run(caller, record.id, tool, parsed, is_begun=True)


def outcome_of(record: ToolCallRecord, language: Language) -> ToolResult:
    if record.status == "running":
        return ToolResult.unconfirmed("interrupted", _INTERRUPTED.say(language))
    if record.status in _NEVER_RAN:
        return ToolResult.failed(record.status, _NEVER_RAN[record.status].say(language))
    return record.outcome()


def _admit(caller: Caller, tool: Tool[Any], arguments: Mapping[str, Any]) -> BaseModel:
    if caller.marks.held or (caller.turn and registry.is_held(caller.turn)):
        raise ForbiddenError(_HELD, "held")
    if not permits(caller, tool):
        raise ForbiddenError(_NOT_GRANTED.filled(tool=tool.title or tool.name), "not_granted")
    try:
        if len(orjson.dumps(arguments)) > MAX_ARGUMENT_BYTES:
            raise TooLargeError(Phrase("参数超过了 1 MB。", "The arguments are over 1 MB."))
        parsed: BaseModel = tool.arguments.model_validate(arguments)
    except orjson.JSONEncodeError:
        raise InvalidError(_NOT_JSON, "invalid_arguments") from None
    except ValidationError as error:
        raise InvalidError(explain(error.errors()), "invalid_arguments") from None
    return parsed


def has_effect(tool: Tool[Any] | None, arguments: object) -> bool:
    """True where it cannot be told."""
    if tool is None or isinstance(tool.effect, str):
        return tool is None or tool.effect != "read"
    try:
        return tool.effect(tool.arguments.model_validate(arguments)) != "read"
    except ValidationError:
        return True


def _question(caller: Caller, tool: Tool[Any], arguments: BaseModel, *, may_be_repeat: bool) -> str | None:
    if tool.confirm and (question := tool.confirm(caller, arguments)):
        return storable(question)
    if tool.effect_of(arguments) != "read" and (doubt := _doubt(caller, tool, may_be_repeat)):
        shown = orjson.dumps(_audited(tool, arguments)).decode()
        shown = shown if len(shown) <= _SHOWN_ARGUMENTS else f"{shown[:_SHOWN_ARGUMENTS]}…"
        return doubt.say(caller.language, tool=tool.label(caller.language), arguments=shown)
    question = disclosure.question(caller, tool, arguments)
    return question and storable(question)


def _doubt(caller: Caller, tool: Tool[Any], may_be_repeat: bool) -> Phrase | None:
    """Why the person may not want an action that would otherwise need no yes."""
    if tool.never_asks:
        return None
    if caller.turn and is_drafted(caller.turn):
        return _WITH_THE_DRAFT
    if caller.marks.outside_text:
        return _AFTER_OUTSIDE_TEXT
    if may_be_repeat:
        return _ONCE_MORE
    if caller.turn and caller.marks.overtaken:
        # A timer set since is no reason to ask about a light.
        features = (feature.tools for feature in caller.host.catalog.features if tool in feature.tools)
        related = {each.name for each in next(features, (tool,))}
        return _OVERTAKEN if related.intersection(tool_calls.used_after(caller.host.db, caller.turn)) else None
    return None


def _run(caller: Caller, call_id: str, tool: Tool[Any], arguments: BaseModel, *, is_begun: bool) -> ToolResult:
    announce.started(caller, call_id, tool)
    started, kept = time.monotonic(), _audited(tool, arguments)

    def on_end(outcome: ToolResult) -> None:
        duration_ms = (time.monotonic() - started) * 1000
        if is_begun:
            tool_calls.finish(caller.host.db, call_id, kept, outcome, duration_ms)
        else:
            tool_calls.record(caller, call_id, tool.name, kept, outcome, duration_ms)

    outcome = time_limit.run(caller, tool, arguments, on_end)
    caller.marks.outside_text |= tool.outside_text
    if outcome.ok:
        disclosure.note_result(caller, tool, arguments, outcome.result)
    if caller.turn:
        trace = caller.turn.trace
        trace.add(f"tool:{tool.name}", trace.ms(started), trace.ms(), ok=outcome.ok)
    announce.ended(caller, call_id, tool, outcome)
    return outcome


def _audited(tool: Tool[Any], arguments: BaseModel) -> dict[str, Any]:
    return arguments.model_dump(mode="json", exclude=set(tool.secret), exclude_unset=True, by_alias=True)


def key_in_turn(message_id: str, name: str, arguments: Mapping[str, Any]) -> str:
    digest = hashlib.sha256(orjson.dumps(arguments, option=orjson.OPT_SORT_KEYS)).hexdigest()[:24]
    return f"{message_id}:{name}:{digest}"
