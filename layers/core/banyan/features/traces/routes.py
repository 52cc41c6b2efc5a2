from datetime import datetime
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from banyan.features.accounts.auth import Me
from banyan.features.traces import store
from banyan.kernel.errors import found
from banyan.kernel.ids import Id
from banyan.kernel.tracing import Span
from banyan.kernel.web import CurrentHost, Page, Paging

router = APIRouter(prefix="/traces", tags=["traces"])


class ModelCall(BaseModel):
    model: str
    purpose: str
    outcome: str = Field(description="ok, cancelled, or an error's code")
    error: str | None
    start_ms: float
    first_token_ms: float | None
    end_ms: float
    prompt_tokens: int
    completion_tokens: int
    cost: float
    request: dict[str, Any] | None = Field(default=None, description="Exactly what was sent, unless it was forgotten")


class TraceFigures(BaseModel):
    id: str
    session_id: str
    status: str
    ttft_ms: float | None
    total_ms: float | None
    tokens: int
    cost: float
    created_at: datetime


class TraceSummary(TraceFigures):
    message: str


class TraceDetail(TraceFigures):
    spans: list[Span]
    calls: list[ModelCall]


@router.get("")
def list_traces(host: CurrentHost, me: Me, paging: Paging) -> Page[TraceSummary]:
    traces = [TraceSummary(**row) for row in store.listing(host.db, me.id, paging.cursor, paging.probe)]
    return paging.page(traces, lambda trace: trace.id)


@router.get("/{trace_id}")
def get_trace(host: CurrentHost, me: Me, trace_id: Id) -> TraceDetail:
    """Only the person's own: not even an administrator sees another's."""
    return TraceDetail(**found(store.get(host.db, me.id, trace_id), "trace"))
