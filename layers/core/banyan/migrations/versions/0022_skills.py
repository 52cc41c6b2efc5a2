"""Skills."""

from banyan.migrations import run_sql

revision = "0022"
down_revision = "0021"

SQL = """
SELECT;
"""


def upgrade() -> None:
    run_sql(SQL)
