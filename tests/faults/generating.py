"""Inputs that are nearly right, since those get furthest into a parser."""

import os
from copy import deepcopy

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

ANY_TEXT = st.text(st.sampled_from('a1 \n.,:{}[]"\\你😀\x00\ud83d'), max_size=12)
_AWKWARD = [None, True, 0, -1, 2**70, 1.5, float("inf"), float("nan"), "", "\x00", "\ud83d", "9" * 5000, [], {}]
JSON = st.sampled_from(_AWKWARD) | st.recursive(
    ANY_TEXT | st.integers(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(ANY_TEXT, inner, max_size=2),
    max_leaves=3,
)


def examples(count):
    """The same ones on every run. EXAMPLES_FACTOR=20 searches for longer."""
    count *= int(os.environ.get("EXAMPLES_FACTOR", 1))
    return settings(
        max_examples=count, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
    )


def _places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _places(value[key])


@st.composite
def damaged(draw, documents):
    """One of the JSON documents, with a value at any depth replaced or left out."""
    document = deepcopy(draw(st.sampled_from(documents)))
    places = list(_places(document))
    parent, key = places[draw(st.integers(0, len(places) - 1))]
    if draw(st.integers(0, 5)):
        parent[key] = deepcopy(draw(JSON))
    else:
        del parent[key]
    return document


@st.composite
def corrupted(draw, files):
    """One of the files, with a few bytes overwritten."""
    content = bytearray(files[draw(st.integers(0, len(files) - 1))])
    for _ in range(draw(st.integers(1, 3))):
        content[draw(st.integers(0, len(content) - 1))] = draw(st.integers(0, 255))
    return bytes(content)


def jumble(pieces):
    """A text of pieces that mean something to the parser, separated here by `|`."""
    return st.lists(st.sampled_from(pieces.split("|")), max_size=12).map("".join)
