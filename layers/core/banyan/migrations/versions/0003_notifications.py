"""Notifications."""

from banyan.migrations import run_sql

revision = "0003"
down_revision = "0002"

SQL = """
SELECT;
"""


def upgrade() -> None:
    run_sql(SQL)
