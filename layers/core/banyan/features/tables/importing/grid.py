"""A file's cells before anything is known about headers or types."""

from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import BaseModel

from banyan.features.files.reading.sections import UnreadableError
from banyan.features.tables.columns import MAX_COLUMNS, MAX_ROWS

MAX_CELLS = 3_000_000
# Titles, notes and empty rows, beyond the rows of data.
MAX_LINES = MAX_ROWS + 1000


class ImportNote(BaseModel):
    """Something that the importer decided, which the person should be told."""

    code: Literal["skipped_row", "other_sheets", "ambiguous_date", "ambiguous_number", "mixed", "numeric_header"]
    subject: str
    example: str = ""


@dataclass
class Grid:
    rows: list[list[Any]]
    """An empty cell is "". Rows may differ in length, and are counted as a spreadsheet would number them."""
    separator: str = ""
    notes: list[ImportNote] = field(default_factory=list)


def check_size(rows: int, columns: int) -> None:
    if rows > MAX_LINES or rows * columns > MAX_CELLS:
        message = f"A table holds up to {MAX_ROWS:,} rows and {MAX_CELLS:,} cells. Split the file."
        raise UnreadableError("too_large", message)


def check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise UnreadableError("too_large", f"The file has {columns} columns, and a table holds up to {MAX_COLUMNS}.")
