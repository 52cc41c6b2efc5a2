"""Accepts notifications, in the caller's transaction. `dispatch` takes them from there."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from banyan.features.accounts import limits, sockets
from banyan.features.history import service as history
from banyan.features.history.store import messages
from banyan.features.history.store.messages import NewMessage
from banyan.features.notifications import dispatch, quiet
from banyan.features.notifications.events import NoteForChatApp, NoteSaid, NotesRang
from banyan.features.notifications.models import MAX_TEXT, Contact, Note
from banyan.features.notifications.store import deliveries, notifications
from banyan.features.notifications.store.notifications import Recipient
from banyan.kernel import clock, protocol
from banyan.kernel.db import Db
from banyan.kernel.events import publish
from banyan.kernel.host import Host
from banyan.kernel.ids import new_id
from banyan.kernel.text import Phrase

SENDING = limits.Limit(
    "notify",
    timedelta(seconds=1),
    60,
    Phrase("通知太多了：每秒最多一条。", "Too many notifications: the limit is one a second."),
)


@dataclass
class _Entry:
    note: Note
    recipient: Recipient
    held_until: datetime | None
    """The end of the person's quiet hours."""
    said_in: str | None = None
    message_id: str | None = None

    @property
    def is_for_a_room(self) -> bool:
        """What a group asked for is said in the group, and does not ring the owner's phone."""
        return not self.recipient.is_private.get(self.note.session_id or "", True)


def notify(host: Host, db: Db, note: Note) -> str:
    """Returns the notification's id; for a key that was used before, the id from then."""
    return notify_all(host, db, [note])[0]


def notify_all(host: Host, db: Db, notes: Sequence[Note], to: Contact | None = None) -> list[str]:
    """With `to`, the notes go to that contact's address instead of the person's own."""
    notes = [replace(note, id=note.id or new_id(), text=note.text[:MAX_TEXT]) for note in notes]
    with db.transaction() as tx:
        recipients = notifications.recipients(tx, notes)
        added = notifications.add(tx, notes, to.name if to else None)
        entries = [_entry(note, recipients[note.person.id], to) for note in notes if note.id in added]
        personal = [entry for entry in entries if not entry.is_for_a_room]
        _address(host, tx, personal, to)
        chat_apps = {} if to else _chat_apps(host, tx, personal)
        _say(host, tx, [entry for entry in entries if entry.note.in_chat], chat_apps)
        for entry in personal:
            if session_id := chat_apps.get(entry.note.person.id):
                _send_to_chat_app(host, tx, entry, session_id)
        if not to:
            _ring(host, tx, [note for entry in entries if (note := entry.note).urgent and note.in_chat])
            tx.after_commit.append(lambda: _show(host, entries))
        return [note.id if note.id in added else notifications.id_by_key(tx, note) for note in notes]


def _entry(note: Note, recipient: Recipient, to: Contact | None) -> _Entry:
    if note.urgent or to:
        return _Entry(note, recipient, None)
    return _Entry(note, recipient, quiet.held_until(note.person.now(), recipient.quiet_start, recipient.quiet_end))


def _address(host: Host, db: Db, entries: Sequence[_Entry], to: Contact | None) -> None:
    """Notes that are due together share a job."""
    now = clock.now()
    batches: dict[tuple[datetime, bool], list[Note]] = defaultdict(list)
    for entry in entries:
        batches[entry.held_until or now, entry.note.emergency].append(entry.note)
    for (due, emergency), notes in batches.items():
        dispatch.schedule(host, db, deliveries.add(db, notes, to.id if to else None), due, emergency)


def _chat_apps(host: Host, db: Db, entries: Sequence[_Entry]) -> dict[str, str]:
    people = {entry.recipient.id: entry.recipient.is_reachable for entry in entries}
    finders = host.catalog.collect(lambda feature: feature.chat_apps) if people else ()
    return {user_id: session_id for find in finders for user_id, session_id in find(host, db, people).items()}


def _send_to_chat_app(host: Host, db: Db, entry: _Entry, session_id: str) -> None:
    note, person, due = entry.note, entry.note.person, entry.held_until or clock.now()
    publish(host, db, NoteForChatApp(person.household_id, person.id, note.id, session_id, entry.message_id, due))


def _say(host: Host, db: Db, entries: Sequence[_Entry], chat_apps: Mapping[str, str]) -> None:
    """One statement for each conversation, since thousands of reminders may fall due together."""
    said: dict[tuple[str, str], list[NewMessage]] = defaultdict(list)
    for entry in entries:
        note = entry.note
        meta = {"notification": {"id": note.id, "kind": note.kind, **note.meta}, **note.follow_up}
        message = NewMessage("assistant", note.text, meta)
        entry.said_in, entry.message_id = _conversation_for(host, db, entry, chat_apps), message.id
        said[note.person.id, entry.said_in].append(message)
    for (user_id, session_id), new in said.items():
        messages.append_all(db, user_id, session_id, new)
    for entry in entries:
        if entry.is_for_a_room and not entry.held_until:
            note, person = entry.note, entry.note.person
            publish(host, db, NoteSaid(person.household_id, person.id, str(entry.said_in), note.text, note.urgent))


def _conversation_for(host: Host, db: Db, entry: _Entry, chat_apps: Mapping[str, str]) -> str:
    """A chat app's comes before the one that the note names, since the answer to a question will come there."""
    note, recipient = entry.note, entry.recipient
    if not entry.is_for_a_room and note.person.id in chat_apps:
        return chat_apps[note.person.id]
    if note.session_id and note.session_id in recipient.is_private:
        return note.session_id
    if not recipient.latest_session_id:
        recipient.latest_session_id = history.create_session(host, db, note.person, note.title).id
    return recipient.latest_session_id


def _ring(host: Host, db: Db, notes: Sequence[Note]) -> None:
    alike: dict[tuple[str, str, str, str | None], list[str]] = defaultdict(list)
    for note in notes:
        alike[note.person.household_id, note.person.id, note.kind, note.session_id].append(note.id)
    for (household_id, user_id, kind, session_id), ids in alike.items():
        publish(host, db, NotesRang(household_id, user_id, ids, kind, session_id))


def _show(host: Host, entries: Sequence[_Entry]) -> None:
    """Tell the pages that are open. One that is not finds the notification unread when it opens."""
    pages = notifications.open_pages(host.db, [entry.note for entry in entries])
    if shown := [each.note.id for each in entries if sockets.send(host, pages[each.note.person.id], _frame(each))]:
        notifications.mark_shown(host.db, shown)


def _frame(entry: _Entry) -> bytes:
    note = entry.note
    told = {"id": note.id, "kind": note.kind, "text": note.text, "title": note.title, "link": note.link}
    return protocol.encode(
        "notification", **told, meta=note.meta, session_id=entry.said_in, quiet=bool(entry.held_until)
    )
