"""The one statement that a search runs, built from its parts.

A small collection is read whole. In a large one, the entries since the last seal are read, and of the sealed ones:

- the most promising of those that hold the query's rarer terms, by those terms, their vector and their speaker;
- those nearest by their sketches;
- in a dialogue, the neighbours of both, and the wider surroundings of the very best;
- an even sample, for the mean and spread of the cosine.

The longer the history, the more it takes for the right entry to stand out, so more are looked at.

Each part runs once for a collection `c`, and may read `asked` and `reach`. `OFFSET 0` keeps the planner from merging
a subquery into the one around it: a look-up by key then stays one, whatever the statistics say.
"""

from collections.abc import Sequence

from banyan.features.search.models import Candidates, Pool, Vector
from banyan.features.search.query import Query, day_terms
from banyan.features.search.store import sketches
from banyan.features.search.store.embeddings import IS_BEING_EMBEDDED
from banyan.kernel.db import Db

_FEWEST_BY_TERMS = 60
_FEWEST_BY_VECTOR = 30
_SAMPLE_SIZE = 48

# One posting is read for each entry of the collection, within these bounds.
_FEWEST_POSTINGS, _MOST_POSTINGS = 6000, 10_000
# A long query's other terms count only if their postings were read. The common ones cost most and tell least.
_TERMS_ALWAYS_SCORED = 32
# Of the entries that hold the terms, this many get a second look: one in a hundred of the collection, up to the most.
_ENTRIES_PER_SECOND_LOOK, _MOST_SECOND_LOOKS = 100, 120
# In that look, terms and cosine count up to 1 each, and a speaker whom the query names adds this.
_NAMED_SPEAKER_BONUS = 0.3
# Terms that nearly every entry holds weigh about 0, and must not be scaled up to 1.
_LEAST_BEST_WEIGHT = 0.1

# The share of differing bits beyond which a sketch is not worth sorting: a cosine of about 0.3.
_FARTHEST_SHARE = 0.4
_BLOCKS_THAT_SET_THE_BAR = 16

_NEIGHBOURS_BEFORE, _NEIGHBOURS_AFTER = 1, 2
# This far on either side of the very best, of which there is one for so many entries, up to the most.
_SURROUNDINGS, _ENTRIES_PER_VERY_BEST, _MOST_VERY_BEST = 12, 5000, 6

_TAKEN_BY_TERMS = f"greatest(asked.wanted, {_FEWEST_BY_TERMS})"
TAKEN_BY_VECTOR = f"greatest(asked.wanted, {_FEWEST_BY_VECTOR})"
# Not through `asked`: read from a row, the query's sketch would be unpacked anew for each comparison.
_DISTANCE = "bits <~> %(sketch)s::varbit"
# Vectors have length 1, and `<#>` is their negated product. Null for an entry that the query's model has not embedded.
_COSINE = "CASE WHEN seq <= reach.embedded THEN -(embedding <#> asked.vector) END"

# The parameters go through `asked`, where the planner cannot see them. It then keeps one plan, and planning this
# costs more than running it on a small collection.
_ASKED = f"""
    asked AS MATERIALIZED (
        SELECT vector, %(model)s::text AS model, {_FARTHEST_SHARE}::float8 * length(%(sketch)s::varbit) AS farthest,
               %(question)s::text AS question, %(terms)b::text[] AS terms,
               %(day_terms)s::text[] AS day_terms, %(days)s::datemultirange AS days,
               %(collections)s::uuid[] AS collections, %(dialogues)s::uuid[] AS dialogues,
               %(shown_source)s::uuid AS shown_source, %(shown_after)s::int AS shown_after,
               %(limit)s::int AS wanted, %(exact)s::boolean AS exact
        FROM CAST(%(vector)s AS halfvec) vector
    )"""

# The last `seq` that has postings, and the last whose vector can be compared with the query's. The sample's stride is
# odd, so that it meets both sides of a dialogue.
_REACH = f"""
    SELECT CASE WHEN asked.exact THEN 0 ELSE c.sealed END AS sealed,
           CASE WHEN c.model = asked.model AND c.dimensions = vector_dims(asked.vector)
               THEN c.embedded ELSE 0 END AS embedded,
           CASE WHEN asked.exact OR c.sealed = 0 THEN 1 ELSE (c.last_seq / {_SAMPLE_SIZE}) | 1 END AS stride,
           (c.id = ANY(asked.dialogues))::int AS in_dialogue
    OFFSET 0"""

# How many sealed entries hold each term. Postings are read from the rarest term on, until there are enough.
_FREQUENCIES = f"""
    frequency AS MATERIALIZED (
        SELECT term, sum(size) AS size,
               sum(sum(size)) OVER rarer <= least({_MOST_POSTINGS}, greatest({_FEWEST_POSTINGS}, c.live)) AS is_read,
               row_number() OVER rarer <= {_TERMS_ALWAYS_SCORED} AS is_rarest
        FROM search_postings
        WHERE reach.sealed > 0 AND collection = c.id AND term = ANY(asked.terms || asked.day_terms)
        GROUP BY term WINDOW rarer AS (ORDER BY sum(size), term ROWS UNBOUNDED PRECEDING)
    ), scored AS MATERIALIZED (
        SELECT coalesce(array_agg(term) FILTER (WHERE is_read OR is_rarest), '{{}}') AS terms,
               coalesce(array_agg(term) FILTER (WHERE NOT (is_read OR is_rarest)), '{{}}') AS too_common,
               coalesce(json_object_agg(term, size), '{{}}') AS sealed_frequencies
        FROM frequency
    )"""

# From the postings alone: the entries whose terms are rarest in sum.
_HOLDING_TERMS = f"""
    holding AS (
        SELECT seq, sum(rarity) AS weight FROM (
            SELECT unnest(posting.seqs) AS seq, posting.rarity FROM frequency, LATERAL (
                SELECT seqs, ln((c.live + 1)::float8 / frequency.size::float8) AS rarity
                FROM search_postings WHERE collection = c.id AND term = frequency.term OFFSET 0
            ) posting WHERE frequency.is_read
        ) held
        GROUP BY seq ORDER BY weight DESC, seq DESC
        LIMIT greatest({_TAKEN_BY_TERMS}, least({_MOST_SECOND_LOOKS}, c.live / {_ENTRIES_PER_SECOND_LOOK}))
    )"""

# The second look at those, which reads their rows.
_BY_TERMS = f"""
    by_terms AS (
        SELECT seq, weight / greatest(max(weight) OVER (), {_LEAST_BEST_WEIGHT}) + cosine
                    + {_NAMED_SPEAKER_BONUS} * speaker_is_named::int AS promise
        FROM holding, LATERAL (
            SELECT coalesce({_COSINE}, 0) AS cosine,
                   speaker <> '' AND strpos(asked.question, speaker) > 0 AS speaker_is_named
            FROM search_entries WHERE collection = c.id AND seq = holding.seq OFFSET 0
        ) entry
        ORDER BY promise DESC LIMIT {_TAKEN_BY_TERMS}
    )"""

# Sorting a sketch costs more than measuring it, so the nearest in the first blocks set a bar for all the others.
BY_VECTOR = f"""
    sketch AS NOT MATERIALIZED (
        SELECT block, unnest(sketches) AS bits FROM search_sketches
        WHERE reach.sealed > 0 AND reach.embedded > 0 AND collection = c.id
          AND block <= reach.embedded / {sketches.BLOCK}
    ), early AS MATERIALIZED (
        SELECT block, bits, {_DISTANCE} AS distance FROM sketch
        WHERE block < {_BLOCKS_THAT_SET_THE_BAR} AND {_DISTANCE} < asked.farthest
        ORDER BY distance LIMIT {TAKEN_BY_VECTOR}
    ), later AS (
        SELECT block, bits, {_DISTANCE} AS distance FROM sketch
        WHERE block >= {_BLOCKS_THAT_SET_THE_BAR} AND {_DISTANCE} < (
            SELECT CASE WHEN count(*) < {TAKEN_BY_VECTOR} THEN asked.farthest ELSE max(distance) END FROM early)
        ORDER BY distance LIMIT {TAKEN_BY_VECTOR}
    ), nearest AS (
        TABLE early UNION ALL TABLE later ORDER BY distance LIMIT {TAKEN_BY_VECTOR}
    ), by_vector AS (
        SELECT block * {sketches.BLOCK} - 1 + (
            SELECT array_position(sketches, bits) FROM search_sketches WHERE collection = c.id AND block = nearest.block
        ) AS seq FROM nearest
    )"""

# In turn: the best with their neighbours, the surroundings of the very best, the sample, and all that is not sealed.
_CHOSEN = f"""
    very_best AS (
        SELECT seq FROM by_terms ORDER BY promise DESC
        LIMIT reach.in_dialogue * least({_MOST_VERY_BEST}, c.live / {_ENTRIES_PER_VERY_BEST})
    ), chosen AS (
        SELECT generate_series(seq - {_NEIGHBOURS_BEFORE} * reach.in_dialogue,
                               seq + {_NEIGHBOURS_AFTER} * reach.in_dialogue)
        FROM (SELECT seq FROM by_terms UNION ALL TABLE by_vector) best
        UNION ALL SELECT generate_series(seq - {_SURROUNDINGS}, seq + {_SURROUNDINGS}) FROM very_best
        UNION ALL SELECT generate_series(reach.stride, reach.sealed, reach.stride)
        UNION ALL SELECT generate_series(reach.sealed + 1, c.last_seq)
    )"""

# An entry's terms cut down to the query's, by giving those the weight A and keeping only that weight.
_MATCHES = """ts_filter(setweight(entry.terms, 'A',
    CASE WHEN seq > reach.sealed THEN asked.terms ELSE (SELECT terms FROM scored) END), '{a}')::text"""
_FIELDS = {
    "seqs": "seq",
    "sittings": "sitting",
    "speakers": "speaker",
    "lengths": "length",
    "traits": "traits",
    "said_then": "day <@ asked.days",
    "about_then": "about && asked.days",
    "cosines": f"({_COSINE})::real",
    "matches": _MATCHES,
    "ids": "entry.id",
    "sources": "source",
    "days": "day",
    "texts": "text",
    "headings": "heading",
    "positions": "position",
}
# As a list a field, candidates are cheaper to send and to score than as a list of rows.
_CANDIDATES = f"""
    SELECT (SELECT sealed_frequencies FROM scored), (SELECT to_json(too_common) AS too_common FROM scored),
           json_build_array({", ".join(f"json_agg({_FIELDS[name]})" for name in Candidates._fields)}) AS candidates
    FROM search_entries entry
    WHERE collection = c.id AND seq = ANY(ARRAY(TABLE chosen))
      AND (source = asked.shown_source AND position > asked.shown_after) IS NOT TRUE"""

STATEMENT = f"""
    WITH {_ASKED}
    SELECT c.id AS collection, c.live AS size, c.unrelated_cosine, reach.sealed, reach.stride, found.*,
           greatest(c.total_length::float8 / greatest(c.live, 1), 1) AS mean_length,
           asked.vector IS NOT NULL AND c.live > 0 AND reach.embedded < c.last_seq
               AND NOT {IS_BEING_EMBEDDED} AS lacks_vectors
    FROM asked JOIN search_collections c ON c.id = ANY(asked.collections),
         LATERAL ({_REACH}) reach,
         LATERAL (WITH {_FREQUENCIES}, {_HOLDING_TERMS}, {_BY_TERMS}, {BY_VECTOR}, {_CHOSEN} {_CANDIDATES}) found"""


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
        STATEMENT,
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
