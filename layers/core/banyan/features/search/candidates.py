"""The one statement that a search runs.

A small collection is read whole. In a large one, the entries since the last seal are read, and of the sealed ones:

- the most promising of those that hold the query's rarer terms, by those terms, their vector and their speaker;
- those nearest by their sketches;
- in a dialogue, the neighbours of both, and the wider surroundings of the very best;
- an even sample, for the mean and spread of the cosine.

The longer the history, the more it takes for the right entry to stand out, so more are looked at.
"""

from collections.abc import Sequence

from banyan.features.search import sketches
from banyan.features.search.models import Candidates, Pool, Vector
from banyan.features.search.query import Query, day_terms
from banyan.features.search.vectors import UNDER_WAY
from banyan.kernel.db import Db

_BY_TERMS, _BY_VECTOR, _SAMPLE = 60, 30, 48
_FARTHEST = 0.4
"""The share of differing bits beyond which a sketch is not worth sorting: a cosine of about 0.3."""
_FIRST_BLOCKS = 16
_POSTINGS_READ = "least(20000, greatest(6000, c.live))"
_ALWAYS_SCORED = 32
"""A long query's other terms count only if their postings were read. The common ones cost most and tell least."""

_HOLDING_TERMS = f"""
    frequency AS MATERIALIZED (
        SELECT term, sum(size) AS size, sum(sum(size)) OVER rarer <= {_POSTINGS_READ} AS is_read,
               row_number() OVER rarer <= {_ALWAYS_SCORED} AS is_rarest
        FROM search_postings WHERE reach.sealed > 0 AND collection = c.id AND term = ANY(asked.terms || day_terms)
        GROUP BY term WINDOW rarer AS (ORDER BY sum(size), term ROWS UNBOUNDED PRECEDING)
    ), scored AS MATERIALIZED (
        SELECT coalesce(array_agg(term) FILTER (WHERE is_read OR is_rarest), '{{}}') AS terms,
               coalesce(array_agg(term) FILTER (WHERE NOT (is_read OR is_rarest)), '{{}}') AS too_common,
               coalesce(json_object_agg(term, size), '{{}}') AS sealed_frequencies
        FROM frequency
    ), holding AS (
        SELECT seq, sum(rarity) AS weight FROM (
            SELECT unnest(p.seqs) AS seq, p.rarity FROM frequency f, LATERAL (
                SELECT seqs, ln((c.live + 1)::float8 / f.size::float8) AS rarity
                FROM search_postings WHERE collection = c.id AND term = f.term OFFSET 0
            ) p WHERE f.is_read
        ) held GROUP BY seq ORDER BY weight DESC, seq DESC LIMIT greatest(wanted, {_BY_TERMS}, least(500, c.live / 100))
    ), by_terms AS (
        SELECT seq, weight / greatest(max(weight) OVER (), 0.1) + nearness + 0.3 * named::int AS promise
        FROM holding, LATERAL (
            SELECT coalesce(CASE WHEN seq <= reach.embedded THEN -(embedding <#> vector) END, 0) AS nearness,
                   speaker <> '' AND strpos(question, speaker) > 0 AS named
            FROM search_entries WHERE collection = c.id AND seq = holding.seq OFFSET 0
        ) e ORDER BY promise DESC LIMIT greatest(wanted, {_BY_TERMS})
    )"""

# Not through `asked`: read from a row, it would be unpacked anew for each comparison.
_OWN = "%(sketch)s::varbit"
# Sorting a sketch costs more than measuring it, so the nearest in the first blocks set a bar for all the others.
_NEAR_IN_MEANING = f"""
    sketch AS NOT MATERIALIZED (
        SELECT block, unnest(sketches) AS bits FROM search_sketches
        WHERE reach.sealed > 0 AND reach.embedded > 0 AND collection = c.id
          AND block <= reach.embedded / {sketches.BLOCK}
    ), early AS MATERIALIZED (
        SELECT block, bits, bits <~> {_OWN} AS distance FROM sketch
        WHERE block < {_FIRST_BLOCKS} AND bits <~> {_OWN} < farthest ORDER BY 3 LIMIT greatest(wanted, {_BY_VECTOR})
    ), nearest AS (
        TABLE early UNION ALL (
            SELECT block, bits, bits <~> {_OWN} FROM sketch
            WHERE block >= {_FIRST_BLOCKS} AND bits <~> {_OWN} < (
                SELECT CASE WHEN count(*) < greatest(wanted, {_BY_VECTOR}) THEN farthest ELSE max(distance) END
                FROM early)
            ORDER BY 3 LIMIT greatest(wanted, {_BY_VECTOR})
        ) ORDER BY distance LIMIT greatest(wanted, {_BY_VECTOR})
    ), by_vector AS (
        SELECT block * {sketches.BLOCK} - 1 + (
            SELECT array_position(sketches, bits) FROM search_sketches WHERE collection = c.id AND block = nearest.block
        ) AS seq FROM nearest
    )"""

# In the order of `Candidates`. As a list a field, they are cheaper to send and to score than as a list of rows.
_FIELDS = (
    *("seq", "sitting", "speaker", "length", "traits", "day <@ days", "about && days"),
    "CASE WHEN seq <= reach.embedded THEN (-(embedding <#> vector))::real END",
    """ts_filter(setweight(e.terms, 'A',
        CASE WHEN seq > reach.sealed THEN asked.terms ELSE (SELECT terms FROM scored) END), '{a}')::text""",
    *("e.id", "source", "day", "text", "heading", "position"),
)

# The parameters go through `asked`, where the planner cannot see them. It then keeps one plan, and planning this
# costs more than running it on a small collection.
_STATEMENT = f"""
WITH asked AS MATERIALIZED (
    SELECT vector, {_FARTHEST}::float8 * length({_OWN}) AS farthest, %(model)s::text AS model,
           %(terms)b::text[] AS terms, %(day_terms)s::text[] AS day_terms, %(days)s::datemultirange AS days,
           %(collections)s::uuid[] AS collections, %(dialogues)s::uuid[] AS dialogues,
           %(shown_source)s::uuid AS shown_source, %(shown_after)s::int AS shown_after, %(limit)s::int AS wanted,
           %(exact)s::boolean AS exact, %(question)s::text AS question
    FROM CAST(%(vector)s AS halfvec) vector
)
SELECT c.id AS collection, c.live AS size, greatest(c.total_length::float8 / greatest(c.live, 1), 1) AS mean_length,
       reach.sealed, reach.stride, c.unrelated_cosine, found.*,
       vector IS NOT NULL AND c.live > 0 AND reach.embedded < c.last_seq AND NOT {UNDER_WAY} AS lacks_vectors
FROM asked JOIN search_collections c ON c.id = ANY(asked.collections),
LATERAL (
    SELECT CASE WHEN exact THEN 0 ELSE c.sealed END AS sealed,
           CASE WHEN c.model = asked.model AND c.dimensions = vector_dims(vector)
               THEN c.embedded ELSE 0 END AS embedded,
           CASE WHEN exact OR c.sealed = 0 THEN 1 ELSE (c.last_seq / {_SAMPLE}) | 1 END AS stride,
           (c.id = ANY(dialogues))::int AS around
    OFFSET 0
) reach,
LATERAL (
    WITH {_HOLDING_TERMS}, {_NEAR_IN_MEANING}, chosen AS (
        SELECT generate_series(seq - around, seq + 2 * around)
        FROM (SELECT seq FROM by_terms UNION ALL TABLE by_vector) best
        UNION ALL SELECT generate_series(seq - 12, seq + 12)
                  FROM (SELECT seq FROM by_terms ORDER BY promise DESC LIMIT around * least(6, c.live / 5000)) very_best
        UNION ALL SELECT generate_series(reach.stride, reach.sealed, reach.stride)
        UNION ALL SELECT generate_series(reach.sealed + 1, c.last_seq)
    )
    SELECT (SELECT sealed_frequencies FROM scored), (SELECT to_json(too_common) AS too_common FROM scored),
           json_build_array({", ".join(f"json_agg({field})" for field in _FIELDS)}) AS candidates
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
    dialogues: Sequence[str] = (),
    limit: int = 10,
    shown: tuple[str, int] | None = None,
    exact: bool = False,
) -> list[Pool]:
    """`shown` leaves out a source's entries after a position. `exact` reads everything, to measure the rest by."""
    rows = db.rows(
        _STATEMENT,
        collections=list(collections),
        dialogues=list(dialogues),
        model=vector and vector.model,
        vector=vector and vector.literal,
        sketch=vector and vector.sketch,
        exact=exact,
        question=query.text,
        terms=list(query.terms),
        day_terms=day_terms(query.days),
        days="{" + ",".join(f"[{first},{last}]" for first, last in query.days) + "}",
        limit=limit,
        shown_source=shown and shown[0],
        shown_after=shown[1] if shown else 0,
    )
    return [Pool(candidates=Candidates._make(field or [] for field in row.pop("candidates")), **row) for row in rows]
