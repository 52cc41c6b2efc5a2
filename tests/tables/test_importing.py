import csv
import datetime
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from banyan.features.files.sheets.formulas import guarded, unguarded
from banyan.features.files.unreadable import UnreadableError
from banyan.features.tables.export import write_csv
from banyan.features.tables.importing.sheets import ImportOptions, read_sheet
from tests.support.samples import workbook

CLEAN = "名称,价格,编号,上架\n龙井茶,1280.5,0042,2027-01-25\n白茶,96,0043,2026-11-03\n"
ROWS = [("龙井茶", 1280.5, "0042", "2027-01-25"), ("白茶", 96, "0043", "2026-11-03")]


def read(content, **options):
    return read_sheet(content.encode() if isinstance(content, str) else content, ImportOptions(**options))


def column(*cells, **options):
    sheet = read("id;value\n" + "".join(f"r;{cell}\n" for cell in cells), **options)
    return sheet.cells[1], [note.code for note in sheet.notes]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("gb18030"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", "|").replace("\n", "\r"),
        CLEAN.replace(",", "，"),
        CLEAN.replace(",", " , ").replace("\n", "\r\r\n"),
        "sep=;\n" + CLEAN.replace(",", ";").replace("1280.5", "1.280,50"),
        "茶叶价目表,,,\n制表人,小王,,\n,,,\n" + CLEAN + ",,,\n以上价格含税,,,\n",
        CLEAN.replace("上架\n", "上架\n,元,-,\n"),
        CLEAN + "合计,1376.5,,\n",
        CLEAN.replace("1280.5", '"1,280.50"').replace("0042", '="0042"').replace("2027-01-25", "2027年1月25日"),
        CLEAN.replace("2027-01-25", "25/01/2027").replace("2026-11-03", "03/11/2026"),
        CLEAN.replace("2027-01-25", "25 Jan 2027").replace("96", "９６"),
        "".join(f",{line},\n" for line in CLEAN.splitlines()),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(content):
    sheet = read(content)
    assert [(c.name, c.type) for c in sheet.columns] == [
        ("名称", "text"),
        ("价格", "number"),
        ("编号", "text"),
        ("上架", "date"),
    ]
    assert list(sheet.rows()) == ROWS


def test_a_workbook_keeps_shown_zeros_and_fills_merged_cells():
    def adjust(sheet):
        sheet["B4"].number_format = sheet["B5"].number_format = "00000"
        sheet.merge_cells("A4:A5")
        sheet.parent.create_sheet("封面", 0).append(["说明"])

    day = datetime.date(2027, 1, 5)
    rows = [["库存"], [], ["类别", "编号", "电话", "日期"], ["茶", 42, 13800000000, day], [None, 43, 13800000001, day]]
    sheet = read(workbook(*rows, adjust=adjust))
    assert list(sheet.rows()) == [
        ("茶", "00042", "13800000000", "2027-01-05"),
        ("茶", "00043", "13800000001", "2027-01-05"),
    ]
    assert [note.code for note in sheet.notes] == ["other_sheets", "skipped_row"]


def test_what_is_ambiguous_stays_text_until_an_option_settles_it():
    assert column("01/02/2027") == (["01/02/2027"], ["ambiguous_date"])
    assert column("01/02/2027", date_order="day_first") == (["2027-02-01"], [])
    assert column("1.234") == (["1.234"], ["ambiguous_number"])
    assert column("1.234", decimal_mark=",") == ([1234], [])


def test_amounts_gaps_and_strays():
    assert column("¥12.50", "N/A", "(3)", "4-") == ([12.5, None, -3, -4], [])
    assert column("1", "2", "3", "4", "about 5") == (["1", "2", "3", "4", "about 5"], ["mixed"])
    assert column("$1", "€2")[0] == ["$1", "€2"]


def test_rows_and_columns_that_were_only_formatted_do_not_count():
    assert list(read(CLEAN + ",,,\n" * 300_000).rows()) == ROWS
    wide = "".join(f"r{n},{n}{',' * 16_000}\n" for n in range(200))
    assert len(list(read(wide).rows())) == 199


def test_a_last_row_is_a_total_only_if_it_says_just_that():
    films = "film,copies\nAlien,2\nBrazil,1\n"
    assert read(films + "Total Recall,4\n").cells[1] == [2, 1, 4]
    assert read(films + "Grand total:,3\n").cells[1] == [2, 1]


@pytest.mark.parametrize(
    "written", ["1/25/2027 6:05 PM", "25 Jan 2027 18:05", "January 25, 2027, 6:05 pm", "2027/1/25 下午 6:05:00"]
)
def test_a_time_of_day_however_it_is_written(written):
    assert column(written) == (["2027-01-25T18:05:00"], [])


def test_long_numbers_are_not_rounded_and_spaces_are_plain():
    assert column("13800000000.0")[0] == ["13800000000.0"]
    assert column("110,101,199,003,071,234")[0] == ["110,101,199,003,071,234"]
    assert column("Green\xa0tea")[0] == ["Green tea"]


def test_headers_that_repeat_or_are_missing():
    assert [c.name for c in read(",a,a\n1,2,3\n4,5,6\n").columns] == ["Column 1", "a", "a 2"]
    assert list(read("x,1\ny,2\n", header_row=0).rows()) == [("x", 1), ("y", 2)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a,b\n1,2\n3,4\n5,6,7\n", "Row 4 has 3 cells"),
        ('a,b\n1,"2\n3,4\n', "Row 2 has a quotation mark"),
        ("\n\n", "no rows"),
        (workbook(["a"])[:300], "damaged"),
        (workbook(["a"], adjust=lambda sheet: sheet.cell(1_000_000, 16_000, "stray")), "holds up to"),
        (",".join(f"c{n}" for n in range(101)), "100 columns"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "xlsx",
)
def test_a_bad_file_names_the_cause(content, cause):
    with pytest.raises(UnreadableError, match=cause):
        read(content)


@settings(max_examples=200, deadline=None)
@given(st.text("=+-@;,'\" \t\nab1＝", max_size=8))
def test_no_exported_cell_is_a_formula_and_the_guard_comes_off(text):
    assert unguarded(guarded(text)) == text
    exported = write_csv(["a", "b"], [["x", text]]).decode("utf-8-sig")
    assert not list(csv.reader(io.StringIO(exported)))[1][1].lstrip().startswith(tuple("=+-@＝"))
    assert ";=" not in exported


def test_an_export_imports_as_it_was():
    rows = [("=SUM(A1)", -4, "007", True), ('say "hi",\nthen go', 2.5, "+86 10", False)]
    assert list(read(write_csv(["a", "b", "c", "d"], rows)).rows()) == rows
