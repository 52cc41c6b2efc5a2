"""Setup."""

from banyan.migrations import run_sql

revision = "0024"
down_revision = "0023"

SQL = """
-- A plan never changes once drafted, so what is approved is what was shown. A revision is a new row.
CREATE TABLE setup_plans (
    id uuid PRIMARY KEY,
    user_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    -- What the owner said: the description, then each change that they asked for.
    requests text[] NOT NULL,
    revises uuid REFERENCES setup_plans ON DELETE SET NULL,
    status text NOT NULL DEFAULT 'drafting' CHECK (status IN ('drafting', 'ready', 'failed', 'applied')),
    plan json,
    error text,
    error_code text,
    persona_id uuid,
    created_at timestamptz NOT NULL
);
CREATE INDEX setup_plans_user ON setup_plans (user_id, id);
"""


def upgrade() -> None:
    run_sql(SQL)
