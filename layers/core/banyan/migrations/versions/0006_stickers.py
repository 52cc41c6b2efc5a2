"""Stickers."""

from banyan.migrations import run_sql

revision = "0006"
down_revision = "0005"

SQL = """
SELECT;
"""


def upgrade() -> None:
    run_sql(SQL)
