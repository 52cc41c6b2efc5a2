"""Tools."""

from banyan.migrations import run_sql

revision = "0002"
down_revision = "0001"

SQL = """
SELECT;
"""


def upgrade() -> None:
    run_sql(SQL)
