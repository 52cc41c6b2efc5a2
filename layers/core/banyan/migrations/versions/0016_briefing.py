"""Briefing."""

from banyan.migrations import run_sql

revision = "0016"
down_revision = "0015"

SQL = """
SELECT;
"""


def upgrade() -> None:
    run_sql(SQL)
