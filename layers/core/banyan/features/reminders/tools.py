"""Reminders as tools. Direct commands come through here too, so that grants, the audit and retries treat them alike."""

from collections.abc import Callable
from datetime import datetime, time, timedelta
from typing import Any, Literal

from pydantic import BaseModel, Field
from pydantic.json_schema import SkipJsonSchema

from banyan.features.reminders import check_in, schedule, service, store, wording
from banyan.features.reminders.models import NewReminder, Reminder, ReminderCare, ReminderChange, Text, Words
from banyan.kernel.errors import ConflictError, InvalidError, found
from banyan.kernel.ids import Id
from banyan.kernel.text import Phrase
from banyan.kernel.tool import A, Caller, Effect, Tool
from banyan.when.repeat import Repeat
from banyan.when.wording import say_time

PERMISSION = "reminders"
_WHEN = "The time in words, such as 'tomorrow 3pm', 'in 20 minutes' or '每个工作日8点'; or local ISO 8601"
_LISTED, _TIMES_A_DAY = 50, 6
_SAID = {
    "cancel": Phrase("已取消：{what}。", "Cancelled: {what}."),
    "complete": Phrase("记下了，已完成：{what}。", "Marked as done: {what}."),
    "snooze": Phrase("{when}再提醒你：{what}。", "I’ll remind you again {when}: {what}."),
    "pause": Phrase(
        "每日报平安已暂停，想恢复就说“恢复报平安”。", "The check-in is paused until you say “resume my check-in”."
    ),
    "resume": Phrase("下一次报平安是{when}。", "The next check-in is {when}."),
}
_NOTHING_TO_COMPLETE = Phrase(
    "这条提醒没有等待确认的记录，所以没有改动。", "Nothing of it is waiting, so nothing was marked."
)
_ONLY_NEXT = Phrase("只改了下一次。", "Only the next one has moved. ")
_NO_UNLOCKING = Phrase(
    "开锁需要当场确认，不能定时。", "Unlocking has to be confirmed at the time, so it cannot be scheduled."
)


class DeviceSetting(BaseModel):
    device: str = Field(max_length=200)
    field: str = Field(max_length=50)
    value: bool | int | float | str


class Creating(BaseModel):
    text: Text = Field(description="What to say, without the time")
    when: Words = Field(description=_WHEN)
    kind: Literal["reminder", "timer", "alarm"] = "reminder"
    needs_ack: bool = Field(False, description="Repeat until the person confirms, as for medication")
    devices: list[DeviceSetting] = Field([], max_length=100, description="To set at that time instead of reminding")
    repeat: SkipJsonSchema[Repeat | None] = None


class Listing(BaseModel):
    today: bool = Field(False, description="Only what is still to come today")


class Updating(BaseModel):
    id: Id
    action: Literal["change", "snooze", "complete", "cancel", "pause", "resume"] = Field(
        description="Only the check-in pauses"
    )
    when: Words | None = None
    text: Text | None = None
    minutes: float = Field(10, gt=0, le=525_600, description="To snooze")
    days: int | None = Field(None, ge=1, le=3660, description="To pause")
    repeat: SkipJsonSchema[Repeat | None] = None
    ahead: bool = Field(False, description="To complete a repeat's next occurrence before it rings")


def _timing(caller: Caller, when: str | None, repeat: Repeat | None) -> dict[str, Any]:
    if not when:
        return {}
    due, read = schedule.resolve(ReminderChange(when=when), caller.person)
    return {"due_at": due} | ({"repeat": repeat or read} if repeat or read else {})


def _create(caller: Caller, wanted: Creating) -> dict[str, object]:
    if any(each.field == "locked" and each.value is not True for each in wanted.devices):
        raise InvalidError(_NO_UNLOCKING)
    if wanted.devices and not caller.in_private_web_chat:
        # They would later run with the person's own grants.
        raise InvalidError("Device actions can be scheduled only in the person's own chat.")
    care = ReminderCare() if wanted.needs_ack and not wanted.devices else None
    new = NewReminder(text=wanted.text, kind=wanted.kind, care=care, **_timing(caller, wanted.when, wanted.repeat))
    reminder = service.create(
        caller.host,
        caller.host.db,
        caller.person,
        new,
        kind="action" if wanted.devices else None,
        actions=[each.model_dump() for each in wanted.devices],
        session_id=caller.turn.session_id if caller.turn else None,
        manner=caller.turn.character.phrases.get("reminder", "{text}") if caller.turn else "{text}",
    )
    return {"id": reminder.id, "summary": wording.read_back(reminder, caller.person)}


def visible(caller: Caller) -> list[Reminder]:
    """Open reminders. Where others can hear, only those that were set in that conversation."""
    return [each for each in store.own_open(caller.host.db, caller.person.id) if _may_see(caller, each)]


def _may_see(caller: Caller, reminder: Reminder) -> bool:
    return caller.private or (caller.turn is not None and reminder.session_id == caller.turn.session_id)


def _list(caller: Caller, wanted: Listing) -> dict[str, object]:
    person = caller.person
    midnight = datetime.combine(person.now(), time(), person.zone)
    dues = [(each.due_at, each) for each in visible(caller)]
    if wanted.today:
        tomorrow = midnight + timedelta(days=1)
        dues = [
            (due, each)
            for _, each in dues
            if each.status == "scheduled"
            for due in schedule.occurrences(each, person, tomorrow, _TIMES_A_DAY)
            if due < tomorrow
        ]
    listed = [
        {"id": each.id, "text": wording.subject(each, person), "kind": each.kind, "when": wording.when(each, person)}
        | {"next": due.astimezone(person.zone).isoformat(timespec="seconds"), "status": each.status}
        for due, each in sorted(dues, key=lambda pair: pair[0])[:_LISTED]
    ]
    log = store.log(caller.host.db, person.id, None, _LISTED, midnight, own=True) if caller.private else []
    fired = [{"id": each.reminder_id, "log": wording.log_line(each, person)} for each in log if each.kind != "action"]
    return {"reminders": listed, "count": len(dues), "fired_today": fired}


def _update(caller: Caller, wanted: Updating) -> dict[str, object]:
    host, person, action = caller.host, caller.person, wanted.action
    reminder = store.get(host.db, person.id, wanted.id)
    found(_may_see(caller, reminder) and (action not in ("pause", "resume") or reminder.kind == "check_in"), "reminder")
    if action == "change":
        change = ReminderChange(text=wanted.text, **_timing(caller, wanted.when, wanted.repeat))
        changed = service.change(host, person, wanted.id, change)
        only_next = _ONLY_NEXT.say(person.language) if change.due_at and changed.repeat and not change.repeat else ""
        return {"summary": only_next + wording.read_back(changed, person)}
    if action == "snooze":
        reminder = service.snooze(host, person, wanted.id, timedelta(minutes=wanted.minutes))
    elif action == "complete":
        if not service.complete(host, person, wanted.id, ahead=wanted.ahead):
            raise ConflictError(_NOTHING_TO_COMPLETE)
    elif action == "cancel":
        service.cancel(host, person, wanted.id)
    else:
        reminder = check_in.pause(host, person, wanted.days if action == "pause" else 0)
    what = wording.line(reminder, person) if action == "cancel" else wording.subject(reminder, person)
    phrase = _SAID["resume" if action == "pause" and wanted.days else action]
    return {
        "summary": phrase.say(person.language, what=what, when=say_time(reminder.due_at, person.now(), person.language))
    }


def _tool(
    name: str,
    title: Phrase,
    description: Phrase,
    arguments: type[A],
    run: Callable[[Caller, A], object],
    effect: Effect,
) -> Tool[A]:
    return Tool(name, description, arguments, run, effect, "everyone", title, permission=PERMISSION)


CREATE = _tool(
    "reminder_create",
    Phrase("设置提醒", "Set a reminder"),
    Phrase(
        "设置提醒、计时器、闹钟，或定时操作设备。",
        "Set a reminder, timer, alarm or delayed device action. Tell the person the time that comes back.",
    ),
    Creating,
    _create,
    "change",
)
LIST = _tool(
    "reminder_list",
    Phrase("查看提醒", "List reminders"),
    Phrase(
        "查看提醒和今天的确认记录。", "The person's reminders, and today's log of which were confirmed (medication)."
    ),
    Listing,
    _list,
    "read",
)
UPDATE = _tool(
    "reminder_update",
    Phrase("修改提醒", "Change a reminder"),
    Phrase("修改、推迟、完成或取消提醒。", "Change, snooze, complete or cancel a reminder from reminder_list."),
    Updating,
    _update,
    "change",
)
