"""Words about a dose that has not just rung. A wrong guess could hide a miss or bring a second dose, so it asks."""

import re
from collections.abc import Sequence
from datetime import timedelta

from banyan.features.history.follow_up import FollowUp
from banyan.features.reminders import doses, ringing
from banyan.features.reminders.commands import existing
from banyan.features.reminders.doses import Dose
from banyan.features.reminders.models import Reminder
from banyan.features.reminders.understanding.doses import Statement, read
from banyan.features.reminders.understanding.meaning import AskTaken
from banyan.features.tools.confirming import answer_in
from banyan.kernel.text import Phrase
from banyan.kernel.turn import Turn
from banyan.language.time.text import normalize

_IS_IT = FollowUp("which_dose", list[list[str]], timedelta(hours=1), only_as_last_word=True)
"""Keeps the ids of the doses that were asked about, and then of those to ask about after a no."""
_DO_YOU_MEAN = Phrase("你吃的是{what}吗？", "Was it {what}?")
_NOT_MARKED = Phrase("好，那我先不记。", "All right, nothing is marked.")
_NONE_OPEN = Phrase("现在没有等确认的药，所以这次没有记。", "No dose is waiting, so I have marked nothing.")
_SHORT_ANSWERS = {"嗯": True, "嗯嗯": True, "it was": True, "不是": False, "不是的": False, "不对": False}
_BEFORE_WHICH = re.compile(r"^(?:(?:no|不是的?|不对)\W+)?(?:it was |是)?")

_Options = list[list[Dose]]


def answer(turn: Turn, taken: Statement) -> str | None:
    db, person = turn.host.db, turn.person
    is_plain = taken.says_medicine or ringing.may_be_an_answer(turn)
    if taken.yesterday:
        options = _by_time(turn, taken, doses.unconfirmed(db, person.id))
        if len(options) == 1 and is_plain and not taken.only_one:
            return _mark(turn, options[0])
        return _ask(turn, options) if is_plain or taken.names else None
    rung = [each for each in ringing.answerable(db, person.id, timedelta(days=1)) if ringing.is_dose(each)]
    if taken.only_one or not (last := _by_time(turn, taken, rung)[:1]):
        return None
    nameable = doses.candidates(db, person.id, "taken")[0]
    coming = _by_time(turn, taken, [each for each in nameable if isinstance(each, Reminder)])[:1]
    if is_plain and last[0][0] in nameable:
        is_unclear = coming and doses.rang_long_ago(last[0][0]) and not taken.made_up
        return _ask(turn, coming + last) if is_unclear else None
    return _ask(turn, last + coming) if taken.made_up or (taken.names and not coming) else None


def none_is_open(turn: Turn, taken: Statement) -> str | None:
    """Left to a model, it would be told that it has been noted."""
    db, person = turn.host.db, turn.person
    logged = [each for each in ringing.of_late(db, person.id) if ringing.is_dose(each)]
    is_open = doses.candidates(db, person.id, "taken")[0] and not taken.yesterday
    if is_open or not (taken.says_medicine or taken.names) or not doses.fitting(taken, logged, person):
        return None
    return f"{_NONE_OPEN.say(person.language)}\n{existing.taken(turn, AskTaken(taken.yesterday))}"


def take_back(turn: Turn, said: Statement) -> str | None:
    """“Not yet” of what has just been marked as taken."""
    if said.state not in ("not_yet", "later"):
        return None
    if not (options := _by_time(turn, said, doses.just_confirmed(turn.host.db, turn.person.id))):
        return None
    ringing.RANG.ask(turn, ids := [each.id for each in options[0]])
    return existing.carry_out(turn, doses.REPORT, doses.Reporting(state=said.state, dose_ids=ids))


def take_answer(turn: Turn) -> str | None:
    """A yes, a no, or which it was, as in "last night's"."""
    if not (asked := _IS_IT.pending(turn)):
        return None
    db, user_id = turn.host.db, turn.person.id
    still_open = [*doses.unconfirmed(db, user_id), *doses.candidates(db, user_id, "taken")[0]]
    known = {each.id: each for each in still_open}
    options = [[known[each] for each in ids if each in known] for ids in asked]
    words = normalize(turn.text).strip(" .。!")
    if (is_it := _SHORT_ANSWERS.get(words, answer_in(words))) is False:
        return _ask(turn, [each for each in options[1:] if each]) or _NOT_MARKED.say(turn.person.language)
    if not is_it:
        which = _BEFORE_WHICH.sub("", words)
        said = read(which) or read(f"{which} taken") or []
        if [each.state for each in said] != ["taken"]:
            return None
        options = _by_time(turn, said[0], [dose for each in options for dose in each])
        if len(options) > 1:
            return _ask(turn, options)
    return _mark(turn, options[0]) if options and options[0] else None


def _by_time(turn: Turn, taken: Statement, among: Sequence[Dose]) -> _Options:
    """Those that fit, with the ones that were due together."""
    if taken.yesterday:
        yesterday = turn.at.date() - timedelta(days=1)
        among = [each for each in among if each.due_at.astimezone(turn.person.zone).date() == yesterday]
    found = [each for named in doses.fitting(taken, among, turn.person) for each in named]
    return [[each for each in found if each.due_at == at] for at in dict.fromkeys(each.due_at for each in found)]


def _ask(turn: Turn, options: _Options) -> str | None:
    if not options:
        return None
    _IS_IT.ask(turn, [[dose.id for dose in each] for each in options])
    return _DO_YOU_MEAN.say(turn.person.language, what=doses.with_their_time(options[0], turn.person))


def _mark(turn: Turn, meant: Sequence[Dose]) -> str:
    return existing.carry_out(turn, doses.REPORT, doses.Reporting(state="taken", dose_ids=[each.id for each in meant]))
