"""What a word can mean, and a table that finds the longest phrase."""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum, auto
from typing import NamedTuple

from banyan.features.home.understanding.text import phrase


class Role(StrEnum):
    FILL = auto()  # adds nothing
    ADDRESS = auto()  # what the speaker calls us
    LEAD = auto()  # adds nothing at the start, but later on takes the command back: "actually", 算了
    PLEASE = auto()  # marks a request
    CAN = auto()  # makes a request of a question: "could you"
    ENSURE = auto()  # makes a request of a statement: "make sure"
    NEEDLESS = auto()  # "I don't need"
    SET = auto()  # a verb with no direction of its own: "turn", 把
    STOP = auto()  # ends a clause
    AND = auto()

    VERB = auto()
    FIELD = auto()  # named outright: "brightness"
    SENSE = auto()  # the field that another word implies: "dimmer"
    NUMBER = auto()
    UNIT = auto()
    LINK = auto()  # to, by, at
    LEVEL = auto()  # max, min or a percentage
    STEP = auto()  # bit or lot
    COLOR = auto()
    MODE = auto()
    COMPLAINT = auto()  # "too dark"
    REMARK = auto()  # a reason that asks for nothing: "I'm going to bed"
    PURPOSE = auto()  # begins a reason: "so I can"
    UNDO = auto()

    AREA = auto()
    NAME = auto()
    KIND = auto()
    WORD = auto()  # part of a device's name
    ALL = auto()
    WHOLE = auto()  # "in the house"
    EVERYTHING = auto()
    HERE = auto()
    IT = auto()
    ALSO = auto()
    EXCEPT = auto()
    EXCEPT_END = auto()
    NOT = auto()

    ASK = auto()
    QUERY = auto()  # a question mark or particle, which a polite request also ends in
    BE = auto()
    STATE = auto()  # "locked", 开着
    DONE = auto()  # 了
    LATER = auto()
    UNKNOWN = auto()


class Token(NamedTuple):
    role: Role
    value: str = ""
    text: str = ""


NOUNS = frozenset({Role.AREA, Role.NAME, Role.KIND, Role.WORD})
ACTS = frozenset({Role.VERB, Role.NUMBER, Role.LEVEL, Role.COLOR, Role.MODE})

_GROUP = re.compile(r"\(([^()]*)\)")


def expand(patterns: str) -> Iterator[str]:
    """ "a (b|c|), d" gives "a b", "a c", "a" and "d"."""
    for pattern in patterns.split(","):
        if group := _GROUP.search(pattern):
            for choice in group[1].split("|"):
                yield from expand(pattern[: group.start()] + choice + pattern[group.end() :])
        elif pattern.strip():
            yield phrase(pattern.strip())


class Phrases:
    def __init__(self) -> None:
        # The beginnings of phrases are entered with no tokens, so that a search knows when to stop.
        self._entries: dict[str, tuple[Token, ...]] = {}

    def add(self, spaced: str, *tokens: Token) -> None:
        self._entries[spaced] = tokens
        while " " in spaced:
            spaced = spaced.rpartition(" ")[0]
            self._entries.setdefault(spaced, ())

    def get(self, spaced: str) -> tuple[Token, ...]:
        return self._entries.get(spaced, ())

    def longest(self, atoms: Sequence[str], start: int) -> tuple[tuple[Token, ...], int]:
        best: tuple[tuple[Token, ...], int] = ((), start)
        key, end = atoms[start], start + 1
        while (tokens := self._entries.get(key)) is not None:
            if tokens:
                best = tokens, end
            if end == len(atoms):
                break
            key, end = f"{key} {atoms[end]}", end + 1
        return best
