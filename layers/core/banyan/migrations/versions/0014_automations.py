"""Automations."""

from banyan.migrations import run_sql

revision = "0014"
down_revision = "0013"

SQL = """
CREATE TABLE rules (
    id uuid PRIMARY KEY,
    household_id uuid NOT NULL REFERENCES households ON DELETE CASCADE,
    user_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    definition jsonb NOT NULL,
    enabled boolean NOT NULL DEFAULT true,
    listens_to text,
    next_at timestamptz,
    armed boolean NOT NULL DEFAULT true,
    runs integer NOT NULL DEFAULT 0,
    last_run_at timestamptz,
    hook_secret text NOT NULL
);
CREATE INDEX rules_household ON rules (household_id, listens_to);

CREATE TABLE scenes (
    id uuid PRIMARY KEY,
    household_id uuid NOT NULL REFERENCES households ON DELETE CASCADE,
    name text NOT NULL,
    actions jsonb NOT NULL,
    UNIQUE (household_id, name)
);

CREATE TABLE automation_runs (
    id uuid PRIMARY KEY,
    household_id uuid NOT NULL REFERENCES households ON DELETE CASCADE,
    user_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    -- A rule or a scene, which the log outlives.
    source_id uuid NOT NULL,
    kind text NOT NULL CHECK (kind IN ('rule', 'scene')),
    name text NOT NULL,
    why text NOT NULL,
    status text NOT NULL CHECK (status IN ('queued', 'ok', 'failed', 'skipped', 'loop', 'missed')),
    begun boolean NOT NULL DEFAULT false,
    key text,
    data jsonb NOT NULL,
    chain text[] NOT NULL,
    steps jsonb NOT NULL DEFAULT '[]',
    created_at timestamptz NOT NULL,
    UNIQUE (source_id, key)
);
CREATE INDEX automation_runs_household ON automation_runs (household_id, id);
CREATE INDEX automation_runs_source ON automation_runs (source_id, created_at);
"""


def upgrade() -> None:
    run_sql(SQL)
