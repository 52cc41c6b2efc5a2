from itertools import accumulate
from typing import Annotated

import orjson
from fastapi import APIRouter, Body, Depends, Path, Query, Response
from pydantic import TypeAdapter, ValidationError

from banyan.features.accounts.auth import Owner
from banyan.features.files.uploads import Uploaded
from banyan.features.tables import references, service, transfer, updating
from banyan.features.tables.importing.sheets import ImportOptions
from banyan.features.tables.models import DataTable, Filters, RowValues, TableChange, TableDraft, TableGrant, TableRow
from banyan.features.tables.store import rows, tables
from banyan.features.tables.store.selection import Selection
from banyan.kernel import uses
from banyan.kernel.errors import InvalidError, explain, found
from banyan.kernel.ids import Id
from banyan.kernel.text import Phrase
from banyan.kernel.web import CurrentHost, Page, Paging, attachment

router = APIRouter(prefix="/tables", tags=["tables"])

# Lambda answers at most 6 MB.
_PAGE_BYTES = 3_000_000
_BAD_FILTERS = Phrase("筛选条件有问题。{cause}", "`filters` is not valid: {cause}")
_FILTERS: TypeAdapter[Filters] = TypeAdapter(Filters)

RowId = Annotated[int, Path(ge=1, lt=2**63)]


class RowPage(Page[TableRow]):
    total: int | None = None
    """How many rows match. Only on the first page."""


def _table(host: CurrentHost, me: Owner, table_id: Id) -> DataTable:
    return tables.get(host.db, me.household_id, table_id)


Table = Annotated[DataTable, Depends(_table)]


def _selection(
    table: Table,
    q: Annotated[str, Query(max_length=200, description="Text in any cell")] = "",
    filters: Annotated[str, Query(max_length=4000, description="JSON: [{column, operator, value}]")] = "[]",
) -> Selection:
    try:
        return Selection(table, _FILTERS.validate_json(filters), q.strip())
    except ValidationError as error:
        raise InvalidError(_BAD_FILTERS.filled(cause=explain(error.errors()))) from None


@router.post("", status_code=201)
def create_table(host: CurrentHost, me: Owner, draft: TableDraft) -> DataTable:
    return tables.create(host.db, me.household_id, draft)


@router.get("")
def list_tables(host: CurrentHost, me: Owner, paging: Paging) -> Page[DataTable]:
    return paging.page(tables.listing(host.db, me.household_id, paging.cursor, paging.probe), lambda table: table.id)


@router.post("/import", status_code=201)
def import_table(
    host: CurrentHost, me: Owner, incoming: Uploaded, options: Annotated[ImportOptions, Query()]
) -> transfer.ImportedTable:
    return transfer.import_table(host.db, me.household_id, incoming, options)


@router.post("/{table_id}/import")
def update_table(
    host: CurrentHost, me: Owner, table: Table, incoming: Uploaded, options: Annotated[updating.UpdateOptions, Query()]
) -> updating.TableUpdateReport:
    """Updates the rows whose `key` matches, and adds the rest. No row is deleted."""
    return updating.update_table(host.db, me.household_id, table.id, incoming, options)


@router.get("/{table_id}")
def get_table(table: Table) -> DataTable:
    return table


@router.put("/{table_id}")
def change_table(host: CurrentHost, me: Owner, table_id: Id, change: TableChange, force: bool = False) -> DataTable:
    """A column that is left out is deleted, with its values. That takes `force` if a rule or a workflow uses it."""
    with host.db.transaction() as tx:
        table = tables.get(tx, me.household_id, table_id, lock=True)
        references.follow_change(host, tx, me, table, change, force=force)
        tables.redefine(tx, me.household_id, table, change)
        service.follow_in_grants(tx, table, change.columns)
        service.convert_rows(tx, table, change.columns)
        return tables.get(tx, me.household_id, table_id)


@router.delete("/{table_id}", status_code=204)
def delete_table(host: CurrentHost, me: Owner, table: Table, force: bool = False) -> None:
    """It takes `force` if a rule or a workflow uses the table."""
    if not force:
        uses.refuse_if_used(host, host.db, me, references.things_of(table))
    service.delete(host, me.household_id, table)


@router.put("/{table_id}/grants", status_code=204)
def grant_table(host: CurrentHost, table: Table, grants: Annotated[list[TableGrant], Body(max_length=200)]) -> None:
    service.share(host.db, table, grants)


@router.get("/{table_id}/export", response_class=Response)
def export_table(
    host: CurrentHost,
    me: Owner,
    selection: Annotated[Selection, Depends(_selection)],
    sort: str | None = None,
    descending: bool = False,
) -> Response:
    """The rows that the same query lists, in the same order."""
    content = transfer.export_table(host.db, selection, sort, descending)
    return attachment(host, me, content, f"{selection.table.name}.csv", "text/csv; charset=utf-8")


@router.get("/{table_id}/rows")
def list_rows(
    host: CurrentHost,
    selection: Annotated[Selection, Depends(_selection)],
    paging: Paging,
    sort: str | None = None,
    descending: bool = False,
) -> RowPage:
    cursor = paging.cursor or "0"
    if not cursor.isdecimal() or len(cursor) > 9:
        raise InvalidError(Phrase("这个游标不是此列表给出的。", "The cursor is not one that this list gave."))
    if paging.cursor:
        listed, total = rows.find(host.db, selection, paging.probe, sort, descending, offset=int(cursor)), None
    else:
        listed, total = rows.first_page(host.db, selection, paging.probe, sort, descending)
    fitting = sum(size <= _PAGE_BYTES for size in accumulate(len(orjson.dumps(row.values)) for row in listed))
    items = listed[: min(paging.limit, fitting)]
    following = str(int(cursor) + len(items)) if len(items) < len(listed) else None
    return RowPage(items=items, next=following, total=total)


@router.post("/{table_id}/rows", status_code=201)
def add_row(host: CurrentHost, me: Owner, table_id: Id, row: RowValues) -> TableRow:
    with host.db.transaction() as tx:
        return service.add_row(tx, tables.get(tx, me.household_id, table_id, lock=True), row.values)


@router.patch("/{table_id}/rows/{row_id}")
def change_row(host: CurrentHost, me: Owner, table_id: Id, row_id: RowId, row: RowValues) -> TableRow:
    with host.db.transaction() as tx:
        selection = Selection(tables.get(tx, me.household_id, table_id, lock=True), row_id=row_id)
        return found(service.change_rows(tx, selection, row.values, 1), "row")[0]


@router.delete("/{table_id}/rows/{row_id}", status_code=204)
def delete_row(host: CurrentHost, me: Owner, table_id: Id, row_id: RowId) -> None:
    with host.db.transaction() as tx:
        found(rows.delete(tx, tables.get(tx, me.household_id, table_id, lock=True), row_id), "row")
