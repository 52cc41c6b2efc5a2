"""Events that their source marks as private, and news that the model found to be of a break-up."""

from banyan.migrations import run_sql

revision = "0059"
down_revision = "0058"

# A calendar with no stored days is written out again by its next refresh, and is read from its text until then.
SQL = """
ALTER TABLE calendar_occurrences ADD private boolean NOT NULL DEFAULT false;
WITH marked AS (SELECT calendar_id, href FROM calendar_resources WHERE text ~* '(?n)^CLASS[;:](?!PUBLIC)'),
hidden AS (UPDATE calendar_occurrences SET private = true WHERE (calendar_id, href) IN (TABLE marked))
UPDATE calendars SET last_day = first_day - 1 WHERE id IN (SELECT calendar_id FROM marked);

ALTER TABLE facts ADD is_parting boolean NOT NULL DEFAULT false;
"""


def upgrade() -> None:
    run_sql(SQL)
