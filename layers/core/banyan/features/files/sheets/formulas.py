"""The apostrophe that keeps a spreadsheet from running a cell's text as a formula."""

import re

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
