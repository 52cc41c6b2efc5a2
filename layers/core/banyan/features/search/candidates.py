"""The one statement that a search runs.

A small collection is read whole. In a large one, the entries since the last seal are read, and of the sealed ones:

- the most promising of those that hold the query's rarer terms, by those terms, their vector and their speaker;
- those nearest by the sign bits of their vectors;
- the neighbours of both, and the wider surroundings of the very best;
- an even sample, for the mean and spread of the cosine.

The longer the history, the more it takes for the right entry to stand out, so more are looked at.
"""

from collections.abc import Sequence

from banyan.features.search.models import Candidate, Pool, Vector
from banyan.features.search.query import Query, day_terms
from banyan.kernel.db import Db

SKETCH_BITS = 384
_BY_TERMS, _BY_VECTOR, _SAMPLE = 60, 30, 48
_FARTHEST = 0.4
"""The share of differing bits beyond which a sketch is not worth sorting: a cosine of about 0.3."""
_POSTINGS_READ = 20_000

# Every parameter goes through `asked`, where the planner cannot see it. It then keeps one plan, and planning this
# costs more than running it on a small collection.
_STATEMENT = f"""
WITH asked AS MATERIALIZED (
    SELECT vector, binary_quantize(subvector(vector, 1, {SKETCH_BITS})) AS sketch, %(model)s::text AS model,
           %(terms)s::text[] AS terms, %(day_terms)s::text[] AS day_terms, %(days)s::datemultirange AS days,
           %(collections)s::uuid[] AS collections, %(shown_source)s::uuid AS shown_source,
           %(shown_after)s::int AS shown_after, %(limit)s::int AS wanted, %(exact)s::boolean AS exact,
           %(question)s::text AS question
    FROM CAST(%(vector)s AS halfvec) vector
)
SELECT c.id AS collection, c.live AS size, greatest(c.total_length::float8 / greatest(c.live, 1), 1) AS mean_length,
       reach.sealed, reach.stride, c.model, c.unrelated_cosine, found.sealed_frequencies, found.candidates
FROM asked JOIN search_collections c ON c.id = ANY(asked.collections),
LATERAL (
    SELECT CASE WHEN exact THEN 0 ELSE c.sealed END AS sealed,
           CASE WHEN exact OR c.sealed = 0 THEN 1 ELSE (c.last_seq / {_SAMPLE}) | 1 END AS stride
) reach,
LATERAL (
    WITH frequency AS MATERIALIZED (
        SELECT term, sum(size) AS size, sum(sum(size)) OVER (ORDER BY sum(size), term) AS with_rarer
        FROM search_postings WHERE reach.sealed > 0 AND collection = c.id AND term = ANY(asked.terms || day_terms)
        GROUP BY term
    ), holding AS (
        SELECT seq, sum(rarity) AS weight FROM (
            SELECT unnest(p.seqs) AS seq, p.rarity FROM frequency f, LATERAL (
                SELECT seqs, ln((c.live + 1)::float8 / f.size::float8) AS rarity
                FROM search_postings WHERE collection = c.id AND term = f.term OFFSET 0
            ) p WHERE f.with_rarer <= {_POSTINGS_READ}
        ) held GROUP BY seq ORDER BY weight DESC, seq DESC LIMIT greatest(wanted, {_BY_TERMS}, least(500, c.live / 100))
    ), by_terms AS (
        SELECT seq, weight / greatest(max(weight) OVER (), 0.1) + nearness + 0.3 * named::int AS promise
        FROM holding, LATERAL (
            SELECT CASE WHEN e.model = asked.model THEN -(embedding <#> vector) ELSE 0 END AS nearness,
                   speaker <> '' AND strpos(question, speaker) > 0 AS named
            FROM search_entries e WHERE collection = c.id AND seq = holding.seq OFFSET 0
        ) e ORDER BY promise DESC LIMIT greatest(wanted, {_BY_TERMS})
    ), by_vector AS (
        SELECT seq FROM search_sketches
        WHERE reach.sealed > 0 AND c.model = asked.model AND collection = c.id AND seq <= c.embedded
          AND bits <~> sketch < (SELECT {_FARTHEST}::float8 * length(sketch))
        ORDER BY bits <~> sketch LIMIT greatest(wanted, {_BY_VECTOR})
    ), chosen AS (
        SELECT seq + step AS seq FROM (SELECT seq FROM by_terms UNION TABLE by_vector) best,
                                      unnest('{{-1,0,1,2}}'::int[]) step
        UNION ALL SELECT generate_series(seq - 12, seq + 12)
                  FROM (SELECT seq FROM by_terms ORDER BY promise DESC LIMIT least(6, c.live / 5000)) very_best
        UNION ALL SELECT generate_series(reach.stride, reach.sealed, reach.stride)
        UNION ALL SELECT generate_series(reach.sealed + 1, c.last_seq)
    )
    SELECT coalesce((SELECT json_object_agg(term, size) FROM frequency), '{{}}') AS sealed_frequencies,
           json_agg(json_build_array(
               seq, sitting, speaker, length, traits, day <@ days, about && days,
               CASE WHEN e.model = asked.model THEN -(embedding <#> vector)::real END,
               nullif(ts_filter(setweight(e.terms, 'A', asked.terms), '{{a}}')::text, ''),
               e.id, source, day, text, heading, position
           )) AS candidates
    FROM search_entries e
    WHERE collection = c.id AND seq = ANY(ARRAY(TABLE chosen))
      AND (source = shown_source AND position > shown_after) IS NOT TRUE
) found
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
        question=query.text,
        terms=list(query.terms),
        day_terms=day_terms(query.days),
        days="{" + ",".join(f"[{first},{last}]" for first, last in query.days) + "}",
        limit=limit,
        shown_source=shown and shown[0],
        shown_after=shown[1] if shown else 0,
    )
    return [Pool(candidates=list(map(Candidate._make, row.pop("candidates") or ())), **row) for row in rows]
