"""Voice."""

from banyan.migrations import run_sql

revision = "0004"
down_revision = "0003"

SQL = """
CREATE TABLE household_voices (
    household_id uuid PRIMARY KEY REFERENCES households ON DELETE CASCADE,
    settings jsonb NOT NULL
);

CREATE TABLE speech_cache (
    user_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    hash text NOT NULL,
    audio bytea NOT NULL,
    created_at timestamptz NOT NULL,
    PRIMARY KEY (user_id, hash)
);

CREATE TABLE transcriptions (
    id uuid PRIMARY KEY,
    user_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    file_id uuid NOT NULL,
    language text NOT NULL,
    status text NOT NULL DEFAULT 'pending' CHECK (status IN ('pending', 'ready', 'failed')),
    text text NOT NULL DEFAULT '',
    error text,
    created_at timestamptz NOT NULL
);
CREATE INDEX transcriptions_user ON transcriptions (user_id);
"""


def upgrade() -> None:
    run_sql(SQL)
