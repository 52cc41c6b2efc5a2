"""Everything that features read at the start of a turn, fetched in one round trip."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Generic, TypeVar, cast

from banyan.kernel.db import Db
from banyan.kernel.person import Person

T = TypeVar("T")

_PARAMETERS = {
    "user_id": "uuid",
    "household_id": "uuid",
    "session_id": "uuid",
    "persona_id": "uuid",
    "position": "integer",
    "now": "timestamptz",
    "today": "date",
}


@dataclass(frozen=True, eq=False)
class Preload(Generic[T]):
    """A query for one value, usually JSON, that may use the parameters above. It runs on every turn: keep it small."""

    sql: str
    parse: Callable[[Any], T]
    """Given None when the query finds no row, and called only if the value is asked for."""


class Loaded:
    """The values of preloads for one person, and within a turn for one conversation."""

    def __init__(
        self,
        db: Db,
        person: Person,
        session_id: str | None = None,
        persona_id: str | None = None,
        position: int | None = None,
    ) -> None:
        now = person.now()
        values = (person.id, person.household_id, session_id, persona_id, position, now, now.date())
        self._db = db
        self._params: Mapping[str, object] = dict(zip(_PARAMETERS, values, strict=True))
        self._raw: dict[Preload[Any], object] = {}
        self._parsed: dict[Preload[Any], object] = {}

    def fetch(self, *preloads: Preload[Any]) -> "Loaded":
        row = self._db.row(_statement(preloads), **self._params) or {}
        self._raw.update(zip(preloads, row.values(), strict=True))
        for preload in preloads:
            self._parsed.pop(preload, None)
        return self

    def get(self, preload: Preload[T]) -> T:
        """One that was not fetched ahead costs a round trip of its own."""
        if preload not in self._parsed:
            if preload not in self._raw:
                self.fetch(preload)
            self._parsed[preload] = preload.parse(self._raw[preload])
        return cast(T, self._parsed[preload])


@lru_cache(maxsize=256)
def _statement(preloads: tuple[Preload[Any], ...]) -> str:
    sql = "SELECT " + ", ".join(f"({preload.sql}) AS p{index}" for index, preload in enumerate(preloads))
    for name, sql_type in _PARAMETERS.items():
        sql = sql.replace(f"%({name})s", f"%({name})s::{sql_type}")
    return sql
