"""A code that proves two accounts to be one person's. A display name proves nothing."""

import re
import secrets
from datetime import datetime, timedelta

from banyan.features.accounts import users
from banyan.features.accounts.sign_ins import fingerprint
from banyan.features.accounts.store import credentials, people
from banyan.features.channels import conversations, unpairing
from banyan.features.channels.channel import Channel
from banyan.features.channels.events import CustomersMerging
from banyan.features.channels.models import PairingCode
from banyan.features.channels.platforms.registry import platform_of
from banyan.features.channels.room import Room
from banyan.features.channels.store import channels, speakers
from banyan.features.channels.store.speakers import CodeHolder
from banyan.features.family import access
from banyan.features.family.events import DevicePaired
from banyan.features.history.store import messages
from banyan.features.notifications.models import Note
from banyan.features.notifications.outbox import notify
from banyan.kernel import clock
from banyan.kernel.db import Db
from banyan.kernel.events import publish
from banyan.kernel.host import Host
from banyan.kernel.person import Person
from banyan.kernel.text import Phrase

LIFETIME, LINK_LIFETIME = timedelta(minutes=10), timedelta(days=3)
# Nothing that is easily taken for another character.
_ALPHABET = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"
_LENGTH = 10
_AMONG_WORDS = re.compile(rf"(?<![A-Za-z0-9])[{_ALPHABET}]{{{_LENGTH}}}(?![A-Za-z0-9])")
_LOOKED_UP = 3
_PAIRED_BY_ANOTHER = Phrase(
    "“{channel}”上的一个账号用{name}生成的链接关联到了你的账户。如果那不是你，请在你自己的聊天里说“只留这个聊天”，"
    "或者到“渠道”页面解除关联。",
    "An account on “{channel}” was paired with yours, by a link that {name} made. If that was not you, say “keep only "
    "this chat” in your own, or unlink it on the Channels page.",
)
_HAS_PAIRED = Phrase("{name}已经在“{channel}”上关联好了。", "{name} is now paired on “{channel}”.")
_OTHER_WAYS = Phrase(
    "你的账户现在连着：{ways}。如果不都是你自己的，就说“只留这个聊天”。",
    "Connected to your account now: {ways}. If they are not all your own, say “keep only this chat”.",
)
_DEVICES = Phrase("已登录的设备 {count} 台", "signed-in devices: {count}")
_KEY_HOLDERS = Phrase(
    "{names}管着这个渠道的密钥，有办法在这里冒充你。",
    "Whoever holds this channel's keys ({names}) could write here as you.",
)
_MOST_DEVICES = 100
_A_CHAT = Phrase("“{channel}”上的一个聊天账号", "a chat account on “{channel}”")
_ALSO_PAIRED = Phrase(
    "这些聊天账号也连着你的账户，能知道我们聊的内容：{accounts}。不是你本人的，请到“渠道”页面解除关联。",
    "These chat accounts are also connected to yours, and can learn what we talk about: {accounts}. Unlink any that "
    "is not your own on the Channels page.",
)


def issue(db: Db, *, user_id: str | None = None, customer_id: str | None = None) -> PairingCode:
    return issue_for(db, CodeHolder(user_id, customer_id), clock.now() + LIFETIME)


def issue_for(db: Db, holder: CodeHolder, expires_at: datetime) -> PairingCode:
    """It replaces any code that they had."""
    code = "".join(secrets.choice(_ALPHABET) for _ in range(_LENGTH))
    speakers.replace_code(db, holder, _hash(code), expires_at)
    return PairingCode(code=code, expires_at=expires_at)


def revoke(db: Db, code: str) -> None:
    speakers.delete_code(db, _hash(code))


def holder_of(db: Db, code: str) -> CodeHolder | None:
    """None unless it is a code that still works."""
    if len(code) != _LENGTH or not set(code.upper()) <= set(_ALPHABET):
        return None
    holder = speakers.holder_of_code(db, _hash(code))
    if holder and holder.user_id and holder.issued_by:
        # The account may have gained a password since the link was made, or its maker have left.
        by = people.get(db, holder.issued_by)
        return holder if by and users.may_pair(by, users.get(db, holder.user_id)) else None
    return holder


def code_among(db: Db, text: str) -> str | None:
    """One that still works, in a sentence or in the address of a link."""
    return next((code for code in _AMONG_WORDS.findall(text)[:_LOOKED_UP] if holder_of(db, code)), None)


def a_chat_on(channel: Channel) -> Phrase:
    return _A_CHAT.filled(channel=channel.options.name)


def refusal(host: Host, db: Db, channel: Channel, account: str | None, code: str) -> Phrase | None:
    """Why a relative's link must wait for the person. It need not for an account that was theirs all along.

    Before a sign-in the account is not known, and may be any.
    """
    holder = holder_of(db, code)
    if not holder or not (by := people.get(db, holder.issued_by) if holder.issued_by else None):
        return None
    if holder.channel_id != channel.id or not (person := people.get(db, str(holder.user_id))):
        return None
    own = [unpairing.account_hash(host, channel, key) for key in speakers.paired_keys(db, person.id, channel.id)]
    own += speakers.former(db, person.id)
    if own and (account is None or unpairing.account_hash(host, channel, account) in own):
        return None
    return access.refusal(host, db, by, person, a_chat_on(channel))


def who_else(host: Host, db: Db, channel: Channel, person: Person) -> str:
    """What someone who has just paired a chat should know of the other ways to their memory. It may be nothing."""
    language, ways, said = person.language, unpairing.listed(db, person), []
    if not users.get(db, person.id).has_password:
        if devices := credentials.sign_ins_of(db, person.id, None, None, _MOST_DEVICES):
            ways.append(_DEVICES.say(language, count=len(devices)))
        if len(ways) > 1:
            said.append(_OTHER_WAYS.say(language, ways=", ".join(ways)))
    owners = [each for each in people.of_household(db, person.household_id) if each.role == "owner"]
    platform, names = platform_of(host, channel.kind), [each.display_name for each in owners if each.id != person.id]
    # The token from a sign-in leaves the server only for a bridge.
    if names and (not platform.signs_in or platform.has_socket(host)):
        said.append(_KEY_HOLDERS.say(language, names=", ".join(names)))
    return " ".join(said)


def on_device_paired(host: Host, db: Db, event: DevicePaired) -> None:
    """Whoever made the link may have paired a chat of their own first."""
    speakers.delete_former(db, event.user_id)
    if (person := people.get(db, event.user_id)) and (accounts := unpairing.listed(db, person)):
        text = _ALSO_PAIRED.say(person.language, accounts=", ".join(accounts))
        notify(host, db, Note(person, "paired", text, link="/channels#pairing"))


def redeem(host: Host, db: Db, channel: Channel, room: Room, account: str, customer_id: str, code: str) -> bool:
    """`room` is the account's private chat, which the caller saves. The caller has found no `refusal`."""
    if not holder_of(db, code) or not (holder := speakers.use_code(db, _hash(code), channel, customer_id)):
        return False
    if holder.customer_id:
        merge_customers(host, db, channel.owner.household_id, holder.customer_id, customer_id)
        return True
    if not (person := people.get(db, str(holder.user_id))):
        return False
    if holder.issued_by not in (None, person.id) and (by := people.get(db, str(holder.issued_by))):
        access.use_up(db, by, person)
        _tell_both(host, db, channel, person, by)
    speakers.delete_former(db, person.id)
    speakers.pair(db, person.id, channel.id, account)
    room.belong_to(person)
    return True


def _tell_both(host: Host, db: Db, channel: Channel, person: Person, by: Person) -> None:
    """A link opens the person's memory, so it is never used on an account in use without their knowing."""
    name = channel.options.name
    if access.has_something_private(db, person.id):
        text = _PAIRED_BY_ANOTHER.say(person.language, channel=name, name=by.display_name)
        notify(host, db, Note(person, "paired", text, link="/channels#pairing"))
    text = _HAS_PAIRED.say(by.language, channel=name, name=person.display_name)
    notify(host, db, Note(by, "paired", text, link="/channels#pairing"))


def _hash(code: str) -> str:
    return fingerprint(code.upper())


def merge_customers(host: Host, db: Db, household_id: str, kept_id: str, other_id: str) -> None:
    """Two records of one person become one."""
    publish(host, db, CustomersMerging(household_id, kept_id, other_id))
    for channel in channels.of_household(db, household_id):
        session_ids = conversations.of_strangers(db, channel)
        messages.replace_meta(db, session_ids, {"contact_id": other_id}, {"contact_id": kept_id})
    speakers.merge_customers(db, kept_id, other_id)
