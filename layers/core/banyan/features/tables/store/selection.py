"""Which rows, and in what order, as SQL. Names and values go in as parameters, and never into the text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from banyan.features.tables.columns import Column, coerce
from banyan.features.tables.models import DataTable, RowFilter
from banyan.features.tables.store import figures
from banyan.kernel.errors import InvalidError
from banyan.kernel.text import Phrase

SEPARATORS = r"[\s\-‐–—().,#+/_]"
"""What people put in a number or leave out. Python and PostgreSQL read it alike."""
_SHORTEST_PHONE = 9


@dataclass(frozen=True)
class Selection:
    table: DataTable
    filters: Sequence[RowFilter] = ()
    text: str = ""
    """Found in any cell."""
    row_id: int | None = None
    customer: str | None = None
    """If set, only this customer's rows exist."""
    proven: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By column, the values of which a row must have one. They are in lower case, with no separators."""

    @property
    def is_everything(self) -> bool:
        return not self.filters and replace(self, filters=()) == Selection(self.table)

    def where(self) -> tuple[str, dict[str, Any]]:
        params: dict[str, Any] = {"table": self.table.id, "row": self.row_id, "customer": self.customer}
        conditions = ["table_id = %(table)s"]
        if self.row_id is not None:
            conditions.append("id = %(row)s")
        if self.customer is not None:
            conditions.append("customer = %(customer)s")
        if self.text:
            params["text"] = self.text.lower()
            conditions.append("strpos(search_text, %(text)s) > 0")
        for index, (name, values) in enumerate(self.proven.items()):
            abroad = [f"%{value}" for value in values if value.isdecimal() and len(value) >= _SHORTEST_PHONE]
            params |= {f"proof_{index}": name, f"given_{index}": list(values), f"abroad_{index}": abroad}
            params["separators"] = SEPARATORS
            conditions.append(_is_proven(index))
        for index, wanted in enumerate(self.filters):
            column = self.table.column(wanted.column)
            condition, params[f"value_{index}"] = _condition(self.table, column, wanted, index)
            params[f"column_{index}"] = column.name
            conditions.append(condition)
        return " AND ".join(conditions), params


def cell_sql(table: DataTable, column: Column, parameter: str) -> str:
    """A cell as a value that compares rightly."""
    if column.type in figures.TYPES:
        return f"figures[{figures.names(table.columns).index(column.name) + 1}]"
    cell = f"(cells ->> %({parameter})s::text)"
    return {"text": f"lower{cell}", "boolean": f"{cell}::boolean"}.get(column.type, cell)


def _is_proven(index: int) -> str:
    """A phone number that is stored with its country's code may be given without it."""
    cell = f"normalize(cells ->> %(proof_{index})s::text, NFKC)"
    bare = f"regexp_replace(lower({cell}), %(separators)s, '', 'g')"
    has_code = f"starts_with({cell}, '+') AND {bare} LIKE ANY(%(abroad_{index})s::text[])"
    return f"({bare} = ANY(%(given_{index})s::text[]) OR {has_code})"


def _condition(table: DataTable, column: Column, wanted: RowFilter, index: int) -> tuple[str, Any]:
    parameter, slot = f"column_{index}", f"%(value_{index})s"
    cell, operator, value = cell_sql(table, column, parameter), wanted.operator, wanted.value
    if operator in ("empty", "not_empty") or (value in (None, "") and operator in ("=", "!=")):
        return f"{cell} IS NULL" if operator in ("empty", "=") else f"{cell} IS NOT NULL", None
    if value in (None, ""):
        raise InvalidError(
            Phrase(f"“{column.name}”的筛选条件需要一个值。", f"The filter on “{column.name}” needs a value.")
        )
    if column.type == "json" and operator not in ("=", "contains"):
        raise InvalidError(
            Phrase(
                f"“{column.name}”是 JSON，只能用“包含”来查找。",
                f"“{column.name}” holds JSON, which can only be searched with “contains”.",
            )
        )
    if operator == "contains" or column.type == "json":
        text = coerce(Column(name=column.name), value)
        return f"strpos(lower(cells ->> %({parameter})s::text), lower({slot})) > 0", text
    if column.type == "datetime" and ":" not in str(value):
        # A bare date means the whole of that day.
        cell, column = f"floor({cell} / 1e6)", Column(name=column.name, type="date")
    if column.type == "integer":
        column = Column(name=column.name, type="number")
    slot = f"lower({slot})" if column.type == "text" else slot
    condition, stored = f"{cell} {'IS DISTINCT FROM' if operator == '!=' else operator} {slot}", coerce(column, value)
    return condition, figures.of_value(stored) if column.type in figures.TYPES else stored
