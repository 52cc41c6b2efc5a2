"""Adding, changing and removing channels."""

from dataclasses import replace

import orjson

from banyan.features.channels import addresses, conversations, references, unpairing
from banyan.features.channels.channel import Channel
from banyan.features.channels.events import ChannelDeleting
from banyan.features.channels.inbound import polling
from banyan.features.channels.models import ChannelChange, ChannelOptions, ChannelView, NewChannel, PlatformView
from banyan.features.channels.platforms import registry
from banyan.features.channels.platforms.registry import platform_of
from banyan.features.channels.store import channels, speakers
from banyan.features.history.store import sessions
from banyan.features.tools.store import tool_grants
from banyan.kernel import uses
from banyan.kernel.db import Db, Transaction
from banyan.kernel.errors import ConflictError, InvalidError, found
from banyan.kernel.events import publish
from banyan.kernel.host import Host
from banyan.kernel.ids import new_id
from banyan.kernel.person import Person
from banyan.kernel.settings import EnvSettings
from banyan.kernel.text import Language, Phrase

CHANNELS_A_HOUSEHOLD = 100
_TOO_MANY = Phrase("每个家庭最多有 {most} 个渠道。", "A household may have {most} channels.")
_MISSING = Phrase("这个平台还需要填写“{credential}”。", "This platform also needs “{credential}”.")
_NO_PLATFORM = Phrase("没有“{kind}”这个平台。可选：{kinds}。", "There is no platform “{kind}”. There are: {kinds}.")


class ChannelSettings(EnvSettings):
    outgoing_address: str | None = None
    """The IP address that platforms see us call from, where that is fixed."""


def platforms(host: Host, language: Language) -> list[PlatformView]:
    return [
        PlatformView(
            kind=kind,
            title=platform.title.say(language),
            how_to=" ".join(phrase.say(language) for phrase in platform.instructions(host)) or None,
            limits=platform.allowance.explanation.say(language) if platform.allowance else None,
            needs_address=platform.needs_address or platform.has_socket(host),
            checks_our_address=platform.checks_our_address,
            credentials=list(platform.credentials),
            optional_credentials=list(platform.optional_credentials),
            labels={name: label.say(language) for name, label in platform.labels.items()},
            room_types=list(platform.room_types),
            quotes=platform.quotes,
            reactions=bool(platform.reactions),
            stickers=platform.stickers,
            length=platform.length,
        )
        for kind, platform in registry.installed(host).items()
    ]


def view(host: Host, viewer: Person, channel: Channel, base_url: str) -> ChannelView:
    platform, problem = platform_of(host, channel.kind), channel.problem
    if references.lacks_character(host, channel.owner, channel.options.persona_id):
        problem = references.NO_CHARACTER
    if platform is registry.MISSING:
        problem = registry.NOT_INSTALLED
    return ChannelView(
        **channel.options.model_dump(),
        id=channel.id,
        kind=channel.kind,
        customer_set_id=channel.customer_set_id,
        online=(channel.is_connected and not channel.problem) if platform.has_socket(host) else None,
        problem=problem and problem.say(viewer.language),
        outgoing_address=ChannelSettings().outgoing_address if platform.checks_our_address else None,
        url=addresses.url(host, channel, base_url) if viewer.role == "owner" else None,
        embed=platform.embed(host, channel, base_url),
        may_answer=channel.is_staff(viewer),
        awaits_sign_in=platform.signs_in and not channel.account_id,
    )


def create(host: Host, owner: Person, new: NewChannel, base_url: str) -> Channel:
    if len(channels.of_household(host.db, owner.household_id)) >= CHANNELS_A_HOUSEHOLD:
        raise ConflictError(_TOO_MANY.filled(most=CHANNELS_A_HOUSEHOLD))
    if platform_of(host, new.kind) is registry.MISSING:
        raise InvalidError(_NO_PLATFORM.filled(kind=new.kind, kinds=", ".join(registry.installed(host))))
    _check_character(host, owner, new)
    sealed = _sealed(host, new.kind, new.credentials or {})
    blank = Channel(new_id(), new.kind, owner, new, new.enabled, "", sealed)
    introduced = _introduced(host, blank, base_url)
    with host.db.transaction() as tx:
        _save(host, tx, introduced, new)
    return found(channels.get(host.db, blank.id), "channel")


def change(
    host: Host, by: Person, before: Channel, edit: ChannelChange, base_url: str, new_address: bool = False
) -> Channel:
    """New credentials also give a new address, since the old one holds the old ones."""
    _check_character(host, before.owner, edit)
    channel = before
    if edit.credentials:
        sealed = _sealed(host, channel.kind, edit.credentials)
        channel = replace(channel, sealed_credentials=sealed, cursor="", account_id="")
    if edit.credentials or new_address:
        channel = _introduced(host, replace(channel, address_version=channel.address_version + 1), base_url)
    with host.db.transaction() as tx:
        _cut_off_others(host, tx, by, before, channel, edit.enabled)
        _save(host, tx, channel, edit)
    if before.connection_id and channel.address_version != before.address_version:
        host.push.close(before.connection_id)
    return found(channels.get(host.db, channel.id), "channel")


def _cut_off_others(host: Host, tx: Transaction, by: Person, before: Channel, after: Channel, stays_on: bool) -> None:
    """Replies that are drawn from somebody's memory never follow the channel to an address that another gave it."""
    if unpairing.destination(host, after) != unpairing.destination(host, before):
        for user_id in unpairing.warn(host, tx, before, by):
            speakers.unpair(tx, user_id, before.id)
    elif before.is_on and (not stays_on or _is_signed_out(host, before, after)):
        unpairing.warn(host, tx, before, by)


def _is_signed_out(host: Host, before: Channel, after: Channel) -> bool:
    return platform_of(host, before.kind).signs_in and after.sealed_credentials != before.sealed_credentials


def delete(host: Host, by: Person, channel: Channel) -> None:
    """Its rooms' conversations go too, and its customers if no other channel shares them."""
    with host.db.transaction() as tx:
        unpairing.warn(host, tx, channel, by)
        publish(host, tx, ChannelDeleting(channel.owner.household_id, channel.id))
        for session_id in conversations.of_strangers(tx, channel):
            conversations.delete(host, tx, channel, session_id)
        channels.delete(tx, channel.id)
        speakers.delete_set_if_unused(tx, channel.customer_set_id)
        for grant in tool_grants.of_household(tx, channel.owner.household_id):
            if (grant.subject, grant.subject_id) == ("channel", channel.id):
                tool_grants.reset(tx, channel.owner.household_id, grant.permission, "channel", channel.id)
    if channel.connection_id:
        host.push.close(channel.connection_id)


def _check_character(host: Host, owner: Person, options: ChannelOptions) -> None:
    if options.enabled and references.lacks_character(host, owner, options.persona_id):
        raise InvalidError(references.NO_CHARACTER)


def _sealed(host: Host, kind: str, given: dict[str, str]) -> str:
    platform = platform_of(host, kind)
    if missing := [name for name in platform.credentials if not given.get(name)]:
        raise InvalidError(_MISSING.filled(credential=platform.credentials[missing[0]]))
    kept = {name: given[name] for name in platform.labels if given.get(name)}
    return host.keys.seal(orjson.dumps(kept).decode())


def _introduced(host: Host, channel: Channel, base_url: str) -> Channel:
    """The credentials are tried before anything is saved."""
    account = platform_of(host, channel.kind).introduce(host, channel, addresses.url(host, channel, base_url))
    channel = replace(channel, problem=None)
    return replace(channel, account_id=account.id, account_name=account.name) if account else channel


def _save(host: Host, tx: Transaction, channel: Channel, edit: ChannelChange) -> None:
    owner, options = channel.owner, ChannelOptions(**edit.model_dump())
    set_id = _customer_set(tx, owner, edit.customer_set_id or channel.customer_set_id, edit.name)
    sessions.set_character(tx, owner.id, channel.id, options.persona_id)
    if set_id != channel.customer_set_id:
        speakers.delete_unpaired_accounts(tx, channel.id)
    channels.save(tx, replace(channel, options=options, customer_set_id=set_id))
    if options.name != channel.options.name:
        uses.rename(host, tx, owner.household_id, {uses.Thing("channel", channel.options.name): options.name})
    tx.after_commit.append(polling.changed.set)


def _customer_set(db: Db, owner: Person, set_id: str | None, name: str) -> str:
    if not set_id:
        return speakers.add_set(db, owner.household_id, name)
    return found([each.id for each in speakers.sets(db, owner.household_id) if each.id == set_id], "customer set")[0]
