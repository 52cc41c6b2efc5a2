"""Which entries of a lorebook enter the prompt."""

import re
import time
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from banyan.features.persona.definition import Lorebook, LoreEntry
from banyan.kernel.text import estimate_tokens

if TYPE_CHECKING:
    import regex

RECURSION_STEPS = 3
# All of a turn's patterns share this much time, so that no card can stall a reply.
PATTERN_TIME_S = 0.05

_DECORATOR = re.compile(r"^@@@?(\w+)[ \t]*(.*)\n?", re.MULTILINE)
_SLASHED = re.compile(r"/(.+)/([gimsuy]*)", re.DOTALL)


class _Scanned:
    """Text in which keys are looked for."""

    def __init__(self, text: str) -> None:
        self.exact = unicodedata.normalize("NFKC", text)
        self.folded = self.exact.casefold()
        self._pattern_time_s = PATTERN_TIME_S

    def matches(self, pattern: "regex.Pattern[str]") -> bool:
        if self._pattern_time_s <= 0:
            return False
        started = time.thread_time()
        try:
            return pattern.search(self.exact, timeout=self._pattern_time_s) is not None
        except TimeoutError:
            return False
        finally:
            self._pattern_time_s -= time.thread_time() - started


_Key = Callable[[_Scanned], bool]


@dataclass(frozen=True, eq=False)
class _Ready:
    entry: LoreEntry
    content: str
    tokens: int
    constant: bool
    keys: list[_Key]
    secondary: list[_Key]
    excluded: list[_Key]

    def triggered_by(self, text: _Scanned) -> bool:
        if not any(key(text) for key in self.keys) or any(key(text) for key in self.excluded):
            return False
        hits = [key(text) for key in self.secondary]
        rules = {"any": any(hits), "all": all(hits), "none": not any(hits), "not_all": not all(hits)}
        return not hits or rules[self.entry.secondary_rule]


class Lore:
    """A lorebook made ready for one person: `expand` fills in the names."""

    def __init__(self, book: Lorebook, expand: Callable[[str], str]) -> None:
        self._book = book
        entries = [ready for entry in book.entries if entry.enabled and (ready := _prepare(entry, expand))]
        self._keyed = [entry for entry in entries if not entry.constant]
        constants = _within(book.token_budget, [entry for entry in entries if entry.constant])
        self._spare_tokens = book.token_budget - sum(entry.tokens for entry in constants)
        self.constant = _joined(constants)

    def triggered(self, messages: Sequence[str]) -> str:
        """The entries that these messages, oldest first, call for."""
        if not self._keyed:
            return ""
        text = "\n".join(messages[-max(self._book.scan_depth, 1) :])
        found: list[_Ready] = []
        waiting = self._keyed
        for _ in range(RECURSION_STEPS if self._book.recursive else 1):
            scanned = _Scanned(text)
            fresh = [entry for entry in waiting if entry.triggered_by(scanned)]
            if not fresh:
                break
            found += fresh
            taken = set(fresh)
            waiting = [entry for entry in waiting if entry not in taken]
            text = "\n".join([text, *(entry.content for entry in _within(self._spare_tokens, fresh))])
        return _joined(_within(self._spare_tokens, found))


def _within(budget: int, entries: Sequence[_Ready]) -> list[_Ready]:
    def importance(ready: _Ready) -> float:
        return ready.entry.order if ready.entry.priority is None else ready.entry.priority

    kept = []
    for entry in sorted(entries, key=importance, reverse=True):
        if entry.tokens <= budget:
            kept.append(entry)
            budget -= entry.tokens
    return kept


def _joined(entries: Sequence[_Ready]) -> str:
    return "\n\n".join(ready.content for ready in sorted(entries, key=lambda ready: ready.entry.order))


def _prepare(entry: LoreEntry, expand: Callable[[str], str]) -> _Ready | None:
    decorators = dict(_DECORATOR.findall(entry.content))
    content = expand(_DECORATOR.sub("", entry.content)).strip()
    if not content or ("dont_activate" in decorators and "activate" not in decorators):
        return None

    def keys(words: Sequence[str]) -> list[_Key]:
        return [_key(expand(word).strip(), entry) for word in words if word.strip()]

    return _Ready(
        entry,
        content,
        estimate_tokens(content),
        entry.constant or "activate" in decorators,
        keys(entry.keys),
        keys([*entry.secondary_keys, *decorators.get("additional_keys", "").split(",")]),
        keys(decorators.get("exclude_keys", "").split(",")),
    )


def _key(word: str, entry: LoreEntry) -> _Key:
    slashed = _SLASHED.fullmatch(word)
    if slashed or entry.regex:
        source, flags = slashed.groups() if slashed else (word, "" if entry.case_sensitive else "i")
        pattern = _pattern(source, flags)
        return lambda text: pattern is not None and text.matches(pattern)

    word = unicodedata.normalize("NFKC", word)
    needle = word if entry.case_sensitive else word.casefold()

    def found(text: _Scanned) -> bool:
        haystack = text.exact if entry.case_sensitive else text.folded
        return needle in haystack and _bounded(needle, entry.whole_words).search(haystack) is not None

    return found


@lru_cache(maxsize=1024)
def _bounded(needle: str, whole: bool) -> re.Pattern[str]:
    """`art` is found in "artist" unless whole words are asked for, but never in "start". Chinese has no such edges."""
    before = "(?<![A-Za-z0-9])" if needle[:1].isascii() else ""
    after = "(?![A-Za-z0-9])" if whole and needle[-1:].isascii() else ""
    return re.compile(before + re.escape(needle) + after)


def _pattern(source: str, flags: str) -> "regex.Pattern[str] | None":
    import regex

    # Counted repeats are unrolled when compiled, so a short pattern could otherwise take gigabytes.
    repeats = 1
    for count in re.findall(r"\{(\d+)", source):
        repeats *= max(int(count), 1)
    if repeats > 10_000:
        return None
    inline = "".join(flag for flag in "ims" if flag in flags)
    try:
        return regex.compile(f"(?{inline}){source}" if inline else source)
    except (regex.error, RecursionError):
        return None
