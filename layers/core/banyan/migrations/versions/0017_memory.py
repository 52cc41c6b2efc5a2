"""Memory."""

from banyan.migrations import run_sql

revision = "0017"
down_revision = "0016"

SQL = """
SELECT;
"""


def upgrade() -> None:
    run_sql(SQL)
