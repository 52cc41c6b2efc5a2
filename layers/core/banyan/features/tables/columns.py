"""A table's columns, and the values that each type holds."""

import math
import re
import unicodedata
from collections.abc import Callable
from datetime import date, datetime
from typing import Annotated, Any, Literal

import orjson
from pydantic import BaseModel, StringConstraints

from banyan.kernel.errors import InvalidError
from banyan.kernel.text import storable

MAX_COLUMNS = 100
MAX_ROWS = 200_000
MAX_CELL = 32_767
MAX_NAME = 100
# The largest integer that a browser reads from JSON unchanged.
MAX_INTEGER = 2**53 - 1

ColumnType = Literal["text", "integer", "number", "boolean", "date", "datetime", "json"]
Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_NAME, pattern=r"^[^\x00]*$")
]

TRUTH = {"true": True, "false": False, "yes": True, "no": False, "是": True, "否": False}
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?(?:[ T]+(\d\d?):(\d\d)(?::(\d\d)(?:\.0+)?)?)?")


class Column(BaseModel):
    name: Name
    type: ColumnType = "text"
    unit: Annotated[str, StringConstraints(max_length=10, pattern=r"^[^\x00]*$")] = ""
    required: bool = False


class CellError(InvalidError):
    """A value does not fit its column."""

    code = "bad_value"


def coerce(column: Column, value: Any) -> Any:
    """The value as it is stored. Models and forms send numbers as text, so text is read where its meaning is plain."""
    if value is None or value == "":
        if column.required:
            raise CellError(f"“{column.name}” needs a value.")
        return None
    convert, expected = _TYPES[column.type]
    try:
        return convert(value)
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
        raise CellError(f"“{column.name}” takes {expected}, not {quoted(value)}.") from error


def quoted(value: Any) -> str:
    return f"“{storable(str(value)[:40])}”"


def moment(text: str) -> datetime:
    """A date that starts with its year, with or without a time. It has no zone, as in a spreadsheet."""
    parts = _YEAR_FIRST.fullmatch(text.strip())
    if parts is None:
        return datetime.fromisoformat(text.strip()).replace(tzinfo=None, microsecond=0)
    year, month, day, hour, minute, second = map(int, parts.groups("0"))
    return datetime(year, month, day, hour, minute, second)  # noqa: DTZ001


def _text(value: Any) -> str:
    if isinstance(value, dict | list):
        raise TypeError
    text = storable(f"{value:.15g}" if isinstance(value, float) else str(value))
    if len(text) > MAX_CELL:
        raise ValueError
    return text


def _number(value: Any) -> float | int:
    number = float(unicodedata.normalize("NFKC", value) if isinstance(value, str) else value)
    if isinstance(value, bool) or not math.isfinite(number):
        raise ValueError
    return int(number) if number.is_integer() and abs(number) <= MAX_INTEGER else number


def _integer(value: Any) -> int:
    number = _number(value)
    if not isinstance(number, int):
        raise ValueError
    return number


def _boolean(value: Any) -> bool:
    return (TRUTH | {"1": True, "0": False})[str(value).strip().lower()]


def _date(value: Any) -> str:
    return date.isoformat(moment(str(value)))


def _datetime(value: Any) -> str:
    return moment(str(value)).isoformat()


def _json(value: Any) -> Any:
    if len(orjson.dumps([[value]])) > MAX_CELL:
        raise ValueError
    return value


_TYPES: dict[ColumnType, tuple[Callable[[Any], Any], str]] = {
    "text": (_text, f"text of up to {MAX_CELL:,} characters"),
    "integer": (_integer, "a whole number"),
    "number": (_number, "a number"),
    "boolean": (_boolean, "true or false"),
    "date": (_date, "a date such as 2027-01-31"),
    "datetime": (_datetime, "a date and time such as 2027-01-31 09:30"),
    "json": (_json, f"JSON of up to {MAX_CELL:,} bytes"),
}
