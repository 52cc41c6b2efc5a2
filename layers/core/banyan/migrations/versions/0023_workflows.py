"""Workflows."""

from banyan.migrations import run_sql

revision = "0023"
down_revision = "0022"

SQL = """
SELECT;
"""


def upgrade() -> None:
    run_sql(SQL)
