"""Removing something together with all that was made from it."""

from collections import defaultdict
from collections.abc import Sequence

from banyan.features.accounts import people
from banyan.features.history import sessions
from banyan.features.memory import digest, facts, scopes, wording
from banyan.features.search import index
from banyan.features.traces.store import forget_prompts
from banyan.kernel import clock
from banyan.kernel.db import Db
from banyan.kernel.errors import found
from banyan.kernel.events import Event, publish
from banyan.kernel.host import Host
from banyan.kernel.person import Person
from banyan.kernel.terms import all_terms_query

FORGOTTEN = "memory.forgotten"
"""cause: forgotten, corrected or messages (they are being deleted). What was built from memory is out of date."""

_END = 2**31 - 1
# Of a message `m`: it is a reply that was given one of `ids` by recall.
_RECALLED = """EXISTS (SELECT FROM jsonb_each(m.meta -> 'memory') used
    WHERE used.key <> 'profile' AND used.value ?| %(ids)s::text[])"""


def forget_item(host: Host, person: Person, item_id: str) -> None:
    """A fact, an episode or a message. A message stays in its conversation, but is never recalled again."""
    with host.db.transaction() as tx:
        facts.lock(tx, person.id)
        rows = tx.rows(
            """SELECT m.id FROM messages m JOIN episodes e ON e.session_id = m.session_id
               WHERE e.id = %(id)s AND e.user_id = %(user_id)s AND position BETWEEN first_position AND last_position
               UNION SELECT id FROM messages WHERE id = %(id)s AND user_id = %(user_id)s""",
            id=item_id,
            user_id=person.id,
        )
        fact_ids = [fact.id for fact in facts.by_ids(tx, person.id, [item_id])]
        found(rows or fact_ids, "memory")
        forget(host, tx, person, fact_ids, [row["id"] for row in rows])


def forget(host: Host, tx: Db, person: Person, fact_ids: Sequence[str], message_ids: Sequence[str]) -> None:
    """Facts go with their history and the messages that told or repeated them; messages, with the facts they told."""
    rows = tx.rows(
        """WITH RECURSIVE family AS (
               SELECT id, text FROM facts WHERE user_id = %(user_id)s AND id = ANY(%(ids)s::uuid[])
               UNION SELECT f.id, f.text FROM facts f JOIN family ON f.replaced_by = family.id)
           SELECT id, text, ARRAY(SELECT message_id::text FROM fact_sources WHERE fact_id = id) AS sources
           FROM family""",
        user_id=person.id,
        ids=list(fact_ids),
    )
    ids = [row["id"] for row in rows]
    told = [*message_ids, *(source for row in rows for source in row["sources"])]
    echoes = tx.rows(
        f"""SELECT id FROM messages m WHERE user_id = %(user_id)s AND meta ? 'memory' AND {_RECALLED}
            UNION SELECT id FROM messages WHERE user_id = %(user_id)s AND terms @@ ANY(%(queries)s::tsquery[])""",
        user_id=person.id,
        ids=ids + told,
        queries=[all_terms_query(row["text"]) for row in rows if len(wording.units(row["text"])) > 1],
    )
    _delete_facts(host, tx, person, ids)
    _delete_facts_told_only_in(host, tx, person, message_ids)
    hide(host, tx, person, told + [row["id"] for row in echoes])
    _announce(host, tx, person)


def hide(host: Host, tx: Db, person: Person, message_ids: Sequence[str]) -> None:
    rows = tx.rows(
        """WITH named AS (SELECT id, session_id, position FROM messages WHERE id = ANY(%(ids)s::uuid[])),
           marked AS (INSERT INTO forgotten_messages SELECT * FROM named ON CONFLICT DO NOTHING)
           SELECT m.id, m.session_id, m.position, private FROM named JOIN sessions s ON s.id = named.session_id
           JOIN messages m ON m.session_id = s.id AND m.position IN (named.position, named.position + 1)
           WHERE m.id = named.id OR m.role = 'assistant'""",
        ids=list(message_ids),
    )
    by_session = defaultdict(list)
    for row in rows:
        by_session[row["session_id"], row["private"]].append(row)
    for (session_id, private), hidden in by_session.items():
        positions = [row["position"] for row in hidden]
        _outdate(host, tx, person, session_id, positions)
        collection = scopes.of_session(person.id, session_id, private)
        index.remove(tx, collection, ids=[row["id"] for row in hidden], jobs_on=host)
        if tx.value("SELECT summary_through FROM sessions WHERE id = %(id)s", id=session_id) >= min(positions):
            sessions.set_summary(tx, session_id, "", 0)


def forget_everything(host: Host, person: Person) -> None:
    """The conversations themselves stay, and nothing in them is recalled again."""
    with host.db.transaction() as tx:
        facts.lock(tx, person.id)
        for table in ("facts", "episodes", "memory_passes"):
            tx.run(f"DELETE FROM {table} WHERE user_id = %(user_id)s", user_id=person.id)
        rows = tx.rows(
            """WITH own AS (SELECT id, summary_through FROM sessions WHERE user_id = %(user_id)s AND private),
               marked AS (INSERT INTO forgotten_messages SELECT id, session_id, position FROM messages
                          WHERE session_id IN (SELECT id FROM own) ON CONFLICT DO NOTHING),
               cleared AS (DELETE FROM memory_set_aside WHERE session_id IN (SELECT id FROM own))
               UPDATE memory_progress SET archived = 0, revision = revision + 1 FROM own WHERE session_id = own.id
               RETURNING own.*""",
            user_id=person.id,
        )
        for row in rows:
            digest.schedule(host, tx, person.id, row["id"])
            if row["summary_through"]:
                sessions.set_summary(tx, row["id"], "", 0)
        index.drop(tx, *scopes.collections(person.id))
        _announce(host, tx, person)


def pause(db: Db, user_id: str, paused: bool) -> None:
    begin = "INSERT INTO memory_pauses (user_id, began) VALUES (%(id)s, %(now)s) ON CONFLICT DO NOTHING"
    end = "UPDATE memory_pauses SET ended = %(now)s WHERE user_id = %(id)s AND ended IS NULL"
    db.run(begin if paused else end, id=user_id, now=clock.now())


def on_messages_deleting(host: Host, tx: Db, event: Event) -> None:
    person = found(people.get(tx, event.user_id or ""), "person")
    first, last = event.data["first_position"], event.data["last_position"] or _END
    facts.lock(tx, person.id)
    rows = tx.rows(
        """SELECT s.id, private, array_agg(m.id::text) AS ids, array_agg(position) AS positions,
                  bool_or(role = 'user') AS own_words
           FROM sessions s JOIN messages m ON m.session_id = s.id
           WHERE s.id = ANY(%(ids)s::uuid[]) AND position BETWEEN %(first)s AND %(last)s GROUP BY s.id""",
        ids=event.data["session_ids"],
        first=first,
        last=last,
    )
    for row in rows:
        _outdate(host, tx, person, row["id"], row["positions"])
        # A position can be used again, by a regenerated reply.
        tx.run(
            "UPDATE memory_progress SET indexed = least(indexed, %(kept)s) WHERE session_id = %(id)s",
            id=row["id"],
            kept=min(row["positions"]) - 1,
        )
        if not row["private"] and (first, last) == (0, _END):
            index.drop(tx, row["id"])
        elif not row["private"]:
            index.remove(tx, row["id"], ids=row["ids"], jobs_on=host)
    ids = [message_id for row in rows if row["private"] for message_id in row["ids"]]
    index.remove(tx, scopes.collection(person.id, "message"), ids=ids, jobs_on=host)
    if any(row["own_words"] for row in rows):
        _delete_facts_told_only_in(host, tx, person, ids)
        _announce(host, tx, person, "messages")


def _outdate(host: Host, tx: Db, person: Person, session_id: str, positions: Sequence[int]) -> None:
    """Empties the episodes that cover these messages, and has them and the archive written again."""
    was_archived = tx.value(
        """UPDATE memory_progress p SET revision = p.revision + 1, archived = least(p.archived, %(first)s - 1)
           FROM memory_progress old WHERE p.session_id = %(id)s AND old.session_id = %(id)s
           RETURNING old.archived >= %(first)s""",
        id=session_id,
        first=min(positions),
    )
    rows = tx.rows(
        """UPDATE episodes SET text = '' WHERE session_id = %(id)s AND EXISTS (
               SELECT FROM unnest(%(positions)s::int[]) p WHERE p BETWEEN first_position AND last_position)
           RETURNING id""",
        id=session_id,
        positions=list(positions),
    )
    if rows:
        index.remove(tx, scopes.collection(person.id, "episode"), ids=[row["id"] for row in rows])
    if rows or was_archived:
        digest.schedule(host, tx, person.id, session_id)


def _delete_facts_told_only_in(host: Host, tx: Db, person: Person, message_ids: Sequence[str]) -> None:
    """A fact that the person also said elsewhere stays. One that was put together from several does not."""
    rows = tx.rows(
        """SELECT f.id FROM facts f JOIN fact_sources s ON s.fact_id = f.id
           WHERE f.user_id = %(user_id)s AND NOT entered GROUP BY f.id
           HAVING bool_and(message_id = ANY(%(ids)s::uuid[]))
               OR (f.made_by_pass IS NOT NULL AND bool_or(message_id = ANY(%(ids)s::uuid[])))""",
        user_id=person.id,
        ids=list(message_ids),
    )
    _delete_facts(host, tx, person, [row["id"] for row in rows])


def _delete_facts(host: Host, tx: Db, person: Person, ids: Sequence[str]) -> None:
    """What they had replaced stands again, unless it goes too."""
    if not ids:
        return
    earlier = facts.select(
        tx, person.id, "replaced_by = ANY(%(ids)s::uuid[]) AND id <> ALL(%(ids)s::uuid[])", ids=list(ids)
    )
    gone = tx.rows("DELETE FROM facts WHERE id = ANY(%(ids)s::uuid[]) RETURNING id, replaced_by", ids=list(ids))
    index.remove(tx, scopes.collection(person.id, "fact"), ids=ids)
    successors = {row["id"]: row["replaced_by"] for row in gone}
    for fact in earlier:
        successor = fact.replaced_by
        while successor in successors:
            successor = successors[successor]
        if successor:
            facts.retire(tx, person.id, [fact.id], fact.status, successor)
        else:
            facts.reinstate(host, tx, person, [fact.id])


def _announce(host: Host, tx: Db, person: Person, cause: str = "forgotten") -> None:
    # Any prompt may have held it, through recall, the profile or a tool.
    forget_prompts(tx, person.id)
    publish(host, tx, Event(FORGOTTEN, person.household_id, person.id, {"cause": cause}))
