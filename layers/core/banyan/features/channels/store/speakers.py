"""Who is speaking: a platform's account, the customer whose it is, and the member whom it may be paired with."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from banyan.features.channels.channel import Channel
from banyan.features.channels.models import Customer, CustomerChange, CustomerSet, PairedAccount
from banyan.features.channels.platforms.updates import Line
from banyan.kernel import clock
from banyan.kernel.db import Db, assignments
from banyan.kernel.ids import new_id
from banyan.kernel.person import Person, person_json
from banyan.kernel.retention import Retention

EXPIRED_CODES = Retention("channel_pairings", timedelta(0), since="expires_at")


@dataclass(frozen=True)
class Speaker:
    customer_id: str
    name: str
    blocked: bool
    paired: Person | None


@dataclass(frozen=True)
class CodeHolder:
    """Whose a pairing code is: a member's, or else a customer's."""

    user_id: str | None = None
    customer_id: str | None = None
    channel_id: str | None = None
    """A link's code works on one channel only."""
    issued_by: str | None = None


def of_line(db: Db, channel: Channel, line: Line, by_name: bool) -> Speaker:
    """`by_name` is for a platform that gives nothing else: there an exact name or alias is the same person."""
    known = f"""SELECT c.id, c.name, c.blocked,
                    (SELECT {person_json("p")} FROM people p WHERE p.id = a.user_id AND NOT disabled) AS paired
                FROM channel_accounts a JOIN customers c ON c.id = a.customer_id
                WHERE a.channel_id = %(channel_id)s AND a.key = %(key)s"""
    if not (row := db.row(known, channel_id=channel.id, key=line.account)):
        _add_account(db, channel, line, by_name)
        (row,) = db.rows(known, channel_id=channel.id, key=line.account)
    return Speaker(row["id"], line.name or row["name"], row["blocked"], row["paired"] and Person.of(row["paired"]))


def _add_account(db: Db, channel: Channel, line: Line, by_name: bool) -> None:
    db.run(
        """WITH named AS (SELECT id FROM customers WHERE %(by_name)s AND set_id = %(set_id)s
                          AND (name = %(name)s OR %(name)s = ANY(aliases)) ORDER BY id LIMIT 1),
           made AS (INSERT INTO customers (id, set_id, name) SELECT %(id)s, %(set_id)s, %(name)s
                    WHERE NOT EXISTS (TABLE named) RETURNING id)
           INSERT INTO channel_accounts (channel_id, key, customer_id)
           SELECT %(channel_id)s, %(key)s, id FROM (TABLE named UNION ALL TABLE made) one ON CONFLICT DO NOTHING""",
        channel_id=channel.id,
        key=line.account,
        id=new_id(),
        set_id=channel.customer_set_id,
        name=line.name or line.account,
        by_name=by_name,
    )


def accounts_of(db: Db, customer_id: str) -> list[str]:
    return db.values("SELECT key FROM channel_accounts WHERE customer_id = %(id)s", id=customer_id)


def delete_unpaired_accounts(db: Db, channel_id: str) -> None:
    db.run("DELETE FROM channel_accounts WHERE channel_id = %(id)s AND user_id IS NULL", id=channel_id)


def take_name(db: Db, room_id: str, customer_id: str, name: str) -> bool:
    """False if somebody else has had it in that room."""
    taken = db.run(
        """INSERT INTO room_names AS n VALUES (%(room_id)s, %(name)s, %(customer_id)s, %(now)s)
           ON CONFLICT (room_id, name) DO UPDATE SET used_at = excluded.used_at
           WHERE n.customer_id = excluded.customer_id""",
        room_id=room_id,
        customer_id=customer_id,
        name=name,
        now=clock.now(),
    )
    return taken > 0


def names_in_room(db: Db, channel_id: str, room_id: str, accounts: Collection[str]) -> dict[str, str]:
    """By account, the name that each last spoke under."""
    rows = db.rows(
        """SELECT a.key, n.name FROM channel_accounts a JOIN room_names n USING (customer_id)
           WHERE a.channel_id = %(channel_id)s AND a.key = ANY(%(accounts)s) AND n.room_id = %(room_id)s
           ORDER BY n.used_at""",
        channel_id=channel_id,
        room_id=room_id,
        accounts=list(accounts),
    )
    return {row["key"]: row["name"] for row in rows}


def sets(db: Db, household_id: str) -> list[CustomerSet]:
    rows = db.rows("SELECT * FROM customer_sets WHERE household_id = %(id)s ORDER BY id", id=household_id)
    return [CustomerSet(**row) for row in rows]


def add_set(db: Db, household_id: str, name: str) -> str:
    sql = "INSERT INTO customer_sets VALUES (%(id)s, %(household_id)s, %(name)s)"
    db.run(sql, id=(set_id := new_id()), household_id=household_id, name=name)
    return set_id


def delete_set_if_unused(db: Db, set_id: str) -> None:
    sql = "DELETE FROM customer_sets WHERE id = %(id)s AND id NOT IN (SELECT customer_set_id FROM channels)"
    db.run(sql, id=set_id)


def customers(db: Db, customer_ids: Collection[str]) -> list[Customer]:
    rows = db.rows("SELECT * FROM customers WHERE id = ANY(%(ids)s::uuid[])", ids=list(customer_ids))
    return [Customer(**row) for row in rows]


def customer(db: Db, customer_id: str) -> Customer | None:
    return next(iter(customers(db, [customer_id])), None)


def search_customers(db: Db, set_ids: Sequence[str], query: str, after: str | None, limit: int) -> list[Customer]:
    rows = db.rows(
        """SELECT * FROM customers WHERE set_id = ANY(%(set_ids)s::uuid[]) AND coalesce(id > %(after)s, true)
             AND strpos(lower(name || ' ' || array_to_string(aliases, ' ')), lower(%(query)s)) > 0
           ORDER BY id LIMIT %(limit)s""",
        set_ids=list(set_ids),
        query=query,
        after=after,
        limit=limit,
    )
    return [Customer(**row) for row in rows]


def change_customer(db: Db, customer_id: str, change: CustomerChange) -> None:
    changes = change.model_dump(exclude_none=True)
    db.run(f"UPDATE customers SET {assignments(changes)} WHERE id = %(id)s", id=customer_id, **changes)


def merge_customers(db: Db, kept_id: str, other_id: str) -> None:
    """A block on either stands."""
    db.run(
        """WITH accounts AS (UPDATE channel_accounts SET customer_id = %(kept)s WHERE customer_id = %(other)s),
           names AS (UPDATE room_names SET customer_id = %(kept)s WHERE customer_id = %(other)s)
           UPDATE customers kept SET blocked = kept.blocked OR other.blocked,
               profile = trim(kept.profile || E'\\n' || other.profile, E'\\n'),
               aliases = ARRAY(SELECT DISTINCT alias FROM unnest(kept.aliases || other.aliases || other.name) alias
                               WHERE alias <> kept.name)
           FROM customers other WHERE kept.id = %(kept)s AND other.id = %(other)s""",
        kept=kept_id,
        other=other_id,
    )
    delete_customer(db, other_id)


def delete_customer(db: Db, customer_id: str) -> None:
    db.run("DELETE FROM customers WHERE id = %(id)s", id=customer_id)


def replace_code(db: Db, holder: CodeHolder, code_hash: str, expires_at: datetime) -> None:
    db.run(
        """WITH earlier AS (DELETE FROM channel_pairings WHERE user_id = %(user_id)s OR customer_id = %(customer_id)s)
           INSERT INTO channel_pairings (code_hash, user_id, customer_id, channel_id, issued_by, expires_at)
           VALUES (%(hash)s, %(user_id)s, %(customer_id)s, %(channel_id)s, %(issued_by)s, %(expires_at)s)""",
        **vars(holder),
        hash=code_hash,
        expires_at=expires_at,
    )


def holder_of_code(db: Db, code_hash: str) -> CodeHolder | None:
    sql = """SELECT user_id, customer_id, channel_id, issued_by FROM channel_pairings
             WHERE code_hash = %(hash)s AND expires_at > %(now)s"""
    row = db.row(sql, hash=code_hash, now=clock.now())
    return CodeHolder(**row) if row else None


def delete_code(db: Db, code_hash: str) -> None:
    db.run("DELETE FROM channel_pairings WHERE code_hash = %(hash)s", hash=code_hash)


def delete_codes_of(db: Db, user_id: str) -> None:
    db.run("DELETE FROM channel_pairings WHERE user_id = %(id)s", id=user_id)


def use_code(db: Db, code_hash: str, channel: Channel, customer_id: str) -> CodeHolder | None:
    """A code works only within its own household, or for another customer of its own set."""
    row = db.row(
        """DELETE FROM channel_pairings WHERE code_hash = %(hash)s AND expires_at > %(now)s
             AND coalesce(channel_id = %(channel_id)s, true)
             AND (user_id IN (SELECT id FROM people WHERE household_id = %(household_id)s)
                  OR customer_id IN (SELECT id FROM customers WHERE set_id = %(set_id)s AND id <> %(customer_id)s))
           RETURNING user_id, customer_id, channel_id, issued_by""",
        channel_id=channel.id,
        hash=code_hash,
        now=clock.now(),
        household_id=channel.owner.household_id,
        set_id=channel.customer_set_id,
        customer_id=customer_id,
    )
    return CodeHolder(**row) if row else None


def pair(db: Db, user_id: str, channel_id: str, account: str) -> None:
    sql = "UPDATE channel_accounts SET user_id = %(user_id)s WHERE channel_id = %(channel_id)s AND key = %(key)s"
    db.run(sql, user_id=user_id, channel_id=channel_id, key=account)


def unpair(db: Db, user_id: str, channel_id: str, but: str = "") -> bool:
    """The rooms of their own chats go too. The conversations stay theirs. `but` is an account that stays paired."""
    sql = """WITH own_rooms AS (DELETE FROM rooms WHERE user_id = %(user_id)s AND channel_id = %(channel_id)s
                                  AND key <> 'private:' || %(but)s)
             UPDATE channel_accounts SET user_id = NULL
             WHERE user_id = %(user_id)s AND channel_id = %(channel_id)s AND key <> %(but)s"""
    return db.run(sql, user_id=user_id, channel_id=channel_id, but=but) > 0


def paired_keys(db: Db, user_id: str, channel_id: str) -> list[str]:
    sql = "SELECT key FROM channel_accounts WHERE user_id = %(user_id)s AND channel_id = %(channel_id)s"
    return db.values(sql, user_id=user_id, channel_id=channel_id)


def add_former(db: Db, user_id: str, account_hash: str) -> None:
    sql = "INSERT INTO channel_former_accounts VALUES (%(id)s, %(hash)s) ON CONFLICT DO NOTHING"
    db.run(sql, id=user_id, hash=account_hash)


def former(db: Db, user_id: str) -> list[str]:
    return db.values("SELECT account_hash FROM channel_former_accounts WHERE user_id = %(id)s", id=user_id)


def delete_former(db: Db, user_id: str) -> None:
    db.run("DELETE FROM channel_former_accounts WHERE user_id = %(id)s", id=user_id)


def delete_customers_of(db: Db, user_id: str, channel_id: str) -> None:
    sql = """DELETE FROM customers WHERE id IN (SELECT customer_id FROM channel_accounts
                                               WHERE user_id = %(user_id)s AND channel_id = %(channel_id)s)"""
    db.run(sql, user_id=user_id, channel_id=channel_id)


def paired_ids(db: Db, channel_id: str) -> list[str]:
    sql = "SELECT DISTINCT user_id FROM channel_accounts WHERE channel_id = %(id)s AND user_id IS NOT NULL"
    return db.values(sql, id=channel_id)


def paired_accounts(db: Db, user_ids: Collection[str]) -> list[PairedAccount]:
    rows = db.rows(
        """SELECT a.user_id, a.channel_id, ch.options ->> 'name' AS channel_name, c.name FROM channel_accounts a
           JOIN channels ch ON ch.id = a.channel_id JOIN customers c ON c.id = a.customer_id
           WHERE a.user_id = ANY(%(ids)s::uuid[]) ORDER BY a.user_id, a.channel_id, a.key""",
        ids=list(user_ids),
    )
    return [PairedAccount(**row) for row in rows]
