"""Workflows."""

from banyan.migrations import run_sql

revision = "0023"
down_revision = "0022"

SQL = """
CREATE TABLE workflows (
    id uuid PRIMARY KEY,
    household_id uuid NOT NULL REFERENCES households ON DELETE CASCADE,
    -- Who last saved it. It runs with their grants, and not at all once they are gone.
    author_id uuid REFERENCES users ON DELETE SET NULL,
    name text NOT NULL,
    description text NOT NULL,
    inputs json NOT NULL,
    graph json NOT NULL,
    enabled boolean NOT NULL,
    as_tool boolean NOT NULL,
    updated_at timestamptz NOT NULL
);
CREATE INDEX workflows_household ON workflows (household_id);

CREATE TABLE workflow_runs (
    id uuid PRIMARY KEY,
    workflow_id uuid NOT NULL REFERENCES workflows ON DELETE CASCADE,
    -- Whose request it is, and so whose text it may hold.
    user_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    author_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    key text,
    cause jsonb NOT NULL,
    -- As it was at the start, so that editing the workflow does not disturb a run.
    graph json NOT NULL,
    input json NOT NULL,
    caller json NOT NULL,
    status text NOT NULL DEFAULT 'running' CHECK (status IN ('running', 'succeeded', 'failed', 'cancelled')),
    output json,
    error text,
    started_at timestamptz NOT NULL,
    ended_at timestamptz,
    UNIQUE (workflow_id, key)
);
CREATE INDEX workflow_runs_listed ON workflow_runs (workflow_id, id);

CREATE TABLE workflow_steps (
    run_id uuid NOT NULL REFERENCES workflow_runs ON DELETE CASCADE,
    number integer NOT NULL,
    node text NOT NULL,
    outlet text NOT NULL,
    input json,
    output json,
    duration_ms real NOT NULL,
    PRIMARY KEY (run_id, number)
);
"""


def upgrade() -> None:
    run_sql(SQL)
