"""PDF: pages of lines, turned back into paragraphs under the headings of the file's bookmarks."""

import logging
import re
import time
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from io import BytesIO
from typing import Any

from pypdf import PdfReader

from banyan.features.files.reading.sections import Outline, UnreadableError

MAX_PAGES = 3000
MAX_CPU_S = 180

# Its warnings about sloppy files quote their content.
logging.getLogger("pypdf").setLevel(logging.CRITICAL)

# Ligatures, and the radicals that some fonts map common Chinese characters to.
_LOOK_ALIKES = re.compile("[\ufb00-\ufb06\u2e80-\u2fdf]")
_PAGE_NUMBER = re.compile(r"[-–— ]*(?:page |第 ?)?(\d{1,4}) ?页?(?: ?(?:/|of|，?共) ?\d+ ?页?)?[-–— ]*", re.IGNORECASE)
_LIST_ITEM = re.compile(r"[•·●▪*-] |\d{1,2}[.)] |\d{1,2}、|[（(]\w{1,2}[)）]|[一二三四五六七八九十]+、")

Bookmarks = dict[int, list[tuple[int, str]]]


def read_pdf(content: bytes, outline: Outline) -> None:
    try:
        pages, bookmarks = _extract(content)
    except UnreadableError:
        raise
    except Exception as error:  # a damaged file surfaces from the parser as almost any built-in error
        raise UnreadableError("broken", "The PDF is damaged or incomplete. Export it again.") from error
    pages = _without_margins(pages)
    outline.pages_without_text = sum(not lines for lines in pages)
    if outline.pages_without_text == len(pages):
        raise UnreadableError(
            "scanned", "The PDF holds pictures of pages and no text. Run text recognition (OCR) on it."
        )
    for index, lines in enumerate(pages):
        outline.turn_page()
        _read_page(lines, bookmarks.get(index, []), outline)


def _extract(content: bytes) -> tuple[list[list[str]], Bookmarks]:
    reader = PdfReader(BytesIO(content))
    # Many files are encrypted only to forbid editing, and open with an empty password.
    if reader.is_encrypted and not reader.decrypt(""):
        raise UnreadableError("encrypted", "The PDF has a password. Remove it and upload the file again.")
    if len(reader.pages) > MAX_PAGES:
        raise UnreadableError("too_large", f"The PDF has more than {MAX_PAGES:,} pages. Split it.")
    deadline = time.thread_time() + MAX_CPU_S
    pages = []
    for page in reader.pages:
        text = _LOOK_ALIKES.sub(lambda match: unicodedata.normalize("NFKC", match[0]), page.extract_text())
        pages.append([" ".join(line.split()) for line in text.splitlines() if line.strip()])
        if time.thread_time() > deadline:
            raise UnreadableError("too_large", "The PDF takes too long to read. Split it.")
    bookmarks: Bookmarks = defaultdict(list)
    for level, entry in _flattened(reader.outline, 1):
        if (index := reader.get_destination_page_number(entry)) is not None:
            bookmarks[index].append((level, str(entry.title)))
    return pages, bookmarks


def _flattened(entries: Sequence[Any], level: int) -> Iterator[tuple[int, Any]]:
    for entry in entries:
        if isinstance(entry, list):
            yield from _flattened(entry, level + 1)
        else:
            yield level, entry


def _without_margins(pages: list[list[str]]) -> list[list[str]]:
    """Drop running heads and page numbers, which would match every search and answer none."""

    def shape(line: str, index: int) -> str:
        number = _PAGE_NUMBER.fullmatch(line)
        return f"page {int(number[1]) - index:+}" if number else line

    def edges(lines: list[str]) -> set[int]:
        return {0, 1, len(lines) - 2, len(lines) - 1} & set(range(len(lines)))

    seen = Counter(key for index, lines in enumerate(pages) for key in {shape(lines[at], index) for at in edges(lines)})
    running = {key for key, count in seen.items() if count >= max(3, len(pages) / 2)}
    kept = []
    for index, lines in enumerate(pages):
        dropped = {at for at in edges(lines) if shape(lines[at], index) in running}
        # A letterhead may be the only place that gives the telephone number, so the first page keeps it.
        kept.append(
            [line for at, line in enumerate(lines) if at not in dropped or not (index or _PAGE_NUMBER.fullmatch(line))]
        )
    return kept


def _read_page(lines: list[str], bookmarks: list[tuple[int, str]], outline: Outline) -> None:
    squeezed = ["".join(line.split()) for line in lines]
    width = max(map(_width, lines), default=0)
    start = 0
    for level, title in bookmarks:
        if (wanted := "".join(title.split())) in squeezed[start:]:
            at = squeezed.index(wanted, start)
            outline.paragraph(_unwrapped(lines[start:at], width))
            start = at + 1
        outline.heading(level, title)
    outline.paragraph(_unwrapped(lines[start:], width))


def _unwrapped(lines: list[str], width: int) -> str:
    """Rejoin lines that ended only because they reached the margin. Chinese wraps in the middle of words."""
    pieces = []
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        if not following or _width(line) < max(0.8 * width, 30) or _LIST_ITEM.match(following):
            pieces.append(line + "\n")
        elif line.endswith("-") and following[0].islower():
            pieces.append(line[:-1])
        else:
            pieces.append(line if _is_wide(line[-1]) or _is_wide(following[0]) else line + " ")
    return "".join(pieces)


def _is_wide(character: str) -> bool:
    return character >= "\u2e80"


def _width(line: str) -> int:
    return len(line) if line.isascii() else len(line) + sum(map(_is_wide, line))
