from contextlib import closing, suppress
from datetime import UTC, datetime

import psycopg
import pytest

from banyan.kernel.db import Database, DatabaseDownError
from banyan.kernel.errors import ConflictError


@pytest.fixture
def db(new_database):
    with closing(Database(new_database("template0"), size=1)) as one_connection:
        yield one_connection


def prepared(db):
    return db.values("SELECT statement FROM pg_prepared_statements WHERE statement NOT LIKE '%%pg_prepared%%'")


def test_a_statement_is_prepared_when_it_comes_again_and_gives_the_same(db):
    sent = {"at": datetime(2027, 1, 4, tzinfo=UTC), "doc": {"名": [1]}, "texts": ["a'; --", None], "raw": b"\0\xff"}
    sql = "SELECT %(at)s AS at, %(doc)s AS doc, %(texts)s::text[] AS texts, %(raw)s AS raw"
    assert (db.row(sql, **sent), prepared(db)) == (sent, [])
    assert [db.row(sql, **sent) for _ in range(2)] == [sent, sent]
    assert len(prepared(db)) == 1


def test_one_statement_takes_values_of_other_types(db):
    for value in [1, 1, 2**40, 2**40, 1.5, 1.5, None, None, "text", 1]:
        assert db.value("SELECT %(value)s", value=value) == value


def test_several_statements_run_together_as_often_as_they_come(db):
    for _ in range(3):
        assert db.run("DROP TABLE IF EXISTS t; CREATE TABLE t (n int); INSERT INTO t VALUES (1), (2)") == 2


def test_a_statement_whose_columns_have_changed_is_prepared_anew(db):
    db.run("CREATE TABLE t AS SELECT 1 AS a")
    assert [db.row("TABLE t") for _ in range(2)] == [{"a": 1}] * 2
    db.run("ALTER TABLE t ADD b int DEFAULT 2")
    with pytest.raises(psycopg.errors.FeatureNotSupported):
        db.row("TABLE t")
    assert db.row("TABLE t") == {"a": 1, "b": 2}


def test_prepared_statements_do_not_pile_up(db):
    for number in [*range(500), 0]:
        assert [db.value(f"SELECT {number}") for _ in range(2)] == [number, number]
    assert len(prepared(db)) < 400


def test_a_connection_that_is_lost_midway_is_an_outage_and_is_replaced(db):
    with pytest.raises(DatabaseDownError), db.transaction() as tx:
        tx.run("SELECT pg_terminate_backend(pg_backend_pid()), pg_sleep(5)")
    assert db.value("SELECT 1") == 1


def test_a_transaction_is_all_or_nothing_and_one_within_it_can_fail_alone(db):
    db.run("CREATE TABLE t (n int UNIQUE DEFERRABLE INITIALLY DEFERRED)")
    with db.transaction() as tx:
        tx.run("INSERT INTO t VALUES (1)")
        with suppress(KeyError), tx.transaction():
            tx.run("INSERT INTO t VALUES (2)")
            raise KeyError
    with suppress(KeyError), db.transaction() as tx:
        tx.run("INSERT INTO t VALUES (3)")
        raise KeyError
    with pytest.raises(ConflictError), db.transaction() as tx:
        tx.run("INSERT INTO t VALUES (4), (1)")
    assert db.values("TABLE t") == [1]
