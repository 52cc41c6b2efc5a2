"""Links that pair a device."""

from banyan.migrations import run_sql

revision = "0019"
down_revision = "0018"

SQL = """
CREATE TABLE pairings (
    user_id uuid PRIMARY KEY REFERENCES users ON DELETE CASCADE,
    sign_in_id uuid NOT NULL REFERENCES sign_ins ON DELETE CASCADE,
    code_hash text NOT NULL UNIQUE,
    expires_at timestamptz NOT NULL
);
"""


def upgrade() -> None:
    run_sql(SQL)
