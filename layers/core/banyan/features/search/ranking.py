"""Orders a pool by a weighted sum of signals, and tests apart from that whether a hit is worth showing."""

import math
from collections.abc import Mapping
from datetime import date
from operator import mul

from banyan.features.search.models import Hit, Pool, Trait
from banyan.features.search.query import Query
from banyan.features.search.signals import SIGNALS, Signals

Weights = Mapping[str, float]

# From `tests/benchmarks/recall_quality.py --fit`.
DIALOGUE: Weights = {
    "meaning": 0.53,
    "meaning_two_before": 0.26,
    "meaning_after": 0.15,
    "meaning_of_question": 0.25,
    "meaning_of_sitting": 0.4,
    "words": 0.94,
    "words_of_long_query": 1.54,
    "words_two_before": 0.67,
    "words_of_question": 1.26,
    "words_of_sitting": 1.91,
    "words_nearby": 1.81,
    "words_new": 1.27,
    "speaker": 2.65,
    "said_then": 3.4,
    "about_then": 1.2,
    "tells_time": 0.4,
    "tells_time_asked": 2.05,
    "has_name": 0.36,
    "has_name_asked": 1.21,
    "first_person": 0.54,
    "length": 0.51,
}
TEXTS: Weights = {"meaning": 0.93, "words": 3.17}
"""For what stands alone: facts, episodes and passages."""

RELEVANT = 0.48
"""The evidence that a hit needs. `recall_quality.py --unrelated` shows what this keeps and what it lets through."""
UNSOUGHT = RELEVANT * 4 / 3
"""For a line of a dialogue that nothing asks for. Small talk resembles so much earlier small talk."""
SOUGHT = RELEVANT * 2 / 3
"""Enough for a question about someone in the dialogue, where missing the answer costs more than a stray line."""

# Between so many terms a query becomes a stretch of talk, of which no line holds much, and each bar sinks.
_A_REMARK, _A_STRETCH = 30, 60
_SOUGHT_IN_A_STRETCH, _UNSOUGHT_IN_A_STRETCH = SOUGHT / 2, RELEVANT
# A line that shares this many rare terms with a remark is no small talk.
_SPECIFIC = 2.5
_FEWEST_JUDGED = 10
# The first hit scores the best evidence found, and one that ranks lower by this much scores 1/e of that.
_SCORE_FALL = 8
_LEAST_BEST_SCORE = 0.01


def rank(query: Query, pool: Pool, weights: Weights, limit: int, *, relevant_only: bool = False) -> list[Hit]:
    if not pool.candidates.seqs:
        return []
    signals = Signals(query, pool)
    scores = _scores(signals, weights)
    # The sort is stable, so of equals the newest comes first.
    newest_first = sorted(range(len(scores)), key=pool.candidates.seqs.__getitem__, reverse=True)
    order = sorted(newest_first, key=scores.__getitem__, reverse=True)[: max(limit, _FEWEST_JUDGED)]
    evidence = {place: signals.evidence(place) for place in order}
    best = max(_LEAST_BEST_SCORE, *evidence.values())
    kept = _worth_showing(signals, evidence, weights is DIALOGUE) if relevant_only else order
    hits = []
    for place in kept[:limit]:
        behind_the_first = scores[order[0]] - scores[place]
        hits.append(_hit(pool, place, best * math.exp(-behind_the_first / _SCORE_FALL), evidence[place] >= RELEVANT))
    return hits


def _worth_showing(signals: Signals, evidence: Mapping[int, float], in_dialogue: bool) -> list[int]:
    """`evidence` is by place, best ranked first."""
    query, order = signals.query, list(evidence)
    if not in_dialogue:
        return [place for place in order if evidence[place] >= RELEVANT]
    is_sought = query.looks_back or (query.is_question and (query.is_about_self or signals.named))
    stretch = min(1, max(0, (len(query.terms) - _A_REMARK) / (_A_STRETCH - _A_REMARK)))
    highest, lowest = (SOUGHT, _SOUGHT_IN_A_STRETCH) if is_sought else (UNSOUGHT, _UNSOUGHT_IN_A_STRETCH)
    bar = highest + (lowest - highest) * stretch
    # The ranking also knows a line's surroundings, so what it puts above a relevant line is taken with it.
    while order and evidence[order[-1]] < (min(bar, RELEVANT) if signals.rare_terms(order[-1]) >= _SPECIFIC else bar):
        order.pop()
    return order


def _scores(signals: Signals, weights: Weights) -> list[float]:
    factors = {name: factor for name, weight in weights.items() if (factor := weight * SIGNALS[name].applies(signals))}
    columns, by_column = [SIGNALS[name].column(signals) for name in factors], list(factors.values())
    return [sum(map(mul, by_column, row)) for row in zip(*columns, strict=True)]


def _hit(pool: Pool, place: int, score: float, relevant: bool) -> Hit:
    rows, day = pool.candidates, pool.candidates.days[place]
    return Hit(
        id=rows.ids[place],
        source=rows.sources[place],
        collection=pool.collection,
        text=rows.texts[place],
        heading=rows.headings[place],
        position=rows.positions[place],
        score=score,
        relevant=relevant,
        day=date.fromisoformat(day) if day else None,
        speaker=rows.speakers[place],
        by_assistant=bool(rows.traits[place] & Trait.BY_ASSISTANT),
    )
