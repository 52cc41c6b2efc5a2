"""A row's numbers and dates as an array, in the order of their columns, for filtering and sorting."""

from banyan.migrations import run_sql

revision = "0064"
down_revision = "0063"

SQL = """
ALTER TABLE data_rows ADD figures float8[] NOT NULL DEFAULT '{}';
WITH wanted AS MATERIALIZED (
    SELECT t.id, array_agg(c ->> 'name' ORDER BY place) AS names,
        array_agg(CASE WHEN c ->> 'type' IN ('date', 'datetime') THEN '-T:' ELSE '' END ORDER BY place) AS marks
    FROM data_tables t, jsonb_array_elements(t.columns) WITH ORDINALITY listed (c, place)
    WHERE c ->> 'type' IN ('integer', 'number', 'date', 'datetime') GROUP BY t.id)
UPDATE data_rows SET figures = ARRAY(
    SELECT translate(cells ->> name, mark, '')::float8
    FROM unnest(names, marks) WITH ORDINALITY one (name, mark, place) ORDER BY place)
FROM wanted WHERE table_id = wanted.id;
ALTER TABLE data_rows ALTER figures DROP DEFAULT;
"""


def upgrade() -> None:
    run_sql(SQL)
