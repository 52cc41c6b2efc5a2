"""Whether a link that a relative made may open a person's account.

Once the person has talked, or entered something of their own, each link needs their yes. Someone who has lost their
phone cannot give one, so some days without a word from them count as well.
"""

from datetime import datetime, timedelta

from banyan.features.family import requests, store
from banyan.features.family.models import Details, StoredRequest
from banyan.features.health import store as readings
from banyan.features.memory.store import facts
from banyan.features.notifications import contacts
from banyan.features.reminders.store import occurrences
from banyan.kernel import clock
from banyan.kernel.db import Db
from banyan.kernel.errors import ForbiddenError
from banyan.kernel.host import Host
from banyan.kernel.person import Person
from banyan.kernel.text import Phrase

A_DEVICE = Phrase("一台新设备", "a new device")
_ANSWER_HOLDS, _NO_HOLDS = timedelta(days=7), timedelta(days=1)
_WAITS = Phrase(
    "{name}已经在用伴言，所以要本人先同意。我已经在{name}平时说话的地方问了；"
    "同意之后，或者连续 {days} 天没有任何消息之后，再用一次这个链接。",
    "{name} already talks with Banyan, so they have to agree first. They have been asked where they talk. Use this "
    "link again after their yes, or after {days} days without a word from them.",
)
_REFUSED = Phrase(
    "{name}没有同意。明天可以生成新的链接再问一次。", "{name} said no. Tomorrow you can ask again with a new link."
)


def ask(host: Host, db: Db, by: Person, person: Person, what: Phrase) -> datetime | None:
    """For a link that is being made. Returns when it opens if they stay silent, or None if it works now."""
    if not _is_guarded(db, by, person):
        return None
    request = _latest(db, by, person)
    if request and _is_granted(db, person, request):
        return None
    if request and request.state == "declined" and clock.now() - request.created_at < _NO_HOLDS:
        raise ForbiddenError(_REFUSED.filled(name=person.display_name), "pairing_declined")
    if request and _is_met_with_silence(db, person, request):
        return request.created_at + requests.SILENCE_OPENS_AFTER
    with db.transaction() as tx:
        contact = contacts.for_member(tx, person.id, by)
        store.delete_access_requests(tx, contact.id)
        store.add_request(tx, person.id, contact.id, "access", Details(text=what.say(person.language)))
        requests.ask_in_chat(host, tx, person)
    return clock.now() + requests.SILENCE_OPENS_AFTER


def refusal(host: Host, db: Db, by: Person, person: Person, what: Phrase) -> Phrase | None:
    """Why a link cannot be used now. One that was made before they first talked has them asked at this point."""
    if not _is_guarded(db, by, person):
        return None
    if not (request := _latest(db, by, person)):
        ask(host, db, by, person, what)
    elif _is_granted(db, person, request):
        return None
    elif request.state == "declined":
        return _REFUSED.filled(name=person.display_name)
    return _WAITS.filled(name=person.display_name, days=requests.SILENCE_OPENS_AFTER.days)


def use_up(db: Db, by: Person, person: Person) -> None:
    """A yes lets one device or chat in."""
    if request := _latest(db, by, person):
        store.delete_access_requests(db, request.contact_id)


def has_something_private(db: Db, user_id: str) -> bool:
    """Facts and readings can be entered on a page, and outlast the conversations."""
    return store.has_talked(db, user_id) or facts.has_any(db, user_id) or readings.has_any(db, user_id)


def _is_guarded(db: Db, by: Person, person: Person) -> bool:
    return by.id != person.id and has_something_private(db, person.id)


def _latest(db: Db, by: Person, person: Person) -> StoredRequest | None:
    asked = [each for each in requests.made_by(db, person, by) if each.kind == "access"]
    return asked[-1] if asked and clock.now() - asked[-1].created_at < _ANSWER_HOLDS else None


def _is_met_with_silence(db: Db, person: Person, request: StoredRequest) -> bool:
    """Someone who taps Done on a dose has not lost their device."""
    signs_of_life = (store.has_talked, occurrences.has_confirmed_since)
    return request.state == "open" and not any(has(db, person.id, request.created_at) for has in signs_of_life)


def _is_granted(db: Db, person: Person, request: StoredRequest) -> bool:
    has_waited = clock.now() >= request.created_at + requests.SILENCE_OPENS_AFTER
    return request.state == "accepted" or (has_waited and _is_met_with_silence(db, person, request))
