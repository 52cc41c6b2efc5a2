"""One message may give the same reading for several days."""

from banyan.migrations import run_sql

revision = "0062"
down_revision = "0061"

SQL = """
ALTER TABLE health_readings DROP CONSTRAINT health_readings_message_id_kind_text_figures_key,
    ADD CONSTRAINT health_readings_said_once UNIQUE (message_id, at, kind, text, figures);
"""


def upgrade() -> None:
    run_sql(SQL)
