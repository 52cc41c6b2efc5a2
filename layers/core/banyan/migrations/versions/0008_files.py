"""Files."""

from banyan.migrations import run_sql

revision = "0008"
down_revision = "0007"

SQL = """
CREATE TABLE files (
    id uuid PRIMARY KEY,
    user_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    name text NOT NULL,
    content_type text NOT NULL,
    size integer NOT NULL,
    -- False until its bytes are known to have arrived.
    ready boolean NOT NULL DEFAULT false,
    -- On its way into a knowledge base or a table, and not listed.
    temporary boolean NOT NULL,
    created_at timestamptz NOT NULL
);
CREATE INDEX files_user ON files (user_id, id);
"""


def upgrade() -> None:
    run_sql(SQL)
