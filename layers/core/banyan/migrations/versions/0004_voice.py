"""Voice."""

from banyan.migrations import run_sql

revision = "0004"
down_revision = "0003"

SQL = """
SELECT;
"""


def upgrade() -> None:
    run_sql(SQL)
