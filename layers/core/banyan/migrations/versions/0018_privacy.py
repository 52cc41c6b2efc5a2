"""Privacy."""

from banyan.migrations import run_sql

revision = "0018"
down_revision = "0017"

SQL = """
SELECT;
"""


def upgrade() -> None:
    run_sql(SQL)
