"""Pictures."""

from banyan.migrations import run_sql

revision = "0005"
down_revision = "0004"

SQL = """
CREATE TABLE pictures (
    id uuid PRIMARY KEY,
    user_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    sha256 text NOT NULL,
    width integer NOT NULL,
    height integer NOT NULL,
    description text,
    uploaded_at timestamptz NOT NULL,
    UNIQUE (user_id, sha256)
);
"""


def upgrade() -> None:
    run_sql(SQL)
