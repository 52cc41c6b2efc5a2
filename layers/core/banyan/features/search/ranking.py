"""Orders a pool by a weighted sum of signals, and tests apart from that whether a hit is worth showing."""

import math
from collections.abc import Mapping
from datetime import date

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


def rank(query: Query, pool: Pool, weights: Weights, limit: int, *, relevant_only: bool = False) -> list[Hit]:
    if not pool.candidates:
        return []
    signals = Signals(query, pool)
    columns = [[weight * value for value in SIGNALS[name](signals)] for name, weight in weights.items()]
    scores = list(map(sum, zip(*columns, strict=True)))
    order = sorted(range(len(scores)), key=lambda place: (scores[place], place), reverse=True)[: max(limit, 10)]
    evidence = {place: signals.evidence(place) for place in order}
    best = max(0.01, *evidence.values())
    return [
        _hit(pool, place, best * math.exp((scores[place] - scores[order[0]]) / 8), evidence[place] >= RELEVANT)
        for place in [place for place in order if evidence[place] >= RELEVANT or not relevant_only][:limit]
    ]


def _hit(pool: Pool, place: int, score: float, relevant: bool) -> Hit:
    row = pool.candidates[place]
    return Hit(
        id=row.id,
        source=row.source,
        collection=pool.collection,
        text=row.text,
        heading=row.heading,
        position=row.position,
        score=score,
        relevant=relevant,
        day=date.fromisoformat(row.day) if row.day else None,
        speaker=row.speaker,
        by_assistant=bool(row.traits & Trait.BY_ASSISTANT),
    )
