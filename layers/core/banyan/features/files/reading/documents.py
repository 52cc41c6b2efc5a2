"""Choose the reader for a file. Each is imported when first needed, because the libraries are large."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from banyan.features.files.archives import OLE_MAGIC, ZIP_MAGIC, has_password
from banyan.features.files.reading.sections import Outline
from banyan.features.files.unreadable import HAS_PASSWORD, UnreadableError, text_of
from banyan.kernel.isolation import WHILE_WAITING, Limits, isolated
from banyan.kernel.text import Phrase, storable

_OLD_FORMAT = Phrase(
    "不支持 .doc、RTF 等旧格式，请另存为 .docx 或 PDF。",
    "This is an old format, such as .doc or RTF. Save it as .docx or PDF.",
)
_MISNAMED = Phrase(
    "文件名是 {suffix}，内容却不是，可能已经损坏。", "The file is named {suffix} but is not one. It may be damaged."
)
_NO_TEXT = Phrase("文件里没有文字。", "The file holds no text.")
_HTML_START = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|html|head|body)\b", re.IGNORECASE)


def read_document(content: bytes, name: str, content_type: str = "", limits: Limits = WHILE_WAITING) -> Outline:
    return isolated(parse_document, content, name, content_type, limits=limits)


def parse_document(
    content: bytes, name: str, content_type: str = "", transcripts: Mapping[int, str] | None = None
) -> Outline:
    """The content decides where it can: files are renamed, and servers send wrong types."""
    suffix = PurePosixPath(name).suffix.lower()
    outline = Outline()
    if is_pdf(content, name):
        from banyan.features.files.reading.pdf import read_pdf

        read_pdf(content, outline, transcripts or {})
    elif _is_workbook(content, suffix):
        from banyan.features.files.reading.spreadsheet import read_sheets

        read_sheets(content, outline)
    elif content.startswith(ZIP_MAGIC):
        from banyan.features.files.reading.word.document import read_word

        read_word(content, outline)
    elif has_password(content):
        raise UnreadableError("encrypted", HAS_PASSWORD)
    elif content.startswith(OLE_MAGIC):
        raise UnreadableError("unsupported", _OLD_FORMAT)
    elif suffix in {".pdf", ".docx", ".xlsx"} and content_type != "text/html":
        raise UnreadableError("broken", _MISNAMED.filled(suffix=suffix))
    else:
        _read_text(text_of(content), suffix, content_type, outline)
    if not outline.sections():
        raise UnreadableError("empty", _NO_TEXT)
    return outline


def scanned_pages(content: bytes, side: int, most: int) -> dict[int, bytes]:
    """Here, so that only the child process loads PDFium."""
    from banyan.features.files.reading import pdf_scans

    return pdf_scans.scanned_pages(content, side, most)


def recognised(jpeg: bytes) -> str:
    """Here, so that only the child process loads the OCR library."""
    from banyan.features.files.reading import ocr

    return ocr.read_picture(jpeg)


def is_pdf(content: bytes, name: str) -> bool:
    return b"%PDF-" in content[: 1024 if name.lower().endswith(".pdf") else 5]


def _is_workbook(content: bytes, suffix: str) -> bool:
    if content.startswith(ZIP_MAGIC):
        return b"xl/workbook.xml" in content and b"word/document" not in content  # names are stored unpacked
    return content.startswith(OLE_MAGIC) and suffix == ".xls"


def _read_text(text: str, suffix: str, content_type: str, outline: Outline) -> None:
    text = storable(text).replace("\r\n", "\n").replace("\r", "\n")
    if suffix in {".html", ".htm"} or "html" in content_type or _HTML_START.match(text):
        from banyan.features.files.reading.markup import read_html

        read_html(text, outline)
    elif suffix in {".md", ".markdown"} or content_type == "text/markdown":
        from banyan.features.files.reading.markup import read_markdown

        read_markdown(text, outline)
    elif suffix in {".csv", ".tsv"} or content_type == "text/csv":
        from banyan.features.files.reading.spreadsheet import read_csv

        read_csv(text, outline)
    elif text.startswith("{\\rtf"):
        raise UnreadableError("unsupported", _OLD_FORMAT)
    else:
        outline.paragraph("\n".join(line.rstrip() for line in text.replace("\xa0", " ").split("\n")))
