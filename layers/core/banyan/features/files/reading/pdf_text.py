"""A program: a PDF on standard input, and its text and bookmarks as JSON on standard output.

PDFium is native code that is not safe under threads. In a process of its own, a hostile file can cost no more than
that process, and a long one does not slow anybody's chat.
"""

import json
import os
import resource
import sys
from contextlib import suppress
from itertools import islice
from typing import Any

MAX_PAGES = 3000
MAX_BOOKMARKS = 20_000
MAX_MEMORY_BYTES = 1024 * 1024 * 1024
MAX_CHARACTERS = 20_000_000


def extract(content: bytes) -> dict[str, Any]:
    import pypdfium2  # type: ignore[import-untyped]

    try:
        document = pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        locked = error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
        return {"failure": "encrypted" if locked else "broken"}
    pages, size = [], 0
    for page in document:
        pages.append(page.get_textpage().get_text_range())
        page.close()
        if (size := size + len(pages[-1])) > MAX_CHARACTERS or len(document) > MAX_PAGES:
            return {"failure": "too_large"}
    bookmarks = [
        (destination.get_index(), bookmark.level + 1, bookmark.get_title())
        for bookmark in islice(document.get_toc(), MAX_BOOKMARKS)
        if (destination := bookmark.get_dest())
    ]
    return {"pages": pages, "bookmarks": bookmarks}


if __name__ == "__main__":
    with suppress(ValueError):  # macOS does not take this limit
        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    os.nice(5)
    json.dump(extract(sys.stdin.buffer.read()), sys.stdout)
