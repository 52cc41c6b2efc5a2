"""Drops a character's forbidden words from text as it streams."""

import re
from functools import lru_cache

_LATIN = "[A-Za-z0-9]"


class ForbiddenFilter:
    """Holds back only what may yet become one of the words. A Latin word counts whole, in any case."""

    def __init__(self, words: tuple[str, ...]) -> None:
        self._patterns = _patterns(words) if words else None
        self._before = ""
        self._held = ""

    def feed(self, chunk: str) -> str:
        return self._release(chunk, more=True)

    def finish(self) -> str:
        return self._release("", more=False)

    def _release(self, chunk: str, *, more: bool) -> str:
        if not self._patterns:
            return chunk
        whole, unfinished = self._patterns
        # The character before is kept in view, since it decides whether a word begins here.
        text, at, kept = self._before + self._held + chunk, len(self._before), []
        while True:
            doubt = unfinished.search(text, at) if more else None
            end = doubt.start() if doubt else len(text)
            word = whole.search(text, at)
            if not word or word.start() >= end:
                break
            kept.append(text[at : word.start()])
            at = word.end()
        self._before, self._held = text[max(end - 1, 0) : end], text[end:]
        return "".join(kept) + text[at:end]


def without_forbidden(text: str, words: tuple[str, ...]) -> str:
    words_filter = ForbiddenFilter(words)
    return words_filter.feed(text) + words_filter.finish()


@lru_cache(maxsize=64)
def _patterns(words: tuple[str, ...]) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """One for a word with the comma and space after it, and one for the beginning of that at the text's end."""
    wholes, beginnings = [], []
    for word in sorted(words, key=len, reverse=True):
        start = f"(?<!{_LATIN})" if re.match(_LATIN, word[0]) else ""
        end = f"(?!{_LATIN})" if re.match(_LATIN, word[-1]) else ""
        wholes.append(f"{start}{re.escape(word)}{end}")
        beginnings.append(start + re.escape(word[0]) + "".join(rf"(?:{re.escape(each)}|\Z)" for each in word[1:]))
    return (
        re.compile(f"(?:{'|'.join(wholes)})[,，]? ?", re.IGNORECASE),
        re.compile(rf"(?:{'|'.join(beginnings)})[,，]?\Z", re.IGNORECASE),
    )
