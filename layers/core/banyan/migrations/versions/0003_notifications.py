"""Notifications."""

from banyan.migrations import run_sql

revision = "0003"
down_revision = "0002"

SQL = """
CREATE TABLE notification_settings (
    user_id uuid PRIMARY KEY REFERENCES users ON DELETE CASCADE,
    quiet_start time,
    quiet_end time,
    token_id uuid
);

CREATE TABLE contacts (
    id uuid PRIMARY KEY,
    user_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    name text NOT NULL,
    member_id uuid REFERENCES users ON DELETE CASCADE
);
CREATE INDEX contacts_user ON contacts (user_id);

CREATE TABLE notification_targets (
    id uuid PRIMARY KEY,
    user_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    contact_id uuid REFERENCES contacts ON DELETE CASCADE,
    -- A browser that is signed out gets no more pushes.
    sign_in_id uuid REFERENCES sign_ins ON DELETE CASCADE,
    kind text NOT NULL CHECK (kind IN ('push', 'apprise')),
    label text NOT NULL,
    service text NOT NULL,
    sealed text NOT NULL,
    fingerprint text NOT NULL UNIQUE,
    created_at timestamptz NOT NULL
);
CREATE INDEX notification_targets_user ON notification_targets (user_id);

CREATE TABLE notifications (
    id uuid PRIMARY KEY,
    user_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    kind text NOT NULL,
    title text NOT NULL,
    text text NOT NULL,
    link text NOT NULL,
    urgent boolean NOT NULL,
    key text,
    meta jsonb NOT NULL,
    sent_to text,
    shown boolean NOT NULL DEFAULT false,
    read_at timestamptz,
    created_at timestamptz NOT NULL,
    UNIQUE (user_id, key)
);
CREATE INDEX notifications_user ON notifications (user_id, id);

CREATE TABLE notification_deliveries (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    notification_id uuid NOT NULL REFERENCES notifications ON DELETE CASCADE,
    user_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    target_id uuid REFERENCES notification_targets ON DELETE SET NULL,
    label text NOT NULL,
    status text NOT NULL DEFAULT 'pending' CHECK (status IN ('pending', 'delivered', 'failed')),
    attempts integer NOT NULL DEFAULT 0,
    -- While it is being sent, the end of the sender's lease.
    next_at timestamptz,
    error text
);
CREATE INDEX notification_deliveries_notification ON notification_deliveries (notification_id);
CREATE INDEX notification_deliveries_due ON notification_deliveries (next_at) WHERE status = 'pending';
"""


def upgrade() -> None:
    run_sql(SQL)
