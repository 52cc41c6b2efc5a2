-- Written by `make schema` from the migrations.
CREATE EXTENSION IF NOT EXISTS vector WITH SCHEMA public;
CREATE FUNCTION tool_calls_forget() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    NEW.arguments := NULL; NEW.result := NULL; NEW.question := NULL; NEW.error_message := NULL;
    IF NEW.status = 'awaiting' THEN NEW.status := 'expired'; END IF;
    RETURN NEW;
END $$;

CREATE TABLE messages (
    id uuid NOT NULL,
    session_id uuid NOT NULL,
    user_id uuid NOT NULL,
    "position" integer NOT NULL,
    role text NOT NULL,
    speaker text,
    text text NOT NULL,
    parts jsonb,
    status text DEFAULT 'complete'::text NOT NULL,
    turn_id uuid,
    meta jsonb DEFAULT '{}'::jsonb NOT NULL,
    terms tsvector NOT NULL,
    created_at timestamp with time zone NOT NULL,
    alternatives jsonb,
    shown_alternative smallint DEFAULT 0 NOT NULL,
    CONSTRAINT messages_role_check CHECK ((role = ANY (ARRAY['user'::text, 'assistant'::text, 'notice'::text]))),
    CONSTRAINT messages_status_check CHECK ((status = ANY (ARRAY['complete'::text, 'stopped'::text, 'failed'::text])))
);
CREATE VIEW all_messages AS
 SELECT id,
    session_id,
    user_id,
    "position",
    role,
    speaker,
    text,
    status,
    turn_id,
    meta,
    created_at,
    terms
   FROM messages;

CREATE TABLE turns (
    id uuid NOT NULL,
    user_id uuid NOT NULL,
    session_id uuid NOT NULL,
    message_id uuid NOT NULL,
    client_id uuid NOT NULL,
    "position" integer NOT NULL,
    regenerates boolean DEFAULT false NOT NULL,
    reading jsonb NOT NULL,
    status text DEFAULT 'open'::text NOT NULL,
    attempt integer DEFAULT 0 NOT NULL,
    leased_until timestamp with time zone,
    stop_asked boolean DEFAULT false NOT NULL,
    replays_asked integer DEFAULT 0 NOT NULL,
    seq integer DEFAULT 0 NOT NULL,
    ttft_ms real,
    total_ms real,
    created_at timestamp with time zone NOT NULL,
    continues boolean DEFAULT false NOT NULL,
    CONSTRAINT turns_status_check CHECK ((status = ANY (ARRAY['open'::text, 'complete'::text, 'stopped'::text, 'failed'::text])))
);
CREATE VIEW all_turns AS
 SELECT id,
    user_id,
    session_id,
    message_id,
    "position",
    regenerates,
    status,
    reading AS assessment,
    ttft_ms,
    total_ms,
    created_at
   FROM turns;

CREATE TABLE api_tokens (
    id uuid NOT NULL,
    user_id uuid NOT NULL,
    name text NOT NULL,
    token_hash text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    used_at timestamp with time zone,
    scopes text[] DEFAULT '{chat}'::text[] NOT NULL
);

CREATE TABLE audit_log (
    id uuid NOT NULL,
    at timestamp with time zone NOT NULL,
    action text NOT NULL,
    actor_id uuid,
    subject_id uuid,
    address text NOT NULL,
    detail jsonb NOT NULL
);

CREATE TABLE automation_runs (
    id uuid NOT NULL,
    household_id uuid NOT NULL,
    user_id uuid NOT NULL,
    actor_id uuid NOT NULL,
    automation_id uuid NOT NULL,
    kind text NOT NULL,
    name text NOT NULL,
    why text NOT NULL,
    key text,
    status text DEFAULT 'running'::text NOT NULL,
    begun boolean DEFAULT false NOT NULL,
    start json,
    input json,
    output json,
    error text,
    created_at timestamp with time zone NOT NULL,
    CONSTRAINT automation_runs_status_check CHECK ((status = ANY (ARRAY['running'::text, 'ok'::text, 'under_way'::text, 'waiting'::text, 'unconfirmed'::text, 'failed'::text, 'declined'::text, 'skipped'::text, 'loop'::text, 'missed'::text, 'cancelled'::text])))
);

CREATE TABLE automation_steps (
    run_id uuid NOT NULL,
    number integer NOT NULL,
    log jsonb NOT NULL,
    data json DEFAULT '{}'::json NOT NULL
);

CREATE TABLE automations (
    id uuid NOT NULL,
    household_id uuid NOT NULL,
    user_id uuid,
    kind text NOT NULL,
    name text NOT NULL,
    description text DEFAULT ''::text NOT NULL,
    inputs json DEFAULT '[]'::json NOT NULL,
    as_tool boolean DEFAULT false NOT NULL,
    definition json NOT NULL,
    enabled boolean DEFAULT true NOT NULL,
    listens_to text,
    session_id uuid,
    next_at timestamp with time zone,
    armed boolean DEFAULT true NOT NULL,
    runs integer DEFAULT 0 NOT NULL,
    last_run_at timestamp with time zone,
    hook_secret text DEFAULT gen_random_uuid() NOT NULL,
    CONSTRAINT automations_kind_check CHECK ((kind = ANY (ARRAY['rule'::text, 'scene'::text, 'workflow'::text, 'delayed'::text])))
);
CREATE UNLOGGED TABLE bridge_commands (
    id uuid NOT NULL,
    household_id uuid NOT NULL,
    answer jsonb
);

CREATE TABLE briefing_settings (
    user_id uuid NOT NULL,
    settings jsonb NOT NULL
);

CREATE TABLE briefings (
    id uuid NOT NULL,
    user_id uuid NOT NULL,
    key text,
    content jsonb NOT NULL,
    created_at timestamp with time zone NOT NULL
);

CREATE TABLE calendar_occurrences (
    id uuid NOT NULL,
    calendar_id uuid NOT NULL,
    href text NOT NULL,
    uid text NOT NULL,
    recurrence_id text NOT NULL,
    title text NOT NULL,
    location text NOT NULL,
    all_day boolean NOT NULL,
    starts_at timestamp with time zone NOT NULL,
    ends_at timestamp with time zone NOT NULL,
    private boolean DEFAULT false NOT NULL
);

CREATE TABLE calendar_resources (
    calendar_id uuid NOT NULL,
    href text NOT NULL,
    etag text NOT NULL,
    text text NOT NULL,
    unread integer NOT NULL,
    unknown_zones text[] NOT NULL
);

CREATE TABLE calendars (
    id uuid NOT NULL,
    user_id uuid NOT NULL,
    name text NOT NULL,
    kind text NOT NULL,
    shared boolean DEFAULT false NOT NULL,
    origin_hash text NOT NULL,
    place text NOT NULL,
    sealed_source text,
    first_day date NOT NULL,
    last_day date NOT NULL,
    zone text NOT NULL,
    version integer DEFAULT 0 NOT NULL,
    checked_at timestamp with time zone,
    synced_at timestamp with time zone,
    failure jsonb,
    CONSTRAINT calendars_kind_check CHECK ((kind = ANY (ARRAY['own'::text, 'file'::text, 'address'::text, 'caldav'::text])))
);

CREATE TABLE care_requests (
    id uuid NOT NULL,
    user_id uuid NOT NULL,
    contact_id uuid NOT NULL,
    kind text NOT NULL,
    details jsonb DEFAULT '{}'::jsonb NOT NULL,
    state text DEFAULT 'open'::text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    asked_at timestamp with time zone,
    CONSTRAINT care_requests_state_check CHECK ((state = ANY (ARRAY['open'::text, 'accepted'::text, 'declined'::text])))
);

CREATE TABLE channel_accounts (
    channel_id uuid NOT NULL,
    key text NOT NULL,
    customer_id uuid NOT NULL,
    user_id uuid
);

CREATE TABLE channel_bursts (
    room_id uuid NOT NULL,
    customer_id uuid NOT NULL,
    lines text[] NOT NULL,
    origin jsonb NOT NULL,
    optional boolean NOT NULL,
    opened_at timestamp with time zone NOT NULL,
    line_ids text[] DEFAULT '{}'::text[] NOT NULL,
    quotes jsonb DEFAULT '[]'::jsonb NOT NULL,
    reading jsonb
);

CREATE TABLE channel_events (
    channel_id uuid NOT NULL,
    key text NOT NULL,
    at timestamp with time zone NOT NULL
);

CREATE TABLE channel_former_accounts (
    user_id uuid NOT NULL,
    account_hash text NOT NULL
);

CREATE TABLE channel_outbox (
    id uuid NOT NULL,
    channel_id uuid NOT NULL,
    room_id uuid,
    kind text NOT NULL,
    text text NOT NULL,
    origin jsonb,
    urgent boolean DEFAULT false NOT NULL,
    state text NOT NULL,
    error jsonb,
    draft_position integer,
    created_at timestamp with time zone NOT NULL,
    line_id text,
    audio bytea,
    audio_ms integer DEFAULT 0 NOT NULL,
    errand jsonb,
    sent_with uuid
);

CREATE TABLE channel_pairings (
    code_hash text NOT NULL,
    user_id uuid,
    customer_id uuid,
    expires_at timestamp with time zone NOT NULL,
    channel_id uuid,
    issued_by uuid
);

CREATE TABLE channels (
    id uuid NOT NULL,
    household_id uuid NOT NULL,
    owner_id uuid NOT NULL,
    customer_set_id uuid NOT NULL,
    kind text NOT NULL,
    options jsonb NOT NULL,
    sealed_credentials text NOT NULL,
    address_version integer DEFAULT 1 NOT NULL,
    account_id text DEFAULT ''::text NOT NULL,
    account_name text DEFAULT ''::text NOT NULL,
    connection_id text,
    connected_at timestamp with time zone,
    problem jsonb,
    cursor text DEFAULT ''::text NOT NULL
);

CREATE TABLE character_sprites (
    household_id uuid NOT NULL,
    character_id uuid NOT NULL,
    name text NOT NULL,
    id uuid NOT NULL,
    picture bytea NOT NULL
);

CREATE TABLE character_versions (
    household_id uuid NOT NULL,
    character_id uuid NOT NULL,
    number integer NOT NULL,
    definition json,
    look jsonb,
    cause text NOT NULL,
    author_id uuid,
    created_at timestamp with time zone NOT NULL,
    amendments jsonb DEFAULT '[]'::jsonb NOT NULL
);

CREATE TABLE characters (
    household_id uuid NOT NULL,
    id uuid NOT NULL,
    version integer DEFAULT 0 NOT NULL,
    model_id text,
    portrait bytea,
    portrait_id uuid,
    created_by uuid,
    mode text DEFAULT 'companion'::text NOT NULL,
    CONSTRAINT characters_mode_check CHECK ((mode = ANY (ARRAY['companion'::text, 'story'::text])))
);

CREATE TABLE connections (
    id text NOT NULL,
    user_id uuid NOT NULL,
    sign_in_id uuid NOT NULL,
    topic text DEFAULT ''::text NOT NULL,
    connected_at timestamp with time zone NOT NULL
);

CREATE TABLE consents (
    user_id uuid NOT NULL,
    purpose text NOT NULL,
    contact_id uuid NOT NULL,
    agreed_at timestamp with time zone NOT NULL,
    limited boolean DEFAULT false NOT NULL,
    CONSTRAINT consents_purpose_check CHECK ((purpose = ANY (ARRAY['doses'::text, 'readings'::text, 'check_in'::text, 'emergency'::text, 'digest'::text])))
);

CREATE TABLE contacts (
    id uuid NOT NULL,
    user_id uuid NOT NULL,
    name text NOT NULL,
    member_id uuid
);

CREATE TABLE sessions (
    id uuid NOT NULL,
    user_id uuid NOT NULL,
    title text NOT NULL,
    persona_id uuid,
    channel text DEFAULT 'web'::text NOT NULL,
    private boolean DEFAULT true NOT NULL,
    last_position integer DEFAULT 0 NOT NULL,
    summary text DEFAULT ''::text NOT NULL,
    summary_through integer DEFAULT 0 NOT NULL,
    created_at timestamp with time zone NOT NULL,
    updated_at timestamp with time zone NOT NULL,
    mode text DEFAULT 'companion'::text NOT NULL,
    CONSTRAINT sessions_mode_check CHECK ((mode = ANY (ARRAY['companion'::text, 'story'::text])))
);
CREATE VIEW conversations AS
 SELECT id,
    user_id,
    title,
    persona_id,
    channel,
    private,
    last_position,
    summary,
    summary_through,
    created_at,
    updated_at,
    mode,
    (private AND (mode = 'companion'::text)) AS real_life
   FROM sessions;

CREATE TABLE corrected_messages (
    message_id uuid NOT NULL
);

CREATE TABLE customer_facts (
    id uuid NOT NULL,
    customer_id uuid NOT NULL,
    room_id uuid,
    text text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    message_id uuid
);

CREATE TABLE customer_sets (
    id uuid NOT NULL,
    household_id uuid NOT NULL,
    name text NOT NULL
);

CREATE TABLE customers (
    id uuid NOT NULL,
    set_id uuid NOT NULL,
    name text NOT NULL,
    aliases text[] DEFAULT '{}'::text[] NOT NULL,
    profile text DEFAULT ''::text NOT NULL,
    blocked boolean DEFAULT false NOT NULL
);

CREATE TABLE data_rows (
    table_id uuid NOT NULL,
    id bigint NOT NULL,
    cells jsonb NOT NULL,
    customer text,
    search_text text NOT NULL COLLATE pg_catalog."C",
    figures double precision[] NOT NULL
);

CREATE TABLE data_table_grants (
    table_id uuid NOT NULL,
    persona_id text NOT NULL,
    can_write boolean NOT NULL,
    own_rows boolean NOT NULL,
    proof text[] DEFAULT '{}'::text[] NOT NULL,
    visible text[]
);

CREATE TABLE data_tables (
    id uuid NOT NULL,
    household_id uuid NOT NULL,
    name text NOT NULL,
    description text NOT NULL,
    columns jsonb NOT NULL,
    row_count integer DEFAULT 0 NOT NULL,
    last_row bigint DEFAULT 0 NOT NULL,
    created_at timestamp with time zone NOT NULL
);

CREATE TABLE device_changes (
    id uuid NOT NULL,
    household_id uuid NOT NULL,
    device text NOT NULL,
    name text NOT NULL,
    field text NOT NULL,
    old jsonb,
    value jsonb NOT NULL,
    cause jsonb NOT NULL,
    user_id uuid,
    at timestamp with time zone NOT NULL
);

CREATE TABLE devices (
    household_id uuid NOT NULL,
    source text NOT NULL,
    id text NOT NULL,
    place integer NOT NULL,
    spec jsonb NOT NULL,
    state jsonb NOT NULL,
    available boolean NOT NULL,
    claim jsonb,
    claimed_until timestamp with time zone,
    CONSTRAINT devices_source_check CHECK ((source = ANY (ARRAY['simulated'::text, 'assistant'::text])))
);

CREATE TABLE episodes (
    id uuid NOT NULL,
    user_id uuid NOT NULL,
    session_id uuid NOT NULL,
    first_position integer NOT NULL,
    last_position integer NOT NULL,
    text text DEFAULT ''::text NOT NULL,
    at timestamp with time zone NOT NULL
);

CREATE TABLE exports (
    user_id uuid NOT NULL,
    id uuid NOT NULL,
    status text NOT NULL,
    parts integer NOT NULL,
    created_at timestamp with time zone NOT NULL,
    CONSTRAINT exports_status_check CHECK ((status = ANY (ARRAY['pending'::text, 'ready'::text, 'failed'::text])))
);

CREATE TABLE fact_links (
    fact_id uuid NOT NULL,
    other_id uuid NOT NULL,
    strength double precision NOT NULL,
    touched_at timestamp with time zone NOT NULL
);

CREATE TABLE fact_sources (
    fact_id uuid NOT NULL,
    message_id uuid NOT NULL
);

CREATE TABLE facts (
    id uuid NOT NULL,
    user_id uuid NOT NULL,
    text text NOT NULL,
    kind text NOT NULL,
    slot text,
    importance double precision NOT NULL,
    origin text NOT NULL,
    status text DEFAULT 'active'::text NOT NULL,
    replaced_by uuid,
    pinned boolean NOT NULL,
    entered boolean NOT NULL,
    in_profile boolean GENERATED ALWAYS AS (((status = 'active'::text) AND (pinned OR (kind = ANY (ARRAY['health'::text, 'identity'::text])) OR ((importance >= (0.8)::double precision) AND (kind = ANY (ARRAY['date'::text, 'relationship'::text, 'preference'::text])))))) STORED NOT NULL,
    half_life_days double precision,
    strength double precision DEFAULT 1 NOT NULL,
    uses integer DEFAULT 0 NOT NULL,
    made_by_pass uuid,
    retired_by_pass uuid,
    said_at timestamp with time zone NOT NULL,
    touched_at timestamp with time zone NOT NULL,
    due_at timestamp with time zone,
    open_until timestamp with time zone,
    names_someone boolean DEFAULT false NOT NULL,
    changed_by uuid,
    is_parting boolean DEFAULT false NOT NULL,
    CONSTRAINT facts_origin_check CHECK ((origin = ANY (ARRAY['person'::text, 'model'::text]))),
    CONSTRAINT facts_status_check CHECK ((status = ANY (ARRAY['active'::text, 'superseded'::text, 'corrected'::text, 'merged'::text])))
);

CREATE TABLE files (
    id uuid NOT NULL,
    user_id uuid NOT NULL,
    name text NOT NULL,
    content_type text NOT NULL,
    size integer NOT NULL,
    ready boolean DEFAULT false NOT NULL,
    temporary boolean NOT NULL,
    created_at timestamp with time zone NOT NULL
);

CREATE TABLE forgotten_messages (
    message_id uuid NOT NULL,
    session_id uuid NOT NULL,
    "position" integer NOT NULL
);

CREATE TABLE forgotten_screens (
    key_hash text NOT NULL,
    channel_id uuid NOT NULL,
    last_window text[] NOT NULL
);

CREATE TABLE health_limits (
    user_id uuid NOT NULL,
    measure text NOT NULL,
    unit text NOT NULL,
    low double precision,
    high double precision
);

CREATE TABLE health_readings (
    id uuid NOT NULL,
    user_id uuid NOT NULL,
    kind text NOT NULL,
    figures double precision[] NOT NULL,
    unit text,
    text text NOT NULL,
    at timestamp with time zone NOT NULL,
    message_id uuid,
    told boolean DEFAULT false NOT NULL,
    alerted uuid[] DEFAULT '{}'::uuid[] NOT NULL
);

CREATE TABLE homes (
    household_id uuid NOT NULL,
    layout uuid NOT NULL,
    link text,
    url text,
    sealed_token text,
    trusted boolean DEFAULT false NOT NULL,
    bridge_id uuid,
    live boolean DEFAULT false NOT NULL,
    problem text,
    satellites jsonb DEFAULT '[]'::jsonb NOT NULL,
    marks jsonb DEFAULT '{}'::jsonb NOT NULL,
    timezone text,
    CONSTRAINT homes_link_check CHECK ((link = ANY (ARRAY['direct'::text, 'bridge'::text])))
);

CREATE TABLE household_voices (
    household_id uuid NOT NULL,
    settings jsonb NOT NULL
);

CREATE TABLE households (
    id uuid NOT NULL,
    name text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    purposes text[] DEFAULT '{}'::text[] NOT NULL
);

CREATE TABLE inner_life_beats (
    id uuid NOT NULL,
    user_id uuid NOT NULL,
    key text NOT NULL,
    session_id uuid,
    kind text NOT NULL,
    outcome text NOT NULL,
    text text DEFAULT ''::text NOT NULL,
    at timestamp with time zone NOT NULL,
    CONSTRAINT inner_life_beats_outcome_check CHECK ((outcome = ANY (ARRAY['said'::text, 'declined'::text, 'withheld'::text, 'failed'::text])))
);

CREATE TABLE inner_life_bonds (
    user_id uuid NOT NULL,
    character_id uuid NOT NULL,
    mood double precision DEFAULT 0 NOT NULL,
    mood_at timestamp with time zone,
    closeness double precision DEFAULT 0 NOT NULL,
    unreflected integer DEFAULT 0 NOT NULL,
    reflected_at timestamp with time zone,
    day text,
    day_at timestamp with time zone
);

CREATE TABLE inner_life_notes (
    id uuid NOT NULL,
    user_id uuid NOT NULL,
    character_id uuid NOT NULL,
    session_id uuid,
    kind text NOT NULL,
    text text NOT NULL,
    impression text,
    proposal jsonb,
    decision text,
    created_at timestamp with time zone NOT NULL,
    CONSTRAINT inner_life_notes_decision_check CHECK ((decision = ANY (ARRAY['pending'::text, 'approved'::text, 'rejected'::text]))),
    CONSTRAINT inner_life_notes_kind_check CHECK ((kind = ANY (ARRAY['conversation'::text, 'silence'::text, 'reflection'::text, 'finding'::text])))
);

CREATE TABLE inner_life_people (
    user_id uuid NOT NULL,
    settings jsonb DEFAULT '{}'::jsonb NOT NULL,
    impression text DEFAULT ''::text NOT NULL,
    forgettings integer DEFAULT 0 NOT NULL,
    activity_token_id uuid,
    activity text,
    activity_until timestamp with time zone
);

CREATE TABLE inner_life_progress (
    session_id uuid NOT NULL,
    "position" integer NOT NULL
);

CREATE TABLE invitations (
    id uuid NOT NULL,
    household_id uuid NOT NULL,
    invited_by uuid NOT NULL,
    code_hash text NOT NULL,
    role text NOT NULL,
    age_band text NOT NULL,
    expires_at timestamp with time zone NOT NULL
);

CREATE TABLE jobs (
    id uuid NOT NULL,
    kind text NOT NULL,
    key text,
    payload jsonb NOT NULL,
    user_id uuid,
    run_at timestamp with time zone NOT NULL,
    leased_until timestamp with time zone,
    ready_at timestamp with time zone GENERATED ALWAYS AS (GREATEST(run_at, leased_until)) STORED,
    attempts integer DEFAULT 0 NOT NULL,
    revision integer DEFAULT 0 NOT NULL,
    dead boolean DEFAULT false NOT NULL,
    error text
);

CREATE TABLE knowledge_bases (
    id uuid NOT NULL,
    household_id uuid NOT NULL,
    name text NOT NULL,
    is_default boolean DEFAULT false NOT NULL,
    persona_ids text[] DEFAULT '{}'::text[] NOT NULL
);

CREATE TABLE knowledge_documents (
    id uuid NOT NULL,
    base_id uuid NOT NULL,
    added_by uuid,
    name text NOT NULL,
    url text,
    size integer NOT NULL,
    status text DEFAULT 'pending'::text NOT NULL,
    error text,
    error_code text,
    pages integer DEFAULT 0 NOT NULL,
    pages_without_text integer DEFAULT 0 NOT NULL,
    passages integer DEFAULT 0 NOT NULL,
    created_at timestamp with time zone NOT NULL,
    chosen_at timestamp with time zone NOT NULL,
    replaced_at timestamp with time zone,
    read_at timestamp with time zone,
    text_digest text,
    error_zh text,
    CONSTRAINT knowledge_documents_status_check CHECK ((status = ANY (ARRAY['pending'::text, 'ready'::text, 'failed'::text])))
);

CREATE TABLE knowledge_questions (
    message_id uuid NOT NULL,
    base_id uuid NOT NULL,
    private_to uuid,
    text text NOT NULL,
    asked_at timestamp with time zone NOT NULL,
    topic uuid,
    embedder text,
    embedding real[]
);

CREATE TABLE list_entries (
    id uuid NOT NULL,
    list_id uuid NOT NULL,
    text text NOT NULL,
    done_at timestamp with time zone
);

CREATE TABLE lists (
    id uuid NOT NULL,
    household_id uuid,
    user_id uuid,
    name text NOT NULL,
    kind text NOT NULL,
    CONSTRAINT lists_check CHECK ((num_nonnulls(household_id, user_id) = 1)),
    CONSTRAINT lists_kind_check CHECK ((kind = ANY (ARRAY['shopping'::text, 'todo'::text, 'other'::text])))
);

CREATE TABLE mcp_servers (
    id uuid NOT NULL,
    household_id uuid NOT NULL,
    name text NOT NULL,
    transport text NOT NULL,
    place text NOT NULL,
    sealed_endpoint text NOT NULL,
    enabled boolean DEFAULT true NOT NULL,
    trust_hints boolean DEFAULT false NOT NULL,
    tools json NOT NULL,
    hidden_tools text[] DEFAULT '{}'::text[] NOT NULL,
    listed_at timestamp with time zone NOT NULL,
    ask_unmarked boolean DEFAULT true NOT NULL,
    CONSTRAINT mcp_servers_transport_check CHECK ((transport = ANY (ARRAY['http'::text, 'stdio'::text])))
);

CREATE TABLE memory_imports (
    id uuid NOT NULL,
    user_id uuid NOT NULL,
    file_id uuid NOT NULL,
    name text NOT NULL,
    learn boolean NOT NULL,
    status text DEFAULT 'running'::text NOT NULL,
    total integer,
    done integer DEFAULT 0 NOT NULL,
    messages integer DEFAULT 0 NOT NULL,
    facts integer DEFAULT 0 NOT NULL,
    skipped integer DEFAULT 0 NOT NULL,
    error text,
    created_at timestamp with time zone NOT NULL,
    warnings text[] DEFAULT '{}'::text[] NOT NULL,
    warning_count integer DEFAULT 0 NOT NULL,
    CONSTRAINT memory_imports_status_check CHECK ((status = ANY (ARRAY['running'::text, 'done'::text, 'failed'::text])))
);

CREATE TABLE memory_passes (
    id uuid NOT NULL,
    user_id uuid NOT NULL,
    at timestamp with time zone NOT NULL,
    undone boolean DEFAULT false NOT NULL
);

CREATE TABLE memory_pauses (
    user_id uuid NOT NULL,
    began timestamp with time zone NOT NULL,
    ended timestamp with time zone
);
CREATE VIEW memory_paused AS
 SELECT user_id
   FROM memory_pauses
  WHERE (ended IS NULL);

CREATE TABLE memory_progress (
    session_id uuid NOT NULL,
    indexed integer DEFAULT 0 NOT NULL,
    archived integer DEFAULT 0 NOT NULL,
    extracted integer DEFAULT 0 NOT NULL,
    failures integer DEFAULT 0 NOT NULL,
    compact_from integer DEFAULT 0 NOT NULL,
    revision integer DEFAULT 0 NOT NULL,
    fingerprint text
);

CREATE TABLE memory_set_aside (
    id uuid NOT NULL,
    session_id uuid NOT NULL,
    first_position integer NOT NULL,
    last_position integer NOT NULL,
    reason text NOT NULL,
    at timestamp with time zone NOT NULL
);

CREATE TABLE model_usage (
    user_id uuid,
    household_id uuid,
    day date NOT NULL,
    calls integer NOT NULL,
    tokens bigint NOT NULL,
    cost double precision NOT NULL,
    day_ends_at timestamp with time zone
);

CREATE TABLE notification_deliveries (
    id bigint NOT NULL,
    notification_id uuid NOT NULL,
    user_id uuid NOT NULL,
    target_id uuid,
    label text NOT NULL,
    status text DEFAULT 'pending'::text NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    next_at timestamp with time zone,
    error text,
    job_id uuid,
    CONSTRAINT notification_deliveries_status_check CHECK ((status = ANY (ARRAY['pending'::text, 'delivered'::text, 'failed'::text])))
);
ALTER TABLE notification_deliveries ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME notification_deliveries_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE notification_settings (
    user_id uuid NOT NULL,
    quiet_start time without time zone,
    quiet_end time without time zone,
    token_id uuid
);

CREATE TABLE notification_targets (
    id uuid NOT NULL,
    user_id uuid NOT NULL,
    contact_id uuid,
    sign_in_id uuid,
    kind text NOT NULL,
    label text NOT NULL,
    service text NOT NULL,
    sealed text NOT NULL,
    fingerprint text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    CONSTRAINT notification_targets_kind_check CHECK ((kind = ANY (ARRAY['push'::text, 'apprise'::text])))
);

CREATE TABLE notifications (
    id uuid NOT NULL,
    user_id uuid NOT NULL,
    kind text NOT NULL,
    title text NOT NULL,
    text text NOT NULL,
    link text NOT NULL,
    urgent boolean NOT NULL,
    key text,
    meta jsonb NOT NULL,
    sent_to text,
    shown boolean DEFAULT false NOT NULL,
    read_at timestamp with time zone,
    created_at timestamp with time zone NOT NULL
);

CREATE TABLE pairings (
    user_id uuid NOT NULL,
    sign_in_id uuid NOT NULL,
    code_hash text NOT NULL,
    expires_at timestamp with time zone NOT NULL
);

CREATE TABLE password_links (
    user_id uuid NOT NULL,
    issued_by uuid,
    code_hash text NOT NULL,
    expires_at timestamp with time zone NOT NULL
);

CREATE TABLE users (
    id uuid NOT NULL,
    household_id uuid NOT NULL,
    username text NOT NULL,
    password_hash text,
    display_name text NOT NULL,
    role text NOT NULL,
    is_admin boolean NOT NULL,
    timezone text NOT NULL,
    locale text NOT NULL,
    region text NOT NULL,
    age_band text NOT NULL,
    disabled boolean DEFAULT false NOT NULL,
    created_at timestamp with time zone NOT NULL,
    password_reset_at timestamp with time zone,
    CONSTRAINT users_age_band_check CHECK ((age_band = ANY (ARRAY['child'::text, 'teen'::text, 'adult'::text, 'senior'::text]))),
    CONSTRAINT users_role_check CHECK ((role = ANY (ARRAY['owner'::text, 'member'::text])))
);
CREATE VIEW people AS
 SELECT id,
    household_id,
    username,
    display_name,
    role,
    is_admin,
    timezone,
    locale,
    region,
    age_band,
    disabled,
    created_at
   FROM users;

CREATE TABLE pictures (
    id uuid NOT NULL,
    user_id uuid NOT NULL,
    sha256 text NOT NULL,
    width integer NOT NULL,
    height integer NOT NULL,
    description text,
    uploaded_at timestamp with time zone NOT NULL
);

CREATE TABLE plugin_migrations (
    id integer NOT NULL,
    plugin text NOT NULL,
    sql text NOT NULL,
    revision text NOT NULL,
    made text[] NOT NULL
);
ALTER TABLE plugin_migrations ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME plugin_migrations_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE UNLOGGED TABLE rate_limits (
    key text NOT NULL,
    free_at timestamp with time zone NOT NULL
);

CREATE TABLE referral_counts (
    year integer NOT NULL,
    category text NOT NULL,
    crisis boolean NOT NULL,
    count integer NOT NULL
);

CREATE TABLE referrals (
    message_id uuid NOT NULL,
    level text NOT NULL,
    user_id uuid NOT NULL,
    session_id uuid NOT NULL,
    category text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    CONSTRAINT referrals_level_check CHECK ((level = ANY (ARRAY['medium'::text, 'high'::text, 'critical'::text])))
);
CREATE VIEW remembered_messages AS
 SELECT id,
    session_id,
    user_id,
    "position",
    role,
    speaker,
    text,
    status,
    turn_id,
    meta,
    created_at,
    terms
   FROM messages m
  WHERE ((role <> 'notice'::text) AND (status <> 'failed'::text) AND (text <> ''::text) AND (NOT (EXISTS ( SELECT
           FROM forgotten_messages gone
          WHERE ((gone.session_id = m.session_id) AND (gone."position" = ANY (ARRAY[m."position", (m."position" - ((m.role = 'assistant'::text))::integer)])))))) AND (NOT (EXISTS ( SELECT
           FROM memory_pauses pause
          WHERE ((pause.user_id = m.user_id) AND (m.created_at <@ tstzrange(pause.began, pause.ended)))))));

CREATE TABLE reminder_feeds (
    id uuid NOT NULL,
    user_id uuid NOT NULL
);

CREATE TABLE reminder_occurrences (
    id uuid NOT NULL,
    reminder_id uuid NOT NULL,
    user_id uuid NOT NULL,
    due_at timestamp with time zone NOT NULL,
    fired_at timestamp with time zone,
    status text NOT NULL,
    done_at timestamp with time zone,
    next_at timestamp with time zone,
    step integer DEFAULT 0 NOT NULL,
    snoozed boolean DEFAULT false NOT NULL,
    told jsonb DEFAULT '[]'::jsonb NOT NULL,
    rang_at timestamp with time zone,
    seen boolean DEFAULT false NOT NULL,
    ran_out boolean DEFAULT false NOT NULL,
    former_text text,
    CONSTRAINT reminder_occurrences_status_check CHECK ((status = ANY (ARRAY['delivered'::text, 'waiting'::text, 'done'::text, 'missed'::text, 'cancelled'::text])))
);

CREATE TABLE reminders (
    id uuid NOT NULL,
    user_id uuid NOT NULL,
    set_by uuid,
    kind text NOT NULL,
    text text NOT NULL,
    due_at timestamp with time zone NOT NULL,
    status text NOT NULL,
    repeat jsonb,
    care jsonb,
    session_id uuid,
    manner text NOT NULL,
    updated_at timestamp with time zone NOT NULL,
    CONSTRAINT reminders_kind_check CHECK ((kind = ANY (ARRAY['reminder'::text, 'timer'::text, 'alarm'::text, 'check_in'::text]))),
    CONSTRAINT reminders_status_check CHECK ((status = ANY (ARRAY['scheduled'::text, 'paused'::text, 'delivered'::text, 'done'::text, 'cancelled'::text])))
);

CREATE TABLE room_names (
    room_id uuid NOT NULL,
    name text NOT NULL,
    customer_id uuid NOT NULL,
    used_at timestamp with time zone NOT NULL
);

CREATE TABLE room_slang (
    id uuid NOT NULL,
    room_id uuid NOT NULL,
    kind text NOT NULL,
    term text NOT NULL,
    meaning text NOT NULL,
    sightings integer DEFAULT 1 NOT NULL,
    status text DEFAULT 'new'::text NOT NULL
);

CREATE TABLE room_waits (
    room_id uuid NOT NULL,
    began_at timestamp with time zone NOT NULL,
    ended_at timestamp with time zone NOT NULL
);

CREATE TABLE rooms (
    id uuid NOT NULL,
    channel_id uuid NOT NULL,
    key text NOT NULL,
    type text NOT NULL,
    title text NOT NULL,
    session_id uuid,
    user_id uuid,
    strategy text,
    manners jsonb DEFAULT '{}'::jsonb NOT NULL,
    last_window text[],
    last_reason text DEFAULT ''::text NOT NULL,
    needs_staff boolean DEFAULT false NOT NULL,
    paused_until timestamp with time zone,
    noticed_at timestamp with time zone,
    next_send_at timestamp with time zone,
    digested_through integer DEFAULT 0 NOT NULL,
    updated_at timestamp with time zone NOT NULL,
    revision integer DEFAULT 0 NOT NULL,
    heard_at timestamp with time zone,
    sent_since_heard integer DEFAULT 0 NOT NULL,
    sealed_window_token text DEFAULT ''::text NOT NULL,
    waiting_since timestamp with time zone,
    read_through integer DEFAULT 0 NOT NULL
);

CREATE TABLE sandbox_files (
    user_id uuid NOT NULL,
    path text NOT NULL,
    content bytea NOT NULL
);

CREATE TABLE satellite_choices (
    user_id uuid NOT NULL,
    household_id uuid NOT NULL,
    satellite text NOT NULL,
    personal boolean NOT NULL,
    announces boolean NOT NULL
);

CREATE TABLE satellite_conversations (
    session_id uuid NOT NULL,
    user_id uuid NOT NULL,
    place text NOT NULL,
    personal boolean NOT NULL
);

CREATE TABLE search_collections (
    id uuid NOT NULL,
    user_id uuid,
    household_id uuid,
    last_seq integer NOT NULL,
    live integer NOT NULL,
    total_length bigint NOT NULL,
    sealed integer DEFAULT 0 NOT NULL,
    embedded integer DEFAULT 0 NOT NULL,
    model text,
    unrelated_cosine real DEFAULT 0 NOT NULL,
    error text,
    dimensions integer
);

CREATE TABLE search_entries (
    collection uuid NOT NULL,
    seq integer NOT NULL,
    id uuid NOT NULL,
    source uuid NOT NULL,
    "position" integer NOT NULL,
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
    text text NOT NULL
)
WITH (toast_tuple_target='8160');
ALTER TABLE ONLY search_entries ALTER COLUMN embedding SET STORAGE MAIN;
ALTER TABLE ONLY search_entries ALTER COLUMN terms SET STORAGE MAIN;

CREATE TABLE search_postings (
    collection uuid NOT NULL,
    term text NOT NULL COLLATE pg_catalog."C",
    block integer NOT NULL,
    size integer NOT NULL,
    seqs integer[] NOT NULL
)
WITH (fillfactor='80');

CREATE TABLE search_sketches (
    collection uuid NOT NULL,
    block integer NOT NULL,
    sketches bit varying[] NOT NULL
)
WITH (toast_tuple_target='8160');
ALTER TABLE ONLY search_sketches ALTER COLUMN sketches SET STORAGE MAIN;

CREATE TABLE setup_plans (
    id uuid NOT NULL,
    user_id uuid NOT NULL,
    requests text[] NOT NULL,
    revises uuid,
    status text DEFAULT 'drafting'::text NOT NULL,
    plan json,
    error text,
    error_code text,
    persona_id uuid,
    created_at timestamp with time zone NOT NULL,
    CONSTRAINT setup_plans_status_check CHECK ((status = ANY (ARRAY['drafting'::text, 'ready'::text, 'failed'::text, 'applied'::text])))
);

CREATE TABLE sign_ins (
    id uuid NOT NULL,
    user_id uuid NOT NULL,
    refresh_hash text NOT NULL,
    device text NOT NULL,
    idle_limit interval NOT NULL,
    created_at timestamp with time zone NOT NULL,
    used_at timestamp with time zone NOT NULL
);

CREATE TABLE site_settings (
    name text NOT NULL,
    value jsonb NOT NULL
);

CREATE TABLE skills (
    id uuid NOT NULL,
    household_id uuid NOT NULL,
    name text NOT NULL,
    instructions text NOT NULL,
    trigger jsonb NOT NULL,
    persona_ids text[] NOT NULL,
    enabled boolean NOT NULL
);

CREATE TABLE speech_cache (
    user_id uuid NOT NULL,
    hash text NOT NULL,
    audio bytea NOT NULL,
    created_at timestamp with time zone NOT NULL
);

CREATE TABLE stickers (
    id uuid NOT NULL,
    household_id uuid NOT NULL,
    source_sha256 text NOT NULL,
    sha256 text NOT NULL,
    emotion text NOT NULL,
    caption text NOT NULL,
    uses integer DEFAULT 0 NOT NULL,
    used_at timestamp with time zone,
    banned boolean DEFAULT false NOT NULL,
    tags text DEFAULT ''::text NOT NULL,
    embedder text,
    embedding bytea
);

CREATE TABLE stories (
    session_id uuid NOT NULL,
    settings jsonb NOT NULL
);

CREATE TABLE story_imports (
    id uuid NOT NULL,
    user_id uuid NOT NULL,
    file_id uuid NOT NULL,
    name text NOT NULL,
    status text DEFAULT 'running'::text NOT NULL,
    error text,
    done integer DEFAULT 0 NOT NULL,
    total integer,
    brought jsonb DEFAULT '{}'::jsonb NOT NULL,
    left_out text[] DEFAULT '{}'::text[] NOT NULL,
    made jsonb DEFAULT '{}'::jsonb NOT NULL,
    created_at timestamp with time zone NOT NULL,
    CONSTRAINT story_imports_status_check CHECK ((status = ANY (ARRAY['running'::text, 'done'::text, 'failed'::text])))
);

CREATE TABLE story_library (
    id uuid NOT NULL,
    user_id uuid NOT NULL,
    item jsonb NOT NULL,
    book json,
    revision integer DEFAULT 0 NOT NULL
);

CREATE TABLE time_in_use (
    user_id uuid NOT NULL,
    noticed_at timestamp with time zone NOT NULL,
    counted_at timestamp with time zone NOT NULL,
    used_s integer NOT NULL
);

CREATE TABLE tool_calls (
    id uuid NOT NULL,
    household_id uuid NOT NULL,
    user_id uuid NOT NULL,
    session_id uuid,
    "position" integer,
    key text,
    tool text NOT NULL,
    arguments jsonb,
    cause jsonb NOT NULL,
    origin jsonb NOT NULL,
    status text NOT NULL,
    result jsonb,
    error_code text,
    error_message text,
    question text,
    expires_at timestamp with time zone,
    duration_ms real,
    created_at timestamp with time zone NOT NULL,
    CONSTRAINT tool_calls_status_check CHECK ((status = ANY (ARRAY['running'::text, 'ok'::text, 'under_way'::text, 'unconfirmed'::text, 'failed'::text, 'awaiting'::text, 'declined'::text, 'expired'::text])))
);

CREATE TABLE tool_grants (
    household_id uuid NOT NULL,
    permission text NOT NULL,
    subject text NOT NULL,
    subject_id text NOT NULL,
    person_id uuid GENERATED ALWAYS AS (
CASE
    WHEN (subject = 'person'::text) THEN (subject_id)::uuid
    ELSE NULL::uuid
END) STORED,
    allowed boolean NOT NULL,
    CONSTRAINT tool_grants_subject_check CHECK ((subject = ANY (ARRAY['household'::text, 'person'::text, 'character'::text, 'channel'::text])))
);

CREATE TABLE traces (
    id uuid NOT NULL,
    user_id uuid NOT NULL,
    spans json NOT NULL,
    calls json NOT NULL,
    prompts bytea NOT NULL,
    tokens integer NOT NULL,
    cost double precision NOT NULL,
    created_at timestamp with time zone NOT NULL
);

CREATE TABLE transcriptions (
    id uuid NOT NULL,
    user_id uuid NOT NULL,
    file_id uuid NOT NULL,
    language text NOT NULL,
    status text DEFAULT 'pending'::text NOT NULL,
    text text DEFAULT ''::text NOT NULL,
    error text,
    created_at timestamp with time zone NOT NULL,
    CONSTRAINT transcriptions_status_check CHECK ((status = ANY (ARRAY['pending'::text, 'ready'::text, 'failed'::text])))
);

CREATE TABLE visitor_sockets (
    connection_id text NOT NULL,
    channel_id uuid NOT NULL,
    visitor text NOT NULL,
    connected_at timestamp with time zone NOT NULL
);

CREATE TABLE wyoming_listeners (
    household_id uuid NOT NULL,
    user_id uuid NOT NULL,
    port integer NOT NULL,
    accept_from text
);
ALTER TABLE ONLY api_tokens ADD CONSTRAINT api_tokens_pkey PRIMARY KEY (id);
ALTER TABLE ONLY api_tokens ADD CONSTRAINT api_tokens_token_hash_key UNIQUE (token_hash);
ALTER TABLE ONLY audit_log ADD CONSTRAINT audit_log_pkey PRIMARY KEY (id);
ALTER TABLE ONLY automation_runs ADD CONSTRAINT automation_runs_automation_id_key_key UNIQUE (automation_id, key);
ALTER TABLE ONLY automation_runs ADD CONSTRAINT automation_runs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY automation_steps ADD CONSTRAINT automation_steps_pkey PRIMARY KEY (run_id, number);
ALTER TABLE ONLY automations ADD CONSTRAINT automations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY bridge_commands ADD CONSTRAINT bridge_commands_pkey PRIMARY KEY (id);
ALTER TABLE ONLY briefing_settings ADD CONSTRAINT briefing_settings_pkey PRIMARY KEY (user_id);
ALTER TABLE ONLY briefings ADD CONSTRAINT briefings_pkey PRIMARY KEY (id);
ALTER TABLE ONLY briefings ADD CONSTRAINT briefings_user_id_key_key UNIQUE (user_id, key);
ALTER TABLE ONLY calendar_occurrences ADD CONSTRAINT calendar_occurrences_pkey PRIMARY KEY (id);
ALTER TABLE ONLY calendar_resources ADD CONSTRAINT calendar_resources_pkey PRIMARY KEY (calendar_id, href);
ALTER TABLE ONLY calendars ADD CONSTRAINT calendars_pkey PRIMARY KEY (id);
ALTER TABLE ONLY calendars ADD CONSTRAINT calendars_user_id_kind_origin_hash_key UNIQUE (user_id, kind, origin_hash);
ALTER TABLE ONLY care_requests ADD CONSTRAINT care_requests_pkey PRIMARY KEY (id);
ALTER TABLE ONLY channel_accounts ADD CONSTRAINT channel_accounts_pkey PRIMARY KEY (channel_id, key);
ALTER TABLE ONLY channel_bursts ADD CONSTRAINT channel_bursts_pkey PRIMARY KEY (room_id, customer_id);
ALTER TABLE ONLY channel_events ADD CONSTRAINT channel_events_pkey PRIMARY KEY (channel_id, key);
ALTER TABLE ONLY channel_former_accounts ADD CONSTRAINT channel_former_accounts_pkey PRIMARY KEY (user_id, account_hash);
ALTER TABLE ONLY channel_outbox ADD CONSTRAINT channel_outbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY channel_pairings ADD CONSTRAINT channel_pairings_pkey PRIMARY KEY (code_hash);
ALTER TABLE ONLY channels ADD CONSTRAINT channels_pkey PRIMARY KEY (id);
ALTER TABLE ONLY character_sprites ADD CONSTRAINT character_sprites_pkey PRIMARY KEY (household_id, character_id, name);
ALTER TABLE ONLY character_versions ADD CONSTRAINT character_versions_pkey PRIMARY KEY (household_id, character_id, number);
ALTER TABLE ONLY characters ADD CONSTRAINT characters_pkey PRIMARY KEY (household_id, id);
ALTER TABLE ONLY connections ADD CONSTRAINT connections_pkey PRIMARY KEY (id);
ALTER TABLE ONLY consents ADD CONSTRAINT consents_pkey PRIMARY KEY (user_id, purpose, contact_id);
ALTER TABLE ONLY contacts ADD CONSTRAINT contacts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY corrected_messages ADD CONSTRAINT corrected_messages_pkey PRIMARY KEY (message_id);
ALTER TABLE ONLY customer_facts ADD CONSTRAINT customer_facts_customer_id_text_key UNIQUE (customer_id, text);
ALTER TABLE ONLY customer_facts ADD CONSTRAINT customer_facts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY customer_sets ADD CONSTRAINT customer_sets_pkey PRIMARY KEY (id);
ALTER TABLE ONLY customers ADD CONSTRAINT customers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY data_rows ADD CONSTRAINT data_rows_pkey PRIMARY KEY (table_id, id);
ALTER TABLE ONLY data_table_grants ADD CONSTRAINT data_table_grants_pkey PRIMARY KEY (table_id, persona_id);
ALTER TABLE ONLY data_tables ADD CONSTRAINT data_tables_pkey PRIMARY KEY (id);
ALTER TABLE ONLY device_changes ADD CONSTRAINT device_changes_pkey PRIMARY KEY (id);
ALTER TABLE ONLY devices ADD CONSTRAINT devices_pkey PRIMARY KEY (household_id, source, id);
ALTER TABLE ONLY episodes ADD CONSTRAINT episodes_pkey PRIMARY KEY (id);
ALTER TABLE ONLY episodes ADD CONSTRAINT episodes_session_id_first_position_key UNIQUE (session_id, first_position);
ALTER TABLE ONLY exports ADD CONSTRAINT exports_pkey PRIMARY KEY (user_id);
ALTER TABLE ONLY fact_links ADD CONSTRAINT fact_links_pkey PRIMARY KEY (fact_id, other_id);
ALTER TABLE ONLY fact_sources ADD CONSTRAINT fact_sources_pkey PRIMARY KEY (fact_id, message_id);
ALTER TABLE ONLY facts ADD CONSTRAINT facts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY files ADD CONSTRAINT files_pkey PRIMARY KEY (id);
ALTER TABLE ONLY forgotten_messages ADD CONSTRAINT forgotten_messages_pkey PRIMARY KEY (message_id);
ALTER TABLE ONLY forgotten_screens ADD CONSTRAINT forgotten_screens_pkey PRIMARY KEY (key_hash);
ALTER TABLE ONLY health_limits ADD CONSTRAINT health_limits_pkey PRIMARY KEY (user_id, measure);
ALTER TABLE ONLY health_readings ADD CONSTRAINT health_readings_pkey PRIMARY KEY (id);
ALTER TABLE ONLY health_readings ADD CONSTRAINT health_readings_said_once UNIQUE (message_id, at, kind, text, figures);
ALTER TABLE ONLY homes ADD CONSTRAINT homes_bridge_id_key UNIQUE (bridge_id);
ALTER TABLE ONLY homes ADD CONSTRAINT homes_pkey PRIMARY KEY (household_id);
ALTER TABLE ONLY household_voices ADD CONSTRAINT household_voices_pkey PRIMARY KEY (household_id);
ALTER TABLE ONLY households ADD CONSTRAINT households_pkey PRIMARY KEY (id);
ALTER TABLE ONLY inner_life_beats ADD CONSTRAINT inner_life_beats_pkey PRIMARY KEY (id);
ALTER TABLE ONLY inner_life_beats ADD CONSTRAINT inner_life_beats_user_id_key_key UNIQUE (user_id, key);
ALTER TABLE ONLY inner_life_bonds ADD CONSTRAINT inner_life_bonds_pkey PRIMARY KEY (user_id, character_id);
ALTER TABLE ONLY inner_life_notes ADD CONSTRAINT inner_life_notes_pkey PRIMARY KEY (id);
ALTER TABLE ONLY inner_life_people ADD CONSTRAINT inner_life_people_pkey PRIMARY KEY (user_id);
ALTER TABLE ONLY inner_life_progress ADD CONSTRAINT inner_life_progress_pkey PRIMARY KEY (session_id);
ALTER TABLE ONLY invitations ADD CONSTRAINT invitations_code_hash_key UNIQUE (code_hash);
ALTER TABLE ONLY invitations ADD CONSTRAINT invitations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY jobs ADD CONSTRAINT jobs_kind_key_key UNIQUE (kind, key);
ALTER TABLE ONLY jobs ADD CONSTRAINT jobs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY knowledge_bases ADD CONSTRAINT knowledge_bases_pkey PRIMARY KEY (id);
ALTER TABLE ONLY knowledge_documents ADD CONSTRAINT knowledge_documents_pkey PRIMARY KEY (id);
ALTER TABLE ONLY knowledge_questions ADD CONSTRAINT knowledge_questions_pkey PRIMARY KEY (message_id);
ALTER TABLE ONLY list_entries ADD CONSTRAINT list_entries_pkey PRIMARY KEY (id);
ALTER TABLE ONLY lists ADD CONSTRAINT lists_pkey PRIMARY KEY (id);
ALTER TABLE ONLY mcp_servers ADD CONSTRAINT mcp_servers_household_id_name_key UNIQUE (household_id, name);
ALTER TABLE ONLY mcp_servers ADD CONSTRAINT mcp_servers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY memory_imports ADD CONSTRAINT memory_imports_pkey PRIMARY KEY (id);
ALTER TABLE ONLY memory_passes ADD CONSTRAINT memory_passes_pkey PRIMARY KEY (id);
ALTER TABLE ONLY memory_pauses ADD CONSTRAINT memory_pauses_user_id_ended_key UNIQUE NULLS NOT DISTINCT (user_id, ended);
ALTER TABLE ONLY memory_progress ADD CONSTRAINT memory_progress_pkey PRIMARY KEY (session_id);
ALTER TABLE ONLY memory_set_aside ADD CONSTRAINT memory_set_aside_pkey PRIMARY KEY (id);
ALTER TABLE ONLY messages ADD CONSTRAINT messages_pkey PRIMARY KEY (id);
ALTER TABLE ONLY messages ADD CONSTRAINT messages_session_id_position_key UNIQUE (session_id, "position");
ALTER TABLE ONLY model_usage ADD CONSTRAINT model_usage_user_id_day_key UNIQUE (user_id, day);
ALTER TABLE ONLY notification_deliveries ADD CONSTRAINT notification_deliveries_pkey PRIMARY KEY (id);
ALTER TABLE ONLY notification_settings ADD CONSTRAINT notification_settings_pkey PRIMARY KEY (user_id);
ALTER TABLE ONLY notification_targets ADD CONSTRAINT notification_targets_fingerprint_key UNIQUE (fingerprint);
ALTER TABLE ONLY notification_targets ADD CONSTRAINT notification_targets_pkey PRIMARY KEY (id);
ALTER TABLE ONLY notifications ADD CONSTRAINT notifications_pkey PRIMARY KEY (id);
ALTER TABLE ONLY notifications ADD CONSTRAINT notifications_user_id_key_key UNIQUE (user_id, key);
ALTER TABLE ONLY pairings ADD CONSTRAINT pairings_code_hash_key UNIQUE (code_hash);
ALTER TABLE ONLY pairings ADD CONSTRAINT pairings_pkey PRIMARY KEY (user_id);
ALTER TABLE ONLY password_links ADD CONSTRAINT password_links_code_hash_key UNIQUE (code_hash);
ALTER TABLE ONLY password_links ADD CONSTRAINT password_links_pkey PRIMARY KEY (user_id);
ALTER TABLE ONLY pictures ADD CONSTRAINT pictures_pkey PRIMARY KEY (id);
ALTER TABLE ONLY pictures ADD CONSTRAINT pictures_user_id_sha256_key UNIQUE (user_id, sha256);
ALTER TABLE ONLY plugin_migrations ADD CONSTRAINT plugin_migrations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rate_limits ADD CONSTRAINT rate_limits_pkey PRIMARY KEY (key);
ALTER TABLE ONLY referral_counts ADD CONSTRAINT referral_counts_pkey PRIMARY KEY (year, category, crisis);
ALTER TABLE ONLY referrals ADD CONSTRAINT referrals_pkey PRIMARY KEY (message_id, level);
ALTER TABLE ONLY reminder_feeds ADD CONSTRAINT reminder_feeds_id_key UNIQUE (id);
ALTER TABLE ONLY reminder_feeds ADD CONSTRAINT reminder_feeds_pkey PRIMARY KEY (user_id);
ALTER TABLE ONLY reminder_occurrences ADD CONSTRAINT reminder_occurrences_pkey PRIMARY KEY (id);
ALTER TABLE ONLY reminders ADD CONSTRAINT reminders_pkey PRIMARY KEY (id);
ALTER TABLE ONLY room_names ADD CONSTRAINT room_names_pkey PRIMARY KEY (room_id, name);
ALTER TABLE ONLY room_slang ADD CONSTRAINT room_slang_pkey PRIMARY KEY (id);
ALTER TABLE ONLY room_slang ADD CONSTRAINT room_slang_room_id_term_key UNIQUE (room_id, term);
ALTER TABLE ONLY room_waits ADD CONSTRAINT room_waits_pkey PRIMARY KEY (room_id, began_at);
ALTER TABLE ONLY rooms ADD CONSTRAINT rooms_channel_id_key_key UNIQUE (channel_id, key);
ALTER TABLE ONLY rooms ADD CONSTRAINT rooms_pkey PRIMARY KEY (id);
ALTER TABLE ONLY sandbox_files ADD CONSTRAINT sandbox_files_pkey PRIMARY KEY (user_id, path);
ALTER TABLE ONLY satellite_choices ADD CONSTRAINT satellite_choices_pkey PRIMARY KEY (user_id, household_id, satellite);
ALTER TABLE ONLY satellite_conversations ADD CONSTRAINT satellite_conversations_pkey PRIMARY KEY (session_id);
ALTER TABLE ONLY search_collections ADD CONSTRAINT search_collections_pkey PRIMARY KEY (id);
ALTER TABLE ONLY search_entries ADD CONSTRAINT search_entries_id_collection_key UNIQUE (id, collection);
ALTER TABLE ONLY search_entries ADD CONSTRAINT search_entries_pkey PRIMARY KEY (collection, seq);
ALTER TABLE ONLY search_postings ADD CONSTRAINT search_postings_pkey PRIMARY KEY (collection, term, block);
ALTER TABLE ONLY search_sketches ADD CONSTRAINT search_sketches_pkey PRIMARY KEY (collection, block);
ALTER TABLE ONLY sessions ADD CONSTRAINT sessions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY setup_plans ADD CONSTRAINT setup_plans_pkey PRIMARY KEY (id);
ALTER TABLE ONLY sign_ins ADD CONSTRAINT sign_ins_pkey PRIMARY KEY (id);
ALTER TABLE ONLY sign_ins ADD CONSTRAINT sign_ins_refresh_hash_key UNIQUE (refresh_hash);
ALTER TABLE ONLY site_settings ADD CONSTRAINT site_settings_pkey PRIMARY KEY (name);
ALTER TABLE ONLY skills ADD CONSTRAINT skills_pkey PRIMARY KEY (id);
ALTER TABLE ONLY speech_cache ADD CONSTRAINT speech_cache_pkey PRIMARY KEY (user_id, hash);
ALTER TABLE ONLY stickers ADD CONSTRAINT stickers_household_id_sha256_key UNIQUE (household_id, sha256);
ALTER TABLE ONLY stickers ADD CONSTRAINT stickers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY stories ADD CONSTRAINT stories_pkey PRIMARY KEY (session_id);
ALTER TABLE ONLY story_imports ADD CONSTRAINT story_imports_pkey PRIMARY KEY (id);
ALTER TABLE ONLY story_library ADD CONSTRAINT story_library_pkey PRIMARY KEY (id);
ALTER TABLE ONLY time_in_use ADD CONSTRAINT time_in_use_pkey PRIMARY KEY (user_id);
ALTER TABLE ONLY tool_calls ADD CONSTRAINT tool_calls_pkey PRIMARY KEY (id);
ALTER TABLE ONLY tool_calls ADD CONSTRAINT tool_calls_user_id_key_key UNIQUE (user_id, key);
ALTER TABLE ONLY tool_grants ADD CONSTRAINT tool_grants_pkey PRIMARY KEY (household_id, permission, subject, subject_id);
ALTER TABLE ONLY traces ADD CONSTRAINT traces_pkey PRIMARY KEY (id);
ALTER TABLE ONLY transcriptions ADD CONSTRAINT transcriptions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY turns ADD CONSTRAINT turns_pkey PRIMARY KEY (id);
ALTER TABLE ONLY turns ADD CONSTRAINT turns_user_id_client_id_key UNIQUE (user_id, client_id);
ALTER TABLE ONLY users ADD CONSTRAINT users_pkey PRIMARY KEY (id);
ALTER TABLE ONLY visitor_sockets ADD CONSTRAINT visitor_sockets_pkey PRIMARY KEY (connection_id);
ALTER TABLE ONLY wyoming_listeners ADD CONSTRAINT wyoming_listeners_pkey PRIMARY KEY (household_id);
CREATE INDEX automation_runs_automation ON automation_runs USING btree (automation_id, created_at);
CREATE INDEX automation_runs_household ON automation_runs USING btree (household_id, id);
CREATE INDEX automation_steps_waiting ON automation_steps USING btree (run_id) WHERE ((log ->> 'state'::text) = 'waiting'::text);
CREATE INDEX automations_kind ON automations USING btree (household_id, kind);
CREATE INDEX automations_listeners ON automations USING btree (household_id, listens_to);
CREATE INDEX calendar_occurrences_calendar_id_href_idx ON calendar_occurrences USING btree (calendar_id, href);
CREATE INDEX calendar_occurrences_calendar_id_starts_at_idx ON calendar_occurrences USING btree (calendar_id, starts_at);
CREATE UNIQUE INDEX care_requests_consent ON care_requests USING btree (contact_id, kind) WHERE (details = '{}'::jsonb);
CREATE INDEX care_requests_user ON care_requests USING btree (user_id);
CREATE INDEX channel_accounts_customer ON channel_accounts USING btree (customer_id);
CREATE INDEX channel_outbox_room ON channel_outbox USING btree (room_id, state, id);
CREATE INDEX channel_outbox_sent_with ON channel_outbox USING btree (sent_with) WHERE (sent_with IS NOT NULL);
CREATE INDEX channels_household ON channels USING btree (household_id);
CREATE INDEX connections_user ON connections USING btree (user_id);
CREATE INDEX contacts_user ON contacts USING btree (user_id);
CREATE INDEX customer_facts_message ON customer_facts USING btree (message_id);
CREATE INDEX customer_facts_room ON customer_facts USING btree (room_id);
CREATE INDEX customers_set ON customers USING btree (set_id, id);
CREATE INDEX data_rows_customer ON data_rows USING btree (table_id, customer) WHERE (customer IS NOT NULL);
CREATE UNIQUE INDEX data_tables_name ON data_tables USING btree (household_id, lower(name));
CREATE INDEX device_changes_cause ON device_changes USING btree (((cause ->> 'id'::text))) WHERE ((cause ->> 'id'::text) IS NOT NULL);
CREATE INDEX device_changes_device ON device_changes USING btree (household_id, device, id);
CREATE INDEX device_changes_settings ON device_changes USING btree (household_id, id) WHERE (field <> ALL (ARRAY['value'::text, 'unit'::text, 'battery'::text, 'current_temperature'::text]));
CREATE INDEX episodes_user ON episodes USING btree (user_id, at, id);
CREATE INDEX fact_links_other ON fact_links USING btree (other_id);
CREATE INDEX fact_sources_message ON fact_sources USING btree (message_id);
CREATE INDEX facts_ahead ON facts USING btree (user_id, kind, open_until) WHERE ((kind = ANY (ARRAY['plan'::text, 'date'::text])) AND (status = 'active'::text));
CREATE INDEX facts_changed ON facts USING btree (changed_by) WHERE (changed_by IS NOT NULL);
CREATE INDEX facts_made ON facts USING btree (made_by_pass) WHERE (made_by_pass IS NOT NULL);
CREATE INDEX facts_naming ON facts USING btree (user_id, said_at) WHERE names_someone;
CREATE INDEX facts_profile ON facts USING btree (user_id) WHERE in_profile;
CREATE INDEX facts_replaced ON facts USING btree (replaced_by) WHERE (replaced_by IS NOT NULL);
CREATE INDEX facts_slot ON facts USING btree (user_id, slot) WHERE (slot IS NOT NULL);
CREATE INDEX facts_user ON facts USING btree (user_id, id);
CREATE INDEX files_user ON files USING btree (user_id, id);
CREATE INDEX forgotten_messages_position ON forgotten_messages USING btree (session_id, "position");
CREATE INDEX health_readings_user ON health_readings USING btree (user_id, at, id);
CREATE INDEX inner_life_beats_session ON inner_life_beats USING btree (session_id);
CREATE INDEX inner_life_notes_session ON inner_life_notes USING btree (session_id);
CREATE INDEX inner_life_notes_user ON inner_life_notes USING btree (user_id, id);
CREATE INDEX jobs_leased ON jobs USING btree (leased_until) WHERE (leased_until IS NOT NULL);
CREATE INDEX jobs_ready ON jobs USING btree (ready_at) WHERE (NOT dead);
CREATE UNIQUE INDEX knowledge_bases_default ON knowledge_bases USING btree (household_id) WHERE is_default;
CREATE INDEX knowledge_bases_household ON knowledge_bases USING btree (household_id);
CREATE INDEX knowledge_documents_base ON knowledge_documents USING btree (base_id, id);
CREATE INDEX knowledge_documents_name ON knowledge_documents USING btree (base_id, lower(name));
CREATE INDEX knowledge_questions_base ON knowledge_questions USING btree (base_id);
CREATE INDEX list_entries_list_id_id_idx ON list_entries USING btree (list_id, id);
CREATE INDEX lists_household_id_idx ON lists USING btree (household_id);
CREATE INDEX lists_user_id_idx ON lists USING btree (user_id);
CREATE INDEX memory_imports_user ON memory_imports USING btree (user_id, id);
CREATE INDEX memory_passes_user ON memory_passes USING btree (user_id, id);
CREATE INDEX memory_progress_fingerprint ON memory_progress USING btree (fingerprint) WHERE (fingerprint IS NOT NULL);
CREATE INDEX memory_set_aside_session ON memory_set_aside USING btree (session_id);
CREATE INDEX messages_terms ON messages USING gin (terms);
CREATE INDEX messages_user ON messages USING btree (user_id, created_at, id);
CREATE INDEX model_usage_household ON model_usage USING btree (household_id, day);
CREATE INDEX notification_deliveries_job ON notification_deliveries USING btree (job_id) WHERE (job_id IS NOT NULL);
CREATE INDEX notification_deliveries_notification ON notification_deliveries USING btree (notification_id);
CREATE INDEX notification_targets_user ON notification_targets USING btree (user_id);
CREATE INDEX notifications_user ON notifications USING btree (user_id, id);
CREATE INDEX referrals_user ON referrals USING btree (user_id, created_at);
CREATE INDEX reminder_occurrences_next ON reminder_occurrences USING btree (next_at) WHERE (next_at IS NOT NULL);
CREATE INDEX reminder_occurrences_reminder ON reminder_occurrences USING btree (reminder_id, due_at);
CREATE INDEX reminder_occurrences_user ON reminder_occurrences USING btree (user_id, id);
CREATE UNIQUE INDEX reminders_check_in ON reminders USING btree (user_id) WHERE ((kind = 'check_in'::text) AND (status = ANY (ARRAY['scheduled'::text, 'paused'::text])));
CREATE INDEX reminders_due ON reminders USING btree (due_at) WHERE (status = 'scheduled'::text);
CREATE INDEX reminders_set_by ON reminders USING btree (set_by);
CREATE INDEX reminders_user ON reminders USING btree (user_id, due_at);
CREATE INDEX room_names_customer ON room_names USING btree (customer_id);
CREATE INDEX rooms_session ON rooms USING btree (session_id);
CREATE INDEX rooms_user ON rooms USING btree (user_id) WHERE (user_id IS NOT NULL);
CREATE INDEX satellite_choices_household ON satellite_choices USING btree (household_id);
CREATE INDEX satellite_conversations_place ON satellite_conversations USING btree (user_id, place);
CREATE INDEX search_collections_user ON search_collections USING btree (user_id);
CREATE INDEX search_entries_source ON search_entries USING btree (source);
CREATE INDEX sessions_user ON sessions USING btree (user_id);
CREATE INDEX setup_plans_user ON setup_plans USING btree (user_id, id);
CREATE INDEX sign_ins_user ON sign_ins USING btree (user_id);
CREATE INDEX skills_household ON skills USING btree (household_id);
CREATE INDEX story_imports_user ON story_imports USING btree (user_id, id);
CREATE INDEX story_library_user ON story_library USING btree (user_id, id);
CREATE INDEX tool_calls_household ON tool_calls USING btree (household_id, id);
CREATE INDEX tool_calls_session ON tool_calls USING btree (session_id, "position") WHERE (session_id IS NOT NULL);
CREATE INDEX tool_calls_waiting ON tool_calls USING btree (user_id) WHERE (status = 'awaiting'::text);
CREATE INDEX traces_user ON traces USING btree (user_id, id);
CREATE INDEX transcriptions_user ON transcriptions USING btree (user_id);
CREATE INDEX turns_message ON turns USING btree (message_id);
CREATE INDEX turns_open ON turns USING btree (session_id, "position", id) WHERE (status = 'open'::text);
CREATE INDEX turns_user ON turns USING btree (user_id, created_at);
CREATE INDEX users_household ON users USING btree (household_id);
CREATE UNIQUE INDEX users_username ON users USING btree (lower(username));
CREATE INDEX visitor_sockets_visitor ON visitor_sockets USING btree (channel_id, visitor);
CREATE TRIGGER tool_calls_forget BEFORE UPDATE OF session_id ON tool_calls FOR EACH ROW WHEN ((new.session_id IS NULL)) EXECUTE FUNCTION tool_calls_forget();
ALTER TABLE ONLY api_tokens ADD CONSTRAINT api_tokens_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY audit_log ADD CONSTRAINT audit_log_actor_id_fkey FOREIGN KEY (actor_id) REFERENCES users(id) ON DELETE SET NULL;
ALTER TABLE ONLY audit_log ADD CONSTRAINT audit_log_subject_id_fkey FOREIGN KEY (subject_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY automation_runs ADD CONSTRAINT automation_runs_actor_id_fkey FOREIGN KEY (actor_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY automation_runs ADD CONSTRAINT automation_runs_household_id_fkey FOREIGN KEY (household_id) REFERENCES households(id) ON DELETE CASCADE;
ALTER TABLE ONLY automation_runs ADD CONSTRAINT automation_runs_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY automation_steps ADD CONSTRAINT automation_steps_run_id_fkey FOREIGN KEY (run_id) REFERENCES automation_runs(id) ON DELETE CASCADE;
ALTER TABLE ONLY automations ADD CONSTRAINT automations_household_id_fkey FOREIGN KEY (household_id) REFERENCES households(id) ON DELETE CASCADE;
ALTER TABLE ONLY automations ADD CONSTRAINT automations_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY bridge_commands ADD CONSTRAINT bridge_commands_household_id_fkey FOREIGN KEY (household_id) REFERENCES households(id) ON DELETE CASCADE;
ALTER TABLE ONLY briefing_settings ADD CONSTRAINT briefing_settings_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY briefings ADD CONSTRAINT briefings_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY calendar_occurrences ADD CONSTRAINT calendar_occurrences_calendar_id_href_fkey FOREIGN KEY (calendar_id, href) REFERENCES calendar_resources(calendar_id, href) ON DELETE CASCADE;
ALTER TABLE ONLY calendar_resources ADD CONSTRAINT calendar_resources_calendar_id_fkey FOREIGN KEY (calendar_id) REFERENCES calendars(id) ON DELETE CASCADE;
ALTER TABLE ONLY calendars ADD CONSTRAINT calendars_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY care_requests ADD CONSTRAINT care_requests_contact_id_fkey FOREIGN KEY (contact_id) REFERENCES contacts(id) ON DELETE CASCADE;
ALTER TABLE ONLY care_requests ADD CONSTRAINT care_requests_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY channel_accounts ADD CONSTRAINT channel_accounts_channel_id_fkey FOREIGN KEY (channel_id) REFERENCES channels(id) ON DELETE CASCADE;
ALTER TABLE ONLY channel_accounts ADD CONSTRAINT channel_accounts_customer_id_fkey FOREIGN KEY (customer_id) REFERENCES customers(id) ON DELETE CASCADE;
ALTER TABLE ONLY channel_accounts ADD CONSTRAINT channel_accounts_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY channel_bursts ADD CONSTRAINT channel_bursts_customer_id_fkey FOREIGN KEY (customer_id) REFERENCES customers(id) ON DELETE CASCADE;
ALTER TABLE ONLY channel_bursts ADD CONSTRAINT channel_bursts_room_id_fkey FOREIGN KEY (room_id) REFERENCES rooms(id) ON DELETE CASCADE;
ALTER TABLE ONLY channel_events ADD CONSTRAINT channel_events_channel_id_fkey FOREIGN KEY (channel_id) REFERENCES channels(id) ON DELETE CASCADE;
ALTER TABLE ONLY channel_former_accounts ADD CONSTRAINT channel_former_accounts_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY channel_outbox ADD CONSTRAINT channel_outbox_channel_id_fkey FOREIGN KEY (channel_id) REFERENCES channels(id) ON DELETE CASCADE;
ALTER TABLE ONLY channel_outbox ADD CONSTRAINT channel_outbox_room_id_fkey FOREIGN KEY (room_id) REFERENCES rooms(id) ON DELETE CASCADE;
ALTER TABLE ONLY channel_pairings ADD CONSTRAINT channel_pairings_channel_id_fkey FOREIGN KEY (channel_id) REFERENCES channels(id) ON DELETE CASCADE;
ALTER TABLE ONLY channel_pairings ADD CONSTRAINT channel_pairings_customer_id_fkey FOREIGN KEY (customer_id) REFERENCES customers(id) ON DELETE CASCADE;
ALTER TABLE ONLY channel_pairings ADD CONSTRAINT channel_pairings_issued_by_fkey FOREIGN KEY (issued_by) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY channel_pairings ADD CONSTRAINT channel_pairings_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY channels ADD CONSTRAINT channels_customer_set_id_fkey FOREIGN KEY (customer_set_id) REFERENCES customer_sets(id) ON DELETE CASCADE;
ALTER TABLE ONLY channels ADD CONSTRAINT channels_household_id_fkey FOREIGN KEY (household_id) REFERENCES households(id) ON DELETE CASCADE;
ALTER TABLE ONLY channels ADD CONSTRAINT channels_owner_id_fkey FOREIGN KEY (owner_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY character_sprites ADD CONSTRAINT character_sprites_household_id_character_id_fkey FOREIGN KEY (household_id, character_id) REFERENCES characters(household_id, id) ON DELETE CASCADE;
ALTER TABLE ONLY character_versions ADD CONSTRAINT character_versions_author_id_fkey FOREIGN KEY (author_id) REFERENCES users(id) ON DELETE SET NULL;
ALTER TABLE ONLY character_versions ADD CONSTRAINT character_versions_household_id_character_id_fkey FOREIGN KEY (household_id, character_id) REFERENCES characters(household_id, id) ON DELETE CASCADE;
ALTER TABLE ONLY characters ADD CONSTRAINT characters_created_by_fkey FOREIGN KEY (created_by) REFERENCES users(id) ON DELETE SET NULL;
ALTER TABLE ONLY characters ADD CONSTRAINT characters_household_id_fkey FOREIGN KEY (household_id) REFERENCES households(id) ON DELETE CASCADE;
ALTER TABLE ONLY connections ADD CONSTRAINT connections_sign_in_id_fkey FOREIGN KEY (sign_in_id) REFERENCES sign_ins(id) ON DELETE CASCADE;
ALTER TABLE ONLY connections ADD CONSTRAINT connections_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY consents ADD CONSTRAINT consents_contact_id_fkey FOREIGN KEY (contact_id) REFERENCES contacts(id) ON DELETE CASCADE;
ALTER TABLE ONLY consents ADD CONSTRAINT consents_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY contacts ADD CONSTRAINT contacts_member_id_fkey FOREIGN KEY (member_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY contacts ADD CONSTRAINT contacts_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY corrected_messages ADD CONSTRAINT corrected_messages_message_id_fkey FOREIGN KEY (message_id) REFERENCES messages(id) ON DELETE CASCADE;
ALTER TABLE ONLY customer_facts ADD CONSTRAINT customer_facts_customer_id_fkey FOREIGN KEY (customer_id) REFERENCES customers(id) ON DELETE CASCADE;
ALTER TABLE ONLY customer_facts ADD CONSTRAINT customer_facts_message_id_fkey FOREIGN KEY (message_id) REFERENCES messages(id) ON DELETE SET NULL;
ALTER TABLE ONLY customer_facts ADD CONSTRAINT customer_facts_room_id_fkey FOREIGN KEY (room_id) REFERENCES rooms(id) ON DELETE CASCADE;
ALTER TABLE ONLY customer_sets ADD CONSTRAINT customer_sets_household_id_fkey FOREIGN KEY (household_id) REFERENCES households(id) ON DELETE CASCADE;
ALTER TABLE ONLY customers ADD CONSTRAINT customers_set_id_fkey FOREIGN KEY (set_id) REFERENCES customer_sets(id) ON DELETE CASCADE;
ALTER TABLE ONLY data_rows ADD CONSTRAINT data_rows_table_id_fkey FOREIGN KEY (table_id) REFERENCES data_tables(id) ON DELETE CASCADE;
ALTER TABLE ONLY data_table_grants ADD CONSTRAINT data_table_grants_table_id_fkey FOREIGN KEY (table_id) REFERENCES data_tables(id) ON DELETE CASCADE;
ALTER TABLE ONLY data_tables ADD CONSTRAINT data_tables_household_id_fkey FOREIGN KEY (household_id) REFERENCES households(id) ON DELETE CASCADE;
ALTER TABLE ONLY device_changes ADD CONSTRAINT device_changes_household_id_fkey FOREIGN KEY (household_id) REFERENCES households(id) ON DELETE CASCADE;
ALTER TABLE ONLY device_changes ADD CONSTRAINT device_changes_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE SET NULL;
ALTER TABLE ONLY devices ADD CONSTRAINT devices_household_id_fkey FOREIGN KEY (household_id) REFERENCES households(id) ON DELETE CASCADE;
ALTER TABLE ONLY episodes ADD CONSTRAINT episodes_session_id_fkey FOREIGN KEY (session_id) REFERENCES sessions(id) ON DELETE CASCADE;
ALTER TABLE ONLY episodes ADD CONSTRAINT episodes_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY exports ADD CONSTRAINT exports_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY fact_links ADD CONSTRAINT fact_links_fact_id_fkey FOREIGN KEY (fact_id) REFERENCES facts(id) ON DELETE CASCADE;
ALTER TABLE ONLY fact_links ADD CONSTRAINT fact_links_other_id_fkey FOREIGN KEY (other_id) REFERENCES facts(id) ON DELETE CASCADE;
ALTER TABLE ONLY fact_sources ADD CONSTRAINT fact_sources_fact_id_fkey FOREIGN KEY (fact_id) REFERENCES facts(id) ON DELETE CASCADE;
ALTER TABLE ONLY fact_sources ADD CONSTRAINT fact_sources_message_id_fkey FOREIGN KEY (message_id) REFERENCES messages(id) ON DELETE CASCADE;
ALTER TABLE ONLY facts ADD CONSTRAINT facts_changed_by_fkey FOREIGN KEY (changed_by) REFERENCES facts(id) ON DELETE SET NULL;
ALTER TABLE ONLY facts ADD CONSTRAINT facts_replaced_by_fkey FOREIGN KEY (replaced_by) REFERENCES facts(id) ON DELETE SET NULL;
ALTER TABLE ONLY facts ADD CONSTRAINT facts_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY files ADD CONSTRAINT files_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY forgotten_messages ADD CONSTRAINT forgotten_messages_message_id_fkey FOREIGN KEY (message_id) REFERENCES messages(id) ON DELETE CASCADE;
ALTER TABLE ONLY forgotten_screens ADD CONSTRAINT forgotten_screens_channel_id_fkey FOREIGN KEY (channel_id) REFERENCES channels(id) ON DELETE CASCADE;
ALTER TABLE ONLY health_limits ADD CONSTRAINT health_limits_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY health_readings ADD CONSTRAINT health_readings_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY homes ADD CONSTRAINT homes_bridge_id_fkey FOREIGN KEY (bridge_id) REFERENCES sign_ins(id) ON DELETE SET NULL;
ALTER TABLE ONLY homes ADD CONSTRAINT homes_household_id_fkey FOREIGN KEY (household_id) REFERENCES households(id) ON DELETE CASCADE;
ALTER TABLE ONLY household_voices ADD CONSTRAINT household_voices_household_id_fkey FOREIGN KEY (household_id) REFERENCES households(id) ON DELETE CASCADE;
ALTER TABLE ONLY inner_life_beats ADD CONSTRAINT inner_life_beats_session_id_fkey FOREIGN KEY (session_id) REFERENCES sessions(id) ON DELETE SET NULL;
ALTER TABLE ONLY inner_life_beats ADD CONSTRAINT inner_life_beats_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY inner_life_bonds ADD CONSTRAINT inner_life_bonds_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY inner_life_notes ADD CONSTRAINT inner_life_notes_session_id_fkey FOREIGN KEY (session_id) REFERENCES sessions(id) ON DELETE CASCADE;
ALTER TABLE ONLY inner_life_notes ADD CONSTRAINT inner_life_notes_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY inner_life_people ADD CONSTRAINT inner_life_people_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY inner_life_progress ADD CONSTRAINT inner_life_progress_session_id_fkey FOREIGN KEY (session_id) REFERENCES sessions(id) ON DELETE CASCADE;
ALTER TABLE ONLY invitations ADD CONSTRAINT invitations_household_id_fkey FOREIGN KEY (household_id) REFERENCES households(id) ON DELETE CASCADE;
ALTER TABLE ONLY invitations ADD CONSTRAINT invitations_invited_by_fkey FOREIGN KEY (invited_by) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY jobs ADD CONSTRAINT jobs_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY knowledge_bases ADD CONSTRAINT knowledge_bases_household_id_fkey FOREIGN KEY (household_id) REFERENCES households(id) ON DELETE CASCADE;
ALTER TABLE ONLY knowledge_documents ADD CONSTRAINT knowledge_documents_added_by_fkey FOREIGN KEY (added_by) REFERENCES users(id) ON DELETE SET NULL;
ALTER TABLE ONLY knowledge_documents ADD CONSTRAINT knowledge_documents_base_id_fkey FOREIGN KEY (base_id) REFERENCES knowledge_bases(id) ON DELETE CASCADE;
ALTER TABLE ONLY knowledge_questions ADD CONSTRAINT knowledge_questions_base_id_fkey FOREIGN KEY (base_id) REFERENCES knowledge_bases(id) ON DELETE CASCADE;
ALTER TABLE ONLY knowledge_questions ADD CONSTRAINT knowledge_questions_message_id_fkey FOREIGN KEY (message_id) REFERENCES messages(id) ON DELETE CASCADE;
ALTER TABLE ONLY knowledge_questions ADD CONSTRAINT knowledge_questions_private_to_fkey FOREIGN KEY (private_to) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY list_entries ADD CONSTRAINT list_entries_list_id_fkey FOREIGN KEY (list_id) REFERENCES lists(id) ON DELETE CASCADE;
ALTER TABLE ONLY lists ADD CONSTRAINT lists_household_id_fkey FOREIGN KEY (household_id) REFERENCES households(id) ON DELETE CASCADE;
ALTER TABLE ONLY lists ADD CONSTRAINT lists_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY mcp_servers ADD CONSTRAINT mcp_servers_household_id_fkey FOREIGN KEY (household_id) REFERENCES households(id) ON DELETE CASCADE;
ALTER TABLE ONLY memory_imports ADD CONSTRAINT memory_imports_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY memory_passes ADD CONSTRAINT memory_passes_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY memory_pauses ADD CONSTRAINT memory_pauses_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY memory_progress ADD CONSTRAINT memory_progress_session_id_fkey FOREIGN KEY (session_id) REFERENCES sessions(id) ON DELETE CASCADE;
ALTER TABLE ONLY memory_set_aside ADD CONSTRAINT memory_set_aside_session_id_fkey FOREIGN KEY (session_id) REFERENCES sessions(id) ON DELETE CASCADE;
ALTER TABLE ONLY messages ADD CONSTRAINT messages_session_id_fkey FOREIGN KEY (session_id) REFERENCES sessions(id) ON DELETE CASCADE;
ALTER TABLE ONLY messages ADD CONSTRAINT messages_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY model_usage ADD CONSTRAINT model_usage_household_id_fkey FOREIGN KEY (household_id) REFERENCES households(id) ON DELETE SET NULL;
ALTER TABLE ONLY model_usage ADD CONSTRAINT model_usage_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE SET NULL;
ALTER TABLE ONLY notification_deliveries ADD CONSTRAINT notification_deliveries_notification_id_fkey FOREIGN KEY (notification_id) REFERENCES notifications(id) ON DELETE CASCADE;
ALTER TABLE ONLY notification_deliveries ADD CONSTRAINT notification_deliveries_target_id_fkey FOREIGN KEY (target_id) REFERENCES notification_targets(id) ON DELETE SET NULL;
ALTER TABLE ONLY notification_deliveries ADD CONSTRAINT notification_deliveries_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY notification_settings ADD CONSTRAINT notification_settings_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY notification_targets ADD CONSTRAINT notification_targets_contact_id_fkey FOREIGN KEY (contact_id) REFERENCES contacts(id) ON DELETE CASCADE;
ALTER TABLE ONLY notification_targets ADD CONSTRAINT notification_targets_sign_in_id_fkey FOREIGN KEY (sign_in_id) REFERENCES sign_ins(id) ON DELETE CASCADE;
ALTER TABLE ONLY notification_targets ADD CONSTRAINT notification_targets_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY notifications ADD CONSTRAINT notifications_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY pairings ADD CONSTRAINT pairings_sign_in_id_fkey FOREIGN KEY (sign_in_id) REFERENCES sign_ins(id) ON DELETE CASCADE;
ALTER TABLE ONLY pairings ADD CONSTRAINT pairings_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY password_links ADD CONSTRAINT password_links_issued_by_fkey FOREIGN KEY (issued_by) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY password_links ADD CONSTRAINT password_links_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY pictures ADD CONSTRAINT pictures_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY referrals ADD CONSTRAINT referrals_message_id_fkey FOREIGN KEY (message_id) REFERENCES messages(id) ON DELETE CASCADE;
ALTER TABLE ONLY referrals ADD CONSTRAINT referrals_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY reminder_feeds ADD CONSTRAINT reminder_feeds_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY reminder_occurrences ADD CONSTRAINT reminder_occurrences_reminder_id_fkey FOREIGN KEY (reminder_id) REFERENCES reminders(id) ON DELETE CASCADE;
ALTER TABLE ONLY reminder_occurrences ADD CONSTRAINT reminder_occurrences_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY reminders ADD CONSTRAINT reminders_set_by_fkey FOREIGN KEY (set_by) REFERENCES users(id) ON DELETE SET NULL;
ALTER TABLE ONLY reminders ADD CONSTRAINT reminders_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY room_names ADD CONSTRAINT room_names_customer_id_fkey FOREIGN KEY (customer_id) REFERENCES customers(id) ON DELETE CASCADE;
ALTER TABLE ONLY room_names ADD CONSTRAINT room_names_room_id_fkey FOREIGN KEY (room_id) REFERENCES rooms(id) ON DELETE CASCADE;
ALTER TABLE ONLY room_slang ADD CONSTRAINT room_slang_room_id_fkey FOREIGN KEY (room_id) REFERENCES rooms(id) ON DELETE CASCADE;
ALTER TABLE ONLY room_waits ADD CONSTRAINT room_waits_room_id_fkey FOREIGN KEY (room_id) REFERENCES rooms(id) ON DELETE CASCADE;
ALTER TABLE ONLY rooms ADD CONSTRAINT rooms_channel_id_fkey FOREIGN KEY (channel_id) REFERENCES channels(id) ON DELETE CASCADE;
ALTER TABLE ONLY rooms ADD CONSTRAINT rooms_session_id_fkey FOREIGN KEY (session_id) REFERENCES sessions(id) ON DELETE SET NULL;
ALTER TABLE ONLY rooms ADD CONSTRAINT rooms_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY sandbox_files ADD CONSTRAINT sandbox_files_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY satellite_choices ADD CONSTRAINT satellite_choices_household_id_fkey FOREIGN KEY (household_id) REFERENCES households(id) ON DELETE CASCADE;
ALTER TABLE ONLY satellite_choices ADD CONSTRAINT satellite_choices_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY satellite_conversations ADD CONSTRAINT satellite_conversations_session_id_fkey FOREIGN KEY (session_id) REFERENCES sessions(id) ON DELETE CASCADE;
ALTER TABLE ONLY satellite_conversations ADD CONSTRAINT satellite_conversations_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY search_collections ADD CONSTRAINT search_collections_household_id_fkey FOREIGN KEY (household_id) REFERENCES households(id) ON DELETE CASCADE;
ALTER TABLE ONLY search_collections ADD CONSTRAINT search_collections_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY search_entries ADD CONSTRAINT search_entries_collection_fkey FOREIGN KEY (collection) REFERENCES search_collections(id) ON DELETE CASCADE;
ALTER TABLE ONLY search_postings ADD CONSTRAINT search_postings_collection_fkey FOREIGN KEY (collection) REFERENCES search_collections(id) ON DELETE CASCADE;
ALTER TABLE ONLY search_sketches ADD CONSTRAINT search_sketches_collection_fkey FOREIGN KEY (collection) REFERENCES search_collections(id) ON DELETE CASCADE;
ALTER TABLE ONLY sessions ADD CONSTRAINT sessions_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY setup_plans ADD CONSTRAINT setup_plans_revises_fkey FOREIGN KEY (revises) REFERENCES setup_plans(id) ON DELETE SET NULL;
ALTER TABLE ONLY setup_plans ADD CONSTRAINT setup_plans_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY sign_ins ADD CONSTRAINT sign_ins_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY skills ADD CONSTRAINT skills_household_id_fkey FOREIGN KEY (household_id) REFERENCES households(id) ON DELETE CASCADE;
ALTER TABLE ONLY speech_cache ADD CONSTRAINT speech_cache_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY stickers ADD CONSTRAINT stickers_household_id_fkey FOREIGN KEY (household_id) REFERENCES households(id) ON DELETE CASCADE;
ALTER TABLE ONLY stories ADD CONSTRAINT stories_session_id_fkey FOREIGN KEY (session_id) REFERENCES sessions(id) ON DELETE CASCADE;
ALTER TABLE ONLY story_imports ADD CONSTRAINT story_imports_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY story_library ADD CONSTRAINT story_library_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY time_in_use ADD CONSTRAINT time_in_use_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY tool_calls ADD CONSTRAINT tool_calls_household_id_fkey FOREIGN KEY (household_id) REFERENCES households(id) ON DELETE CASCADE;
ALTER TABLE ONLY tool_calls ADD CONSTRAINT tool_calls_session_id_fkey FOREIGN KEY (session_id) REFERENCES sessions(id) ON DELETE SET NULL;
ALTER TABLE ONLY tool_calls ADD CONSTRAINT tool_calls_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY tool_grants ADD CONSTRAINT tool_grants_household_id_fkey FOREIGN KEY (household_id) REFERENCES households(id) ON DELETE CASCADE;
ALTER TABLE ONLY tool_grants ADD CONSTRAINT tool_grants_person_id_fkey FOREIGN KEY (person_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY traces ADD CONSTRAINT traces_id_fkey FOREIGN KEY (id) REFERENCES turns(id) ON DELETE CASCADE;
ALTER TABLE ONLY traces ADD CONSTRAINT traces_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY transcriptions ADD CONSTRAINT transcriptions_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY turns ADD CONSTRAINT turns_message_id_fkey FOREIGN KEY (message_id) REFERENCES messages(id) ON DELETE CASCADE;
ALTER TABLE ONLY turns ADD CONSTRAINT turns_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY users ADD CONSTRAINT users_household_id_fkey FOREIGN KEY (household_id) REFERENCES households(id) ON DELETE CASCADE;
ALTER TABLE ONLY visitor_sockets ADD CONSTRAINT visitor_sockets_channel_id_fkey FOREIGN KEY (channel_id) REFERENCES channels(id) ON DELETE CASCADE;
ALTER TABLE ONLY wyoming_listeners ADD CONSTRAINT wyoming_listeners_household_id_fkey FOREIGN KEY (household_id) REFERENCES households(id) ON DELETE CASCADE;
ALTER TABLE ONLY wyoming_listeners ADD CONSTRAINT wyoming_listeners_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
