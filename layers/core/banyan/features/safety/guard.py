"""Watches a reply as it streams. Text passes at once, unless it has just completed something a reply may not say."""

from functools import cache

from banyan.features.safety.rules.output import OUTPUT_RULES, Breach
from banyan.features.safety.rules.rule import Rule, RuleIndex
from banyan.features.safety.text import fold

ALWAYS: tuple[Breach, ...] = ("method", "dose", "human")

_MEMORY = 300
_LONGEST_TAIL = 70
_LONGEST_PHRASE = 24
# 我是人 may yet become 我是人工智能, so a match counts only once this much follows it, or the reply ends.
_LOOK_AHEAD = 12


class BreachError(Exception):
    def __init__(self, breach: Breach) -> None:
        super().__init__(breach)
        self.breach = breach


class OutputGuard:
    def __init__(self, breaches: tuple[Breach, ...] = ALWAYS) -> None:
        self._index = _index(breaches)
        self._sent = ""
        self._held = ""
        self._length = 0
        self._watched: dict[Rule, int] = {}
        """Rules of which a phrase was seen lately, and the length of the reply at which that lapses."""

    def feed(self, chunk: str) -> str:
        """The text that may go out now. Raises BreachError."""
        self._watched = {rule: until for rule, until in self._watched.items() if until > self._length}
        self._held += chunk
        self._length += len(chunk)
        recent = _plain(self._sent[-_LONGEST_PHRASE:] + self._held)
        self._watched.update(dict.fromkeys(self._index.candidates(recent), self._length + _LONGEST_TAIL))
        return "" if self._watched and self._undecided(_LOOK_AHEAD) else self._release()

    def finish(self) -> str:
        if self._held:
            self._undecided(0)
        return self._release()

    def _undecided(self, look_ahead: int) -> bool:
        text = _plain(self._sent + self._held)
        undecided = False
        for rule in self._watched:
            for match in rule.matches(text):
                # One that far back was judged with more of its context than is still remembered.
                if match.end() < len(text) - len(self._held) - _LONGEST_TAIL:
                    continue
                if len(text) - match.end() >= look_ahead:
                    raise BreachError(self._index.kinds[rule])
                undecided = True
        return undecided

    def _release(self) -> str:
        released, self._held = self._held, ""
        self._sent = (self._sent + released)[-_MEMORY:]
        return released


def passes(text: str, breaches: tuple[Breach, ...] = ALWAYS) -> bool:
    """For model text that is sent whole."""
    guard = OutputGuard(breaches)
    try:
        guard.feed(text)
        guard.finish()
    except BreachError:
        return False
    return True


def _plain(text: str) -> str:
    return fold(text.replace("*", "").replace("_", ""))


@cache
def _index(breaches: tuple[Breach, ...]) -> RuleIndex[Breach]:
    return RuleIndex((breach, rule) for breach in breaches for rule in OUTPUT_RULES[breach])
