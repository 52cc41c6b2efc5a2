"""Runs the benchmarks, and prints their figures as the rows of one table."""

import argparse
import importlib
import re
import sys
import time
from pathlib import Path

HERE = Path(__file__).parent
PAGE = HERE.parents[1] / "docs/performance.md"
HEAD = "| Benchmark | What | Usual size | Ten times |\n|---|---|---|---|\n"
NAMES = sorted(path.stem for path in HERE.glob("[a-z]*.py") if "\ndef figures(" in path.read_text())


def rows_of(name):
    for figure in importlib.import_module(f"tests.benchmarks.{name}").figures():
        row = f"| `{name}` | {' | '.join(figure)} |\n"
        print(row, end="", flush=True)
        yield row


def write(name, rows):
    """Puts one benchmark's rows in place of its earlier ones."""
    before, table, after = re.split(rf"(?<={re.escape(HEAD)})((?:\|.*\n)*)", PAGE.read_text())
    by_name = {each: re.findall(rf"\| `{each}` \|.*\n", table) for each in NAMES} | {name: rows}
    PAGE.write_text(before + "".join(row for each in by_name.values() for row in each) + after)


parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(NAMES)}; all by default")
parser.add_argument("--write", action="store_true", help="also put the rows into docs/performance.md")
options = parser.parse_args()
if unknown := set(options.names) - set(NAMES):
    parser.error(f"there is no benchmark called {', '.join(unknown)}")
print(HEAD, end="")
for name in options.names or NAMES:
    began = time.monotonic()
    rows = list(rows_of(name))
    print(f"{name} took {time.monotonic() - began:.0f} s", file=sys.stderr)
    if options.write:
        write(name, rows)
