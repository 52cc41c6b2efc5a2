"""Keeps a reply from claiming what no tool did."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import get_args

from banyan.features.history.store.window import WINDOW
from banyan.features.tools import registry, wording
from banyan.features.tools.rounds import Attempt
from banyan.features.tools.store import tool_calls
from banyan.kernel import clock
from banyan.kernel.text import Language, Phrase
from banyan.kernel.tool import Caller, Deed
from banyan.kernel.turn import Turn

_NOT_A_MISTAKE = ("offline", "refused", "not_granted", "timeout")
_STORY_LINES = 6
_LOOK_BACK = timedelta(days=30)
_CORRECTIONS: dict[Deed, Phrase] = {
    "device": Phrase("更正：我这次没有操作任何设备。", "Correction: I did not change any device just now."),
    "reminder": Phrase(
        "更正：我这次没有设置或改动任何提醒。", "Correction: I did not set or change any reminder just now."
    ),
    "message": Phrase("更正：我这次没有联系任何人。", "Correction: I did not contact anyone just now."),
    "order": Phrase(
        "更正：我这次没有下单，也没有改动任何订单或预约。",
        "Correction: I did not make or change any order or booking just now.",
    ),
    "record": Phrase(
        "更正：我这次没有改动任何清单、表格或文件。", "Correction: I did not change any list, table or file just now."
    ),
    "forgetting": Phrase("更正：我这次没有删除任何记忆。", "Correction: I did not delete any memory just now."),
}


@dataclass
class Ledger:
    """How a turn's tool calls have gone, to hold its reply against."""

    language: Language
    _failures: list[Attempt] = field(default_factory=list)
    _successes: list[Attempt] = field(default_factory=list)

    def add_round(self, attempts: Sequence[Attempt]) -> None:
        worked = [attempt for attempt in attempts if attempt.outcome.ok]
        self._failures = [each for each in self._failures if not any(_makes_up_for(later, each) for later in worked)]
        self._failures += [each for each in attempts if each.outcome.state in ("failed", "unconfirmed")]
        self._successes += [attempt for attempt in worked if attempt.has_effect]

    @property
    def has_failures(self) -> bool:
        """Also true while something is only under way, since that must not be called done either."""
        return bool(self._failures) or any(each.outcome.state == "under_way" for each in self._successes)

    def facts(self) -> str:
        """What was done and what was not, with no model's help."""
        attempts = (*self._successes, *self._failures)
        return "\n".join(dict.fromkeys(wording.account(each.title, each.outcome, self.language) for each in attempts))

    def bears_out(self, reply: str) -> bool:
        """After a failed action the reply stands only if it owns up, since success has too many wordings to catch."""
        from banyan.features.tools.claims import admissions

        failed = [each.outcome for each in self._failures if each.has_effect]
        if any(outcome.state == "unconfirmed" for outcome in failed):
            return False  # "It failed" would be as wrong as "it worked".
        if failed:
            return admissions.owns_up(reply, first=not self._successes) and (
                bool(self._successes) or not claims_success(reply)
            )
        # A look-up failed, and the model may know the answer anyway.
        excused = bool(self._failures) and admissions.owns_up(reply, first=False)
        return bool(reply.strip()) and (excused or not claims_success(reply))


def _makes_up_for(later: Attempt, failed: Attempt) -> bool:
    """Better arguments mend a mistaken call. They do not mend a device that is offline."""
    outcome = failed.outcome
    did_nothing = outcome.state == "failed" and not outcome.result
    was_mistaken = did_nothing and outcome.error is not None and outcome.error.code not in _NOT_A_MISTAKE
    return later.name == failed.name and (later.arguments == failed.arguments or was_mistaken)


def claims_success(text: str) -> bool:
    from banyan.features.tools.claims import admissions

    return bool(text.strip()) and admissions.claims_success(text)


def unfounded_claims(turn: Turn, reply: str) -> list[str]:
    """Corrections for a model that says it has acted, or will, and calls nothing, as small ones do."""
    # Imported late, so that compiling the patterns never delays a turn's first text.
    from banyan.features.tools.claims import reading

    lines = turn.loaded.get(WINDOW).lines[-_STORY_LINES:]
    last_reply = lines[-1].text if lines and lines[-1].role == "assistant" else ""
    ask = reading.read_ask(turn.text, last_reply, [line.text for line in lines if line.role == "user"])
    tried = {call["tool"] for call in turn.meta.get("tools", ()) if call["state"] != "failed"}
    # How things stand may have been looked up.
    claims = [each for each in reading.claims_in(reply, ask) if not (tried and each.manner == "state" and not ask.deed)]
    if not (claimed := dict.fromkeys(claim.deed for claim in claims)):
        return []
    # A request is met only by a call made for it. Otherwise the reply may speak of what was done before.
    for_this = _deeds(turn, tried | {call.tool for call in turn.loaded.get(tool_calls.MADE)})
    earlier = tool_calls.used_since(turn.host.db, turn, clock.now() - _LOOK_BACK)
    before = _deeds(turn, {tool for tool, is_recent in earlier if is_recent or ask.is_question})
    if not ask.is_question and reading.names_a_new_place(reply, [line.text for line in lines]):
        before.discard("record")
    language = Caller.of(turn).language
    unfounded = (deed for deed in claimed if deed not in for_this and (deed == ask.deed or deed not in before))
    return [_CORRECTIONS[deed].say(language) for deed in unfounded]


def _deeds(turn: Turn, names: set[str]) -> set[Deed]:
    """What calls of these tools can have done."""
    tools = (tool for name in names if (tool := registry.find(Caller.of(turn), name)))
    return {deed for tool in tools for deed in tool.deeds or (get_args(Deed) if tool.effect != "read" else ())}
