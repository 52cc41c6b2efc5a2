"""Completions."""

from banyan.migrations import run_sql

revision = "0026"
down_revision = "0025"

SQL = """
SELECT;
"""


def upgrade() -> None:
    run_sql(SQL)
