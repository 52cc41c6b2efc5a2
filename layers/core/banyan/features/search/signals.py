"""What is known about how well each candidate answers a query."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import TypeVar

from banyan.features.search.models import Pool, Trait
from banyan.features.search.query import Query
from banyan.kernel.terms import is_pair, terms

T = TypeVar("T")
Column = Sequence[float]

K1, B = 1.2, 0.4
LONG_QUERY_TERMS = 60


class Signals:
    """Columns with one value a candidate. A neighbour that is no candidate counts as unremarkable."""

    def __init__(self, query: Query, pool: Pool) -> None:
        self.query, self.pool, self.rows = query, pool, pool.candidates
        self.length_of_query = min(1, len(query.terms) / LONG_QUERY_TERMS)
        names = {row.speaker: terms(row.speaker) for row in {row.speaker: row for row in self.rows}.values()}
        places = {
            name: list(query.terms).index(own[0]) for name, own in names.items() if own and _names(query, name, own)
        }
        self.named = sorted(places, key=places.__getitem__, reverse=True)
        # A speaker's name mostly occurs in what the others say to them, so it counts as the speaker and not as a word.
        ignored = {term for name in self.named for term in names[name]}
        self.counts = [_counts(row.matches, ignored) if row.matches else {} for row in self.rows]
        found = Counter(pool.sealed_frequencies)
        found.update(
            term for row, held in zip(self.rows, self.counts, strict=True) if row.seq > pool.sealed for term in held
        )
        self.rarity = {term: _rarity(found[term], pool.size) for term in query.terms if term not in ignored}
        self._whole_query = sum(self.rarity.values()) or 1
        # Half of a Chinese query's pairs straddle two words, and are found nowhere.
        self._findable = self._weigh(term for term in self.rarity if found[term] or not is_pair(term)) or 1
        self._places = {(row.sitting, row.seq): place for place, row in enumerate(self.rows)}

    @cached_property
    def meaning(self) -> Column:
        """The cosine, in standard deviations above this collection's mean."""
        sample = [row.cosine for row in self.rows if row.cosine is not None and row.seq % self.pool.stride == 0]
        mean = sum(sample) / len(sample) if sample else self.pool.unrelated_cosine
        spread = math.sqrt(sum((cosine - mean) ** 2 for cosine in sample) / len(sample)) if len(sample) > 4 else 0.12
        return [0 if row.cosine is None else (row.cosine - mean) / max(spread, 0.01) for row in self.rows]

    @cached_property
    def words(self) -> Column:
        """BM25, as a share of the best."""
        repeats = self.query.terms
        worth = {term: rarity * repeats[term] / (repeats[term] + K1) for term, rarity in self.rarity.items()}
        # The longer the query, the more of it a long text holds by chance.
        scores, b = [], B + (1 - B) * self.length_of_query
        for row, held in zip(self.rows, self.counts, strict=True):
            damping = K1 * (1 - b + b * row.length / self.pool.mean_length)
            scores.append(sum([worth[term] * n / (n + damping) for term, n in held.items()]) if held else 0)
        return _shares(scores)

    def nearby_words(self) -> Column:
        """How much of the query the message holds together with those around it."""
        around = zip(self.counts, *(self.shifted(self.counts, step, {}) for step in (-2, -1, 1)), strict=True)
        return _shares([self._weigh({**own, **a, **b, **c}) for own, a, b, c in around])

    def new_words(self) -> Column:
        """What it holds that the two before it did not: it brought the subject up."""
        before = zip(self.counts, self.shifted(self.counts, -1, {}), self.shifted(self.counts, -2, {}), strict=True)
        most = max(map(self._weigh, self.counts)) or 1
        return [self._weigh(own.keys() - a.keys() - b.keys()) / most if own else 0 for own, a, b in before]

    def speaker(self) -> Column:
        if self.named:
            return [(row.speaker == self.named[0]) / len(self.named) for row in self.rows]
        return [by == self.query.asks_assistant for by in self.having(Trait.BY_ASSISTANT)]

    def having(self, trait: Trait, wanted: bool = True) -> Column:
        mask = trait.value * wanted
        return [row.traits & mask != 0 for row in self.rows]

    def if_short(self, column: Column) -> Column:
        """For what helps with a question, but is only noise when the query is a stretch of conversation."""
        share = 1 - self.length_of_query
        return [value * share for value in column]

    def shifted(self, column: Sequence[T], step: int, missing: T) -> list[T]:
        places = self._neighbours[step]
        return [missing if place is None else column[place] for place in places]

    def answering(self, column: Column) -> Column:
        """The value of the message before, if that one asked something."""
        return self.shifted([value * asks for value, asks in zip(column, self.having(Trait.ASKS), strict=True)], -1, 0)

    def best_of_sitting(self, column: Column) -> Column:
        best: dict[int, float] = {}
        for row, value in zip(self.rows, column, strict=True):
            if value > best.get(row.sitting, -math.inf):
                best[row.sitting] = value
        return [best[row.sitting] for row in self.rows]

    def evidence(self, place: int) -> float:
        """From 0 to 1, on raw values, which unlike the signals do not depend on what else was found."""
        before = self._neighbours[-1][place]
        if before is None or not self.rows[before].traits & Trait.ASKS:
            return self._own_evidence(place)
        return max(
            self._own_evidence(place), 0.85 * self._own_evidence(before)
        )  # an answer need not repeat the question

    def _own_evidence(self, place: int) -> float:
        row, floor = self.rows[place], self.pool.unrelated_cosine
        share = self._weigh(self.counts[place]) / (self._findable if row.cosine is None else self._whole_query)
        # A long message can hold all of a short fact and much else besides.
        if len(held := self.counts[place]) > 1:
            share = max(share, 0.6 * sum(held.values()) / row.length)
        if self.query.looks_back and row.said_then:
            share = max(share, 0.85)
        if row.cosine is None:
            return min(1, 1.1 * share)
        closeness = max(0, row.cosine - floor) / (1 - floor)
        return min(1, max(closeness, 0.75 * closeness + 0.6 * share))

    @cached_property
    def _neighbours(self) -> dict[int, list[int | None]]:
        return {step: [self._places.get((row.sitting, row.seq + step)) for row in self.rows] for step in (-2, -1, 1)}

    def _weigh(self, held: Iterable[str]) -> float:
        return sum(map(self.rarity.__getitem__, held))


SIGNALS: dict[str, Callable[[Signals], Column]] = {
    "meaning": lambda s: s.meaning,
    "meaning_two_before": lambda s: s.shifted(s.meaning, -2, 0),
    "meaning_after": lambda s: s.shifted(s.meaning, 1, 0),
    "meaning_of_question": lambda s: s.answering(s.meaning),
    "meaning_of_sitting": lambda s: s.best_of_sitting(s.meaning),
    "words": lambda s: s.words,
    "words_of_long_query": lambda s: [value * s.length_of_query for value in s.words],
    "words_two_before": lambda s: s.shifted(s.words, -2, 0),
    "words_of_question": lambda s: s.answering(s.words),
    "words_of_sitting": lambda s: s.if_short(s.best_of_sitting(s.words)),
    "words_nearby": lambda s: s.if_short(s.nearby_words()),
    "words_new": lambda s: s.if_short(s.new_words()),
    "speaker": Signals.speaker,
    "said_then": lambda s: [row.said_then or 0 for row in s.rows],
    "about_then": lambda s: [row.about_then or 0 for row in s.rows],
    "tells_time": lambda s: s.if_short(s.having(Trait.TELLS_TIME)),
    "tells_time_asked": lambda s: s.having(Trait.TELLS_TIME, s.query.asks_when),
    "has_name": lambda s: s.if_short(s.having(Trait.HAS_NAME)),
    "has_name_asked": lambda s: s.having(Trait.HAS_NAME, s.query.asks_name),
    "first_person": lambda s: s.if_short(s.having(Trait.FIRST_PERSON)),
    "length": lambda s: s.if_short([math.log1p(row.length) for row in s.rows]),
}


def _names(query: Query, name: str, own_terms: list[str]) -> bool:
    """A first name is enough, but not the first character of a Chinese one."""
    return own_terms[0] in query.terms and (own_terms[0].isascii() or name in query.text)


def _counts(matches: str, ignored: set[str]) -> dict[str, int]:
    pairs = (match[1:].split("':") for match in matches.split(" "))
    return {term: positions.count("A") for term, positions in pairs if term not in ignored}


def _rarity(frequency: int, size: int) -> float:
    # As if there were some more entries, so that a collection of two does not call every word common.
    return math.log((size + 11) / (min(frequency, size) + 0.5))


def _shares(scores: Column) -> Column:
    best = max(scores) or 1
    return [score / best for score in scores]
