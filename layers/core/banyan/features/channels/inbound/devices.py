"""Platforms whose client holds a socket to us. A channel is online while that socket is."""

import json
from contextlib import suppress
from datetime import datetime, timedelta
from uuid import UUID

import orjson

from banyan.features.channels import health, staff
from banyan.features.channels.addresses import Address
from banyan.features.channels.channel import Channel
from banyan.features.channels.inbound import receiving
from banyan.features.channels.outbound import notes, sending
from banyan.features.channels.platforms.base import MALFORMED
from banyan.features.channels.platforms.registry import platform_of, reader_of
from banyan.features.channels.platforms.updates import (
    Arrival,
    Cursor,
    Frame,
    OwnAccount,
    Presence,
    Receipt,
    Trouble,
    Update,
)
from banyan.features.channels.store import channels, outbox, rooms
from banyan.kernel import clock, jobs
from banyan.kernel.host import Host
from banyan.kernel.logs import log
from banyan.kernel.text import Phrase, storable

_SIGNED_OUT = Phrase(
    "客户端连着，但账号已掉线。请在客户端里重新登录。",
    "The client is connected, but its account is signed out. Sign in again there.",
)

# Connections last heard to be signed out. It only spares the database the heartbeats that say nothing new.
_signed_out: set[str] = set()


def connect(host: Host, address: Address, connection_id: str) -> bool:
    """The latest connection is the one that is spoken to. False if the address has been revoked."""
    host.db.wait_until_awake()
    with host.db.transaction() as tx:
        if not channels.connect(tx, address.channel_id, address.version, connection_id):
            return False
        health.check_later(host, tx, address.channel_id, health.AFTER_CONNECTING)
        # Nothing can be sent until this handler has returned.
        jobs.enqueue(host, tx, GREET.name, {"channel_id": address.channel_id}, at=clock.now() + timedelta(seconds=1))
    return True


def disconnect(host: Host, channel_id: str, connection_id: str) -> None:
    host.db.wait_until_awake()
    with host.db.transaction() as tx:
        if channels.disconnect(tx, channel_id, connection_id) and (channel := channels.get(tx, channel_id)):
            health.check_later(host, tx, channel_id)
            staff.refresh_pages(host, tx, channel)


def forget_connections(host: Host, before: datetime) -> None:
    """For a host that has just started: the sockets of its last run are gone."""
    for channel_id, connection_id in channels.connected_before(host.db, before).items():
        disconnect(host, channel_id, connection_id)


def on_frame(host: Host, address: Address, connection_id: str, raw: str) -> None:
    """A heartbeat is answered without the database. A frame is acknowledged only once it is stored."""
    try:
        updates = list(reader_of(host, address.kind).read_frame(json.loads(raw)))
    except MALFORMED:
        log.warning("channel %s sent a frame that is not in its platform's format", address.channel_id)
        return
    if news := [update for update in updates if _is_news(update, connection_id)]:
        host.db.wait_until_awake()
        channel = channels.get(host.db, address.channel_id)
        if not channel or channel.address_version != address.version:
            host.push.close(connection_id)
            return
        for update in news:
            take(host, channel, update)
    for update in updates:
        if isinstance(update, Frame):
            host.push.send(connection_id, orjson.dumps(update.fields))


def _is_news(update: Update, connection_id: str) -> bool:
    if not isinstance(update, Presence):
        return not isinstance(update, Frame)
    was_signed_in = connection_id not in _signed_out
    if update.signed_in:
        _signed_out.discard(connection_id)
    else:
        _signed_out.add(connection_id)
    return update.signed_in != was_signed_in or not update.is_routine


def take(host: Host, channel: Channel, update: Update) -> None:
    if isinstance(update, Receipt):
        # Receipts also come for frames that were not in the outbox, whose ids are no UUIDs.
        with suppress(ValueError):
            item_id, error = str(UUID(str(update.item_id))), update.error
            outbox.settle(host.db, channel.id, item_id, "failed" if error else "sent", error, update.line_id)
            entry = outbox.get(host.db, item_id) if error else None
            room = rooms.get(host.db, entry.room_id) if entry and entry.room_id else None
            if room and room.channel_id == channel.id:
                staff.report_undelivered(host, host.db, channel, room, error)
                for entry_id in outbox.sent_as(host.db, item_id):
                    notes.on_late_failure(host, entry_id)
            staff.refresh_pages(host, host.db, channel)
    elif isinstance(update, OwnAccount):
        channels.set_account(host.db, channel.id, storable(update.id), storable(update.name))
    elif isinstance(update, Presence):
        _note_problem(host, channel, None if update.signed_in else _SIGNED_OUT)
    elif isinstance(update, Trouble):
        _note_problem(host, channel, update.problem)
    elif isinstance(update, Cursor):
        channels.set_cursor(host.db, channel, update.value)
    elif not isinstance(update, Frame):
        if isinstance(update, Arrival) and update.form == "new":
            _note_problem(host, channel, None)
        receiving.receive(host, channel, [update])


def _note_problem(host: Host, channel: Channel, problem: Phrase | None) -> None:
    health.report(host, channel, problem)
    if channel.problem and not problem:
        _send_waiting(host, channel)


def _send_waiting(host: Host, channel: Channel) -> None:
    for room_id in rooms.hurry_waiting(host.db, channel.id):
        sending.wake(host, host.db, room_id)


def _greet(host: Host, job: jobs.Job) -> None:
    """Set the device going, ask who it is signed in as, and send what has been waiting for it."""
    channel = channels.get(host.db, job.payload["channel_id"])
    if not channel or not channel.connection_id:
        return
    for frame in platform_of(host, channel.kind).greeting(host, channel):
        host.push.send(channel.connection_id, orjson.dumps(frame))
    _send_waiting(host, channel)
    staff.refresh_pages(host, host.db, channel)


GREET = jobs.JobKind("channel.greet", _greet)
