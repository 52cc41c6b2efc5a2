"""Runs an automation as a job. Each finished step is committed before the next begins, so a restart goes on from it."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from banyan.features.accounts import limits, sockets
from banyan.features.accounts.store import people
from banyan.features.automations import conditions, log, reports, steps, store, wording
from banyan.features.automations.models import IN_STEP, Automation, RunStatus, Start, StepLog
from banyan.features.automations.performing import perform
from banyan.features.automations.steps import FAILURE, SUCCESS
from banyan.features.automations.templates import Scope
from banyan.kernel import clock, jobs
from banyan.kernel.audience import customer_of, speaker_of
from banyan.kernel.db import Db
from banyan.kernel.errors import ConflictError, InvalidError, NotYetError
from banyan.kernel.host import Host
from banyan.kernel.jobs import Job, JobKind
from banyan.kernel.person import Person
from banyan.kernel.text import Phrase
from banyan.kernel.tool import Caller, Cause, Marks
from banyan.language.time.wording import say_time

MAX_STEPS_TAKEN = 100
LONGEST_CHAIN = 10
SLICE_S = 40
"""After this long no further step is begun, and the job starts again; so no run outlasts a Lambda."""
# Switching a heater on hours after it was wanted is worse than not at all.
TOO_LATE = {"rule": timedelta(hours=1), "delayed": timedelta(minutes=30)}

_QUICK_STEPS = steps.DeviceStep | steps.SceneStep | steps.NotifyStep | steps.ConditionStep | steps.SwitchStep
_TOO_OFTEN = Phrase("运行得太频繁了：每分钟最多 60 次。", "Too many runs: the limit is 60 a minute.")
_CALLS = limits.Limit("workflow runs", timedelta(seconds=1), 60, _TOO_OFTEN)
_NO_AUTHOR = Phrase("它的作者已经离开，请户主重新保存一次。", "Its author has left. An owner must save it again.")
_LOOP = Phrase("“{name}”触发了它自己，或者嵌套得太深。", "“{name}” was started by itself, or through too many others.")
_STARTED_BY = Phrase("由“{name}”启动", "“{name}” started it")
_DISABLED = Phrase(
    "作者的账户已停用，或已离开这个家庭。", "The author's account is disabled, or has left the household."
)
_LATE = Phrase(
    "原定{when}，当时服务不在线，现在已经太晚了。", "It was due {when}, while I was offline, and is now too late."
)
_UNMET = Phrase("条件不满足：{condition}", "This did not hold: {condition}")
_RESTING = Phrase("还在冷却中，或次数已用完", "It was cooling down, or had had all its runs")
_NO_SCENE = Phrase("这个场景已经不在了，或者已关闭。", "That scene is no longer there, or is switched off.")
_TOO_LONG = Phrase(f"运行超过 {MAX_STEPS_TAKEN} 步，已停止。", f"The run was stopped after {MAX_STEPS_TAKEN} steps.")
_INTERRUPTED = Phrase("运行多次被中断，请检查结果。", "The run kept being interrupted, so check what it did.")


def is_loop(automation: Automation, chain: Sequence[str]) -> bool:
    return automation.id in chain or len(chain) >= LONGEST_CHAIN


def asked_by(caller: Caller, automation: Automation, given: dict[str, Any]) -> Start:
    name = speaker_of(caller.turn) if caller.turn else caller.speaker or caller.person.display_name
    why = _STARTED_BY.filled(name=caller.cause.name) if caller.cause.name else wording.ASKED.filled(name=name)
    about = {"name": name, "customer": customer_of(caller), "channel": caller.channel}
    return Start(
        automation=automation, why=why.say(caller.language), input=given, caller=about, chain=caller.cause.chain
    )


def queue(host: Host, db: Db, automation: Automation, run_id: str, delay: timedelta = timedelta()) -> str:
    """Returns the job's id. A light must not wait behind a model call, nor a reminder behind a web page."""
    lane = QUICK if all(isinstance(step, _QUICK_STEPS) for step in automation.steps) else SLOW
    payload = {"run_id": run_id, "household_id": automation.household_id}
    return jobs.enqueue(host, db, lane.name, payload, key=run_id, at=clock.now() + delay)


def start_workflow(
    caller: Caller, workflow: Automation, given: dict[str, Any], delay: timedelta = timedelta()
) -> tuple[str, str]:
    """Returns the ids of the run and of its job. The same call, made again, gets the same run."""
    if workflow.user_id is None:
        raise ConflictError(_NO_AUTHOR)
    if is_loop(workflow, caller.cause.chain):
        raise InvalidError(_LOOP.filled(name=workflow.name), "loop")
    limits.spend(caller.host, _CALLS, workflow.household_id)
    with caller.host.db.transaction() as tx:
        run_id = store.add_run(tx, asked_by(caller, workflow, given), workflow.user_id, caller.key, caller.person.id)
        return run_id, queue(caller.host, tx, workflow, run_id, delay)


def run_scene(caller: Caller, scene: Automation) -> tuple[str, list[StepLog]]:
    """At once, with the caller's own grants. Returns the run's id, and its log."""
    start = asked_by(caller, scene, {})
    # In chat the cause stays the message, which is what "undo" goes by.
    actor = caller if caller.turn else replace(caller, cause=Cause("scene", scene.id, scene.name, caller.cause.chain))
    done = [each for logs in _walk(actor, start, caller.key or start.id, []) for each in logs]
    with caller.host.db.transaction() as tx:
        run_id = store.add_run(tx, start, caller.person.id, caller.key)
        store.add_steps(tx, run_id, 0, done)
        store.end_run(tx, run_id, log.status_of(done))
    return run_id, done


def _advance(host: Host, job: Job) -> datetime | None:
    if not (running := store.running(host.db, job.payload["run_id"])):
        return None
    start, actor_id, has_begun = running
    actor = people.get(host.db, actor_id)
    if not actor or actor.household_id != start.automation.household_id:
        _end_with(host, start, actor_id, "skipped", _DISABLED)
        return None
    automation = start.automation = start.automation.with_headers(host.keys.unseal)
    cause_kind = "reminder" if automation.kind == "delayed" else automation.kind
    caller = Caller.acting(
        host, actor, Cause(cause_kind, automation.id, automation.name, (*start.chain, automation.id))
    )
    if automation.trigger and not has_begun and (obstacle := _obstacle(caller, start)):
        _end(host, start, actor, *obstacle)
        return None
    done, deadline = store.steps(host.db, start.id), time.monotonic() + SLICE_S
    try:
        for logs in _walk(caller, start, start.id, done):
            if not store.add_steps(host.db, start.id, len(done), logs):
                return None
            done += logs
            if time.monotonic() > deadline:
                return clock.now()
    except NotYetError as error:
        if not (automation.trigger and _is_too_late(automation, start.due_at)):
            raise
        _end(host, start, actor, "failed", error.say(actor.language))
    else:
        _finish(host, start, actor, done)
    return None


def _is_too_late(automation: Automation, due_at: datetime | None) -> bool:
    return due_at is not None and not automation.only_tells and clock.now() - due_at > TOO_LATE[automation.kind]


def _obstacle(caller: Caller, start: Start) -> tuple[RunStatus, str] | None:
    """Only a run that meets none counts towards the cooldown and the number of runs."""
    automation, person = start.automation, caller.person
    if start.due_at and _is_too_late(automation, start.due_at):
        return "missed", _LATE.say(person.language, when=say_time(start.due_at, person.now(), person.language))
    for condition in automation.conditions:
        if not conditions.holds(replace(caller, person=automation.on_its_clock(person)), condition, start.input):
            said = wording.condition(condition, wording.names(caller), person)
            return "skipped", _UNMET.say(person.language, condition=said)
    with caller.host.db.transaction() as tx:
        current = store.lock(tx, automation.id)
        if not current or current.is_spent or current.is_resting:
            return "skipped", _RESTING.say(person.language)
        store.begin_run(tx, start)
    return None


def _walk(caller: Caller, start: Start, key: str, before: Sequence[StepLog]) -> Iterator[list[StepLog]]:
    """Takes the steps that are left, and yields the log of each."""
    automation, done = start.automation, list(before)
    step = automation.step_after(done[-1].step, done[-1].outlet) if done else automation.steps[0]
    is_from_outside = automation.trigger.type in ("webhook", "event") if automation.trigger else bool(start.input)
    while step and (taken := sum(bool(each.outlet) for each in done)) < MAX_STEPS_TAKEN:
        began, step_key = time.monotonic(), f"{key} {taken}"
        if not caller.turn:
            has_outside_text = is_from_outside or any(each.read_outside_text for each in done)
            caller = replace(caller, marks=Marks(outside_text=has_outside_text))
        if isinstance(step, steps.SceneStep):
            logs = _scene_step(caller, step, step_key)
        else:
            logs = [perform(caller, automation, step, _scope(caller.person, start, done), step_key)]
        for each in logs:
            each.handled = each.has_failed and FAILURE in (step.next or {})
        logs[-1].duration_ms = (time.monotonic() - began) * 1000
        yield logs
        done += logs
        step = automation.step_after(step.id, logs[-1].outlet)


def _scene_step(caller: Caller, step: steps.SceneStep, key: str) -> list[StepLog]:
    scene = store.lock(caller.host.db, step.scene)
    if not (scene and scene.enabled) or (scene.kind, scene.household_id) != ("scene", caller.person.household_id):
        return [StepLog(step=step.id, state="failed", outlet=FAILURE, detail=_NO_SCENE.say(caller.language))]
    walked = _walk(caller, asked_by(caller, scene, {}), key, [])
    logs = [each.model_copy(update={"step": step.id, "outlet": ""}) for taken in walked for each in taken]
    logs[-1].outlet = FAILURE if any(each.has_failed for each in logs) else SUCCESS
    return logs


def _scope(actor: Person, start: Start, done: Sequence[StepLog]) -> Scope:
    result = done[-1].output if done else None
    if done and done[-1].outlet == FAILURE:
        result = (result or {}).get("result")
    return {
        "input": start.input,
        "caller": start.caller,
        "nodes": {step.id: None for step in start.automation.steps} | {each.step: each.output for each in done},
        "result": result,
        "now": actor.now().isoformat(timespec="seconds"),
        "today": actor.now().date().isoformat(),
    }


def _finish(host: Host, start: Start, actor: Person, done: Sequence[StepLog]) -> None:
    automation, last = start.automation, done[-1]
    if automation.step_after(last.step, last.outlet):
        _end(host, start, actor, "failed", _TOO_LONG.say(actor.language))
        return
    # Steps in a plain list are told apart by what they say; those of a graph, by their names.
    in_graph = {step.id for step in automation.steps if step.next is not None}
    problems = dict.fromkeys(
        IN_STEP.say(actor.language, step=each.step, problem=each.detail) if each.step in in_graph else each.detail
        for each in done
        if each.has_failed and not each.handled
    )
    # Only an output step speaks to the caller, who may be a customer with no right to what other steps read.
    speaks = any(isinstance(step, steps.OutputStep) and step.id == last.step for step in automation.steps)
    output = last.output if speaks and last.outlet == SUCCESS else None
    _end(host, start, actor, log.status_of(done), " ".join(problems) or None, output)


def _end(host: Host, start: Start, actor: Person, status: RunStatus, error: str | None, output: Any = None) -> None:
    with host.db.transaction() as tx:
        if not store.end_run(tx, start.id, status, error, output):
            return
        reports.tell(host, tx, start, actor, status, error)
        has_had_its_time = start.automation.kind == "delayed" and start.due_at is not None
        if has_had_its_time and (current := store.lock(tx, start.automation.id)) and not current.enabled:
            store.delete(tx, current.id)
    sockets.tell_person(host, actor.id, "automation_run", id=start.id)


def _end_with(host: Host, start: Start, actor_id: str, status: RunStatus, error: Phrase) -> None:
    if actor := people.get(host.db, actor_id, even_disabled=True):
        _end(host, start, actor, status, error.say(actor.language))


def _give_up(host: Host, job: Job) -> None:
    if running := store.running(host.db, job.payload["run_id"]):
        start, actor_id, _ = running
        _end_with(host, start, actor_id, "unconfirmed", _INTERRUPTED)


QUICK = JobKind("automations.run", _advance, lease_s=120, max_attempts=4, on_dead=_give_up)
SLOW = replace(QUICK, name="automations.run_slowly", lease_s=300, slow=True)
