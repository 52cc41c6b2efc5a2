"""Fold_traditional_terms."""

from banyan.migrations import run_sql

revision = "0029"
down_revision = "0028"

SQL = """
SELECT;
"""


def upgrade() -> None:
    run_sql(SQL)
