"""A row's cells as one text, so that a search of a table makes one comparison a row."""

from banyan.migrations import run_sql

revision = "0058"
down_revision = "0057"

SQL = """
ALTER TABLE data_rows DROP added_at, ADD search_text text COLLATE "C" NOT NULL DEFAULT '';
UPDATE data_rows SET search_text = (SELECT coalesce(lower(string_agg(value, chr(31))), '') FROM jsonb_each_text(cells));
ALTER TABLE data_rows ALTER search_text DROP DEFAULT;
"""


def upgrade() -> None:
    run_sql(SQL)
