"""Excel workbooks."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any
from zipfile import BadZipFile, ZipFile
from zlib import error as ZlibError  # noqa: N812

from lxml import etree
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from banyan.features.files.archives import ZIP_MAGIC, open_archive
from banyan.features.files.sheets.grid import Grid, ImportNote, check_size
from banyan.features.files.unreadable import HAS_PASSWORD, UnreadableError
from banyan.kernel.text import Phrase

# A cell that has content: its column, its row and its style.
_CELL = re.compile(rb'<(?:\w+:)?c(?=[^>]*\sr=["\']([A-Z]+)(\d+))(?=(?:[^>]*\ss=["\'](\d+))?)[^>]*(?<!/)>')

Padding = dict[tuple[int, int], int]

_NO_SUCH_SHEET = Phrase("没有这个工作表。文件里有：{names}。", "There is no such sheet. The file has: {names}.")
_NO_WORKBOOK = Phrase(
    "这不是 Excel 工作簿，或者已经损坏。请另存为 .xlsx。",
    "This is not an Excel workbook, or it is damaged. Save it as .xlsx.",
)


def read_workbook(content: bytes, sheet_name: str | None) -> Grid:
    """The sheet of that name, or else the first that holds a table."""
    with _opened(content) as (book, archive, visible):
        if sheet_name is not None and sheet_name not in book.sheet_names:
            raise UnreadableError("bad_table", _NO_SUCH_SHEET.filled(names=", ".join(visible)))
        name, rows = _first_table(book, archive, visible[:10] if sheet_name is None else [sheet_name])
    others = ", ".join(other for other in visible if other != name and sheet_name is None)
    return Grid(rows, notes=[ImportNote(code="other_sheets", subject=name, example=others)] if others else [])


def every_sheet(content: bytes) -> Iterator[tuple[str, Grid]]:
    with _opened(content) as (book, archive, visible):
        cells = 0
        for name in visible:
            _, rows = _first_table(book, archive, [name])
            check_size(1, cells := cells + sum(map(len, rows)))
            yield name, Grid(rows)


@contextmanager
def _opened(content: bytes) -> Iterator[tuple[CalamineWorkbook, ZipFile | None, list[str]]]:
    """The book, its archive unless it is of the old format, and the names of its visible sheets of cells."""
    archive = open_archive(content) if content.startswith(ZIP_MAGIC) else None
    try:
        book = CalamineWorkbook.from_filelike(BytesIO(content))
        shown = (sheet for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible)
        yield book, archive, [sheet.name for sheet in shown if sheet.typ == SheetTypeEnum.WorkSheet]
    except PasswordError as error:
        raise UnreadableError("encrypted", HAS_PASSWORD) from error
    except (CalamineError, BadZipFile, ZlibError, KeyError, etree.XMLSyntaxError) as error:
        raise UnreadableError("broken", _NO_WORKBOOK) from error


def _first_table(book: CalamineWorkbook, archive: ZipFile | None, names: list[str]) -> tuple[str, list[list[Any]]]:
    """Cover sheets and notes have one column; such a sheet is taken only if there is no other kind."""
    longest: tuple[str, list[list[Any]]] = ("", [])
    for name in names:
        padding = _survey(archive, name) if archive else {}
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        check_size(*(last + 1 for last in sheet.end or (0, 0)))
        rows = _rows(sheet, padding)
        if sheet.width > 1 and sheet.height > 1:
            return name, rows
        if len(rows) > len(longest[1]):
            longest = name, rows
    return longest


def _rows(sheet: CalamineSheet, padding: Padding) -> list[list[Any]]:
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    for (row, column), digits in padding.items():
        if row < len(rows) and column < len(rows[row]) and isinstance(rows[row][column], int | float):
            rows[row][column] = f"{rows[row][column]:0{digits}.0f}"
    # A cell merged down over several rows belongs to each of them.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or []:
        for below in rows[top + 1 : bottom + 1]:
            if left < len(below) and any(cell != "" for cell in below):
                below[left] = rows[top][left]
    for cells in rows:
        cells[:] = [cell.strip() if isinstance(cell, str) else cell for cell in cells]
    return rows


def _survey(archive: ZipFile, sheet_name: str) -> Padding:
    """Check the sheet's extent, and find the numbers that are shown with leading zeros.

    The reader allocates the whole rectangle, so one stray cell far away would exhaust memory; and it ignores formats.
    """
    digits = _padded_styles(archive)
    padding: Padding = {}
    columns: dict[bytes, int] = {}
    height = 0
    for letters, number, style in _cells(archive, _sheet_path(archive, sheet_name)):
        if letters not in columns:
            columns[letters] = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters[:4])))
        height = max(height, int(number[:9]))
        if style in digits:
            padding[int(number[:9]) - 1, columns[letters] - 1] = digits[style]
    check_size(height, max(columns.values(), default=0))
    return padding


def _cells(archive: ZipFile, path: str) -> Iterator[tuple[bytes, bytes, bytes]]:
    with archive.open(path) as stream:
        rest = b""
        while block := stream.read(1 << 20):
            whole, _, rest = (rest + block).rpartition(b">")
            yield from _CELL.findall(whole + b">")


def _sheet_path(archive: ZipFile, sheet_name: str) -> str:
    sheets = {sheet.get("name"): sheet for sheet in _xml(archive, "xl/workbook.xml").iter("{*}sheet")}
    relation = {etree.QName(key).localname: value for key, value in sheets[sheet_name].items()}["id"]
    targets = {entry.get("Id"): entry.get("Target", "") for entry in _xml(archive, "xl/_rels/workbook.xml.rels")}
    return posixpath.join("/xl", targets[relation]).lstrip("/")


def _padded_styles(archive: ZipFile) -> dict[bytes, int]:
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = _xml(archive, "xl/styles.xml")
    codes = {entry.get("numFmtId"): entry.get("formatCode", "") for entry in styles.iter("{*}numFmt")}
    used = (codes.get(style.get("numFmtId"), "") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {b"%d" % index: len(code) for index, code in enumerate(used) if re.fullmatch("0{2,30}", code)}


def _xml(archive: ZipFile, path: str) -> etree._Element:
    if archive.getinfo(path).file_size > 30 << 20:
        raise UnreadableError("too_large", "The workbook has too many styles or sheets. Save the sheet as CSV.")
    return etree.fromstring(archive.read(path), etree.XMLParser(resolve_entities=False))
