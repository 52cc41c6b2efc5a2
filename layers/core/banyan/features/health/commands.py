"""Logs a plain reading with no model, and a symptom after the companion has answered in its own words."""

from dataclasses import replace
from datetime import timedelta

from banyan.features.accounts.store import people
from banyan.features.health import correcting, service, store, symptoms, tools, understanding, wording
from banyan.features.health.models import Measured
from banyan.features.safety import notices
from banyan.features.tools import confirming, executor
from banyan.features.tools.grants import permits
from banyan.kernel.host import Host
from banyan.kernel.text import Phrase
from banyan.kernel.tool import Caller, is_own_chat, overall
from banyan.kernel.turn import FinishedTurn, Turn

_IF_WRONG = Phrase("不对就说“记错了”。", " If that's wrong, say so.")
# The reply before it may have asked whether they are safe, and that question must stand.
_NOTED_AFTERWARDS = replace(tools.JUST_LOGGED, aside=True)


def answer(turn: Turn) -> str | None:
    if not is_own_chat(turn):
        return None
    if said := correcting.answer(turn):
        return said
    if (ids := tools.SAID_AGAIN.pending(turn)) and understanding.only_says_it_is_new(turn.text):
        return _log_once_more(turn, ids)
    by_day = understanding.by_day(turn.text)
    if not by_day or not permits(Caller.of(turn), tools.LOG):
        return None
    outcomes = [
        executor.call(Caller.of(turn), tools.LOG, tools.Logging(readings=readings, days_ago=days_ago))
        for days_ago, readings in by_day.items()
    ]
    state = overall(each.state for each in outcomes)
    return confirming.word(turn, state, "\n".join(each.summary or "" for each in outcomes))


def _log_once_more(turn: Turn, ids: list[str]) -> str | None:
    if not (first := store.by_ids(turn.host.db, turn.person.id, ids)) or not permits(Caller.of(turn), tools.LOG):
        return None
    measured = [Measured(kind=each.kind, values=each.figures, unit=each.unit, text=each.text) for each in first]
    at = turn.at - timedelta(days=max((turn.at - first[0].at).days, 0))  # They may have been yesterday's.
    return tools.reply(turn, service.log(turn.host, turn.person, measured, at, turn.message_id))


def tells_of_a_symptom(turn: Turn) -> bool:
    return is_own_chat(turn) and bool(symptoms.told_in(turn.text)) and permits(Caller.of(turn), tools.LOG)


def note_symptoms(host: Host, turn: FinishedTurn) -> None:
    person, (said, at) = people.get(host.db, turn.user_id), store.remembered(host.db, turn.message_id) or ("", None)
    if not (person and at and (told := symptoms.told_in(said))):
        return
    logged = service.log(host, person, told, at, turn.message_id, may_be_repeated=True)
    if not (logged.new_ids or logged.remarks):
        return
    ids = logged.new_ids or [each.id for each in logged.readings]
    read_back = wording.read_back(logged.readings, person) + _IF_WRONG.say(person.language)
    text, asked = "\n".join([read_back, *logged.remarks]), _NOTED_AFTERWARDS.as_meta(ids)
    with host.db.transaction() as tx:
        notices.tell(host, tx, person, turn.session_id, "logged", text, asked)
