"""What every benchmark reports with."""

import statistics
import time
from typing import NamedTuple


class Figure(NamedTuple):
    """A row of the table in docs/performance.md."""

    what: str
    usual: str
    tenfold: str = ""


def timed(call, *arguments, **options):
    """The seconds that a call takes."""
    began = time.perf_counter()
    call(*arguments, **options)
    return time.perf_counter() - began


def p95(values):
    return statistics.quantiles(values, n=20, method="inclusive")[-1]


def ms(seconds):
    return f"{seconds * 1000:,.0f} ms" if seconds >= 0.00995 else f"{seconds * 1000:.2g} ms"
