"""Sketches in blocks, and the length of each collection's vectors."""

from banyan.migrations import run_sql

revision = "0027"
down_revision = "0026"

SQL = """
ALTER TABLE search_collections ADD dimensions integer;
UPDATE search_collections c SET dimensions = (
    SELECT vector_dims(embedding) FROM search_entries WHERE collection = c.id AND seq <= c.embedded ORDER BY seq LIMIT 1
);

DROP TABLE search_sketches;
-- The sign bits of the vectors of 128 entries, which fill a page.
CREATE TABLE search_sketches (
    collection uuid NOT NULL REFERENCES search_collections ON DELETE CASCADE,
    block integer NOT NULL,
    sketches varbit[] NOT NULL,
    PRIMARY KEY (collection, block)
) WITH (toast_tuple_target = 8160);
ALTER TABLE search_sketches ALTER sketches SET STORAGE MAIN;

-- An endpoint that changed its model but not its name left vectors of two lengths.
UPDATE search_collections c SET embedded = 0 WHERE EXISTS (
    SELECT FROM search_entries WHERE collection = c.id AND seq <= c.embedded AND vector_dims(embedding) <> c.dimensions
);
INSERT INTO search_sketches
SELECT c.id, block, ARRAY(
    SELECT (SELECT binary_quantize(subvector(embedding, 1, 384)) FROM search_entries
            WHERE collection = c.id AND seq = place)
    FROM generate_series(block * 128, least(block * 128 + 127, c.embedded)) place)
FROM search_collections c, generate_series(0, c.embedded / 128) block WHERE c.embedded > 0;
"""


def upgrade() -> None:
    run_sql(SQL)
