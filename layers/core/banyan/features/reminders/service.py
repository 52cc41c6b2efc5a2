"""What can be done to a reminder, from chat, a page or a tool."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from banyan.features.accounts import people
from banyan.features.notifications import contacts
from banyan.features.reminders import care, schedule, store
from banyan.features.reminders.models import Kind, NewReminder, Reminder, ReminderCare, ReminderChange
from banyan.kernel import clock
from banyan.kernel.db import Db
from banyan.kernel.errors import ConflictError, InvalidError, found
from banyan.kernel.host import Host
from banyan.kernel.ids import new_id
from banyan.kernel.person import Person

MAX_SCHEDULED = 1000
ANSWERABLE_FOR = timedelta(hours=12)


def create(
    host: Host,
    db: Db,
    person: Person,
    new: NewReminder,
    *,
    kind: Kind | None = None,
    actions: Sequence[dict[str, Any]] = (),
    session_id: str | None = None,
    manner: str = "{text}",
) -> Reminder:
    recipient = _recipient(db, person, new.user_id)
    due, repeat = schedule.resolve(new, recipient)
    _check_contacts(db, person.id, new.care)
    reminder = Reminder(
        id=new_id(), user_id=recipient.id, set_by=person.id, kind=kind or new.kind, text=new.text, due_at=due,
        status="scheduled", repeat=repeat, care=new.care, actions=list(actions), session_id=session_id, manner=manner,
        updated_at=clock.now(),
    )  # fmt: skip
    with db.transaction() as tx:
        if store.count_scheduled(tx, recipient.id) >= MAX_SCHEDULED:
            raise InvalidError(f"One person may have {MAX_SCHEDULED} reminders waiting. Cancel some first.")
        store.insert(tx, reminder)
        schedule.wake(host, tx, due)
    return reminder


def _recipient(db: Db, person: Person, user_id: str | None) -> Person:
    if user_id in (None, person.id):
        return person
    member = people.get(db, str(user_id)) if person.role == "owner" else None
    return found(member if member and member.household_id == person.household_id else None, "member of the household")


def _owner_of(db: Db, person: Person, reminder: Reminder) -> Person:
    return person if reminder.user_id == person.id else found(people.get(db, reminder.user_id), "reminder")


def _check_contacts(db: Db, user_id: str, wanted: ReminderCare | None) -> None:
    for contact_id in wanted.contact_ids if wanted else ():
        contacts.get(db, user_id, contact_id)


def change(host: Host, person: Person, reminder_id: str, wanted: ReminderChange) -> Reminder:
    """A new time also brings back one that is closed. With no word of its repeat, only the next occurrence moves."""
    with host.db.transaction() as tx:
        reminder = store.get(tx, person.id, reminder_id)
        changes: dict[str, object] = {} if wanted.text is None else {"text": wanted.text}
        if "care" in wanted.model_fields_set:
            if wanted.care != reminder.care:
                _check_contacts(tx, reminder.set_by or person.id, wanted.care)
            changes["care"] = wanted.care and wanted.care.model_dump()
        if "repeat" in wanted.model_fields_set:
            changes["repeat"] = None
        if wanted.when or wanted.due_at or wanted.repeat:
            due, repeat = schedule.resolve(wanted, _owner_of(tx, person, reminder))
            changes |= {"due_at": due, "status": "scheduled"} | (
                {"repeat": repeat.model_dump(mode="json")} if repeat else {}
            )
            schedule.wake(host, tx, due)
        return store.update(tx, reminder_id, **changes)


def cancel(host: Host, person: Person, reminder_id: str) -> Reminder:
    with host.db.transaction() as tx:
        store.get(tx, person.id, reminder_id)
        store.stop_following(tx, reminder_id)
        return store.update(tx, reminder_id, status="cancelled")


def snooze(host: Host, person: Person, reminder_id: str, delay: timedelta) -> Reminder:
    """The result's `due_at` is when it will next be heard, which for one that has fired is not stored there."""
    now = clock.now()
    with host.db.transaction() as tx:
        reminder = store.get(tx, person.id, reminder_id)
        occurrence = store.unanswered(tx, reminder_id, now - ANSWERABLE_FOR)
        if occurrence and reminder.status != "cancelled" and reminder.kind != "action":
            until = now + delay
            store.update_occurrence(tx, occurrence["id"], next_at=until, snoozed=True, status="waiting")
        elif reminder.status == "scheduled":
            until = store.update(tx, reminder_id, due_at=max(reminder.due_at, now) + delay).due_at
        else:
            raise ConflictError("That reminder is closed, so it cannot be snoozed. Give it a new time.")
        schedule.wake(host, tx, until)
    return reminder.model_copy(update={"due_at": until})


def complete(
    host: Host, person: Person, reminder_id: str, occurrence_id: str | None = None, ahead: bool = False
) -> Reminder:
    """Acknowledge what has fired. Otherwise a single reminder is closed, and a repeat skips its next if `ahead`."""
    now = clock.now()
    with host.db.transaction() as tx:
        reminder = store.get(tx, person.id, reminder_id)
        owner = _owner_of(tx, person, reminder)
        occurrence = store.unanswered(tx, reminder_id, now - ANSWERABLE_FOR, occurrence_id)
        if occurrence and not (ahead and not occurrence["next_at"] and reminder.status == "scheduled"):
            care.acknowledge(host, tx, reminder, owner, occurrence)
        elif reminder.status == "scheduled" and not occurrence_id and (ahead or not reminder.repeat):
            return _complete_ahead(host, tx, reminder, owner)
        return store.update(tx, reminder_id, status="done") if reminder.status == "delivered" else reminder


def _complete_ahead(host: Host, db: Db, reminder: Reminder, owner: Person) -> Reminder:
    db.run(
        """INSERT INTO reminder_occurrences (id, reminder_id, user_id, due_at, status, done_at)
           VALUES (%(id)s, %(reminder_id)s, %(user_id)s, %(due_at)s, 'done', %(now)s)""",
        id=new_id(),
        reminder_id=reminder.id,
        user_id=owner.id,
        due_at=reminder.due_at,
        now=clock.now(),
    )
    if not (upcoming := schedule.following(reminder, owner, reminder.due_at)):
        return store.update(db, reminder.id, status="done")
    schedule.wake(host, db, upcoming)
    return store.update(db, reminder.id, due_at=upcoming)


def sweep(host: Host) -> None:
    then = clock.now() - timedelta(days=366)
    host.db.run("DELETE FROM reminder_occurrences WHERE due_at < %(then)s AND next_at IS NULL", then=then)
    host.db.run(
        "DELETE FROM reminders WHERE status NOT IN ('scheduled', 'paused') AND greatest(due_at, updated_at) < %(then)s",
        then=then,
    )
