"""What a reminder said when it rang, once it has been reworded."""

from banyan.migrations import run_sql

revision = "0065"
down_revision = "0064"

SQL = """
ALTER TABLE reminder_occurrences ADD former_text text;
"""


def upgrade() -> None:
    run_sql(SQL)
