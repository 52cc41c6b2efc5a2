"""Safety."""

from banyan.migrations import run_sql

revision = "0009"
down_revision = "0008"

SQL = """
SELECT;
"""


def upgrade() -> None:
    run_sql(SQL)
