"""Brings a database up to this version."""

from pathlib import Path

from banyan.kernel.db import Database, Db
from banyan.kernel.errors import ConflictError

_FOLDER = Path(__file__).parent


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
        raise ConflictError(f"The database is at revision {current}, from a newer Banyan. Upgrade Banyan to open it.")
    # Imported only now: together they would add half a second to every start.
    import psycopg
    import sqlalchemy
    from alembic import command, config

    engine = sqlalchemy.create_engine(
        "postgresql+psycopg://", creator=lambda: psycopg.connect(db.url), poolclass=sqlalchemy.NullPool
    )
    with engine.begin() as connection:
        connection.exec_driver_sql("SELECT pg_advisory_xact_lock(hashtext('banyan migrations'))")
        settings = config.Config(attributes={"connection": connection})
        settings.set_main_option("script_location", str(_FOLDER).replace("%", "%%"))
        command.upgrade(settings, "head")


def run_sql(sql: str) -> None:
    """For a revision: run statements exactly as they are written."""
    from alembic import op

    op.get_bind().execution_options(no_parameters=True).exec_driver_sql(sql)
