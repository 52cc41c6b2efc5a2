"""Questions that found no answer, grouped by meaning and queued for an owner."""

from banyan.features.accounts.store import people
from banyan.features.history.store import messages
from banyan.features.knowledge import documents, topics
from banyan.features.knowledge.events import QuestionAnswered
from banyan.features.knowledge.models import KnowledgeDocument, QuestionAnswer
from banyan.features.knowledge.retrieval import IN_PROMPT, META, PLAUSIBLE, bases_of, search
from banyan.features.knowledge.store import questions as question_store
from banyan.kernel.errors import found
from banyan.kernel.events import publish
from banyan.kernel.host import Host
from banyan.kernel.person import Person
from banyan.kernel.turn import FinishedTurn, Turn
from banyan.language import overlap
from banyan.language.asking import admits_not_knowing, asks_for_a_fact

_DRAWN_FROM = 0.7
"""The share of what a reply adds to its question that a passage must hold."""


def consider(turn: Turn) -> None:
    """What a member asks at home stays theirs: only a character that was given a base passes questions on."""
    searched = turn.meta.get(META)
    if searched is None or turn.assessment.risk.level != "low" or not asks_for_a_fact(turn.text):
        return
    if "trial" in turn.message_meta:
        return
    base = bases_of(turn)[0]
    at_home = turn.private and (base.is_default or turn.person.is_minor)
    if not at_home or turn.person.role == "owner":
        searched["queue"] = {"base_id": base.id, "private_to": turn.person.id if at_home else None}


def may_be_open(turn: Turn) -> bool:
    return "queue" in turn.meta.get(META, ())


def leave_open(turn: Turn) -> None:
    """The model has passed the message on, so whatever it was shown did not answer it."""
    if may_be_open(turn):
        turn.meta[META]["passed_on"] = True


def queue_if_unanswered(host: Host, turn: FinishedTurn) -> None:
    reply, asked = messages.get(host.db, turn.reply_id), messages.get(host.db, turn.message_id)
    if reply is None or asked is None or reply.status != "complete":
        return
    searched = reply.meta[META]
    had_material = (
        searched["sources"]
        or reply.meta.get("tools")
        or _is_from_a_passage(host, searched["queue"]["base_id"], asked.text, reply.text)
    )
    if not had_material or "passed_on" in searched or admits_not_knowing(reply.text):
        queue(host, found(people.get(host.db, turn.user_id), "person"), asked.id, asked.text, **searched["queue"])


def _is_from_a_passage(host: Host, base_id: str, question: str, reply: str) -> bool:
    """Asked in other words, the right passage is only a plausible match, yet the model may have answered from it."""
    told = set(overlap.words(reply)) - set(overlap.words(question))
    passages = search(host, [base_id], question, IN_PROMPT, at_least=PLAUSIBLE) if len(told) > 1 else []
    return any(len(told.intersection(overlap.words(each.text))) >= _DRAWN_FROM * len(told) for each in passages)


def queue(host: Host, payer: Person, message_id: str, text: str, base_id: str, private_to: str | None) -> None:
    meaning = topics.meaning_of(host, text)
    topic = topics.repeated(host, payer, text, meaning, question_store.topics(host.db, base_id, private_to))
    question_store.add(host.db, message_id, base_id, private_to, topic.id if topic else None, meaning)


def answer(host: Host, owner: Person, question_id: str, given: QuestionAnswer) -> KnowledgeDocument:
    with host.db.transaction() as tx:
        taken = question_store.take(tx, owner, question_id, given.leave_open)
        if given.tell:
            asked_in = {each.room_id: each.text for each in taken if each.room_id}
            publish(host, tx, QuestionAnswered(owner.household_id, asked_in, given.text))
        return documents.add_note(host, tx, owner, taken[0].base_id, given.question or taken[0].text, given.text)
