"""Whether a rule watches a home is read from the rules, since a list of them outlived a deleted author."""

from banyan.migrations import run_sql

revision = "0028"
down_revision = "0027"

SQL = """
ALTER TABLE homes DROP COLUMN watchers;
"""


def upgrade() -> None:
    run_sql(SQL)
