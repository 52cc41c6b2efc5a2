"""A PostgreSQL connection that runs each statement in one call of libpq.

psycopg's cursor sends, polls and reads in a dozen calls, and gives up Python's lock for each. Under a crowd each of
those is a switch of threads, which costs more than the statement. Values are still adapted by psycopg.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple, cast

import psycopg
from psycopg import _queries, errors
from psycopg.adapt import Transformer
from psycopg.pq import ConnStatus, ExecStatus
from psycopg.pq.abc import PGresult

Row = dict[str, Any]

# psycopg takes a statement of over 4 KB for a generated one, and parses it anew each time. A turn has three.
_queries.MAX_CACHED_STATEMENT_LENGTH = 64 * 1024

_MOST_PREPARED, _MOST_SEEN_ONCE = 400, 2000

_Key = tuple[bytes, tuple[int, ...]]
"""A statement, and the types of its parameters."""


class Outcome(NamedTuple):
    rows: list[Row]
    touched: int


class Connection(psycopg.Connection[Any]):
    """Open it with `prepare_threshold=None`, or psycopg would now and then drop the statements prepared here."""

    def __init__(self, *arguments: Any, **named: Any) -> None:
        super().__init__(*arguments, **named)
        self._adapter: psycopg.abc.Transformer | None = None
        self._seen_once: set[_Key] = set()
        self._names: dict[_Key, bytes] = {}
        self._names_given = 0

    def ask(self, sql: str, params: Mapping[str, object]) -> Outcome:
        with self.lock:
            adapter = self._adapter = self._adapter or Transformer(self)
            (query := _queries.PostgresQuery(adapter)).convert(sql, params)
            result = self._send(query)
            columns = [(result.fname(place) or b"").decode() for place in range(result.nfields)]
            adapter.set_pgresult(result)
            try:
                rows = adapter.load_rows(0, result.ntuples, lambda values: dict(zip(columns, values, strict=True)))
            finally:
                adapter.set_pgresult(None)
            return Outcome(rows, result.command_tuples or 0)

    @contextmanager
    def begun(self) -> Iterator[None]:
        """An outermost transaction. Within it, `transaction` makes a savepoint."""
        self._checked(self.pgconn.exec_(b"BEGIN"))
        try:
            yield
        except BaseException:
            with suppress(psycopg.OperationalError):
                self.pgconn.exec_(b"ROLLBACK")
            raise
        self._checked(self.pgconn.exec_(b"COMMIT"))

    def _send(self, query: _queries.PostgresQuery) -> PGresult:
        """A statement is prepared when it comes again. One with no parameters may be several, which cannot be."""
        key = (query.query, query.types)
        if not query.params and b";" in query.query:
            return self._checked(self.pgconn.exec_(query.query))
        if not (name := self._names.get(key) or self._prepare_if_seen(key)):
            return self._checked(self.pgconn.exec_params(query.query, query.params, query.types, query.formats))
        try:
            values = cast("list[bytes] | None", query.params)  # Its annotation leaves out null, which it takes.
            return self._checked(self.pgconn.exec_prepared(name, values, query.formats))
        except errors.FeatureNotSupported:
            del self._names[key]  # Its columns have changed since it was prepared.
            raise

    def _prepare_if_seen(self, key: _Key) -> bytes | None:
        if key not in self._seen_once:
            if len(self._seen_once) == _MOST_SEEN_ONCE:
                self._seen_once.clear()
            self._seen_once.add(key)
            return None
        if self._names_given == _MOST_PREPARED:
            self._checked(self.pgconn.exec_(b"DEALLOCATE ALL"))
            self._names, self._names_given = {}, 0
        self._names_given += 1
        self._checked(self.pgconn.prepare(name := b"s%d" % self._names_given, *key))
        self._names[key] = name
        return name

    def _checked(self, result: PGresult) -> PGresult:
        if result.status != ExecStatus.FATAL_ERROR:
            return result
        error = errors.error_from_result(result, self.info.encoding)
        if self.pgconn.status == ConnStatus.BAD and not isinstance(error, psycopg.OperationalError):
            raise psycopg.OperationalError("the connection is lost") from error
        raise error
