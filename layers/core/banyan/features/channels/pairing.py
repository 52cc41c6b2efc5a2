"""A code that proves two accounts to be one person's. A display name proves nothing."""

import secrets
from datetime import timedelta

from banyan.features.accounts.sign_ins import fingerprint
from banyan.features.channels import customers
from banyan.features.channels.channel import Channel
from banyan.features.channels.models import PairedAccount, PairingCode
from banyan.kernel import clock
from banyan.kernel.db import Db

LIFETIME = timedelta(minutes=10)
_ALPHABET = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"


def issue(db: Db, *, user_id: str | None = None, customer_id: str | None = None) -> PairingCode:
    issued = PairingCode(code="".join(secrets.choice(_ALPHABET) for _ in range(10)), expires_at=clock.now() + LIFETIME)
    db.run(
        """WITH earlier AS (DELETE FROM channel_pairings WHERE user_id = %(user_id)s OR customer_id = %(customer_id)s)
           INSERT INTO channel_pairings VALUES (%(hash)s, %(user_id)s, %(customer_id)s, %(expires_at)s)""",
        hash=fingerprint(issued.code),
        user_id=user_id,
        customer_id=customer_id,
        expires_at=issued.expires_at,
    )
    return issued


def spoil(db: Db, code: str) -> None:
    db.run("DELETE FROM channel_pairings WHERE code_hash = %(hash)s", hash=fingerprint(code.upper()))


def redeem(db: Db, channel: Channel, account: str, customer_id: str, code: str) -> bool:
    """A code works only within its own household, or its own set of customers."""
    pairing = db.row(
        """DELETE FROM channel_pairings WHERE code_hash = %(hash)s AND expires_at > %(now)s
             AND (user_id IN (SELECT id FROM users WHERE household_id = %(household_id)s)
                  OR customer_id IN (SELECT id FROM customers WHERE set_id = %(set_id)s AND id <> %(customer_id)s))
           RETURNING user_id, customer_id""",
        hash=fingerprint(code.upper()),
        now=clock.now(),
        household_id=channel.owner.household_id,
        set_id=channel.customer_set_id,
        customer_id=customer_id,
    )
    if pairing and pairing["user_id"]:
        sql = "UPDATE channel_accounts SET user_id = %(user_id)s WHERE channel_id = %(channel_id)s AND key = %(key)s"
        db.run(sql, user_id=pairing["user_id"], channel_id=channel.id, key=account)
    elif pairing:
        customers.merge(db, pairing["customer_id"], customer_id)
    return bool(pairing)


def paired_accounts(db: Db, user_id: str) -> list[PairedAccount]:
    rows = db.rows(
        """SELECT a.channel_id, c.options ->> 'name' AS channel_name, p.name FROM channel_accounts a
           JOIN channels c ON c.id = a.channel_id JOIN customers p ON p.id = a.customer_id
           WHERE a.user_id = %(user_id)s ORDER BY a.channel_id, a.key""",
        user_id=user_id,
    )
    return [PairedAccount(**row) for row in rows]


def unpair(db: Db, user_id: str, channel_id: str) -> bool:
    ids = {"user_id": user_id, "channel_id": channel_id}
    db.run("DELETE FROM rooms WHERE user_id = %(user_id)s AND channel_id = %(channel_id)s", **ids)
    sql = "UPDATE channel_accounts SET user_id = NULL WHERE user_id = %(user_id)s AND channel_id = %(channel_id)s"
    return db.run(sql, **ids) > 0
