"""What the person asks of memory in a conversation, carried out with no model."""

from banyan.features.history.store import messages
from banyan.features.memory.facts import attributes, corrections
from banyan.features.memory.facts import service as facts
from banyan.features.memory.forgetting import service as forgetting
from banyan.features.memory.forgetting import topics
from banyan.features.memory.models import NewFact
from banyan.features.memory.recall import context as recall
from banyan.features.memory.requests import Request, read_request
from banyan.features.memory.store import facts as fact_store
from banyan.features.memory.store.recall import KNOWN
from banyan.features.memory.subjects import service as subjects
from banyan.features.memory.tools import FORGET, Statement
from banyan.features.tools import confirming, executor
from banyan.kernel.text import Phrase
from banyan.kernel.tool import Caller
from banyan.kernel.turn import Turn
from banyan.language import overlap

# "Forget the diet" is a manner of speaking, unless it has this share of a known fact's words.
_NAMES_A_FACT = 0.5

_REMEMBERED = Phrase("记住了：{text}", "I'll remember: {text}")
_CONFLICT = Phrase(
    "记住了：{text}。你之前还说过“{other}”，两条我都留着，可以在记忆页面选一条。",
    "I'll remember: {text}. You also told me \"{other}\". I've kept both; you can choose on the Memory page.",
)
_PAUSED = Phrase(
    "记忆已暂停，这条我没有记。可以在记忆页面重新打开。",
    "Memory is paused, so I haven't kept that. You can turn it on again on the Memory page.",
)
_FORGOT = Phrase("已经忘掉了，以后不会再想起。", "Forgotten. I won't recall it again.")
_ON_THE_PAGE = Phrase(
    "在这里我不能删除记忆，请到记忆页面操作。", "I can't forget that from here. Please do it on the Memory page."
)
_CORRECTED = Phrase(
    "抱歉，我已经把“{text}”标记为记错了。正确的是什么？", 'Sorry. I\'ve marked "{text}" as wrong. What is right?'
)


def command(turn: Turn) -> str | None:
    request = read_request(turn.text, turn.character.name) if turn.private else None
    if not request:
        return None
    match request.action:
        case "remember":
            return _remember(turn, request.text)
        case "deny" | "correct":
            return _mark_wrong(turn, request)
        case "forget_all":
            return turn.character.word("problem", topics.TOO_MUCH)
        case "forget_last":
            return _forget_last(turn)
        case "forget" | "forget_if_known":
            return _ask_to_forget(turn, request)


def _mark_wrong(turn: Turn, request: Request) -> str | None:
    marked = corrections.mark_last_used(turn)
    if not marked or request.action == "correct":
        return None  # a correction that says more goes on to the model, and its new value to the next batch
    return turn.character.word("ask", _CORRECTED, text=" / ".join(marked))


def _remember(turn: Turn, text: str) -> str:
    if not recall.may_use_memory(turn):
        return turn.character.word("problem", _PAUSED)
    # When the message is answered again, its fact may have been edited or replaced, and must stay so.
    kept = fact_store.dictated_in(turn.host.db, turn.person.id, turn.message_id)
    fact = kept[0] if kept else facts.remember(turn.host, turn.person, NewFact(text=text), [turn.message_id])
    recall.note_use(turn, "fact", [fact.id])
    if fact.conflicts:
        return turn.character.word("done", _CONFLICT, text=fact.text, other=fact.conflicts[0].text)
    return turn.character.word("done", _REMEMBERED, text=fact.text)


def _forget_last(turn: Turn) -> str:
    """The message just before, forgotten already or not, so that answering again reaches no further back."""
    last = messages.latest(turn.host.db, turn.session_id, "user", before=turn.position)
    if not last:
        return turn.character.word("problem", topics.NOTHING)
    forgetting.forget(turn.host, turn.person, [], [last.id])
    _hide_request(turn)
    return turn.character.word("done", _FORGOT)


def _ask_to_forget(turn: Turn, request: Request) -> str | None:
    """It cannot be undone, and "forget about my work" may only change the subject, so the person is asked."""
    if not overlap.words(request.text):
        return None  # "forget it"
    if request.action == "forget_if_known" and not _is_known(turn, request.text):
        return None
    outcome = executor.call(Caller.of(turn), FORGET, Statement(text=request.text))
    if outcome.confirmation:
        return confirming.ask(turn, [outcome])
    code = outcome.error and outcome.error.code
    if code == "not_found":
        _hide_request(turn)
    summary = _ON_THE_PAGE.say(turn.character.language) if code == "not_granted" else outcome.summary
    return confirming.word(turn, outcome.state, summary or "")


def _is_known(turn: Turn, text: str) -> bool:
    """It is somebody's name, or what a fact gives the value of, or much of a fact."""
    if subjects.Circle(turn.loaded.get(KNOWN).namings).called(text):
        return True
    return any(
        overlap.share(fact.text, text) >= _NAMES_A_FACT or attributes.is_value_of(fact.text, text)
        for fact in topics.facts_about(turn.host, turn.person, text)
    )


def _hide_request(turn: Turn) -> None:
    """It may itself name what was to be forgotten."""
    with turn.host.db.transaction() as tx:
        fact_store.lock(tx, turn.person.id)
        forgetting.hide(turn.host, tx, turn.person, [turn.message_id])
