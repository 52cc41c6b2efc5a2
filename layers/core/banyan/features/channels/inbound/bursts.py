"""Lines from one speaker wait a moment for the rest, then become one turn."""

from datetime import datetime, timedelta

from banyan.features.channels import conversations, staff
from banyan.features.channels.channel import Channel
from banyan.features.channels.inbound import media, quotes
from banyan.features.channels.inbound.incoming import Incoming
from banyan.features.channels.platforms.registry import platform_of
from banyan.features.channels.platforms.updates import Origin
from banyan.features.channels.room import Room
from banyan.features.channels.store import lines, rooms
from banyan.features.channels.store.lines import Burst
from banyan.features.conversation import outside
from banyan.features.history.store import messages
from banyan.features.history.store.messages import StoredMessage
from banyan.kernel import clock, jobs
from banyan.kernel.db import Db, Transaction
from banyan.kernel.host import Host

_MOST_LINES, _MOST_CHARACTERS = 50, 6000
_LONGEST_WAIT = timedelta(seconds=45)


def is_open(incoming: Incoming) -> bool:
    return lines.has_burst(incoming.tx, incoming.room.id, incoming.speaker.customer_id)


def add(incoming: Incoming, *, optional: bool = False, at_once: bool = False) -> None:
    host, tx, channel, room = incoming.host, incoming.tx, incoming.channel, incoming.room
    incoming.open_conversation()
    more = Burst(
        room_id=room.id,
        customer_id=incoming.speaker.customer_id,
        lines=[incoming.words or incoming.line.text],
        line_ids=[incoming.line.id],
        quotes=incoming.quotes,
        origin=incoming.origin,
        optional=optional,
        reading=incoming.reading,
        opened_at=clock.now(),
    )
    burst = lines.extend_burst(tx, more)
    is_full = len(burst.lines) >= _MOST_LINES or sum(map(len, burst.lines)) >= _MOST_CHARACTERS
    wait_s = channel.options.merge_window_s if incoming.platform.merges_bursts else 0
    if at_once or is_full or not wait_s:
        _close(host, tx, channel, room, burst.customer_id)
        return
    due = min(clock.now() + timedelta(seconds=wait_s), burst.opened_at + _LONGEST_WAIT)
    whose = {"room_id": room.id, "customer_id": burst.customer_id}
    jobs.enqueue(host, tx, CLOSE.name, whose, at=due, key=f"{room.id} {burst.customer_id}")


def abandon(db: Db, channel: Channel, room: Room, customer_id: str | None = None) -> None:
    """Waiting lines go unanswered, but stay in the conversation."""
    for burst in lines.take_bursts(db, room.id, customer_id):
        if room.session_id:
            meta = {"contact_id": burst.customer_id} | quotes.as_meta(burst.line_ids, burst.quotes)
            holder_id, speaker = conversations.holder_id(channel, room), None if room.user_id else burst.origin.name
            messages.append(db, holder_id, room.session_id, "user", "\n".join(burst.lines), meta, speaker)


def ask_again(host: Host, tx: Transaction, channel: Channel, room: Room, line: StoredMessage) -> None:
    """Answers a line that was only kept. A reply must follow its message, so this is a copy, marked as one."""
    account = line.meta.get("origin", {}).get("account", room.address)
    burst = Burst(
        room_id=room.id,
        customer_id=line.meta["contact_id"],
        lines=[line.text],
        line_ids=[],
        quotes=line.meta.get("quotes", []),
        origin=Origin(id="", account=account, name=line.speaker or "", text=""),
        optional=False,
        opened_at=clock.now(),
    )
    _open_turn(host, tx, channel, room, burst, {"is_copy": True})


def _close(host: Host, tx: Transaction, channel: Channel, room: Room, customer_id: str) -> None:
    for burst in lines.take_bursts(tx, room.id, customer_id):
        _open_turn(host, tx, channel, room, burst, {})


def _open_turn(
    host: Host, tx: Transaction, channel: Channel, room: Room, burst: Burst, meta: dict[str, object]
) -> None:
    if not room.session_id:
        return
    meta = meta | _turn_meta(room, burst)
    if channel.options.approve_drafts and not room.user_id:
        meta["drafted"] = True
    elif onlookers := platform_of(host, channel.kind).onlookers(tx, room):
        meta["onlookers"] = onlookers
    holder_id, text = conversations.holder_id(channel, room), "\n".join(burst.lines)
    outside.open_turn(host, tx, holder_id, room.session_id, text, meta, plain=burst.reading)


def _turn_meta(room: Room, burst: Burst) -> dict[str, object]:
    meta = quotes.as_meta(burst.line_ids, burst.quotes) | {
        "channel": room.channel_id,
        "room_id": room.id,
        "origin": burst.origin.model_dump(),
        "optional": burst.optional,
    }
    if room.user_id:
        return meta
    where = {"room": room.title, "room_type": "group" if room.is_group else "private"}
    return meta | where | {"speaker": burst.origin.name, "contact_id": burst.customer_id}


def _close_when_due(host: Host, job: jobs.Job) -> datetime | None:
    # "What is this?" waits for the picture that it is about.
    if jobs.any_matching(host.db, media.JOB, job.payload, clock.now() - _LONGEST_WAIT):
        return clock.now() + timedelta(seconds=1)
    with host.db.transaction() as tx:
        if not (located := rooms.with_channel(tx, job.payload["room_id"])):
            return None
        channel, room = located
        if room.is_paused or not channel.is_on:
            abandon(tx, channel, room)
        else:
            _close(host, tx, channel, room, job.payload["customer_id"])
        staff.refresh_pages(host, tx, channel, room)
    return None


CLOSE = jobs.JobKind("channel.burst", _close_when_due)
