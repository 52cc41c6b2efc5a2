"""Reminders."""

from banyan.migrations import run_sql

revision = "0015"
down_revision = "0014"

SQL = """
SELECT;
"""


def upgrade() -> None:
    run_sql(SQL)
