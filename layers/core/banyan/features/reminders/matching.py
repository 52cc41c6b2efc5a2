"""Which of a person's reminders they mean."""

from datetime import timedelta

from banyan.features.reminders import schedule
from banyan.features.reminders.commands import Which
from banyan.features.reminders.models import Reminder
from banyan.kernel.person import Person
from banyan.when.folding import fold


def matching(which: Which, reminders: list[Reminder], person: Person) -> list[Reminder]:
    # The check-in is a safeguard, so "cancel all my reminders" leaves it alone.
    found = [each for each in reminders if each.kind != "check_in" and which.kind in (None, each.kind)]
    found = [each for each in found if _is_about(each, which.words)]
    return [each for each in found if _falls_then(each, which, person)]


def _is_about(reminder: Reminder, words: str) -> bool:
    text = fold(reminder.text)
    # 吃药 is about 吃降压药, so Chinese is compared by character.
    wanted = [part for word in words.split() for part in ([word.rstrip("s")] if word.isascii() else word)]
    return all(part in text for part in wanted)


def _falls_then(reminder: Reminder, which: Which, person: Person) -> bool:
    if not which.when:
        return True
    if not (at := which.when.at):
        return False
    dues = [due.astimezone(person.zone) for due in schedule.occurrences(reminder, person, at + timedelta(days=1), 400)]
    if which.when.names_day and not any(due.date() == at.date() for due in dues):
        return False
    hours = 12 if which.when.bare_hour else 24
    clocks = {(due.hour % hours, due.minute) for due in dues if not which.when.names_day or due.date() == at.date()}
    return not which.when.has_clock or (at.hour % hours, at.minute) in clocks
