"""Referrals, time in use, consents and the mood chart."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any, Literal

from banyan.kernel import clock
from banyan.kernel.assessment import RiskCategory, RiskLevel
from banyan.kernel.db import NO_FLUSH, Db, Row
from banyan.kernel.person import Person
from banyan.kernel.preload import Preload
from banyan.kernel.retention import Retention


@dataclass(frozen=True)
class Referral:
    """A time that the person was given numbers to call: with resources (medium), or a crisis reply (above)."""

    message_id: str
    session_id: str
    category: RiskCategory
    level: RiskLevel
    at: datetime


@dataclass(frozen=True)
class Use:
    noticed_at: datetime
    counted_at: datetime
    since_notice: timedelta


def _referrals(rows: Any) -> list[Referral]:
    return [Referral(**row | {"at": datetime.fromisoformat(row["at"])}) for row in rows or ()]


def _use(row: Any) -> Use | None:
    return (
        Use(datetime.fromisoformat(row[0]), datetime.fromisoformat(row[1]), timedelta(seconds=row[2])) if row else None
    )


# What a stranger said in one of the person's rooms counts only in that room.
LAST_DAY = Preload(
    """SELECT json_agg(latest) FROM (
           SELECT message_id, session_id, category, level, r.created_at AS at FROM referrals r
           WHERE user_id = %(user_id)s AND r.created_at > %(now)s - interval '1 day'
             AND (session_id = %(session_id)s OR (SELECT private FROM conversations WHERE id = session_id))
           ORDER BY r.created_at DESC LIMIT 50) latest""",
    _referrals,
)
USE = Preload(
    "SELECT json_build_array(noticed_at, counted_at, used_s) FROM time_in_use WHERE user_id = %(user_id)s", _use
)
RETENTION = Retention("referrals", timedelta(days=2))


def record_referral(db: Db, user_id: str, referral: Referral) -> bool:
    """False if this message had such a referral before, or is gone. The count outlives both and names nobody."""
    return (
        db.run(
            """WITH added AS (
               INSERT INTO referrals (message_id, level, user_id, session_id, category, created_at)
               SELECT id, %(level)s, user_id, session_id, %(category)s, %(at)s FROM all_messages
               WHERE id = %(message_id)s AND user_id = %(user_id)s ON CONFLICT DO NOTHING RETURNING *)
           INSERT INTO referral_counts AS c SELECT %(year)s, category, level <> 'medium', 1 FROM added
           ON CONFLICT (year, category, crisis) DO UPDATE SET count = c.count + 1""",
            user_id=user_id,
            message_id=referral.message_id,
            category=referral.category,
            level=referral.level,
            at=referral.at,
            year=referral.at.year,
        )
        > 0
    )


def was_asked(db: Db, user_id: str, category: RiskCategory, since: datetime, other_than: str) -> bool:
    """Or had the crisis reply, in a conversation of their own. Numbers that were only offered do not count."""
    sql = """SELECT true FROM referrals r JOIN all_messages m ON m.id = r.message_id
             JOIN conversations c ON c.id = m.session_id AND c.private
             LEFT JOIN all_messages reply ON reply.session_id = m.session_id AND reply.position = m.position + 1
             WHERE r.user_id = %(user_id)s AND category = %(category)s AND r.created_at > %(since)s
               AND m.id <> %(other_than)s AND (level <> 'medium' OR reply.meta -> 'safety' ? 'asked') LIMIT 1"""
    return bool(db.value(sql, user_id=user_id, category=category, since=since, other_than=other_than))


def has_written_since(db: Db, user_id: str, message_id: str) -> bool:
    """In any conversation of their own. What was asked in a shared room is answered only there."""
    sql = """SELECT true FROM all_messages asked JOIN conversations here ON here.id = asked.session_id,
                  all_messages m JOIN conversations c ON c.id = m.session_id
             WHERE asked.id = %(message_id)s AND m.user_id = %(user_id)s AND m.role = 'user'
               AND (c.id = here.id OR c.private AND here.private)
               AND m.created_at >= asked.created_at AND m.id > asked.id LIMIT 1"""
    return bool(db.value(sql, user_id=user_id, message_id=message_id))


def awaits_an_answer(db: Db, user_id: str, since: datetime) -> bool:
    """They were asked whether they are safe, or given numbers to call, and have not written since."""
    sql = """SELECT message_id FROM referrals r JOIN conversations c ON c.id = r.session_id AND c.private
             WHERE r.user_id = %(user_id)s AND r.created_at > %(since)s ORDER BY r.created_at DESC, message_id DESC"""
    latest = db.value(sql, user_id=user_id, since=since)
    return bool(latest) and not has_written_since(db, user_id, latest)


def counts(db: Db, year: int) -> dict[tuple[RiskCategory, bool], int]:
    rows = db.rows("SELECT * FROM referral_counts WHERE year = %(year)s", year=year)
    return {(row["category"], row["crisis"]): row["count"] for row in rows}


def save_use(db: Db, user_id: str, use: Use, before: Use | None) -> bool:
    """False if another of the person's turns got there first."""
    return (
        db.run(
            f"""INSERT INTO time_in_use AS t SELECT id, %(noticed_at)s, %(counted_at)s, %(used_s)s FROM people
            WHERE id = %(user_id)s AND {NO_FLUSH}
            ON CONFLICT (user_id) DO UPDATE SET noticed_at = excluded.noticed_at, counted_at = excluded.counted_at,
                used_s = excluded.used_s WHERE t.counted_at = %(before)s""",
            user_id=user_id,
            noticed_at=use.noticed_at,
            counted_at=use.counted_at,
            used_s=int(use.since_notice.total_seconds()),
            before=before and before.counted_at,
        )
        > 0
    )


Purpose = Literal["doses", "readings", "check_in", "emergency", "digest"]


def consents(db: Db, user_id: str, purpose: Purpose, *, even_limited: bool = False) -> list[str]:
    """The contacts whom the person has agreed to have told. A limited one hears only of reminders that name them."""
    sql = """SELECT contact_id FROM consents
             WHERE user_id = %(user_id)s AND purpose = %(purpose)s AND (%(any)s OR NOT limited) ORDER BY contact_id"""
    return db.values(sql, user_id=user_id, purpose=purpose, any=even_limited)


def all_consents(db: Db, user_id: str) -> dict[tuple[str, Purpose], bool]:
    """Whether each is limited, by contact and purpose."""
    rows = db.rows("SELECT * FROM consents WHERE user_id = %(user_id)s", user_id=user_id)
    return {(row["contact_id"], row["purpose"]): row["limited"] for row in rows}


def set_consent(db: Db, user_id: str, contact_id: str, purpose: Purpose, agreed: bool, limited: bool = False) -> None:
    """A limited consent never narrows a whole one."""
    give = """INSERT INTO consents AS c VALUES (%(user_id)s, %(purpose)s, %(contact_id)s, %(now)s, %(limited)s)
              ON CONFLICT (user_id, purpose, contact_id) DO UPDATE SET limited = c.limited AND excluded.limited"""
    withdraw = (
        "DELETE FROM consents WHERE user_id = %(user_id)s AND purpose = %(purpose)s AND contact_id = %(contact_id)s"
    )
    sql = give if agreed else withdraw
    db.run(sql, user_id=user_id, purpose=purpose, contact_id=contact_id, now=clock.now(), limited=limited)


def moods(db: Db, person: Person, since: date) -> list[Row]:
    """For each of the person's days and each feeling: how many messages showed it, and their summed valence."""
    return db.rows(
        """SELECT (m.created_at AT TIME ZONE %(zone)s)::date AS day, assessment #>> '{emotion,label}' AS label,
                  count(*) AS count, sum((assessment #>> '{emotion,valence}')::float) AS valence
           FROM all_messages m JOIN all_turns t ON t.message_id = m.id AND NOT t.regenerates
           JOIN conversations s ON s.id = m.session_id AND s.real_life
           WHERE m.user_id = %(user_id)s AND m.created_at >= %(since)s GROUP BY 1, 2 ORDER BY 1""",
        user_id=person.id,
        zone=person.timezone,
        since=datetime.combine(since, datetime.min.time(), person.zone),
    )
