"""Reminders."""

from banyan.migrations import run_sql

revision = "0015"
down_revision = "0014"

SQL = """
CREATE TABLE reminders (
    id uuid PRIMARY KEY,
    user_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    -- A parent's medication reminder outlives the account of whoever set it.
    set_by uuid REFERENCES users ON DELETE SET NULL,
    kind text NOT NULL CHECK (kind IN ('reminder', 'timer', 'alarm', 'action', 'check_in')),
    text text NOT NULL,
    due_at timestamptz NOT NULL,
    status text NOT NULL CHECK (status IN ('scheduled', 'paused', 'delivered', 'done', 'cancelled')),
    repeat jsonb,
    care jsonb,
    actions jsonb NOT NULL,
    session_id uuid,
    manner text NOT NULL,
    updated_at timestamptz NOT NULL
);
CREATE INDEX reminders_due ON reminders (due_at) WHERE status = 'scheduled';
CREATE INDEX reminders_user ON reminders (user_id, due_at);
CREATE INDEX reminders_set_by ON reminders (set_by);
CREATE UNIQUE INDEX reminders_check_in ON reminders (user_id)
    WHERE kind = 'check_in' AND status IN ('scheduled', 'paused');

CREATE TABLE reminder_occurrences (
    id uuid PRIMARY KEY,
    reminder_id uuid NOT NULL REFERENCES reminders ON DELETE CASCADE,
    user_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    due_at timestamptz NOT NULL,
    fired_at timestamptz,
    status text NOT NULL CHECK (status IN ('delivered', 'waiting', 'done', 'missed', 'cancelled')),
    done_at timestamptz,
    -- When it is next repeated, or the next contact told.
    next_at timestamptz,
    step integer NOT NULL DEFAULT 0,
    snoozed boolean NOT NULL DEFAULT false,
    told jsonb NOT NULL DEFAULT '[]'
);
CREATE INDEX reminder_occurrences_reminder ON reminder_occurrences (reminder_id, due_at);
CREATE INDEX reminder_occurrences_user ON reminder_occurrences (user_id, id);
CREATE INDEX reminder_occurrences_next ON reminder_occurrences (next_at) WHERE next_at IS NOT NULL;

CREATE TABLE reminder_feeds (
    id uuid NOT NULL UNIQUE,
    user_id uuid PRIMARY KEY REFERENCES users ON DELETE CASCADE
);
"""


def upgrade() -> None:
    run_sql(SQL)
