"""A table's rows. Whoever writes holds the table's lock; see `tables.get`."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import orjson

from banyan.features.files.sheets.grid import MAX_ROWS
from banyan.features.tables.models import Cells, DataTable, TableRow
from banyan.features.tables.store import figures
from banyan.features.tables.store.selection import Selection, cell_sql
from banyan.kernel.db import Db
from banyan.kernel.errors import InvalidError, TooLargeError
from banyan.kernel.text import Phrase

MAX_ROW_BYTES = 256 * 1024
_BATCH = 5000
_WORTH_SHARING_OUT = 30_000
# The planner takes reading a cell to be far cheaper than it is, and so would leave the whole scan to one core.
_ON_SEVERAL_CORES = "SELECT set_config('parallel_setup_cost', '0', true), set_config('parallel_tuple_cost', '0', true)"


def find(
    db: Db, selection: Selection, limit: int, sort: str | None = None, descending: bool = False, offset: int = 0
) -> list[TableRow]:
    clauses, params = _in_order(selection, sort, descending)
    sql = f"SELECT id AS row_id, cells, customer FROM data_rows {clauses} LIMIT %(limit)s OFFSET %(offset)s"
    return [selection.table.row(**row) for row in db.rows(sql, limit=limit, offset=offset, **params)]


def first_page(
    db: Db, selection: Selection, limit: int, sort: str | None, descending: bool
) -> tuple[list[TableRow], int]:
    """With how many match in all. Reading every row's cells is the cost, so both come from one pass."""
    table = selection.table
    if selection.is_everything:
        return find(db, selection, limit, sort, descending), table.row_count
    where, params = selection.where()
    key, order, sorting = _sorting(table, sort, descending)
    with db.transaction() as tx:
        if selection.filters and table.row_count >= _WORTH_SHARING_OUT:
            tx.run(_ON_SEVERAL_CORES)
        found = tx.rows(
            f"""WITH matching AS MATERIALIZED (SELECT id, {key} AS key FROM data_rows WHERE {where})
                SELECT id, cells, customer, (SELECT count(*) FROM matching) AS total
                FROM (SELECT * FROM matching ORDER BY key {order} LIMIT %(limit)s) page JOIN data_rows USING (id)
                WHERE table_id = %(table)s ORDER BY key {order}""",
            limit=limit,
            **params | sorting,
        )
    return [table.row(row["id"], row["cells"], row["customer"]) for row in found], found[0]["total"] if found else 0


def cells_in(db: Db, table: DataTable, columns: Sequence[str], ids: range = range(1, 2**63 - 1)) -> list[Cells]:
    """Only those columns, as text."""
    if not columns:
        return []
    cells = ", ".join(f"cells ->> (%(names)s::text[])[{place}]" for place in range(1, len(columns) + 1))
    sql = f"""SELECT json_agg(ARRAY[{cells}]) FROM data_rows
              WHERE table_id = %(table)s AND id >= %(start)s AND id < %(stop)s"""
    found = db.value(sql, table=table.id, names=list(columns), start=ids.start, stop=ids.stop)
    return [dict(zip(columns, values, strict=True)) for values in found or ()]


def latest_cells_in(db: Db, table: DataTable, columns: Sequence[str], most: int) -> list[Cells]:
    last = db.value("SELECT coalesce(max(id), 0) FROM data_rows WHERE table_id = %(table)s", table=table.id)
    return cells_in(db, table, columns, range(last - most, last + 1))


def every(db: Db, selection: Selection, sort: str | None, descending: bool) -> Iterator[Cells]:
    """All that `find` would page through. The order is settled once, and the cells are fetched in batches."""
    clauses, params = _in_order(selection, sort, descending)
    ids = db.value(f"SELECT ARRAY(SELECT id FROM data_rows {clauses})", **params)
    sql = """SELECT cells FROM unnest(%(ids)s::bigint[]) WITH ORDINALITY wanted (id, place)
             JOIN data_rows r ON r.table_id = %(table)s AND r.id = wanted.id ORDER BY place"""
    for start in range(0, len(ids), _BATCH):
        yield from (row["cells"] for row in db.rows(sql, table=selection.table.id, ids=ids[start : start + _BATCH]))


def _in_order(selection: Selection, sort: str | None, descending: bool) -> tuple[str, dict[str, Any]]:
    where, params = selection.where()
    key, order, sorting = _sorting(selection.table, sort, descending)
    return f"WHERE {where} ORDER BY {key} {order}", params | sorting


def _sorting(table: DataTable, sort: str | None, descending: bool) -> tuple[str, str, dict[str, Any]]:
    """What to sort by, what follows that in the clause, and their parameters."""
    direction = "DESC" if descending else "ASC"
    if not sort:
        return "id", direction, {}
    column = table.column(sort)
    return cell_sql(table, column, "sort"), f"{direction} NULLS LAST, id", {"sort": column.name}


def total(db: Db, selection: Selection, column_name: str) -> float:
    column = selection.table.column(column_name)
    if column.type not in ("integer", "number"):
        raise InvalidError(Phrase(f"“{column.name}”不是数字列。", f"“{column.name}” does not hold numbers."))
    where, params = selection.where()
    sql = f"SELECT coalesce(sum((cells ->> %(name)s::text)::numeric), 0)::float8 FROM data_rows WHERE {where}"
    return float(db.value(sql, name=column.name, **params))


def batches(db: Db, table: DataTable) -> Iterator[dict[int, Cells]]:
    """Every row's cells, by its id."""
    sql = "SELECT id, cells FROM data_rows WHERE table_id = %(table)s AND id > %(after)s ORDER BY id LIMIT %(limit)s"
    after = 0
    while batch := db.rows(sql, table=table.id, after=after, limit=_BATCH):
        yield {row["id"]: row["cells"] for row in batch}
        after = batch[-1]["id"]


def append(db: Db, table: DataTable, number: int, rows: Iterable[Cells], customer: str | None = None) -> int:
    """Add `number` rows that are known to fit the columns. Returns the last one's id."""
    last = db.value(
        """UPDATE data_tables SET row_count = row_count + %(number)s, last_row = last_row + %(number)s
           WHERE id = %(id)s AND row_count + %(number)s <= %(most)s RETURNING last_row""",
        id=table.id,
        number=number,
        most=MAX_ROWS,
    )
    if last is None:
        raise TooLargeError(Phrase(f"一张表最多 {MAX_ROWS:,} 行。", f"A table holds up to {MAX_ROWS:,} rows."))
    in_order = figures.names(table.columns)
    numbered = (
        (table.id, row_id, _packed(cells), _search_text(cells), figures.of_row(cells, in_order), customer)
        for row_id, cells in enumerate(rows, last - number + 1)
    )
    db.copy("data_rows", ("table_id", "id", "cells", "search_text", "figures", "customer"), numbered)
    if number >= _BATCH:
        # Until the planner knows that the table is large, it reads every row through the index.
        db.run("ANALYZE (SKIP_LOCKED) data_rows (table_id)")
    return int(last)


def delete(db: Db, table: DataTable, row_id: int) -> int:
    return db.run(
        """WITH gone AS (DELETE FROM data_rows WHERE table_id = %(table)s AND id = %(id)s RETURNING 1)
           UPDATE data_tables SET row_count = row_count - 1 FROM gone WHERE id = %(table)s""",
        table=table.id,
        id=row_id,
    )


def rewrite(db: Db, table: DataTable, rows: dict[int, Cells]) -> None:
    in_order = figures.names(table.columns)
    db.run(
        """UPDATE data_rows r SET cells = new.cells::jsonb, search_text = new.text, figures = new.figures::float8[]
           FROM unnest(%(ids)s::bigint[], %(cells)b::text[], %(texts)b::text[], %(figures)b::text[])
               new (id, cells, text, figures)
           WHERE table_id = %(table)s AND r.id = new.id AND r.id BETWEEN %(first)s AND %(last)s""",
        table=table.id,
        ids=list(rows),
        cells=[_packed(cells) for cells in rows.values()],
        texts=list(map(_search_text, rows.values())),
        figures=[figures.of_row(cells, in_order) for cells in rows.values()],
        first=min(rows, default=0),
        last=max(rows, default=0),
    )


def _search_text(cells: Cells) -> str:
    """Nobody types what stands between the cells, so no match spans two."""
    values = (value for value in cells.values() if value is not None)
    return "\x1f".join(each if isinstance(each, str) else orjson.dumps(each).decode() for each in values).lower()


def _packed(cells: Cells) -> str:
    packed = orjson.dumps({name: value for name, value in cells.items() if value is not None})
    if len(packed) > MAX_ROW_BYTES:
        raise TooLargeError(
            Phrase(f"一行最多 {MAX_ROW_BYTES >> 10} KB。", f"A row holds up to {MAX_ROW_BYTES >> 10} KB.")
        )
    return packed.decode()
