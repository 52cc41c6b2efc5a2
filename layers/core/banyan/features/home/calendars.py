"""Home Assistant's calendars, used where they are. Each call raises `AssistantError` if it is away."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta, timezone
from typing import Any
from zoneinfo import ZoneInfo

from banyan.features.home import lookups
from banyan.features.home.models import Device
from banyan.kernel.tool import Caller


@dataclass(frozen=True)
class HomeEvent:
    calendar: str
    title: str
    start: datetime
    end: datetime
    """For one that lasts all day, the midnight after it, in the person's zone."""
    all_day: bool
    location: str


def calendars(caller: Caller) -> list[Device]:
    return lookups.of_type(caller, "calendar")


def events(caller: Caller, calendar: Device, start: datetime, end: datetime) -> list[HomeEvent]:
    period = {"start_date_time": start.isoformat(), "end_date_time": end.isoformat()}
    found = lookups.run_errand(caller, calendar.id, "get_events", **period).get("events", [])
    return [_event(each, calendar, caller.person.zone) for each in found]


def add(caller: Caller, calendar: Device, title: str, span: tuple[date, date], location: str, rule: str | None) -> None:
    """`span` is two times or two dates. Times go with the start's offset, since both must have the same."""
    zone = timezone(span[0].utcoffset() or timedelta()) if isinstance(span[0], datetime) else None
    start, end = ((edge.astimezone(zone) if isinstance(edge, datetime) else edge).isoformat() for edge in span)
    extras = {name: value for name, value in (("location", location), ("rrule", rule)) if value}
    lookups.run_errand(caller, calendar.id, "create_event", summary=title, dtstart=start, dtend=end, **extras)


def _event(given: dict[str, Any], calendar: Device, zone: ZoneInfo) -> HomeEvent:
    start, end = (datetime.fromisoformat(given[side]) for side in ("start", "end"))
    all_day = start.tzinfo is None
    start, end = (each.replace(tzinfo=zone) if all_day else each.astimezone(zone) for each in (start, end))
    return HomeEvent(calendar.name, given.get("summary") or "-", start, end, all_day, given.get("location") or "")
