"""Which bases a character reads, and the passages that enter its turn."""

from collections.abc import Sequence

from banyan.features.history import sources
from banyan.features.knowledge.models import FoundPassage
from banyan.features.knowledge.store import documents as document_store
from banyan.features.knowledge.store.bases import SEARCHABLE, SearchableBase
from banyan.features.search import finder
from banyan.kernel.guide import NOT_IN_THE_DOCUMENTS
from banyan.kernel.host import Host
from banyan.kernel.preload import Loaded
from banyan.kernel.tool import Caller, is_own_chat
from banyan.kernel.turn import Turn
from banyan.language.asking import asks_for_a_fact
from banyan.llm.routing import is_answered_by_a_small_model

META = "knowledge"
"""Its key in a reply's meta, and the name of its part of the prompt."""
IN_PROMPT, IN_A_SMALL_PROMPT = 4, 2
_FEWEST_RANKED = 10
PLAUSIBLE = 0.25
"""When a fact is sought, missing its passage costs more than showing a stray one."""

CITING = (
    "Passages from documents may come with a message. When you use one, name its document, and its "
    "page if it has one. If you are asked something that they should cover and they do not, say that you do not know."
)


def readable(loaded: Loaded, persona_id: str | None, at_home: bool) -> list[SearchableBase]:
    return [base for base in loaded.get(SEARCHABLE) if persona_id in base.persona_ids or (base.is_default and at_home)]


def bases_of(turn: Turn) -> list[SearchableBase]:
    return readable(turn.loaded, turn.character.id, is_own_chat(turn))


def search(
    host: Host, base_ids: Sequence[str], text: str, limit: int, *, turn: Turn | None = None, at_least: float = 0
) -> list[FoundPassage]:
    """Passages that are surely relevant, and others that score `at_least`."""
    ranked = finder.find(host, base_ids, text, max(limit, _FEWEST_RANKED), turn=turn)
    hits = [hit for hit in ranked if hit.relevant or hit.score >= at_least][:limit]
    if not hits:
        return []
    documents = document_store.citations(host.db, [hit.source for hit in hits])
    return [
        FoundPassage(
            text=hit.text,
            document_id=hit.source,
            document=documents[hit.source].name,
            read_on=documents[hit.source].read_on,
            heading=hit.heading,
            page=hit.position or None,
            score=hit.score,
            relevant=hit.relevant,
        )
        for hit in hits
        if hit.source in documents
    ]


def note_sources(turn: Turn, passages: Sequence[FoundPassage]) -> None:
    """The surely relevant ones are stored with the reply and shown under it, whether or not the model names them."""
    sources.note(turn, (passage.document_id for passage in passages))
    shown = turn.meta.setdefault(META, {"sources": []})["sources"]
    for passage in passages:
        source = passage.model_dump(include={"document_id", "document", "page"})
        if passage.relevant and source not in shown:
            shown.append(source)


def mark_as_read(caller: Caller, passages: Sequence[FoundPassage]) -> None:
    """A customer can already say anything to the model, so the shop's own documents need not hold their order."""
    caller.marks.outside_text |= bool(passages) and caller.private


def passages_for(turn: Turn) -> str | None:
    searchable = bases_of(turn)
    # A character that was given a base is there to answer from it, however the customer puts things.
    seeking = asks_for_a_fact(turn.text) or any(turn.character.id in base.persona_ids for base in searchable)
    base_ids = [base.id for base in searchable]
    limit = IN_A_SMALL_PROMPT if is_answered_by_a_small_model(turn) else IN_PROMPT
    passages = search(turn.host, base_ids, turn.text, limit, turn=turn, at_least=PLAUSIBLE if seeking else 1)
    if META in turn.skipped:
        return None  # the turn has gone on without them, so they are not its sources
    note_sources(turn, passages)
    mark_as_read(Caller.of(turn), passages)
    if not passages and limit == IN_A_SMALL_PROMPT and Caller.of(turn).by_a_customer and asks_for_a_fact(turn.text):
        # With no notes at all, it makes the shop's answer up.
        return NOT_IN_THE_DOCUMENTS.say(Caller.of(turn).language)
    return "\n\n".join(f"[{_citation(passage)}]\n{passage.text}" for passage in passages) or None


def _citation(passage: FoundPassage) -> str:
    page = f"page {passage.page}" if passage.page else ""
    read_on = f"as read on {passage.read_on}" if passage.read_on else ""
    return ", ".join(filter(None, (passage.document, page, passage.heading, read_on)))
