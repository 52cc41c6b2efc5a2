"""A newer file into the table that it was imported as, matched by a key column."""

import unicodedata
from collections.abc import Container, Iterator
from typing import Any

from pydantic import BaseModel, Field

from banyan.features.files.models import Incoming
from banyan.features.files.sheets.grid import ImportNote
from banyan.features.tables import service
from banyan.features.tables.columns import CellError, Column, coerce, has_lost_digits
from banyan.features.tables.importing.sheets import ImportOptions, Sheet, read_sheet
from banyan.features.tables.models import Cells, DataTable
from banyan.features.tables.store import rows, tables
from banyan.kernel.db import Db
from banyan.kernel.errors import InvalidError
from banyan.kernel.isolation import isolated
from banyan.kernel.text import Phrase

_EXAMPLES = 20
_NO_KEY_COLUMN = Phrase(
    "文件里没有“{key}”这一列。它有：{columns}。", "The file has no column “{key}”. It has: {columns}."
)
_NO_KEY = Phrase("文件的第 {number} 条记录没有“{key}”。", "Record {number} of the file has no “{key}”.")
_TWICE_IN_FILE = Phrase(
    "文件里有两行的“{key}”都是“{value}”，内容却不同。请选一个不重复的列。",
    "Two different rows of the file have “{value}” as their “{key}”. Choose a column that is unique.",
)
_TWICE_IN_TABLE = Phrase(
    "表里有几行的“{key}”都是“{value}”，不知道该更新哪一行。",
    "Several rows of the table have “{value}” as their “{key}”, so it is unclear which to update.",
)
_LOST_DIGITS = Phrase(
    "“{column}”里的 {value} 已被表格软件丢掉了末尾几位。请重新导出，并把这一列设为文本。",
    "A spreadsheet has lost the last digits of {value} in “{column}”. Export it again, with that column as text.",
)
_LOST_ZEROS = Phrase(
    "表里“{column}”的 {old} 在文件里成了 {new}，开头的 0 多半是被表格软件去掉了。请重新导出，并把这一列设为文本。",
    "{old} in “{column}” is {new} in the file, so a spreadsheet has probably dropped its leading zeros. "
    "Export it again, with that column as text.",
)
_OTHER_UNIT = Phrase(
    "“{column}”的单位是 {old}，文件里却是 {new}。", "“{column}” is in {old}, but the file has it in {new}."
)
_AMBIGUOUS = Phrase(
    "“{column}”里的 {example} 有两种读法。请指明日期顺序或小数点。",
    "{example} in “{column}” can be read in two ways. Choose the order of dates, or the decimal mark.",
)
_WOULD_EXPOSE = Phrase(
    "没有更新，因为更新之后：{why}", "Nothing was updated, because of what the file would allow. {why}"
)
_IN_RECORD = Phrase("文件的第 {number} 条记录：{cause}", "Record {number} of the file: {cause}")


class UpdateOptions(ImportOptions):
    key: str = Field(max_length=100, description="The column that tells which row is which")
    preview: bool = Field(False, description="Report what would change, and change nothing")


class CellChange(BaseModel):
    key: Any
    column: str
    before: Any
    after: Any


class TableUpdateReport(BaseModel):
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    not_in_file: int = Field(default=0, description="Rows of the table, which stay")
    ignored_columns: list[str] = Field(description="Of the file, which the table does not have")
    examples: list[CellChange] = []
    notes: list[ImportNote]


def update_table(
    db: Db, household_id: str, table_id: str, incoming: Incoming, options: UpdateOptions
) -> TableUpdateReport:
    """All of the file, or none of it."""
    # Today's order numbers may all look like numbers, and must match yesterday's text all the same.
    texts = [each.name.casefold() for each in tables.get(db, household_id, table_id).columns if each.type == "text"]
    sheet = isolated(read_sheet, incoming.content, ImportOptions(**options.model_dump()), texts)
    with db.transaction() as tx:
        table = tables.get(tx, household_id, table_id, lock=True)
        key, shared = table.column(options.key).name, _shared_columns(table, sheet)
        ignored = [each.name for place, each in enumerate(sheet.columns) if place not in shared]
        report = TableUpdateReport(ignored_columns=ignored, notes=sheet.notes)
        new = _by_key(sheet, shared, key)
        proof, proofs = service.proof_columns(table.grants), []
        for batch, changed in _merged(tx, table, key, new, report):
            proofs += [{name: cells.get(name) for name in proof} for cells in (batch | changed).values() if proof]
            if changed and not options.preview:
                rows.rewrite(tx, table, changed)
        if why := service.weak_proof(table.grants, [*proofs, *new.values()]):
            raise InvalidError(_WOULD_EXPOSE.filled(why=why), "guessable_proof")
        report.added = len(new)
        for absent in (column for column in table.columns if new and column not in shared.values()):
            coerce(absent, None)
        if new and not options.preview:
            rows.append(tx, table, len(new), new.values())
    return report


def _shared_columns(table: DataTable, sheet: Sheet) -> dict[int, Column]:
    """The table's, by their place in the file."""
    known = {each.name.casefold() for each in table.columns}
    shared = {at: table.column(each.name) for at, each in enumerate(sheet.columns) if each.name.casefold() in known}
    for at, column in shared.items():
        if (unit := sheet.columns[at].unit) and column.unit not in ("", unit):
            raise InvalidError(_OTHER_UNIT.filled(column=column.name, old=column.unit, new=unit), "bad_table")
    # Such a column was read as text, which the table's own type would then take one way without asking.
    for note in sheet.notes:
        if note.code in ("ambiguous_date", "ambiguous_number") and note.subject.casefold() in known:
            raise InvalidError(_AMBIGUOUS.filled(column=note.subject, example=note.example), note.code)
    return shared


def _by_key(sheet: Sheet, shared: dict[int, Column], key: str) -> dict[str, Cells]:
    if key not in (column.name for column in shared.values()):
        columns = ", ".join(column.name for column in sheet.columns)
        raise InvalidError(_NO_KEY_COLUMN.filled(key=key, columns=columns), "unknown_column")
    records: dict[str, Cells] = {}
    for number, row in enumerate(sheet.rows(), 1):
        try:
            cells = {column.name: _cell(column, row[at]) for at, column in shared.items()}
        except CellError as error:
            raise CellError(_IN_RECORD.filled(number=number, cause=error.phrase)) from error
        if not (identity := _identity(cells[key])):
            raise InvalidError(_NO_KEY.filled(number=number, key=key), "bad_key")
        if records.setdefault(identity, cells) != cells:
            raise InvalidError(_TWICE_IN_FILE.filled(key=key, value=cells[key]), "bad_key")
    return records


def _cell(column: Column, value: Any) -> Any:
    if isinstance(value, str) and has_lost_digits(value):
        raise CellError(_LOST_DIGITS.filled(column=column.name, value=value))
    return coerce(column, value)


def _merged(
    db: Db, table: DataTable, key: str, records: dict[str, Cells], report: TableUpdateReport
) -> Iterator[tuple[dict[int, Cells], dict[int, Cells]]]:
    """Each batch of rows, and those that change. It counts them in `report`, and leaves only new rows in `records`."""
    matched, left_out = set(), []
    for batch in rows.batches(db, table):
        changed = {}
        for row_id, cells in batch.items():
            if (identity := _identity(cells.get(key))) in matched:
                raise InvalidError(_TWICE_IN_TABLE.filled(key=key, value=cells[key]), "bad_key")
            if (record := records.pop(identity, None)) is None:
                left_out.append(identity)
                continue
            matched.add(identity)
            differing = {name: value for name, value in record.items() if name != key and value != cells.get(name)}
            if not differing:
                report.unchanged += 1
                continue
            for name, value in differing.items():
                _check_zeros(name, cells.get(name), [value])
            changed[row_id] = cells | differing
            for name in list(differing)[: _EXAMPLES - len(report.examples)]:
                change = CellChange(key=cells[key], column=name, before=cells.get(name), after=differing[name])
                report.examples.append(change)
        report.updated += len(changed)
        yield batch, changed
    report.not_in_file = len(left_out)
    for identity in left_out:
        _check_zeros(key, identity, records)


def _check_zeros(column: str, old: object, new: Container[object]) -> None:
    """As a key, such a value would add its row a second time."""
    if isinstance(old, str) and old.startswith("0") and old.isdecimal() and (short := old.lstrip("0")) in new:
        raise InvalidError(_LOST_ZEROS.filled(column=column, old=old, new=short), "lost_zeros")


def _identity(value: object) -> str:
    return "" if value is None else unicodedata.normalize("NFKC", str(value)).strip().casefold()
