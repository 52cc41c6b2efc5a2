from typing import Annotated, Literal

from fastapi import APIRouter, Form, Query, Response, UploadFile
from pydantic import BaseModel

from banyan.features.accounts.auth import Me
from banyan.features.files import service as files
from banyan.features.files.uploads import uploaded
from banyan.features.history.store.forgetting import set_paused
from banyan.features.memory import overview
from banyan.features.memory.facts import changes as life_changes
from banyan.features.memory.facts import corrections
from banyan.features.memory.facts import service as facts
from banyan.features.memory.forgetting import service as forgetting
from banyan.features.memory.learning import failed_batches, replacing, tidying
from banyan.features.memory.models import (
    Episode,
    Fact,
    FactChange,
    FactDetail,
    FactKind,
    ItemKind,
    MemoryGraph,
    MemoryImport,
    MemoryPass,
    MemoryStatistics,
    MemoryStatus,
    MemoryUsed,
    NewFact,
    Recalled,
    Shelf,
    SubjectDetail,
    SubjectSummary,
)
from banyan.features.memory.recall import context as recall
from banyan.features.memory.store import episodes, passes
from banyan.features.memory.store import facts as fact_store
from banyan.features.memory.store import imports as import_store
from banyan.features.memory.subjects import service as subjects
from banyan.features.memory.transfer import export, imports
from banyan.kernel.ids import Id
from banyan.kernel.web import CurrentHost, Page, Paging, attachment, time_cursor

router = APIRouter(prefix="/memory", tags=["memory"])


class MemorySwitch(BaseModel):
    paused: bool


@router.post("", status_code=201)
def add_fact(host: CurrentHost, me: Me, new: NewFact) -> Fact:
    """One that says the same as a known fact is merged into it, and that one is returned."""
    fact = facts.remember(host, me, new)
    if life_changes.change_in(fact.text) or life_changes.says_it_stopped(fact.text):
        replacing.schedule(host, host.db, me.id, fact.id)
    return fact


@router.get("")
def list_facts(
    host: CurrentHost, me: Me, paging: Paging, shelf: Shelf = "active", kind: FactKind | None = None
) -> Page[Fact]:
    return paging.page(
        fact_store.listing(host.db, me.id, shelf, kind, paging.cursor, paging.probe), lambda fact: fact.id
    )


@router.delete("", status_code=204)
def forget_everything(host: CurrentHost, me: Me) -> None:
    forgetting.forget_everything(host, me)


@router.get("/search")
def search_memory(
    host: CurrentHost,
    me: Me,
    q: Annotated[str, Query(max_length=2000)],
    kind: Annotated[ItemKind | Literal[""], Query()] = "",
    limit: Annotated[int, Query(ge=1, le=500)] = 20,
) -> Page[Recalled]:
    return Page(items=recall.search(host, me, q, kind or None, limit))


@router.get("/subjects")
def list_subjects(host: CurrentHost, me: Me) -> Page[SubjectSummary]:
    """The people, pets and things that facts are about."""
    return Page(items=subjects.listing(host.db, me.id))


@router.get("/subject")
def get_subject(host: CurrentHost, me: Me, name: Annotated[str, Query(max_length=100)]) -> SubjectDetail:
    return subjects.detail(host.db, me.id, name)


@router.get("/status")
def memory_status(host: CurrentHost, me: Me) -> MemoryStatus:
    return overview.status(host, me.id)


@router.put("/switch", status_code=204)
def switch_memory(host: CurrentHost, me: Me, switch: MemorySwitch) -> None:
    """While it is paused nothing is recalled, and what is said is never remembered. What is known is kept."""
    set_paused(host.db, me.id, switch.paused)


@router.get("/statistics")
def memory_statistics(host: CurrentHost, me: Me) -> MemoryStatistics:
    return overview.statistics(host, me.id)


@router.get("/graph")
def memory_graph(host: CurrentHost, me: Me) -> MemoryGraph:
    return overview.graph(host.db, me.id)


@router.get("/episodes")
def list_episodes(host: CurrentHost, me: Me, paging: Paging) -> Page[Episode]:
    listed = episodes.listing(host.db, me.id, paging.cursor, paging.probe)
    return paging.page(listed, lambda episode: time_cursor(episode.at, episode.id))


@router.get("/used/{message_id}")
def memories_used(host: CurrentHost, me: Me, message_id: Id) -> Page[MemoryUsed]:
    return Page(items=overview.used_for(host.db, me.id, message_id))


@router.post("/set-aside/{batch_id}/retry", status_code=202)
def retry_batch(host: CurrentHost, me: Me, batch_id: Id) -> None:
    failed_batches.retry(host, me.id, batch_id)


@router.get("/passes")
def list_passes(host: CurrentHost, me: Me, paging: Paging) -> Page[MemoryPass]:
    return paging.page(passes.listing(host.db, me.id, paging.cursor, paging.probe), lambda done: done.id)


@router.post("/passes", status_code=202)
def start_pass(host: CurrentHost, me: Me) -> None:
    tidying.start(host, me.id)


@router.post("/passes/{pass_id}/undo", status_code=204)
def undo_pass(host: CurrentHost, me: Me, pass_id: Id) -> None:
    tidying.undo(host, me, pass_id)


@router.get("/export", response_class=Response)
def export_memory(host: CurrentHost, me: Me) -> Response:
    return attachment(host, me, export.export(host, me), "banyan-memory.jsonl", "application/jsonl")


@router.post("/imports", status_code=202)
def import_history(
    host: CurrentHost,
    me: Me,
    file: UploadFile | None = None,
    file_id: Annotated[Id | None, Form(description="In place of `file`: a stored one, of up to 200 MB")] = None,
    learn: Annotated[bool, Form(description="Also draw facts and episodes from it, which costs model calls")] = False,
) -> MemoryImport:
    """ChatGPT's or Claude's conversations.json or its archive, a SillyTavern chat, or an export from here."""
    stored = file_id or files.save(host, me.id, uploaded(host, me, file), temporary=True).id
    return imports.start(host, me.id, stored, learn)


@router.get("/imports")
def list_imports(host: CurrentHost, me: Me, paging: Paging) -> Page[MemoryImport]:
    return paging.page(import_store.listing(host.db, me.id, paging.cursor, paging.probe), lambda item: item.id)


@router.get("/imports/{import_id}")
def get_import(host: CurrentHost, me: Me, import_id: Id) -> MemoryImport:
    return import_store.get(host.db, me.id, import_id)


@router.get("/{memory_id}")
def get_fact(host: CurrentHost, me: Me, memory_id: Id) -> FactDetail:
    return overview.detail(host.db, me.id, memory_id)


@router.patch("/{memory_id}")
def change_fact(host: CurrentHost, me: Me, memory_id: Id, changes: FactChange) -> Fact:
    return corrections.edit(host, me, memory_id, changes)


@router.post("/{memory_id}/wrong")
def mark_fact_wrong(host: CurrentHost, me: Me, memory_id: Id) -> Fact:
    return corrections.mark_wrong(host, me, memory_id)


@router.post("/{memory_id}/confirm")
def confirm_fact(host: CurrentHost, me: Me, memory_id: Id) -> Fact:
    """Makes this the value that stands, whether it was in conflict, replaced, marked wrong or frozen."""
    return corrections.confirm(host, me, memory_id)


@router.delete("/{memory_id}", status_code=204)
def forget_one(host: CurrentHost, me: Me, memory_id: Id) -> None:
    """A fact, an episode or a message, with all that was derived from it."""
    forgetting.forget_item(host, me, memory_id)
