"""What staff see of the rooms, and what they do there. A paired person's own chat is never among them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from banyan.features.channels import conversations, staff
from banyan.features.channels.channel import Channel
from banyan.features.channels.inbound import bursts, quotes
from banyan.features.channels.models import RoomView
from banyan.features.channels.outbound import markers, replies, sending
from banyan.features.channels.room import Room
from banyan.features.channels.store import channels, outbox, rooms
from banyan.features.customers import actions, forgetting, handover
from banyan.features.customers.models import RoomLine
from banyan.features.history import service as history
from banyan.features.history.models import Message
from banyan.features.knowledge.events import QuestionAnswered
from banyan.kernel import clock
from banyan.kernel.db import Db, Transaction
from banyan.kernel.errors import ConflictError, ForbiddenError, found
from banyan.kernel.host import Host
from banyan.kernel.person import Person
from banyan.kernel.text import Phrase
from banyan.language.scripts import language_for

_ONLY_STAFF = Phrase(
    "只有户主或这个渠道的工作人员可以这样做。", "Only an owner, or a member named as this channel's staff, may do this."
)
_YOU_ASKED = Phrase(
    "你之前问过“{question}”，现在有答案了：{answer}", "You asked “{question}”. Here is the answer: {answer}"
)
_CHANNEL_OFF = Phrase("这个渠道已关闭，消息发不出去。", "This channel is switched off, so nothing can be sent.")


def view(db: Db, person: Person, room_id: str) -> RoomView:
    return found(rooms.view(db, _channel_ids(db, person), room_id), "room")


def listing(db: Db, person: Person, only_waiting: bool, cursor: str | None, limit: int) -> list[RoomView]:
    return rooms.views(db, _channel_ids(db, person), only_waiting, cursor, limit)


def _channel_ids(db: Db, person: Person) -> list[str]:
    return [channel.id for channel in channels.open_to(db, person)]


def transcript(db: Db, room_id: str, stored: Iterable[Message]) -> Iterator[RoomLine]:
    """Those of the room's messages that were really said: no draft, marker, or reply that was never sent."""
    drafts = outbox.draft_positions(db, room_id)
    for message in stored:
        meta = message.meta
        # A customer's command is stored as a notice, which keeps it from the model.
        is_own = message.role != "user" and not (message.role == "notice" and message.speaker)
        text = markers.read(message.text).text if is_own else message.text
        was_dropped = message.status == "failed" or (message.status == "stopped" and "cut_short" not in meta)
        if text and not (was_dropped or message.position in drafts or "unsent" in meta or "is_copy" in meta):
            shown = {"text": text, "own": is_own, "quoted": quotes.written(meta) or None}
            yield RoomLine(**message.model_dump() | shown, notice=is_own and message.role == "notice")


def located(db: Db, person: Person, room_id: str) -> tuple[Channel, Room]:
    return found(rooms.with_channel(db, view(db, person, room_id).id), "room")


def as_staff(db: Db, person: Person, room_id: str) -> tuple[Channel, Room]:
    channel, room = located(db, person, room_id)
    if not channel.is_staff(person):
        raise ForbiddenError(_ONLY_STAFF)
    return channel, room


@contextmanager
def staffed(host: Host, person: Person, room_id: str) -> Iterator[tuple[Transaction, Channel, Room]]:
    """The room, locked for a member of its staff to change."""
    with host.db.transaction() as tx:
        channel, room = as_staff(tx, person, room_id)
        yield tx, channel, room
        rooms.save(tx, room)
        staff.refresh_pages(host, tx, channel)


def mark_read(host: Host, person: Person, room_id: str) -> None:
    channel, room = as_staff(host.db, person, room_id)
    if rooms.mark_read(host.db, room.id):
        staff.refresh_pages(host, host.db, channel)


def set_paused(host: Host, person: Person, room_id: str, paused: bool) -> None:
    with staffed(host, person, room_id) as (tx, channel, room):
        room.needs_staff = False
        if paused:
            handover.pause(tx, room)
        else:
            handover.hand_back(host, tx, channel, room)


def on_question_answered(host: Host, db: Db, event: QuestionAnswered) -> None:
    """Each is reminded of their own words, and never shown another's."""
    for room_id, question in sorted(event.asked_in.items()):
        with db.transaction() as tx:
            if not (place := rooms.with_channel(tx, room_id)) or not place[0].is_on or place[1].user_id:
                continue
            channel, room = place
            language = language_for(question, channel.owner.language)
            text = _YOU_ASKED.say(language, question=question, answer=event.answer)
            conversations.add_own_line(host, tx, channel, room, text)
            sending.say(host, tx, channel, room, text)
            rooms.save(tx, room)


def forget(host: Host, person: Person, room_id: str) -> None:
    with staffed(host, person, room_id) as (tx, channel, room):
        forgetting.forget_room(host, tx, channel, room)


def reply(host: Host, person: Person, room_id: str, text: str) -> None:
    """Speaking takes the room over."""
    with staffed(host, person, room_id) as (tx, channel, room):
        _check_on(channel)
        bursts.abandon(tx, channel, room)
        handover.pause(tx, room)
        room.needs_staff = False
        conversations.add_own_line(host, tx, channel, room, text, person.display_name)
        sending.say(host, tx, channel, room, text)


def settle_draft(host: Host, person: Person, room_id: str, draft_id: str, text: str | None) -> None:
    """Send `text` in the draft's place, or with None nothing. The conversation keeps only what was really said."""
    channel, room = as_staff(host.db, person, room_id)
    position = found(outbox.draft_position(host.db, room.id, draft_id), "draft")
    if text:
        _check_on(channel)
    # Not under the room's lock, since a tool may take its time.
    done = actions.settle_with_draft(host, channel, room, position, approve=bool(text))
    with staffed(host, person, room_id) as (tx, channel, room):
        draft = found(outbox.take_draft(tx, room.id, draft_id), "draft")
        if room.session_id:
            history.remove_messages(host, tx, channel.owner, room.session_id, position, position)
        if text:
            conversations.add_own_line(host, tx, channel, room, text, done=done)
            if draft.origin and clock.now() - draft.created_at > sending.STALE:
                draft.origin.sealed_token = ""
            replies.speak(host, tx, channel, room, text, draft.origin)


def _check_on(channel: Channel) -> None:
    if not channel.is_on:
        raise ConflictError(_CHANNEL_OFF, "channel_off")
