"""Adding, changing and removing channels."""

from dataclasses import replace

import orjson

from banyan.features.channels import addresses, polling
from banyan.features.channels import channel as channels
from banyan.features.channels.channel import Channel
from banyan.features.channels.models import ChannelChange, ChannelOptions, ChannelView, Kind, NewChannel
from banyan.features.channels.platforms import platform_of
from banyan.features.channels.platforms.base import SendError
from banyan.features.history import sessions
from banyan.features.tools import grants
from banyan.kernel.db import Db
from banyan.kernel.errors import ConflictError, InvalidError, found
from banyan.kernel.host import Host
from banyan.kernel.ids import new_id
from banyan.kernel.person import Person

CHANNELS_A_HOUSEHOLD = 100


def view(host: Host, viewer: Person, channel: Channel, base_url: str) -> ChannelView:
    return ChannelView(
        **channel.options.model_dump(),
        id=channel.id,
        kind=channel.kind,
        customer_set_id=channel.customer_set_id,
        online=channel.is_connected if platform_of(channel.kind).holds_socket else None,
        url=addresses.url(host, channel, base_url) if viewer.role == "owner" else None,
        may_answer=channel.is_staff(viewer),
    )


def create(host: Host, owner: Person, new: NewChannel, base_url: str) -> Channel:
    if len(channels.of_household(host.db, owner.household_id)) >= CHANNELS_A_HOUSEHOLD:
        raise ConflictError(f"A household may have {CHANNELS_A_HOUSEHOLD} channels.")
    sealed = _sealed(host, new.kind, new.credentials or {})
    blank = Channel(new_id(), new.kind, owner, new, new.enabled, "", sealed, 1, "", "", None, None)
    return _save(host, _introduced(host, blank, base_url), new)


def change(host: Host, before: Channel, edit: ChannelChange, base_url: str, new_address: bool = False) -> Channel:
    """New credentials also give a new address, since the old one holds the old ones."""
    channel = before
    if edit.credentials:
        channel = replace(channel, sealed_credentials=_sealed(host, channel.kind, edit.credentials))
    if edit.credentials or new_address:
        channel = _introduced(host, replace(channel, address_version=channel.address_version + 1), base_url)
    saved = _save(host, channel, edit)
    if before.connection_id and saved.address_version != before.address_version:
        host.push.close(before.connection_id)
    return saved


def delete(host: Host, channel: Channel) -> None:
    """Its rooms' conversations go too, and its customers if no other channel shares them."""
    with host.db.transaction() as tx:
        for row in tx.rows(
            "SELECT id FROM sessions WHERE channel = %(id)s AND user_id = %(owner)s",
            id=channel.id,
            owner=channel.owner.id,
        ):
            sessions.delete(host, channel.owner, row["id"], tx)
        tx.run("DELETE FROM channels WHERE id = %(id)s", id=channel.id)
        tx.run(
            """DELETE FROM customer_sets s WHERE id = %(id)s
               AND NOT EXISTS (SELECT FROM channels WHERE customer_set_id = s.id)""",
            id=channel.customer_set_id,
        )
        for grant in grants.of_household(tx, channel.owner.household_id):
            if (grant.subject, grant.subject_id) == ("channel", channel.id):
                grants.reset(tx, channel.owner.household_id, grant.permission, "channel", channel.id)
    if channel.connection_id:
        host.push.close(channel.connection_id)


def _sealed(host: Host, kind: Kind, given: dict[str, str]) -> str:
    platform = platform_of(kind)
    if missing := [name for name in platform.credentials if not given.get(name)]:
        raise InvalidError(f"This platform needs `credentials.{missing[0]}`.")
    kept = {name: given[name] for name in (*platform.credentials, *platform.optional_credentials) if given.get(name)}
    return host.keys.seal(orjson.dumps(kept).decode())


def _introduced(host: Host, channel: Channel, base_url: str) -> Channel:
    """The credentials are tried before anything is saved."""
    try:
        account = platform_of(channel.kind).introduce(host, channel, addresses.url(host, channel, base_url))
    except SendError as error:
        raise InvalidError(str(error), "platform_refused") from None
    return replace(channel, account_id=account.id, account_name=account.name) if account else channel


def _save(host: Host, channel: Channel, edit: ChannelChange) -> Channel:
    owner, options = channel.owner, ChannelOptions(**edit.model_dump())
    with host.db.transaction() as tx:
        set_id = _customer_set(tx, owner, edit.customer_set_id or channel.customer_set_id, edit.name)
        sessions.set_character(tx, owner.id, channel.id, options.persona_id)
        if set_id != channel.customer_set_id:
            tx.run("DELETE FROM channel_accounts WHERE channel_id = %(id)s AND user_id IS NULL", id=channel.id)
        tx.run(
            """INSERT INTO channels (id, household_id, owner_id, customer_set_id, kind, options, sealed_credentials,
                                     address_version, account_id, account_name)
               VALUES (%(id)s, %(household_id)s, %(owner_id)s, %(set_id)s, %(kind)s, %(options)s, %(sealed)s,
                       %(version)s, %(account_id)s, %(account_name)s)
               ON CONFLICT (id) DO UPDATE SET customer_set_id = %(set_id)s, options = %(options)s,
                   sealed_credentials = %(sealed)s, address_version = %(version)s, account_id = %(account_id)s,
                   account_name = %(account_name)s""",
            id=channel.id,
            household_id=owner.household_id,
            owner_id=owner.id,
            set_id=set_id,
            kind=channel.kind,
            options=options.model_dump(),
            sealed=channel.sealed_credentials,
            version=channel.address_version,
            account_id=channel.account_id,
            account_name=channel.account_name,
        )
    polling.changed.set()
    return found(channels.get(host.db, channel.id), "channel")


def _customer_set(db: Db, owner: Person, set_id: str | None, name: str) -> str:
    if set_id:
        sql = "SELECT id FROM customer_sets WHERE id = %(id)s AND household_id = %(household_id)s"
    else:
        sql = "INSERT INTO customer_sets VALUES (%(id)s, %(household_id)s, %(name)s) RETURNING id"
    return str(found(db.value(sql, id=set_id or new_id(), household_id=owner.household_id, name=name), "customer set"))
