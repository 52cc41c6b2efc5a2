"""Choose the reader for a file. Each is imported when first needed, because the libraries are large."""

import re
from pathlib import PurePosixPath

from banyan.features.files.archives import OLE_MAGIC, ZIP_MAGIC, has_password
from banyan.features.files.reading.sections import Outline, UnreadableError
from banyan.kernel.decoding import UndecodableError, decode

_FORMATS = "Use PDF, Word (.docx), Markdown, HTML or plain text."
_HTML_START = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|html|head|body)\b", re.IGNORECASE)


def read_document(content: bytes, name: str, content_type: str = "") -> Outline:
    """The content decides where it can: files are renamed, and servers send wrong types."""
    suffix = PurePosixPath(name).suffix.lower()
    outline = Outline()
    if b"%PDF-" in content[: 1024 if suffix == ".pdf" else 5]:
        from banyan.features.files.reading.pdf import read_pdf

        read_pdf(content, outline)
    elif content.startswith(ZIP_MAGIC):
        from banyan.features.files.reading.word import read_word

        read_word(content, outline)
    elif has_password(content):
        raise UnreadableError("encrypted", "The file has a password. Remove it and upload the file again.")
    elif content.startswith(OLE_MAGIC):
        raise UnreadableError("unsupported", "This is Office's old format. Save it as .docx or PDF.")
    elif suffix in {".pdf", ".docx"} and content_type != "text/html":
        raise UnreadableError("broken", f"The file is named {suffix} but is not one. It may be damaged.")
    else:
        _read_text(text_of(content), suffix, content_type, outline)
    if not outline.sections():
        raise UnreadableError("empty", "The file holds no text.")
    return outline


def text_of(content: bytes) -> str:
    try:
        return decode(content)
    except UndecodableError as error:
        raise UnreadableError("unsupported", str(error)) from error


def _read_text(text: str, suffix: str, content_type: str, outline: Outline) -> None:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if suffix in {".html", ".htm"} or "html" in content_type or _HTML_START.match(text):
        from banyan.features.files.reading.markup import read_html

        read_html(text, outline)
    elif suffix in {".md", ".markdown"} or content_type == "text/markdown":
        from banyan.features.files.reading.markup import read_markdown

        read_markdown(text, outline)
    elif text.startswith("{\\rtf"):
        raise UnreadableError("unsupported", f"This is an RTF file. {_FORMATS}")
    else:
        outline.paragraph("\n".join(line.rstrip() for line in text.replace("\xa0", " ").split("\n")))
