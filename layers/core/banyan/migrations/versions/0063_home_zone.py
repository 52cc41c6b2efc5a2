"""The time zone that a house stands in."""

from banyan.migrations import run_sql

revision = "0063"
down_revision = "0062"

SQL = """
ALTER TABLE homes ADD timezone text;
"""


def upgrade() -> None:
    run_sql(SQL)
