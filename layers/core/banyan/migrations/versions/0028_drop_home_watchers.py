"""Drop_home_watchers."""

from banyan.migrations import run_sql

revision = "0028"
down_revision = "0027"

SQL = """
SELECT;
"""


def upgrade() -> None:
    run_sql(SQL)
