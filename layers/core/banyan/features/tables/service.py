"""Writing rows that fit their columns, and changing the columns under them. The caller holds the table's lock."""

from collections.abc import Sequence

from banyan.features.history import sources
from banyan.features.tables import guessing
from banyan.features.tables.columns import CellError, coerce
from banyan.features.tables.models import Cells, ChangedColumn, DataTable, TableGrant, TableRow
from banyan.features.tables.store import figures, rows, tables
from banyan.features.tables.store.selection import Selection
from banyan.kernel.db import Db
from banyan.kernel.errors import ConflictError, InvalidError, found
from banyan.kernel.host import Host
from banyan.kernel.text import Phrase

_TOO_MANY = Phrase(
    "这会改动超过 {most} 行，所以什么都没有改。请缩小筛选范围。",
    "That would change more than {most} rows, so nothing was changed. Narrow the filters.",
)
_IS_PROOF = Phrase(
    "顾客要凭“{column}”查自己的记录。请先在“授权”里改掉，再删除这一列。",
    "Customers find their rows by “{column}”. Change that under Access before deleting the column.",
)
_IN_ROW = Phrase("第 {row} 行：{cause}", "Row {row}: {cause}")


def add_row(db: Db, table: DataTable, values: Cells, customer: str | None = None) -> TableRow:
    cells = _checked(table, values)
    cells |= {column.name: coerce(column, None) for column in table.columns if column.name not in cells}
    return table.row(rows.append(db, table, 1, [cells], customer), cells, customer)


def share(db: Db, table: DataTable, grants: Sequence[TableGrant]) -> None:
    def spelt(names: list[str]) -> list[str]:
        return list(dict.fromkeys(table.column(name).name for name in names))

    columns = [{"proof": spelt(each.proof), "visible": each.visible and spelt(each.visible)} for each in grants]
    grants = [each.model_copy(update=own) for each, own in zip(grants, columns, strict=True)]
    if why := weak_proof(grants, rows.cells_in(db, table, proof_columns(grants))):
        raise InvalidError(why, "guessable_proof")
    tables.set_grants(db, table, grants)


def proof_columns(grants: Sequence[TableGrant]) -> list[str]:
    return sorted({name for grant in grants for name in grant.proof})


def weak_proof(grants: Sequence[TableGrant], cells: Sequence[Cells]) -> Phrase | None:
    proofs = dict.fromkeys(tuple(grant.proof) for grant in grants if grant.proof)
    return next(filter(None, (guessing.weakness(cells, proof) for proof in proofs)), None)


def follow_in_grants(db: Db, table: DataTable, columns: Sequence[ChangedColumn]) -> None:
    """Without one of its proof columns, a grant would ask for less than the owner chose."""
    kept = {table.column(column.was).name if column.was else column.name: column.name for column in columns}
    grants = [grant.model_copy() for grant in table.grants]
    for grant in grants:
        if dropped := [name for name in grant.proof if name not in kept]:
            raise ConflictError(_IS_PROOF.filled(column=dropped[0]), "is_proof")
        grant.proof = [kept[name] for name in grant.proof]
        grant.visible = grant.visible and [kept[name] for name in grant.visible if name in kept]
    tables.set_grants(db, table, grants)


def change_rows(db: Db, selection: Selection, values: Cells, at_most: int) -> list[TableRow]:
    changes = _checked(selection.table, values)
    chosen = rows.find(db, selection, at_most + 1)
    if len(chosen) > at_most:
        raise InvalidError(_TOO_MANY.filled(most=at_most))
    for row in chosen:
        row.values.update(changes)
    rows.rewrite(db, selection.table, {row.id: row.values for row in chosen})
    return chosen


def convert_rows(db: Db, table: DataTable, columns: Sequence[ChangedColumn]) -> None:
    """Fit every row to new columns, or fail at the first value that would be lost."""
    columns = [column.model_copy(update={"was": column.was and table.column(column.was).name}) for column in columns]
    if _rows_already_fit(table, columns):
        return
    changed = table.model_copy(update={"columns": columns})
    for batch in rows.batches(db, table):
        rows.rewrite(db, changed, {row_id: _converted(row_id, cells, columns) for row_id, cells in batch.items()})


def _rows_already_fit(table: DataTable, columns: Sequence[ChangedColumn]) -> bool:
    if any(column.was not in (None, column.name) for column in columns):
        return False
    in_order = figures.names(table.columns)
    if figures.names(columns)[: len(in_order)] != in_order:
        return False
    all_kept = {(old.name, old.type) for old in table.columns} <= {(new.name, new.type) for new in columns}
    were_required = {old.name for old in table.columns if old.required}
    return all_kept and all(new.name in were_required for new in columns if new.required)


def _converted(row_id: int, cells: Cells, columns: Sequence[ChangedColumn]) -> Cells:
    try:
        return {column.name: coerce(column, cells.get(column.was or column.name)) for column in columns}
    except CellError as error:
        raise CellError(_IN_ROW.filled(row=row_id, cause=error.phrase)) from error


def _checked(table: DataTable, values: Cells) -> Cells:
    given = ((table.column(name), value) for name, value in values.items())
    return {column.name: coerce(column, value) for column, value in given}


def delete(host: Host, household_id: str, table: DataTable) -> None:
    """A price that a reply took from it is not to be quoted again."""
    with host.db.transaction() as tx:
        found(tables.delete(tx, household_id, table.id), "table")
        sources.withdraw(host, tx, household_id, [table.id])
