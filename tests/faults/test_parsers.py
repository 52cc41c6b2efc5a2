"""Each parser gives a result or an error written for the user, whatever it is given."""

import json
import struct
import zipfile
from contextlib import suppress
from datetime import datetime
from io import BytesIO
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given

from banyan.features.automations import templates
from banyan.features.calendars.ical import reading
from banyan.features.calendars.models import Window
from banyan.features.channels.outbound import markers
from banyan.features.characters import macros, vrm
from banyan.features.characters.cards.files import read_book_file, read_card_file
from banyan.features.files.reading.documents import parse_document
from banyan.features.memory.requests import read_request
from banyan.features.memory.transfer import history_files
from banyan.features.providers import importer
from banyan.features.reminders.understanding.interpret import understand
from banyan.features.stories.tavern import folder, formats
from banyan.features.tables.importing.sheets import ImportOptions, read_sheet
from banyan.features.voice.speakable import speakable
from banyan.kernel import expressions, patterns
from banyan.kernel.errors import BanyanError
from tests.calendars.samples import FAMILY
from tests.faults.generating import corrupted, damaged, examples, jumble
from tests.stories.test_moving_in import GROUP, PRESET, SETTINGS
from tests.support.samples import word, workbook

NOW = datetime(2026, 3, 2, 9, tzinfo=ZoneInfo("Asia/Shanghai"))
BOOK = {"name": "Town", "scan_depth": 2, "entries": [{"keys": ["mill"], "content": "Old.", "insertion_order": 1}]}
CARD = {
    "spec": "chara_card_v3",
    "data": {
        "name": "Fern",
        "first_mes": "Hi",
        "alternate_greetings": ["Hey"],
        "tags": ["calm"],
        "assets": [{"type": "icon", "uri": "embeded://a.png", "name": "main"}],
        "extensions": {"depth_prompt": {"depth": 4, "prompt": "Be brief."}},
        "character_book": BOOK,
    },
}
SAID = {"author": {"role": "user"}, "content": {"parts": ["Hi"]}, "create_time": 1.7e9}
HISTORIES = [
    [{"title": "Bees", "current_node": "a", "mapping": {"a": {"message": SAID, "parent": None}}}],
    {"name": "Fern", "is_user": False, "mes": "Hi", "send_date": "2024-1-2 @3h 4m 5s", "extra": {}},
    {"title": "Bees", "messages": [{"role": "user", "text": "Hi", "at": "2026-01-01T00:00:00Z"}]},
    {"facts": [{"text": "Keeps bees", "importance": 0.5}]},
]
MODELS = {
    "providers": [{"name": "p", "base_url": "http://127.0.0.1/v1", "api_key": "k"}],
    "models": {"m": {"provider": "p", "name": "m"}},
    "routing": {"chat": {"primary": "m", "fallback": ["m"]}},
}


def zipped(name, document):
    with zipfile.ZipFile(output := BytesIO(), "w") as archive:
        archive.writestr(zipfile.ZipInfo(name), json.dumps(document), zipfile.ZIP_DEFLATED)
    return output.getvalue()


def as_file(documents):
    return damaged(documents).map(lambda document: json.dumps(document).encode())


def read_history(content):
    return list(history_files.read("chat.json", content))


def read_table(content):
    return read_sheet(content, ImportOptions())


def read_story_chat(lines):
    return formats.read_chat("\n".join(map(json.dumps, lines)).encode())


def check_model(description):
    vrm._check(struct.pack("<4sIII4s", b"glTF", 2, 20 + len(description), len(description), b"JSON") + description)


STORY = [
    {"chat_metadata": {"note_prompt": "Rain.", "note_depth": 2, "variables": {"gold": 3}}},
    {"name": "Fern", "is_user": False, "mes": "Hi", "send_date": 1.7e12, "swipes": ["Hi", "Ho"], "swipe_id": 1},
]
SUMS = "1|0|9e999|2.5|a|a.b|[|]|(|)|+|-|*|**|/|%|<| and |'x'|,|.|\x00| if | else "
PARSERS = {
    "card": (read_card_file, as_file([CARD])),
    "charx": (read_card_file, corrupted([zipped("card.json", CARD)])),
    "lorebook": (read_book_file, as_file([BOOK, {"entries": {"0": {"key": ["/a/i"], "content": "Old.", "order": 1}}}])),
    "history": (read_history, as_file(HISTORIES)),
    "zipped history": (read_history, corrupted([zipped("conversations.json", HISTORIES[0])])),
    "tavern folder": (folder.read_contents, corrupted([zipped("characters/Fern.json", CARD)])),
    "tavern settings": (formats.read_settings, as_file([SETTINGS])),
    "tavern preset": (lambda content: formats.read_preset(content, "Warm"), as_file([PRESET])),
    "tavern group": (formats.read_group, as_file([GROUP])),
    "tavern chat": (read_story_chat, damaged([STORY])),
    "vrm": (check_model, as_file([{"extensions": {"VRM": {}}, "buffers": [{}], "images": [{"uri": "data:"}]}])),
    "calendar": (
        lambda content: reading.expand(content.decode(errors="replace"), Window.around(NOW.date(), "Asia/Shanghai")),
        corrupted([FAMILY.encode()]),
    ),
    "model settings": (importer.read, as_file([MODELS])),
    "csv": (read_table, jumble('a|1|2.5|1,000|,|;|\t|\n|\n|"|2026-02-30|1/2/26|¥|%|-|1e999|是|\x00').map(str.encode)),
    "workbook": (read_table, corrupted([workbook(["item", "left"], ["tea", 3])])),
    "word": (
        lambda content: parse_document(content, "a.docx"),
        corrupted([word(lambda document: document.add_paragraph("Hi"))]),
    ),
    "html": (
        lambda text: parse_document(text.encode(), "a.html"),
        jumble(
            "<table>|<tr>|<td>|<td colspan=x>|<td rowspan=0>|</table>|<h1>|<li>|<ol start=²>|<pre>|<!--|a|&#0;|<?xml "
        ),
    ),
    "markdown": (
        lambda text: parse_document(text.encode(), "a.md"),
        jumble("# |- |1. |> |```|\n|\n|---|a|[|](|)|<b>|  "),
    ),
    "expression": (lambda text: expressions.evaluate(text, {"a": {"b": 1}}, {}), jumble(SUMS)),
    "template": (lambda text: templates.render(f"{{{{{text}}}}}", {"a": {"b": 1}}), jumble(SUMS + "|}}|{{")),
    "pattern": (patterns.compiled, jumble("a|(|)|[|]|{9}|{1,|}|*|?|\\|(?P<|>|(?i)|\\p{|-")),
    "macros": (
        lambda text: macros.Macros("Fern", "Ann", now=NOW).expand(text),
        jumble("{{|}}|char|random|roll|pick|time|addvar|trim|:|::|,|d|0|6|//"),
    ),
    "markers": (markers.read, jumble("[|]|:|sticker|quote|react|silent|handover|a| |\n")),
    "speech": (speakable, jumble("*|`|```|[|](|)|#|\n|a|你|😀|http://|（|）")),
    "memory request": (read_request, jumble("remember |forget |that |my |please |记住|忘掉|我|的|，|?| ")),
    "reminder": (
        lambda text: understand(text, NOW, "CN"),
        jumble(
            "remind me |to |in |at |every |0|25|99999999999| minutes| years|timer |"
            "snooze |提醒我|每|天|点|半|分钟|后|取消"
        ),
    ),
}


@pytest.mark.parametrize("name", PARSERS)
def test_only_an_error_for_the_user_comes_out(name):
    parse, inputs = PARSERS[name]

    @examples(30)
    @given(inputs)
    def check(value):
        with suppress(BanyanError, expressions.ExpressionError, patterns.PatternError):
            parse(value)

    check()
