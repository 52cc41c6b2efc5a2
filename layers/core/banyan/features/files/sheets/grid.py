"""A file's cells before anything is known about headers or types."""

from dataclasses import dataclass, field
from datetime import datetime
from statistics import median_high
from typing import Any, Literal

from pydantic import BaseModel

from banyan.features.files.unreadable import UnreadableError
from banyan.kernel.text import Phrase

MAX_ROWS = 200_000
MAX_CELLS = 3_000_000
# Titles, notes and empty rows, beyond the rows of data.
MAX_LINES = MAX_ROWS + 1000
TOO_LARGE = Phrase(
    "一张表最多 {rows:,} 行、{cells:,} 个单元格，请拆分文件。",
    "A table holds up to {rows:,} rows and {cells:,} cells. Split the file.",
).filled(rows=MAX_ROWS, cells=MAX_CELLS)

Numbered = tuple[int, list[Any]]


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

    def filled_rows(self) -> list[Numbered]:
        return [(number, row) for number, row in enumerate(self.rows, 1) if filled(row)]


def check_size(rows: int, columns: int) -> None:
    if rows > MAX_LINES or rows * columns > MAX_CELLS:
        raise UnreadableError("too_large", TOO_LARGE)


def find_header(rows: list[Numbered]) -> int:
    """The first row that is about as full as the rest. Titles and notes are narrower than their table."""
    wide = [row for _, row in rows[:200] if filled(row) > 1]
    if not wide:
        titled = len(rows) > 2 and rows[1][0] > rows[0][0] + 1 and rows[2][0] == rows[1][0] + 1
        return rows[titled][0]
    usual_filled, usual_extent = median_high(map(filled, wide)), median_high(map(extent, wide))
    if filled(rows[0][1]) == 1 and len(wide) < min(len(rows), 200) / 10:
        return rows[0][0]
    candidates = (
        number
        for number, row in rows
        if not str(row[0]).startswith("# ")
        and (filled(row) >= usual_filled or (filled(row) > max(1, usual_filled / 2) and extent(row) >= usual_extent))
    )
    return next(candidates, rows[0][0])


def filled(row: list[Any]) -> int:
    return len(row) - row.count("")


def extent(row: list[Any]) -> int:
    return next((index + 1 for index in reversed(range(len(row))) if row[index] != ""), 0)


def as_text(cell: Any) -> str:
    """A spreadsheet's typed cell, spelled as a clean CSV would."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return f"{cell:.0f}" if cell.is_integer() and abs(cell) < 1e21 else f"{cell:.15g}"
    return cell.isoformat(" ", "seconds") if isinstance(cell, datetime) else str(cell)
