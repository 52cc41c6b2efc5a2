"""Brings a database up to this version."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

import psycopg

from banyan.kernel.connection import Connection
from banyan.kernel.db import Database, Db
from banyan.kernel.errors import ConflictError
from banyan.kernel.text import Phrase

PlainConnection = psycopg.Connection[Any]

LOCK = "hashtext('banyan migrations')"
# The `type` and `identity` of every table, view, sequence, type and function that migrations have made.
OBJECTS = """SELECT object.type, object.identity FROM pg_depend member, pg_identify_object(classid, objid, 0) object
    WHERE refclassid = 'pg_namespace'::regclass AND deptype = 'n' AND classid <> 'pg_extension'::regclass
        AND refobjid = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
        AND NOT EXISTS (SELECT FROM pg_depend owner
            WHERE (owner.classid, owner.objid) = (member.classid, member.objid) AND owner.deptype IN ('e', 'i'))"""
_FOLDER = Path(__file__).parent
_FROM_NEWER = Phrase(
    "数据库的版本是 {revision}，来自更新的伴言。请升级伴言后再打开。",
    "The database is at revision {revision}, from a newer Banyan. Upgrade Banyan to open it.",
)


def known_revisions() -> list[str]:
    """Revisions are numbered, and each file's name starts with its number."""
    return sorted(path.name.split("_")[0] for path in _FOLDER.glob("versions/[0-9]*.py"))


def current_revision(db: Db) -> str | None:
    if not db.value("SELECT to_regclass('alembic_version') IS NOT NULL"):
        return None
    revision: str | None = db.value("SELECT version_num FROM alembic_version")
    return revision


def migrate(db: Database) -> None:
    current, known = current_revision(db), known_revisions()
    if current == known[-1]:
        return
    if current and current not in known:
        raise ConflictError(_FROM_NEWER.filled(revision=current))
    with migrating(db) as (_, upgrade):
        upgrade("head")


@contextmanager
def migrating(db: Database) -> Iterator[tuple[Connection, Callable[[str], None]]]:
    """One transaction, beside which no other migration or backup runs, and a way to reach a revision inside it."""
    # Imported only now: together they would add half a second to every start.
    import sqlalchemy
    from alembic import command, config

    engine = sqlalchemy.create_engine(
        "postgresql+psycopg://",
        creator=lambda: Connection.connect(db.url, prepare_threshold=None),
        poolclass=sqlalchemy.NullPool,
    )
    with engine.begin() as connection:
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({LOCK})")
        settings = config.Config(attributes={"connection": connection})
        settings.set_main_option("script_location", str(_FOLDER).replace("%", "%%"))
        plain = cast(Connection, connection.connection.driver_connection)
        yield plain, lambda revision: command.upgrade(settings, revision)


def run_sql(sql: str) -> None:
    """For a revision: run statements exactly as they are written."""
    from alembic import op

    op.get_bind().execution_options(no_parameters=True).exec_driver_sql(sql)
