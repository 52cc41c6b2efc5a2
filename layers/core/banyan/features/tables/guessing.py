"""Whether a stranger who knows one row's proof could guess their way to others. It is judged by the values."""

import math
import re
import unicodedata
from collections.abc import Sequence
from typing import TypeVar

from banyan.features.tables.models import Cells
from banyan.features.tables.store.selection import SEPARATORS
from banyan.kernel.text import Phrase
from banyan.language.contacts import is_contact

# Misses are limited for each value tried. That slows guessing at a second column, and does nothing for a lone one.
_TRIES_ALONE, _TRIES_TOGETHER = 100_000, 100
_SHORTEST_ALONE = 8
_NEIGHBOURS, _TOO_MANY, _MOSTLY = 3, 1 / 3, 0.8
_LONGEST_VALUE, _SAMPLE = 200, 2000
_SEPARATORS = re.compile(SEPARATORS)

_WHY = Phrase(
    "只凭“{columns}”，陌生人就能猜到别人的记录（如“{example}”）。"
    "请在“授权”里加上只有顾客本人知道的一列，比如手机号或邮箱。",
    "With only “{columns}” to give, a stranger could guess other people's records, such as “{example}”. "
    "Under Access, add a column that only the customer knows, such as their phone or e-mail address.",
)

T = TypeVar("T")
_Proof = tuple[str, ...]


def weakness(rows: Sequence[Cells], proof: Sequence[str]) -> Phrase | None:
    """What to tell the owner, if many of these rows could be guessed."""
    if contact_columns(rows, proof):
        return None
    written = (tuple(str(cells.get(name) or "")[:_LONGEST_VALUE] for name in proof) for cells in rows)
    as_written = {tuple(map(bare, values)): values for values in written if all(values)}
    for column in range(len(proof)):
        in_order = sorted(as_written, key=lambda each: (len(each[column]), each[column]))
        sampled = _sampled(range(len(in_order)))
        guessed = [in_order[at] for at in sampled if _is_guessable(in_order, at)]
        if len(guessed) > _TOO_MANY * len(sampled):
            example = " + ".join(value[:40] for value in as_written[guessed[0]])
            return _WHY.filled(columns=" + ".join(proof), example=example)
    return None


def contact_columns(rows: Sequence[Cells], proof: Sequence[str]) -> list[str]:
    """Beside another column, these are enough: the shop does not choose them, and a repeat is the same customer."""

    def holds_contacts(name: str) -> bool:
        values = [str(cells[name]) for cells in _sampled(rows) if cells.get(name)]
        return sum(map(is_contact, values)) > _MOSTLY * len(values)

    return list(filter(holds_contacts, proof)) if len(proof) > 1 else []


def bare(value: str) -> str:
    return _SEPARATORS.sub("", unicodedata.normalize("NFKC", value).lower())


def _sampled(items: Sequence[T]) -> Sequence[T]:
    return items[:: len(items) // _SAMPLE + 1]


def _is_guessable(in_order: Sequence[_Proof], at: int) -> bool:
    first, *others = own = in_order[at]
    if not others and (len(first) < _SHORTEST_ALONE or not re.search(r"[\d@]", first)):
        return True  # A short value, or a word such as a name, takes no other row to guess.
    patience = _TRIES_TOGETHER if others else _TRIES_ALONE
    around = in_order[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS + 1]
    return any(math.prod(map(_tries, known, own)) <= patience for known in around if known != own)


def _shared_start(first: str, second: str) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((at for at, (ours, theirs) in pairs if ours != theirs), min(len(first), len(second)))


def _tries(known: str, other: str) -> float:
    """To get from one value to the other, by counting through the part in which they differ."""
    if known == other:
        return 1
    start = _shared_start(known, other)
    end = _shared_start(known[start:][::-1], other[start:][::-1])
    ours, theirs = (value[start : len(value) - end] for value in (known, other))
    if ours.isdecimal() and theirs.isdecimal():
        # Digits that happen to be the same at the end still have to be counted through.
        same_digits = len(re.split(r"\D", known[len(known) - end :])[0])
        return min(abs(int(ours) - int(theirs)) * 10.0**same_digits, _TRIES_ALONE + 1)
    return 36.0 ** min(max(len(ours), len(theirs)), 9) if (ours + theirs).isascii() else math.inf
