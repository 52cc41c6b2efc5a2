"""Sandbox."""

from banyan.migrations import run_sql

revision = "0020"
down_revision = "0019"

SQL = """
SELECT;
"""


def upgrade() -> None:
    run_sql(SQL)
