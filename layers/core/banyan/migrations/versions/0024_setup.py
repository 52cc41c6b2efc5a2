"""Setup."""

from banyan.migrations import run_sql

revision = "0024"
down_revision = "0023"

SQL = """
SELECT;
"""


def upgrade() -> None:
    run_sql(SQL)
