"""Regular expressions that a user or a model wrote, with limits on compiling and on matching."""

import math
import re
from functools import lru_cache
from typing import TYPE_CHECKING

from banyan.kernel.errors import InvalidError
from banyan.kernel.text import Phrase

if TYPE_CHECKING:
    from regex import Pattern

MAX_LENGTH = 300
MAX_REPEATS = 20_000

_COUNTED = re.compile(r"(\)?)\{(\d+)")


class PatternError(InvalidError, ValueError):
    """Also a ValueError, so that a validator may let it through."""


@lru_cache(maxsize=256)
def compiled(pattern: str, *, ignore_case: bool = False) -> "Pattern[str]":
    """Pass `timeout` to each method of the result, which then raises TimeoutError."""
    import regex

    if len(pattern) > MAX_LENGTH:
        raise PatternError(
            Phrase(f"正则表达式最多 {MAX_LENGTH} 个字符。", f"A pattern has at most {MAX_LENGTH} characters.")
        )
    # Compiling unrolls counted repeats and has no time-out. Those of groups may be nested, and then they multiply.
    counts = [(bool(group), int(count) or 1) for group, count in _COUNTED.findall(pattern)]
    single = max((count for group, count in counts if not group), default=1)
    if single * math.prod(count for group, count in counts if group) > MAX_REPEATS:
        raise PatternError(Phrase("正则表达式的重复次数太大。", "The pattern's repeat counts are too large."))
    if re.search(r"\(\?[\w-]*x", pattern):
        raise PatternError(Phrase("不支持 (?x) 写法。", "Verbose patterns, (?x), are not supported."))
    try:
        return regex.compile(pattern, regex.IGNORECASE if ignore_case else 0)
    except (regex.error, ValueError, KeyError, RecursionError) as error:
        raise PatternError(Phrase(f"正则表达式有误：{error}。", f"The pattern is not valid: {error}.")) from error
