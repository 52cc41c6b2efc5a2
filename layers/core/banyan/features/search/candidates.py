"""The one statement that a search runs.

A small collection is read whole. In a large one, the entries since the last seal are read, and of the sealed ones
those that hold most of the query's rarer terms, those nearest by the sign bits of their vectors, the neighbours of
both, and an even sample.
"""

from collections.abc import Sequence

from banyan.features.search.models import Candidate, Pool, Vector
from banyan.features.search.query import Query, day_terms
from banyan.kernel.db import Db

SKETCH_BITS = 384
BY_TERMS, BY_VECTOR = 60, 30
_POSTINGS_READ = 30_000

_STATEMENT = f"""
WITH asked AS MATERIALIZED (
    SELECT vector, binary_quantize(subvector(vector, 1, {SKETCH_BITS})) AS sketch, %(days)s::datemultirange AS days
    FROM CAST(%(vector)s AS halfvec) vector
)
SELECT c.id AS collection, c.live AS size, greatest(c.total_length::float8 / greatest(c.live, 1), 1) AS mean_length,
       reach.sealed, reach.stride, c.model, c.unrelated_cosine, found.sealed_frequencies, found.candidates
FROM asked, search_collections c,
LATERAL (
    SELECT CASE WHEN %(exact)s THEN 0 ELSE c.sealed END AS sealed,
           CASE WHEN %(exact)s OR c.sealed = 0 THEN 1 ELSE (c.last_seq / 48) | 1 END AS stride
) reach,
LATERAL (
    WITH frequency AS MATERIALIZED (
        SELECT term, sum(size) AS size, sum(sum(size)) OVER (ORDER BY sum(size), term) AS with_rarer
        FROM search_postings WHERE reach.sealed > 0 AND collection = c.id AND term = ANY(%(indexed_terms)s::text[])
        GROUP BY term
    ), by_terms AS (
        SELECT seq FROM (
            SELECT unnest(p.seqs) AS seq, p.rarity FROM frequency f, LATERAL (
                SELECT seqs, ln((c.live + 1)::float8 / f.size::float8) AS rarity
                FROM search_postings WHERE collection = c.id AND term = f.term OFFSET 0
            ) p WHERE f.with_rarer <= {_POSTINGS_READ}
        ) held GROUP BY seq ORDER BY sum(rarity) DESC, seq DESC LIMIT %(by_terms)s
    ), by_vector AS (
        SELECT seq FROM search_sketches
        WHERE reach.sealed > 0 AND collection = c.id AND c.model = %(model)s AND seq <= c.embedded
          AND bits <~> asked.sketch < (SELECT 0.4::float8 * length(asked.sketch))
        ORDER BY bits <~> asked.sketch LIMIT %(by_vector)s
    ), chosen AS (
        SELECT seq + step AS seq FROM (TABLE by_terms UNION TABLE by_vector) best, unnest('{{-1,0,1,2}}'::int[]) step
        UNION ALL SELECT generate_series(reach.stride, reach.sealed, reach.stride)
        UNION ALL SELECT generate_series(reach.sealed + 1, c.last_seq)
    )
    SELECT coalesce((SELECT json_object_agg(term, size) FROM frequency), '{{}}') AS sealed_frequencies,
    json_agg(json_build_array(
        seq, sitting, speaker, length, traits, day <@ asked.days, about && asked.days,
        CASE WHEN model = %(model)s THEN round(-(embedding <#> asked.vector) * 1e4) / 1e4 END,
        nullif(ts_filter(setweight(terms, 'A', %(terms)s::text[]), '{{a}}')::text, ''),
        id, source, day, text, heading, position
    )) AS candidates
    FROM search_entries
    WHERE collection = c.id AND seq = ANY(ARRAY(TABLE chosen))
      AND (source = %(shown_source)s::uuid AND position > %(shown_after)s) IS NOT TRUE
) found
WHERE c.id = ANY(%(collections)s::uuid[])
"""


def pools(
    db: Db,
    collections: Sequence[str],
    query: Query,
    vector: Vector | None,
    *,
    limit: int = 10,
    shown: tuple[str, int] | None = None,
    exact: bool = False,
) -> list[Pool]:
    """`shown` leaves out a source's entries after a position. `exact` reads everything, to measure the rest by."""
    rows = db.rows(
        _STATEMENT,
        collections=list(collections),
        model=vector and vector.model,
        vector=vector and vector.literal,
        exact=exact,
        terms=list(query.terms),
        indexed_terms=[*query.terms, *day_terms(query.days)],
        days="{" + ",".join(f"[{first},{last}]" for first, last in query.days) + "}",
        by_terms=max(limit, BY_TERMS),
        by_vector=max(limit, BY_VECTOR),
        shown_source=shown and shown[0],
        shown_after=shown[1] if shown else 0,
    )
    return [Pool(candidates=list(map(Candidate._make, row.pop("candidates") or ())), **row) for row in rows]
