"""Each person's latest export."""

from banyan.migrations import run_sql

revision = "0018"
down_revision = "0017"

SQL = """
CREATE TABLE exports (
    user_id uuid PRIMARY KEY REFERENCES users ON DELETE CASCADE,
    id uuid NOT NULL,
    status text NOT NULL CHECK (status IN ('pending', 'ready', 'failed')),
    parts integer NOT NULL,
    created_at timestamptz NOT NULL
);
"""


def upgrade() -> None:
    run_sql(SQL)
