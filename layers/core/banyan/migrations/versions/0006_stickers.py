"""Stickers."""

from banyan.migrations import run_sql

revision = "0006"
down_revision = "0005"

SQL = """
CREATE TABLE stickers (
    id uuid PRIMARY KEY,
    household_id uuid NOT NULL REFERENCES households ON DELETE CASCADE,
    source_sha256 text NOT NULL,
    sha256 text NOT NULL,
    emotion text NOT NULL,
    caption text NOT NULL,
    uses integer NOT NULL DEFAULT 0,
    used_at timestamptz,
    banned boolean NOT NULL DEFAULT false,
    UNIQUE (household_id, sha256)
);
"""


def upgrade() -> None:
    run_sql(SQL)
