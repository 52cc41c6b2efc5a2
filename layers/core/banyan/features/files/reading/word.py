"""Word documents, read from their XML so that text boxes, content controls and tracked insertions are kept."""

import re
from zipfile import BadZipFile, ZipFile
from zlib import error as ZlibError  # noqa: N812

from lxml import etree

from banyan.features.files.archives import open_archive
from banyan.features.files.reading.sections import Outline
from banyan.features.files.unreadable import DAMAGED, UnreadableError
from banyan.kernel.text import Phrase

MAX_XML_BYTES = 60 * 1024 * 1024

_NOT_WORD = Phrase(
    "这不是 Word 或 Excel 文件。请另存为 .docx、.xlsx 或 PDF；压缩包请先解压。",
    "This is not a Word or Excel file. Save it as .docx, .xlsx or PDF, or unpack it if it is an archive.",
)
_MAIN_PART = re.compile(r"word/document\d*\.xml")
_HEADING_STYLE = re.compile(r"heading (\d)")
_SPACING = {"tab": "\t", "br": "\n", "cr": "\n", "p": "\n", "noBreakHyphen": "-"}


def read_word(content: bytes, outline: Outline) -> None:
    archive = open_archive(content)
    main = next(filter(_MAIN_PART.fullmatch, archive.namelist()), None)
    if main is None:
        raise UnreadableError("unsupported", _NOT_WORD)
    document = _part(archive, main)
    # A text box is stored twice, for new and old versions of Word; moved text, at both ends of the move.
    etree.strip_elements(document, "{*}Fallback", "{*}moveFrom", "{*}tabs", with_tail=False)
    if document.find(".//{*}lastRenderedPageBreak") is not None:
        outline.turn_page()
    _read_blocks(document, _heading_levels(_part(archive, "word/styles.xml")), outline)
    for name in ("word/footnotes.xml", "word/endnotes.xml"):
        _read_blocks(_part(archive, name), {}, outline)


def _part(archive: ZipFile, name: str) -> etree._Element:
    if name not in archive.namelist():
        return etree.Element("absent")
    if archive.getinfo(name).file_size > MAX_XML_BYTES:
        raise UnreadableError("too_large", "The document is too long. Split it.")
    try:
        return etree.fromstring(archive.read(name), etree.XMLParser(resolve_entities=False))
    except (BadZipFile, ZlibError, RuntimeError, etree.XMLSyntaxError) as error:
        raise UnreadableError("broken", DAMAGED) from error


def _heading_levels(styles: etree._Element) -> dict[str, int]:
    """By style id. Chinese Word numbers its ids, but keeps the English names."""
    levels = {}
    for style in styles.iter("{*}style"):
        name = _attribute(style.find("{*}name")).lower()
        named = _HEADING_STYLE.fullmatch(name)
        level = 0 if name == "title" else int(named[1]) if named else _outline_level(style)
        if level is not None:
            levels[_attribute(style, "styleId")] = level
    return levels


def _outline_level(element: etree._Element) -> int | None:
    level = _attribute(element.find("{*}pPr/{*}outlineLvl"))
    return int(level) + 1 if level in set("012345678") else None


def _read_blocks(parent: etree._Element, levels: dict[str, int], outline: Outline) -> None:
    for block in parent.iterchildren("{*}*"):
        tag = etree.QName(block).localname
        if tag == "p":
            _read_paragraph(block, levels, outline)
        elif tag == "tbl":
            _read_table(block, outline)
        else:
            _read_blocks(block, levels, outline)


def _read_paragraph(paragraph: etree._Element, levels: dict[str, int], outline: Outline) -> None:
    level = levels.get(_attribute(paragraph.find("{*}pPr/{*}pStyle")), _outline_level(paragraph))
    # Word records where each page began when it last laid the document out.
    for index, text in enumerate(_text(paragraph).split("\f")):
        if index:
            outline.turn_page()
        if level is None:
            outline.paragraph(text)
        else:
            outline.heading(level, text)


def _read_table(table: etree._Element, outline: Outline) -> None:
    rows = [[_text(cell) for cell in _children(row, "tc")] for row in _children(table, "tr")]
    cells = [[" ".join(cell.split()) for cell in row] for row in rows]
    # Two columns are as often a list of labels and values as a header over rows.
    headed = len({len(row) for row in cells}) == 1 and len(cells[0]) > 2
    start = 0
    for index, row in enumerate(rows):
        if any("\f" in cell for cell in row):
            _add_rows(cells, start, index, headed, outline)
            outline.turn_page()
            start = index
    _add_rows(cells, start, len(cells), headed, outline)


def _children(parent: etree._Element, tag: str) -> list[etree._Element]:
    """Also those that a content control wraps, as it does the rows of a form."""
    found = []
    for child in parent.iterchildren(f"{{*}}{tag}", "{*}sdt", "{*}sdtContent", "{*}customXml"):
        found += [child] if etree.QName(child).localname == tag else _children(child, tag)
    return found


def _add_rows(cells: list[list[str]], start: int, end: int, headed: bool, outline: Outline) -> None:
    outline.table(cells[:1] + cells[start:end] if headed and start else cells[start:end], headed=headed)


def _text(element: etree._Element) -> str:
    pieces = []
    for node in element.iter("{*}t", "{*}lastRenderedPageBreak", *(f"{{*}}{tag}" for tag in _SPACING)):
        tag = etree.QName(node).localname
        pieces.append(node.text or "" if tag == "t" else _SPACING.get(tag, "\f"))
    return "".join(pieces)


def _attribute(element: etree._Element | None, name: str = "val") -> str:
    return "" if element is None else element.get(f"{{{etree.QName(element).namespace}}}{name}", "")
