"""Tables."""

from banyan.migrations import run_sql

revision = "0011"
down_revision = "0010"

SQL = """
SELECT;
"""


def upgrade() -> None:
    run_sql(SQL)
