"""Adds, changes and cancels events. On CalDAV the server is written first, so nothing is kept that it did not take."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING
from uuid import NAMESPACE_URL, uuid5

from banyan.features.calendars import agenda, home_assistant, service, store, syncing, timing
from banyan.features.calendars.models import Calendar, CalendarEvent, Edit, EventChange, NewEvent, Occurrence, Resource
from banyan.features.calendars.store import Placed
from banyan.kernel import clock
from banyan.kernel.db import Transaction
from banyan.kernel.errors import ForbiddenError, found
from banyan.kernel.host import Host
from banyan.kernel.ids import new_id
from banyan.kernel.isolation import isolated
from banyan.kernel.text import Phrase
from banyan.kernel.tool import Caller

if TYPE_CHECKING:
    from banyan.features.calendars.dav import Server

_EVENT = Phrase("日程", "event")
_PRIVATE = Phrase(
    "这是私人日程，只有本人可以在私下修改。", "That event is private. Only its owner can change it, in private."
)


def add(caller: Caller, new: NewEvent) -> CalendarEvent:
    """Returns it, or the first of its series."""
    from banyan.features.calendars.ical import editing

    if new.calendar_id and home_assistant.keeps(new.calendar_id):
        return home_assistant.add(caller, new)
    host, named = caller.host, _writable(caller, new.calendar_id) if new.calendar_id else None
    span, rule = timing.of_new(new.when, new.minutes, caller.person)
    calendar = named or _usual_calendar(caller)
    # A call that is retried has the same key, and so makes the same event.
    uid, edit = str(uuid5(NAMESPACE_URL, caller.key or new_id())), Edit(new.title, new.location, span, rule)
    resource = Resource(uid, "", isolated(editing.new, uid, edit, clock.now()))
    if calendar.kind == "caldav":
        resource = _server(host, calendar).create(uid, resource.text)
    read = syncing.expand([resource], calendar.window)
    with host.db.transaction() as tx:
        found(store.next_version(tx, calendar.id), service.CALENDAR)
        store.replace_resources(tx, calendar.id, read)
    start, end = (timing.moment(edge, caller.person) for edge in span)
    first = Occurrence(uid, span[0].isoformat() if rule else "", new.title, new.location, False, start, end)
    return _edited(agenda.as_seen(Placed(calendar.id, resource.href, first), calendar, caller), edit, caller)


def _usual_calendar(caller: Caller) -> Calendar:
    """The person's first on a server, since that is where their phone will show it."""
    mine = [each for each in agenda.calendars_of(caller) if each.user_id == caller.person.id]
    usable = [each for each in mine if service.may_write(caller.person, each)]
    usable.sort(key=lambda each: (each.shared, each.kind != "caldav"))
    return usable[0] if usable else service.start_own(caller.host, caller.person, shared=not caller.private)


def _writable(caller: Caller, calendar_id: str) -> Calendar:
    calendar = _visible(caller, calendar_id, service.CALENDAR)
    if not service.may_write(caller.person, calendar):
        raise ForbiddenError(service.READ_ONLY.filled(name=calendar.name))
    return calendar


def _visible(caller: Caller, calendar_id: str, what: Phrase) -> Calendar:
    return found(next((each for each in agenda.calendars_of(caller) if each.id == calendar_id.lower()), None), what)


def get(caller: Caller, event_id: str) -> tuple[Placed, CalendarEvent]:
    placed = found(store.occurrence(caller.host.db, event_id), _EVENT)
    return placed, agenda.as_seen(placed, _visible(caller, placed.calendar_id, _EVENT), caller)


def change(caller: Caller, event_id: str, wanted: EventChange) -> CalendarEvent:
    """Of a series, only that occurrence. Returns it as it now is."""
    from banyan.features.calendars.ical import editing

    placed, event = get(caller, event_id)
    is_moved = wanted.when or wanted.minutes is not None
    span = timing.of_moved(event, wanted.when, wanted.minutes, caller.person) if is_moved else None
    edit = Edit(wanted.title, wanted.location, span)
    _rewrite(caller, placed, lambda text: isolated(editing.changed, text, placed.occurrence, edit, clock.now()))
    return _edited(event, edit, caller)


def _edited(event: CalendarEvent, edit: Edit, caller: Caller) -> CalendarEvent:
    changes: dict[str, object] = {"title": edit.title, "location": edit.location}
    if edit.span:
        start, end = (timing.moment(edge, caller.person) for edge in edit.span)
        changes |= {"start": start, "end": end, "all_day": not isinstance(edit.span[0], datetime)}
    return event.model_copy(update={name: value for name, value in changes.items() if value is not None})


def cancel(caller: Caller, event_id: str, *, whole_series: bool) -> CalendarEvent:
    from banyan.features.calendars.ical import editing

    placed, event = get(caller, event_id)
    if event.repeats and not whole_series:
        _rewrite(caller, placed, lambda text: isolated(editing.without, text, placed.occurrence, clock.now()))
    else:
        _rewrite(caller, placed, lambda _: None)
    return event


def _rewrite(caller: Caller, placed: Placed, rewritten: Callable[[str], str | None]) -> None:
    """Starts from the latest text, so that what was changed elsewhere since the last refresh is kept."""
    host, calendar = caller.host, _writable(caller, placed.calendar_id)
    if agenda.is_hidden(placed.occurrence, calendar, caller):
        raise ForbiddenError(_PRIVATE)
    if calendar.kind == "own":
        with host.db.transaction() as tx:
            store.next_version(tx, calendar.id)
            before = found(store.resources(tx, calendar.id, placed.href), _EVENT)[0]
            _keep(tx, calendar, before, rewritten(before.text))
        return
    server = _server(host, calendar)
    before = found(server.fetch([placed.href]), _EVENT)[0]
    server.replace(before, text := rewritten(before.text))
    with host.db.transaction() as tx:
        if store.next_version(tx, calendar.id):
            _keep(tx, calendar, before, text)


def _keep(tx: Transaction, calendar: Calendar, before: Resource, text: str | None) -> None:
    """With no etag, the next refresh reads it back as the server stored it."""
    after = [replace(before, etag="", text=text)] if text else []
    store.replace_resources(tx, calendar.id, syncing.expand(after, calendar.window), gone=[before.href])


def _server(host: Host, calendar: Calendar) -> "Server":
    return syncing.server(host.db, syncing.source_of(host, calendar), syncing.FETCH_S * 2)
