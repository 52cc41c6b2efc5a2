"""Ending a pairing. Someone whose chat is taken from them is told so in that chat, as its last message."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial

import orjson

from banyan.features.accounts import users
from banyan.features.accounts.events import PasswordChanged, SignedOutEverywhere
from banyan.features.accounts.sign_ins import fingerprint
from banyan.features.accounts.store import people
from banyan.features.channels import staff
from banyan.features.channels.channel import Channel
from banyan.features.channels.platforms.base import Item, SendError
from banyan.features.channels.platforms.registry import platform_of
from banyan.features.channels.room import Room
from banyan.features.channels.store import channels, rooms, speakers
from banyan.features.family.requests import SILENCE_OPENS_AFTER
from banyan.features.notifications.models import Note
from banyan.features.notifications.outbox import notify
from banyan.kernel.db import Db, Transaction
from banyan.kernel.host import Host
from banyan.kernel.ids import new_id
from banyan.kernel.person import Person
from banyan.kernel.text import Phrase

_CUT_OFF = Phrase(
    "{name}断开了“{channel}”，我在那里不能再和你说话，也不能提醒你了。",
    "{name} has disconnected “{channel}”, so I can no longer talk with you or remind you there.",
)
_MAY_BE_OPENED = Phrase(
    "如果 {days} 天没有你的消息，{name}可以把别的设备连到你的账户上，看到我们聊过的内容。"
    "不是你的意思，就请找{name}问清楚。",
    " After {days} days without a word from you, {name} can connect another device to your account, and read what we "
    "have talked about. If you did not ask for this, take it up with them.",
)
_HAS_A_PASSWORD = Phrase(
    "你的账户现在有密码了，所以“{channel}”上的聊天已经解除关联，提醒不会再发到那里。请登录后在“渠道”页面重新关联。",
    "Your account now has a password, so the chat on “{channel}” is unlinked, and gets no more reminders. Sign in, and "
    "pair it again on the Channels page.",
)
_STILL_PAIRED = Phrase(
    "密码已经改好。这些聊天账号仍然关联着你的账户：{accounts}。不是你本人的，请到“渠道”页面解除关联。",
    "Your password is changed. These chat accounts are still paired with yours: {accounts}. Unlink any that is not "
    "your own on the Channels page.",
)
_ONLY_ANOTHER = Phrase(
    "这个账户只留下了另一个聊天，所以“{channel}”上的这个已经解除关联。",
    "This account has kept only another chat, so the one on “{channel}” is unlinked.",
)


def unpair(host: Host, db: Db, channel: Channel, user_id: str) -> bool:
    """A channel that was theirs alone is signed out, and keeps nothing of them."""
    with db.transaction() as tx:
        platform = platform_of(host, channel.kind)
        if platform.signs_in and user_id in speakers.paired_ids(tx, channel.id):
            typed = {name: value for name, value in channel.credentials(host).items() if name in platform.labels}
            set_sign_in(host, tx, channel, typed)
            speakers.delete_customers_of(tx, user_id, channel.id)
            speakers.unpair(tx, user_id, channel.id)
            return True
        return speakers.unpair(tx, user_id, channel.id)


def set_sign_in(
    host: Host, tx: Transaction, channel: Channel, credentials: Mapping[str, str], bot_id: str = ""
) -> None:
    sealed = host.keys.seal(orjson.dumps(credentials).decode())
    channels.save(tx, replace(channel, sealed_credentials=sealed, account_id=bot_id, cursor="", problem=None))
    staff.refresh_pages(host, tx, channel)
    if connection_id := channel.connection_id:
        # A bridge connects again, and is then given the new credentials.
        tx.after_commit.append(lambda: host.push.close(connection_id))


def account_hash(host: Host, channel: Channel, account: str) -> str:
    """The same for one account on any channel whose replies go to the same place."""
    return fingerprint(orjson.dumps([channel.kind, destination(host, channel), account]).decode())


def destination(host: Host, channel: Channel) -> list[str | None]:
    return [channel.credentials(host).get(name) for name in platform_of(host, channel.kind).destinations]


def warn(host: Host, tx: Transaction, channel: Channel, by: Person, user_id: str | None = None) -> list[str]:
    """`by` is about to cut one person off, or everybody else. Returns their ids. Their own accounts may come back."""
    cut_off = [each for each in speakers.paired_ids(tx, channel.id) if each != by.id and user_id in (None, each)]
    for person in filter(None, (people.get(tx, each) for each in cut_off)):
        text = _CUT_OFF.say(person.language, name=by.display_name, channel=channel.options.name)
        if users.may_pair(by, users.get(tx, person.id)):
            text += _MAY_BE_OPENED.say(person.language, name=by.display_name, days=SILENCE_OPENS_AFTER.days)
        for account in speakers.paired_keys(tx, person.id, channel.id):
            speakers.add_former(tx, person.id, account_hash(host, channel, account))
        say_last(host, tx, channel, person, text)
        tx.after_commit.append(partial(_notify, host, person, text))
    return cut_off


def keep_only(host: Host, tx: Transaction, person: Person, kept: Channel, account: str) -> None:
    """Ends every other way into the account. Devices stay if a password guards them, which a chat does not prove."""
    for channel in _channels_of(tx, person):
        but = account if channel.id == kept.id else ""
        say_last(host, tx, channel, person, _ONLY_ANOTHER.say(person.language, channel=channel.options.name), but)
        if but:
            speakers.unpair(tx, person.id, channel.id, but)
        else:
            unpair(host, tx, channel, person.id)
    speakers.delete_former(tx, person.id)
    if not (user := users.get(tx, person.id)).has_password:
        users.sign_out_everywhere(host, tx, user)


def on_signed_out(_: Host, db: Db, event: SignedOutEverywhere) -> None:
    speakers.delete_codes_of(db, event.user_id)
    speakers.delete_former(db, event.user_id)


def on_password_changed(host: Host, db: Db, event: PasswordChanged) -> None:
    """Before the first password anybody may have paired a chat. After it the chats stay, since reminders go there."""
    if not (person := people.get(db, event.user_id)):
        return
    with db.transaction() as tx:
        for channel in _channels_of(tx, person) if event.is_first else ():
            text = _HAS_A_PASSWORD.say(person.language, channel=channel.options.name)
            say_last(host, tx, channel, person, text)
            unpair(host, tx, channel, person.id)
            tx.after_commit.append(partial(_notify, host, person, text))
        if accounts := listed(tx, person):
            text = _STILL_PAIRED.say(person.language, accounts=", ".join(accounts))
            notify(host, tx, Note(person, "paired", text, link="/channels#pairing"))


def listed(db: Db, person: Person) -> list[str]:
    return [f"{each.name} ({each.channel_name})" for each in speakers.paired_accounts(db, [person.id])]


def say_last(host: Host, tx: Transaction, channel: Channel, person: Person, text: str, but: str = "") -> None:
    """It cannot wait in the outbox, which goes with the room. So it is tried once, with the channel as it was."""
    for room, _ in rooms.own_chats(tx, [person.id]):
        if room.channel_id == channel.id and room.address != but and channel.is_on:
            tx.after_commit.append(partial(_send, host, channel, room, text))


def _send(host: Host, channel: Channel, room: Room, text: str) -> None:
    platform = platform_of(host, channel.kind)
    if not (platform.allowance and platform.allowance.refusal(room)):
        with suppress(SendError):
            platform.send(host, channel, room, Item(new_id(), "text", text, None))


def _notify(host: Host, person: Person, text: str) -> None:
    """After the commit, so that it goes by a way that they still have."""
    notify(host, host.db, Note(person, "paired", text, link="/channels#pairing"))


def _channels_of(db: Db, person: Person) -> list[Channel]:
    channel_ids = {each.channel_id for each in speakers.paired_accounts(db, [person.id])}
    return [each for each in channels.of_household(db, person.household_id) if each.id in channel_ids]
