from typing import Annotated, Any

from fastapi import APIRouter, Depends
from pydantic import BaseModel, ValidationError

from banyan.features.accounts.auth import Owner
from banyan.features.workflows import engine, runs, store
from banyan.features.workflows.graph import WorkflowDraft
from banyan.features.workflows.inputs import input_model
from banyan.features.workflows.runs import WorkflowRun, WorkflowRunLog
from banyan.features.workflows.store import Workflow, WorkflowSummary
from banyan.kernel.errors import InvalidError, explain
from banyan.kernel.expressions import as_text
from banyan.kernel.ids import Id
from banyan.kernel.tool import Caller, Cause
from banyan.kernel.web import Created, CurrentHost, Page, Paging

router = APIRouter(prefix="/workflows", tags=["workflows"])

# A hundred steps at their largest would be far more than Lambda may answer.
_SHOWN_CHARACTERS = 5000


class RunRequest(BaseModel):
    input: dict[str, Any] = {}


def _workflow(host: CurrentHost, me: Owner, workflow_id: Id) -> Workflow:
    return store.get(host.db, me.household_id, workflow_id)


Own = Annotated[Workflow, Depends(_workflow)]


@router.post("", status_code=201)
def create_workflow(host: CurrentHost, me: Owner, draft: WorkflowDraft) -> WorkflowSummary:
    return store.create(host, host.db, me, draft)


@router.get("")
def list_workflows(host: CurrentHost, me: Owner) -> Page[WorkflowSummary]:
    return Page(items=store.listing(host.db, me.household_id))


@router.get("/{workflow_id}")
def get_workflow(host: CurrentHost, workflow: Own) -> Workflow:
    return workflow.model_copy(update={"graph": workflow.graph.with_headers(host.keys.unseal)})


@router.put("/{workflow_id}")
def replace_workflow(host: CurrentHost, me: Owner, workflow_id: Id, draft: WorkflowDraft) -> WorkflowSummary:
    return store.replace(host, me, workflow_id, draft)


@router.delete("/{workflow_id}", status_code=204)
def delete_workflow(host: CurrentHost, me: Owner, workflow_id: Id) -> None:
    store.delete(host.db, me.household_id, workflow_id)


@router.post("/{workflow_id}/runs", status_code=202)
def start_run(host: CurrentHost, me: Owner, workflow: Own, request: RunRequest) -> Created:
    """Also runs a workflow that is switched off, so that it can be tried."""
    try:
        given = input_model(workflow.inputs).model_validate(request.input).model_dump(by_alias=True)
    except ValidationError as error:
        raise InvalidError(explain(error.errors())) from None
    return Created(id=engine.start(Caller.acting(host, me, Cause("page")), workflow, given)[0])


@router.get("/{workflow_id}/runs")
def list_runs(host: CurrentHost, workflow: Own, paging: Paging) -> Page[WorkflowRun]:
    return paging.page(runs.listing(host.db, workflow.id, paging.cursor, paging.probe), lambda run: run.id)


@router.get("/{workflow_id}/runs/{run_id}")
def get_run(host: CurrentHost, workflow: Own, run_id: Id) -> WorkflowRunLog:
    run = runs.get(host.db, workflow.id, run_id)
    for step in run.steps:
        step.input, step.output = _shortened(step.input), _shortened(step.output)
    return run


@router.post("/{workflow_id}/runs/{run_id}/cancel", status_code=204)
def cancel_run(host: CurrentHost, workflow: Own, run_id: Id) -> None:
    """The node in progress finishes, and no other begins."""
    runs.end(host.db, runs.get(host.db, workflow.id, run_id).id, "cancelled")


def _shortened(value: Any) -> Any:
    text = as_text(value)
    return value if len(text) <= _SHOWN_CHARACTERS else f"{text[:_SHOWN_CHARACTERS]}…"
