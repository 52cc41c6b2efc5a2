"""The daily check-in: a reminder that any word from the person acknowledges."""

from datetime import time, timedelta

from banyan.features.accounts.store import people
from banyan.features.reminders import schedule, service
from banyan.features.reminders.care import tell_of_stopping
from banyan.features.reminders.models import CHECK_IN_CARE, CheckIn, NewReminder, Reminder, ReminderCare, ReminderChange
from banyan.features.reminders.store import occurrences, reminders
from banyan.kernel.errors import found
from banyan.kernel.host import Host
from banyan.kernel.person import Person
from banyan.kernel.turn import FinishedTurn, Turn
from banyan.language.time.repeat import Repeat


def save(host: Host, person: Person, wanted: CheckIn) -> Reminder:
    return set_time(host, person, wanted.at, wanted.care)


def set_time(host: Host, person: Person, at: time, care: ReminderCare | None = None) -> Reminder:
    repeat = Repeat(unit="day", times=(at,))
    if existing := reminders.check_in(host.db, person.id):
        return service.change(host, person, existing.id, ReminderChange(repeat=repeat, care=care or existing.care))
    return service.create(
        host, host.db, person, NewReminder(repeat=repeat, care=care or CHECK_IN_CARE), kind="check_in"
    )


def pause(host: Host, person: Person, days: int | None) -> Reminder:
    """For that many days, after which it resumes by itself; with None until further notice, and with 0 no longer."""
    with host.db.transaction() as tx:
        reminder = reminders.get(tx, person.id, found(reminders.check_in(tx, person.id), "check-in").id)
        occurrences.stop_following(tx, reminder.id)
        if days != 0:
            tell_of_stopping(host, tx, reminder, person)
        if days is None:
            return reminders.update(tx, reminder.id, status="paused")
        due = found(schedule.following(reminder, person, person.now() + timedelta(days=days)), "check-in")
        schedule.wake(host, tx, due)
        return reminders.update(tx, reminder.id, status="scheduled", due_at=due)


def heard_from(host: Host, turn: FinishedTurn) -> None:
    person, reminder = people.get(host.db, turn.user_id), reminders.check_in(host.db, turn.user_id)
    if person and reminder:
        service.complete(host, person, reminder.id, occurrences.latest_id(host.db, reminder.id))


def is_answered_by(turn: Turn) -> bool:
    return turn.loaded.get(occurrences.CHECK_IN_IS_UNANSWERED)
