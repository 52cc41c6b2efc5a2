"""Answers what a person says about their doses, if every word of it is accounted for."""

from collections.abc import Sequence
from functools import partial
from typing import Literal

from banyan.features.reminders import doses, ringing
from banyan.features.reminders.commands import earlier_doses
from banyan.features.reminders.commands.existing import carry_out
from banyan.features.reminders.doses import Dose
from banyan.features.reminders.understanding.doses import State, Statement, read, read_as_a_correction, speaks_of_a_plan
from banyan.features.tools.grants import permits
from banyan.kernel.text import Phrase
from banyan.kernel.tool import Caller
from banyan.kernel.turn import Turn

_SAY_WHEN = Phrase("吃完告诉我一声。", "Tell me once you have taken it.")
_WHICH = Phrase("吃的是哪一种？{what}", "Which one did you take? {what}")
_WHICH_SENSE = Phrase(
    "是这一次的药吃好了，还是家里的药没有了？请说“吃了”或“没药了”。",
    "Have you taken this dose, or run out? Say “taken” or “run out”.",
)
_STILL_OPEN = Phrase("还没有确认：{what}。", "Not confirmed yet: {what}.")


def answer(turn: Turn) -> str | None:
    if not doses.may_report(turn):
        return None
    if said := earlier_doses.take_answer(turn):
        return said
    corrected = read_as_a_correction(turn.text)
    statements = corrected or read(turn.text)
    if statements is None or not permits(Caller.of(turn), doses.REPORT):
        return None
    if len(statements) != 1:
        return _about_the_latest(turn, statements)
    (only,), latest = statements, partial(_about_the_latest, turn, statements)
    if only.state == "taken":
        return earlier_doses.answer(turn, only) or latest() or earlier_doses.none_is_open(turn, only)
    if corrected:
        return earlier_doses.take_back(turn, only) or latest()
    # "I'll take my pills later" may well be about the next.
    is_a_denial = only.state == "not_yet" and (only.says_medicine or only.names) and not speaks_of_a_plan(turn.text)
    return latest() or (earlier_doses.take_back(turn, only) if is_a_denial else None)


def _about_the_latest(turn: Turn, statements: Sequence[Statement]) -> str | None:
    if any(each.yesterday for each in statements):
        return None
    if not (any(each.says_medicine for each in statements) or ringing.may_be_an_answer(turn)):
        return None
    if not statements:
        return _keep_asking(turn, _SAY_WHEN) if ringing.RANG.pending(turn) else None
    asked = ringing.asked_about(turn)
    if not any(each.says_medicine or each.names for each in statements) and not any(map(ringing.is_dose, asked)):
        return None
    states = {each.state for each in statements}
    if "taken_or_run_out" in states and len(states) == 1:
        return _keep_asking(turn, _WHICH_SENSE)
    if len(asked) > 1 and any(each.only_one and each.state == "taken" for each in statements):
        return _keep_asking(turn, _WHICH.filled(what=doses.listed(asked, turn.person)))
    plan = _plan(turn, [each for each in statements if each.state != "taken_or_run_out"], asked)
    return _carry_out(turn, plan, asked) if plan else None


def _keep_asking(turn: Turn, question: Phrase) -> str | None:
    if not (asked := [each for each in ringing.asked_about(turn) if ringing.is_dose(each)]):
        return None
    ringing.RANG.ask(turn, [each.id for each in asked])
    return question.say(turn.person.language)


def _plan(turn: Turn, statements: Sequence[Statement], asked: Sequence[Dose]) -> dict[State, list[str]] | None:
    """The doses that each state is for. None if a name is not found, or the clauses disagree."""
    plan: dict[State, list[str]] = {}
    named: set[str] = set()
    for statement in sorted(statements, key=lambda each: not each.is_particular):
        nameable, unnamed = doses.candidates(turn.host.db, turn.person.id, statement.state)
        if statement.is_particular:
            ids = _particular(turn, statement, nameable)
            named.update(ids if statement.state != "run_out" else ())
        else:
            meant = [each for each in asked if ringing.is_dose(each)] or unnamed
            ids = [each.id for each in meant if each.id not in named]
        if not ids and (statement.is_particular or not plan):
            return None
        plan[statement.state] = list(dict.fromkeys([*plan.get(statement.state, ()), *ids]))
    taken, later, out = (set(plan.get(state, ())) for state in ("taken", "later", "run_out"))
    if taken & {*later, *plan.get("not_yet", ())}:
        return None
    plan["not_yet"] = [each for each in plan.get("not_yet", ()) if each not in later | out]
    plan["later"] = [each for each in plan.get("later", ()) if each not in out]
    return plan


def _particular(turn: Turn, statement: Statement, nameable: Sequence[Dose]) -> list[str]:
    # Of one medicine's several reminders, the first is the one that rang last.
    by_name = doses.fitting(statement, nameable, turn.person)
    return [each.id for found in by_name for each in (found if statement.state == "run_out" else found[:1])]


def _carry_out(turn: Turn, plan: dict[State, list[str]], asked: Sequence[Dose]) -> str:
    # Taken comes first: someone who took the last pill has also run out.
    order: tuple[Literal["taken", "run_out", "not_yet", "later"], ...] = ("taken", "run_out", "not_yet", "later")
    calls = [doses.Reporting(state=state, dose_ids=plan[state]) for state in order if plan.get(state)]
    said = carry_out(turn, doses.REPORT, *calls)
    rung = ringing.answerable(turn.host.db, turn.person.id)
    left = [each for each in rung if each.id in {dose.id for dose in asked} and not each.ran_out]
    if left:
        ringing.RANG.ask(turn, [each.id for each in left])
    unspoken = [each for each in left if not any(each.id in ids for ids in plan.values())]
    return (
        f"{said}\n{_STILL_OPEN.say(turn.person.language, what=doses.listed(unspoken, turn.person))}"
        if unspoken
        else said
    )
