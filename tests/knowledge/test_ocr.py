import io
from dataclasses import replace
from functools import partial

import pytest
from PIL import Image

from banyan.features.files.reading.ocr_layout import Piece, laid_out
from banyan.features.files.unreadable import UnreadableError
from banyan.features.knowledge import scans
from banyan.kernel.errors import InvalidError, UnavailableError
from banyan.kernel.text import Phrase
from banyan_app.local import ocr
from banyan_app.local.settings import LocalSettings
from tests.knowledge import price_lists
from tests.knowledge.test_scans import typed_then_scanned
from tests.support.pictures import picture


def askew(rows, slope):
    """Cells 400 apart and rows 50 apart, so at a slope of 1/8 each price is level with another row's item."""
    cells = [(text, 400 * x, 50 * y) for y, row in enumerate(rows) for x, text in enumerate(row) if text]
    return [Piece(text, x - slope * y, y + slope * x, 20 * len(text), 34, slope) for text, x, y in cells]


@pytest.mark.parametrize("slope", [0, 0.125, -0.125])
def test_pieces_go_back_into_their_rows_and_under_their_headings(slope):
    sizes = [("Tea", "Pot", "Cup"), ("Oolong", "", "¥18"), ("Pu'er ....", "¥60", "¥22"), ("Open daily",)]
    assert laid_out(askew(sizes, slope)).splitlines()[1:] == [
        "Tea: Oolong | Cup: ¥18",
        "Tea: Pu'er | Pot: ¥60 | Cup: ¥22",
        "Open daily",
    ]
    menu = [("馄饨", "12元/碗", "锅贴", "9元"), ("Bun", "$2.50", "no nuts")]
    assert laid_out(askew(menu, slope)).splitlines() == ["馄饨 | 12元/碗", "锅贴 | 9元", "Bun | $2.50 | no nuts"]


@pytest.mark.parametrize("failure", [UnavailableError, InvalidError])
def test_when_the_library_cannot_be_fetched_or_crashes_typed_pages_are_kept(still, failure):
    def failing():
        raise failure(Phrase("失败", "failed"))

    read = partial(scans.read, replace(still.host, prepare_ocr=failing), still.person())
    assert read(typed_then_scanned(), "a.pdf").pages_without_text == 1
    with pytest.raises(failure):
        read(picture(), "a.png")


@pytest.fixture
def read(still):
    host = replace(still.host, prepare_ocr=partial(ocr.make_importable, LocalSettings()))
    return lambda content: scans.read(host, still.person(), content, "prices").text()


@pytest.mark.optional
@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize(
    ("layout", "degrees", "keystone"),
    [("plain", 7, 0.12), ("dotted", -4, 0.05), ("two columns", 93, -0.08), ("sizes", 175, 0.1)],
)
def test_each_item_of_a_photographed_list_keeps_its_price(read, language, layout, degrees, keystone):
    page, wanted = price_lists.drawn(language, layout)
    assert price_lists.misread(read(price_lists.photographed(page, degrees, keystone)), wanted) == []


@pytest.mark.optional
def test_a_scanned_pdf_is_read_and_a_blank_photo_is_refused(read):
    page, wanted = price_lists.drawn("zh", "sizes")
    Image.open(io.BytesIO(price_lists.photographed(page, 1.5, 0))).save(out := io.BytesIO(), "PDF")
    assert price_lists.misread(read(out.getvalue()), wanted) == []
    with pytest.raises(UnreadableError, match="No text"):
        read(picture())
