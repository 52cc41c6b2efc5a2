"""Accounts, jobs, conversations, traces and model usage."""

from banyan.migrations import run_sql

revision = "0001"
down_revision = None

SQL = """
CREATE EXTENSION IF NOT EXISTS vector;

CREATE TABLE site_settings (
    name text PRIMARY KEY,
    value jsonb NOT NULL
);

CREATE TABLE households (
    id uuid PRIMARY KEY,
    name text NOT NULL,
    created_at timestamptz NOT NULL
);

CREATE TABLE users (
    id uuid PRIMARY KEY,
    household_id uuid NOT NULL REFERENCES households ON DELETE CASCADE,
    username text NOT NULL,
    password_hash text,
    display_name text NOT NULL,
    role text NOT NULL CHECK (role IN ('owner', 'member')),
    is_admin boolean NOT NULL,
    timezone text NOT NULL,
    locale text NOT NULL,
    region text NOT NULL,
    age_band text NOT NULL CHECK (age_band IN ('child', 'teen', 'adult', 'senior')),
    disabled boolean NOT NULL DEFAULT false,
    created_at timestamptz NOT NULL
);
CREATE UNIQUE INDEX users_username ON users (lower(username));
CREATE INDEX users_household ON users (household_id);

CREATE TABLE sign_ins (
    id uuid PRIMARY KEY,
    user_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    refresh_hash text NOT NULL UNIQUE,
    device text NOT NULL,
    idle_limit interval NOT NULL,
    created_at timestamptz NOT NULL,
    used_at timestamptz NOT NULL
);
CREATE INDEX sign_ins_user ON sign_ins (user_id);

CREATE TABLE invitations (
    id uuid PRIMARY KEY,
    household_id uuid NOT NULL REFERENCES households ON DELETE CASCADE,
    invited_by uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    code_hash text NOT NULL UNIQUE,
    role text NOT NULL,
    age_band text NOT NULL,
    expires_at timestamptz NOT NULL
);

CREATE TABLE connections (
    id text PRIMARY KEY,
    user_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    sign_in_id uuid NOT NULL REFERENCES sign_ins ON DELETE CASCADE,
    -- A socket with a topic hears only that topic, and none of the person's events.
    topic text NOT NULL DEFAULT '',
    connected_at timestamptz NOT NULL
);
CREATE INDEX connections_user ON connections (user_id);

-- Unlogged, because it is written on every request and losing it only forgives a burst.
CREATE UNLOGGED TABLE rate_limits (
    key text PRIMARY KEY,
    free_at timestamptz NOT NULL
);

CREATE TABLE audit_log (
    id uuid PRIMARY KEY,
    at timestamptz NOT NULL,
    action text NOT NULL,
    actor_id uuid REFERENCES users ON DELETE SET NULL,
    subject_id uuid REFERENCES users ON DELETE CASCADE,
    address text NOT NULL,
    detail jsonb NOT NULL
);

CREATE TABLE jobs (
    id uuid PRIMARY KEY,
    kind text NOT NULL,
    key text,
    payload jsonb NOT NULL,
    user_id uuid REFERENCES users ON DELETE CASCADE,
    run_at timestamptz NOT NULL,
    leased_until timestamptz,
    ready_at timestamptz GENERATED ALWAYS AS (greatest(run_at, leased_until)) STORED,
    attempts integer NOT NULL DEFAULT 0,
    revision integer NOT NULL DEFAULT 0,
    dead boolean NOT NULL DEFAULT false,
    error text,
    UNIQUE (kind, key)
);
CREATE INDEX jobs_ready ON jobs (ready_at) WHERE NOT dead;
CREATE INDEX jobs_leased ON jobs (leased_until) WHERE leased_until IS NOT NULL;

CREATE TABLE sessions (
    id uuid PRIMARY KEY,
    user_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    title text NOT NULL,
    persona_id uuid,
    channel text NOT NULL DEFAULT 'web',
    private boolean NOT NULL DEFAULT true,
    last_position integer NOT NULL DEFAULT 0,
    summary text NOT NULL DEFAULT '',
    summary_through integer NOT NULL DEFAULT 0,
    created_at timestamptz NOT NULL,
    updated_at timestamptz NOT NULL
);
CREATE INDEX sessions_user ON sessions (user_id);

CREATE TABLE messages (
    id uuid PRIMARY KEY,
    session_id uuid NOT NULL REFERENCES sessions ON DELETE CASCADE,
    user_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    position integer NOT NULL,
    role text NOT NULL CHECK (role IN ('user', 'assistant', 'notice')),
    speaker text,
    text text NOT NULL,
    parts jsonb,
    status text NOT NULL DEFAULT 'complete' CHECK (status IN ('complete', 'stopped', 'failed')),
    turn_id uuid,
    meta jsonb NOT NULL DEFAULT '{}',
    terms tsvector NOT NULL,
    created_at timestamptz NOT NULL,
    UNIQUE (session_id, position)
);
CREATE INDEX messages_user ON messages (user_id, created_at, id);
CREATE INDEX messages_terms ON messages USING gin (terms);

CREATE TABLE turns (
    id uuid PRIMARY KEY,
    user_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    session_id uuid NOT NULL,
    message_id uuid NOT NULL REFERENCES messages ON DELETE CASCADE,
    client_id uuid NOT NULL,
    position integer NOT NULL,
    regenerates boolean NOT NULL DEFAULT false,
    reading jsonb NOT NULL,
    status text NOT NULL DEFAULT 'open' CHECK (status IN ('open', 'complete', 'stopped', 'failed')),
    attempt integer NOT NULL DEFAULT 0,
    leased_until timestamptz,
    stop_asked boolean NOT NULL DEFAULT false,
    replays_asked integer NOT NULL DEFAULT 0,
    seq integer NOT NULL DEFAULT 0,
    ttft_ms real,
    total_ms real,
    created_at timestamptz NOT NULL,
    UNIQUE (user_id, client_id)
);
CREATE INDEX turns_open ON turns (session_id, position, id) WHERE status = 'open';
CREATE INDEX turns_user ON turns (user_id, created_at);
CREATE INDEX turns_message ON turns (message_id);

CREATE TABLE traces (
    id uuid PRIMARY KEY REFERENCES turns ON DELETE CASCADE,
    user_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    spans json NOT NULL,
    calls json NOT NULL,
    -- The request bodies as they were sent, one a line, in the order of `calls`.
    prompts bytea NOT NULL,
    tokens integer NOT NULL,
    cost double precision NOT NULL,
    created_at timestamptz NOT NULL
);
CREATE INDEX traces_user ON traces (user_id, id);

CREATE TABLE model_usage (
    user_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    household_id uuid NOT NULL REFERENCES households ON DELETE CASCADE,
    day date NOT NULL,
    calls integer NOT NULL,
    tokens bigint NOT NULL,
    cost double precision NOT NULL,
    PRIMARY KEY (user_id, day)
);
CREATE INDEX model_usage_household ON model_usage (household_id, day);
"""


def upgrade() -> None:
    run_sql(SQL)
