"""Channels, their rooms, and the people met there."""

from banyan.migrations import run_sql

revision = "0025"
down_revision = "0024"

SQL = """
CREATE TABLE customer_sets (
    id uuid PRIMARY KEY,
    household_id uuid NOT NULL REFERENCES households ON DELETE CASCADE,
    name text NOT NULL
);

CREATE TABLE channels (
    id uuid PRIMARY KEY,
    household_id uuid NOT NULL REFERENCES households ON DELETE CASCADE,
    owner_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    customer_set_id uuid NOT NULL REFERENCES customer_sets ON DELETE CASCADE,
    kind text NOT NULL,
    options jsonb NOT NULL,
    sealed_credentials text NOT NULL,
    address_version integer NOT NULL DEFAULT 1,
    account_id text NOT NULL DEFAULT '',
    account_name text NOT NULL DEFAULT '',
    connection_id text,
    connected_at timestamptz
);
CREATE INDEX channels_household ON channels (household_id);

CREATE TABLE customers (
    id uuid PRIMARY KEY,
    set_id uuid NOT NULL REFERENCES customer_sets ON DELETE CASCADE,
    name text NOT NULL,
    aliases text[] NOT NULL DEFAULT '{}',
    profile text NOT NULL DEFAULT '',
    blocked boolean NOT NULL DEFAULT false
);
CREATE INDEX customers_set ON customers (set_id, id);

CREATE TABLE channel_accounts (
    channel_id uuid NOT NULL REFERENCES channels ON DELETE CASCADE,
    key text NOT NULL,
    customer_id uuid NOT NULL REFERENCES customers ON DELETE CASCADE,
    -- Set only by a pairing code. It is the one thing that gives an account authority.
    user_id uuid REFERENCES users ON DELETE CASCADE,
    PRIMARY KEY (channel_id, key)
);
CREATE INDEX channel_accounts_customer ON channel_accounts (customer_id);

CREATE TABLE channel_pairings (
    code_hash text PRIMARY KEY,
    user_id uuid REFERENCES users ON DELETE CASCADE,
    customer_id uuid REFERENCES customers ON DELETE CASCADE,
    expires_at timestamptz NOT NULL
);

CREATE TABLE rooms (
    id uuid PRIMARY KEY,
    channel_id uuid NOT NULL REFERENCES channels ON DELETE CASCADE,
    key text NOT NULL,
    type text NOT NULL,
    title text NOT NULL,
    session_id uuid REFERENCES sessions ON DELETE SET NULL,
    -- Set for a paired person's own chat, which staff never see.
    user_id uuid REFERENCES users ON DELETE CASCADE,
    strategy text,
    manners jsonb NOT NULL DEFAULT '{}',
    last_window text[],
    last_reason text NOT NULL DEFAULT '',
    needs_staff boolean NOT NULL DEFAULT false,
    paused_until timestamptz,
    noticed_at timestamptz,
    next_send_at timestamptz,
    digested_through integer NOT NULL DEFAULT 0,
    updated_at timestamptz NOT NULL,
    UNIQUE (channel_id, key)
);
CREATE INDEX rooms_session ON rooms (session_id);

CREATE TABLE customer_facts (
    id uuid PRIMARY KEY,
    customer_id uuid NOT NULL REFERENCES customers ON DELETE CASCADE,
    -- Where it was heard; null if staff wrote it.
    room_id uuid REFERENCES rooms ON DELETE CASCADE,
    text text NOT NULL,
    created_at timestamptz NOT NULL,
    UNIQUE (customer_id, text)
);
CREATE INDEX customer_facts_room ON customer_facts (room_id);

CREATE TABLE room_slang (
    id uuid PRIMARY KEY,
    room_id uuid NOT NULL REFERENCES rooms ON DELETE CASCADE,
    kind text NOT NULL,
    term text NOT NULL,
    meaning text NOT NULL,
    sightings integer NOT NULL DEFAULT 1,
    status text NOT NULL DEFAULT 'new',
    UNIQUE (room_id, term)
);

CREATE TABLE channel_events (
    channel_id uuid NOT NULL REFERENCES channels ON DELETE CASCADE,
    key text NOT NULL,
    at timestamptz NOT NULL,
    PRIMARY KEY (channel_id, key)
);

CREATE TABLE channel_bursts (
    room_id uuid NOT NULL REFERENCES rooms ON DELETE CASCADE,
    customer_id uuid NOT NULL REFERENCES customers ON DELETE CASCADE,
    lines text[] NOT NULL,
    origin jsonb NOT NULL,
    optional boolean NOT NULL,
    opened_at timestamptz NOT NULL,
    PRIMARY KEY (room_id, customer_id)
);

CREATE TABLE channel_outbox (
    id uuid PRIMARY KEY,
    channel_id uuid NOT NULL REFERENCES channels ON DELETE CASCADE,
    room_id uuid REFERENCES rooms ON DELETE CASCADE,
    kind text NOT NULL,
    text text NOT NULL,
    origin jsonb,
    urgent boolean NOT NULL DEFAULT false,
    state text NOT NULL,
    error text,
    draft_position integer,
    created_at timestamptz NOT NULL
);
CREATE INDEX channel_outbox_room ON channel_outbox (room_id, state, id);
"""


def upgrade() -> None:
    run_sql(SQL)
