"""Files."""

from banyan.migrations import run_sql

revision = "0008"
down_revision = "0007"

SQL = """
SELECT;
"""


def upgrade() -> None:
    run_sql(SQL)
