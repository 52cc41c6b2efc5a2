"""Tables."""

from banyan.migrations import run_sql

revision = "0011"
down_revision = "0010"

SQL = """
CREATE TABLE data_tables (
    id uuid PRIMARY KEY,
    household_id uuid NOT NULL REFERENCES households ON DELETE CASCADE,
    name text NOT NULL,
    description text NOT NULL,
    columns jsonb NOT NULL,
    row_count integer NOT NULL DEFAULT 0,
    last_row bigint NOT NULL DEFAULT 0,
    created_at timestamptz NOT NULL
);
CREATE UNIQUE INDEX data_tables_name ON data_tables (household_id, lower(name));

CREATE TABLE data_rows (
    table_id uuid NOT NULL REFERENCES data_tables ON DELETE CASCADE,
    id bigint NOT NULL,
    -- By column name; an empty cell has no key.
    cells jsonb NOT NULL,
    -- Whose row it is: an account, or a contact on an outside channel.
    customer text,
    PRIMARY KEY (table_id, id)
);
CREATE INDEX data_rows_customer ON data_rows (table_id, customer) WHERE customer IS NOT NULL;

CREATE TABLE data_table_grants (
    table_id uuid NOT NULL REFERENCES data_tables ON DELETE CASCADE,
    persona_id text NOT NULL,
    can_write boolean NOT NULL,
    own_rows boolean NOT NULL,
    PRIMARY KEY (table_id, persona_id)
);
"""


def upgrade() -> None:
    run_sql(SQL)
