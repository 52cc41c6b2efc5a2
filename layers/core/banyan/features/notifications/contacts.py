"""People whom a person has chosen to be told things about them."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime

from banyan.features.accounts.store import people
from banyan.features.notifications import outbox
from banyan.features.notifications.events import ContactRemoving
from banyan.features.notifications.models import Contact, NewContact, Note
from banyan.features.notifications.store import addresses, notifications
from banyan.kernel.db import Db
from banyan.kernel.errors import InvalidError, found
from banyan.kernel.events import publish
from banyan.kernel.host import Host
from banyan.kernel.person import Person
from banyan.kernel.text import Phrase

MAX_CONTACTS = 20
_YOUR_TIME = Phrase("你那边{when}", "{when} your time")
_TOO_MANY = Phrase(
    "每人最多有 {most} 位联系人，请先移除一位。", "One person may have {most} contacts. Remove one first."
)


def marked_as_theirs(when: str, reader: Person, person: Person) -> str:
    """A time on the reader's clock, in an alert about someone who may live by another."""
    is_abroad = reader.now().utcoffset() != person.now().utcoffset()
    return _YOUR_TIME.say(reader.language, when=when) if is_abroad else when


def listing(db: Db, user_id: str) -> list[Contact]:
    return addresses.contacts(db, user_id)


def get(db: Db, user_id: str, contact_id: str) -> Contact:
    return found(addresses.contacts(db, user_id, contact_id), "contact")[0]


def add(host: Host, person: Person, new: NewContact) -> Contact:
    from banyan.features.notifications import targets

    if new.member_id:
        found(_member(host.db, person, new.member_id), "member of the household")
    with host.db.transaction() as tx:
        if len(listing(tx, person.id)) >= MAX_CONTACTS:
            raise InvalidError(_TOO_MANY.filled(most=MAX_CONTACTS))
        contact_id = addresses.add_contact(tx, person.id, new)
        if new.url:
            targets.add_service(host, tx, person.id, new.name, new.url, contact_id)
        return get(tx, person.id, contact_id)


def add_member(db: Db, user_id: str, member_id: str, name: str) -> Contact:
    return get(db, user_id, addresses.add_contact(db, user_id, NewContact(name=name, member_id=member_id)))


def for_member(db: Db, user_id: str, member: Person) -> Contact:
    """The person's contact for another member of the household, which is made if they have none."""
    existing = next((each for each in listing(db, user_id) if each.member_id == member.id), None)
    return existing or add_member(db, user_id, member.id, member.display_name)


def remove(host: Host, person: Person, contact_id: str) -> None:
    with host.db.transaction() as tx:
        publish(host, tx, ContactRemoving(person.household_id, person.id, contact_id))
        found(addresses.delete_contact(tx, person.id, contact_id), "contact")


def tell_in_their_words(
    host: Host, db: Db, sender: Person, contact: Contact, note_for: Callable[[Person], Note]
) -> str:
    """`note_for` writes it for a reader's language and zone."""
    return tell(host, db, contact, replace(note_for(reader(db, sender, contact)), person=sender))


def tell(host: Host, db: Db, contact: Contact, note: Note) -> str:
    """Send `note`, which is from `note.person`, to one of their contacts. Returns the notification's id.

    A member of the household gets it in their own centre and at their own addresses, within their quiet hours.
    """
    note = replace(note, key=note.key and _key_for(contact, note.key), in_chat=False)
    if contact.member_id and (member := _member(db, note.person, contact.member_id)):
        return outbox.notify(host, db, replace(note, person=member))
    return outbox.notify_all(host, db, [note], to=contact)[0]


def told_since(db: Db, person: Person, contact: Contact, since: datetime) -> list[str]:
    """The keys of the notes that have reached them, or are still on their way."""
    keys, to_them = notifications.keys_not_failed(db, reader(db, person, contact).id, since), _key_for(contact, "")
    return [key.removesuffix(to_them) for key in keys if key.endswith(to_them)]


def _key_for(contact: Contact, key: str) -> str:
    return f"{key} to {contact.id}"


def reader(db: Db, person: Person, contact: Contact) -> Person:
    """Whose language and zone a message to the contact should be written in."""
    return (_member(db, person, contact.member_id) if contact.member_id else None) or person


def _member(db: Db, person: Person, member_id: str) -> Person | None:
    member = people.get(db, member_id)
    return member if member and member.household_id == person.household_id and member.id != person.id else None
