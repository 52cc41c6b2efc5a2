"""Mcp."""

from banyan.migrations import run_sql

revision = "0021"
down_revision = "0020"

SQL = """
SELECT;
"""


def upgrade() -> None:
    run_sql(SQL)
