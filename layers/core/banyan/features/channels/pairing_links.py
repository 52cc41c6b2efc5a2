"""Pairing by a link or a QR code, which a relative can send, and which needs no sign-in to the web app."""

from urllib.parse import urlencode

import orjson

from banyan.features.accounts import users
from banyan.features.accounts.models import User
from banyan.features.accounts.store import people
from banyan.features.channels import pairing, unpairing
from banyan.features.channels.channel import Channel
from banyan.features.channels.models import NewPairingLink, PairableChannel, PairingAsk, PairingLink, PairingStep
from banyan.features.channels.platforms.base import SignIn
from banyan.features.channels.platforms.registry import platform_of
from banyan.features.channels.platforms.updates import Line, Place
from banyan.features.channels.store import channels, rooms, speakers
from banyan.features.channels.store.speakers import CodeHolder
from banyan.features.family import access
from banyan.features.notifications.models import Note
from banyan.features.notifications.outbox import notify
from banyan.kernel import clock
from banyan.kernel.db import Db
from banyan.kernel.errors import ConflictError, ForbiddenError, InvalidError, found
from banyan.kernel.host import Host
from banyan.kernel.person import Person
from banyan.kernel.text import Language, Phrase

_NOT_ALLOWED = Phrase(
    "只能为自己关联；户主还可以为没有密码的家人关联。",
    "A chat can be paired for yourself or, by an owner, for a member with no password.",
)
_CANNOT_PAIR = Phrase("这个渠道已关闭，或者不能关联账号。", "This channel is off, or cannot pair accounts.")
_TAKEN = Phrase(
    "这个渠道只能连一个人，已经有人连上了。请为每个人各添加一个渠道。",
    "This channel talks with one person, and somebody else has it. Add a channel for each person.",
)
_REPLACED = Phrase(
    "另一个微信已经连到你的账户上，代替了这一个。如果那不是你，请马上找家人问清楚。",
    "Another WeChat account has taken the place of this one. If that was not you, ask your family about it now.",
)
_USED = Phrase("这个链接已被使用或已过期，请家人再发一个。", "This link was used, or has expired. Ask for a new one.")


def pairable(host: Host, person: Person) -> list[PairableChannel]:
    listed = channels.of_household(host.db, person.household_id)
    return [_view(host, channel, person.language) for channel in listed if _can_pair(host, channel)]


def subject(db: Db, by: Person, user_id: str | None) -> User:
    """The person whose chats `by` wants to pair or unpair."""
    user = users.get(db, user_id or by.id, by.household_id)
    if not users.may_pair(by, user):
        raise ForbiddenError(_NOT_ALLOWED, "pairing_not_allowed")
    return user


def in_care_of(db: Db, by: Person) -> list[str]:
    """Everybody whom they may pair, themselves included."""
    return [each.id for each in people.of_household(db, by.household_id) if users.may_pair(by, users.get(db, each.id))]


def issue(host: Host, by: Person, new: NewPairingLink) -> PairingLink:
    channel = found(channels.get(host.db, new.channel_id, by.household_id), "channel")
    user, platform = subject(host.db, by, new.user_id), platform_of(host, channel.kind)
    _check(host, host.db, channel, user.id)
    opens_at = access.ask(host, host.db, by, found(people.get(host.db, user.id), "person"), pairing.a_chat_on(channel))
    expires_at = (opens_at or clock.now()) + pairing.LINK_LIFETIME
    issued = pairing.issue_for(host.db, CodeHolder(user.id, None, channel.id, by.id), expires_at)
    return PairingLink(
        **issued.model_dump(),
        path=f"/chat-app#{urlencode({'code': issued.code, 'locale': user.locale})}",
        direct_url=platform.pairing_url(host, channel, issued.code),
        takes_code=not platform.signs_in,
        opens_at=opens_at,
    )


def step(host: Host, ask: PairingAsk) -> PairingStep:
    """What the link's page shows. Opening it spends nothing, since chat apps open links to preview them."""
    holder = pairing.holder_of(host.db, ask.code)
    person = people.get(host.db, holder.user_id) if holder and holder.user_id else None
    channel = channels.get(host.db, holder.channel_id) if holder and holder.channel_id else None
    if not person or not channel or person.household_id != channel.owner.household_id:
        raise ForbiddenError(_USED, "bad_pairing_code")
    _check(host, host.db, channel, person.id)
    platform, view = platform_of(host, channel.kind), _view(host, channel, person.language)
    shown = PairingStep(
        name=person.display_name, bot_name=channel.options.bot_name, channel=view, url=None, state="waiting", attempt=""
    )
    if not platform.signs_in:
        return shown.model_copy(update={"url": platform.pairing_url(host, channel, ask.code)})
    if not ask.attempt:
        _check_agreed(host, channel, None, ask.code)
    sign_in = platform.sign_in(host, channel, _attempt(host, ask), ask.verify_code)
    if sign_in.state == "done":
        _finish(host, channel, person, sign_in, ask.code)
        return shown.model_copy(update={"state": "done"})
    attempt = host.keys.seal(orjson.dumps(["sign in", ask.code, sign_in.attempt]).decode())
    return shown.model_copy(update={"url": sign_in.attempt["url"], "state": sign_in.state, "attempt": attempt})


def unlink(host: Host, by: Person, channel: Channel, user_id: str | None) -> None:
    user = subject(host.db, by, user_id)
    with host.db.transaction() as tx:
        unpairing.warn(host, tx, channel, by, user.id)
        found(unpairing.unpair(host, tx, channel, user.id), "paired account")


def _can_pair(host: Host, channel: Channel) -> bool:
    platform = platform_of(host, channel.kind)
    return channel.is_on and platform.has_account_ids and not platform.is_anonymous


def _check(host: Host, db: Db, channel: Channel, user_id: str) -> None:
    if not _can_pair(host, channel):
        raise InvalidError(_CANNOT_PAIR)
    if platform_of(host, channel.kind).signs_in and set(speakers.paired_ids(db, channel.id)) - {user_id}:
        raise ConflictError(_TAKEN)


def _view(host: Host, channel: Channel, language: Language) -> PairableChannel:
    platform = platform_of(host, channel.kind)
    limits = platform.allowance.explanation.say(language) if platform.allowance else None
    return PairableChannel(
        id=channel.id, name=channel.options.name, platform=platform.title.say(language), limits=limits
    )


def _attempt(host: Host, ask: PairingAsk) -> dict[str, str]:
    """The page keeps it, sealed, so that a sign-in needs no table."""
    if not ask.attempt:
        return {}
    try:
        match orjson.loads(host.keys.unseal(ask.attempt)):
            case ["sign in", ask.code, dict(attempt)]:
                return attempt
    except (ConflictError, ValueError):
        pass
    raise ForbiddenError(_USED, "bad_pairing_code")


def _finish(host: Host, channel: Channel, person: Person, sign_in: SignIn, code: str) -> None:
    """Whoever scanned is that person, in place of any account of theirs that was signed in before."""
    _check_agreed(host, channel, sign_in.account, code)
    with host.db.transaction() as tx:
        unpairing.say_last(host, tx, channel, person, _REPLACED.say(person.language), but=sign_in.account)
        unpairing.set_sign_in(host, tx, channel, sign_in.attempt, sign_in.bot_id)
        _check(host, tx, channel, person.id)
        speakers.unpair(tx, person.id, channel.id)
        room, _ = rooms.enter(tx, channel.id, Place(key=sign_in.account, type="private", title=person.display_name))
        line = Line(account=sign_in.account, name=person.display_name, text="")
        customer_id = speakers.of_line(tx, channel, line, by_name=False).customer_id
        if not pairing.redeem(host, tx, channel, room, sign_in.account, customer_id, code):
            raise ForbiddenError(_USED, "bad_pairing_code")
        rooms.save(tx, room)
        # The channel cannot write first, so this follows when they have.
        if others := pairing.who_else(host, tx, channel, person):
            notify(host, tx, Note(person, "paired", others, link="/channels#pairing"))


def _check_agreed(host: Host, channel: Channel, account: str | None, code: str) -> None:
    if refusal := pairing.refusal(host, host.db, channel, account, code):
        raise ForbiddenError(refusal, "pairing_waits")
