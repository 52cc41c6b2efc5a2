"""What the benchmarks of memory and knowledge share."""

import zlib
from contextlib import contextmanager
from unittest.mock import patch

import numpy as np

from tests.benchmarks.figures import ms, p95, timed
from tests.benchmarks.household import serving
from tests.benchmarks.prose import ENGLISH

DIMENSIONS = 384
_DIRECTIONS = np.random.default_rng(1).integers(-9, 10, (4096, DIMENSIONS), np.int16)


def _embedding_of(text):
    """As long as the built-in model's, and like a real one's somewhat alike for any two texts."""
    pieces = [zlib.crc32(piece.encode()) % 4096 for piece in (text[:8], text[8:16], text[-8:])]
    return _DIRECTIONS[[0, *pieces]].sum(axis=0).tolist()


@contextmanager
def searching():
    """A server whose embedder takes next to no time."""
    with patch("tests.support.model.embedding_of", _embedding_of), serving() as (server, _):
        yield server


def quotation(text, words, count):
    """`count` words from the start of a text that was made of `words`."""
    return " ".join(text.split()[:count]) if words is ENGLISH else text[: 2 * count]


def search_p95(person, path, queries):
    for query in queries[:10]:  # PostgreSQL plans a statement anew the first few times
        person.items(path, q=query)
    return ms(p95([timed(person.items, path, q=query, limit=10) for query in queries]))
