"""What the person asks of memory in a conversation, carried out with no model."""

from collections.abc import Sequence

from banyan.features.history.window import REMEMBERED
from banyan.features.memory import corrections, facts, forgetting, recall, scopes, wording
from banyan.features.memory.models import Fact, NewFact
from banyan.features.memory.requests import Request, read_request
from banyan.features.search.finder import find
from banyan.kernel.host import Host
from banyan.kernel.person import Person
from banyan.kernel.terms import all_terms_query
from banyan.kernel.text import Phrase
from banyan.kernel.turn import Turn

# More than this is probably not what was meant, and forgetting cannot be undone.
_MOST_FACTS, _MOST_MESSAGES = 5, 30

_REMEMBERED = Phrase("记住了：{text}", "I'll remember: {text}")
_CONFLICT = Phrase(
    "记住了：{text}。你之前还说过“{other}”，两条我都留着，可以在记忆页面选一条。",
    "I'll remember: {text}. You also told me \"{other}\". I've kept both; you can choose on the Memory page.",
)
_PAUSED = Phrase(
    "记忆已暂停，这条我没有记。可以在记忆页面重新打开。",
    "Memory is paused, so I haven't kept that. You can turn it on again on the Memory page.",
)
_FORGOT_FACTS = Phrase("已经忘掉：{text}", "I've forgotten: {text}")
_FORGOT = Phrase("已经忘掉了，以后不会再想起。", "Forgotten. I won't recall it again.")
_NOTHING = Phrase(
    "我没找到这条记忆，所以什么也没删。可以在记忆页面搜一下。",
    "I found no such memory, so I removed nothing. You can search on the Memory page.",
)
_TOO_MUCH = Phrase(
    "这涉及很多记忆，而且删了就找不回来，所以我还没动。请到记忆页面确认。",
    "That covers a lot and cannot be undone, so I haven't removed anything yet. Please do it on the Memory page.",
)
_CORRECTED = Phrase(
    "抱歉，我已经把“{text}”标记为记错了。正确的是什么？", 'Sorry. I\'ve marked "{text}" as wrong. What is right?'
)


def command(turn: Turn) -> str | None:
    request = read_request(turn.text, turn.character.name) if turn.private else None
    if not request:
        return None
    if request.action == "remember" and not recall.may_use_memory(turn):
        return turn.character.word("problem", _PAUSED)
    if request.action == "remember":
        return _remember(turn, request.text)
    if request.action in ("deny", "correct"):
        marked = corrections.mark_last_used(turn)
        # A correction that says more goes on to the model, and its new value to the next batch.
        return (
            turn.character.word("ask", _CORRECTED, text=_listed(marked))
            if marked and request.action == "deny"
            else None
        )
    return turn.character.word("problem", _TOO_MUCH) if request.action == "forget_all" else _forget(turn, request)


def facts_about(host: Host, person: Person, text: str) -> list[Fact]:
    """Those with nearly all its words, or failing that the one that is very close in meaning."""
    hits = find(host, [scopes.collection(person.id, "fact")], text, _MOST_FACTS + 1, relevant_only=True)
    named = [hit for hit in hits if wording.share_in(text, hit.text) >= 0.75]
    return facts.by_ids(host.db, person.id, [hit.id for hit in named or [h for h in hits[:1] if h.score >= 0.8]])


def _remember(turn: Turn, text: str) -> str:
    fact = facts.remember(turn.host, turn.person, NewFact(text=text), [turn.message_id])
    recall.note_use(turn, "fact", [fact.id])
    if fact.conflicts:
        return turn.character.word("done", _CONFLICT, text=fact.text, other=fact.conflicts[0].text)
    return turn.character.word("done", _REMEMBERED, text=fact.text)


def _forget(turn: Turn, request: Request) -> str | None:
    if request.action != "forget_last" and not wording.units(request.text):
        return None  # "forget it"
    known = facts_about(turn.host, turn.person, request.text)
    if request.action == "forget_if_known" and not any(
        wording.share_in(fact.text, request.text) >= 0.5 for fact in known
    ):
        return None  # "forget the diet" is a manner of speaking
    messages = _messages_meant(turn, request)
    if len(known) > _MOST_FACTS or len(messages) > _MOST_MESSAGES:
        return turn.character.word("problem", _TOO_MUCH)
    with turn.host.db.transaction() as tx:
        facts.lock(tx, turn.person.id)
        # The request itself names what is to be forgotten.
        forgetting.hide(turn.host, tx, turn.person, [turn.message_id])
        if not known and not messages:
            return turn.character.word("problem", _NOTHING)
        forgetting.forget(turn.host, tx, turn.person, [fact.id for fact in known], messages)
    return turn.character.word("done", _FORGOT_FACTS if known else _FORGOT, text=_listed([fact.text for fact in known]))


def _messages_meant(turn: Turn, request: Request) -> list[str]:
    last = request.action == "forget_last"
    rows = turn.host.db.rows(
        f"""SELECT m.id FROM messages m JOIN sessions s ON s.id = m.session_id
            WHERE m.user_id = %(user_id)s AND private AND role = 'user' AND m.id <> %(own)s AND {REMEMBERED}
              AND {"s.id = %(session_id)s AND position < %(position)s" if last else "terms @@ %(terms)s::tsquery"}
            ORDER BY position DESC LIMIT %(limit)s""",
        user_id=turn.person.id,
        own=turn.message_id,
        session_id=turn.session_id,
        position=turn.position,
        terms=all_terms_query(request.text),
        limit=1 if last else _MOST_MESSAGES + 1,
    )
    return [row["id"] for row in rows]


def _listed(texts: Sequence[str]) -> str:
    return " / ".join(texts)
