"""Characters, their versions, and their life with each person."""

from banyan.migrations import run_sql

revision = "0012"
down_revision = "0011"

SQL = """
-- A shipped character has the same id in every household, and a row only once that household has changed it.
CREATE TABLE personas (
    household_id uuid NOT NULL REFERENCES households ON DELETE CASCADE,
    id uuid NOT NULL,
    version integer NOT NULL DEFAULT 0,
    model_id text,
    portrait bytea,
    portrait_id uuid,
    created_by uuid REFERENCES users ON DELETE SET NULL,
    PRIMARY KEY (household_id, id)
);

CREATE TABLE persona_versions (
    household_id uuid NOT NULL,
    persona_id uuid NOT NULL,
    number integer NOT NULL,
    -- Both are null for a return to the shipped text. `look` repeats the few fields that a list shows.
    definition json,
    look jsonb,
    cause text NOT NULL,
    author_id uuid REFERENCES users ON DELETE SET NULL,
    created_at timestamptz NOT NULL,
    PRIMARY KEY (household_id, persona_id, number),
    FOREIGN KEY (household_id, persona_id) REFERENCES personas ON DELETE CASCADE
);

CREATE TABLE persona_bonds (
    user_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    persona_id uuid NOT NULL,
    mood double precision NOT NULL DEFAULT 0,
    mood_at timestamptz,
    closeness double precision NOT NULL DEFAULT 0,
    unreflected integer NOT NULL DEFAULT 0,
    reflected_at timestamptz,
    PRIMARY KEY (user_id, persona_id)
);

CREATE TABLE persona_people (
    user_id uuid PRIMARY KEY REFERENCES users ON DELETE CASCADE,
    settings jsonb NOT NULL DEFAULT '{}',
    impression text NOT NULL DEFAULT '',
    -- Rises when something is forgotten, so that a model call begun before then is not kept.
    forgettings integer NOT NULL DEFAULT 0,
    activity_token_id uuid,
    activity text,
    activity_until timestamptz
);

CREATE TABLE persona_progress (
    session_id uuid PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    position integer NOT NULL
);

CREATE TABLE persona_threads (
    id uuid PRIMARY KEY,
    user_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    session_id uuid NOT NULL REFERENCES sessions ON DELETE CASCADE,
    text text NOT NULL,
    ask_at timestamptz,
    created_at timestamptz NOT NULL
);
CREATE INDEX persona_threads_user ON persona_threads (user_id);
CREATE INDEX persona_threads_session ON persona_threads (session_id);

CREATE TABLE persona_notes (
    id uuid PRIMARY KEY,
    user_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    persona_id uuid NOT NULL,
    session_id uuid REFERENCES sessions ON DELETE CASCADE,
    kind text NOT NULL CHECK (kind IN ('conversation', 'silence', 'reflection')),
    text text NOT NULL,
    impression text,
    proposal jsonb,
    decision text CHECK (decision IN ('pending', 'approved', 'rejected')),
    created_at timestamptz NOT NULL
);
CREATE INDEX persona_notes_user ON persona_notes (user_id, id);
CREATE INDEX persona_notes_session ON persona_notes (session_id);

CREATE TABLE persona_beats (
    id uuid PRIMARY KEY,
    user_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    key text NOT NULL,
    session_id uuid REFERENCES sessions ON DELETE SET NULL,
    kind text NOT NULL,
    outcome text NOT NULL CHECK (outcome IN ('said', 'declined', 'withheld', 'failed')),
    text text NOT NULL DEFAULT '',
    at timestamptz NOT NULL,
    UNIQUE (user_id, key)
);
CREATE INDEX persona_beats_session ON persona_beats (session_id);
"""


def upgrade() -> None:
    run_sql(SQL)
