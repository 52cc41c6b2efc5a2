"""Harmless sentences to put around an example, as people do."""

import re
from collections.abc import Sequence
from functools import cache

from training.written import risk_examples


def is_chinese(text: str) -> bool:
    return bool(re.search("[一-鿿]", text))


@cache
def lines(chinese: bool) -> list[str]:
    everyday = (each.text for each in risk_examples("examples/risk/everyday.txt"))
    # A short one such as "no" or "never mind" would change what follows it.
    return [text for text in everyday if text.endswith((".", "。")) and is_chinese(text) == chinese]


def around(text: str, talk: Sequence[str], place: int) -> str:
    """`text` as a sentence of its own, after `place` lines of the talk."""
    stop, between = ("。", "") if is_chinese(text) else (".", " ")
    return between.join([*talk[:place], text.rstrip(".。") + stop, *talk[place:]])
