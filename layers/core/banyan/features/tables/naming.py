"""Which rows of a list, such as of prices, a message speaks of."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from banyan.features.tables.models import GrantedTable
from banyan.features.tables.store import rows, tables
from banyan.kernel.db import Db
from banyan.language.folding import fold
from banyan.language.terms import is_pair, terms

_COLUMNS_READ, _ROWS_READ, _LONGEST_NAME = 3, 5000, 80
_ABOUT_GOODS = re.compile(
    r"\b(?:how much|costs?|prices?|sell|stock|do you have|have you got|is there|are there)\b"
    r"|多少钱|几[块元]|[价卖贵]|有货|有没有|有.*吗"
)
_DAYS = re.compile(
    r"\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun|week|holi|to)day|weekend)s?\b|(?:周|星期|礼拜)[一二三四五六日天末]"
)


class Named(NamedTuple):
    table: str
    column: str
    value: str


def named_in(db: Db, household_id: str, granted: Sequence[GrantedTable], said: str) -> list[Named]:
    """The cells that have most of its words: "carrot cake" is one cake, and "cake" is all of them."""
    text = fold(said)
    wanted, without_days = set(terms(text)), set(terms(_DAYS.sub(" ", text)))
    # Part of a name may be there by chance, as "free" is in "is delivery free?".
    enough = 1 if _ABOUT_GOODS.search(text) else 2
    names = {cell: _telling(cell.value) for each in granted for cell in _names(db, household_id, each)}
    shared = {
        cell: len(wanted & name) for cell, name in names.items() if name <= wanted or len(name & without_days) >= enough
    }
    most = max(shared.values(), default=0)
    return sorted((cell for cell in shared if shared[cell] == most > 0), key=lambda cell: len(cell.value))


def _names(db: Db, household_id: str, granted: GrantedTable) -> Iterator[Named]:
    if table := tables.named(db, household_id, granted.name):
        columns = [each.name for each in granted.allowed(table.columns) if each.type == "text"][:_COLUMNS_READ]
        for cells in rows.latest_cells_in(db, table, columns, _ROWS_READ):
            yield from (Named(table.name, *cell) for cell in cells.items() if 0 < len(cell[1] or "") <= _LONGEST_NAME)


def _telling(name: str) -> set[str]:
    """A number names nothing, and nor does one Chinese character out of several."""
    return {term for term in terms(name) if term == name or is_pair(term) or (term.isascii() and not term.isdecimal())}
