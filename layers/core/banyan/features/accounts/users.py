"""Creating and changing accounts."""

import hmac
from collections.abc import Mapping

from banyan.features.accounts import passwords, places
from banyan.features.accounts.events import PasswordChanged, PersonMoved, SignedOutEverywhere
from banyan.features.accounts.models import NewUser, Registration, User
from banyan.features.accounts.store import accounts, credentials, rate_limits
from banyan.kernel.db import Db, Transaction
from banyan.kernel.errors import ConflictError, ForbiddenError, InvalidError, found
from banyan.kernel.events import publish
from banyan.kernel.host import Host
from banyan.kernel.person import Person
from banyan.kernel.text import Phrase


def create(db: Db, new: NewUser) -> User:
    name = new.display_name or new.username
    password_hash = passwords.hashed(new.password) if new.password else None
    with db.transaction() as tx:
        if new.household_id:
            found(accounts.household(tx, new.household_id), "household")
        defaults = {
            "household_id": new.household_id or accounts.add_household(tx, name),
            "display_name": name,
            "role": new.role or ("member" if new.household_id else "owner"),
            "region": new.region or places.region_of(new.timezone, new.locale),
        }
        if not (user := accounts.add(tx, new.model_copy(update=defaults), password_hash)):
            raise ConflictError(Phrase("这个用户名已经有人用了。", "That username is taken."), "username_taken")
    return user


def get(db: Db, user_id: str, household_id: str | None = None) -> User:
    return found(accounts.get(db, user_id, household_id), "person")


def change(host: Host, db: Db, before: User, changes: Mapping[str, object]) -> User:
    """A new password or a disabled account signs the person out everywhere."""
    columns = dict(changes)
    if password := columns.pop("password", None):
        columns["password_hash"] = passwords.hashed(str(password))
    with db.transaction() as tx:
        accounts.lock(tx)
        after = found(accounts.update(tx, before.id, columns), "person")
        _check_somebody_is_in_charge(tx, before)
        if password:
            sign_out_everywhere(host, tx, before)
            publish(host, tx, PasswordChanged(before.household_id, before.id, not before.has_password))
        elif columns.get("disabled"):
            credentials.revoke_all(tx, before.id)
        if (after.timezone, after.region) != (before.timezone, before.region):
            publish(host, tx, PersonMoved(after.household_id, after.id, before.timezone))
    return after


def sign_out_everywhere(host: Host, db: Db, user: User) -> None:
    credentials.revoke_all(db, user.id)
    publish(host, db, SignedOutEverywhere(user.household_id, user.id))


def delete(tx: Transaction, user_id: str) -> str | None:
    """The household goes with its last member, and then its id is returned."""
    accounts.lock(tx)
    user = get(tx, user_id)
    accounts.delete(tx, user_id)
    rate_limits.delete_of(tx, user_id)
    emptied = accounts.delete_household_if_empty(tx, user.household_id)
    if not setup_needed(tx):
        _check_somebody_is_in_charge(tx, user.model_copy(update={"role": "member"}) if emptied else user)
    return user.household_id if emptied else None


def move_out(tx: Transaction, user: User) -> User:
    """Into a new household, as its owner. The caller holds the lock."""
    household_id = accounts.add_household(tx, user.display_name)
    moved = accounts.update(tx, user.id, {"household_id": household_id, "role": "owner"})
    _check_somebody_is_in_charge(tx, user)
    return found(moved, "person")


def _check_somebody_is_in_charge(db: Db, changed: User) -> None:
    if changed.is_admin and all(admin.disabled for admin in accounts.administrators(db)):
        raise ConflictError(Phrase("至少要保留一位管理员。", "That would leave no administrator."), "last_admin")
    if changed.role == "owner" and not accounts.has_owner(db, changed.household_id):
        raise ConflictError(
            Phrase("家庭里至少要保留一位户主。", "That would leave the household without an owner."), "last_owner"
        )


def is_looked_after(user: User) -> bool:
    """A plain member with no password, whom an owner may pair a device for, or erase."""
    return not (user.has_password or user.is_admin or user.role == "owner")


def may_pair(by: Person, user: User) -> bool:
    """Whether `by` may link a device or a chat app to that account, which opens its conversations."""
    return user.id == by.id or (by.role == "owner" and by.household_id == user.household_id and is_looked_after(user))


def setup_needed(db: Db) -> bool:
    return not accounts.any_exists(db)


def setup_code(host: Host) -> str:
    """Good only while there is no account. It comes from the master key, so printing it needs no database."""
    return host.keys.derive("first run")[:12].hex()


def check_setup_code(host: Host, code: str | None) -> None:
    if not hmac.compare_digest((code or "").encode(), setup_code(host).encode()):
        raise ForbiddenError(
            Phrase(
                "请打开启动时打印的设置链接，里面有设置码。",
                "Open the first-run link that was printed at start-up; it holds a code.",
            ),
            "bad_code",
        )


def create_first(db: Db, registration: Registration) -> User:
    with db.transaction() as tx:
        accounts.lock(tx)
        if not setup_needed(tx):
            raise ConflictError(
                Phrase("已经设置过了，请直接登录。", "Banyan is already set up. Sign in instead."), "already_set_up"
            )
        return create(tx, NewUser(**registration.model_dump(), is_admin=True))


def create_first_from_settings(host: Host) -> None:
    name, password = host.settings.admin_username, host.settings.admin_password
    if not (name or password) or not setup_needed(host.db):
        return
    try:
        registration = Registration(username=name or "", password=password.get_secret_value() if password else "")
    except ValueError:
        raise InvalidError(
            Phrase(
                "BANYAN_ADMIN_USERNAME 需要 2 到 64 个字母或数字，BANYAN_ADMIN_PASSWORD 至少需要 8 个字符。",
                "BANYAN_ADMIN_USERNAME needs 2 to 64 letters or digits, "
                "and BANYAN_ADMIN_PASSWORD 8 characters or more.",
            )
        ) from None
    create_first(host.db, registration)
