"""The time and memory of `banyan backup` and `banyan restore`.

    python -m tests.benchmarks.backup [--messages 100000]

Each message has a search entry with a vector of 384 numbers, and every 500 have a file of 250 KB.
"""

import argparse
import os
import sys
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path

import psutil
from psycopg.conninfo import make_conninfo

from banyan.kernel.db import Database
from banyan.migrations import migrating
from banyan_app.local.postgres import embedded_postgres
from banyan_app.local.settings import LocalSettings
from banyan_app.local.storage import FileSecrets, FolderBlobs

FILL = """
INSERT INTO households VALUES (md5('h')::uuid, 'Home', now());
INSERT INTO users (id, household_id, username, display_name, role, is_admin, timezone, locale, region, age_band,
    created_at) VALUES (md5('u')::uuid, md5('h')::uuid, 'u', 'u', 'owner', true, 'UTC', 'en', 'US', 'adult', now());
INSERT INTO sessions (id, user_id, title, created_at, updated_at)
    SELECT md5('s' || n)::uuid, md5('u')::uuid, 'Talk', now(), now() FROM generate_series(0, {count} / 100) n;
INSERT INTO messages (id, session_id, user_id, position, role, text, terms, created_at)
    SELECT gen_random_uuid(), md5('s' || n / 100)::uuid, md5('u')::uuid, n, 'user', text, text::tsvector, now()
    FROM generate_series(1, {count}) n, LATERAL (SELECT string_agg('w' || (random() ^ 3 * 20000)::int, ' ') AS text
        FROM generate_series(n, n + 14)) words;
INSERT INTO search_collections (id, last_seq, live, total_length) VALUES (md5('u')::uuid, 0, 0, 0);
WITH vectors AS MATERIALIZED (SELECT n, array_agg(random() / 5 - 0.1)::halfvec AS embedding
    FROM generate_series(0, 499) n, generate_series(1, 384) GROUP BY n)
INSERT INTO search_entries (collection, seq, id, source, position, sitting, length, traits, speaker, embedding, terms,
    heading, text) SELECT user_id, position, id, session_id, position, 0, 15, 0, '', embedding, terms, '', text
    FROM messages JOIN vectors ON n = position % 500"""


def measure(command, file, data_dir, url, postgres):
    def database_cpu():
        return sum(postgres.cpu_times()[:4])

    environment = os.environ | {"BANYAN_DATA_DIR": str(data_dir), "BANYAN_DATABASE_URL": url}
    started, before, peak, cpu = time.monotonic(), database_cpu(), 0, 0
    process = psutil.Popen([Path(sys.executable).with_name("banyan"), command, file], env=environment)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak, cpu = max(peak, process.memory_info().rss), sum(process.cpu_times()[:2])
        time.sleep(0.05)
    assert process.returncode == 0
    seconds = time.monotonic() - started
    # A server process's time is counted once it has ended.
    time.sleep(1)
    print(
        f"{command}: {seconds:.1f} s, CPU {cpu:.1f} s + {database_cpu() - before:.1f} s in PostgreSQL, "
        f"peak {peak / 10**6:.0f} MB, load {os.getloadavg()[0]:.1f}",
        flush=True,
    )


def main(count, folder):
    old = folder / "old"
    with embedded_postgres(LocalSettings(data_dir=old)) as url:
        with closing(Database(url)) as db:
            db.run("CREATE DATABASE restored")
            with migrating(db) as (connection, upgrade):
                upgrade("head")
                connection.execute(FILL.format(count=count))
        FileSecrets(old).master_key()
        for number in range(count // 500):
            FolderBlobs(old / "blobs", None).put(f"users/u/{number}", os.urandom(250_000), "")
        postgres = psutil.Process(int((old / "postgres" / "postmaster.pid").read_text().split()[0]))
        measure("backup", folder / "backup.zip", old, url, postgres)
        measure("restore", folder / "backup.zip", folder / "new", make_conninfo(url, dbname="restored"), postgres)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--messages", type=int, default=100_000)
    with tempfile.TemporaryDirectory() as scratch:
        main(parser.parse_args().messages, Path(scratch))
