from datetime import datetime, timedelta

from banyan.features.operations.models import Activity, DayFigures, JobEntry, TableSize
from banyan.kernel import clock
from banyan.kernel.db import Db, Row
from banyan.kernel.ids import first_id_at
from banyan.kernel.person import Person

_TURN_FIGURES = """count(*) AS turns, count(*) FILTER (WHERE status = 'failed') AS failed,
    percentile_cont(0.5) WITHIN GROUP (ORDER BY ttft_ms) FILTER (WHERE status <> 'failed') AS median_first_text_ms,
    percentile_cont(0.95) WITHIN GROUP (ORDER BY ttft_ms) FILTER (WHERE status <> 'failed') AS p95_first_text_ms"""


def activity(db: Db) -> Activity:
    rows = db.rows(
        """SELECT c.*, j.*, (SELECT count(*) FROM turns WHERE status = 'open') AS open_turns
           FROM (SELECT count(*) AS connections, count(DISTINCT user_id) AS people_online FROM connections) c,
                (SELECT count(*) FILTER (WHERE NOT dead) AS waiting_jobs, count(*) FILTER (WHERE dead) AS dead_jobs,
                        greatest(extract(epoch FROM %(now)s - min(ready_at) FILTER (WHERE NOT dead)), 0) AS overdue_s
                 FROM jobs) j""",
        now=clock.now(),
    )
    return Activity(**rows[0])


def turns_since(db: Db, since: datetime) -> Row:
    return db.rows(f"SELECT {_TURN_FIGURES} FROM turns WHERE id >= %(first)s", first=first_id_at(since))[0]


def latest_outcomes(db: Db) -> list[str]:
    """Of the last few model calls for replies, newest first."""
    rows = db.rows("SELECT calls FROM traces ORDER BY id DESC LIMIT 10")
    calls = (call for row in rows for call in reversed(row["calls"]) if call["purpose"] == "chat")
    return [call["outcome"] for call in calls if call["outcome"] != "cancelled"]


def by_day(db: Db, viewer: Person, days: int) -> list[DayFigures]:
    today = viewer.now().replace(hour=0, minute=0, second=0, microsecond=0)
    since = today - timedelta(days - 1)
    rows = db.rows(
        f"""SELECT day, coalesce(turns, 0) AS turns, coalesce(failed, 0) AS failed, median_first_text_ms,
                   p95_first_text_ms, coalesce(tokens, 0) AS tokens, coalesce(cost, 0) AS cost
            FROM (SELECT %(since)s + n AS day FROM generate_series(0, %(days)s - 1) n) days
            LEFT JOIN (SELECT (created_at AT TIME ZONE %(zone)s)::date AS day, {_TURN_FIGURES} FROM turns
                       WHERE id >= %(first)s GROUP BY 1) t USING (day)
            LEFT JOIN (SELECT day, sum(tokens) AS tokens, sum(cost) AS cost FROM model_usage
                       WHERE day >= %(since)s GROUP BY day) u USING (day)
            ORDER BY day""",
        since=since.date(),
        days=days,
        zone=viewer.timezone,
        first=first_id_at(since),
    )
    return [DayFigures(**row) for row in rows]


def jobs(db: Db, dead: bool, before: str | None, limit: int) -> list[JobEntry]:
    rows = db.rows(
        """SELECT id, kind, run_at, attempts, dead, error, coalesce(leased_until > %(now)s, false) AS running FROM jobs
           WHERE dead = %(dead)s AND coalesce(id < %(before)s, true) ORDER BY id DESC LIMIT %(limit)s""",
        now=clock.now(),
        dead=dead,
        before=before,
        limit=limit,
    )
    return [JobEntry(**row) for row in rows]


def table_sizes(db: Db) -> list[TableSize]:
    rows = db.rows(
        """SELECT relname AS name, n_live_tup AS rows, pg_total_relation_size(relid) AS bytes
           FROM pg_stat_user_tables ORDER BY bytes DESC, name"""
    )
    return [TableSize(**row) for row in rows]
