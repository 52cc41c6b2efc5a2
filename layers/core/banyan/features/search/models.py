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


class Candidate(NamedTuple):
    seq: int
    sitting: int
    speaker: str
    length: int
    traits: int
    said_then: bool | None
    about_then: bool | None
    cosine: float | None
    matches: str | None
    """The query's terms that it holds, as a tsvector prints them."""
    id: str
    source: str
    day: str | None
    text: str
    heading: str
    position: int


class Pool(NamedTuple):
    """A collection's candidates for one query, and what they must be measured against."""

    collection: str
    size: int
    mean_length: float
    sealed: int
    """Every entry after this one is a candidate."""
    stride: int
    """Every entry whose `seq` is a multiple of this is a candidate, as a fair sample."""
    model: str | None
    unrelated_cosine: float
    sealed_frequencies: dict[str, int]
    candidates: list[Candidate]
