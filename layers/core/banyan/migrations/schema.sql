-- Written by `make schema` from the migrations.
CREATE EXTENSION IF NOT EXISTS vector WITH SCHEMA public;

CREATE TABLE audit_log (
    id uuid NOT NULL,
    at timestamp with time zone NOT NULL,
    action text NOT NULL,
    actor_id uuid,
    subject_id uuid,
    address text NOT NULL,
    detail jsonb NOT NULL
);

CREATE TABLE connections (
    id text NOT NULL,
    user_id uuid NOT NULL,
    sign_in_id uuid NOT NULL,
    topic text DEFAULT ''::text NOT NULL,
    connected_at timestamp with time zone NOT NULL
);

CREATE TABLE households (
    id uuid NOT NULL,
    name text NOT NULL,
    created_at timestamp with time zone NOT NULL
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
    CONSTRAINT messages_role_check CHECK ((role = ANY (ARRAY['user'::text, 'assistant'::text, 'notice'::text]))),
    CONSTRAINT messages_status_check CHECK ((status = ANY (ARRAY['complete'::text, 'stopped'::text, 'failed'::text])))
);

CREATE TABLE model_usage (
    user_id uuid NOT NULL,
    household_id uuid NOT NULL,
    day date NOT NULL,
    calls integer NOT NULL,
    tokens bigint NOT NULL,
    cost double precision NOT NULL
);
CREATE UNLOGGED TABLE rate_limits (
    key text NOT NULL,
    free_at timestamp with time zone NOT NULL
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
    updated_at timestamp with time zone NOT NULL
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
    CONSTRAINT turns_status_check CHECK ((status = ANY (ARRAY['open'::text, 'complete'::text, 'stopped'::text, 'failed'::text])))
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
    CONSTRAINT users_age_band_check CHECK ((age_band = ANY (ARRAY['child'::text, 'teen'::text, 'adult'::text, 'senior'::text]))),
    CONSTRAINT users_role_check CHECK ((role = ANY (ARRAY['owner'::text, 'member'::text])))
);
ALTER TABLE ONLY audit_log ADD CONSTRAINT audit_log_pkey PRIMARY KEY (id);
ALTER TABLE ONLY connections ADD CONSTRAINT connections_pkey PRIMARY KEY (id);
ALTER TABLE ONLY households ADD CONSTRAINT households_pkey PRIMARY KEY (id);
ALTER TABLE ONLY invitations ADD CONSTRAINT invitations_code_hash_key UNIQUE (code_hash);
ALTER TABLE ONLY invitations ADD CONSTRAINT invitations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY jobs ADD CONSTRAINT jobs_kind_key_key UNIQUE (kind, key);
ALTER TABLE ONLY jobs ADD CONSTRAINT jobs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY messages ADD CONSTRAINT messages_pkey PRIMARY KEY (id);
ALTER TABLE ONLY messages ADD CONSTRAINT messages_session_id_position_key UNIQUE (session_id, "position");
ALTER TABLE ONLY model_usage ADD CONSTRAINT model_usage_pkey PRIMARY KEY (user_id, day);
ALTER TABLE ONLY rate_limits ADD CONSTRAINT rate_limits_pkey PRIMARY KEY (key);
ALTER TABLE ONLY sessions ADD CONSTRAINT sessions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY sign_ins ADD CONSTRAINT sign_ins_pkey PRIMARY KEY (id);
ALTER TABLE ONLY sign_ins ADD CONSTRAINT sign_ins_refresh_hash_key UNIQUE (refresh_hash);
ALTER TABLE ONLY site_settings ADD CONSTRAINT site_settings_pkey PRIMARY KEY (name);
ALTER TABLE ONLY traces ADD CONSTRAINT traces_pkey PRIMARY KEY (id);
ALTER TABLE ONLY turns ADD CONSTRAINT turns_pkey PRIMARY KEY (id);
ALTER TABLE ONLY turns ADD CONSTRAINT turns_user_id_client_id_key UNIQUE (user_id, client_id);
ALTER TABLE ONLY users ADD CONSTRAINT users_pkey PRIMARY KEY (id);
CREATE INDEX connections_user ON connections USING btree (user_id);
CREATE INDEX jobs_leased ON jobs USING btree (leased_until) WHERE (leased_until IS NOT NULL);
CREATE INDEX jobs_ready ON jobs USING btree (ready_at) WHERE (NOT dead);
CREATE INDEX messages_terms ON messages USING gin (terms);
CREATE INDEX messages_user ON messages USING btree (user_id, created_at, id);
CREATE INDEX model_usage_household ON model_usage USING btree (household_id, day);
CREATE INDEX sessions_user ON sessions USING btree (user_id);
CREATE INDEX sign_ins_user ON sign_ins USING btree (user_id);
CREATE INDEX traces_user ON traces USING btree (user_id, id);
CREATE INDEX turns_message ON turns USING btree (message_id);
CREATE INDEX turns_open ON turns USING btree (session_id, "position", id) WHERE (status = 'open'::text);
CREATE INDEX users_household ON users USING btree (household_id);
CREATE UNIQUE INDEX users_username ON users USING btree (lower(username));
ALTER TABLE ONLY audit_log ADD CONSTRAINT audit_log_actor_id_fkey FOREIGN KEY (actor_id) REFERENCES users(id) ON DELETE SET NULL;
ALTER TABLE ONLY audit_log ADD CONSTRAINT audit_log_subject_id_fkey FOREIGN KEY (subject_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY connections ADD CONSTRAINT connections_sign_in_id_fkey FOREIGN KEY (sign_in_id) REFERENCES sign_ins(id) ON DELETE CASCADE;
ALTER TABLE ONLY connections ADD CONSTRAINT connections_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY invitations ADD CONSTRAINT invitations_household_id_fkey FOREIGN KEY (household_id) REFERENCES households(id) ON DELETE CASCADE;
ALTER TABLE ONLY invitations ADD CONSTRAINT invitations_invited_by_fkey FOREIGN KEY (invited_by) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY jobs ADD CONSTRAINT jobs_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY messages ADD CONSTRAINT messages_session_id_fkey FOREIGN KEY (session_id) REFERENCES sessions(id) ON DELETE CASCADE;
ALTER TABLE ONLY messages ADD CONSTRAINT messages_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY model_usage ADD CONSTRAINT model_usage_household_id_fkey FOREIGN KEY (household_id) REFERENCES households(id) ON DELETE CASCADE;
ALTER TABLE ONLY model_usage ADD CONSTRAINT model_usage_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY sessions ADD CONSTRAINT sessions_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY sign_ins ADD CONSTRAINT sign_ins_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY traces ADD CONSTRAINT traces_id_fkey FOREIGN KEY (id) REFERENCES turns(id) ON DELETE CASCADE;
ALTER TABLE ONLY traces ADD CONSTRAINT traces_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY turns ADD CONSTRAINT turns_message_id_fkey FOREIGN KEY (message_id) REFERENCES messages(id) ON DELETE CASCADE;
ALTER TABLE ONLY turns ADD CONSTRAINT turns_user_id_fkey FOREIGN KEY (user_id) REFERENCES users(id) ON DELETE CASCADE;
ALTER TABLE ONLY users ADD CONSTRAINT users_household_id_fkey FOREIGN KEY (household_id) REFERENCES households(id) ON DELETE CASCADE;
