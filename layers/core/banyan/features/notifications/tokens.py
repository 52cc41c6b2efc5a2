"""The token with which a script pushes to one person. Making a new one ends the old."""

from banyan.features.accounts import people
from banyan.kernel.db import Db
from banyan.kernel.errors import UnauthorizedError
from banyan.kernel.host import Host
from banyan.kernel.ids import new_id
from banyan.kernel.person import Person

_PURPOSE = "notifications"


def issue(host: Host, user_id: str) -> str:
    token_id = new_id()
    save(host.db, user_id, token_id)
    return host.keys.sign(_PURPOSE, {"sub": user_id, "jti": token_id}, None)


def save(db: Db, user_id: str, token_id: str | None) -> None:
    db.run(
        """INSERT INTO notification_settings (user_id, token_id) VALUES (%(user_id)s, %(token_id)s)
           ON CONFLICT (user_id) DO UPDATE SET token_id = excluded.token_id""",
        user_id=user_id,
        token_id=token_id,
    )


def current(db: Db, user_id: str) -> str | None:
    token_id: str | None = db.value("SELECT token_id FROM notification_settings WHERE user_id = %(id)s", id=user_id)
    return token_id


def holder(host: Host, token: str) -> Person:
    claims = host.keys.verify(_PURPOSE, token)
    person = people.get(host.db, claims["sub"])
    if not person or current(host.db, person.id) != claims["jti"]:
        raise UnauthorizedError("The token has been revoked.")
    return person
