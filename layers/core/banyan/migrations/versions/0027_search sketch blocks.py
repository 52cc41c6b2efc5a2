"""Search sketch blocks."""

from banyan.migrations import run_sql

revision = "0027"
down_revision = "0026"

SQL = """
SELECT;
"""


def upgrade() -> None:
    run_sql(SQL)
