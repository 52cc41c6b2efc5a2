"""The tool by which a dose is taken, put off, or has run out."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Literal

from pydantic import BaseModel, Field
from pydantic.json_schema import SkipJsonSchema

from banyan.features.notifications import receipts
from banyan.features.notifications.models import Note
from banyan.features.reminders import ladder, ringing, service, tools, wording
from banyan.features.reminders.matching import part_of_day
from banyan.features.reminders.models import Reminder, ReminderOccurrence
from banyan.features.reminders.store import occurrences, reminders
from banyan.features.reminders.understanding import doses as understanding
from banyan.kernel import clock
from banyan.kernel.db import Db
from banyan.kernel.errors import ConflictError, ForbiddenError
from banyan.kernel.ids import Id
from banyan.kernel.person import Person
from banyan.kernel.text import Phrase
from banyan.kernel.tool import SATELLITE, Caller, Tool, is_own_chat
from banyan.kernel.turn import Turn
from banyan.language.time.wording import say_time

_EARLY, _LONG_AGO = timedelta(hours=2), timedelta(hours=4)
_MAY_BE_TAKEN_BACK = timedelta(minutes=30)
_DELAYS = {"not_yet": timedelta(minutes=10), "later": timedelta(minutes=30)}
_NOT_HERE = Phrase("用药只能在自己的对话里记录。", "Doses are recorded only in your own chat.")
_NO_SUCH = Phrase("现在没有这样一次用药在等确认，所以没有记录。", "No such dose is waiting, so nothing was recorded.")
_DOUBT = Phrase(
    "我不确定哪些药已经吃了，所以还没有记。是哪一种？",
    "I am not sure which you have taken, so nothing is marked. Which was it?",
)
_DUE = Phrase("{when}的“{what}”", "“{what}”, due {when}")
_TAKEN_BACK = Phrase("{what}改回还没吃。", "No longer marked as taken: {what}.")
_WILL_RING = Phrase("我会再提醒你。", " I will remind you again.")
_OUT = Phrase("记下了，药没有了：{what}。", "Noted that you have run out: {what}.")
_OUT_ALERT = Phrase("{name}说药没有了：{what}。", "{name} has run out of medicine: {what}.")
_NOBODY = Phrase(
    "你没有同意把用药情况告诉谁，所以我没有通知别人。想让家人知道，就说“告诉”加上名字和要说的话。",
    "You share your doses with nobody, so nobody was told. To tell someone, say “tell”, their name and the message.",
)

Dose = Reminder | ReminderOccurrence


class Reporting(BaseModel):
    state: Literal["taken", "not_yet", "later", "run_out"]
    medicine: str = Field("", max_length=200, description="Empty for all that rang together")
    dose_ids: SkipJsonSchema[list[Id]] = Field([], max_length=200)
    """Those that a direct command means: of an occurrence, or of a reminder that has yet to ring."""


def reminder_id(dose: Dose) -> str:
    return dose.id if isinstance(dose, Reminder) else dose.reminder_id


def rang_long_ago(dose: Dose) -> bool:
    """So long that "taken" may as well be about the next."""
    return isinstance(dose, ReminderOccurrence) and clock.now() - dose.last_rang > _LONG_AGO


def unconfirmed(db: Db, user_id: str) -> list[ReminderOccurrence]:
    return [
        each for each in ringing.of_late(db, user_id) if ringing.is_dose(each) and each.status in ("waiting", "missed")
    ]


def just_confirmed(db: Db, user_id: str) -> list[ReminderOccurrence]:
    """The last to be confirmed comes first."""
    since = clock.now() - _MAY_BE_TAKEN_BACK
    done = [each for each in ringing.of_late(db, user_id) if ringing.is_dose(each) and (each.done_at or since) > since]
    return sorted(done, key=lambda each: each.done_at or since, reverse=True)


def fitting(statement: understanding.Statement, among: Sequence[Dose], person: Person) -> list[list[Dose]]:
    """Those that each name may mean, or each dose by itself if there is no name. Empty if a name is not found."""
    if statement.part_of_day is not None:
        among = [each for each in among if part_of_day(each.due_at.astimezone(person.zone)) == statement.part_of_day]
    as_a_medicine = statement.says_medicine or statement.points_at_one
    by_name = [
        [each for each in among if understanding.is_named(each.text, name, as_a_medicine)] for name in statement.names
    ]
    return (by_name or [[each] for each in among]) if all(by_name) else []


def candidates(db: Db, user_id: str, state: str) -> tuple[list[Dose], list[Dose]]:
    """The doses that a name may mean, and those that are meant if none is named."""
    rung = [each for each in ringing.answerable(db, user_id) if ringing.is_dose(each)]
    is_rung = {each.reminder_id for each in rung if state != "taken" or not rang_long_ago(each)}
    coming = [
        each
        for each in reminders.own_open(db, user_id)
        if each.status == "scheduled" and ringing.is_dose(each) and each.id not in is_rung
        if state == "run_out" or (state == "taken" and each.due_at - clock.now() < _EARLY)
    ]
    if rung:
        return [*rung, *coming], [*ringing.together_with(rung, [rung[0].id])]
    return [*coming], [each for each in coming if state == "run_out" or each.due_at == coming[0].due_at]


def listed(doses: Sequence[Dose], person: Person) -> str:
    return ("、" if person.language == "zh" else "; ").join(
        dict.fromkeys(wording.subject(each, person) for each in doses)
    )


def with_their_time(doses: Sequence[Dose], person: Person) -> str:
    when = say_time(doses[0].due_at, person.now(), person.language)
    return _DUE.say(person.language, what=listed(doses, person), when=when)


def _meant(caller: Caller, wanted: Reporting) -> list[Dose]:
    db, user_id = caller.host.db, caller.person.id
    nameable, unnamed = candidates(db, user_id, wanted.state)
    if wanted.dose_ids:
        known = {each.id: each for each in (*nameable, *unconfirmed(db, user_id))}
        return [each for each in known.values() if each.id in wanted.dose_ids]
    name = understanding.without_nouns(wanted.medicine)
    if wanted.state == "taken" and caller.turn and understanding.leaves_doubt(caller.turn.text, name):
        raise ConflictError(_DOUBT, "unclear_dose")
    named = [each for each in nameable if understanding.is_named(each.text, name, as_a_medicine=True)]
    meant = named if name else unnamed
    if any(map(rang_long_ago, meant)) and wanted.state == "taken" and any(isinstance(each, Reminder) for each in named):
        raise ConflictError(_DOUBT, "unclear_dose")
    return meant


def may_report(where: Turn | Caller) -> bool:
    """In the person's own chat, or at a satellite that they have made their own."""
    return is_own_chat(where) or (where.private and where.channel == SATELLITE)


def _report(caller: Caller, wanted: Reporting) -> dict[str, str]:
    host, person = caller.host, caller.person
    if not may_report(caller):
        raise ForbiddenError(_NOT_HERE)
    may_be_confirmed = just_confirmed(host.db, person.id) if wanted.dose_ids and wanted.state in _DELAYS else []
    if mistaken := [each for each in may_be_confirmed if each.id in wanted.dose_ids]:
        return {"summary": _take_back(caller, mistaken, _DELAYS[wanted.state])}
    if not (meant := _meant(caller, wanted)):
        raise ConflictError(_NO_SUCH, "no_dose")
    language, what = person.language, listed(meant, person)
    if wanted.state == "run_out":
        return {"summary": _run_out(caller, meant, wanted.medicine or what)}
    if wanted.state == "taken":
        for dose in meant:
            is_early = isinstance(dose, Reminder)
            service.complete(host, person, reminder_id(dose), None if is_early else dose.id, ahead=is_early)
        what = with_their_time(meant, person) if all(map(rang_long_ago, meant)) else what
        return {"summary": tools.SAID["complete"].say(language, what=what)}
    again = [service.snooze(host, person, reminder_id(dose), _DELAYS[wanted.state], dose.id).due_at for dose in meant]
    return {"summary": tools.SAID["snooze"].say(language, what=what, when=say_time(again[0], person.now(), language))}


def _take_back(caller: Caller, mistaken: Sequence[ReminderOccurrence], delay: timedelta) -> str:
    """One from long ago does not ring again, so close to the next."""
    person, is_old = caller.person, any(map(rang_long_ago, mistaken))
    for dose in mistaken:
        service.take_back(caller.host, person, dose.reminder_id, dose.id, None if is_old else delay)
    said = _TAKEN_BACK.say(person.language, what=with_their_time(mistaken, person))
    return said + _WILL_RING.say(person.language) * (not is_old)


def _run_out(caller: Caller, meant: Sequence[Dose], what: str) -> str:
    """It is no use ringing again, so the dose counts as missed at once."""
    host, person = caller.host, caller.person

    def note(reader: Person) -> Note:
        text = _OUT_ALERT.say(reader.language, name=person.display_name, what=what)
        return Note(person, "care", text, person.display_name, "/family", key=caller.key, meta={"problem": True})

    with host.db.transaction() as tx:
        theirs = [reminders.get(tx, person.id, reminder_id(dose)) for dose in meant]
        for dose in meant:
            if isinstance(dose, ReminderOccurrence):
                occurrences.update(tx, dose.id, status="missed", ran_out=True, next_at=None, snoozed=False, seen=True)
        rungs = ladder.distinct(rung for reminder in theirs for rung in ladder.of(tx, reminder, person))
        sent = [(rung.contact.name, rung.tell(host, tx, note)) for rung in rungs]
        ringing.show_change(host, tx, person.id)
    told = [receipt.sentence for receipt in receipts.collect(host, person, sent)] or [_NOBODY.say(person.language)]
    return "\n".join([_OUT.say(person.language, what=what), *told])


REPORT = Tool(
    "dose_report",
    Phrase(
        "记录药吃了、还没吃，或者没有了。",
        "Record that the person has taken their medicine, has not yet, or has run out.",
    ),
    Reporting,
    _report,
    "change",
    "everyone",
    Phrase("记录用药", "Record a dose"),
    offered=may_report,
    deeds=("reminder", "record", "message"),
    permission=tools.PERMISSION,
)
