"""Regular expressions that a user or a model wrote, with limits on compiling and on matching."""

import math
import re
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from regex import Pattern

MAX_LENGTH = 300
MAX_REPEATS = 20_000

_COUNTED = re.compile(r"(\)?)\{(\d+)")


class PatternError(ValueError):
    pass


@lru_cache(maxsize=256)
def compiled(pattern: str, *, ignore_case: bool = False) -> "Pattern[str]":
    """Pass `timeout` to each method of the result, which then raises TimeoutError."""
    import regex

    if len(pattern) > MAX_LENGTH:
        raise PatternError(f"A pattern has at most {MAX_LENGTH} characters.")
    # Compiling unrolls counted repeats and has no time-out. Those of groups may be nested, and then they multiply.
    counts = [(bool(group), int(count) or 1) for group, count in _COUNTED.findall(pattern)]
    single = max((count for group, count in counts if not group), default=1)
    if single * math.prod(count for group, count in counts if group) > MAX_REPEATS:
        raise PatternError("The pattern's repeat counts are too large.")
    if re.search(r"\(\?[\w-]*x", pattern):
        raise PatternError("Verbose patterns, (?x), are not supported.")
    try:
        return regex.compile(pattern, regex.IGNORECASE if ignore_case else 0)
    except (regex.error, ValueError, KeyError, RecursionError) as error:
        raise PatternError(f"The pattern is not valid: {error}.") from error
