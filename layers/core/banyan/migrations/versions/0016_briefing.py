"""Briefing."""

from banyan.migrations import run_sql

revision = "0016"
down_revision = "0015"

SQL = """
CREATE TABLE briefing_settings (
    user_id uuid PRIMARY KEY REFERENCES users ON DELETE CASCADE,
    settings jsonb NOT NULL
);

CREATE TABLE briefings (
    id uuid PRIMARY KEY,
    user_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    key text,
    content jsonb NOT NULL,
    created_at timestamptz NOT NULL,
    UNIQUE (user_id, key)
);
"""


def upgrade() -> None:
    run_sql(SQL)
