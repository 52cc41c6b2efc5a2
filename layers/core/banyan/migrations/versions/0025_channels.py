"""Channels."""

from banyan.migrations import run_sql

revision = "0025"
down_revision = "0024"

SQL = """
SELECT;
"""


def upgrade() -> None:
    run_sql(SQL)
