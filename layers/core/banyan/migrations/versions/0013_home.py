"""Home."""

from banyan.migrations import run_sql

revision = "0013"
down_revision = "0012"

SQL = """
SELECT;
"""


def upgrade() -> None:
    run_sql(SQL)
