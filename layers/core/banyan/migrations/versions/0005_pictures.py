"""Pictures."""

from banyan.migrations import run_sql

revision = "0005"
down_revision = "0004"

SQL = """
SELECT;
"""


def upgrade() -> None:
    run_sql(SQL)
