"""Takes "yes" or "no" as the next message, and tells the model of calls that it did not see."""

import re

import orjson

from banyan.features.history.store import messages
from banyan.features.tools import announce, disclosure, done_so_far, executor, registry, repeats, wording
from banyan.features.tools.models import ToolCallRecord, ToolConfirmation, ToolResult
from banyan.features.tools.store import tool_calls
from banyan.kernel.audience import is_drafted
from banyan.kernel.text import Phrase
from banyan.kernel.tool import Caller, State, overall
from banyan.kernel.turn import Turn

MAX_RESULT_CHARACTERS = 16_000

_COURTESY = r"(?:吧|啊|呀|please|thanks|thank you|[谢謝]{2}|\W)*"
_YES = re.compile(
    r"(?:(?:yes|yeah|yep|y|ok|okay|sure|confirm|confirmed|go ahead|do it"
    rf"|[确確][认認定]|是的?|[对對]的?|好的?|可以|行|同意|没错|[执執]行){_COURTESY})+"
)
_NO = re.compile(
    r"(?:(?:actually|wait|oh|还是)\W*)?"
    rf"(?:(?:no|nope|n|cancel|stop|don'?t|never ?mind|不[用要行]?了?|[别別]|否|取消|算了){_COURTESY})+"
)
_ONLY_HEARD = re.compile(rf"(?:(?:ok|okay|好的?|行){_COURTESY})+")
_HOW = Phrase("回复“确认”执行，或“取消”。", "Say “yes” to go ahead, or “no”.")
_WITH_STAFF = Phrase(
    "这需要工作人员确认，有结果我会在这里告诉你。", "The staff have to confirm that. I will tell you the outcome here."
)
# A draft goes out only once its calls have been approved, and have worked.
_PUT_THROUGH = Phrase("已经为你办好了。", "That has been put through for you.")
_NOT_ADDED = Phrase("好的，没有再加，之前那份不变。", "All right. Nothing was added, and the earlier one stands.")
_STILL_ONE = Phrase(
    "之前那份不变，没有再加。如果还要一份，请回复“确认”。",
    "The earlier one stands, and nothing was added. If you want another as well, say “yes”.",
)
_ELSEWHERE = Phrase("这需要主人在应用里确认。", "The owner has to confirm that in the app.")


def ask(turn: Turn, outcomes: list[ToolResult]) -> str:
    """The words that put waiting calls to the person. They come from code, so that no model can reword them."""
    if Caller.of(turn).by_a_customer:
        return _ask_customer(turn, [outcome.confirmation for outcome in outcomes if outcome.confirmation])
    if not Caller.of(turn).in_own_chat:
        return turn.character.word("problem", _ELSEWHERE)
    questions = "\n".join(outcome.confirmation.question for outcome in outcomes if outcome.confirmation)
    return f"{questions}\n{_HOW.say(Caller.of(turn).language)}"


def _ask_customer(turn: Turn, waiting: list[ToolConfirmation]) -> str:
    language, theirs = Caller.of(turn).language, [each for each in waiting if each.of_customer]
    with_staff = (_PUT_THROUGH if is_drafted(turn) else _WITH_STAFF).say(language)
    if not theirs:
        return with_staff
    repeats.ANOTHER.ask(turn, [each.id for each in theirs])
    questions = [*dict.fromkeys(each.question for each in theirs), _HOW.say(language)]
    return "\n".join(questions if theirs == waiting else [with_staff, *questions])


def take_customers_answer(turn: Turn) -> str | None:
    """To "another one?", which is the only thing that a stranger can confirm."""
    if (approve := answer_in(turn.text)) is None or not (call_ids := repeats.ANOTHER.pending(turn)):
        return None
    caller = Caller.of(turn)
    if not approve:
        return _NOT_ADDED.say(caller.language)
    # Somebody who only asked whether the first had gone through may well say "ok, thanks".
    if _ONLY_HEARD.fullmatch(turn.text.strip().lower()):
        repeats.ANOTHER.ask(turn, call_ids)
        return _STILL_ONE.say(caller.language)
    made = []
    for call_id in call_ids:
        call = tool_calls.get(turn.host.db, turn.person.id, call_id)
        if call and call.arguments is not None and call.created_at <= turn.at:
            made.append((call, executor.execute(caller, call.tool, call.arguments, is_another=True)))
    if waiting := [outcome for _, outcome in made if outcome.confirmation]:
        return ask(turn, waiting)
    return _tell(turn, made)


def answer_in(text: str) -> bool | None:
    text = text.strip().lower()
    if len(text) > 30 or text.endswith(("?", "？")):
        return None
    return True if _YES.fullmatch(text) else False if _NO.fullmatch(text) else None


def _decided(turn: Turn) -> list[tuple[ToolCallRecord, ToolResult]]:
    call_ids, approve = announce.YES_OR_NO.pending(turn), answer_in(turn.text)
    if not call_ids or approve is None or not (caller := Caller.of(turn)).in_own_chat:
        return []
    calls = (tool_calls.get(turn.host.db, turn.person.id, call_id) for call_id in call_ids)
    # A button may have closed the question, and a "yes" that was sent before it was put answers something else.
    asked = [call for call in calls if call and call.expires_at and call.created_at <= turn.at]
    return [(call, executor.decide(caller, call.id, approve=approve)) for call in asked]


def take_answer(turn: Turn) -> str | None:
    """A look-up or a long answer is left for the model to word, through `unseen_calls`."""
    return _tell(turn, turn.once(_decided))


def tell_again(turn: Turn) -> str | None:
    """What an earlier attempt to answer this message did, unless only a model can word it."""
    language, made = Caller.of(turn).language, turn.loaded.get(tool_calls.MADE)
    return _tell(turn, [(call, executor.outcome_of(call, language)) for call in made])


def _tell(turn: Turn, calls: list[tuple[ToolCallRecord, ToolResult]]) -> str | None:
    told = [_told(Caller.of(turn), call, outcome) for call, outcome in calls]
    if not calls or not all(told):
        return None
    _note(turn, calls)
    return voiced(turn, [outcome for _, outcome in calls], "\n".join(dict.fromkeys(filter(None, told))))


def voiced(turn: Turn, outcomes: list[ToolResult], text: str) -> str:
    """A tool's own answer may be a refusal, so the character does not call it done."""
    is_summed_up = all(outcome.summary for outcome in outcomes)
    return word(turn, overall(outcome.state for outcome in outcomes), text) if is_summed_up else text


def word(turn: Turn, state: State, summary: str) -> str:
    """A summary in the character's voice, which says "done" only of what is, and has only one language."""
    if state == "under_way" or Caller.of(turn).language != turn.character.language:
        return summary
    return turn.character.word("done" if state == "done" else "problem", summary)


def take_button(caller: Caller, call_id: str, *, approve: bool) -> tuple[ToolResult, str | None]:
    """The outcome also enters the conversation that asked. If only a model can word it, the message to answer again."""
    db, user_id = caller.host.db, caller.person.id
    outcome = executor.decide(caller, call_id, approve=approve)
    if not (
        (session_id := tool_calls.close_question(db, user_id, call_id))
        and (call := tool_calls.get(db, user_id, call_id))
    ):
        return outcome, None
    if not (told := _told(caller, call, outcome)):
        return outcome, call.cause.id
    tool = registry.find(caller, call.tool)
    meta = {"done": done_so_far.line(tool, call.arguments, outcome)} if tool else {}
    messages.append(db, user_id, session_id, "assistant", told, meta)
    return outcome, None


def _told(caller: Caller, call: ToolCallRecord, outcome: ToolResult) -> str | None:
    tool = registry.find(caller, call.tool)
    if outcome.summary or not tool:
        return outcome.summary
    return (
        wording.answer(tool.label(caller.language), outcome, caller.language)
        if executor.has_effect(tool, call.arguments)
        else None
    )


def has_acted(turn: Turn) -> bool:
    """An earlier attempt to answer this message changed or sent something."""
    caller, made = Caller.of(turn), turn.loaded.get(tool_calls.MADE)
    return any(executor.has_effect(registry.find(caller, call.tool), call.arguments) for call in made)


def unseen_calls(turn: Turn) -> str | None:
    made = [(call, executor.outcome_of(call, "en")) for call in turn.loaded.get(tool_calls.MADE)]
    _note(turn, unseen := [*turn.once(_decided), *made])
    lines = [
        f"{call.tool} {orjson.dumps(call.arguments).decode()[:500]} -> {for_model(outcome)}" for call, outcome in unseen
    ]
    return "These tool calls have already been made for the latest message:\n" + "\n".join(lines) if lines else None


def _note(turn: Turn, calls: list[tuple[ToolCallRecord, ToolResult]]) -> None:
    """Leaves the turn as if it had made these calls itself."""
    caller = Caller.of(turn)
    for call, outcome in calls:
        if not (tool := registry.find(caller, call.tool)):
            continue
        caller.marks.outside_text |= tool.outside_text and outcome.ok
        if executor.has_effect(tool, call.arguments):
            done_so_far.keep(turn, call.key or call.id, done_so_far.line(tool, call.arguments, outcome))
        elif outcome.ok and tool.opens and (address := tool.opens(tool.arguments.model_validate(call.arguments))):
            disclosure.allow(caller, [address])


def for_model(outcome: ToolResult) -> str:
    text = outcome.model_dump_json(exclude_none=True, exclude={"confirmation"})
    return text if len(text) <= MAX_RESULT_CHARACTERS else f"{text[:MAX_RESULT_CHARACTERS]}… [cut short]"
