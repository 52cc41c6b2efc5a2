"""Home Assistant's calendars count as shared ones. They are asked each time and never copied, and can be added to."""

from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from uuid import NAMESPACE_URL, uuid5

from banyan.features.calendars import service, timing
from banyan.features.calendars.models import CalendarEvent, NewEvent
from banyan.features.home import calendars
from banyan.features.home.assistant.socket import AssistantError
from banyan.features.home.models import Device
from banyan.kernel.errors import ForbiddenError, found
from banyan.kernel.text import Phrase
from banyan.kernel.tool import Caller

_AT_ONCE = 8
_LEFT_OUT = Phrase(
    "“{name}”现在读不到，所以不在其中。{reason}", "{name} cannot be read now, so it is left out. {reason}"
)


def between(caller: Caller, start: datetime, end: datetime) -> tuple[list[CalendarEvent], list[Phrase]]:
    """The events, and why some may be missing."""
    events: list[CalendarEvent] = []
    notes: list[Phrase] = []
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        asked = [
            (each, pool.submit(calendars.events, caller, each, start, end)) for each in calendars.calendars(caller)
        ]
    for calendar, answer in asked:
        try:
            events += [_as_ours(calendar, each) for each in answer.result()]
        except AssistantError as error:
            notes.append(_LEFT_OUT.filled(name=calendar.name, reason=error.phrase))
    return events, notes


def keeps(calendar_id: str) -> bool:
    return calendar_id.startswith("calendar.")


def writable(caller: Caller) -> list[Device]:
    return [] if caller.person.is_minor else [each for each in calendars.calendars(caller) if each.takes_events]


def add(caller: Caller, new: NewEvent) -> CalendarEvent:
    named = (each for each in calendars.calendars(caller) if each.id == new.calendar_id)
    if (calendar := found(next(named, None), service.CALENDAR)) not in writable(caller):
        raise ForbiddenError(service.READ_ONLY.filled(name=calendar.name))
    span, rule = timing.of_new(new.when, new.minutes, caller.person)
    start, end = (timing.moment(edge, caller.person) for edge in span)
    event = calendars.HomeEvent(calendar.name, new.title, start, end, not isinstance(span[0], datetime), new.location)
    # It takes no id of ours, so only this keeps a call that is retried from adding the event twice.
    if event not in calendars.events(caller, calendar, start, end):
        calendars.add(caller, calendar, new.title, span, new.location, rule)
    return _as_ours(calendar, event).model_copy(update={"repeats": bool(rule)})


def _as_ours(calendar: Device, event: calendars.HomeEvent) -> CalendarEvent:
    key = str(uuid5(NAMESPACE_URL, f"{calendar.id} {event}"))
    return CalendarEvent(id=key, calendar_id=calendar.id, repeats=False, writable=False, **vars(event))
