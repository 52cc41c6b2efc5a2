"""Personal API tokens."""

from banyan.migrations import run_sql

revision = "0026"
down_revision = "0025"

SQL = """
CREATE TABLE api_tokens (
    id uuid PRIMARY KEY,
    user_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    name text NOT NULL,
    token_hash text NOT NULL UNIQUE,
    created_at timestamptz NOT NULL,
    used_at timestamptz
);
"""


def upgrade() -> None:
    run_sql(SQL)
