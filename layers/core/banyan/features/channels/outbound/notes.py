"""Takes a paired person's notifications to the chat where they talk, or else by the next route.

A job follows each until the platform has taken it, so that the notification's outcome is true.
"""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime, timedelta

from pydantic import BaseModel

from banyan.features.accounts.store import people
from banyan.features.channels import conversations
from banyan.features.channels.channel import Channel
from banyan.features.channels.outbound import sending
from banyan.features.channels.platforms.registry import platform_of
from banyan.features.channels.room import Room
from banyan.features.channels.store import channels, outbox, rooms
from banyan.features.family import requests
from banyan.features.history.store import messages
from banyan.features.notifications import dispatch, receipts
from banyan.features.notifications.events import NoteForChatApp
from banyan.features.notifications.models import Note, Notification
from banyan.features.notifications.outbox import notify_all
from banyan.features.notifications.store import deliveries, notifications
from banyan.kernel import clock, jobs
from banyan.kernel.db import Db, Transaction
from banyan.kernel.host import Host
from banyan.kernel.person import Person
from banyan.kernel.text import Phrase

_FIRST_LOOK = timedelta(milliseconds=500)
# For a receipt, or for a channel that is down while another could take it.
_PATIENCE = timedelta(minutes=2)
_CAUGHT_UP_WITHIN, _MOST_CAUGHT_UP = timedelta(days=3), 10
_UNPAIRED = Phrase("这个聊天已经解除关联。", "The chat is no longer paired.")
_NOT_TAKEN = Phrase("平台没有确认收到。", "The platform did not confirm it.")
_MISSED = Phrase("这些消息当时没能送到你这里：", "These could not reach you at the time:")
_UNREACHED_TITLE = Phrase("联系不上{name}", "{name} could not be reached")
_UNREACHED = Phrase(
    "一条消息没能通过“{channel}”送到{name}那里，也没有别的办法。{reason}请让对方在那里随便说句话，或者换个方式联系。",
    "A message did not reach {name} on “{channel}”, nor in any other way. {reason} Ask them to write anything there, "
    "or get in touch yourself.",
)


class _Errand(BaseModel):
    notification_ids: list[str]
    room_ids: list[str]
    """Those that were tried. The last is being tried now."""
    message_id: str | None = None
    is_catching_up: bool = False
    entry_ids: list[str] | None = None
    """None until it is in the outbox."""


def conversations_of(host: Host, db: Db, is_reachable: Mapping[str, bool]) -> dict[str, str]:
    """A chat app gets the notes of someone who last wrote in one, or who has no other way to be reached."""
    chats: dict[str, list[Room]] = {}
    for room, has_moved in rooms.own_chats(db, is_reachable):
        if room.user_id and (room.user_id in chats or not (has_moved and is_reachable[room.user_id])):
            chats.setdefault(room.user_id, []).append(room)
    best = {user_id: _best(host, db, own) for user_id, own in chats.items()}
    return {user_id: _conversation(host, db, *chat) for user_id, chat in best.items() if chat}


def on_note(host: Host, db: Db, event: NoteForChatApp) -> None:
    if located := rooms.of_session(db, event.session_id):
        channel, room = located
        errand = _Errand(notification_ids=[event.notification_id], room_ids=[room.id], message_id=event.message_id)
        _begin(host, db, channel, event.user_id, errand, event.due)


def catch_up(host: Host, db: Db, channel: Channel, room: Room, user_id: str) -> None:
    """They have written again, so what reached them by no way goes now, in one message."""
    missed = notifications.undelivered(db, user_id, clock.now() - _CAUGHT_UP_WITHIN, _MOST_CAUGHT_UP)
    # A question among other lines could not be answered, so it is put afresh.
    if questions := [each for each, kind in missed.items() if kind == requests.NOTE_KIND]:
        notifications.delete_all(db, questions)
        requests.ask_again(host, db, user_id)
    if others := [each for each in missed if each not in questions]:
        errand = _Errand(notification_ids=others, room_ids=[room.id], is_catching_up=True)
        _begin(host, db, channel, user_id, errand, clock.now())


def on_late_failure(host: Host, entry_id: str) -> None:
    """What had counted as delivered is taken up again, and so goes by the next route."""
    with host.db.transaction() as tx:
        if not (entry := outbox.get(tx, entry_id)) or entry.state != "failed" or not entry.errand:
            return
        errand, user_id, now = _Errand(**entry.errand), entry.errand["user_id"], clock.now()
        outbox.set_errand(tx, errand.entry_ids or (), None)
        deliveries.assign(tx, entry.errand["delivery_ids"], _schedule(host, tx, user_id, errand, now), now)
        for notification in notifications.by_ids(tx, user_id, errand.notification_ids):
            receipts.reconsider(host, tx, notification)


def _best(host: Host, db: Db, own: Sequence[Room], tried: Collection[str] = ()) -> tuple[Channel, Room] | None:
    """The first that can take a message now, or else the first."""

    def is_shut(chat: tuple[Channel, Room]) -> bool:
        channel, room = chat
        allowance = platform_of(host, channel.kind).allowance
        return bool(channel.problem or (allowance and allowance.refusal(room)))

    chats = [(channels.get(db, room.channel_id), room) for room in own if room.id not in tried]
    return min(((channel, room) for channel, room in chats if channel and channel.is_on), key=is_shut, default=None)


def _conversation(host: Host, db: Db, channel: Channel, room: Room) -> str:
    if room.session_id:
        return room.session_id
    with db.transaction() as tx:
        room = rooms.get(tx, room.id) or room
        session_id = conversations.of_room(host, tx, channel, room, people.get(tx, str(room.user_id)))
        rooms.save(tx, room)
    return session_id


def _begin(host: Host, db: Db, channel: Channel, user_id: str, errand: _Errand, due: datetime) -> None:
    attempt = 2 if errand.is_catching_up else 1
    added = deliveries.add_for_chat_app(db, errand.notification_ids, channel.options.name, attempt)
    deliveries.assign(db, added, _schedule(host, db, user_id, errand, due), due)


def _schedule(host: Host, db: Db, user_id: str, errand: _Errand, at: datetime) -> str:
    key = f"{errand.notification_ids[0]} {errand.room_ids[-1]} {errand.is_catching_up}"
    return jobs.enqueue(host, db, JOB.name, errand.model_dump(), at=at, key=key, user_id=user_id)


def _carry(host: Host, job: jobs.Job) -> datetime | None:
    errand, user_id = _Errand(**job.payload), str(job.user_id)
    with host.db.transaction() as tx:
        person, located = people.get(tx, user_id, even_disabled=True), rooms.with_channel(tx, errand.room_ids[-1])
        notes = notifications.by_ids(tx, user_id, errand.notification_ids)
        if not person or not notes:
            return None
        if not located or located[1].user_id != user_id:
            deliveries.end_all_of_job(tx, job.id, "failed", _UNPAIRED.say(person.language))
            return None
        if errand.entry_ids is not None:
            return _look(host, tx, job, person, located[0], errand)
        urgent = errand.is_catching_up or notes[0].urgent
        errand.entry_ids = sending.say(host, tx, *located, _text(person, notes, errand), urgent=urgent)
        _schedule(host, tx, user_id, errand, clock.now() + _FIRST_LOOK)
    return None


def _text(person: Person, notes: Sequence[Notification], errand: _Errand) -> str:
    if not errand.is_catching_up:
        return notes[0].text if errand.message_id else f"{notes[0].title}\n{notes[0].text}".strip()
    # Of a daily reminder only the latest is shown, and its time tells it from one that is due now.
    latest = {note.text: note.created_at.astimezone(person.zone) for note in notes}
    lines = [f"{at:%m-%d %H:%M} {text}" for text, at in sorted(latest.items(), key=lambda each: each[1])]
    return "\n".join([_MISSED.say(person.language), *lines])


def _look(
    host: Host, tx: Transaction, job: jobs.Job, person: Person, channel: Channel, errand: _Errand
) -> datetime | None:
    entries = [entry for entry_id in errand.entry_ids or () if (entry := outbox.get(tx, entry_id))]
    states, age = {entry.state for entry in entries}, clock.now() - entries[0].created_at if entries else _PATIENCE
    again = clock.now() + max(_FIRST_LOOK, age / 4)
    if states == {"sent"}:
        if age.total_seconds() < platform_of(host, channel.kind).fails_late_s:
            return again
        delivered = {"user_id": person.id, "delivery_ids": deliveries.end_all_of_job(tx, job.id, "delivered")}
        outbox.set_errand(tx, errand.entry_ids or (), errand.model_dump() | delivered)
        return None
    is_under_way = states and not states & {"failed", "expired"}
    if is_under_way and age < _PATIENCE:
        return again
    own = [] if errand.is_catching_up else [room for room, _ in rooms.own_chats(tx, [person.id])]
    following = _best(host, tx, own, errand.room_ids)
    if is_under_way and "queued" in states and not following:
        return again
    outbox.give_up(tx, [entry.id for entry in entries])
    reason = next((entry.error for entry in entries if entry.error), _NOT_TAKEN)
    deliveries.end_all_of_job(tx, job.id, "failed", reason.say(person.language))
    if following:
        _move(host, tx, person, *following, errand)
    elif notifications.outcome(tx, errand.notification_ids[0]) == "failed":
        _tell_owners(host, tx, person, channel, reason)
    return None


def _move(host: Host, db: Db, person: Person, channel: Channel, room: Room, errand: _Errand) -> None:
    """A question is put into the next chat's conversation too, since that is where its answer will come."""
    moved = errand.model_copy(update={"room_ids": [*errand.room_ids, room.id], "entry_ids": None})
    if said := messages.get(db, errand.message_id):
        messages.append(db, person.id, _conversation(host, db, channel, room), "assistant", said.text, said.meta)
    _begin(host, db, channel, person.id, moved, clock.now())


def _tell_owners(host: Host, db: Db, person: Person, channel: Channel, reason: Phrase) -> None:
    """Once a day, and never what the message was."""
    title = _UNREACHED_TITLE.filled(name=person.display_name)
    text = _UNREACHED.filled(name=person.display_name, channel=channel.options.name, reason=reason)
    key, household = f"unreached {person.id} {person.now():%Y%m%d}", people.of_household(db, person.household_id)
    owners = [each for each in household if each.role == "owner" and each.id != person.id]
    told = [Note(each, "channel", text.say(each.language), title.say(each.language), key=key) for each in owners]
    notify_all(host, db, told)


JOB = jobs.JobKind("channel.note", _carry, on_dead=dispatch.give_up)
