"""When a skill applies."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints

from banyan.kernel.patterns import MAX_LENGTH, compiled

PATTERN_TIMEOUT_S = 0.02

Room = Literal["private", "group"]
Word = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=60)]


class SkillTrigger(BaseModel):
    """Every group that is set must match: the room, the speaker, and the text (a keyword or the pattern)."""

    room: Room | None = None
    speakers: list[Word] = Field([], max_length=50)
    keywords: list[Word] = Field([], max_length=50)
    pattern: str = Field("", max_length=MAX_LENGTH)

    @property
    def is_empty(self) -> bool:
        return not (self.room or self.speakers or self.keywords or self.pattern)


@dataclass(frozen=True)
class Heard:
    room: Room
    speaker: str
    text: str


def matches(trigger: SkillTrigger, heard: Heard, has_time: bool = True) -> bool:
    """Raises TimeoutError if it comes down to the pattern, and that is too slow or there is no time left for it."""
    if trigger.is_empty or trigger.room not in (None, heard.room):
        return False
    # The whole name: 张三 is not 张三丰.
    if trigger.speakers and _folded(heard.speaker) not in map(_folded, trigger.speakers):
        return False
    if not (trigger.keywords or trigger.pattern):
        return True
    if trigger.keywords and _any_keyword(tuple(trigger.keywords)).search(_folded(heard.text)):
        return True
    if trigger.pattern and not has_time:
        raise TimeoutError
    return bool(
        trigger.pattern and compiled(trigger.pattern, ignore_case=True).search(heard.text, timeout=PATTERN_TIMEOUT_S)
    )


@lru_cache(maxsize=1024)
def _any_keyword(keywords: tuple[str, ...]) -> re.Pattern[str]:
    """A Latin keyword begins a word, so "refund" finds "refunds" and "art" does not find "start"."""
    words = map(_folded, keywords)
    return re.compile("|".join(("(?<![a-z])" if "a" <= word[:1] <= "z" else "") + re.escape(word) for word in words))


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().strip()
