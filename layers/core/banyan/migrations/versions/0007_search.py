"""Search."""

from banyan.migrations import run_sql

revision = "0007"
down_revision = "0006"

SQL = """
SELECT;
"""


def upgrade() -> None:
    run_sql(SQL)
