"""Knowledge."""

from banyan.migrations import run_sql

revision = "0010"
down_revision = "0009"

SQL = """
SELECT;
"""


def upgrade() -> None:
    run_sql(SQL)
