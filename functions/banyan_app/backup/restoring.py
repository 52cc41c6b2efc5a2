"""Puts a backup in the place of whatever a site holds, or else changes nothing."""

from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack

import psycopg
from psycopg.sql import SQL, Identifier
from psycopg.types.json import JsonbDumper

from banyan.features.operations.backups import Protection
from banyan.features.plugins.migrating import run_step
from banyan.features.plugins.models import PluginError
from banyan.kernel.connection import Connection
from banyan.kernel.db import Transaction
from banyan.kernel.errors import ConflictError
from banyan.kernel.text import Phrase
from banyan.migrations import PlainConnection, known_revisions, migrating
from banyan_app.backup import schema
from banyan_app.backup.archive import Backup
from banyan_app.backup.site import Site
from banyan_app.recovery import take_over

# A download's type comes from the database, never from the blob.
_BYTES = "application/octet-stream"
_OTHER_COLUMNS = Phrase(
    "表 {table} 和数据库版本 {revision} 的不一样。", "its table {table} is not as revision {revision} made it."
)
_BAD_ROW = Phrase("表 {table} 里有一行不符合表的结构。", "a row of {table} does not fit its table.")
_OTHER_COUNT = Phrase(
    "表 {table} 有 {found} 行，应该是 {stated} 行。", "its table {table} has {found} rows instead of {stated}."
)
_HOLDS_DATA = Phrase(
    "这个伴言里已经有数据。要全部删除并恢复 {name}，请加上 --replace。",
    "This Banyan already holds data. To delete it all and restore {name}, add --replace.",
)
_UNKNOWN_REVISION = Phrase(
    "插件 {plugin} 的一个迁移标着未知的数据库版本。", "a migration of the plugin {plugin} has an unknown revision."
)
_PLUGIN_FAILED = Phrase(
    "无法重建插件 {plugin} 的数据表。{why}", "The tables of the plugin {plugin} cannot be made again. {why}"
)


def holds_data(site: Site) -> bool:
    with psycopg.connect(site.db.url) as connection:
        return bool(schema.filled_tables(connection)) or any(site.blobs.keys(""))


def restore(site: Site, backup: Backup, replace: bool) -> str:
    """The commit decides. What comes before it can be undone, and no old blob is touched until after it."""
    if not replace and holds_data(site):
        raise ConflictError(_HOLDS_DATA.filled(name=backup.name))
    wanted, protection = set(backup.manifest.blobs), _protection(site)
    with ExitStack() as undo:
        with migrating(site.db) as (connection, upgrade):
            schema.use_portable_text(connection)
            schema.drop_everything(connection)
            _make_tables(connection, backup, upgrade)
            strangers = _load(connection, backup)
            upgrade("head")
            connection.adapters.register_dumper(dict, JsonbDumper)
            protection.put_back(Transaction(connection))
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


def _protection(site: Site) -> Protection:
    with psycopg.connect(site.db.url) as connection:
        has_settings = {"name", "value"} <= set(schema.tables(connection).get("site_settings", ()))
    return Protection.in_force(site.db) if has_settings else Protection()


def _make_tables(connection: Connection, backup: Backup, upgrade: Callable[[str], None]) -> None:
    """Plugins need not be installed: each of their migrations runs again, at the revision where it first did."""
    counts = Counter[str]()
    for migration in backup.manifest.plugin_migrations:
        if migration.revision not in known_revisions() or migration.revision > backup.manifest.revision:
            raise backup.damaged(_UNKNOWN_REVISION.filled(plugin=migration.plugin))
        upgrade(migration.revision)
        counts[migration.plugin] += 1
        try:
            run_step(Transaction(connection), counts[migration.plugin], migration.sql)
        except PluginError as error:
            raise ConflictError(_PLUGIN_FAILED.filled(plugin=migration.plugin, why=error.phrase)) from error
    upgrade(backup.manifest.revision)


def _load(connection: PlainConnection, backup: Backup) -> list[str]:
    """Returns the names of the backup's tables that no migration makes."""
    tables, saved = schema.tables(connection), backup.manifest.tables
    of_plugins = tuple(f"{migration.plugin}_" for migration in backup.manifest.plugin_migrations)
    # A plugin's table that somebody had dropped by hand comes back empty.
    tables = {name: columns for name, columns in tables.items() if name in saved or not name.startswith(of_plugins)}
    for name, columns in tables.items():
        if name not in saved or set(saved[name].columns) != set(columns):
            raise backup.damaged(_OTHER_COLUMNS.filled(table=name, revision=backup.manifest.revision))
    try:
        with schema.checks_deferred(connection):
            for name in tables:
                _load_table(connection, backup, name)
        for name, value in backup.manifest.sequences.items():
            connection.execute("SELECT setval(to_regclass(quote_ident(%s)), %s)", [name, value])
    except (psycopg.DataError, psycopg.IntegrityError) as error:
        # The driver's message would quote the row.
        raise backup.damaged(_BAD_ROW.filled(table=error.diag.table_name or name)) from None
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
            raise backup.damaged(_OTHER_COUNT.filled(table=name, found=cursor.rowcount, stated=table.rows))


def _analyze(connection: PlainConnection) -> None:
    """Without statistics the first queries would be planned as if every table were empty."""
    for name in schema.filled_tables(connection):
        connection.execute(SQL("ANALYZE {}").format(Identifier(name)))
