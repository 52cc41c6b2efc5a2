"""Facts, the messages that told them, and the messages that were marked as wrong."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from banyan.features.memory.facts.changes import change_in
from banyan.features.memory.models import Draft, Fact, FactKind, FactStatus, MemorySource, Origin, Shelf
from banyan.features.memory.store import decay
from banyan.features.memory.subjects.mentions import mentions_in
from banyan.kernel import clock
from banyan.kernel.db import Db
from banyan.kernel.errors import found
from banyan.kernel.ids import new_id

QUOTED_CHARACTERS = 600
_MOST_CONFLICTS, _MOST_SOURCES, _MOST_HISTORY = 5, 10, 100

_RIVALS = """FROM facts rival WHERE rival.user_id = f.user_id AND rival.slot = f.slot AND rival.id <> f.id
    AND rival.status = 'active' AND f.status = 'active'"""
COLUMNS = f"""f.id, f.text, f.kind, f.slot, f.importance, f.origin, f.status, f.replaced_by, f.pinned, f.uses,
    f.is_parting, f.said_at, {decay.RETENTION} AS retention,
    {decay.RETENTION} < {decay.FROZEN_BELOW} AS frozen, f.due_at,
    coalesce(f.kind = 'plan' AND f.due_at <= %(now)s, false) AS lapsed,
    (SELECT json_build_object('id', id, 'text', text) FROM facts news WHERE news.id = f.changed_by) AS changed_by,
    ARRAY(SELECT json_build_object('id', rival.id, 'text', rival.text)
          {_RIVALS} LIMIT {_MOST_CONFLICTS}) AS conflicts"""
_SHELVES: dict[Shelf, str] = {
    "active": "f.status = 'active'",
    "pinned": "f.status = 'active' AND f.pinned",
    "conflicting": f"EXISTS (SELECT {_RIVALS})",
    "frozen": f"f.status = 'active' AND {decay.RETENTION} < {decay.FROZEN_BELOW}",
    "past": "f.status <> 'active'",
}
# The facts `ids`, with all that they replaced.
_FAMILY = """WITH RECURSIVE family AS (
    SELECT id, text, said_at FROM facts WHERE user_id = %(user_id)s AND id = ANY(%(ids)s::uuid[])
    UNION SELECT earlier.id, earlier.text, earlier.said_at FROM facts earlier JOIN family ON replaced_by = family.id)"""


class Told(NamedTuple):
    """A fact as it is followed through messages."""

    id: str
    text: str
    since: datetime
    """It may have been in prompts from then on."""
    sources: list[str]


def select(db: Db, user_id: str, condition: str, params: Mapping[str, object]) -> list[Fact]:
    """For this store's own conditions on a fact `f`, which may end in an order and a limit."""
    sql = f"SELECT {COLUMNS} FROM facts f WHERE f.user_id = %(user_id)s AND {condition}"
    return [Fact(**row) for row in db.rows(sql, user_id=user_id, now=clock.now(), **params)]


def by_ids(db: Db, user_id: str, ids: Sequence[str]) -> list[Fact]:
    """In the order asked for."""
    condition = "f.id = ANY(%(ids)s::uuid[]) ORDER BY array_position(%(ids)s::uuid[], f.id)"
    return select(db, user_id, condition, {"ids": list(ids)}) if ids else []


def standing(db: Db, user_id: str, ids: Sequence[str]) -> list[Fact]:
    return [fact for fact in by_ids(db, user_id, ids) if fact.status == "active"]


def get(db: Db, user_id: str, fact_id: str) -> Fact:
    return found(by_ids(db, user_id, [fact_id]), "memory")[0]


def listing(db: Db, user_id: str, shelf: Shelf, kind: FactKind | None, before: str | None, limit: int) -> list[Fact]:
    condition = f"""{_SHELVES[shelf]} AND coalesce(f.kind = %(kind)s, true) AND coalesce(f.id < %(before)s, true)
        ORDER BY f.id DESC LIMIT %(limit)s"""
    return select(db, user_id, condition, {"kind": kind, "before": before, "limit": limit})


def every(db: Db, user_id: str) -> list[Fact]:
    """The newest first, so that a fact comes before those that it replaced."""
    return select(db, user_id, "true ORDER BY said_at DESC, id DESC", {})


def strongest(db: Db, user_id: str, limit: int) -> list[Fact]:
    condition = f"status = 'active' ORDER BY importance * {decay.RETENTION} DESC, id LIMIT %(limit)s"
    return select(db, user_id, condition, {"limit": limit})


def said_since(db: Db, user_id: str, since: datetime, limit: int) -> list[Fact]:
    condition = "status = 'active' AND said_at >= %(since)s ORDER BY said_at DESC LIMIT %(limit)s"
    return select(db, user_id, condition, {"since": since, "limit": limit})


def holding_any(db: Db, user_id: str, words: Sequence[str], limit: int) -> list[Fact]:
    """Those that stand come first, the weightiest and then the newest."""
    condition = """status IN ('active', 'superseded') AND EXISTS (
            SELECT FROM unnest(%(words)s::text[]) word WHERE strpos(lower(f.text), word) > 0)
        ORDER BY status, pinned DESC, importance DESC, said_at DESC LIMIT %(limit)s"""
    return select(db, user_id, condition, {"words": [word.lower() for word in words], "limit": limit})


def changed_by(db: Db, user_id: str, ids: Sequence[str]) -> list[Fact]:
    return select(db, user_id, "f.changed_by = ANY(%(ids)s::uuid[])", {"ids": list(ids)})


def exists(db: Db, user_id: str, text: str, said_at: datetime) -> bool:
    return bool(select(db, user_id, "text = %(text)s AND said_at = %(at)s", {"text": text, "at": said_at}))


def count_by_kind(db: Db, user_id: str) -> dict[FactKind, dict[Shelf, int]]:
    counts = ", ".join(f"count(*) FILTER (WHERE {condition}) AS {shelf}" for shelf, condition in _SHELVES.items())
    sql = f"SELECT kind, {counts} FROM facts f WHERE user_id = %(id)s GROUP BY kind"
    rows = db.rows(sql, id=user_id, now=clock.now())
    return {row["kind"]: {shelf: row[shelf] for shelf in _SHELVES} for row in rows}


def history(db: Db, user_id: str, fact_id: str) -> list[Fact]:
    """All that it replaced, the newest first."""
    condition = f"""f.id IN ({_FAMILY} SELECT id FROM family) AND f.id <> ALL(%(ids)s::uuid[])
        ORDER BY said_at DESC LIMIT {_MOST_HISTORY}"""
    return select(db, user_id, condition, {"ids": [fact_id]})


def replaced_by(db: Db, user_id: str, ids: Sequence[str]) -> list[Fact]:
    """The others that these directly replaced."""
    return select(db, user_id, "replaced_by = ANY(%(ids)s::uuid[]) AND id <> ALL(%(ids)s::uuid[])", {"ids": list(ids)})


def standing_successors(db: Db, fact_id: str) -> list[str]:
    """What replaced it may itself have been replaced."""
    return db.values(
        """WITH RECURSIVE later AS (SELECT id, status, replaced_by FROM facts WHERE id = %(id)s
               UNION SELECT f.id, f.status, f.replaced_by FROM facts f JOIN later ON f.id = later.replaced_by)
           SELECT id FROM later WHERE status = 'active'""",
        id=fact_id,
    )


def with_history(db: Db, user_id: str, ids: Sequence[str]) -> list[Told]:
    """All count from the oldest, since a fact may have been in prompts before it was last reworded."""
    sql = f"""{_FAMILY} SELECT id, text, min(said_at) OVER () AS since,
        ARRAY(SELECT message_id::text FROM fact_sources WHERE fact_id = id) AS sources FROM family"""
    return [Told(**row) for row in db.rows(sql, user_id=user_id, ids=list(ids))]


def told_in(db: Db, message_ids: Sequence[str]) -> list[Told]:
    """Even those that have since been replaced. Each has as its sources only those among the messages."""
    sql = """SELECT id, text, said_at AS since, array_agg(message_id::text) AS sources
             FROM facts JOIN fact_sources ON fact_id = id WHERE message_id = ANY(%(ids)s::uuid[]) GROUP BY id"""
    return [Told(**row) for row in db.rows(sql, ids=list(message_ids))]


def told_only_in(db: Db, user_id: str, message_ids: Sequence[str]) -> list[Told]:
    """Not one that the person also said elsewhere, unless it was put together from several."""
    rows = db.rows(
        """SELECT id, text, said_at AS since, array_agg(message_id::text) AS sources
           FROM facts JOIN fact_sources ON fact_id = id WHERE user_id = %(user_id)s AND NOT entered GROUP BY id
           HAVING bool_and(message_id = ANY(%(ids)s::uuid[]))
               OR (made_by_pass IS NOT NULL AND bool_or(message_id = ANY(%(ids)s::uuid[])))""",
        user_id=user_id,
        ids=list(message_ids),
    )
    return [Told(**row) for row in rows]


def dictated_in(db: Db, user_id: str, message_id: str) -> list[Fact]:
    """Those from this message that are in the person's own words."""
    condition = "origin = 'person' AND f.id IN (SELECT fact_id FROM fact_sources WHERE message_id = %(id)s)"
    return select(db, user_id, condition, {"id": message_id})


def source_ids(db: Db, ids: Sequence[str]) -> list[str]:
    sql = "SELECT DISTINCT message_id FROM fact_sources WHERE fact_id = ANY(%(ids)s::uuid[])"
    return db.values(sql, ids=list(ids))


def sources(db: Db, ids: Sequence[str]) -> dict[str, list[MemorySource]]:
    """For each fact, the latest messages that told it and are still remembered."""
    rows = db.rows(
        f"""SELECT fact_id, (array_agg(to_json(source) ORDER BY created_at DESC))[:{_MOST_SOURCES}] AS sources
            FROM fact_sources, LATERAL (
                SELECT m.id, session_id, title AS session_title, position, role,
                       left(text, {QUOTED_CHARACTERS}) AS text, m.created_at
                FROM remembered_messages m JOIN conversations c ON c.id = session_id WHERE m.id = message_id) source
            WHERE fact_id = ANY(%(ids)s::uuid[]) GROUP BY fact_id""",
        ids=list(ids),
    )
    return {row["fact_id"]: [MemorySource(**source) for source in row["sources"]] for row in rows}


def lock(tx: Db, user_id: str) -> None:
    """Changes to one person's memory take turns, or two could each miss the other's duplicate."""
    tx.run("SELECT pg_advisory_xact_lock(hashtextextended('memory ' || %(user_id)s, 0))", user_id=user_id)


def insert(tx: Db, user_id: str, draft: Draft) -> str:
    fact_id = new_id()
    tx.run(
        """INSERT INTO facts (id, user_id, text, kind, slot, importance, origin, pinned, half_life_days,
                              entered, said_at, touched_at, names_someone)
           VALUES (%(id)s, %(user_id)s, %(text)s, %(kind)s, %(slot)s, %(importance)s, %(origin)s, %(pinned)s,
                   %(half_life)s, %(entered)s, %(said_at)s, %(said_at)s, %(names)s)""",
        id=fact_id,
        user_id=user_id,
        half_life=decay.half_life_days(draft.kind, draft.origin),
        entered=not draft.sources,
        names=_names_someone(draft.text),
        **vars(draft),
    )
    _add_sources(tx, fact_id, draft.sources)
    return fact_id


def restate(tx: Db, fact: Fact, repeat: Draft, text: str, origin: Origin) -> None:
    """It grows stronger, and takes from the repeat whatever it lacked."""
    tx.run(
        f"""UPDATE facts f SET text = %(text)s, origin = %(origin)s, half_life_days = %(half_life)s,
                strength = {decay.reinforced(decay.RETENTION)}, touched_at = greatest(touched_at, %(now)s),
                importance = greatest(importance, %(importance)s), pinned = pinned OR %(pinned)s,
                slot = coalesce(slot, %(slot)s), entered = entered OR %(entered)s,
                names_someone = is_parting OR %(names)s,
                changed_by = (SELECT id FROM facts WHERE id = f.changed_by AND said_at > %(now)s) WHERE id = %(id)s""",
        id=fact.id,
        text=text,
        origin=origin,
        half_life=decay.half_life_days(fact.kind, origin),
        now=repeat.said_at,
        importance=repeat.importance,
        pinned=repeat.pinned,
        slot=repeat.slot,
        entered=not repeat.sources,
        names=_names_someone(text),
    )
    _add_sources(tx, fact.id, repeat.sources)


def update(tx: Db, fact: Fact) -> None:
    tx.run(
        """UPDATE facts SET text = %(text)s, kind = %(kind)s, importance = %(importance)s, pinned = %(pinned)s,
               slot = nullif(%(slot)s, ''), origin = %(origin)s, said_at = %(said_at)s,
               half_life_days = %(half_life)s, entered = entered OR text <> %(text)s,
               is_parting = is_parting AND text = %(text)s, names_someone = is_parting OR %(names)s,
               changed_by = CASE WHEN text = %(text)s THEN changed_by END WHERE id = %(id)s""",
        names=_names_someone(fact.text),
        half_life=decay.half_life_days(fact.kind, fact.origin),
        **fact.model_dump(),
    )


def note_names(tx: Db, facts: Sequence[Fact]) -> None:
    naming = [fact.id for fact in facts if _names_someone(fact.text)]
    tx.run("UPDATE facts SET names_someone = true WHERE id = ANY(%(ids)s::uuid[])", ids=naming)


def set_changed_by(tx: Db, ids: Sequence[str], news_id: str | None) -> None:
    tx.run("UPDATE facts SET changed_by = %(news)s WHERE id = ANY(%(ids)s::uuid[])", ids=list(ids), news=news_id)


def note_parting(tx: Db, fact_id: str) -> None:
    tx.run("UPDATE facts SET is_parting = true, names_someone = true WHERE id = %(id)s", id=fact_id)


def keep_in_profile(tx: Db, fact_id: str) -> None:
    """For news that no reply should be written without."""
    tx.run(
        """UPDATE facts SET kind = 'relationship', importance = greatest(importance, 0.9), half_life_days = 365
           WHERE id = %(id)s AND kind <> 'health'""",
        id=fact_id,
    )


def refresh(tx: Db, fact_id: str) -> None:
    tx.run("UPDATE facts SET strength = 1, touched_at = %(now)s WHERE id = %(id)s", id=fact_id, now=clock.now())


def set_in_conflict(tx: Db, older: Fact, newer: Fact) -> None:
    """Facts conflict by sharing a slot. If neither has one, the older's id serves."""
    sql = "UPDATE facts SET slot = %(slot)s WHERE id IN (%(older)s, %(newer)s)"
    tx.run(sql, slot=older.slot or newer.slot or older.id, older=older.id, newer=newer.id)


def set_retired(tx: Db, user_id: str, ids: Sequence[str], status: FactStatus, successor: str | None) -> None:
    sql = """UPDATE facts SET status = %(status)s, replaced_by = %(successor)s
             WHERE user_id = %(user_id)s AND id = ANY(%(ids)s::uuid[])"""
    tx.run(sql, user_id=user_id, ids=list(ids), status=status, successor=successor)


def set_active(tx: Db, user_id: str, ids: Sequence[str]) -> None:
    sql = """UPDATE facts SET status = 'active', replaced_by = NULL, retired_by_pass = NULL, changed_by = NULL
             WHERE user_id = %(user_id)s AND id = ANY(%(ids)s::uuid[])"""
    tx.run(sql, user_id=user_id, ids=list(ids))


def delete(tx: Db, ids: Sequence[str]) -> dict[str, str | None]:
    """Returns what had replaced each."""
    rows = tx.rows("DELETE FROM facts WHERE id = ANY(%(ids)s::uuid[]) RETURNING id, replaced_by", ids=list(ids))
    return {row["id"]: row["replaced_by"] for row in rows}


def delete_all(tx: Db, user_id: str) -> None:
    tx.run("DELETE FROM facts WHERE user_id = %(user_id)s", user_id=user_id)


def mark_messages_wrong(tx: Db, message_ids: Sequence[str]) -> None:
    sql = "INSERT INTO corrected_messages SELECT unnest(%(ids)s::uuid[]) ON CONFLICT DO NOTHING"
    tx.run(sql, ids=list(message_ids))


def unmark_messages(tx: Db, message_ids: Sequence[str]) -> None:
    tx.run("DELETE FROM corrected_messages WHERE message_id = ANY(%(ids)s::uuid[])", ids=list(message_ids))


def _names_someone(text: str) -> bool:
    change = change_in(text)
    return any(each.name or each.nickname for each in mentions_in(text)) or bool(change and change.kind == "parting")


def _add_sources(tx: Db, fact_id: str, message_ids: Sequence[str]) -> None:
    if message_ids:
        sql = "INSERT INTO fact_sources SELECT %(id)s, unnest(%(ids)s::uuid[]) ON CONFLICT DO NOTHING"
        tx.run(sql, id=fact_id, ids=list(message_ids))


def has_any(db: Db, user_id: str) -> bool:
    return bool(db.value("SELECT true FROM facts WHERE user_id = %(id)s LIMIT 1", id=user_id))
