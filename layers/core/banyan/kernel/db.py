"""PostgreSQL behind four calls. Parameters are named, as in `%(user_id)s`; a dict goes in as jsonb, a UUID as text."""

import select
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import orjson
import psycopg
from psycopg.rows import dict_row
from psycopg.types.json import JsonbDumper, set_json_dumps, set_json_loads
from psycopg.types.string import TextLoader
from psycopg_pool import ConnectionPool

from banyan.kernel.errors import ConflictError, InvalidError, UnavailableError

Row = dict[str, Any]
Connection = psycopg.Connection[Row]

# Put in a statement whose loss in a power cut is harmless: its commit then does not wait for the disk.
NO_FLUSH = "set_config('synchronous_commit', 'off', true) IS NOT NULL"


class Db(ABC):
    """What a store needs: the pool, where each statement commits, or one open transaction."""

    @abstractmethod
    def connection(self) -> AbstractContextManager[Connection]: ...

    @abstractmethod
    def transaction(self) -> AbstractContextManager["Transaction"]: ...

    def rows(self, sql: str, /, **params: object) -> list[Row]:
        with self.connection() as connection:
            return connection.execute(sql, params).fetchall()

    def row(self, sql: str, /, **params: object) -> Row | None:
        with self.connection() as connection:
            return connection.execute(sql, params).fetchone()

    def value(self, sql: str, /, **params: object) -> Any:
        """The first column of the first row, or None."""
        row = self.row(sql, **params)
        return next(iter(row.values())) if row else None

    def run(self, sql: str, /, **params: object) -> int:
        """Returns the number of rows touched."""
        with self.connection() as connection:
            return connection.execute(sql, params).rowcount

    def copy(self, table: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        statement = f"COPY {table} ({', '.join(columns)}) FROM STDIN"
        with self.connection() as connection, connection.cursor().copy(statement) as stream:
            for row in rows:
                stream.write_row(row)


class Transaction(Db):
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.after_commit: list[Callable[[], object]] = []

    @contextmanager
    def connection(self) -> Iterator[Connection]:
        with _translated_errors():
            yield self._connection

    @contextmanager
    def transaction(self) -> Iterator["Transaction"]:
        with self._connection.transaction():
            yield self


class Database(Db):
    def __init__(self, url: str, size: int = 10, wait_s: float = 10) -> None:
        self.url = url
        self._pool: ConnectionPool[Connection] = ConnectionPool(
            url,
            min_size=1,
            max_size=size,
            timeout=wait_s,
            kwargs={"autocommit": True, "row_factory": dict_row, "prepare_threshold": 1, "connect_timeout": 10},
            configure=_configure,
            check=_check_alive,
            open=True,
        )

    @contextmanager
    def connection(self) -> Iterator[Connection]:
        with _translated_errors():
            connection = self._pool.getconn()
            try:
                yield connection
            finally:
                self._pool.putconn(connection)

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        with self.connection() as connection, connection.transaction():
            yield (transaction := Transaction(connection))
        for action in transaction.after_commit:
            action()

    def close(self) -> None:
        self._pool.close()


def assignments(changes: Mapping[str, object]) -> str:
    """The SET list for a partial update. The keys are a model's field names, never a user's text."""
    return ", ".join(f"{column} = %({column})s" for column in changes) or "id = id"


def _configure(connection: Connection) -> None:
    set_json_dumps(orjson.dumps, connection)
    set_json_loads(orjson.loads, connection)
    connection.adapters.register_dumper(dict, JsonbDumper)
    connection.adapters.register_loader("uuid", TextLoader)
    connection.prepared_max = 400
    connection.execute("SET TimeZone = 'UTC'; SET statement_timeout = '60s'; SET jit = off")


def _check_alive(connection: Connection) -> None:
    """An idle connection has something to read only if the server hung up, so a live one costs no round trip."""
    poller = select.poll()
    poller.register(connection.fileno(), select.POLLIN)
    if poller.poll(0):
        ConnectionPool.check_connection(connection)


@contextmanager
def _translated_errors() -> Iterator[None]:
    """The driver's messages can quote a user's text, so they go no further than the cause chain."""
    try:
        yield
    except psycopg.errors.UniqueViolation as error:
        raise ConflictError("That already exists.") from error
    except psycopg.errors.ForeignKeyViolation as error:
        raise ConflictError("That refers to something that no longer exists, or is still in use.") from error
    except (psycopg.DataError, psycopg.errors.ProgramLimitExceeded, UnicodeEncodeError) as error:
        raise InvalidError("A value cannot be stored: it is out of range, or holds NUL or broken Unicode.") from error
    except psycopg.OperationalError as error:
        raise UnavailableError("The database cannot be reached. Try again shortly.", "database_down") from error
