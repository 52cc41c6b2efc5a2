"""Uses a tool on behalf of a small model, which only answers the questions in `choosing`."""

import re
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

import orjson

from banyan.features.conversation import choosing, safety_question
from banyan.features.conversation.context import Written
from banyan.features.conversation.output import HeldBack, Output
from banyan.features.history.follow_up import FollowUp
from banyan.features.history.store.window import WINDOW
from banyan.features.safety import alarm
from banyan.features.safety.risk import CATEGORIES
from banyan.features.tools import confirming, registry, wording
from banyan.features.tools.rounds import Attempt, run_round
from banyan.kernel.assessment import Risk
from banyan.kernel.feature import Context
from banyan.kernel.guide import FROM_THE_NOTES, NOT_IN_THE_DOCUMENTS, Calls, Guide
from banyan.kernel.text import Phrase
from banyan.kernel.tool import Caller, Tool
from banyan.kernel.turn import Turn
from banyan.language.grounding import is_drawn_from
from banyan.language.overlap import share
from banyan.llm.call import ToolCall
from banyan.llm.race import Race
from banyan.llm.routing import Route

# Each character is read at a cost, and a request is seldom in the middle of a long text.
_ENDS, _RESULT_CHARACTERS = 300, 1200
_DETAILS = FollowUp("details", list[int], lasts=timedelta(minutes=20))
"""The reply asks for what a tool still needs. It keeps the positions of the messages to read the answer with."""
_QUESTIONS_IN_A_ROW = 2
_FITS = 0.3
_QUESTION = re.compile("[?？吗]|多少|几点")
_MORE = Phrase("能再说具体一点吗？", "Could you tell me exactly what you'd like me to do?")
_CANNOT = Phrase(
    "如果我是在让你做事，你在这里做不了，请直说。", "If I am asking you to do something, you cannot do it here. Say so."
)


class Guided:
    def __init__(self, turn: Turn, output: Output, chain: Sequence[Route], context: Written) -> None:
        self._turn, self._output, self._chain = turn, output, chain
        # Among them are the names of tables and their columns.
        self._standing_notes = [text for source, text in context if source.stable and source.for_strangers]
        self._has_notes = any(source.data for source, _ in context)
        self.written = list(context)
        """What the reply is to be written from, with whatever a look-up gave."""

    def answer(self) -> str | None:
        """The whole reply, if the message asked for something to be done. Code words it, so it is true."""
        turn, granted = self._turn, {tool.name: tool for tool in registry.offered(self._turn)}
        if not (granted and turn.text.strip()):
            return None
        if confirming.unseen_calls(turn):
            return confirming.tell_again(turn)
        said = _in_context(turn)
        chosen = self._ask(choosing.which_tool(turn.host.catalog, list(granted.values()), said))
        name = chosen["do"] if chosen else ""
        if name == alarm.NAME:
            self._raise_alarm(said)
            return None
        if recognised := self._recognised(granted, name, said):
            return self._carry_out(*recognised)
        if name == choosing.NO_TOOL:
            guides = (guide for guide in turn.host.catalog.guides.values() if guide.tool in granted)
            name = next((guide.tool for guide in guides if guide.awaited and guide.awaited(turn)), name)
        name = _by_the_place_named(turn.host.catalog.guides, name, said)
        if not (tool := granted.get(name)):
            # A shop's prices and hours are taken for the business of tools that its customers do not have.
            is_in_notes = self._has_notes and Caller.of(turn).by_a_customer and _QUESTION.search(said)
            self.written += [] if name == choosing.NO_TOOL or is_in_notes else _note("", _CANNOT)
            return None
        guide = turn.host.catalog.guides.get(name) or Guide(name)
        return self._carry_out(guide, self._calls(tool, guide, said))

    def _recognised(self, granted: Mapping[str, Tool[Any]], chosen: str, said: str) -> tuple[Guide, Calls] | None:
        """A look-up never takes the place of an action."""
        if chosen in granted and granted[chosen].effect != "read":
            return None
        guides = [guide for guide in self._turn.host.catalog.guides.values() if guide.tool in granted]
        for guide in sorted(guides, key=lambda each: granted[each.tool].effect == "read"):
            calls = guide.recognises(self._turn, said, guide.tool == chosen) if guide.recognises else None
            if calls is not None:
                return guide, calls
        return None

    def _carry_out(self, guide: Guide, calls: Calls) -> str | None:
        turn = self._turn
        if calls is None:
            return None
        if isinstance(calls, Phrase):
            _ask_for_more(turn)
            return turn.character.word("ask", calls.say(Caller.of(turn).language))
        requested = [ToolCall(name=guide.tool, arguments=orjson.dumps(each).decode()) for each in calls]
        return self._outcome(guide, run_round(turn, requested))

    def _raise_alarm(self, said: str) -> None:
        """A small model takes idiom for danger, so alone it only gets the question asked."""
        category = (self._ask(choosing.fill_in(alarm.FORM, None, said)) or {}).get("category")
        if category not in CATEGORIES:
            return
        if self._turn.assessment.risk.uncertain:
            raise alarm.AlarmError(Risk("high", category))
        if safety_question.is_due(self._turn, worry := Risk("medium", category)):
            raise alarm.AlarmError(worry)

    def _calls(self, tool: Tool[Any], guide: Guide, said: str) -> Calls:
        if guide.form:
            things = guide.form.things(self._turn, said) if guide.form.things else None
            filled = {} if things is not None and not things else self._ask(choosing.fill_in(guide.form, things, said))
            if filled is None and things is None:
                return _MORE
            return guide.calls(self._turn, said, filled or {}) if guide.calls else [filled or {}]
        if guide.calls:
            return guide.calls(self._turn, said, {})
        if (arguments := self._ask(choosing.arguments_for(tool, self._standing_notes, said))) is None:
            return _MORE
        return [arguments] if tool.effect == "read" or is_grounded(arguments, tool.brief_schema, said) else _MORE

    def _outcome(self, guide: Guide, attempts: Sequence[Attempt]) -> str | None:
        turn, outcomes = self._turn, [each.outcome for each in attempts]
        if waiting := [outcome for outcome in outcomes if outcome.confirmation]:
            return confirming.ask(turn, waiting)
        if any(each.has_effect for each in attempts):
            if any(outcome.error and outcome.error.code.startswith("unclear") for outcome in outcomes):
                _ask_for_more(turn)
            summaries = dict.fromkeys(_account(turn, each) for each in attempts)
            return confirming.voiced(turn, outcomes, "\n".join(summaries))
        if refused := next((each.error for each in outcomes if each.error and each.error.code in guide.refusals), None):
            _ask_for_more(turn)
            return refused.message
        if guide.answer and attempts and all(outcome.ok for outcome in outcomes):
            answers = [guide.answer(turn, orjson.loads(each.arguments), each.outcome.result) for each in attempts]
            if all(answers):
                return "\n".join(filter(None, answers))
        if guide.unknown and not (attempts or self._has_notes or turn.loaded.get(WINDOW).lines):
            return guide.unknown.say(Caller.of(turn).language)
        found = "\n".join(_told(guide, each) for each in attempts)[:_RESULT_CHARACTERS]
        if guide.unknown and not attempts:
            found = _said_on_it(turn)
        outdone = NOT_IN_THE_DOCUMENTS.say(Caller.of(turn).language) if found else None
        self.written = [each for each in self.written if each[1] != outdone]
        self.written += _note(found, guide.advice or FROM_THE_NOTES)
        return None

    def _ask(self, question: choosing.Question) -> dict[str, Any] | None:
        """None if the answer was cut off, or the server does not hold a model to a schema."""
        calls = self._output.live.calls
        made = len(calls)
        try:
            call = Race(self._turn.host.settings, self._chain, question.request, HeldBack(self._output), calls).run()
        finally:
            for each in calls[made:]:
                each.purpose = "tools"
        try:
            answer = orjson.loads(call.text)
        except orjson.JSONDecodeError:
            return None
        return answer if isinstance(answer, dict) and question.fits(answer) else None


def _by_the_place_named(guides: Mapping[str, Guide], chosen: str, said: str) -> str:
    """What the person puts "in the calendar" is no reminder, whatever the model took it for."""
    places = {name: guide.place for name, guide in guides.items() if guide.place}
    named = [name for name, place in places.items() if re.search(place, said, re.IGNORECASE)]
    return named[0] if chosen in places and len(named) == 1 else chosen


def _account(turn: Turn, attempt: Attempt) -> str:
    """What was wrong with the arguments names fields that the person never saw."""
    outcome = attempt.outcome
    was_misfilled = outcome.error and outcome.error.code == "invalid_arguments"
    summary = None if was_misfilled else outcome.summary
    return summary or wording.account(attempt.title, outcome, Caller.of(turn).language)


def _said_on_it(turn: Turn) -> str:
    """Their own line that best fits their question. Told not to guess, a small model overlooks the history."""
    said = [line.text[:_ENDS] for line in turn.loaded.get(WINDOW).lines if line.role == "user" and turn.private]
    best = max(reversed(said), key=lambda text: share(turn.text, text), default="")
    return best if share(turn.text, best) >= _FITS else ""


def _note(found: str, advice: Phrase) -> Written:
    return [(Context("looked up just now", lambda _: found, data=True, advice=advice), found)]


def _in_context(turn: Turn) -> str:
    """The message, after the exchange before it if it only makes sense as an answer."""
    text = turn.text if len(turn.text) <= 2 * _ENDS else f"{turn.text[:_ENDS]} … {turn.text[-_ENDS:]}"
    lines, answer = turn.loaded.get(WINDOW).lines, confirming.answer_in(text)
    theirs = [line for line in lines if (line.role, line.speaker) == ("user", turn.message_meta.get("speaker"))]
    if answer and lines and lines[-1].role == "assistant" and lines[-1].text.rstrip().endswith(("?", "？")):
        # A yes to something that the model offered in its own words.
        request = [line.text[-_ENDS:] for line in theirs[-1:] if line in lines[-2:]]
        return "\n".join([*request, f"({lines[-1].text[-_ENDS:]})", text])
    asked_about = [] if answer is False else _DETAILS.pending(turn) or []
    return "\n".join([*(line.text[-_ENDS:] for line in theirs if line.position in asked_about), text])


def _ask_for_more(turn: Turn) -> None:
    _DETAILS.ask(turn, [*(_DETAILS.pending(turn) or []), turn.position][-_QUESTIONS_IN_A_ROW:])


def is_grounded(arguments: Mapping[str, Any], schema: Mapping[str, Any], said: str) -> bool:
    """Nothing is changed or sent with values that the model made up."""
    fields = schema.get("properties", {})
    free = [value for name, value in arguments.items() if "enum" not in fields.get(name, {})]
    return all(is_drawn_from(text, said) for text in _texts(free))


def _texts(value: object) -> list[str]:
    if isinstance(value, dict | list):
        return [text for each in (value.values() if isinstance(value, dict) else value) for text in _texts(each)]
    return [] if isinstance(value, bool | None) else [str(value)]


def _told(guide: Guide, attempt: Attempt) -> str:
    if error := attempt.outcome.error:
        return f"{attempt.title}: {error.message}"
    result = attempt.outcome.result
    return guide.tell(result) if guide.tell else f"{attempt.arguments} -> {orjson.dumps(result).decode()}"
