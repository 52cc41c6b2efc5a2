from dataclasses import dataclass
from datetime import date
from enum import IntFlag
from typing import NamedTuple


class Trait(IntFlag):
    """What a text is like, whatever it is about."""

    BY_ASSISTANT = 1
    ASKS = 2
    TELLS_TIME = 4
    FIRST_PERSON = 8
    HAS_NAME = 16


@dataclass(frozen=True)
class Entry:
    """A text to index. Entries that follow each other in one sitting of one source are neighbours."""

    id: str
    source: str
    text: str
    heading: str = ""
    """Searched with the text."""
    position: int = 0
    sitting: int = 0
    day: date | None = None
    speaker: str = ""
    by_assistant: bool = False


@dataclass(frozen=True)
class Hit:
    id: str
    source: str
    collection: str
    text: str
    heading: str
    position: int
    score: float
    """From 0 to 1, and comparable between collections."""
    relevant: bool
    """Close enough to put in a prompt. Every search has a best hit, but not every search has a relevant one."""
    day: date | None
    speaker: str
    by_assistant: bool


class Vector(NamedTuple):
    model: str
    literal: str
    sketch: str
    dimensions: int


class Candidates(NamedTuple):
    """A list for each field. An entry has the same place in all of them."""

    seqs: list[int]
    sittings: list[int]
    speakers: list[str]
    lengths: list[int]
    traits: list[int]
    said_then: list[bool | None]
    about_then: list[bool | None]
    cosines: list[float | None]
    matches: list[str]
    """The query's terms that each holds, as a tsvector prints them."""
    ids: list[str]
    sources: list[str]
    days: list[str | None]
    texts: list[str]
    headings: list[str]
    positions: list[int]


class Pool(NamedTuple):
    """A collection's candidates for one query, and what they must be measured against."""

    collection: str
    size: int
    mean_length: float
    sealed: int
    """Every entry after this one is a candidate."""
    stride: int
    """Every entry whose `seq` is a multiple of this is a candidate, as a fair sample."""
    unrelated_cosine: float
    sealed_frequencies: dict[str, int]
    too_common: list[str]
    """Terms of a long query that were not looked for."""
    candidates: Candidates
    lacks_vectors: bool
    """Some entries have none that can be compared with the query's, and no job is making them."""
