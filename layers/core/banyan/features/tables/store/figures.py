"""A row's numbers and dates, kept a second time in an array, which is quicker to compare than its JSON."""

from collections.abc import Sequence

from banyan.features.tables.columns import Column
from banyan.features.tables.models import Cells

TYPES = ("integer", "number", "date", "datetime")
_ONLY_DIGITS = str.maketrans("", "", "-T:")


def names(columns: Sequence[Column]) -> list[str]:
    """In the array's order."""
    return [column.name for column in columns if column.type in TYPES]


def of_value(value: float | str) -> float:
    """2027-01-31 is 20270131, and a time adds six digits."""
    return float(value.translate(_ONLY_DIGITS) if isinstance(value, str) else value)


def of_row(cells: Cells, in_order: Sequence[str]) -> str:
    """As PostgreSQL writes an array, which loads faster than a list."""
    return "{" + ",".join("NULL" if each is None else str(of_value(each)) for each in map(cells.get, in_order)) + "}"
