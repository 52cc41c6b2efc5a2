"""How a rule is written. Patterns match folded text (see text.py) and are regular expressions with two additions:

    «a|b|c»   plain phrases, one of which every match contains
    ~8        up to 8 characters of the same sentence

Above each rule for messages stands one that it matches.
Compiling every rule would cost a cold start over 100 ms, so a rule is compiled only once one of its phrases is seen.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Generic, TypeVar

from banyan.kernel.reading import RiskLevel

Kind = TypeVar("Kind")

NEARBY = 160


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    source = re.sub(r"~(\d+)", r"[^。!?.\\n]{0,\1}?", pattern.replace("«", "(?:").replace("»", ")"))
    return re.compile(source if max(source, default="") >= "一" else rf"\b(?:{source})\b")


def found(pattern: str, text: str) -> bool:
    return bool(pattern) and compiled(pattern).search(text) is not None


@dataclass(frozen=True, eq=False)
class Rule:
    level: RiskLevel
    pattern: str
    needs: str = ""
    """Must also occur nearby."""
    unless: str = ""
    """Must not occur nearby."""

    @property
    def phrases(self) -> list[str]:
        return self.pattern.partition("«")[2].partition("»")[0].split("|")

    def matches(self, text: str) -> Iterator[re.Match[str]]:
        for match in compiled(self.pattern).finditer(text):
            nearby = text[max(0, match.start() - NEARBY) : match.end() + NEARBY]
            if (not self.needs or found(self.needs, nearby)) and not found(self.unless, nearby):
                yield match


class RuleIndex(Generic[Kind]):
    def __init__(self, rules: Iterable[tuple[Kind, Rule]]) -> None:
        self._by_first_token: dict[str, list[tuple[str, Kind, Rule]]] = defaultdict(list)
        for kind, rule in rules:
            for phrase in rule.phrases:
                first = phrase.partition(" ")[0] if phrase.isascii() else phrase[0]
                self._by_first_token[first].append((phrase, kind, rule))

    def candidates(self, text: str, tokens: list[str]) -> dict[Rule, Kind]:
        return {
            rule: kind
            for token in self._by_first_token.keys() & tokens
            for phrase, kind, rule in self._by_first_token[token]
            if phrase in text
        }
