"""Sends what is in the outbox, at a typing pace. An entry is sent at most once: it is marked before it leaves."""

from datetime import datetime, timedelta

from banyan.features.channels import health, staff
from banyan.features.channels.allowance import KEPT_FOR_URGENT, Allowance
from banyan.features.channels.channel import Channel
from banyan.features.channels.models import OutboxState
from banyan.features.channels.outbound import bubbles
from banyan.features.channels.platforms.base import (
    ChannelDownError,
    Item,
    NotSentError,
    Platform,
    RefusedError,
    UnsureError,
)
from banyan.features.channels.platforms.registry import platform_of
from banyan.features.channels.platforms.updates import Origin
from banyan.features.channels.room import Room
from banyan.features.channels.store import outbox, rooms
from banyan.features.channels.store.outbox import Entry, NewEntry
from banyan.features.notifications import senders
from banyan.kernel import clock, jobs
from banyan.kernel.db import Db
from banyan.kernel.host import Host
from banyan.kernel.text import Phrase

STALE = timedelta(minutes=10)
_STALE_IF_URGENT = timedelta(hours=1)
_GATHERS_FOR = timedelta(seconds=1)


def say(
    host: Host, db: Db, channel: Channel, room: Room, text: str, origin: Origin | None = None, urgent: bool = False
) -> list[str]:
    """Queue a text as bubbles that the platform can take, and return their ids. Only the first quotes."""
    entry_ids = []
    for piece in bubbles.split(text, platform_of(host, channel.kind), whole=urgent):
        entry_ids.append(outbox.add(db, channel.id, room.id, NewEntry("text", piece, origin, urgent)))
        origin = origin and origin.quoting(False)
    wake(host, db, room.id)
    return entry_ids


def queue(host: Host, db: Db, room: Room, entry: NewEntry) -> None:
    outbox.add(db, room.channel_id, room.id, entry)
    wake(host, db, room.id)


def wake(host: Host, db: Db, room_id: str) -> None:
    jobs.enqueue(host, db, SEND.name, {"room_id": room_id}, key=room_id)


def _send_next(host: Host, job: jobs.Job) -> datetime | None:
    db, now = host.db, clock.now()
    if not (located := rooms.with_channel(db, job.payload["room_id"])):
        return None
    channel, room = located
    too_old = (now - STALE, now - _STALE_IF_URGENT) if channel.is_on else (now, now)
    if outbox.expire(db, room.id, *too_old):
        if channel.is_on and not channel.problem:  # Staff hear of a channel's problem once, and not for each room.
            staff.report_undelivered(host, db, channel, room)
        staff.refresh_pages(host, db, channel, room)
    if not (waiting := outbox.next_queued(db, room.id)):
        return None
    if not channel.is_on:
        # It was queued just now, and expires the next time round.
        return waiting.created_at
    if room.next_send_at and room.next_send_at > now and not waiting.urgent:
        return room.next_send_at
    if _shares_a_message(platform_of(host, channel.kind), waiting) and abs(now - waiting.created_at) < _GATHERS_FOR:
        return waiting.created_at + _GATHERS_FOR
    pause_s = _send(host, channel, room, waiting.id)
    staff.refresh_pages(host, db, channel, room)
    following = outbox.next_queued(db, room.id)
    is_typed = platform_of(host, channel.kind).at_typing_pace
    if is_typed and following and following.id != waiting.id and not following.urgent:
        pause_s = max(pause_s, bubbles.typing_time(following.text if following.kind == "text" else ""))
    again = clock.now() + timedelta(seconds=pause_s)
    rooms.set_next_send(db, room.id, again)
    return again if following else None


def _send(host: Host, channel: Channel, room: Room, entry_id: str) -> float:
    """Returns how long the room must wait before the next."""
    platform = platform_of(host, channel.kind)
    if not (entry := outbox.mark_leaving(host.db, entry_id)):
        return 0
    if platform.allowance and (refusal := _beyond(platform.allowance, room, entry)):
        outbox.settle(host.db, channel.id, entry_id, "failed", refusal)
        staff.report_undelivered(host, host.db, channel, room, refusal)
        return 0
    others = outbox.take_along(host.db, entry, platform.length) if _shares_a_message(platform, entry) else []
    item = Item(
        entry.id, entry.kind, "\n".join([entry.text, *others]), entry.origin, entry.audio or b"", entry.audio_ms
    )
    try:
        if sent := platform.send(host, channel, room, item):
            outbox.settle(host.db, channel.id, entry_id, "sent", line_id=None if sent is True else sent)
            health.report(host, channel, None)
    except NotSentError as error:
        if entry.kind == "voice":
            # Its words have gone already, and what follows must not wait for it.
            outbox.settle(host.db, channel.id, entry_id, "failed", error.phrase)
            return 0
        outbox.settle(host.db, channel.id, entry_id, "queued", error.phrase)
        if isinstance(error, ChannelDownError):
            health.report(host, channel, error.phrase)
        return error.retry_s
    except (RefusedError, UnsureError) as error:
        state: OutboxState = "failed" if isinstance(error, RefusedError) else "unconfirmed"
        outbox.settle(host.db, channel.id, entry_id, state, error.phrase)
        if entry.kind == "text":
            staff.report_undelivered(host, host.db, channel, room, error.phrase)
    if platform.allowance:
        rooms.count_sent(host.db, room.id)
    return platform.group_gap_s if room.is_group else platform.gap_s


def _shares_a_message(platform: Platform, entry: Entry) -> bool:
    """Five medicines and their repeats would otherwise use up the quota within a morning."""
    return bool(platform.allowance) and entry.kind == "text" and entry.urgent and not entry.origin


def _beyond(allowance: Allowance, room: Room, entry: Entry) -> Phrase | None:
    """The answer to an event has a token of its own. Small talk and speech leave room for a reminder."""
    if entry.origin and entry.origin.sealed_token:
        return None
    can_wait = room.user_id and (entry.kind == "voice" or not (entry.origin or entry.urgent))
    return allowance.refusal(room, KEPT_FOR_URGENT if can_wait else 0)


SEND = jobs.JobKind("channel.send", senders.at_most(3, _send_next))
