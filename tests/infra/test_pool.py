from contextlib import closing

import pytest
from psycopg.conninfo import make_conninfo

from banyan.kernel.db import Database, DatabaseDownError


@pytest.fixture
def one(cluster):
    with closing(Database(cluster.url, size=1, wait_s=0.05)) as db:
        yield db


def test_a_full_pool_makes_a_caller_wait_only_so_long_and_then_recovers(one):
    with one.connection(), pytest.raises(DatabaseDownError):
        one.run("SELECT")
    assert one.value("SELECT 1") == 1


def test_a_connection_left_in_a_transaction_is_not_handed_on(one):
    with one.connection() as connection:
        connection.execute("BEGIN; SET application_name = 'unfinished'")
    assert one.value("SHOW application_name") != "unfinished"


def test_a_connection_that_the_server_ended_is_replaced_unnoticed(one, cluster):
    first = one.value("SELECT pg_backend_pid()")
    assert cluster.value("SELECT pg_terminate_backend(%(pid)s, 10000)", pid=first)
    assert one.value("SELECT pg_backend_pid()") != first


def test_failing_to_connect_uses_up_no_room(cluster):
    urls = iter([make_conninfo(cluster.url, dbname="missing"), cluster.url])
    with closing(Database(lambda: next(urls), size=1, wait_s=0)) as db:
        with pytest.raises(DatabaseDownError):
            db.run("SELECT")
        assert db.value("SELECT 1") == 1
