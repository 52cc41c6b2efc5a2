"""What follows a delivery: a snooze, repeats until it is acknowledged, and then the contacts in order."""

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from functools import partial

from banyan.features.accounts.store import people
from banyan.features.notifications import contacts, outbox
from banyan.features.notifications.models import Note
from banyan.features.reminders import gaps, ladder, ringing, schedule, wording
from banyan.features.reminders.events import ReminderDone, ReminderEvent, ReminderUnanswered
from banyan.features.reminders.models import Alert, Occurrence, Reminder
from banyan.features.reminders.store import occurrences, reminders
from banyan.kernel import clock
from banyan.kernel.db import Db
from banyan.kernel.events import publish
from banyan.kernel.host import Host
from banyan.kernel.person import Person
from banyan.kernel.text import Phrase
from banyan.language.time.wording import say_repeat, say_time

_MISSED = Phrase(
    "{name}还没有确认“{what}”（{when}）。请联系一下。",
    "{name} has not confirmed “{what}”, due {when}. Please check on them.",
)
_SILENT = Phrase(
    "{name}没有回应{when}的每日问候。请联系一下。",
    "{name} has not answered the daily check-in, sent {when}. Please check on them.",
)
_ALL_CLEAR = Phrase("{name}已经确认了“{what}”（{when}）。", "{name} has now confirmed “{what}”, due {when}.")
_STOPPED = Phrase(
    "{name}的“{what}”已经取消、暂停、不再重复或不再需要确认，这期间错过了也不会通知你。",
    "“{what}” for {name} was cancelled or paused, or no longer repeats or needs confirming. While that lasts, you "
    "will hear of no miss.",
)
_CALLED_OFF = Phrase(
    "{name}{first}的“{what}”已经取消或不再需要确认，错过了也不会通知你。",
    "“{what}” for {name}, due {first}, was cancelled or no longer needs confirming. You will hear of no miss.",
)
_SKIPPED = Phrase(
    "{name}的“{what}”跳过了{first}那一次，那一次不会提醒，也不会通知你。",
    "“{what}” for {name} is skipped {first}. It will not ring then, and you will hear of no miss.",
)
_SKIPPED_SEVERAL = Phrase(
    "{name}的“{what}”跳过了 {count} 次，从{first}到{last}。这几次不会提醒，也不会通知你。",
    "“{what}” for {name} is skipped {count} times, first {first} and last {last}. You will hear of no miss for those.",
)
_MOVED = Phrase(
    "{name}的“{what}”从{first}改到了{to}。原来的时间不会提醒，也不会通知你。",
    "“{what}” for {name} was due {first}, and now rings {to} instead. You will hear of no miss at the old time.",
)
_RESCHEDULED = Phrase(
    "{name}的“{what}”改了时间，{first}不会提醒，也不会通知你。现在是{repeat}，下一次是{to}。",
    "“{what}” for {name} was rescheduled. It will not ring {first}, and you will hear of no miss then. It now rings "
    "{repeat}. The next is {to}.",
)
_CHANGED_BY = Phrase(
    "{name}改了你的一条提醒。\n原来：{before}\n现在：{after}",
    "{name} changed one of your reminders.\nIt was: {before}\nNow: {after}",
)
_CANCELLED_BY = Phrase("{name}取消了你的一条提醒：{before}", "{name} cancelled one of your reminders: {before}")
_UNSKIPPED = Phrase("{name}的“{what}”不再跳过，照常提醒。", "“{what}” for {name} is no longer skipped.")


def advance(host: Host, occurrence_id: str, now: datetime, db: Db) -> bool:
    """Take an occurrence that is due one step further. False if somebody else has it."""
    if held := occurrences.lock_due(db, occurrence_id, now):
        _step(host, db, *held)
    return bool(held)


def _step(host: Host, db: Db, reminder: Reminder, occurrence: Occurrence) -> None:
    person, care = people.get(db, reminder.user_id), reminder.care
    if not person or not (care or occurrence.snoozed):
        occurrences.update(db, occurrence.id, next_at=None, status="delivered")
        return
    if reminder.kind == "check_in" and occurrences.has_spoken_since(db, occurrence):
        acknowledge(host, db, reminder, person, occurrence)
        return
    step = occurrence.step + (not occurrence.snoozed)
    if care and step == care.repeats + 1 and not occurrence.snoozed:
        _announce(host, db, ReminderUnanswered, reminder, person)
    if not care or occurrence.snoozed or step <= care.repeats:
        meant_at = occurrence.next_at or clock.now()
        outbox.notify(host, db, wording.note(reminder, person, occurrence.id, meant_at, step or 1))
        occurrences.update(db, occurrence.id, rang_at=clock.now(), seen=False)
    elif not _escalate(host, db, reminder, person, occurrence):
        occurrences.update(db, occurrence.id, next_at=None, status="missed", seen=False)
        ringing.show_change(host, db, person.id)
        return
    again = clock.now() + timedelta(minutes=care.wait_minutes) if care else None
    occurrences.update(
        db, occurrence.id, next_at=again, step=step, snoozed=False, status="waiting" if care else "delivered"
    )
    if again:
        schedule.wake(host, db, again)


def _announce(host: Host, db: Db, event: type[ReminderEvent], reminder: Reminder, person: Person) -> None:
    publish(host, db, event(person.household_id, person.id, reminder.id, reminder.kind, reminder.text))


def _escalate(host: Host, db: Db, reminder: Reminder, person: Person, occurrence: Occurrence) -> bool:
    """Tell the next contact. False if all have been told."""
    told = {each.contact_id for each in occurrence.told}
    if not (rung := next((each for each in ladder.of(db, reminder, person) if each.contact.id not in told), None)):
        return False
    alarm = _SILENT if reminder.kind == "check_in" else _MISSED
    sent = rung.tell(host, db, partial(_note, alarm, reminder, person, occurrence))
    occurrences.add_alert(
        db, occurrence.id, Alert(contact_id=rung.contact.id, name=rung.contact.name, notification_id=sent)
    )
    return True


def acknowledge(host: Host, db: Db, reminder: Reminder, person: Person, occurrence: Occurrence) -> None:
    occurrences.update(db, occurrence.id, status="done", done_at=clock.now(), next_at=None, snoozed=False)
    ringing.show_change(host, db, person.id)
    _announce(host, db, ReminderDone, reminder, person)
    _tell_again(host, db, _ALL_CLEAR, reminder, person, occurrence)


def withdraw_all_clear(host: Host, db: Db, reminder: Reminder, person: Person, occurrence: Occurrence) -> None:
    _tell_again(host, db, _MISSED, reminder, person, occurrence)


def _tell_again(host: Host, db: Db, phrase: Phrase, reminder: Reminder, person: Person, occurrence: Occurrence) -> None:
    told = {each.contact_id for each in occurrence.told}
    for rung in ladder.of(db, reminder, person) if told else ():
        if rung.contact.id in told:
            rung.tell(host, db, partial(_note, phrase, reminder, person, occurrence))


def tell_its_person(host: Host, db: Db, before: Reminder, after: Reminder | None, by: Person) -> None:
    """What a relative does to someone's medicine must not come as a different ring, or as silence."""
    if by.id == before.user_id or not _is_watched(before) or not (person := people.get(db, before.user_id)):
        return
    text = (_CHANGED_BY if after else _CANCELLED_BY).say(
        person.language,
        name=by.display_name,
        before=wording.line(before, person),
        after=after and wording.read_back(after, person),
    )
    outbox.notify(host, db, Note(person, "care", text, by.display_name, "/today", in_chat=True))


def as_owed(db: Db, reminder: Reminder) -> Reminder:
    """For telling of a change. One that has rung its last and is still asked for counts as snoozed until now."""
    if reminder.status == "scheduled" or reminder.snoozed_until or not reminders.is_waiting(db, reminder.id):
        return reminder
    return reminder.model_copy(update={"snoozed_until": clock.now()})


def tell_of_stopping(host: Host, db: Db, reminder: Reminder, by: Person) -> None:
    """Whoever would hear of a miss takes silence to mean that it was confirmed."""
    _tell_watchers(host, db, reminder, by, _STOPPED if reminder.repeat else _CALLED_OFF, [reminder.due_at])


def tell_of_skipping(host: Host, db: Db, reminder: Reminder, by: Person, dues: Sequence[datetime]) -> None:
    _tell_watchers(host, db, reminder, by, _SKIPPED if len(dues) == 1 else _SKIPPED_SEVERAL, dues)


def tell_of_unskipping(host: Host, db: Db, reminder: Reminder, by: Person) -> None:
    _tell_watchers(host, db, reminder, by, _UNSKIPPED)


def tell_of_moving(host: Host, db: Db, before: Reminder, after: Sequence[Reminder], by: Person) -> None:
    """Only if a day is left with fewer rings, which is a skip by another name. `after` has the repeat first."""
    if not _is_watched(before) or not (person := people.get(db, before.user_id)):
        return
    if not (gap := gaps.left_by(before, after, person)).lost:
        return
    repeat = after[0].repeat
    is_one = len(gap.lost) == len(gap.added) == 1
    to = gap.added[0] if is_one else after[0].rings_at

    def details(reader: Person) -> dict[str, str]:
        zone = "" if reader.zone == person.zone else f" ({person.zone})"
        pattern = say_repeat(repeat, reader.language) + zone if repeat else ""
        return {"to": _their_time(to, reader, person), "repeat": pattern}

    _tell_watchers(host, db, before, by, _MOVED if is_one else _RESCHEDULED, gap.lost, details)


def _is_watched(reminder: Reminder) -> bool:
    return bool(reminder.care and (reminder.status == "scheduled" or reminder.snoozed_until))


def _tell_watchers(
    host: Host,
    db: Db,
    reminder: Reminder,
    by: Person,
    phrase: Phrase,
    dues: Sequence[datetime] = (),
    details: Callable[[Person], dict[str, str]] = lambda _: {},
) -> None:
    if not _is_watched(reminder) or not (person := people.get(db, reminder.user_id)):
        return

    def note(reader: Person) -> Note:
        values = {"name": person.display_name, "what": wording.subject(reminder, reader), **details(reader)}
        if dues:
            values |= {"first": _their_time(min(dues), reader, person), "last": _their_time(max(dues), reader, person)}
        text = phrase.say(reader.language, count=len(dues), **values)
        return Note(person, "care", text, person.display_name, "/family")

    for rung in ladder.of(db, reminder, person):
        if rung.sender.id == person.id and rung.contact.member_id != by.id:
            rung.tell(host, db, note)


def _their_time(at: datetime, reader: Person, person: Person) -> str:
    return contacts.marked_as_theirs(say_time(at, reader.now(), reader.language), reader, person)


def _note(phrase: Phrase, reminder: Reminder, person: Person, occurrence: Occurrence, reader: Person) -> Note:
    due = _their_time(occurrence.due_at, reader, person)
    text = phrase.say(reader.language, name=person.display_name, what=wording.subject(reminder, reader), when=due)
    return Note(
        person, "care", text, person.display_name, "/family", urgent=True, meta={"problem": phrase is not _ALL_CLEAR}
    )
