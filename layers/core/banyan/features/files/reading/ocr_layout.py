"""Pieces of text that were found in a picture, put back into rows, so that each item keeps its price."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from statistics import median

_NUMBER = r"\d+(?:[.,]\d+)*"
_PRICE = re.compile(rf"(?:[^\w\s]|[A-Z]{{1,3}}\$?)? ?(?:{_NUMBER}|\[unclear\]) ?(?:[^\w\s/]|[元块円起])*(?: ?/ ?\w+)?")
_LEADERS = re.compile(r"(?:[.·…_•] ?){3,}|…+")
# Shares of a line's height.
_SAME_ROW, _ALIGNED = 0.55, 0.25


@dataclass(frozen=True)
class Piece:
    text: str
    x: float
    y: float
    """With `x`, its centre."""
    width: float
    height: float
    slope: float

    @classmethod
    def within(cls, text: str, corners: Sequence[Sequence[float]]) -> "Piece":
        """The corners go clockwise from the top left."""
        first, second, _, fourth = corners
        x, y = (sum(corner[axis] for corner in corners) / 4 for axis in (0, 1))
        slope = (second[1] - first[1]) / max(second[0] - first[0], 1)
        return cls(text, x, y, math.dist(first, second), math.dist(first, fourth), slope)

    def with_numbers_as(self, mark: str) -> "Piece":
        return replace(self, text=re.sub(_NUMBER, mark, self.text))

    @property
    def is_price(self) -> bool:
        return _PRICE.fullmatch(self.text) is not None


def laid_out(pieces: Sequence[Piece]) -> str:
    cleaned = (replace(piece, text=_LEADERS.sub(" ", piece.text).strip(" .")) for piece in pieces)
    kept = [piece for piece in cleaned if piece.text]
    return "\n".join(_lines(_rows(_straightened(kept)))) if kept else ""


def _straightened(pieces: list[Piece]) -> list[Piece]:
    """A photo is turned, and its lines fan out if it was taken from one side: their slope changes down the page."""
    middle_x, middle_y = median(piece.x for piece in pieces), median(piece.y for piece in pieces)
    reach = max(max(abs(piece.y - middle_y) for piece in pieces), 1)
    placed = [replace(piece, x=piece.x - middle_x, y=piece.y - middle_y) for piece in pieces]

    def levelled(slope: float, fan: float) -> list[float]:
        return [(piece.y - slope * piece.x) / max(1 + fan * piece.x / reach, 0.2) for piece in placed]

    def fit(slope: float, fan: float) -> float:
        """Rows that line up, less the cost of going against the pieces' own slopes, as a row too high would."""
        heights = sorted(zip(levelled(slope, fan), (piece.height for piece in placed), strict=True))
        gaps = ((lower - upper) / (_ALIGNED * height) for (upper, height), (lower, _) in pairwise(heights))
        misses = (abs(piece.slope - slope - fan * piece.y / reach) * piece.width / piece.height for piece in placed)
        return sum(math.exp(-(gap**2)) for gap in gaps) - sum(misses)

    longest = sorted(placed, key=lambda piece: -piece.width / piece.height)[: len(placed) // 3 + 1]
    usual = median(piece.slope for piece in longest)
    tried = ((usual + turn / 200, fan / 100) for turn in range(-14, 15) for fan in range(-15, 16))
    slope, fan = max(tried, key=lambda each: fit(*each))
    return [
        replace(piece, x=piece.x + slope * piece.y, y=y) for piece, y in zip(placed, levelled(slope, fan), strict=True)
    ]


def _rows(pieces: list[Piece]) -> list[list[Piece]]:
    rows: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda piece: piece.y):
        if not rows or piece.y - rows[-1][0].y > _SAME_ROW * min(piece.height, rows[-1][0].height):
            rows.append([])
        rows[-1].append(piece)
    return [sorted(row, key=lambda piece: piece.x) for row in rows]


def _lines(rows: list[list[Piece]]) -> Iterator[str]:
    """Under a row of headings each cell is named, since an empty one would shift the prices after it."""
    columns: list[Piece] = []
    for row, following in zip(rows, [*rows[1:], []], strict=True):
        if _is_heading(row, following):
            columns = list(row)
        elif places := _places(row, columns):
            yield " | ".join(f"{columns[at].text}: {cell.text}" for at, cell in zip(places, row, strict=True))
            # Columns drift sideways down a photo.
            for at, cell in zip(places, row, strict=True):
                columns[at] = replace(cell, text=columns[at].text)
            continue
        yield from (" | ".join(cell.text for cell in part) for part in _side_by_side(row))


def _is_heading(row: list[Piece], following: list[Piece]) -> bool:
    has_prices_below = any(cell.is_price for cell in following) and bool(_places(following, row))
    return (
        len(row) > 1
        and has_prices_below
        and not any(re.search(r"\d[.,]\d|[$£€¥￥]\d", cell.text) or cell.is_price for cell in row)
    )


def _places(row: list[Piece], columns: list[Piece]) -> list[int] | None:
    """The column of each cell, if every cell lies under one of its own."""

    def gap(cell: Piece, at: int) -> float:
        return abs(cell.x - columns[at].x) - (cell.width + columns[at].width) / 2

    if not 1 < len(row) <= len(columns):
        return None
    places = [min(range(len(columns)), key=partial(gap, cell)) for cell in row]
    is_under = all(gap(cell, at) < cell.height for cell, at in zip(row, places, strict=True))
    return places if is_under and len(set(places)) == len(row) else None


def _side_by_side(row: list[Piece]) -> list[list[Piece]]:
    """A menu in two columns has an item, its price, and then another item with its own."""
    parts = [[row[0]]]
    for before, cell in pairwise(row):
        if before.is_price and not cell.is_price:
            parts.append([])
        parts[-1].append(cell)
    return parts if all(part[-1].is_price and not part[0].is_price for part in parts) else [row]
