"""Mcp."""

from banyan.migrations import run_sql

revision = "0021"
down_revision = "0020"

SQL = """
CREATE TABLE mcp_servers (
    id uuid PRIMARY KEY,
    household_id uuid NOT NULL REFERENCES households ON DELETE CASCADE,
    name text NOT NULL,
    transport text NOT NULL CHECK (transport IN ('http', 'stdio')),
    -- The host or the program, to show. The rest of the endpoint may hold a key, and is sealed.
    place text NOT NULL,
    sealed_endpoint text NOT NULL,
    enabled boolean NOT NULL DEFAULT true,
    trust_hints boolean NOT NULL DEFAULT false,
    tools json NOT NULL,
    hidden_tools text[] NOT NULL DEFAULT '{}',
    listed_at timestamptz NOT NULL,
    UNIQUE (household_id, name)
);
"""


def upgrade() -> None:
    run_sql(SQL)
