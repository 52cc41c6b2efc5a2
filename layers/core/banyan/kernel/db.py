"""PostgreSQL behind a few calls. Parameters are named, as in `%(user_id)s`; a dict goes in as jsonb, a UUID as text."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any, NamedTuple

import orjson
import psycopg
from psycopg.rows import dict_row
from psycopg.types.json import JsonbDumper, set_json_dumps, set_json_loads
from psycopg.types.string import TextLoader

from banyan.kernel import request_time
from banyan.kernel.connection import Connection
from banyan.kernel.connection import Row as Row
from banyan.kernel.errors import ConflictError, InvalidError, UnavailableError
from banyan.kernel.pool import Pool
from banyan.kernel.text import Phrase

# Put in a statement whose loss in a power cut is harmless: its commit then does not wait for the disk.
NO_FLUSH = "set_config('synchronous_commit', 'off', true) IS NOT NULL"

IDLE_S: float = 120
_LONGEST_WAKING_S = 90
_RETRY_S = 0.25
_DOWN = Phrase("连不上数据库，请稍后再试。", "The database cannot be reached. Try again shortly.")
_UNSTORABLE = Phrase(
    "有一个值存不下：它超出了范围，或者含有 NUL 或损坏的 Unicode 字符。",
    "A value cannot be stored: it is out of range, or holds NUL or broken Unicode.",
)
_FULL = Phrase(
    "服务器的磁盘满了，现在什么都存不下。请管理员腾出空间，之后会自动恢复。",
    "The server's disk is full, so nothing can be saved. It recovers by itself once an administrator frees some space.",
)
_READ_ONLY = Phrase(
    "数据库现在是只读的，什么都存不下。托管的数据库在磁盘满时会这样。",
    "The database is read-only, so nothing can be saved. A hosted one becomes so when its disk is full.",
)


class DatabaseDownError(UnavailableError):
    code = "database_down"


class WakingError(DatabaseDownError):
    """The database is paused, and the attempt that raised this has started it."""

    code = "waking"


class DiskFullError(DatabaseDownError):
    code = "disk_full"

    def __init__(self) -> None:
        super().__init__(_FULL)


class UnstorableError(InvalidError):
    pass


class Statement(NamedTuple):
    """What one store hands another to run within a statement of its own, which saves a round trip."""

    sql: str
    params: Mapping[str, object]


def as_ctes(statements: Sequence[Statement]) -> Statement:
    """For the end of a WITH list. Each one's parameters get a prefix, so that no names clash."""
    ctes, params = [], dict[str, object]()
    for number, statement in enumerate(statements):
        name = f"part{number}"
        ctes.append(f"{name} AS ({statement.sql.replace('%(', f'%({name}_')})")
        params |= {f"{name}_{key}": value for key, value in statement.params.items()}
    return Statement(", ".join(ctes), params)


class Db(ABC):
    """What a store needs: the pool, where each statement commits, or one open transaction."""

    @abstractmethod
    def connection(self) -> AbstractContextManager[Connection]: ...

    @abstractmethod
    def transaction(self) -> AbstractContextManager["Transaction"]: ...

    def rows(self, sql: str, /, **params: object) -> list[Row]:
        with self.connection() as connection:
            return connection.ask(sql, params).rows

    def row(self, sql: str, /, **params: object) -> Row | None:
        return next(iter(self.rows(sql, **params)), None)

    def value(self, sql: str, /, **params: object) -> Any:
        """The first column of the first row, or None."""
        row = self.row(sql, **params)
        return next(iter(row.values())) if row else None

    def values(self, sql: str, /, **params: object) -> list[Any]:
        """The first column of every row."""
        return [next(iter(row.values())) for row in self.rows(sql, **params)]

    def run(self, sql: str, /, **params: object) -> int:
        """Returns the number of rows touched."""
        with self.connection() as connection:
            return connection.ask(sql, params).touched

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
    def __init__(self, url: str | Callable[[], str], size: int = 10, wait_s: float = 10, pauses: bool = False) -> None:
        """`pauses` is for a server that sleeps while nobody is connected, as Aurora does."""
        self._url, self._wait_s, self.pauses = url, wait_s, pauses
        self.was_full = False
        # Given up a little before the server would, so that no statement meets a connection as it closes.
        self._pool = Pool(self._connect, size, wait_s, keep_idle_s=IDLE_S * 0.9 if pauses else math.inf)

    @property
    def url(self) -> str:
        return self._url if isinstance(self._url, str) else self._url()

    @contextmanager
    def connection(self) -> Iterator[Connection]:
        try:
            with _translated_errors():
                connection = self._pool.take()
                try:
                    yield connection
                finally:
                    self._pool.give_back(connection)
        except DiskFullError:
            self.was_full = True
            raise

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        with self.connection() as connection, connection.begun():
            yield (transaction := Transaction(connection))
        for action in transaction.after_commit:
            action()

    def check_writable(self) -> None:
        """A row may still fit a page on a full disk, so this asks for new space: a temporary file of 280 KB."""
        spill = "SELECT current_setting('transaction_read_only')::bool, count(*) FROM generate_series(1, 20000)"
        with self.transaction() as tx:
            tx.run("SET LOCAL work_mem = '64kB'")
            if tx.value(spill):
                raise DatabaseDownError(_READ_ONLY, "read_only")
        self.was_full = False

    def wait_until_awake(self) -> None:
        """For work that has no person waiting, or has told them why. Otherwise a statement raises `WakingError`."""
        deadline = time.monotonic() + request_time.at_most(_LONGEST_WAKING_S)
        while self.pauses:
            try:
                with self.connection():
                    return
            except WakingError as error:
                if time.monotonic() > deadline:
                    raise DatabaseDownError(_DOWN) from error
                time.sleep(_RETRY_S)

    def close(self) -> None:
        self._pool.close()

    def _connect(self) -> Connection:
        deadline = time.monotonic() + self._wait_s
        while True:
            try:
                return _open(self.url, self.pauses)
            except psycopg.OperationalError as error:
                # A failure to connect carries no SQLSTATE, only text.
                refused = "authentication failed" in str(error)
                if self.pauses and not refused:
                    raise WakingError(
                        Phrase("伴言正在醒来，可能需要半分钟。", "Banyan is waking up. This can take half a minute.")
                    ) from error
                if refused or time.monotonic() > deadline:
                    raise
                time.sleep(_RETRY_S)


def assignments(changes: Mapping[str, object]) -> str:
    """The SET list for a partial update. The keys are a model's field names, never a user's text."""
    return ", ".join(f"{column} = %({column})s" for column in changes) or "id = id"


def cursor_params(cursor: str | None) -> dict[str, str | None]:
    """A cursor of two keys, as `web.time_cursor` writes one, as the parameters `cursor_at` and `cursor_id`."""
    at, _, item_id = (cursor or "").partition("|")
    return {"cursor_at": at or None, "cursor_id": item_id or None}


def _open(url: str, pauses: bool) -> Connection:
    # A paused server holds the attempt until it is up. Giving up early does not stop it from resuming.
    timeout_s = 2 if pauses else 10
    connection = Connection.connect(
        url, autocommit=True, row_factory=dict_row, prepare_threshold=None, connect_timeout=timeout_s
    )
    set_json_dumps(orjson.dumps, connection)
    set_json_loads(orjson.loads, connection)
    connection.adapters.register_dumper(dict, JsonbDumper)
    connection.adapters.register_loader("uuid", TextLoader)
    settings = {"TimeZone": "UTC", "statement_timeout": "60s", "jit": "off"}
    if pauses:
        # A frozen Lambda cannot close its connection, and any open one keeps the server awake.
        settings |= dict.fromkeys(("idle_session_timeout", "idle_in_transaction_session_timeout"), f"{IDLE_S}s")
    connection.execute("; ".join(f"SET {name} = '{value}'" for name, value in settings.items()))
    return connection


@contextmanager
def _translated_errors() -> Iterator[None]:
    """The driver's messages can quote a user's text, so they go no further than the cause chain."""
    try:
        yield
    except psycopg.errors.UniqueViolation as error:
        raise ConflictError(Phrase("这个已经存在了。", "That already exists.")) from error
    except psycopg.errors.ForeignKeyViolation as error:
        raise ConflictError(
            Phrase(
                "它用到的内容已不存在，或者仍在使用中。",
                "That refers to something that no longer exists, or is still in use.",
            )
        ) from error
    except (psycopg.DataError, psycopg.errors.ProgramLimitExceeded, UnicodeEncodeError) as error:
        raise UnstorableError(_UNSTORABLE) from error
    except (psycopg.errors.DiskFull, psycopg.errors.ConfigurationLimitExceeded) as error:
        raise DiskFullError from error
    except psycopg.errors.ReadOnlySqlTransaction as error:
        raise DatabaseDownError(_READ_ONLY, "read_only") from error
    except psycopg.OperationalError as error:
        raise DatabaseDownError(_DOWN) from error
