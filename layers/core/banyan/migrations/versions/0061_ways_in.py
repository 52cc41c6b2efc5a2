"""Who may come back to an account, who was alerted to a reading, and which notifications a chat message carried."""

from banyan.migrations import run_sql

revision = "0061"
down_revision = "0060"

SQL = """
CREATE TABLE channel_former_accounts (
    user_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    account_hash text NOT NULL,
    PRIMARY KEY (user_id, account_hash)
);
ALTER TABLE channel_outbox ADD errand jsonb, ADD sent_with uuid;
CREATE INDEX channel_outbox_sent_with ON channel_outbox (sent_with) WHERE sent_with IS NOT NULL;
ALTER TABLE health_readings ADD alerted uuid[] NOT NULL DEFAULT '{}';
"""


def upgrade() -> None:
    run_sql(SQL)
