"""Cuts a reply into chat, action and code bubbles while it streams.

Every choice depends only on the text so far and a short look ahead, so chunking cannot change the result.
"""

import re
from typing import Literal, NamedTuple

from banyan.features.conversation.directions import OPENERS, direction_length

Kind = Literal["chat", "action", "code"]

# A bubble ends at the first sentence end past this, which on average is near 80 characters.
_LONG_ENOUGH = 60
_LONGEST_WORD = 2000

_FENCE = re.compile(r"`{3,}|~{3,}")
_BLOCK_MARK = re.compile(r"(?:\d{1,3}[.)]|[-*+]|#{1,6})\s|\d{1,3}、|[(（]\d{1,2}[)）]|[|>•]")
_UNDECIDED_LINE = re.compile(r"(?:`+|~+|#{1,6}|\d{1,3}[.)]?|[-*+]|[(（]\d{0,2})\Z")
_ABBREVIATION = re.compile(r"(?:[A-Za-z]\.)+|\d{1,2}\.|(?:Mr|Mrs|Ms|Dr|Prof|St|vs|etc|No|approx|Inc|Jr|Sr)\.")
_LETTERS = re.compile(r"[0-9A-Za-z一-鿿]+")
_FULL_STOPS, _LATIN_STOPS, _SOFT_STOPS = "。！？", ".!?", "…~～♪"
_OPENING, _CLOSING, _TRAILING = "(（[【“「『《", ")）]】”」』》", "”’\"'」』*"


class Piece(NamedTuple):
    part: int
    kind: Kind
    text: str


class BubbleSplitter:
    def __init__(self) -> None:
        self._held = ""
        self._pieces: list[tuple[int, Kind, list[str]]] = []
        self._part = -1
        self._kind: Kind | None = None
        """None between bubbles."""
        self._length = 0
        self._gap = ""
        self._fence = ""
        self._code_line = ""
        self._on_opening_line = False
        self._newlines = 1
        self._indented = False
        self._in_block = False
        self._start_line()

    def feed(self, text: str) -> list[Piece]:
        return self._run(self._held + text, last=False)

    def finish(self) -> list[Piece]:
        return self._run(self._held, last=True)

    def _start_line(self) -> None:
        self._stop: Literal["full", "latin", "soft"] | None = "soft"
        self._word = ""
        self._depth = 0
        self._toggled: set[str] = set()

    def _run(self, text: str, last: bool) -> list[Piece]:
        at = 0
        while at < len(text) and (used := self._step(text, at, last)):
            at += used
        self._held, pieces, self._pieces = text[at:], self._pieces, []
        return [Piece(part, kind, "".join(texts)) for part, kind, texts in pieces]

    def _step(self, text: str, at: int, last: bool) -> int:
        """How many characters were used; none if more must be seen first."""
        character = text[at]
        if self._fence:
            self._take_code(character)
            return 1
        # In the middle of a sentence letters decide nothing, so they are taken a run at a time.
        if self._kind == "chat" and not (self._stop or self._newlines) and (letters := _LETTERS.match(text, at)):
            self._put("chat", letters[0])
            self._word = (self._word + letters[0])[-_LONGEST_WORD:]
            return len(letters[0])
        if character.isspace():
            self._take_space(character)
            return 1
        if self._newlines and not last and _UNDECIDED_LINE.match(text, at):
            return 0
        if self._newlines and (fence := _FENCE.match(text, at)):
            self._fence, self._code_line, self._kind = fence[0], fence[0], None
            self._on_opening_line = True
            self._put("code", fence[0])
            return len(fence[0])
        in_block = self._is_block_line(text, at) if self._newlines else self._in_block
        if character in OPENERS and not in_block and self._may_open_direction(character):
            length = direction_length(text, at)
            if length is None and not last:
                return 0
            if length:
                self._take_action(text[at + 1 : at + length - 1])
                return length
        self._take_chat(character, in_block)
        return 1

    def _is_block_line(self, text: str, at: int) -> bool:
        """A line of a list, table, quotation or heading, which stay whole."""
        return bool(_BLOCK_MARK.match(text, at)) or (self._in_block and self._indented)

    def _may_open_direction(self, bracket: str) -> bool:
        if self._depth or self._toggled or not self._stop:
            return False
        # A bracket glued to Latin text is part of it, as in a URL or a call.
        return bracket == "（" or not self._word.isascii() or not self._word

    def _put(self, kind: Kind, text: str) -> None:
        if self._kind is None:
            self._part, self._kind, self._length = self._part + 1, kind, 0
            text, self._gap = self._gap + text, ""
        if not self._pieces or self._pieces[-1][0] != self._part:
            self._pieces.append((self._part, kind, []))
        self._pieces[-1][2].append(text)
        self._length += len(text)

    def _take_code(self, character: str) -> None:
        self._put("code", character)
        if character != "\n":
            self._code_line += character
            return
        line, self._code_line = self._code_line.strip(), ""
        if self._on_opening_line:
            closes = line.endswith(self._fence, len(self._fence))
        else:
            closes = line.startswith(self._fence) and not line.strip(self._fence[0])
        self._on_opening_line = False
        if closes:
            self._fence, self._kind, self._newlines, self._in_block = "", None, 1, False
            self._start_line()

    def _take_space(self, character: str) -> None:
        if self._kind:
            self._put(self._kind, character)
        elif self._part >= 0:
            self._gap += character
        if character == "\n":
            self._newlines, self._indented = self._newlines + 1, False
            self._start_line()
        elif self._newlines:
            self._indented = character != "\r"
        elif self._stop == "latin":
            self._stop = None if _ABBREVIATION.fullmatch(self._word) else "full"
        self._word = ""

    def _take_action(self, text: str) -> None:
        self._kind = None
        self._put("action", text)
        self._kind, self._newlines, self._in_block, self._word = None, 0, False, ""

    def _take_chat(self, character: str, in_block: bool) -> None:
        if self._ends_bubble(character, in_block):
            self._kind = None
        self._put("chat", character)
        self._newlines, self._in_block = 0, in_block
        self._track(character)

    def _ends_bubble(self, character: str, in_block: bool) -> bool:
        if self._newlines:
            return not (in_block and self._in_block) and (self._newlines > 1 or self._length >= _LONG_ENOUGH)
        if self._stop != "full" or self._length < _LONG_ENOUGH or in_block or self._depth or self._toggled:
            return False
        # Only a word opens a bubble: an emoji or a kaomoji stays with the sentence that it follows.
        return character.isalnum() and "://" not in self._word

    def _track(self, character: str) -> None:
        if character in "`*" and not self._word.endswith(character) and (character == "`" or "`" not in self._toggled):
            self._toggled ^= {character}
        elif character in _OPENING:
            self._depth += 1
        elif character in _CLOSING:
            self._depth = max(0, self._depth - 1)
        self._word = character if character in _FULL_STOPS else (self._word + character)[-_LONGEST_WORD:]
        if character in _FULL_STOPS:
            self._stop = "full"
        elif character in _LATIN_STOPS:
            self._stop = "latin"
        elif character in _SOFT_STOPS or "\U0001f300" <= character <= "\U0001faff" or "\u2600" <= character <= "\u27bf":
            self._stop = self._stop or "soft"
        elif character not in _TRAILING and character != "\ufe0f":
            self._stop = None


class Prose:
    """A story's reply is one part, as it was written."""

    def feed(self, text: str) -> list[Piece]:
        return [Piece(0, "chat", text)] if text else []

    def finish(self) -> list[Piece]:
        return []
