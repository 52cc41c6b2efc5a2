from datetime import datetime, time, timedelta

from banyan.features.notifications.models import QuietHours
from banyan.kernel.db import Db


def get(db: Db, user_id: str) -> QuietHours:
    sql = 'SELECT quiet_start AS start, quiet_end AS "end" FROM notification_settings WHERE user_id = %(id)s'
    return QuietHours(**db.row(sql, id=user_id) or {})


def save(db: Db, user_id: str, hours: QuietHours) -> None:
    db.run(
        """INSERT INTO notification_settings (user_id, quiet_start, quiet_end) VALUES (%(id)s, %(start)s, %(end)s)
           ON CONFLICT (user_id) DO UPDATE SET quiet_start = excluded.quiet_start, quiet_end = excluded.quiet_end""",
        id=user_id,
        **hours.model_dump(),
    )


def held_until(now: datetime, start: time | None, end: time | None) -> datetime | None:
    """When the quiet hours end, if `now`, in the person's zone, is within them."""
    if start is None or end is None:
        return None
    at = now.time()
    if not (start <= at < end if start <= end else at >= start or at < end):
        return None
    return datetime.combine(now.date() + timedelta(days=at >= end), end, now.tzinfo)
