"""What a character, a rule or a workflow can do with tables. Nothing here deletes a row or a table."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from pydantic import BaseModel, Field
from pydantic.json_schema import SkipJsonSchema

from banyan.features.history import sources
from banyan.features.tables import proof, service
from banyan.features.tables.context import readable
from banyan.features.tables.models import Cells, DataTable, Filters, TableDraft, TableGrant, TableRow
from banyan.features.tables.store import rows, tables
from banyan.features.tables.store.selection import Selection
from banyan.kernel.audience import customer_of
from banyan.kernel.db import Db
from banyan.kernel.errors import ForbiddenError, InvalidError, NotFoundError
from banyan.kernel.text import Phrase
from banyan.kernel.tool import Addition, Caller, Tool, never
from banyan.kernel.turn import Turn

MAX_CHANGED = 50
_RECORDED = Phrase("已经记下了（第 {row} 条）。", "It is recorded, as number {row}.")


class _OnTable(BaseModel):
    table: str = Field(max_length=100)
    customer: SkipJsonSchema[str | None] = Field(None, max_length=100)
    """An owner's workflow may act for a customer. From a character it is ignored."""


class TableQuery(_OnTable):
    filters: Filters = Field([], description="All must hold")
    sort: str | None = None
    descending: bool = False
    limit: int = Field(20, ge=1, le=200)
    sum: str | None = Field(None, description="A column to add up over all matching rows")


class TableInsert(_OnTable):
    values: Cells = Field(min_length=1)


class TableUpdate(_OnTable):
    row_id: int | None = Field(None, ge=1, lt=2**63)
    filters: Filters = Field([], description="In place of row_id")
    values: Cells = Field(min_length=1)


@dataclass(frozen=True)
class _Access:
    """What one caller may touch of a table."""

    table: DataTable
    grant: TableGrant | None = None
    customer: str | None = None
    """If set, the rows that were added for them are theirs."""

    @property
    def shown(self) -> DataTable:
        columns = self.grant.allowed(self.table.columns) if self.grant else self.table.columns
        return self.table.model_copy(update={"columns": columns})

    def check_columns(self, *names: str | None) -> None:
        """Filtering or sorting by a hidden column would give its values away."""
        for name in filter(None, names):
            self.shown.column(name)

    def select(self, caller: Caller, filters: Filters, row_id: int | None = None) -> Selection:
        self.check_columns(*(each.column for each in filters))
        selection, needed = Selection(self.table, filters, row_id=row_id), self.grant.proof if self.grant else []
        offered = {each.column for each in filters if proof.is_offered(selection, each, needed)}
        if not needed or (self.customer and len(offered) < len(needed)):
            return replace(selection, customer=self.customer)
        return proof.narrowed(caller.host.db, caller, selection, needed)

    def told(self, row: TableRow) -> dict[str, Any]:
        return self.shown.row(row.id, row.values, None).model_dump(exclude={"customer"})


def _open(caller: Caller, asked: _OnTable, *, writing: bool) -> _Access:
    """A table that is not granted looks like one that does not exist."""
    table = tables.named(caller.host.db, caller.person.household_id, asked.table)
    if table and _is_owner_acting(caller):
        return _Access(table, customer=asked.customer)
    grant = table and _grant_of(caller, table)
    if not table or not grant:
        raise NotFoundError(
            Phrase(
                f"这里没有可以使用的表“{asked.table}”。",
                f"There is no table called {asked.table!r} that may be used here.",
            ),
            "not_granted",
        )
    if writing and not grant.can_write:
        raise ForbiddenError(
            Phrase(f"“{table.name}”在这里只能查看，不能修改。", f"“{table.name}” may be read here but not changed."),
            "not_granted",
        )
    if grant.is_personal and customer_of(caller) is None:
        raise ForbiddenError(
            Phrase(
                f"“{table.name}”里是每个人自己的记录，请私聊询问。",
                f"“{table.name}” holds each person's own rows, so ask in a private chat.",
            ),
            "not_granted",
        )
    return _Access(table, grant, customer_of(caller) if grant.own_rows else None)


def _is_owner_acting(caller: Caller) -> bool:
    return caller.persona_id is None and caller.in_own_chat and caller.person.role == "owner"


def _grant_of(caller: Caller, table: DataTable) -> TableGrant | None:
    return next((grant for grant in table.grants if grant.persona_id == caller.persona_id), None)


def _told(caller: Caller, access: _Access, found: list[TableRow]) -> list[dict[str, Any]]:
    # What another customer dictated is a stranger's text.
    caller.marks.outside_text |= any(row.customer not in (None, customer_of(caller)) for row in found)
    return list(map(access.told, found))


def _query(caller: Caller, asked: TableQuery) -> dict[str, Any]:
    db, access = caller.host.db, _open(caller, asked, writing=False)
    access.check_columns(asked.sort, asked.sum)
    selection = access.select(caller, asked.filters)
    found, count = rows.first_page(db, selection, asked.limit, asked.sort, asked.descending)
    answer: dict[str, Any] = {"count": count}
    if asked.sum:
        answer["sum"] = rows.total(db, selection, asked.sum)
    if units := {column.name: column.unit for column in access.shown.columns if column.unit}:
        answer["units"] = units
    if caller.turn and found:
        sources.note(caller.turn, [access.table.id])
    return answer | {"rows": _told(caller, access, found)}


def _locked(tx: Db, caller: Caller, access: _Access) -> DataTable:
    return tables.get(tx, caller.person.household_id, access.table.id, lock=True)


def _insert(caller: Caller, asked: TableInsert) -> dict[str, Any]:
    access = _open(caller, asked, writing=True)
    access.check_columns(*asked.values)
    customer = asked.customer if _is_owner_acting(caller) else customer_of(caller) or caller.channel
    with caller.host.db.transaction() as tx:
        row = service.add_row(tx, _locked(tx, caller, access), asked.values, customer)
    summary = {"summary": _RECORDED.say(caller.language, row=row.id)} if caller.by_a_customer else {}
    return access.told(row) | summary


def _adds(caller: Caller, asked: TableInsert) -> Addition:
    return Addition(ids_of(caller, [asked.table]), asked.values)


def ids_of(caller: Caller, names: Iterable[str]) -> frozenset[str]:
    named = (tables.named(caller.host.db, caller.person.household_id, name) for name in names)
    return frozenset(table.id for table in named if table)


def _update(caller: Caller, asked: TableUpdate) -> dict[str, Any]:
    if asked.row_id is None and not asked.filters:
        raise InvalidError(
            Phrase("请用 row_id 或 filters 指明要改哪些行。", "Say which rows to change, with row_id or filters.")
        )
    access = _open(caller, asked, writing=True)
    access.check_columns(*asked.values)
    selection = access.select(caller, asked.filters, asked.row_id)
    with caller.host.db.transaction() as tx:
        selection = replace(selection, table=_locked(tx, caller, access))
        changed = service.change_rows(tx, selection, asked.values, MAX_CHANGED)
    if not changed:
        raise NotFoundError(
            Phrase("没有符合条件的行，什么都没有改。", "No row matches, so nothing was changed."), "no_match"
        )
    return {"count": len(changed), "rows": _told(caller, access, changed)}


def _create(caller: Caller, draft: TableDraft) -> dict[str, Any]:
    if not _is_owner_acting(caller):
        raise ForbiddenError(
            Phrase(
                "只有户主及其规则和工作流可以新建表格。",
                "Only an owner, or their rule or workflow, may create a table.",
            ),
            "not_granted",
        )
    existing = tables.named(caller.host.db, caller.person.household_id, draft.name)
    table = existing or tables.create(caller.host.db, caller.person.household_id, draft)
    return {"id": table.id, "name": table.name, "created": existing is None}


def _can_write(turn: Turn) -> bool:
    return any(table.can_write for table in readable(turn))


QUERY = Tool(
    "table_query",
    Phrase("查找表格里的行。", "Find rows in a table. Also gives the count of all that match."),
    TableQuery,
    _query,
    title=Phrase("查询表格", "Query a table"),
    for_customers=True,
    offered=lambda turn: bool(readable(turn)),
)
INSERT = Tool(
    "table_insert",
    Phrase("给表格添加一行。", "Add a row to a table. Values are by column name."),
    TableInsert,
    _insert,
    effect="change",
    title=Phrase("添加一行", "Add a row"),
    adds=_adds,
    for_customers=True,
    offered=_can_write,
)
UPDATE = Tool(
    "table_update",
    Phrase("修改表格里的行。", "Change the given columns of some rows of a table."),
    TableUpdate,
    _update,
    effect="change",
    title=Phrase("修改表格", "Change rows"),
    for_customers=True,
    offered=_can_write,
)
CREATE = Tool(
    "table_create",
    Phrase("新建一张表格。", "Create a table, unless one has that name."),
    TableDraft,
    _create,
    effect="change",
    title=Phrase("新建表格", "Create a table"),
    offered=never,
    repeatable=True,
)
TOOLS: tuple[Tool[Any], ...] = (QUERY, INSERT, UPDATE, CREATE)
