"""The search index, for memory and knowledge."""

from banyan.migrations import run_sql

revision = "0007"
down_revision = "0006"

SQL = """
CREATE TABLE search_collections (
    id uuid PRIMARY KEY,
    user_id uuid REFERENCES users ON DELETE CASCADE,
    household_id uuid REFERENCES households ON DELETE CASCADE,
    -- Entries are numbered as they come. `sealed` and `embedded` are the last that have postings and vectors.
    last_seq integer NOT NULL,
    live integer NOT NULL,
    total_length bigint NOT NULL,
    sealed integer NOT NULL DEFAULT 0,
    embedded integer NOT NULL DEFAULT 0,
    model text,
    unrelated_cosine real NOT NULL DEFAULT 0,
    error text
);
CREATE INDEX search_collections_user ON search_collections (user_id);

-- An entry's terms and vector stay in its row, since a search reads a few hundred rows by key.
CREATE TABLE search_entries (
    collection uuid NOT NULL REFERENCES search_collections ON DELETE CASCADE,
    seq integer NOT NULL,
    id uuid NOT NULL,
    source uuid NOT NULL,
    position integer NOT NULL,
    sitting integer NOT NULL,
    length integer NOT NULL,
    traits integer NOT NULL,
    day date,
    about daterange,
    speaker text NOT NULL,
    model text,
    embedding halfvec,
    terms tsvector NOT NULL,
    heading text NOT NULL,
    text text NOT NULL,
    PRIMARY KEY (collection, seq),
    UNIQUE (id, collection)
) WITH (toast_tuple_target = 8160);
ALTER TABLE search_entries ALTER embedding SET STORAGE MAIN, ALTER terms SET STORAGE MAIN;
CREATE INDEX search_entries_source ON search_entries (source);

-- For each term, the sealed entries that hold it.
CREATE TABLE search_postings (
    collection uuid NOT NULL REFERENCES search_collections ON DELETE CASCADE,
    term text COLLATE "C" NOT NULL,
    block integer NOT NULL,
    size integer NOT NULL,
    seqs integer[] NOT NULL,
    PRIMARY KEY (collection, term, block)
) WITH (fillfactor = 80);

-- The sign bits of each vector, in rows narrow enough to scan a hundred thousand.
CREATE TABLE search_sketches (
    collection uuid NOT NULL,
    seq integer NOT NULL,
    bits varbit NOT NULL,
    PRIMARY KEY (collection, seq),
    FOREIGN KEY (collection, seq) REFERENCES search_entries ON DELETE CASCADE
);
"""


def upgrade() -> None:
    run_sql(SQL)
