"""Puts a backup in the place of whatever a site holds, or else changes nothing."""

from contextlib import ExitStack

import psycopg
from psycopg.sql import SQL, Identifier

from banyan.kernel.db import Transaction
from banyan.kernel.errors import ConflictError
from banyan.migrations import PlainConnection, migrating
from banyan_app.backup import schema
from banyan_app.backup.archive import Backup
from banyan_app.backup.site import Site
from banyan_app.recovery import take_over

# A download's type comes from the database, never from the blob.
_BYTES = "application/octet-stream"


def holds_data(site: Site) -> bool:
    with psycopg.connect(site.db.url) as connection:
        return bool(schema.filled_tables(connection)) or any(site.blobs.keys(""))


def restore(site: Site, backup: Backup, replace: bool) -> str:
    """The commit decides. What comes before it can be undone, and no old blob is touched until after it."""
    if not replace and holds_data(site):
        raise ConflictError(
            f"This Banyan already holds data. To delete it all and restore {backup.name}, add --replace."
        )
    wanted = set(backup.manifest.blobs)
    with ExitStack() as undo:
        with migrating(site.db) as (connection, upgrade):
            schema.use_portable_text(connection)
            schema.drop_everything(connection)
            upgrade(backup.manifest.revision)
            strangers = _load(connection, backup)
            upgrade("head")
            take_over(Transaction(connection))
            _analyze(connection)
            present = set(site.blobs.keys(""))
            for key in sorted(wanted - present):
                undo.callback(site.blobs.delete, key)
                site.blobs.put(key, backup.blob(key), _BYTES)
            if (old_key := site.master_key()) != backup.manifest.master_key:
                undo.callback(site.set_master_key, old_key)
                site.set_master_key(backup.manifest.master_key)
        undo.pop_all()
    for key in wanted & present:
        if site.blobs.get(key) != (content := backup.blob(key)):
            site.blobs.put(key, content, _BYTES)
    for key in present - wanted:
        site.blobs.delete(key)
    left_out = f" Left out, as they are not Banyan's: the tables {', '.join(strangers)}." if strangers else ""
    return f"Restored {backup.name} ({backup.manifest.summary()}).{left_out}"


def _load(connection: PlainConnection, backup: Backup) -> list[str]:
    """Returns the names of the backup's tables that no migration makes."""
    tables, saved = schema.tables(connection), backup.manifest.tables
    for name, columns in tables.items():
        if name not in saved or set(saved[name].columns) != set(columns):
            raise backup.damaged(f"its table {name} is not as revision {backup.manifest.revision} made it.")
    try:
        with schema.checks_deferred(connection):
            for name in tables:
                _load_table(connection, backup, name)
        for name, value in backup.manifest.sequences.items():
            connection.execute("SELECT setval(to_regclass(quote_ident(%s)), %s)", [name, value])
    except (psycopg.DataError, psycopg.IntegrityError) as error:
        # The driver's message would quote the row.
        raise backup.damaged(f"a row of {error.diag.table_name or name} does not fit its table.") from None
    return sorted(saved.keys() - tables.keys())


def _load_table(connection: PlainConnection, backup: Backup, name: str) -> None:
    table = backup.manifest.tables[name]
    with connection.cursor() as cursor:
        # A migration may have put rows in, and the backup has its own copy of those.
        cursor.execute(SQL("DELETE FROM {}").format(Identifier(name)))
        with cursor.copy(schema.copy_statement(name, table.columns, SQL("FROM STDIN"))) as stream:
            for block in backup.table(name):
                stream.write(block)
        if cursor.rowcount != table.rows:
            raise backup.damaged(f"its table {name} has {cursor.rowcount} rows instead of {table.rows}.")


def _analyze(connection: PlainConnection) -> None:
    """Without statistics the first queries would be planned as if every table were empty."""
    for name in schema.filled_tables(connection):
        connection.execute(SQL("ANALYZE {}").format(Identifier(name)))
