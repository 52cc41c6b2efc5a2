"""Turns a time, an event or a webhook into a queued run, unless that would be a loop."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from pydantic_core import to_jsonable_python

from banyan.features.accounts.events import PersonMoved
from banyan.features.accounts.store import people
from banyan.features.automations import engine, store, timing, wording
from banyan.features.automations.models import Automation, Start, Trigger, fits
from banyan.features.home.controls import is_same
from banyan.features.home.degrees import scale_of
from banyan.features.home.events import DeviceChanged, HomeLocated
from banyan.features.home.store import homes
from banyan.kernel import clock, jobs
from banyan.kernel.db import Db
from banyan.kernel.errors import found
from banyan.kernel.events import TriggerEvent
from banyan.kernel.host import Host
from banyan.kernel.jobs import Job, JobKind
from banyan.kernel.person import Person
from banyan.kernel.text import Phrase
from banyan.kernel.tool import WEB

# A loop that passes through something outside loses its chain, so it is caught by its pace.
RUNS_A_MINUTE = 30
_CLOCK_SLACK = timedelta(minutes=1)
_CAME_DUE = Phrase("到了设定的时间（{at:%F %R}）", "Its time came ({at:%F %R})")


def topics(event: type[TriggerEvent] = TriggerEvent) -> list[str]:
    """The events that can be waited for, a plugin's included."""
    own = [event.topic] if "topic" in vars(event) else []
    return sorted({*own, *(topic for kind in event.__subclasses__() for topic in topics(kind))})


def author_of(db: Db, automation: Automation, *, even_disabled: bool = False) -> Person:
    return found(
        people.get(db, automation.user_id, even_disabled=even_disabled) if automation.user_id else None, "person"
    )


def fire(
    host: Host,
    db: Db,
    automation: Automation,
    author: Person,
    why: str,
    *,
    key: str | None = None,
    data: Mapping[str, Any] | None = None,
    chain: Sequence[str] = (),
    due_at: datetime | None = None,
) -> str | None:
    """Queues a run and returns its id. None if the automation is resting, spent, looping or has had this key."""
    if automation.is_spent:
        store.update(db, automation.id, enabled=False)
        set_due(host, db, automation, None)
    if automation.is_spent or automation.is_resting:
        return None
    caller = {"name": author.display_name, "customer": author.id, "channel": WEB}
    given = to_jsonable_python(data or {})
    start = Start(automation=automation, why=why, input=given, caller=caller, chain=tuple(chain), due_at=due_at)
    if engine.is_loop(automation, chain) or store.count_runs(db, automation.id, timedelta(minutes=1)) >= RUNS_A_MINUTE:
        store.end_run(db, store.add_run(db, start, author.id, f"loop {clock.now():%F %R}"), "loop")
        return None
    if store.add_run(db, start, author.id, key) != start.id:
        return None
    engine.queue(host, db, automation, start.id)
    return start.id


def on_event(host: Host, db: Db, event: TriggerEvent) -> None:
    device = event if isinstance(event, DeviceChanged) else None
    heard = [event.topic, f"device {device.device}"] if device else [event.topic]
    for automation in store.listeners(db, event.household_id, heard):
        # Devices are the household's, but what happens to one person sets off only their own automations.
        is_meant = _is_set_off(db, automation, device) if device else event.user_id in (None, automation.user_id)
        if is_meant and (author := people.get(db, str(automation.user_id))):
            why = wording.changed(event.data, author.language, scale_of(author)) if device else event.topic
            chain = device.cause.get("chain", ()) if device else ()
            fire(host, db, automation, author, why, data=event.data if fits(event.data) else {}, chain=chain)


def _is_set_off(db: Db, automation: Automation, change: DeviceChanged) -> bool:
    trigger = automation.trigger
    if not trigger or trigger.type == "event":
        return True
    if trigger.type == "device":
        is_wanted = trigger.value is None or is_same(change.field, change.value, trigger.value)
        return trigger.field in (None, change.field) and is_wanted
    if change.field != (trigger.field or "value") or isinstance(change.value, bool | str):
        return False
    beyond = _beyond(trigger, change.value)
    armed = beyond <= 0 if automation.armed else beyond <= -trigger.hysteresis
    if armed != automation.armed:
        store.update(db, automation.id, armed=armed)
    return automation.armed and not armed


def _beyond(trigger: Trigger, reading: float) -> float:
    return reading - trigger.above if trigger.above is not None else (trigger.below or 0) - reading


def on_moved(host: Host, db: Db, event: PersonMoved) -> None:
    """Ten at night is ten in the new zone from the very next time."""
    if not (person := people.get(db, event.user_id)):
        return
    for each in store.of_household(db, person.household_id):
        if each.user_id == person.id and not each.timezone:
            _retime(host, db, each, person, event.previous_timezone)
    if (home := homes.get(db, person.household_id)) and home.timezone:
        on_located(host, db, HomeLocated(home.household_id, home.timezone))


def on_located(host: Host, db: Db, event: HomeLocated) -> None:
    """One written before the zone was known meant its author's hours, and goes over once those are the house's."""
    offset = clock.now().astimezone(ZoneInfo(event.timezone)).utcoffset()
    for each in store.of_household(db, event.household_id):
        if not (each.user_id and each.is_of_the_house) or each.timezone == event.timezone:
            continue
        author = author_of(db, each, even_disabled=True)
        if each.timezone or author.now().utcoffset() == offset:
            store.save_definition(db, moved := each.model_copy(update={"timezone": event.timezone}))
            _retime(host, db, moved, author, each.timezone or author.timezone)


def _retime(host: Host, db: Db, automation: Automation, author: Person, old_zone: str) -> None:
    is_pending = automation.next_at is not None and automation.next_at > clock.now()
    if is_pending and (due := timing.after_moving(automation, automation.on_its_clock(author), ZoneInfo(old_zone))):
        set_due(host, db, automation, due)


def undo_clock_jump(host: Host) -> None:
    """One that ran while the clock was ahead would rest, and be next due, by that clock."""
    for each in store.run_after(host.db, clock.now() + _CLOCK_SLACK):
        with host.db.transaction() as tx:
            if each.last_run_at and each.last_run_at > clock.now():
                store.update(tx, each.id, last_run_at=None)
            if each.trigger and each.next_at:
                due = timing.next_due(each.trigger, each.on_its_clock(author_of(tx, each, even_disabled=True)), None)
                if due and due < each.next_at:
                    set_due(host, tx, each, due)


def set_due(host: Host, db: Db, automation: Automation, due: datetime | None) -> None:
    store.update(db, automation.id, next_at=due)
    # Replacing the job would keep its owner, and it would be erased with an earlier author's account.
    jobs.cancel(db, DUE.name, automation.id)
    if due:
        jobs.enqueue(host, db, DUE.name, {"id": automation.id}, at=due, key=automation.id, user_id=automation.user_id)


def _due(host: Host, job: Job) -> None:
    with host.db.transaction() as tx:
        automation = store.lock(tx, job.payload["id"])
        if not (automation and automation.trigger and automation.next_at) or automation.next_at > clock.now():
            return
        author, due_at = author_of(tx, automation, even_disabled=True), automation.next_at
        upcoming = timing.next_due(automation.trigger, automation.on_its_clock(author), due_at)
        set_due(host, tx, automation, upcoming)
        if not upcoming:
            store.update(tx, automation.id, enabled=False)
        why = _CAME_DUE.say(author.language, at=due_at.astimezone(author.zone))
        fire(host, tx, automation, author, why, due_at=due_at)


DUE = JobKind("automations.due", _due)
