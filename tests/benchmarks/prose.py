"""Made-up text whose words are as unevenly common as real ones, which is what an index's speed depends on."""

import random
from itertools import accumulate

_WORDS = 30_000
_making = random.Random(1)
ENGLISH = ["".join(_making.choices("bcdfghklmnprstvaeiou", k=_making.randint(3, 9))) for _ in range(_WORDS)]
CHINESE = ["".join(chr(0x4E00 + int(3000 * _making.random() ** 2)) for _ in range(2)) for _ in range(_WORDS)]
_ZIPF = list(accumulate(1 / rank for rank in range(10, _WORDS + 10)))
_choosing = random.Random(2)


def prose(words, count):
    """`count` words of `ENGLISH` or `CHINESE`, in sentences of twelve."""
    chosen = _choosing.choices(words, cum_weights=_ZIPF, k=count)
    gap, stop = (" ", ". ") if words is ENGLISH else ("", "。")
    return "".join(gap.join(chosen[at : at + 12]) + stop for at in range(0, count, 12))
