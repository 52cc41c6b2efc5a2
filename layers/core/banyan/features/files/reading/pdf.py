"""PDF: pages of lines, turned back into paragraphs under the headings of the file's bookmarks."""

import json
import os
import re
import subprocess
import sys
import threading
import unicodedata
from collections import Counter, defaultdict
from typing import Any

from banyan.features.files.reading import pdf_text
from banyan.features.files.reading.sections import Outline
from banyan.features.files.unreadable import Reason, UnreadableError

MAX_SECONDS = 120

_READERS = threading.BoundedSemaphore(3)
_FAILURES: dict[Reason, str] = {
    "broken": "The PDF is damaged or incomplete. Export it again.",
    "encrypted": "The PDF has a password. Remove it and upload the file again.",
    "scanned": "The PDF holds pictures of pages and no text. Run text recognition (OCR) on it.",
    "too_large": f"The PDF has more than {pdf_text.MAX_PAGES:,} pages, or takes too long to read. Split it.",
}
# Ligatures, and the radicals that some fonts map common Chinese characters to.
_LOOK_ALIKES = re.compile("[\ufb00-\ufb06\u2e80-\u2fdf]")
_PAGE_NUMBER = re.compile(r"[-–— ]*(?:page |第 ?)?(\d{1,4}) ?页?(?: ?(?:/|of|，?共) ?\d+ ?页?)?[-–— ]*", re.IGNORECASE)
_LIST_ITEM = re.compile(r"[•·●▪*-] |\d{1,2}[.)] |\d{1,2}、|[（(]\w{1,2}[)）]|[一二三四五六七八九十]+、")


def read_pdf(content: bytes, outline: Outline) -> None:
    extracted = _extract(content)
    pages = _without_margins([_lines(text) for text in extracted.get("pages", ())])
    outline.pages_without_text = sum(not lines for lines in pages)
    if outline.pages_without_text == len(pages):
        reason: Reason = extracted.get("failure", "scanned")
        raise UnreadableError(reason, _FAILURES[reason])
    bookmarks = defaultdict(list)
    for index, level, title in extracted["bookmarks"]:
        bookmarks[index].append((level, title))
    for index, lines in enumerate(pages):
        outline.turn_page()
        _read_page(lines, bookmarks[index], outline)


def _extract(content: bytes) -> dict[str, Any]:
    # Lambda adds the layer to the path only inside its own process. Nothing else of ours is passed on.
    env = {"PYTHONPATH": os.pathsep.join(sys.path), "LD_LIBRARY_PATH": os.environ.get("LD_LIBRARY_PATH", "")}
    command = [sys.executable, "-P", pdf_text.__file__]
    try:
        with _READERS:
            done = subprocess.run(command, input=content, env=env, cwd="/", capture_output=True, timeout=MAX_SECONDS)
    except subprocess.TimeoutExpired:
        return {"failure": "too_large"}
    return dict(json.loads(done.stdout)) if done.returncode == 0 else {"failure": "broken"}


def _lines(text: str) -> list[str]:
    # PDFium rejoins a word that was hyphenated at the margin, and leaves a mark there.
    text = _LOOK_ALIKES.sub(lambda match: unicodedata.normalize("NFKC", match[0]), re.sub("[\x02\ufffe]", "", text))
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]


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
    # Not the longest, which may be two lines that a hyphen joined.
    width = sorted(map(_width, lines))[len(lines) * 3 // 4] if lines else 0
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
        is_short = _width(line) < max(0.8 * width, 30)
        if is_short or not following or line[-1] in "。！？" or _LIST_ITEM.match(following):
            pieces.append(line + "\n")
        else:
            pieces.append(line if _is_wide(line[-1]) or _is_wide(following[0]) else line + " ")
    return "".join(pieces)


def _is_wide(character: str) -> bool:
    return character >= "\u2e80"


def _width(line: str) -> int:
    return len(line) if line.isascii() else len(line) + sum(map(_is_wide, line))
