"""Adding to and removing from collections. An entry is found by its terms at once, and by its vector soon after."""

from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID
from zlib import crc32

import orjson

from banyan.features.search import sketches, vectors
from banyan.features.search.models import Entry, Trait
from banyan.features.search.query import read_entry
from banyan.kernel.db import Db
from banyan.kernel.host import Host
from banyan.kernel.terms import tsvector

SEAL_AT = 160
"""Postings are written in bulk, once this many entries have gathered. Until then each search reads those whole."""
MAX_TEXT = 4000
_BLOCK = 8192
_BATCH = 2000

# Reads a CTE named `entries`. Only terms with a position carry meaning, and those have the default weight.
_POSTINGS = f"""
    SELECT term COLLATE "C" AS term, seq / {_BLOCK} AS block, array_agg(seq) AS seqs FROM (
        SELECT seq, unnest(tsvector_to_array(ts_filter(terms, '{{d}}')) || CASE WHEN day IS NOT NULL
            THEN ARRAY[to_char(day, '@YYYY-MM-DD'), to_char(day, '@YYYY-MM')] END) AS term FROM entries
    ) held GROUP BY 1, 2"""

_COLUMNS = "id, source, position, sitting, length, traits, day, about, speaker, terms, heading, text"
_APPEND = f"""
    WITH new AS (
        SELECT row_number() OVER () AS place, * FROM json_populate_recordset(NULL::search_entries, %(entries)s) given
        WHERE (SELECT 1 FROM search_entries WHERE id = given.id AND collection = %(id)s) IS NULL
    ), grown AS (
        INSERT INTO search_collections AS c (id, user_id, household_id, last_seq, live, total_length)
        SELECT %(id)s, %(user_id)s, %(household_id)s, count(*), count(*), coalesce(sum(length), 0) FROM new
        ON CONFLICT (id) DO UPDATE SET last_seq = c.last_seq + excluded.last_seq, live = c.live + excluded.live,
            total_length = c.total_length + excluded.total_length
        RETURNING last_seq, sealed, embedded
    ), added AS (
        INSERT INTO search_entries (collection, seq, {_COLUMNS})
        SELECT %(id)s, last_seq - count(*) OVER () + place, {_COLUMNS} FROM new, grown ON CONFLICT DO NOTHING
    )
    SELECT last_seq, sealed, last_seq - embedded = (SELECT count(*) FROM new) AS was_embedded FROM grown"""

# No join is left to the planner. Its statistics know nothing of a collection that has just grown, and it would then
# compare every posting with every other.
_REMOVE = f"""
    WITH entries AS (
        DELETE FROM search_entries WHERE collection = %(id)s AND seq = ANY(%(seqs)s::int[])
        RETURNING seq, terms, day, length
    ), shrunk AS (
        UPDATE search_collections SET live = live - (SELECT count(*) FROM entries),
            total_length = total_length - (SELECT sum(length) FROM entries) WHERE id = %(id)s
    ), rest AS MATERIALIZED (
        SELECT term, block, place, ARRAY(SELECT unnest(held.seqs) EXCEPT SELECT unnest(gone.seqs)) AS seqs
        FROM ({_POSTINGS}) gone, LATERAL (
            SELECT ctid AS place, seqs FROM search_postings
            WHERE collection = %(id)s AND term = gone.term AND block = gone.block OFFSET 0) held
    ), emptied AS (
        DELETE FROM search_postings WHERE ctid = ANY(ARRAY(SELECT place FROM rest WHERE cardinality(seqs) = 0))
    )
    INSERT INTO search_postings SELECT %(id)s, term, block, cardinality(seqs), seqs FROM rest WHERE cardinality(seqs) > 0
    ON CONFLICT (collection, term, block) DO UPDATE SET size = excluded.size, seqs = excluded.seqs"""


def add(
    host: Host,
    db: Db,
    collection: str,
    entries: Sequence[Entry],
    *,
    user_id: str | None = None,
    household_id: str | None = None,
    embed_after: timedelta = timedelta(),
) -> None:
    """In reading order, inside a transaction. An id that is there is skipped. The collection goes with its owner."""
    for start in range(0, len(entries), _BATCH):
        rows = orjson.dumps([_row(entry) for entry in entries[start : start + _BATCH]]).decode()
        (state,) = db.rows(_APPEND, id=collection, user_id=user_id, household_id=household_id, entries=rows)
        if state["last_seq"] - state["sealed"] >= SEAL_AT:
            _seal(db, collection, state["sealed"])
        if state["was_embedded"]:  # otherwise the job is already on its way
            vectors.schedule(host, db, collection, embed_after)


def remove(db: Db, collection: str, *, source: str | None = None, ids: Sequence[str] = ()) -> None:
    """A source's entries, or those named. Nothing of them stays, not even their terms."""
    with db.transaction() as tx:
        tx.run("SELECT FROM search_collections WHERE id = %(id)s FOR NO KEY UPDATE", id=collection)
        seqs = tx.value(
            f"""SELECT array_agg(seq) FROM search_entries
                WHERE collection = %(id)s AND {"source = %(source)s" if source else "id = ANY(%(ids)s::uuid[])"}""",
            id=collection,
            source=source,
            ids=list(ids),
        )
        if seqs:
            tx.run(_REMOVE, id=collection, seqs=seqs)
            sketches.rewrite(tx, collection, seqs)


def drop(db: Db, *collections: str) -> None:
    db.run("DELETE FROM search_collections WHERE id = ANY(%(ids)s::uuid[])", ids=list(collections))


def _row(entry: Entry) -> dict[str, object]:
    traits, about = read_entry(entry.text[:MAX_TEXT], entry.day) if entry.day else (Trait(0), None)
    literal = tsvector(f"{entry.heading}\n{entry.text}")
    return vars(entry) | {
        "text": entry.text[:MAX_TEXT],
        "terms": literal,
        "length": literal.count(":") + literal.count(","),
        "traits": int(traits | Trait.BY_ASSISTANT * entry.by_assistant),
        "about": about and f"[{about[0]},{about[1]}]",
        "sitting": crc32(UUID(entry.source).bytes, entry.sitting) >> 1,
    }


def _seal(db: Db, collection: str, sealed: int) -> None:
    db.run(
        f"""WITH entries AS (
                SELECT seq, terms, day FROM search_entries WHERE collection = %(id)s AND seq > %(sealed)s
            ), moved AS (UPDATE search_collections SET sealed = last_seq WHERE id = %(id)s)
            INSERT INTO search_postings AS p SELECT %(id)s, term, block, cardinality(seqs), seqs FROM ({_POSTINGS}) new
            ON CONFLICT (collection, term, block)
            DO UPDATE SET size = p.size + excluded.size, seqs = p.seqs || excluded.seqs""",
        id=collection,
        sealed=sealed,
    )
