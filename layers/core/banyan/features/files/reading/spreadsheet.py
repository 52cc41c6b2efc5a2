"""A spreadsheet as a document: a price list, or questions and their answers."""

from banyan.features.files.reading.sections import Outline
from banyan.features.files.sheets.delimited import read_delimited
from banyan.features.files.sheets.grid import Grid, as_text, filled, find_header
from banyan.features.files.unreadable import UnreadableError


def read_csv(text: str, outline: Outline) -> None:
    try:
        grid = read_delimited(text)
    except UnreadableError:
        outline.paragraph(text)  # its lines are still worth searching
    else:
        _read_grid(grid, outline)


def read_sheets(content: bytes, outline: Outline) -> None:
    from banyan.features.files.sheets.workbook import every_sheet

    for name, grid in every_sheet(content):
        if grid.filled_rows():
            outline.heading(1, name)
            _read_grid(grid, outline)


def _read_grid(grid: Grid, outline: Outline) -> None:
    if not (numbered := grid.filled_rows()):
        return
    header = find_header(numbered)
    above = sum(number < header for number, _ in numbered)
    rows = [[" ".join(as_text(cell).split()) for cell in row] for _, row in numbered]
    outline.table(rows[:above], headed=False)
    outline.table(rows[above:], headed=filled(rows[above]) > 1)
