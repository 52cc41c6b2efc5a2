import json
from contextlib import closing

from banyan.features.tables.models import RowFilter
from banyan.features.tables.store import rows, tables
from banyan.features.tables.store.selection import Selection
from banyan.kernel.db import Database
from banyan.kernel.ids import new_id
from banyan.migrations import migrate, migrating

TYPES = {"name": "text", "when": "datetime", "change": "number", "day": "date"}
ROWS = (
    {"name": "a", "when": "2027-01-31T09:30:00", "change": -2.5, "day": "2027-02-01"},
    {"name": "b", "change": 1e-7, "day": "2026-12-31"},
    {"name": "c", "when": "2027-01-31T08:00:00", "change": -3},
)


def test_rows_of_the_last_release_are_filtered_and_sorted_beside_new_ones(new_database):
    with closing(Database(new_database("template0"))) as db:
        with migrating(db) as (_, upgrade):
            upgrade("0029")
        db.run("INSERT INTO households (id, name, created_at) VALUES (%(id)s, 'Shop', now())", id=(key := new_id()))
        db.run(
            """INSERT INTO data_tables (id, household_id, name, description, columns, row_count, last_row, created_at)
               VALUES (%(id)s, %(id)s, 'Stock', '', %(columns)s, 3, 3, now())""",
            id=key,
            columns=json.dumps([{"name": name, "type": kind} for name, kind in TYPES.items()]),
        )
        for number, cells in enumerate(ROWS, 1):
            sql = "INSERT INTO data_rows (table_id, id, cells) VALUES (%(table)s, %(id)s, %(cells)s)"
            db.run(sql, table=key, id=number, cells=cells)
        migrate(db)
        rows.append(db, table := tables.get(db, key, key), 1, [ROWS[0] | {"name": "d", "when": "2027-01-31T09:00:00"}])

        def found(sort, *filters):
            return "".join(each.values["name"] for each in rows.find(db, Selection(table, filters), 9, sort))

        assert [found(sort) for sort in ("when", "change", "day")] == ["cdab", "cadb", "badc"]
        assert found(None, RowFilter(column="when", value="2027-01-31"), RowFilter(column="change", value=-2.5)) == "ad"
