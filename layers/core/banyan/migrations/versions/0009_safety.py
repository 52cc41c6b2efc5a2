"""Referrals to help, time in use, and consent to tell a contact."""

from banyan.migrations import run_sql

revision = "0009"
down_revision = "0008"

SQL = """
CREATE TABLE referrals (
    message_id uuid NOT NULL REFERENCES messages ON DELETE CASCADE,
    level text NOT NULL CHECK (level IN ('medium', 'high', 'critical')),
    user_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    session_id uuid NOT NULL,
    category text NOT NULL,
    created_at timestamptz NOT NULL,
    PRIMARY KEY (message_id, level)
);
CREATE INDEX referrals_user ON referrals (user_id, created_at);

-- Names nobody, and keeps no finer time than the year.
CREATE TABLE referral_counts (
    year integer NOT NULL,
    category text NOT NULL,
    crisis boolean NOT NULL,
    count integer NOT NULL,
    PRIMARY KEY (year, category, crisis)
);

CREATE TABLE time_in_use (
    user_id uuid PRIMARY KEY REFERENCES users ON DELETE CASCADE,
    noticed_at timestamptz NOT NULL,
    counted_at timestamptz NOT NULL,
    used_s integer NOT NULL
);

CREATE TABLE consents (
    user_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    purpose text NOT NULL CHECK (purpose IN ('emergency', 'digest')),
    contact_id uuid NOT NULL REFERENCES contacts ON DELETE CASCADE,
    agreed_at timestamptz NOT NULL,
    PRIMARY KEY (user_id, purpose, contact_id)
);
"""


def upgrade() -> None:
    run_sql(SQL)
