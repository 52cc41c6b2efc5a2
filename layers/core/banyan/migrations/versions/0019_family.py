"""Family."""

from banyan.migrations import run_sql

revision = "0019"
down_revision = "0018"

SQL = """
SELECT;
"""


def upgrade() -> None:
    run_sql(SQL)
