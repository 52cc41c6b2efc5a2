"""A waiting line keeps what safety read in it."""

from banyan.migrations import run_sql

revision = "0057"
down_revision = "0056"

SQL = "ALTER TABLE channel_bursts ADD reading jsonb"


def upgrade() -> None:
    run_sql(SQL)
