"""Devices, their history, and links to Home Assistant."""

from banyan.migrations import run_sql

revision = "0013"
down_revision = "0012"

SQL = """
CREATE TABLE homes (
    household_id uuid PRIMARY KEY REFERENCES households ON DELETE CASCADE,
    layout uuid NOT NULL,
    watchers text[] NOT NULL DEFAULT '{}',
    link text CHECK (link IN ('direct', 'bridge')),
    url text,
    sealed_token text,
    trusted boolean NOT NULL DEFAULT false,
    bridge_id uuid UNIQUE REFERENCES sign_ins ON DELETE SET NULL,
    live boolean NOT NULL DEFAULT false,
    problem text
);

CREATE TABLE devices (
    household_id uuid NOT NULL REFERENCES households ON DELETE CASCADE,
    source text NOT NULL CHECK (source IN ('simulated', 'assistant')),
    id text NOT NULL,
    place integer NOT NULL,
    spec jsonb NOT NULL,
    state jsonb NOT NULL,
    available boolean NOT NULL,
    claim jsonb,
    claimed_until timestamptz,
    PRIMARY KEY (household_id, source, id)
);

CREATE TABLE device_changes (
    id uuid PRIMARY KEY,
    household_id uuid NOT NULL REFERENCES households ON DELETE CASCADE,
    device text NOT NULL,
    name text NOT NULL,
    field text NOT NULL,
    old jsonb,
    value jsonb NOT NULL,
    cause jsonb NOT NULL,
    user_id uuid REFERENCES users ON DELETE SET NULL,
    at timestamptz NOT NULL
);
CREATE INDEX device_changes_device ON device_changes (household_id, device, id);
CREATE INDEX device_changes_settings ON device_changes (household_id, id)
    WHERE field NOT IN ('value', 'unit', 'battery', 'current_temperature');
CREATE INDEX device_changes_cause ON device_changes ((cause ->> 'id')) WHERE cause ->> 'id' IS NOT NULL;

CREATE TABLE home_dialogs (
    message_id uuid PRIMARY KEY REFERENCES messages ON DELETE CASCADE,
    dialog jsonb NOT NULL,
    at timestamptz NOT NULL
);

-- A row lives only for the seconds in which a command waits for the bridge's answer.
CREATE UNLOGGED TABLE bridge_commands (
    id uuid PRIMARY KEY,
    household_id uuid NOT NULL REFERENCES households ON DELETE CASCADE,
    answer jsonb
);
"""


def upgrade() -> None:
    run_sql(SQL)
