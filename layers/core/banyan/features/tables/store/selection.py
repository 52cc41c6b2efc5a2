"""Which rows, and in what order, as SQL. Names and values go in as parameters, and never into the text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from banyan.features.tables.columns import Column, coerce
from banyan.features.tables.models import DataTable, RowFilter
from banyan.kernel.errors import InvalidError
from banyan.kernel.text import Phrase

_AS_BYTES = ' COLLATE "C"'
_CASTS = {"integer": "::float8", "number": "::float8", "boolean": "::boolean", "date": _AS_BYTES, "datetime": _AS_BYTES}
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
        return self == Selection(self.table)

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
            condition, params[f"value_{index}"] = _condition(column, wanted, f"column_{index}", f"%(value_{index})s")
            params[f"column_{index}"] = column.name
            conditions.append(condition)
        return " AND ".join(conditions), params


def cell_sql(column: Column, parameter: str) -> str:
    """A cell as a value that compares rightly. Dates are stored in ISO form, so as text they already do."""
    cell = f"(cells ->> %({parameter})s::text)"
    return f"lower{cell}" if column.type == "text" else cell + _CASTS.get(column.type, "")


def _is_proven(index: int) -> str:
    """A phone number that is stored with its country's code may be given without it."""
    cell = f"normalize(cells ->> %(proof_{index})s::text, NFKC)"
    bare = f"regexp_replace(lower({cell}), %(separators)s, '', 'g')"
    has_code = f"starts_with({cell}, '+') AND {bare} LIKE ANY(%(abroad_{index})s::text[])"
    return f"({bare} = ANY(%(given_{index})s::text[]) OR {has_code})"


def _condition(column: Column, wanted: RowFilter, parameter: str, slot: str) -> tuple[str, Any]:
    cell, operator, value = cell_sql(column, parameter), wanted.operator, wanted.value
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
        cell, column = f"left({cell}, 10)", Column(name=column.name, type="date")
    if column.type == "integer":
        column = Column(name=column.name, type="number")
    slot = f"lower({slot})" if column.type == "text" else slot
    return f"{cell} {'IS DISTINCT FROM' if operator == '!=' else operator} {slot}", coerce(column, value)
