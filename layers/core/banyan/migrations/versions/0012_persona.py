"""Persona."""

from banyan.migrations import run_sql

revision = "0012"
down_revision = "0011"

SQL = """
SELECT;
"""


def upgrade() -> None:
    run_sql(SQL)
