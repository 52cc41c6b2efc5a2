"""Sandbox."""

from banyan.migrations import run_sql

revision = "0020"
down_revision = "0019"

SQL = """
CREATE TABLE sandbox_files (
    user_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    path text NOT NULL,
    content bytea NOT NULL,
    PRIMARY KEY (user_id, path)
);
"""


def upgrade() -> None:
    run_sql(SQL)
