import pytest
from hypothesis import given
from hypothesis import strategies as st

from banyan.features.persona.definition import Lorebook, LoreEntry
from banyan.features.persona.lore import Lore
from banyan.kernel.forbidden import ForbiddenFilter, without_forbidden


def lore(*entries, **book):
    return Lore(Lorebook(entries=[LoreEntry(**entry) for entry in entries], **book), lambda text: text)


@pytest.mark.parametrize(
    ("entry", "said", "enters"),
    [
        ({"keys": ["art"]}, "An ARTIST came", True),
        ({"keys": ["art"]}, "Let's start", False),
        ({"keys": ["art"], "whole_words": True}, "An artist came", False),
        ({"keys": ["Art"], "case_sensitive": True}, "modern art", False),
        ({"keys": ["钟楼"], "whole_words": True}, "去钟楼看看", True),
        ({"keys": ["AI"]}, "这个ＡＩ不错", True),
        ({"keys": ["C++"]}, "I write C", False),
        ({"keys": [r"/cl(o|a)cks?/i"]}, "CLACK", True),
        ({"keys": ["("], "regex": True}, "(", False),
        ({"keys": ["/(a|aa)+$/"]}, "a" * 80 + "!", False),
        ({"keys": ["/(a{9999}){9999}/"]}, "aaa", False),
        ({"keys": ["a"], "enabled": False}, "a", False),
        ({"keys": ["a"], "secondary_keys": ["b", "c"]}, "a c", True),
        ({"keys": ["a"], "secondary_keys": ["b", "c"]}, "a", False),
        ({"keys": ["a"], "secondary_keys": ["b", "c"], "secondary_rule": "all"}, "a c", False),
        ({"keys": ["a"], "secondary_keys": ["b", "c"], "secondary_rule": "not_all"}, "a c", True),
        ({"keys": ["a"], "secondary_keys": ["b", "c"], "secondary_rule": "none"}, "a c", False),
        ({"keys": ["a"], "content": "@@depth 4\n@@exclude_keys b\nLore."}, "a", True),
        ({"keys": ["a"], "content": "@@exclude_keys b\nLore."}, "a b", False),
    ],
)
def test_keys(entry, said, enters):
    assert lore({"content": "Lore.", **entry}).triggered([said]) == ("Lore." if enters else "")


def test_the_budget_goes_to_constants_then_by_priority_and_the_rest_keep_their_order():
    book = lore(
        {"constant": True, "content": "always"},
        {"keys": ["k"], "content": "third", "order": 3},
        {"keys": ["k"], "content": "other", "order": 2},
        {"keys": ["k"], "content": "first", "order": 1, "priority": 9},
        token_budget=7,
    )
    assert (book.constant, book.triggered(["k"])) == ("always", "first\n\nthird")


def test_scan_depth_and_recursion():
    entries = {"keys": ["tower"], "content": "It has a bell."}, {"keys": ["bell"], "content": "It is cracked."}
    assert lore(*entries).triggered(["tower", "yes", "and?"]) == ""
    assert lore(*entries).triggered(["tower", "and?"]) == "It has a bell."
    assert lore(*entries, recursive=True).triggered(["tower"]) == "It has a bell.\n\nIt is cracked."


def test_forbidden_words_go_whole_and_leave_others_alone():
    assert without_forbidden("Dear, a dearth. 亲亲，你好 dear", ("dear", "亲亲")) == "a dearth. 你好 "
    assert ForbiddenFilter(("dear",)).feed("my de") == "my "


@given(st.lists(st.text("abA 亲,", max_size=4), max_size=10))
def test_forbidden_words_do_not_depend_on_the_chunks(chunks):
    words = ("ab", "ab a", "亲亲")
    stream = ForbiddenFilter(words)
    assert "".join(map(stream.feed, chunks)) + stream.finish() == without_forbidden("".join(chunks), words)
