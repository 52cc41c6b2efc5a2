"""Grants of tools, and the audit of their calls."""

from banyan.migrations import run_sql

revision = "0002"
down_revision = "0001"

SQL = """
CREATE TABLE tool_grants (
    household_id uuid NOT NULL REFERENCES households ON DELETE CASCADE,
    permission text NOT NULL,
    subject text NOT NULL CHECK (subject IN ('household', 'person', 'character', 'channel')),
    subject_id text NOT NULL,
    person_id uuid GENERATED ALWAYS AS (CASE WHEN subject = 'person' THEN subject_id::uuid END) STORED
        REFERENCES users ON DELETE CASCADE,
    allowed boolean NOT NULL,
    PRIMARY KEY (household_id, permission, subject, subject_id)
);

CREATE TABLE tool_calls (
    id uuid PRIMARY KEY,
    household_id uuid NOT NULL REFERENCES households ON DELETE CASCADE,
    user_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    session_id uuid REFERENCES sessions ON DELETE SET NULL,
    position integer,
    key text,
    tool text NOT NULL,
    arguments jsonb,
    cause jsonb NOT NULL,
    origin jsonb NOT NULL,
    status text NOT NULL CHECK (status IN ('running', 'ok', 'failed', 'awaiting', 'declined', 'expired')),
    result jsonb,
    error_code text,
    error_message text,
    question text,
    expires_at timestamptz,
    duration_ms real,
    created_at timestamptz NOT NULL,
    UNIQUE (user_id, key)
);
CREATE INDEX tool_calls_household ON tool_calls (household_id, id);
CREATE INDEX tool_calls_session ON tool_calls (session_id, position) WHERE session_id IS NOT NULL;
CREATE INDEX tool_calls_waiting ON tool_calls (user_id) WHERE status = 'awaiting';

-- The audit outlives a deleted conversation, but what was said in it does not.
CREATE FUNCTION tool_calls_forget() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.arguments := NULL; NEW.result := NULL; NEW.question := NULL; NEW.error_message := NULL;
    IF NEW.status = 'awaiting' THEN NEW.status := 'expired'; END IF;
    RETURN NEW;
END $$;
CREATE TRIGGER tool_calls_forget BEFORE UPDATE OF session_id ON tool_calls
    FOR EACH ROW WHEN (NEW.session_id IS NULL) EXECUTE FUNCTION tool_calls_forget();
"""


def upgrade() -> None:
    run_sql(SQL)
