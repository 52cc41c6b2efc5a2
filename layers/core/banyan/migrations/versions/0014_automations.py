"""Automations."""

from banyan.migrations import run_sql

revision = "0014"
down_revision = "0013"

SQL = """
SELECT;
"""


def upgrade() -> None:
    run_sql(SQL)
