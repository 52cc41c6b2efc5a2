"""Platforms whose client holds a socket to us. A channel is online while that socket is."""

import json
from contextlib import suppress
from datetime import datetime, timedelta
from uuid import UUID

import orjson

from banyan.features.accounts.sockets import LONGEST_CONNECTION
from banyan.features.channels import channel as channels
from banyan.features.channels import handover, inbound, outbox
from banyan.features.channels.addresses import Address
from banyan.features.channels.channel import Channel
from banyan.features.channels.happenings import Frame, Happening, OwnAccount, Receipt
from banyan.features.channels.platforms import platform_of
from banyan.kernel import clock, jobs
from banyan.kernel.db import Db
from banyan.kernel.host import Host
from banyan.kernel.logs import log
from banyan.kernel.text import Phrase, storable

OFFLINE_ALERT_AFTER = timedelta(minutes=5)
_OFFLINE = Phrase("{name} 已离线，收不到消息", "{name} is offline, and is not receiving messages")


def connect(host: Host, address: Address, connection_id: str) -> bool:
    """The latest connection is the one that is spoken to. False if the address has been revoked."""
    host.db.wait_until_awake()
    with host.db.transaction() as tx:
        connected = tx.run(
            """UPDATE channels SET connection_id = %(connection_id)s, connected_at = %(now)s
               WHERE id = %(id)s AND address_version = %(version)s""",
            id=address.channel_id,
            version=address.version,
            connection_id=connection_id,
            now=clock.now(),
        )
        if connected:
            # The gateway does not always say when a socket ends, but none outlives this.
            _check_later(host, tx, address.channel_id, LONGEST_CONNECTION + OFFLINE_ALERT_AFTER)
            # Nothing can be sent until this handler has returned.
            jobs.enqueue(
                host, tx, GREET.name, {"channel_id": address.channel_id}, at=clock.now() + timedelta(seconds=1)
            )
    return bool(connected)


def disconnect(host: Host, channel_id: str, connection_id: str) -> None:
    host.db.wait_until_awake()
    with host.db.transaction() as tx:
        sql = "UPDATE channels SET connection_id = NULL WHERE id = %(id)s AND connection_id = %(connection_id)s"
        if tx.run(sql, id=channel_id, connection_id=connection_id):
            _check_later(host, tx, channel_id, OFFLINE_ALERT_AFTER)


def forget_connections(host: Host, before: datetime) -> None:
    """For a host that has just started: the sockets of its last run are gone."""
    for row in host.db.rows("SELECT id, connection_id FROM channels WHERE connected_at < %(before)s", before=before):
        if row["connection_id"]:
            disconnect(host, row["id"], row["connection_id"])


def on_frame(host: Host, address: Address, connection_id: str, raw: str) -> None:
    """A heartbeat is answered without the database. A frame is acknowledged only once it is stored."""
    try:
        happenings = list(platform_of(address.kind).read_frame(json.loads(raw)))
    except (AttributeError, LookupError, TypeError, ValueError, OverflowError, RecursionError):
        log.warning("channel %s sent a frame that is not in its platform's format", address.channel_id)
        return
    if news := [happening for happening in happenings if not isinstance(happening, Frame)]:
        host.db.wait_until_awake()
        channel = channels.get(host.db, address.channel_id)
        if not channel or channel.address_version != address.version:
            host.push.close(connection_id)
            return
        for item in news:
            _take(host, channel, item)
    for happening in happenings:
        if isinstance(happening, Frame):
            host.push.send(connection_id, orjson.dumps(happening.fields))


def _take(host: Host, channel: Channel, happening: Happening) -> None:
    if isinstance(happening, Receipt):
        # Receipts also come for frames that were not in the outbox, whose ids are no UUIDs.
        with suppress(ValueError):
            item_id, error = str(UUID(happening.item_id)), happening.error and storable(happening.error)
            outbox.settle(host.db, channel.id, item_id, "failed" if error else "sent", error)
    elif isinstance(happening, OwnAccount):
        channels.set_account(host.db, channel.id, storable(happening.id), storable(happening.name))
    elif not isinstance(happening, Frame):
        inbound.receive(host, channel, [happening])


def _check_later(host: Host, db: Db, channel_id: str, delay: timedelta) -> None:
    jobs.enqueue(host, db, CHECK.name, {"channel_id": channel_id}, at=clock.now() + delay, key=channel_id)


def _greet(host: Host, job: jobs.Job) -> None:
    """Ask who the device is signed in as, and send what has been waiting for it."""
    channel = channels.get(host.db, job.payload["channel_id"])
    if not channel or not channel.connection_id:
        return
    host.push.send(channel.connection_id, orjson.dumps(platform_of(channel.kind).who_am_i))
    waiting = """UPDATE rooms SET next_send_at = NULL WHERE channel_id = %(id)s
                 AND EXISTS (SELECT FROM channel_outbox WHERE room_id = rooms.id AND state = 'queued') RETURNING id"""
    for room in host.db.rows(waiting, id=channel.id):
        outbox.wake(host, host.db, room["id"])


def _alert_if_offline(host: Host, job: jobs.Job) -> None:
    channel = channels.get(host.db, job.payload["channel_id"])
    if channel and channel.is_on and not channel.is_connected:
        key = f"channel offline {channel.id} {channel.connected_at}"
        handover.alert_staff(host, host.db, channel, _OFFLINE, {"name": channel.options.name}, key=key)


GREET = jobs.JobKind("channel.greet", _greet)
CHECK = jobs.JobKind("channel.check", _alert_if_offline)
