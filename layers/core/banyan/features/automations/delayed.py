"""Device actions for later, asked for in chat: "turn off the fan in 40 minutes", and then "cancel that"."""

import re
from datetime import datetime, timedelta

from pydantic import BaseModel, Field

from banyan.features.automations import drafting, service, store, wording
from banyan.features.automations.models import MAX_STEPS, Automation, AutomationDraft, Trigger
from banyan.features.automations.steps import DeviceStep
from banyan.features.history.follow_up import FollowUp
from banyan.features.home.controls import Control
from banyan.features.home.store import homes
from banyan.features.home.tools import CONTROL, would_open
from banyan.features.reminders import matching, schedule
from banyan.features.reminders.commands import existing
from banyan.features.reminders.commands.dispatch import understood
from banyan.features.reminders.models import ReminderTiming, Text, Words
from banyan.features.reminders.tools import PERMISSION
from banyan.features.reminders.understanding.meaning import Cancel, CancelLast, Command, Create, Move, Shift
from banyan.features.tools.grants import permits
from banyan.kernel import clock
from banyan.kernel.errors import InvalidError, found
from banyan.kernel.ids import Id
from banyan.kernel.person import Person
from banyan.kernel.text import Phrase
from banyan.kernel.tool import SATELLITE, Caller, Tool
from banyan.kernel.turn import Turn
from banyan.language.time.text import normalize
from banyan.language.time.wording import say_repeat, say_time

JUST_SET = FollowUp("delayed action", str, lasts=timedelta(minutes=10))
_TAKEN_BACK = re.compile(
    r"(?:(?:actually|oh|wait|no|never ?mind|forget (?:it|that)|算了|不用了|还是)[ ,.!。]*)+"
    r"(?:(?:leave|keep) (?P<what>.+) (?P<kept>on|off|open|closed)|(?:别|不用?|不要)(?P<unwanted>[开关])了)?[吧.!。]*"
)
_SET = Phrase("{when}执行：{name}。", "Scheduled for {when}: {name}.")
_CANCELLED = Phrase("已取消：{name}。", "Cancelled: {name}.")
_UNNAMED = Phrase("定时操作", "Scheduled action")
_ONLY_IN_OWN_CHAT = Phrase(
    "只能在自己的私聊里定时操作设备。", "Device actions can be scheduled only in the person's own chat."
)
_NO_UNLOCKING = Phrase(
    "开锁需要当场确认，不能定时。", "Unlocking has to be confirmed at the time, so it cannot be scheduled."
)


class Scheduling(BaseModel):
    text: Text = Field(description="What is to be done, without the time")
    when: Words = Field(description="The person's own words for the time")
    devices: list[Control] = Field(min_length=1, max_length=MAX_STEPS)


class Rescheduling(BaseModel):
    id: Id
    when: Words | None = Field(None, description="The new time. Leave it out to cancel")


def pending(caller: Caller) -> list[Automation]:
    """Where others can hear, only those that were asked for in that conversation."""
    listed = store.of_household(caller.host.db, caller.person.household_id, "delayed")
    own = [each for each in listed if each.user_id == caller.person.id and each.next_at]
    return [each for each in own if caller.private or (caller.turn and each.session_id == caller.turn.session_id)]


def _trigger(when: str, person: Person) -> Trigger:
    due, repeat = schedule.resolve(ReminderTiming(when=when), person)
    # "In 2 seconds" was counted from when it was said.
    soonest = clock.now() + timedelta(seconds=1)
    return Trigger(type="schedule", repeat=repeat) if repeat else Trigger(type="once", at=max(due, soonest))


def _save(caller: Caller, draft: AutomationDraft, old: Automation | None = None) -> dict[str, str]:
    # They will run with the person's own grants.
    if not (caller.in_own_chat or (caller.channel == SATELLITE and permits(caller, CONTROL))):
        raise InvalidError(_ONLY_IN_OWN_CHAT)
    person, session_id = caller.person, caller.turn.session_id if caller.turn else None
    saved = service.save(caller.host, caller.host.db, person, draft, old, is_delayed=True, delayed_in=session_id)
    if caller.turn:
        JUST_SET.ask(caller.turn, saved.id)
    if saved.trigger and saved.trigger.repeat:
        when = say_repeat(saved.trigger.repeat, person.language) + wording.whose_hours(saved, None, person)
    else:
        when = say_time(saved.next_at or clock.now(), person.now(), person.language)
    return {"id": saved.id, "summary": _SET.say(person.language, when=when.removeprefix("on "), name=saved.name)}


def _schedule(caller: Caller, wanted: Scheduling) -> dict[str, str]:
    if would_open(caller, wanted.devices):
        raise InvalidError(_NO_UNLOCKING)
    name, trigger = wanted.text[:100] or _UNNAMED.say(caller.language), _trigger(wanted.when, caller.person)
    steps = [DeviceStep(**each.model_dump()) for each in wanted.devices]
    return _save(caller, AutomationDraft(name=name, trigger=trigger, steps=list(steps)))


def _reschedule(caller: Caller, wanted: Rescheduling) -> dict[str, str]:
    old = found(next((each for each in pending(caller) if each.id == wanted.id), None), "automation")
    if wanted.when:
        return _save(caller, old.model_copy(update={"trigger": _trigger(wanted.when, caller.person)}), old)
    service.delete(caller.host, caller.person, old)
    return {"summary": _CANCELLED.say(caller.person.language, name=old.name)}


SCHEDULE = Tool(
    "device_schedule",
    Phrase(
        "在稍后的某个时间设置设备。",
        "Set smart-home devices at a later time. Tell the person the time that comes back.",
    ),
    Scheduling,
    _schedule,
    effect="change",
    access="everyone",
    at_home=True,
    title=Phrase("定时操作设备", "Schedule a device action"),
    offered=lambda turn: turn.loaded.get(homes.HAS_DEVICES),
    deeds=("reminder", "device"),
    permission=PERMISSION,
)
RESCHEDULE = Tool(
    "device_reschedule",
    Phrase(
        "改动或取消一个定时的设备操作。", "Move or cancel a scheduled device action. Get its id from automation_runs."
    ),
    Rescheduling,
    _reschedule,
    effect="change",
    access="everyone",
    at_home=True,
    title=Phrase("修改定时操作", "Change a scheduled device action"),
    offered=lambda turn: turn.loaded.get(store.HAS_DELAYED),
    deeds=("reminder", "device"),
    permission=PERMISSION,
)


def answer(turn: Turn) -> str | None:
    """People speak of these as they do of reminders, so the reminders' grammar reads the sentence."""
    command = turn.once(understood) or _taken_back(turn)
    if command is None or not permits(Caller.of(turn), SCHEDULE):
        return None
    if isinstance(command, Create):
        return _create(turn, command) if command.kind == "action" else None
    if not (turn.loaded.get(store.HAS_DELAYED) and (meant := _meant(turn, command)) and meant.next_at):
        return None
    if isinstance(command, Move):
        when = _moved(meant.next_at, command.to, turn.person)
        return existing.carry_out(turn, RESCHEDULE, Rescheduling(id=meant.id, when=when.isoformat())) if when else None
    if isinstance(command, Shift):
        return existing.carry_out(
            turn, RESCHEDULE, Rescheduling(id=meant.id, when=(meant.next_at + command.by).isoformat())
        )
    return existing.carry_out(turn, RESCHEDULE, Rescheduling(id=meant.id))


def _taken_back(turn: Turn) -> CancelLast | None:
    """ "Never mind, leave the TV on", straight after it was scheduled."""
    text = normalize(turn.text.strip())
    if not (match := _TAKEN_BACK.fullmatch(text)) or not (just_set := JUST_SET.pending(turn)):
        return None
    if not (way := match["kept"] or match["unwanted"]):
        return None if re.fullmatch(r"(?:actually|oh|wait|no|还是|\W)+", text) else CancelLast()
    planned = [step for each in pending(Caller.of(turn)) if each.id == just_set for step in each.steps]
    steps = [step for step in planned if isinstance(step, DeviceStep)]
    # "Keep it off" takes back a switching on, and agrees with a switching off.
    if {bool(step.value) for step in steps if step.field in ("power", "position")} != {way in ("off", "closed", "开")}:
        return None
    if match["what"] in (None, "it", "them"):
        return CancelLast()
    named = {each.id for each in drafting.plan_of(turn, match["what"]).mentioned}
    return CancelLast() if {step.device for step in steps} <= named else None


def _create(turn: Turn, command: Create) -> str | None:
    when = command.when
    if not (when and when.at) or when.repeat or when.doubt:
        return None
    changes = drafting.plan_of(turn, command.text).changes
    # What the home understands whole, time and all, is for now.
    if not 0 < len(changes) <= MAX_STEPS or drafting.plan_of(turn, turn.text).changes:
        return None
    devices = [Control(**vars(change)) for change in changes]
    return existing.carry_out(turn, SCHEDULE, Scheduling(text=command.text, when=when.at.isoformat(), devices=devices))


def _meant(turn: Turn, command: Command) -> Automation | None:
    """The one that was just set, or the only one that the words fit while no reminder does."""
    own = [each for each in pending(Caller.of(turn)) if each.trigger and not each.trigger.repeat]
    just_set = next((each for each in own if each.id == JUST_SET.pending(turn)), None)
    if isinstance(command, CancelLast):
        return just_set
    if not isinstance(command, Cancel | Move | Shift):
        return None
    which = command.which
    if which.when or which.days or which.every:
        return None
    if not which.words:
        return just_set
    fitting = [each for each in own if matching.is_about(each.name, which.words)]
    return fitting[0] if len(fitting) == 1 and not existing.found(turn, which) else None


def _moved(due: datetime, words: str, person: Person) -> datetime | None:
    """A bare hour is on the action's own day, and a bare length counts from now."""
    try:
        reading = schedule.read(words, person, is_timer=True)
    except InvalidError:
        return None
    if reading.repeat or not reading.at:
        return None
    on_its_day = datetime.combine(due.astimezone(person.zone), reading.at.timetz())
    return reading.at if reading.relative or reading.names_day else max(on_its_day, reading.at)
