"""Migrated databases that serve one test after another. Emptying one costs far less than copying its 12 MB."""

from contextlib import closing

from banyan.kernel.db import Database

_CATALOGS = ("class", "attribute", "constraint", "trigger", "proc", "namespace")
_SHAPE = f"""SELECT {", ".join(f"(SELECT count(*) FROM pg_{name}) AS {name}s" for name in _CATALOGS)},
    ARRAY(SELECT tablename::text FROM pg_tables WHERE schemaname = 'public' ORDER BY 1) AS tables,
    ARRAY(TABLE alembic_version) AS revision,
    (SELECT count(*) FROM pg_db_role_setting JOIN pg_database d ON d.oid = setdatabase
     WHERE datname = current_database()) AS settings"""
_EMPTYING = """SET session_replication_role = replica; {deletions};
    SELECT setval(oid::regclass, 1, false) FROM pg_class WHERE relkind = 'S';
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE datname = current_database() AND pid <> pg_backend_pid() AND backend_type = 'client backend'"""


class Spares:
    def __init__(self, new_database):
        self._create, self._free = new_database, [new_database()]
        with closing(Database(self._free[0])) as db:
            self._shape = db.row(_SHAPE)
            tables = [name for name in self._shape["tables"] if name != "alembic_version"]
            assert not [name for name in tables if db.row(f"SELECT 1 FROM {name}")], "a migration's rows would be lost"
        self._emptying = _EMPTYING.format(deletions="; ".join(f"DELETE FROM {name}" for name in tables))

    def take(self):
        return self._free.pop() if self._free else self._create()

    def give_back(self, url):
        """One whose tables or settings a test has changed is not used again."""
        with closing(Database(url)) as db:
            if db.value("SELECT to_regclass('alembic_version')") and db.row(_SHAPE) == self._shape:
                db.run(self._emptying)
                self._free.append(url)
