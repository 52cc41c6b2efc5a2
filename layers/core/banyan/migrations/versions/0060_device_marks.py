"""An owner's word on which devices could open the house."""

from banyan.migrations import run_sql

revision = "0060"
down_revision = "0059"

SQL = """
ALTER TABLE homes ADD marks jsonb NOT NULL DEFAULT '{}';
"""


def upgrade() -> None:
    run_sql(SQL)
