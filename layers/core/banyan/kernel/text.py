"""Small things that all text needs."""

import re
from dataclasses import dataclass
from typing import Literal

Language = Literal["zh", "en"]

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def storable(text: str) -> str:
    """Drop what PostgreSQL and UTF-8 cannot hold: NUL, and halves of an emoji."""
    return _UNSTORABLE.sub("", text)


def estimate_tokens(text: str) -> int:
    """A token for each Chinese character or three Latin ones, which errs on the high side."""
    return len(text.encode()) // 3 + 1


@dataclass(frozen=True)
class Phrase:
    """A fixed text in both languages."""

    zh: str
    en: str

    def filled(self, **values: object) -> "Phrase":
        """For where the reader's language is not known yet, as in an error."""
        return Phrase(self.zh.format(**values), self.en.format(**values))

    def say(self, language: Language, /, **values: object) -> str:
        template = self.zh if language == "zh" else self.en
        return template.format(**values) if values else template
