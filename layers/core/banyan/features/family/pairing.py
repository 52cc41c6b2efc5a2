"""Signing a tablet in with a link that works once."""

import secrets
from datetime import timedelta

from banyan.features.accounts import sign_ins, users
from banyan.features.accounts.models import NewUser, Tokens, User
from banyan.features.accounts.store import audit, credentials, people
from banyan.features.family import access, store
from banyan.features.family.events import DevicePaired
from banyan.features.family.models import NewRelative, Pairing
from banyan.features.notifications import outbox
from banyan.features.notifications.models import Note
from banyan.kernel import clock
from banyan.kernel.db import Db
from banyan.kernel.errors import ForbiddenError, found
from banyan.kernel.events import publish
from banyan.kernel.host import Host
from banyan.kernel.person import Person
from banyan.kernel.text import Phrase

LIFETIME = timedelta(hours=24)
# Nobody may be at hand to pair it again.
IDLE_LIMIT = timedelta(days=365)

_EXPIRED = Phrase(
    "这个配对链接已过期或已被使用，请重新生成。", "This pairing link has expired or was already used. Make a new one."
)
_PAIRED = Phrase(
    "一台新设备用{name}生成的链接登录了你的账户。如果你不知道这件事，请到设置里让它退出。",
    "A new device signed in to your account with a link made by {name}. If you didn't expect it, sign it out in "
    "Settings.",
)


def add_relative(db: Db, owner: Person, relative: NewRelative) -> User:
    # The region decides the emergency numbers, so for someone who lives elsewhere it comes from their own zone.
    region = {"region": owner.region} if relative.timezone in (None, owner.timezone) else {}
    place = {"locale": owner.locale, "timezone": owner.timezone, **region}
    fields = place | relative.model_dump(exclude_none=True)
    return users.create(
        db, NewUser(username=f"family-{secrets.token_hex(4)}", household_id=owner.household_id, **fields)
    )


def issue(host: Host, by: Person, sign_in_id: str, user_id: str, address: str) -> Pairing:
    """Replaces any link that this account had. It also dies with the sign-in that made it."""
    user = users.get(host.db, user_id, by.household_id)
    _check_allowed(by, user)
    with host.db.transaction() as tx:
        opens_at = access.ask(host, tx, by, found(people.get(tx, user.id), "person"), access.A_DEVICE)
        expires_at = (opens_at or clock.now()) + LIFETIME
        pairing = Pairing(code=secrets.token_urlsafe(24), expires_at=expires_at, opens_at=opens_at)
        store.replace_pairing(tx, user.id, sign_in_id, sign_ins.fingerprint(pairing.code), pairing.expires_at)
        audit.record(tx, "pairing_issued", by.id, address, subject_id=user.id)
    return pairing


def redeem(host: Host, code: str, address: str, device: str) -> Tokens:
    """A link that waits for the person's yes is not spent."""
    with host.db.transaction() as tx:
        link = store.lock_pairing(tx, sign_ins.fingerprint(code))
        person, by = link and people.get(tx, link.user_id), link and credentials.signed_in_as(tx, link.sign_in_id)
        if not (person and by):
            raise ForbiddenError(_EXPIRED, "bad_pairing_code")
        # The account may have gained a password or a role since the link was made, or its maker been removed.
        _check_allowed(by, users.get(tx, person.id))
        if not (refusal := access.refusal(host, tx, by, person, access.A_DEVICE)):
            _admit(host, tx, by, person)
    if refusal:
        raise ForbiddenError(refusal, "pairing_waits")
    return sign_ins.start(host, person.id, address, device, IDLE_LIMIT)


def _admit(host: Host, db: Db, by: Person, person: Person) -> None:
    store.delete_pairing(db, person.id)
    access.use_up(db, by, person)
    if access.has_something_private(db, person.id) or credentials.has_ever_signed_in(db, person.id):
        text = _PAIRED.say(person.language, name=by.display_name)
        outbox.notify(host, db, Note(person, "paired", text, link="/settings#sign-ins"))
    publish(host, db, DevicePaired(person.household_id, person.id))


def _check_allowed(by: Person, user: User) -> None:
    if not users.may_pair(by, user):
        raise ForbiddenError(
            Phrase(
                "只能为自己配对设备；户主还可以为没有密码的家人配对。",
                "A device can be paired for yourself or, by an owner, for a member with no password.",
            ),
            "pairing_not_allowed",
        )
