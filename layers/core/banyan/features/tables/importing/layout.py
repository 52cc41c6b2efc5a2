"""Find the table in a grid: its header, its rows, and what only surrounds it."""

import re
from itertools import islice
from statistics import median_high
from typing import Any

from banyan.features.files.reading.sections import UnreadableError
from banyan.features.tables.columns import MAX_NAME, MAX_ROWS
from banyan.features.tables.importing.grid import Grid, ImportNote, check_width
from banyan.features.tables.importing.inference import as_text

_TOTALS = {"total", "totals", "sum", "合计", "总计", "合計", "總計"}
_UNIT = re.compile(r"|-|[\[(（]\D*[\])）]")

Numbered = tuple[int, list[Any]]


def columns_of(grid: Grid, header_row: int | None) -> dict[str, list[Any]]:
    """Each column's cells, by name. `header_row` counts from 1, and 0 says that there is no header."""
    rows = [(number, row) for number, row in enumerate(grid.rows, 1) if _filled(row)]
    if not rows:
        raise UnreadableError("empty", "The file holds no rows.")
    if header_row is None:
        header_row = _find_header(rows)
    if header_row > len(grid.rows):
        raise UnreadableError("bad_table", f"The file has no row {header_row}.")
    header = grid.rows[header_row - 1] if header_row else []
    body = [(number, row) for number, row in rows if number > header_row and row != header]
    around = [entry for entry in rows[:20] if entry[0] < header_row] + _take_footer(body, _filled(header))
    # Left in, a row of totals would be counted twice by every sum.
    if len(body) > 2 and _preview(body[-1][1]).partition(" ")[0].rstrip(":：").lower() in _TOTALS:
        around.append(body.pop())
    if body and all(_UNIT.fullmatch(as_text(cell)) for cell in body[0][1]):
        around.append(body.pop(0))
    grid.notes += [ImportNote(code="skipped_row", subject=str(number), example=_preview(row)) for number, row in around]
    if len(body) > MAX_ROWS:
        raise UnreadableError("too_large", f"A table holds up to {MAX_ROWS:,} rows. Split the file.")
    if header and grid.separator:
        _refuse_long_rows(body, len(header), grid.separator)
    return _named(header, [row for _, row in body])


def _find_header(rows: list[Numbered]) -> int:
    """The first row that is about as full as the rest. Titles and notes are narrower than their table."""
    wide = [row for _, row in rows[:200] if _filled(row) > 1]
    if not wide:
        titled = len(rows) > 2 and rows[1][0] > rows[0][0] + 1 and rows[2][0] == rows[1][0] + 1
        return rows[titled][0]
    filled, extent = median_high(map(_filled, wide)), median_high(map(_extent, wide))
    if _filled(rows[0][1]) == 1 and len(wide) < min(len(rows), 200) / 10:
        return rows[0][0]
    candidates = (
        number
        for number, row in rows
        if not str(row[0]).startswith("# ")
        and (_filled(row) >= filled or (_filled(row) > max(1, filled / 2) and _extent(row) >= extent))
    )
    return next(candidates, rows[0][0])


def _take_footer(body: list[Numbered], width: int) -> list[Numbered]:
    """Lone cells at the end, after an empty row, are remarks."""
    start = len(body)
    while start > max(1, len(body) - 10) and _filled(body[start - 1][1]) == 1 < width:
        start -= 1
    for index in range(start, len(body)):
        if body[index][0] > body[index - 1][0] + 1:
            footer, body[index:] = body[index:], []
            return footer
    return []


def _refuse_long_rows(body: list[Numbered], width: int, separator: str) -> None:
    for number, row in body:
        if len(row) > width and _extent(row) > width:
            raise UnreadableError(
                "bad_table",
                f"Row {number} has {_extent(row)} cells but the header has {width}. "
                f"Put quotation marks around any cell that contains “{separator}”, or name the header row.",
            )


def _named(header: list[Any], rows: list[list[Any]]) -> dict[str, list[Any]]:
    columns: dict[str, list[Any]] = {}
    for index in range(max(map(len, [header, *rows]))):
        cells = [row[index] if index < len(row) else "" for row in rows]
        title = " ".join(as_text(header[index]).split())[: MAX_NAME - 4] if index < len(header) else ""
        if title or _filled(cells):
            name = title = title or f"Column {index + 1}"
            copies = 1
            while name in columns:
                copies += 1
                name = f"{title} {copies}"
            columns[name] = cells
            check_width(len(columns))
    return columns


def _filled(row: list[Any]) -> int:
    return len(row) - row.count("")


def _extent(row: list[Any]) -> int:
    return next((index + 1 for index in reversed(range(len(row))) if row[index] != ""), 0)


def _preview(row: list[Any]) -> str:
    return " ".join(islice((as_text(cell) for cell in row if cell != ""), 3))[:60]
