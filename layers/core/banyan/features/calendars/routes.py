from datetime import date, timedelta

from fastapi import APIRouter

from banyan.features.accounts import limits
from banyan.features.accounts.auth import Me
from banyan.features.calendars import agenda, changes, home_assistant, service, store, syncing
from banyan.features.calendars.models import (
    Agenda,
    CalendarChange,
    CalendarEvent,
    CalendarView,
    EventChange,
    HomeCalendar,
    NewEvent,
    NewSubscription,
    Source,
)
from banyan.features.files.uploads import Uploaded
from banyan.kernel.host import Host
from banyan.kernel.ids import Id
from banyan.kernel.person import Person
from banyan.kernel.text import Phrase
from banyan.kernel.tool import Caller, Cause
from banyan.kernel.web import CurrentHost, Page, Paging

router = APIRouter(prefix="/calendars", tags=["calendars"])

_TOO_OFTEN = Phrase("读取日历太频繁了，请等一分钟。", "Too many calendars were read. Wait a minute.")
_READS = limits.Limit("calendar", timedelta(seconds=10), 10, _TOO_OFTEN)


def _shown(host: Host, me: Person, calendar_id: str) -> CalendarView:
    return service.view(service.get(host.db, me, calendar_id), me)


def _on_a_page(host: Host, me: Person) -> Caller:
    return Caller.acting(host, me, Cause("page"))


@router.get("")
def list_calendars(host: CurrentHost, me: Me, paging: Paging) -> Page[CalendarView]:
    """One's own, and those that the household shares."""
    later = [service.view(each, me) for each in store.visible(host.db, me) if each.id > (paging.cursor or "")]
    return paging.page(later, lambda each: each.id)


@router.get("/home-assistant")
def list_home_calendars(host: CurrentHost, me: Me) -> Page[HomeCalendar]:
    """Those of Home Assistant's that an event can be added to."""
    return Page(
        items=[HomeCalendar(id=each.id, name=each.name) for each in home_assistant.writable(_on_a_page(host, me))]
    )


@router.post("/subscribe", status_code=201)
def subscribe_to_calendar(host: CurrentHost, me: Me, new: NewSubscription) -> CalendarView:
    limits.spend(host, _READS, me.id)
    return _shown(host, me, service.subscribe(host, me, new))


@router.post("/import", status_code=201)
def import_calendar(host: CurrentHost, me: Me, file: Uploaded) -> CalendarView:
    """A file of the same name takes the earlier one's place."""
    limits.spend(host, _READS, me.id)
    return _shown(host, me, service.import_file(host, me, file.name, file.content))


@router.post("/connect", status_code=201)
def connect_caldav(host: CurrentHost, me: Me, account: Source) -> Page[CalendarView]:
    """Adds the calendar at the address, or else all of the account's. Call it again with a new password."""
    limits.spend(host, _READS, me.id)
    added = service.connect(host, me, account)
    return Page(items=[service.view(each, me) for each in store.visible(host.db, me) if each.id in added])


@router.get("/events")
def list_calendar_events(host: CurrentHost, me: Me, first: date | None = None, last: date | None = None) -> Agenda:
    """Both days are included. By default it is today alone."""
    first = first or me.now().date()
    return agenda.between(_on_a_page(host, me), first, last or first)


@router.post("/events", status_code=201)
def add_calendar_event(host: CurrentHost, me: Me, new: NewEvent) -> CalendarEvent:
    return changes.add(_on_a_page(host, me), new)


@router.patch("/events/{event_id}")
def change_calendar_event(host: CurrentHost, me: Me, event_id: Id, wanted: EventChange) -> CalendarEvent:
    """Of a series, only that occurrence."""
    return changes.change(_on_a_page(host, me), event_id, wanted)


@router.delete("/events/{event_id}", status_code=204)
def cancel_calendar_event(host: CurrentHost, me: Me, event_id: Id, whole_series: bool = False) -> None:
    changes.cancel(_on_a_page(host, me), event_id, whole_series=whole_series)


@router.post("/{calendar_id}/refresh")
def refresh_calendar(host: CurrentHost, me: Me, calendar_id: Id) -> CalendarView:
    """A large or slow one goes on in the background."""
    limits.spend(host, _READS, me.id)
    syncing.catch_up(host, [service.get(host.db, me, calendar_id)], syncing.FETCH_S)
    return _shown(host, me, calendar_id)


@router.patch("/{calendar_id}", status_code=204)
def change_calendar(host: CurrentHost, me: Me, calendar_id: Id, wanted: CalendarChange) -> None:
    store.change(host.db, service.get_own(host.db, me, calendar_id).id, wanted.name, wanted.shared)


@router.delete("/{calendar_id}", status_code=204)
def delete_calendar(host: CurrentHost, me: Me, calendar_id: Id) -> None:
    """Nothing is deleted from the server that it came from."""
    store.delete(host.db, service.get_own(host.db, me, calendar_id).id)
