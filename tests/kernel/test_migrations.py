import pytest

from banyan.kernel.errors import ConflictError
from banyan.migrations import migrate
from scripts.dump_schema import SCHEMA, schema_of


def test_schema_sql_is_what_the_migrations_build(new_database):
    assert schema_of(new_database()) == SCHEMA.read_text(), "run `make schema`"


def test_a_newer_database_is_refused(still):
    still.host.db.run("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(ConflictError, match="newer Banyan"):
        migrate(still.host.db)
