"""Rewrites schema.sql, the readable picture of what the migrations build."""

import re
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

from banyan import migrations
from banyan.kernel.db import Database
from banyan_app.local.postgres import embedded_postgres
from banyan_app.local.programs import POSTGRES
from banyan_app.local.settings import LocalSettings

SCHEMA = Path(migrations.__file__).with_name("schema.sql")


def schema_of(url: str) -> str:
    program = POSTGRES.install(LocalSettings()) / "pg_dump"
    options = ["--schema-only", "--no-owner", "--no-comments", "--exclude-table=alembic_version"]
    dump = subprocess.run([program, *options, url], capture_output=True, text=True, check=True).stdout
    statements = re.sub(r"^(--|SET |SELECT pg_catalog|\\).*\n", "", dump, flags=re.MULTILINE)
    plain = re.sub(r"\n{2,}", "\n", statements.replace("public.", "").replace("\n    ADD ", " ADD "))
    return (
        "-- Written by `make schema` from the migrations.\n" + plain.replace("CREATE TABLE", "\nCREATE TABLE").lstrip()
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, embedded_postgres(LocalSettings(data_dir=Path(folder))) as url:
        with closing(Database(url)) as db:
            migrations.migrate(db)
        SCHEMA.write_text(schema_of(url))
