"""When reminders are due, and waking up for them."""

from datetime import datetime

from banyan.features.reminders.models import Reminder, ReminderTiming
from banyan.kernel import jobs
from banyan.kernel.db import Db
from banyan.kernel.errors import InvalidError
from banyan.kernel.host import Host
from banyan.kernel.person import Person
from banyan.kernel.text import Phrase
from banyan.when.repeat import Repeat

JOB = "reminders.fire"
_YEARS_AHEAD = 50

DOUBTS = {
    None: Phrase("我没看懂这个时间。", "I could not read that as a time."),
    "past": Phrase("那个时间已经过了。", "That time has passed."),
    "no_such_date": Phrase("日历上没有那一天。", "There is no such date."),
    "weekday_mismatch": Phrase("那个日期和星期对不上。", "That date and that weekday do not match."),
    "vague": Phrase("还需要具体一点的时间。", "I need a more exact time."),
    "several": Phrase("这里有不止一个时间。", "That is more than one time."),
    "too_often": Phrase("最多只能每分钟一次。", "The most I can do is once a minute."),
}


def wake(host: Host, db: Db, at: datetime) -> None:
    """All that is due at one moment shares a job. A job that finds nothing due is harmless, so none is cancelled."""
    jobs.enqueue(host, db, JOB, at=at, key=str(at.timestamp()))


def resolve(timing: ReminderTiming, person: Person) -> tuple[datetime, Repeat | None]:
    now = person.now()
    due, repeat = _read(timing.when, person) if timing.when else (timing.due_at, timing.repeat)
    if repeat and not due:
        due = repeat.after(now, person.region)
    if not due or due.year > now.year + _YEARS_AHEAD or due.year < now.year - 1:
        raise InvalidError(DOUBTS["no_such_date"], "unclear_time")
    # A minute's grace, because "in 5 seconds" was counted from when it was said.
    if due.timestamp() < now.timestamp() - 60:
        raise InvalidError(DOUBTS["past"], "unclear_time")
    return due, repeat


def _read(words: str, person: Person) -> tuple[datetime | None, Repeat | None]:
    from banyan.when.reading import read_time

    try:
        exact = datetime.fromisoformat(words) if "T" in words else None
    except ValueError:
        exact = None
    if exact:
        return exact if exact.tzinfo else exact.replace(tzinfo=person.zone), None
    reading = read_time(words, person.now(), person.region)
    if not reading or reading.doubt:
        raise InvalidError(DOUBTS[reading.doubt if reading else None], "unclear_time")
    return reading.at, reading.repeat


def following(reminder: Reminder, person: Person, after: datetime) -> datetime | None:
    if not reminder.repeat:
        return None
    return reminder.repeat.after(after.astimezone(person.zone), person.region, reminder.due_at)


def latest_due(reminder: Reminder, person: Person, now: datetime) -> tuple[datetime, datetime | None]:
    """The occurrence to deliver, and the next. Of several that an outage swallowed, only the last still matters."""
    due = reminder.due_at
    while (upcoming := following(reminder, person, due)) and upcoming <= now:
        due = upcoming
    return due, upcoming


def occurrences(reminder: Reminder, person: Person, until: datetime, limit: int) -> list[datetime]:
    dues = [reminder.due_at]
    while len(dues) < limit and (upcoming := following(reminder, person, dues[-1])) and upcoming <= until:
        dues.append(upcoming)
    return dues
