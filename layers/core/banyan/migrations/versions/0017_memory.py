"""Facts, episodes, and what is kept about forgetting and importing."""

from banyan.migrations import run_sql

revision = "0017"
down_revision = "0016"

SQL = """
-- How far into a conversation each kind of work has come, by position.
CREATE TABLE memory_progress (
    session_id uuid PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    indexed integer NOT NULL DEFAULT 0,
    archived integer NOT NULL DEFAULT 0,
    extracted integer NOT NULL DEFAULT 0,
    failures integer NOT NULL DEFAULT 0,
    compact_from integer NOT NULL DEFAULT 0,
    revision integer NOT NULL DEFAULT 0,
    fingerprint text
);
CREATE INDEX memory_progress_fingerprint ON memory_progress (fingerprint) WHERE fingerprint IS NOT NULL;

CREATE TABLE memory_set_aside (
    id uuid PRIMARY KEY,
    session_id uuid NOT NULL REFERENCES sessions ON DELETE CASCADE,
    first_position integer NOT NULL,
    last_position integer NOT NULL,
    reason text NOT NULL,
    at timestamptz NOT NULL
);
CREATE INDEX memory_set_aside_session ON memory_set_aside (session_id);

CREATE TABLE forgotten_messages (
    message_id uuid PRIMARY KEY REFERENCES messages ON DELETE CASCADE,
    session_id uuid NOT NULL,
    position integer NOT NULL
);
CREATE INDEX forgotten_messages_position ON forgotten_messages (session_id, position);

CREATE TABLE corrected_messages (
    message_id uuid PRIMARY KEY REFERENCES messages ON DELETE CASCADE
);

CREATE TABLE memory_passes (
    id uuid PRIMARY KEY,
    user_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    at timestamptz NOT NULL,
    undone boolean NOT NULL DEFAULT false
);
CREATE INDEX memory_passes_user ON memory_passes (user_id, id);

CREATE TABLE facts (
    id uuid PRIMARY KEY,
    user_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    text text NOT NULL,
    kind text NOT NULL,
    slot text,
    importance double precision NOT NULL,
    origin text NOT NULL CHECK (origin IN ('person', 'model')),
    status text NOT NULL DEFAULT 'active' CHECK (status IN ('active', 'superseded', 'corrected', 'merged')),
    replaced_by uuid REFERENCES facts ON DELETE SET NULL,
    pinned boolean NOT NULL,
    -- Entered or edited outside any conversation, so deleting conversations leaves it.
    entered boolean NOT NULL,
    in_profile boolean NOT NULL GENERATED ALWAYS AS (status = 'active' AND (pinned OR kind IN ('health', 'identity')
        OR (importance >= 0.8 AND kind IN ('date', 'relationship', 'preference')))) STORED,
    half_life_days double precision,
    strength double precision NOT NULL DEFAULT 1,
    uses integer NOT NULL DEFAULT 0,
    made_by_pass uuid,
    retired_by_pass uuid,
    said_at timestamptz NOT NULL,
    touched_at timestamptz NOT NULL
);
CREATE INDEX facts_user ON facts (user_id, id);
CREATE INDEX facts_profile ON facts (user_id) WHERE in_profile;
CREATE INDEX facts_slot ON facts (user_id, slot) WHERE slot IS NOT NULL;
CREATE INDEX facts_replaced ON facts (replaced_by) WHERE replaced_by IS NOT NULL;
CREATE INDEX facts_made ON facts (made_by_pass) WHERE made_by_pass IS NOT NULL;

CREATE TABLE fact_sources (
    fact_id uuid NOT NULL REFERENCES facts ON DELETE CASCADE,
    message_id uuid NOT NULL REFERENCES messages ON DELETE CASCADE,
    PRIMARY KEY (fact_id, message_id)
);
CREATE INDEX fact_sources_message ON fact_sources (message_id);

-- Each link is stored in both directions.
CREATE TABLE fact_links (
    fact_id uuid NOT NULL REFERENCES facts ON DELETE CASCADE,
    other_id uuid NOT NULL REFERENCES facts ON DELETE CASCADE,
    strength double precision NOT NULL,
    touched_at timestamptz NOT NULL,
    PRIMARY KEY (fact_id, other_id)
);
CREATE INDEX fact_links_other ON fact_links (other_id);

CREATE TABLE episodes (
    id uuid PRIMARY KEY,
    user_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    session_id uuid NOT NULL REFERENCES sessions ON DELETE CASCADE,
    first_position integer NOT NULL,
    last_position integer NOT NULL,
    text text NOT NULL DEFAULT '',
    at timestamptz NOT NULL,
    UNIQUE (session_id, first_position)
);
CREATE INDEX episodes_user ON episodes (user_id, at, id);

CREATE TABLE memory_imports (
    id uuid PRIMARY KEY,
    user_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    file_id uuid NOT NULL,
    name text NOT NULL,
    learn boolean NOT NULL,
    status text NOT NULL DEFAULT 'running' CHECK (status IN ('running', 'done', 'failed')),
    total integer,
    done integer NOT NULL DEFAULT 0,
    messages integer NOT NULL DEFAULT 0,
    facts integer NOT NULL DEFAULT 0,
    skipped integer NOT NULL DEFAULT 0,
    error text,
    created_at timestamptz NOT NULL
);
CREATE INDEX memory_imports_user ON memory_imports (user_id, id);

-- What was said in a pause is never remembered. One that has not ended is the view below.
CREATE TABLE memory_pauses (
    user_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    began timestamptz NOT NULL,
    ended timestamptz,
    UNIQUE NULLS NOT DISTINCT (user_id, ended)
);
CREATE VIEW memory_paused AS SELECT user_id FROM memory_pauses WHERE ended IS NULL;
"""


def upgrade() -> None:
    run_sql(SQL)
