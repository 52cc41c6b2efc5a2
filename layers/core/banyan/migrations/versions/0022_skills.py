"""Skills."""

from banyan.migrations import run_sql

revision = "0022"
down_revision = "0021"

SQL = """
CREATE TABLE skills (
    id uuid PRIMARY KEY,
    household_id uuid NOT NULL REFERENCES households ON DELETE CASCADE,
    name text NOT NULL,
    instructions text NOT NULL,
    trigger jsonb NOT NULL,
    -- The characters that have opted in.
    persona_ids text[] NOT NULL,
    enabled boolean NOT NULL
);
CREATE INDEX skills_household ON skills (household_id);
"""


def upgrade() -> None:
    run_sql(SQL)
