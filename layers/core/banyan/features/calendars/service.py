"""Adding, sharing and removing calendars."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import PurePath
from urllib.parse import urlsplit

from banyan.features.calendars import store, syncing
from banyan.features.calendars.models import (
    Calendar,
    CalendarView,
    Kind,
    NewSubscription,
    Resource,
    Source,
)
from banyan.kernel.db import Db, Transaction
from banyan.kernel.departure import Consequence, Departure
from banyan.kernel.errors import ForbiddenError, InvalidError, TooLargeError, found
from banyan.kernel.host import Host
from banyan.kernel.person import Person
from banyan.kernel.text import Phrase, storable

MOST_CALENDARS = 20

CALENDAR = Phrase("日历", "calendar")
READ_ONLY = Phrase(
    "“{name}”在这里只能看，不能改。请在它原来的地方修改。", "{name} can only be read here. Change it where it is kept."
)
_OWN_NAME = Phrase("我的日历", "My calendar")
_NOT_YOURS = Phrase("只有添加这个日历的人可以这样做。", "Only the person who added this calendar may do this.")
_TOO_MANY = Phrase("每人最多 {most} 个日历。", "One person may have {most} calendars.")
_NONE_THERE = Phrase("这个账户里没有日历。", "That account has no calendar.")
_UNREAD = Phrase("有 {count} 个日程读不了，没有显示。", "Events that cannot be read, and are left out: {count}.")
_UNKNOWN_ZONES = Phrase(
    "不认识时区 {zones}，这些时间按 {zone} 显示。",
    "The time zone {zones} is unknown, so its times are taken as {zone}.",
)
_LEAVES_WITH_THEM = Phrase("共享的日历：{count} 个", "Shared calendars: {count}")


def get(db: Db, person: Person, calendar_id: str) -> Calendar:
    return found(next((each for each in store.visible(db, person) if each.id == calendar_id.lower()), None), CALENDAR)


def get_own(db: Db, person: Person, calendar_id: str) -> Calendar:
    if (calendar := get(db, person, calendar_id)).user_id != person.id:
        raise ForbiddenError(_NOT_YOURS)
    return calendar


def may_write(person: Person, calendar: Calendar) -> bool:
    return calendar.kind in ("own", "caldav") and (calendar.user_id == person.id or not person.is_minor)


def view(calendar: Calendar, reader: Person) -> CalendarView:
    zones = ", ".join(calendar.unknown_zones)
    problems = [
        calendar.failure,
        _UNREAD.filled(count=calendar.unread) if calendar.unread else None,
        _UNKNOWN_ZONES.filled(zones=zones, zone=calendar.window.zone) if zones else None,
    ]
    return CalendarView(
        **vars(calendar),
        mine=calendar.user_id == reader.id,
        writable=may_write(reader, calendar),
        problem=" ".join(each.say(reader.language) for each in problems if each) or None,
    )


def subscribe(host: Host, person: Person, new: NewSubscription) -> str:
    source = Source(url=re.sub("^webcals?://", "https://", new.url, flags=re.IGNORECASE))
    file = syncing.download(host.db, source.url, syncing.FETCH_S)
    return _add_file(host, person, file, source.url, new.name, new.shared, source)


def import_file(host: Host, person: Person, filename: str, content: bytes) -> str:
    """A file of the same name takes the earlier one's place."""
    return _add_file(host, person, syncing.whole_file(content), storable(filename), None, False, None)


def _add_file(
    host: Host, person: Person, file: Resource, origin: str, name: str | None, shared: bool, source: Source | None
) -> str:
    window = syncing.window_for(person)
    read = syncing.expand([file], window)
    name = name or read[0][1].name or (urlsplit(origin).hostname if source else PurePath(origin).stem)
    with host.db.transaction() as tx:
        calendar_id = _put(host, tx, person, "address" if source else "file", origin, name, source)
        store.change(tx, calendar_id, None, shared or None)
        store.next_version(tx, calendar_id)
        store.replace_resources(tx, calendar_id, read)
        store.note_success(tx, calendar_id, window)
    return calendar_id


def connect(host: Host, person: Person, account: Source) -> list[str]:
    """Every calendar of the account. One that is already here gets the new password."""
    if not (there := syncing.server(host.db, account, syncing.FETCH_S).calendars()):
        raise InvalidError(_NONE_THERE)
    with host.db.transaction() as tx:
        ids = [
            _put(host, tx, person, "caldav", url, name, account.model_copy(update={"url": url})) for url, name in there
        ]
    syncing.catch_up(host, [each for each in store.visible(host.db, person) if each.id in ids], syncing.FETCH_S)
    return ids


def start_own(host: Host, person: Person, shared: bool) -> Calendar:
    """For an event that has no other calendar to go in."""
    with host.db.transaction() as tx:
        calendar_id = _put(host, tx, person, "own", "shared" if shared else "", _OWN_NAME.say(person.language), None)
        store.change(tx, calendar_id, None, shared or None)
        return get(tx, person, calendar_id)


def _put(
    host: Host, tx: Transaction, person: Person, kind: Kind, origin: str, name: str | None, source: Source | None
) -> str:
    place, sealed = (
        (urlsplit(origin).hostname or "", host.keys.seal(source.model_dump_json())) if source else ("", None)
    )
    name = (name or _OWN_NAME.say(person.language))[:80]
    calendar_id = store.put(
        tx, person, kind, syncing.fingerprint(origin), name, place, sealed, syncing.window_for(person)
    )
    if sum(each.user_id == person.id for each in store.visible(tx, person)) > MOST_CALENDARS:
        raise TooLargeError(_TOO_MANY.filled(most=MOST_CALENDARS), "quota")
    return calendar_id


def consequences(_: Host, db: Db, departure: Departure) -> Iterator[Consequence]:
    """A calendar goes with the person who added it, and the next household is not shown it unasked."""
    shared = [
        each.id for each in store.visible(db, departure.leaver) if each.shared and each.user_id == departure.leaver.id
    ]
    if shared:
        yield Consequence(_LEAVES_WITH_THEM.filled(count=len(shared)), partial(_stop_sharing, db, shared), stops=True)


def _stop_sharing(db: Db, calendar_ids: list[str]) -> None:
    for calendar_id in calendar_ids:
        store.change(db, calendar_id, None, False)
