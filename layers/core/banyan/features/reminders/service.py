"""What can be done to a reminder, from chat, a page or a tool."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from banyan.features.accounts.events import PersonMoved
from banyan.features.accounts.store import people
from banyan.features.notifications import contacts
from banyan.features.reminders import care, ladder, moving, ringing, schedule, skipping
from banyan.features.reminders.events import CareArranged
from banyan.features.reminders.models import Kind, NewReminder, OccurrenceStatus, Reminder, ReminderCare, ReminderChange
from banyan.features.reminders.ringing import ANSWERABLE_FOR
from banyan.features.reminders.store import occurrences, reminders
from banyan.features.safety import store as safety
from banyan.kernel import clock
from banyan.kernel.db import Db
from banyan.kernel.errors import ConflictError, InvalidError, found
from banyan.kernel.events import publish
from banyan.kernel.host import Host
from banyan.kernel.ids import new_id
from banyan.kernel.person import Person
from banyan.kernel.text import Phrase

MAX_SCHEDULED = 1000
_TOO_MANY = Phrase(
    "每人最多有 {most} 条待办提醒，请先取消一些。", "One person may have {most} reminders waiting. Cancel some first."
)
_CLOSED = Phrase(
    "这条提醒已经结束，不能推迟。请给它一个新的时间。",
    "That reminder is closed, so it cannot be snoozed. Give it a new time.",
)
_ANSWERED = Phrase(
    "这一次已经处理过或已经过去了，所以没有推迟。",
    "That one has been dealt with or has passed, so nothing was snoozed.",
)
_NOTHING_TO_SKIP = Phrase(
    "这条提醒不会再响，没有可以跳过的。", "That reminder will not ring again, so there is nothing to skip."
)


def create(
    host: Host,
    db: Db,
    person: Person,
    new: NewReminder,
    *,
    kind: Kind | None = None,
    session_id: str | None = None,
    manner: str = "{text}",
) -> Reminder:
    recipient = recipient_of(db, person, new.user_id)
    due, repeat = schedule.resolve(new, recipient, is_timer=new.kind == "timer")
    _check_contacts(db, person.id, new.care)
    reminder = Reminder(
        id=new_id(), user_id=recipient.id, set_by=person.id, kind=kind or new.kind, text=new.text, due_at=due,
        status="scheduled", repeat=repeat, care=new.care, session_id=session_id, manner=manner,
        updated_at=clock.now(),
    )  # fmt: skip
    with db.transaction() as tx:
        _check_room(tx, recipient.id)
        reminders.insert(tx, reminder)
        schedule.wake(host, tx, due)
        _arrange_care(host, tx, person, reminder)
    return reminder


def _arrange_care(host: Host, db: Db, by: Person, reminder: Reminder) -> None:
    """Naming a contact on one's own reminder is consent to that much. For anybody else, the person is asked."""
    if not reminder.care:
        return
    if reminder.set_by and reminder.set_by != reminder.user_id:
        publish(host, db, CareArranged(by.household_id, reminder.user_id, reminder.set_by))
        return
    for contact in ladder.named_by(db, reminder, by):
        safety.set_consent(db, by.id, contact.id, ladder.purpose_of(reminder), agreed=True, limited=True)


def _check_room(db: Db, user_id: str) -> None:
    if reminders.count_scheduled(db, user_id) >= MAX_SCHEDULED:
        raise InvalidError(_TOO_MANY.filled(most=MAX_SCHEDULED))


def recipient_of(db: Db, person: Person, user_id: str | None) -> Person:
    if user_id in (None, person.id):
        return person
    member = people.get(db, str(user_id)) if person.role == "owner" else None
    return found(member if member and member.household_id == person.household_id else None, "member of the household")


def owner_of(db: Db, person: Person, reminder: Reminder) -> Person:
    return person if reminder.user_id == person.id else found(people.get(db, reminder.user_id), "reminder")


def _check_contacts(db: Db, user_id: str, wanted: ReminderCare | None) -> None:
    for contact_id in wanted.contact_ids if wanted else ():
        contacts.get(db, user_id, contact_id)


def change(host: Host, person: Person, reminder_id: str, wanted: ReminderChange) -> Reminder:
    """A new time also brings back one that is closed.

    An occurrence that moves past another of its repeat becomes a reminder of its own, which is returned.
    """
    with host.db.transaction() as tx:
        reminder = reminders.get(tx, person.id, reminder_id)
        changes: reminders.Changes = {} if wanted.text is None else {"text": wanted.text}
        before = care.as_owed(tx, reminder)
        if is_reworded := wanted.text not in (None, reminder.text):
            occurrences.keep_text(tx, reminder)
        if "care" in wanted.model_fields_set:
            if wanted.care != reminder.care:
                _check_contacts(tx, reminder.set_by or person.id, wanted.care)
            changes["care"] = wanted.care
        if "repeat" in wanted.model_fields_set:
            changes["repeat"] = None
        reminder = reminders.update(tx, reminder_id, **changes)
        if "care" in changes:
            _arrange_care(host, tx, person, reminder)
        if is_moved := wanted.when or wanted.due_at or wanted.repeat:
            if reminder.status != "scheduled":
                _check_room(tx, reminder.user_id)
            owner = owner_of(tx, person, reminder)
            reminder = _move(host, tx, reminder, owner, moving.plan(reminder, owner, wanted))
        if not reminder.care or ("repeat" in changes and before.repeat and not reminder.repeat):
            care.tell_of_stopping(host, tx, before, person)
        elif is_moved:
            after = [reminder] if reminder.id == reminder_id else [reminders.get(tx, person.id, reminder_id), reminder]
            care.tell_of_moving(host, tx, before, after, person)
        if is_reworded or (reminder.due_at, reminder.repeat) != (before.due_at, before.repeat):
            care.tell_its_person(host, tx, before, reminder, person)
        return reminder


def _move(host: Host, db: Db, reminder: Reminder, owner: Person, move: moving.Move) -> Reminder:
    schedule.wake(host, db, move.due)
    repeat = move.repeat
    if move.only and move.only == reminder.snoozed_until:
        occurrences.move_snooze(db, reminder.id, move.due)
        return reminders.update(db, reminder.id)
    if move.only and repeat and repeat.times and reminder.status == "scheduled":
        following = schedule.following(reminder, owner, reminder.due_at)
        if move.only != reminder.due_at or (following and move.due >= following):
            return _move_apart(host, db, reminder, owner, move.only, move.due)
        if move.due < move.only:
            repeat = skipping.without(repeat, [move.only], owner)
    # A dose that is still owed goes on being asked for, unless it rings again that same day.
    is_owed = repeat and reminder.care and move.due.astimezone(owner.zone).date() > owner.now().date()
    if not repeat or (reminder.snoozed_until and not is_owed):
        occurrences.stop_following(db, reminder.id)
    return reminders.update(db, reminder.id, due_at=move.due, status="scheduled", repeat=repeat)


def _move_apart(host: Host, db: Db, reminder: Reminder, owner: Person, old: datetime, new: datetime) -> Reminder:
    _check_room(db, reminder.user_id)
    skipping.skip(host, db, reminder, owner, [old])
    single = reminder.model_copy(update={"id": new_id(), "repeat": None, "due_at": new, "snoozed_until": None})
    reminders.insert(db, single)
    return single


def skip(host: Host, person: Person, reminder_id: str, dues: Sequence[datetime] = ()) -> Reminder:
    """Those occurrences, or else the next."""
    with host.db.transaction() as tx:
        reminder = reminders.get(tx, person.id, reminder_id)
        if reminder.status != "scheduled" and not reminder.snoozed_until:
            raise ConflictError(_NOTHING_TO_SKIP)
        dues = dues or [reminder.rings_at]
        left = skipping.skip(host, tx, reminder, owner_of(tx, person, reminder), dues)
        if left.status == "cancelled":
            care.tell_of_stopping(host, tx, reminder, person)
        elif (left.repeat, left.rings_at) != (reminder.repeat, reminder.rings_at):
            care.tell_of_skipping(host, tx, reminder, person, dues)
        return left


def unskip(host: Host, person: Person, reminder_id: str) -> Reminder:
    with host.db.transaction() as tx:
        reminder = reminders.get(tx, person.id, reminder_id)
        restored = skipping.take_back(host, tx, reminder, owner_of(tx, person, reminder))
        if restored.repeat != reminder.repeat:
            care.tell_of_unskipping(host, tx, restored, person)
        return restored


def cancel(host: Host, person: Person, reminder_id: str) -> Reminder:
    with host.db.transaction() as tx:
        reminder = reminders.get(tx, person.id, reminder_id)
        ringing.show_change(host, tx, reminder.user_id)
        care.tell_of_stopping(host, tx, care.as_owed(tx, reminder), person)
        care.tell_its_person(host, tx, reminder, None, person)
        occurrences.stop_following(tx, reminder_id)
        return reminders.update(tx, reminder_id, status="cancelled")


def snooze(
    host: Host, person: Person, reminder_id: str, delay: timedelta, occurrence_id: str | None = None
) -> Reminder:
    """The result's `due_at` is when it will next be heard. A card names its occurrence, and touches no other."""
    now = clock.now()
    with host.db.transaction() as tx:
        reminder = reminders.get(tx, person.id, reminder_id)
        occurrence = occurrences.unanswered(tx, reminder_id, now - ANSWERABLE_FOR)
        if occurrence_id and not (occurrence and occurrence.id == occurrence_id and reminder.status != "cancelled"):
            found(occurrences.exists(tx, reminder_id, occurrence_id), "reminder")
            raise ConflictError(_ANSWERED)
        if occurrence and reminder.status != "cancelled":
            until = now + delay
            occurrences.update(tx, occurrence.id, next_at=until, snoozed=True, status="waiting")
            ringing.show_change(host, tx, reminder.user_id)
            # What has rung is owed now.
            before = reminder.model_copy(update={"snoozed_until": reminder.snoozed_until or now})
            reminder = reminders.update(tx, reminder_id)
        elif reminder.status == "scheduled":
            until = max(reminder.due_at, now) + delay
            before, reminder = reminder, reminders.update(tx, reminder_id, due_at=until)
        else:
            raise ConflictError(_CLOSED)
        schedule.wake(host, tx, until)
        care.tell_of_moving(host, tx, before, [reminder], person)
    return reminder.model_copy(update={"due_at": until})


def complete(
    host: Host, person: Person, reminder_id: str, occurrence_id: str | None = None, ahead: bool = False
) -> bool:
    """Acknowledge what has fired. Otherwise a single reminder is closed, and a repeat skips its next if `ahead`.

    False if there was nothing to complete.
    """
    with host.db.transaction() as tx:
        reminder = reminders.get(tx, person.id, reminder_id)
        owner, is_scheduled = owner_of(tx, person, reminder), reminder.status == "scheduled"
        occurrence = occurrences.unanswered(tx, reminder_id, clock.now() - ANSWERABLE_FOR, occurrence_id)
        if occurrence and not (ahead and is_scheduled and not occurrence.next_at):
            care.acknowledge(host, tx, reminder, owner, occurrence)
        elif is_scheduled and not occurrence_id and (ahead or not reminder.repeat):
            _complete_ahead(host, tx, reminder, owner)
        elif reminder.status != "delivered":
            return False
        if reminder.status == "delivered":
            reminders.update(tx, reminder_id, status="done")
    return True


def take_back(host: Host, person: Person, reminder_id: str, occurrence_id: str, again: timedelta | None) -> None:
    """Of one confirmed by mistake. Without `again` it counts as missed. One yet to ring does so at its time."""
    with host.db.transaction() as tx:
        reminder = reminders.get(tx, person.id, reminder_id)
        if not (occurrence := occurrences.confirmed(tx, occurrence_id)):
            return
        if not occurrence.fired_at:
            occurrences.delete(tx, occurrence_id)
            if reminder.status != "cancelled":
                reminders.update(tx, reminder_id, status="scheduled", due_at=occurrence.due_at)
                schedule.wake(host, tx, occurrence.due_at)
            return
        at = clock.now() + again if again and reminder.status != "cancelled" else None
        status: OccurrenceStatus = "waiting" if at else "missed"
        occurrences.update(tx, occurrence_id, status=status, done_at=None, next_at=at, snoozed=bool(at))
        if at:
            schedule.wake(host, tx, at)
        if reminder.status == "done":
            reminders.update(tx, reminder_id, status="delivered")
        ringing.show_change(host, tx, person.id)
        care.withdraw_all_clear(host, tx, reminder, person, occurrence)


def _complete_ahead(host: Host, db: Db, reminder: Reminder, owner: Person) -> None:
    occurrences.record_done_ahead(db, reminder)
    if upcoming := schedule.following(reminder, owner, reminder.due_at):
        schedule.wake(host, db, upcoming)
        reminders.update(db, reminder.id, due_at=upcoming)
    else:
        reminders.update(db, reminder.id, status="done")


def on_moved(host: Host, db: Db, event: PersonMoved) -> None:
    """Eight every morning is eight in the new zone from the very next one, or that day would have it twice."""
    if not (person := people.get(db, event.user_id)):
        return
    before = ZoneInfo(event.previous_timezone)
    for reminder in reminders.own_open(db, person.id):
        if reminder.status == "scheduled" and reminder.repeat and reminder.repeat.times:
            due = reminder.due_at.astimezone(before).replace(tzinfo=person.zone)
            reminders.move_if_unchanged(db, reminder, due)
            schedule.wake(host, db, due)
