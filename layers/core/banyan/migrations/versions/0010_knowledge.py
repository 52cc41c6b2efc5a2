"""Knowledge."""

from banyan.migrations import run_sql

revision = "0010"
down_revision = "0009"

SQL = """
CREATE TABLE knowledge_bases (
    id uuid PRIMARY KEY,
    household_id uuid NOT NULL REFERENCES households ON DELETE CASCADE,
    name text NOT NULL,
    is_default boolean NOT NULL DEFAULT false,
    -- The characters that read it wherever they speak.
    persona_ids text[] NOT NULL DEFAULT '{}'
);
CREATE INDEX knowledge_bases_household ON knowledge_bases (household_id);
CREATE UNIQUE INDEX knowledge_bases_default ON knowledge_bases (household_id) WHERE is_default;

-- Its passages are entries of the search index, in the collection that has the base's id.
CREATE TABLE knowledge_documents (
    id uuid PRIMARY KEY,
    base_id uuid NOT NULL REFERENCES knowledge_bases ON DELETE CASCADE,
    added_by uuid REFERENCES users ON DELETE SET NULL,
    name text NOT NULL,
    url text,
    size integer NOT NULL,
    status text NOT NULL DEFAULT 'pending' CHECK (status IN ('pending', 'ready', 'failed')),
    error text,
    error_code text,
    pages integer NOT NULL DEFAULT 0,
    pages_without_text integer NOT NULL DEFAULT 0,
    passages integer NOT NULL DEFAULT 0,
    created_at timestamptz NOT NULL
);
CREATE INDEX knowledge_documents_base ON knowledge_documents (base_id, id);

CREATE TABLE knowledge_questions (
    -- It goes when the message does.
    message_id uuid PRIMARY KEY REFERENCES messages ON DELETE CASCADE,
    base_id uuid NOT NULL REFERENCES knowledge_bases ON DELETE CASCADE,
    -- Set if it came from someone's own chat at home, which no other owner may see.
    private_to uuid REFERENCES users ON DELETE CASCADE,
    text text NOT NULL,
    asked_at timestamptz NOT NULL
);
CREATE INDEX knowledge_questions_base ON knowledge_questions (base_id);
"""


def upgrade() -> None:
    run_sql(SQL)
