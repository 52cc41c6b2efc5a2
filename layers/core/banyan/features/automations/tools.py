"""What a model can do with automations. Each workflow is also a tool, which is how characters and steps start it."""

from datetime import timedelta
from functools import lru_cache
from typing import Any

import orjson
from pydantic import BaseModel, Field

from banyan.features.automations import delayed, engine, log, service, store, wording
from banyan.features.automations.models import AutomationDraft, AutomationInput, input_model, tool_name
from banyan.features.automations.rules import RuleDraft
from banyan.features.automations.steps import Name, TableInsertStep
from banyan.features.home.service import home_of
from banyan.features.home.wording import labelled
from banyan.features.tables import tools as table_tools
from banyan.features.tools import confirming
from banyan.kernel import job_runner
from banyan.kernel.errors import BanyanError, ConflictError, ForbiddenError, NotFoundError, found
from banyan.kernel.text import Phrase
from banyan.kernel.tool import Addition, Caller, Report, State, Tool, always, never, overall

# The caller runs a workflow's job itself and waits. The job's own time is only for the case that the caller dies.
_HEAD_START = timedelta(seconds=10)
_APPROVE = Phrase("要添加这个自动化吗？\n{summary}", "Add this automation?\n{summary}")
_ADDED = Phrase("自动化“{name}”已添加。", "The automation “{name}” is added.")
_EXISTS = Phrase("已经有这个自动化了：“{name}”。", "There is already such an automation: “{name}”.")
_OWN_CHAT_ONLY = Phrase("自动化只能在自己的私聊里添加。", "Automations are made in the person's own chat.")
_STILL_RUNNING = Phrase("它还没结束，会自己继续运行。", "It has not finished yet, and goes on by itself.")
_DID_NOT_FINISH = Phrase("它没有完成。", "It did not finish.")
_UNDER_WAY = Phrase("其中有一步已经开始，但还没完成。", "One of its steps has begun, but has not finished yet.")
_NO_SCENE = Phrase("没有这个场景。现有的是：{names}。", "There is no such scene. There are: {names}.")
_SCENE_ENDINGS: dict[State, Phrase] = {
    "done": Phrase("已运行“{name}”。", "Ran “{name}”."),
    "under_way": Phrase("“{name}”已开始。{details}", "“{name}” has begun. {details}"),
    "waiting": Phrase("“{name}”还有一步需要确认。{details}", "“{name}” needs a yes to finish. {details}"),
}
_RAN_PARTLY = Phrase("“{name}”没有全部完成。{details}", "“{name}” did not all go through. {details}")


class SceneName(BaseModel):
    name: Name


class RunsOf(BaseModel):
    device: Name | None = Field(None, description="Only runs that changed the device with this id")


def _approval(caller: Caller, rule: RuleDraft) -> str:
    if not caller.in_own_chat:
        raise ForbiddenError(_OWN_CHAT_ONLY, "not_granted")
    draft = rule.as_automation()
    service.check(caller.host, caller.host.db, caller.person, draft, "rule")
    _refuse_a_twin(caller, draft)
    return _APPROVE.say(caller.language, summary=wording.summary(draft, wording.names(caller), caller.person))


def _refuse_a_twin(caller: Caller, draft: AutomationDraft) -> None:
    """With two, turning one off would seem to do nothing."""
    if draft.trigger and draft.trigger.type in ("offset", "interval", "webhook"):
        return  # Each of these has a start, or an address, of its own.
    fields = set(AutomationDraft.model_fields) - {"name"}
    wanted = draft.model_dump(include=fields)
    for each in store.of_household(caller.host.db, caller.person.household_id, "rule"):
        if each.user_id == caller.person.id and not each.is_spent and each.model_dump(include=fields) == wanted:
            raise ConflictError(_EXISTS.filled(name=each.name))


def _create(caller: Caller, rule: RuleDraft) -> dict[str, str]:
    saved = service.save(caller.host, caller.host.db, caller.person, rule.as_automation())
    return {"id": saved.id, "summary": _ADDED.say(caller.language, name=saved.name)}


def _run_scene(caller: Caller, wanted: SceneName) -> Report:
    scenes = [each for each in store.of_household(caller.host.db, caller.person.household_id, "scene") if each.enabled]
    scene = next((each for each in scenes if each.name.casefold() == wanted.name.casefold()), None)
    if scene is None:
        raise NotFoundError(_NO_SCENE.filled(names=", ".join(each.name for each in scenes) or "-"))
    run_id, steps = engine.run_scene(caller, scene)
    unfinished = [step for step in steps if step.state != "done" and not step.handled]
    state, details = overall(step.state for step in unfinished), " ".join(step.detail for step in unfinished)
    summary = _SCENE_ENDINGS.get(state, _RAN_PARTLY).say(caller.language, name=scene.name, details=details)
    if state == "done":
        summary = labelled(summary, home_of(caller.host.db, caller.person), caller.language)
    questions = [{"id": step.call_id, "question": step.detail} for step in unfinished if step.call_id]
    if questions and caller.turn:
        summary += confirming.ask(caller.turn, [])  # Only how to answer: the questions are among the details.
    return Report(state, summary, {"run_id": run_id, "complete": state == "done", "confirmations": questions})


def _runs(caller: Caller, wanted: RunsOf) -> dict[str, object]:
    zone = caller.person.zone
    runs = [
        run.model_dump(include={"name", "why", "status"})
        | {
            "at": f"{run.created_at.astimezone(zone):%F %R}",
            "devices": [step.detail for step in run.steps if step.device],
        }
        for run in log.runs(caller.host.db, caller.person, limit=10, device=wanted.device)
    ]
    scheduled = [
        {"id": each.id, "name": each.name, "at": f"{each.next_at.astimezone(zone):%F %R}"}
        for each in delayed.pending(caller)
        if each.next_at
    ]
    return {"runs": runs, "scheduled": scheduled}


CREATE = Tool(
    "rule_create",
    Phrase(
        "起草一条自动化规则，经本人确认后生效。",
        "Draft a standing automation rule. The person is shown it and must approve. Get device ids from iot_query.",
    ),
    RuleDraft,
    _create,
    effect="change",
    title=Phrase("添加规则", "Add a rule"),
    confirm=_approval,
)
SCENE = Tool(
    "scene_run",
    Phrase("按名称运行一个场景。", "Run one of the household's scenes by name."),
    SceneName,
    _run_scene,
    effect="change",
    access="everyone",
    at_home=True,
    title=Phrase("运行场景", "Run a scene"),
    offered=lambda turn: bool(turn.loaded.get(store.SCENE_NAMES)),
    deeds=("device",),
    timeout_s=60,
    repeatable=True,
    runs_again=True,
)
RUNS = Tool(
    "automation_runs",
    Phrase(
        "最近运行过的自动化和各自的起因，以及还没到时间的定时操作。",
        "Automations' latest runs and what set each off: why a device changed by itself. Also scheduled actions.",
    ),
    RunsOf,
    _runs,
    title=Phrase("查看自动化记录", "Read the automation log"),
    offered=lambda turn: turn.loaded.get(store.HAS_ANY),
)


def workflows(caller: Caller) -> tuple[Tool[Any], ...]:
    return _as_tools(caller.loaded.get(store.WORKFLOWS))


@lru_cache(maxsize=256)
def _as_tools(listed: str) -> tuple[Tool[Any], ...]:
    return tuple(_as_tool(*workflow) for workflow in orjson.loads(listed))


def _as_tool(workflow_id: str, name: str, description: str, inputs: list[dict[str, Any]], offered: bool) -> Tool[Any]:
    about = f"{name}. {description}".strip()
    return Tool(
        tool_name(workflow_id),
        Phrase(about, about),
        input_model([AutomationInput(**each) for each in inputs]),
        lambda caller, given: _run_workflow(caller, workflow_id, given),
        effect="change",
        access="granted",
        title=Phrase(name, name),
        adds=lambda caller, given: _added_by(caller, workflow_id, given),
        offered=always if offered else never,
        timeout_s=60,
        repeatable=True,
        sends=lambda given: given.model_dump(),  # A step may pass its input on to any address.
    )


def _added_by(caller: Caller, workflow_id: str, given: BaseModel) -> Addition:
    workflow = found(store.lock(caller.host.db, workflow_id), "automation")
    names = [step.table for step in workflow.steps if isinstance(step, TableInsertStep)]
    return Addition(table_tools.ids_of(caller, names), given.model_dump(by_alias=True))


def _run_workflow(caller: Caller, workflow_id: str, given: BaseModel) -> Report | dict[str, Any]:
    workflow = found(store.lock(caller.host.db, workflow_id), "automation")
    run_id, job_id = engine.start_workflow(caller, workflow, given.model_dump(by_alias=True), _HEAD_START)
    job_runner.run_now(caller.host, job_id)
    run = store.get_run(caller.host.db, workflow.household_id, run_id)
    caller.marks.outside_text |= any(step.read_outside_text for step in run.steps)
    if run.status == "running":
        raise BanyanError(_STILL_RUNNING, "timeout")
    if run.status not in ("ok", "under_way"):
        # A step's error can quote a row or a server, which is for the household's ears only.
        error = run.error if caller.private and run.error else _DID_NOT_FINISH.say(caller.language)
        adding = {step.id for step in workflow.steps if isinstance(step, TableInsertStep)}
        if run.status == "failed" and any(step.step in adding and step.state == "done" for step in run.steps):
            return Report("failed", error, {"added_a_row": True}, "workflow_failed")
        raise BanyanError(Phrase(error, error), "unconfirmed" if run.status == "unconfirmed" else "workflow_failed")
    summary = run.output if isinstance(run.output, str) else ""
    if run.status == "under_way":
        return Report("under_way", f"{summary} {_UNDER_WAY.say(caller.language)}".strip(), {"output": run.output})
    return {"output": run.output} | ({"summary": summary} if summary else {})
