"""CSV that Excel opens, and in which no cell can run as a formula."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from typing import Any

from banyan.features.files.sheets.formulas import guarded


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
