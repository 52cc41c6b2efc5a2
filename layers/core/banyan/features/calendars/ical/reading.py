"""From iCalendar text to the events of some days, with every repeat written out."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

import icalendar
import recurring_ical_events

from banyan.features.calendars.models import Expansion, Occurrence, Window
from banyan.kernel.errors import InvalidError, TooLargeError
from banyan.kernel.text import Phrase, storable

MOST_OCCURRENCES = 20_000
_LONGEST_TEXT = 200
# Written out, these would be thousands of events a week.
_TOO_OFTEN = re.compile(rb"FREQ=(?:SECONDLY|MINUTELY)", re.IGNORECASE)
_WHOLE = re.compile(r"BEGIN:VCALENDAR.*END:VCALENDAR", re.IGNORECASE | re.DOTALL)
_TIMES = ("DTSTART", "DTEND", "DURATION", "RRULE", "RDATE", "EXDATE", "RECURRENCE-ID")

_DAMAGED = Phrase("这份日历不完整或已损坏，请重新导出。", "This calendar is cut short or damaged. Export it again.")
_TOO_MANY = Phrase("这份日历一年里有超过 {most:,} 个日程。", "This calendar has over {most:,} events in a year.")


def parse(text: str) -> list[Any]:
    """One file may hold several calendars."""
    # The library remembers each zone that a file defines, and would give it to the next file that uses its name.
    icalendar.timezone.tzp.use_zoneinfo()
    whole = _WHOLE.search(text)
    try:
        calendars = icalendar.Calendar.from_ical(_tidied(whole[0]).encode(), multiple=True) if whole else []
    except Exception as error:  # The library raises many kinds.
        raise InvalidError(_DAMAGED, "broken") from error
    if not calendars:
        raise InvalidError(_DAMAGED, "broken")
    return list(calendars)


def _tidied(text: str) -> str:
    """Editors leave spaces after a line, and old ones end it with a carriage return alone."""
    unfolded = re.sub(r"\n[ \t]", "", re.sub(r"\r\n?", "\n", text))
    return "\n".join(line.rstrip() for line in unfolded.split("\n"))


def expand_each(texts: Sequence[str], window: Window) -> list[Expansion]:
    """For a server's many small resources, of which a broken one costs only itself."""
    expansions, count = [], 0
    for text in texts:
        try:
            expansions.append(expand(text, window))
        except InvalidError:
            expansions.append(Expansion(unread=1))
        _check_count(count := count + len(expansions[-1].occurrences))
    return expansions


def expand(text: str, window: Window) -> Expansion:
    expansion, unknown_zones = Expansion(), set[str]()
    found: dict[tuple[str, str], Occurrence] = {}
    for calendar in parse(text):
        expansion.name = expansion.name or _text(calendar, "X-WR-CALNAME") or _text(calendar, "NAME")
        for uid, series in _series_in(calendar):
            try:
                occurrences = _occurrences(calendar, uid, series, window)
            except Exception:  # noqa: BLE001 - whatever is wrong with one event, it is counted and the rest are read
                expansion.unread += 1
                continue
            found |= {(each.uid, each.recurrence_id): each for each in occurrences}
            unknown_zones.update(filter(None, map(_unknown_zone, series if occurrences else ())))
            _check_count(len(found))
    expansion.occurrences, expansion.unknown_zones = list(found.values()), sorted(unknown_zones)[:5]
    return expansion


def _check_count(count: int) -> None:
    if count > MOST_OCCURRENCES:
        raise TooLargeError(_TOO_MANY.filled(most=MOST_OCCURRENCES))


def _series_in(calendar: Any) -> Iterator[tuple[str, list[Any]]]:
    """Each event with its exceptions. Timetables often give different events one UID, or none."""
    by_uid = defaultdict(list)
    for event in calendar.walk("VEVENT"):
        by_uid[_text(event, "UID")].append(event)
    for uid, events in by_uid.items():
        firsts = [event for event in events if "RECURRENCE-ID" not in event]
        are_versions = len({str(event.get("SEQUENCE", 0)) for event in firsts}) == len(firsts)
        if uid and are_versions:
            yield uid, events
        else:
            exceptions = [event for event in events if "RECURRENCE-ID" in event]
            for event in firsts:
                own = f"{uid} {event.get('DTSTART')} {_text(event, 'SUMMARY')}"
                yield own, [event, *(exceptions if "RRULE" in event else ())]


def _occurrences(calendar: Any, uid: str, series: Sequence[Any], window: Window) -> list[Occurrence]:
    zone, alone = ZoneInfo(window.zone), icalendar.Calendar()
    if "X-WR-TIMEZONE" in calendar and icalendar.timezone.tzp.timezone(_text(calendar, "X-WR-TIMEZONE")):
        alone["X-WR-TIMEZONE"] = calendar["X-WR-TIMEZONE"]
    for event in series:
        is_broken = any(name in _TIMES for name, _ in event.errors)
        if is_broken or ("RRULE" in event and _TOO_OFTEN.search(event.to_ical())):
            raise ValueError("its times cannot be read")
        alone.add_component(event)
    repeats = any(name in event for event in series for name in ("RRULE", "RDATE", "RECURRENCE-ID"))
    # An exception need not repeat the mark of its series.
    is_private = any(_is_private(event) for event in series if "RECURRENCE-ID" not in event)
    # A day to spare at each end, since a reader may be in any zone.
    start, end = (
        datetime.combine(day, time(), zone) for day in (window.first - timedelta(1), window.last + timedelta(2))
    )
    return [
        Occurrence(
            uid,
            event["RECURRENCE-ID"].dt.isoformat() if repeats else "",
            _text(event, "SUMMARY"),
            _text(event, "LOCATION"),
            *_span(event, zone),
            private=is_private or _is_private(event),
        )
        for event in recurring_ical_events.of(alone).between(start, end)
        if _text(event, "STATUS").upper() != "CANCELLED"
    ]


def _is_private(event: Any) -> bool:
    """RFC 5545 has an unknown class treated as private."""
    return _text(event, "CLASS").upper() not in ("", "PUBLIC")


def _span(event: Any, zone: ZoneInfo) -> tuple[bool, datetime, datetime]:
    start, end = event["DTSTART"].dt, event["DTEND"].dt
    # Outlook writes a whole day as two midnights in its own zone.
    if not isinstance(start, datetime) or _text(event, "X-MICROSOFT-CDO-ALLDAYEVENT").upper() == "TRUE":
        first, after = (datetime(day.year, day.month, day.day, tzinfo=UTC) for day in (start, end))
        return True, first, max(after, first + timedelta(1))
    return False, _in_utc(start, zone), _in_utc(end, zone)


def _in_utc(moment: date, zone: ZoneInfo) -> datetime:
    at = moment if isinstance(moment, datetime) else datetime.combine(moment, time())
    return (at if at.tzinfo else at.replace(tzinfo=zone)).astimezone(UTC)


def _unknown_zone(event: Any) -> str:
    start = event["DTSTART"]
    is_placeless = isinstance(start.dt, datetime) and not start.dt.tzinfo
    return storable(str(start.params.get("TZID", "")))[:60] if is_placeless else ""


def _text(component: Any, name: str) -> str:
    value = component.get(name, "")
    return " ".join(storable(str(value[0] if isinstance(value, list) else value)).split())[:_LONGEST_TEXT]
