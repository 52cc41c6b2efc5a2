"""CSV that Excel opens, and in which no cell can run as a formula."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

# Where Excel's list separator is ";", it starts a new cell there even inside our quotes.
_CELL_START = r"(?:^|(?<=;))"
_FORMULA = r"""'*[\s"]*[-=+@＝＋－＠]"""
_NEEDS_GUARD = re.compile(rf"{_CELL_START}(?={_FORMULA})")
_GUARD = re.compile(rf"{_CELL_START}'(?={_FORMULA})")


def guarded(text: str) -> str:
    return _NEEDS_GUARD.sub("'", text)


def unguarded(text: str) -> str:
    """Undo `guarded`, so that an export imports as it was."""
    return _GUARD.sub("", text) if "'" in text else text


def write_csv(names: Sequence[str], rows: Iterable[Sequence[Any]]) -> bytes:
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(map(guarded, names))
    writer.writerows(map(_cell, row) for row in rows)
    # Without the byte-order mark, Excel reads UTF-8 as the computer's legacy encoding.
    return out.getvalue().encode("utf-8-sig")


def _cell(value: Any) -> Any:
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, dict | list):
        value = json.dumps(value, ensure_ascii=False)
    return guarded(value) if isinstance(value, str) else value
