"""Keeps each collection embedded by the model in use, in the background and from the start if that model changes."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from statistics import fmean

import orjson

from banyan.features.search import sketches
from banyan.features.search.models import Vector
from banyan.kernel import clock, jobs
from banyan.kernel.db import NO_FLUSH, Db
from banyan.kernel.host import Host
from banyan.llm.embeddings import Embedder
from banyan.llm.errors import ModelError

_JOB = "search.embed"
UNDER_WAY = f"EXISTS (SELECT FROM jobs WHERE kind = '{_JOB}' AND key = c.id::text AND NOT dead)"
"""Of a collection `c`."""

_BATCH = 64
_WORK_S = 10
_UNRELATED = (
    "The train to the airport leaves from platform four.",
    "My knee has been sore since the weekend.",
    "How do I sort a list of numbers in a spreadsheet?",
    "这道菜要先把姜和蒜炒香。",
    "孩子的钢琴课改到周六了。",
    "今年的房租又涨了不少。",
)


@dataclass(frozen=True)
class Backlog:
    count: int
    error: str | None


def literal(vector: Sequence[float]) -> str:
    return orjson.dumps(vector).decode()


def of_query(model: str, vector: Sequence[float]) -> Vector:
    return Vector(model, literal(vector), sketches.of(vector), len(vector))


def schedule(host: Host, db: Db, collection: str, after: timedelta = timedelta()) -> None:
    payload = {"collection": collection, "since": (clock.now() + after).timestamp()}
    jobs.enqueue(host, db, _JOB, payload, at=clock.now() + after, key=collection)


def resume(host: Host, collection: str, dimensions: int) -> None:
    """Starts the work again. Vectors of another length came from another model, whatever its name."""
    sql = "UPDATE search_collections SET embedded = 0 WHERE id = %(id)s AND dimensions <> %(dimensions)s"
    host.db.run(sql, id=collection, dimensions=dimensions)
    schedule(host, host.db, collection)


def backlog(host: Host, collections: Sequence[str] | None = None) -> Backlog:
    """Entries that have no vector from the model in use. Asking also starts the work wherever it has stopped."""
    embedder = Embedder.configured(host)
    if not embedder:
        return Backlog(0, None)
    rows = host.db.rows(
        f"""SELECT id, error, CASE WHEN model = %(model)s THEN least(last_seq - embedded, live) ELSE live END AS count,
                  {UNDER_WAY} AS under_way
           FROM search_collections c
           WHERE (%(ids)s::uuid[] IS NULL OR id = ANY(%(ids)s::uuid[]))
             AND (model IS DISTINCT FROM %(model)s OR embedded < last_seq)""",
        ids=None if collections is None else list(collections),
        model=embedder.name,
    )
    for row in rows:
        if not row["under_way"]:
            schedule(host, host.db, row["id"])
    return Backlog(sum(row["count"] for row in rows), next((row["error"] for row in rows if row["error"]), None))


def _embed(host: Host, job: jobs.Job) -> datetime | None:
    collection, embedder, began = job.payload["collection"], Embedder.configured(host), time.monotonic()
    try:
        while embedder and _embed_batch(host.db, collection, embedder):
            if time.monotonic() - began > _WORK_S:
                return clock.now()
    except ModelError as error:
        problem = None if error.code == "preparing" else error.message
        host.db.run("UPDATE search_collections SET error = %(error)s WHERE id = %(id)s", id=collection, error=problem)
        # An outage may last for days, so this never gives up. It only tries less and less often.
        waited = clock.now().timestamp() - job.payload["since"]
        return clock.now() + timedelta(seconds=min(3600, 1 + waited / 4))
    return None


def _embed_batch(db: Db, collection: str, embedder: Embedder) -> bool:
    """Whether there is more."""
    state = db.row(
        """SELECT last_seq, dimensions, done, ARRAY(
               SELECT json_build_array(seq, concat_ws(E'\\n', nullif(heading, ''), text)) FROM search_entries
               WHERE collection = c.id AND seq > done ORDER BY seq LIMIT %(limit)s) AS entries
           FROM search_collections c, CAST(CASE WHEN model = %(model)s THEN embedded ELSE 0 END AS integer) done
           WHERE id = %(id)s""",
        id=collection,
        model=embedder.name,
        limit=_BATCH,
    )
    if not state:
        return False
    seqs = [seq for seq, _ in state["entries"]]
    vectors = _embed_those_accepted(embedder, [text for _, text in state["entries"]])
    dimensions = next((len(vector) for vector in vectors if vector), state["dimensions"])
    if state["done"] and state["dimensions"] not in (None, dimensions):
        return _save(db, collection, embedder, dimensions, {}, through=0)
    through = seqs[-1] if len(seqs) == _BATCH else state["last_seq"]
    return _save(db, collection, embedder, dimensions, dict(zip(seqs, vectors, strict=True)), through)


def _embed_those_accepted(embedder: Embedder, texts: list[str]) -> Sequence[list[float] | None]:
    """A text that the provider's filter refuses goes without a vector, and does not hold up all that come after it."""
    try:
        return embedder.embed(texts)
    except ModelError as error:
        if error.code != "rejected":
            raise
    embedder.embed(_UNRELATED[:1])  # raises if it refuses everything
    return [vector for text in texts for vector in _embed_those_accepted(embedder, [text])] if texts[1:] else [None]


def _save(
    db: Db,
    collection: str,
    embedder: Embedder,
    dimensions: int | None,
    vectors: Mapping[int, list[float] | None],
    through: int,
) -> bool:
    unrelated = _unrelated_cosine(embedder, dimensions)
    with db.transaction() as tx:
        # The collection's row first, as in adding and removing, so that they never wait for each other.
        more = tx.value(
            f"""UPDATE search_collections SET model = %(model)s, dimensions = %(dimensions)s, embedded = %(through)s,
                    unrelated_cosine = %(unrelated)s, error = NULL
                WHERE id = %(id)s AND {NO_FLUSH} RETURNING embedded < last_seq""",
            id=collection,
            model=embedder.name,
            dimensions=dimensions,
            through=through,
            unrelated=unrelated,
        )
        tx.run(
            """UPDATE search_entries SET model = %(model)s,
                   embedding = (%(vectors)b::text[])[array_position(%(seqs)s::int[], seq)]::halfvec
               WHERE collection = %(id)s AND seq = ANY(%(seqs)s::int[])""",
            id=collection,
            model=embedder.name,
            seqs=list(vectors),
            vectors=[vector and literal(vector) for vector in vectors.values()],
        )
        sketches.rewrite(tx, collection, vectors)
    return bool(more)


@lru_cache(maxsize=8)
def _unrelated_cosine(embedder: Embedder, _dimensions: int | None) -> float:
    """Models differ: texts with nothing in common get about 0 from one and 0.7 from another."""
    vectors = embedder.embed(_UNRELATED)
    pairs = [(first, second) for place, first in enumerate(vectors) for second in vectors[:place]]
    return min(0.95, fmean(sum(a * b for a, b in zip(*pair, strict=True)) for pair in pairs))


EMBED = jobs.JobKind(_JOB, _embed, lease_s=180, slow=True)
