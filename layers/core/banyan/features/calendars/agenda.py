"""What is on in some days, from every calendar that a person can see."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from functools import partial

from banyan.features.calendars import home_assistant, service, store, syncing
from banyan.features.calendars.models import Agenda, Calendar, CalendarEvent, Occurrence, Window
from banyan.features.calendars.store import Placed
from banyan.features.home import calendars as home_calendars
from banyan.kernel.errors import InvalidError
from banyan.kernel.person import Person
from banyan.kernel.text import Phrase
from banyan.kernel.tool import Caller
from banyan.language.time.wording import say_time

MOST_DAYS = 400
_PATIENCE_S = 5

_BAD_DAYS = Phrase(
    "一次可以查 1 到 {most} 天，年份在 1900 到 2200 之间。",
    "Ask for 1 to {most} days, between the years 1900 and 2200.",
)
_UNTITLED = Phrase("（无标题）", "(No title)")
_BUSY = Phrase("有安排", "Busy")
_NOT_YET_READ = Phrase("“{name}”还没读到，所以不在其中。", "{name} has not been read yet, so it is left out.")
_OUT_OF_DATE = Phrase("“{name}”现在更新不了，这是{when}的内容。", "{name} cannot be updated, and was last read {when}.")
_REFRESHING = Phrase("“{name}”正在更新，这是{when}的内容。", "{name} is being updated, and was last read {when}.")
_LEFT_OUT = Phrase("“{name}”里有 {count} 个日程读不了。", "{name} has events that cannot be read: {count}.")


def calendars_of(caller: Caller) -> list[Calendar]:
    """Where others can hear, only the shared ones."""
    return [each for each in store.visible(caller.host.db, caller.person) if each.shared or caller.private]


def names(caller: Caller) -> dict[str, str]:
    """Of every calendar that can be seen, Home Assistant's last, by id."""
    own = {each.id: each.name for each in calendars_of(caller)}
    return own | {each.id: each.name for each in home_calendars.calendars(caller)}


def has_any(caller: Caller) -> bool:
    return bool(home_calendars.calendars(caller) or calendars_of(caller))


def between(caller: Caller, first: date, last: date) -> Agenda:
    """Both days are included, and are the person's own. Calendars that are due a refresh get one first."""
    if not (0 <= (last - first).days < MOST_DAYS and 1900 <= first.year <= 2200):
        raise InvalidError(_BAD_DAYS.filled(most=MOST_DAYS))
    person, calendars = caller.person, calendars_of(caller)
    if stale := list(filter(syncing.is_stale, calendars)):
        syncing.catch_up(caller.host, stale, _PATIENCE_S)
        calendars = calendars_of(caller)
    start, end = (midnight(day, person) for day in (first, last + timedelta(1)))
    stored = {each.id: each for each in calendars if each.window.first <= first and last <= each.window.last}
    # An all-day event is kept in UTC, up to a day from where this person has it.
    near = store.occurrences(caller.host.db, list(stored), start - timedelta(1), end + timedelta(1))
    events = [as_seen(each, stored[each.calendar_id], caller) for each in near]
    for calendar in (each for each in calendars if each.id not in stored):
        events += _written_out(caller, calendar, Window(first, last, calendar.window.zone))
    theirs, notes = home_assistant.between(caller, start, end)
    during = [each for each in (*events, *theirs) if each.start < end and (start < each.end or start == each.start)]
    during.sort(key=lambda each: (max(each.start, start), not each.all_day, each.title))
    return Agenda(items=during, notes=[note.say(caller.language) for note in (*_notes(calendars, person), *notes)])


def midnight(day: date, person: Person) -> datetime:
    return datetime.combine(day, time(), person.zone)


def is_hidden(occurrence: Occurrence, calendar: Calendar, caller: Caller) -> bool:
    """Of a private event, others learn only the time, and so does its owner where others can hear."""
    return occurrence.private and not (caller.private and calendar.user_id == caller.person.id)


def as_seen(placed: Placed, calendar: Calendar, caller: Caller) -> CalendarEvent:
    occurrence, person = placed.occurrence, caller.person
    if hidden := is_hidden(occurrence, calendar, caller):
        occurrence = replace(occurrence, title=_BUSY.say(person.language), location="")
    start, end = (
        midnight(at.astimezone(UTC).date(), person) if occurrence.all_day else at.astimezone(person.zone)
        for at in (occurrence.starts_at, occurrence.ends_at)
    )
    return CalendarEvent(
        id=occurrence.id_in(calendar.id, placed.href),
        calendar_id=calendar.id,
        calendar=calendar.name,
        title=occurrence.title or _UNTITLED.say(person.language),
        location=occurrence.location,
        all_day=occurrence.all_day,
        start=start,
        end=end,
        repeats=bool(occurrence.recurrence_id),
        writable=service.may_write(person, calendar) and not hidden,
    )


def _written_out(caller: Caller, calendar: Calendar, window: Window) -> list[CalendarEvent]:
    """Days outside the stored window. With no row, such an event cannot be changed."""
    return [
        as_seen(Placed(calendar.id, resource.href, each), calendar, caller).model_copy(update={"writable": False})
        for resource, expansion in syncing.expand(store.resources(caller.host.db, calendar.id), window)
        for each in expansion.occurrences
    ]


def _notes(calendars: Sequence[Calendar], person: Person) -> Iterator[Phrase]:
    for each in calendars:
        if each.sealed_source and not each.synced_at:
            yield _NOT_YET_READ.filled(name=each.name)
        elif each.synced_at and (each.failure or syncing.is_stale(each)):
            when = Phrase.worded(partial(say_time, each.synced_at, person.now()))
            yield (_OUT_OF_DATE if each.failure else _REFRESHING).filled(name=each.name, when=when)
        if each.unread:
            yield _LEFT_OUT.filled(name=each.name, count=each.unread)
