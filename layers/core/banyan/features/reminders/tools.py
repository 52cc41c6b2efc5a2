"""Reminders as tools. Direct commands come through here too, so that grants, the audit and retries treat them alike."""

from collections.abc import Callable
from datetime import datetime, time, timedelta
from typing import Literal

from pydantic import AwareDatetime, BaseModel, Field
from pydantic.json_schema import SkipJsonSchema

from banyan.features.history.follow_up import FollowUp
from banyan.features.reminders import check_in, matching, moving, schedule, service, wording
from banyan.features.reminders.models import NewReminder, Reminder, ReminderCare, ReminderChange, Text, Words
from banyan.features.reminders.store import occurrences, reminders
from banyan.kernel import clock
from banyan.kernel.errors import ConflictError, InvalidError, found
from banyan.kernel.ids import Id
from banyan.kernel.person import Person
from banyan.kernel.text import Phrase
from banyan.kernel.tool import A, Caller, Effect, Tool
from banyan.language.time.repeat import Repeat
from banyan.language.time.text import normalize
from banyan.language.time.wording import say_repeat, say_time

PERMISSION = "reminders"
JUST_SET = FollowUp("reminder_set", str, lasts=timedelta(minutes=10))
"""Keeps the id of the reminder that a reply has set, which "cancel that" is then about."""

_WHEN = "Their own words for the time and any repeat"
_LISTED, _TIMES_A_DAY = 50, 6
SAID = {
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
_ALREADY_SET = Phrase("这条已经设过了。", "That was already set. ")
_ONLY_NEXT = Phrase("只改了下一次。", "Only the next one has moved. ")
_ONLY_THAT = Phrase("只改了那一次。", "Only that one has moved. ")
_SKIPPED = Phrase(
    "{what}：{first}不响。其余照常，下一次是{next}。",
    "Skipped {first}: {what}. It still repeats, and the next is {next}.",
)
_SKIPPED_SEVERAL = Phrase(
    "{what}：从{first}起跳过 {count} 次。其余照常，下一次是{next}。",
    "Skipped {count} times, the first {first}: {what}. It still repeats, and the next is {next}.",
)
_NOT_THEN = Phrase("它那时本来就不会响，所以没有改动。", "It was not going to ring then, so nothing was changed.")
_ONCE_OR_FOR_GOOD = Phrase(
    "这条提醒是重复的，还没有取消。是只跳过那几天，还是以后都不要了？",
    "That reminder repeats, and was not cancelled. Skip only those days, or end it for good?",
)
_NO_PAUSE = Phrase("提醒不能暂停。请说要跳过哪几天。", "A reminder cannot be paused. Say which days to skip.")
_TOO_LITTLE_LEFT = Phrase(
    "剩下的时间没有那么多，所以没有改动。", "There is not that much time left, so nothing was changed."
)
_REPEAT_IN_TEXT = Phrase(
    "内容里写着怎么重复，而时间里没有。请把它写进时间。",
    "The text says how it repeats, and the time does not. Put it in the time.",
)


class Creating(BaseModel):
    text: Text = Field(description="What to say, without the time")
    when: Words = Field(description=_WHEN)
    kind: Literal["reminder", "timer", "alarm"] = "reminder"
    needs_ack: bool = Field(False, description="Repeat until confirmed, as for medication")
    repeat: SkipJsonSchema[Repeat | None] = None


class Listing(BaseModel):
    today: bool = Field(False, description="Only what is still to come today")


class Updating(BaseModel):
    id: Id
    action: Literal["change", "shift", "snooze", "complete", "skip", "cancel", "pause", "resume"] = Field(
        description="skip leaves out some times of a repeat; cancel ends it for good; only the check-in pauses"
    )
    when: Words | None = Field(None, description="The new time, or the days to skip")
    text: Text | None = None
    minutes: float = Field(10, ge=-525_600, le=525_600, description="To snooze, or to shift by (negative: earlier)")
    days: int | None = Field(None, ge=1, le=3660, description="To pause")
    only_next: bool = Field(False, description="To change one time of a repeat")
    ahead: bool = Field(False, description="To complete a repeat's next occurrence before it rings")
    repeat: SkipJsonSchema[Repeat | None] = None
    occurrences: SkipJsonSchema[list[AwareDatetime] | None] = Field(None, max_length=2000)
    """Those that a direct command means. Empty for all of them."""


def _check_text(caller: Caller, wanted: Creating) -> None:
    """A small model may leave "every other day" in the text, and pass only the hour as the time."""
    from banyan.language.time.requests.dividing import read_request

    person = caller.person
    if caller.cause.kind == "workflow" or wanted.repeat or not wanted.text or schedule.exact(wanted.when, person):
        return
    alone = schedule.read(wanted.when, person, wanted.kind == "timer")
    sentence = (
        f"remind me {wanted.when} to {wanted.text}" if wanted.text.isascii() else f"{wanted.when}提醒我{wanted.text}"
    )
    whole = read_request(sentence, person.now(), person.region)
    if not alone.relative and whole and whole.repeat and whole.repeat != alone.repeat:
        raise InvalidError(_REPEAT_IN_TEXT, "unclear_time")


def _create(caller: Caller, wanted: Creating) -> dict[str, object]:
    _check_text(caller, wanted)
    care = ReminderCare() if wanted.needs_ack else None
    new = NewReminder(text=wanted.text, kind=wanted.kind, care=care, when=wanted.when, repeat=wanted.repeat)
    existing = _already_set(caller, new)
    reminder = existing or service.create(
        caller.host,
        caller.host.db,
        caller.person,
        new,
        session_id=caller.turn.session_id if caller.turn else None,
        manner=caller.turn.character.phrases.get("reminder", "{text}") if caller.turn else "{text}",
    )
    if caller.turn:
        JUST_SET.ask(caller.turn, reminder.id)
    head = _ALREADY_SET.say(caller.person.language) if existing else ""
    return {"id": reminder.id, "summary": head + wording.read_back(reminder, caller.person)}


def _already_set(caller: Caller, new: NewReminder) -> Reminder | None:
    """People say a thing again to be sure. A twin would ring too, and no words could tell the two apart."""
    if not caller.turn or new.kind == "timer":
        return None
    due, repeat = schedule.resolve(new, caller.person)
    wanted = (new.kind, new.text.casefold(), due, repeat and say_repeat(repeat, "en"))
    for each in visible(caller):
        has = (each.kind, each.text.casefold(), each.due_at, each.repeat and say_repeat(each.repeat, "en"))
        if has == wanted and each.status == "scheduled" and (each.care or not new.care):
            return each
    return None


def visible(caller: Caller) -> list[Reminder]:
    """Open reminders. Where others can hear, only those that were set in that conversation."""
    return [each for each in reminders.own_open(caller.host.db, caller.person.id) if _may_see(caller, each)]


def _may_see(caller: Caller, reminder: Reminder) -> bool:
    return caller.private or (caller.turn is not None and reminder.session_id == caller.turn.session_id)


def _list(caller: Caller, wanted: Listing) -> dict[str, object]:
    person = caller.person
    midnight = datetime.combine(person.now(), time(), person.zone)
    entries = []
    for each in visible(caller):
        dues = schedule.left_today(each, person) if wanted.today else [each.rings_at]
        entries += [(each, dues)] if len(dues) > _TIMES_A_DAY else [(each, [due]) for due in dues]
    # If some must be left out, it is not those that need confirming.
    kept = sorted(entries, key=lambda entry: (entry[0].care is None, entry[1][0]))[:_LISTED]
    listed = [_entry(each, dues, person) for each, dues in sorted(kept, key=lambda entry: entry[1][0])]
    log = occurrences.log(caller.host.db, person.id, None, _LISTED, midnight) if caller.private else []
    fired = [{"id": each.reminder_id, "log": wording.log_line(each, person)} for each in log]
    return {"reminders": listed, "count": len(entries), "fired_today": fired}


def _entry(reminder: Reminder, dues: list[datetime], person: Person) -> dict[str, object]:
    first, last = (due.astimezone(person.zone).isoformat(timespec="seconds") for due in (dues[0], dues[-1]))
    entry = {"id": reminder.id, "text": wording.subject(reminder, person), "kind": reminder.kind}
    timing = {"when": wording.when(reminder, person), "next": first, "status": reminder.status}
    return {**entry, **timing, **({"times": len(dues), "last": last} if len(dues) > 1 else {})}


def _update(caller: Caller, wanted: Updating) -> dict[str, object]:
    host, person, action = caller.host, caller.person, wanted.action
    reminder = reminders.get(host.db, person.id, wanted.id)
    found(_may_see(caller, reminder), "reminder")
    if action in ("change", "shift"):
        return {"summary": _change(caller, reminder, wanted)}
    if action == "skip" or (action in ("cancel", "pause") and wanted.when and reminder.kind != "check_in"):
        return {"summary": _skip(caller, reminder, wanted)}
    if action == "resume" and reminder.kind != "check_in":
        return {"summary": wording.read_back(service.unskip(host, person, wanted.id), person)}
    if action == "snooze":
        reminder = service.snooze(host, person, wanted.id, timedelta(minutes=abs(wanted.minutes)))
    elif action == "complete":
        if not service.complete(host, person, wanted.id, ahead=wanted.ahead):
            raise ConflictError(_NOTHING_TO_COMPLETE)
    elif action == "cancel":
        _check_ending(caller, reminder, wanted)
        service.cancel(host, person, wanted.id)
    elif reminder.kind != "check_in":
        raise InvalidError(_NO_PAUSE)
    else:
        reminder = check_in.pause(host, person, wanted.days if action == "pause" else 0)
    what = wording.line(reminder, person) if action == "cancel" else wording.subject(reminder, person)
    phrase = SAID["resume" if action == "pause" and wanted.days else action]
    return {
        "summary": phrase.say(person.language, what=what, when=say_time(reminder.due_at, person.now(), person.language))
    }


def _check_ending(caller: Caller, reminder: Reminder, wanted: Updating) -> None:
    """The model does not end a series on a message that speaks of certain days."""
    from banyan.language.time.reading import read_time

    if reminder.repeat and caller.turn and wanted.occurrences is None:
        text, person = normalize(caller.turn.text), caller.person
        reading = read_time(text, person.now(), person.region)
        names_days = reading and not reading.repeat and (reading.names_day or reading.relative)
        if (names_days or matching.ONCE.search(text)) and not matching.FOR_GOOD.search(text):
            raise ConflictError(_ONCE_OR_FOR_GOOD)


def _change(caller: Caller, reminder: Reminder, wanted: Updating) -> str:
    person, one = caller.person, wanted.occurrences[0] if wanted.occurrences else None
    change = ReminderChange(text=wanted.text, occurrence=one)
    if wanted.action == "shift":
        change.due_at = (one or reminder.rings_at) + timedelta(minutes=wanted.minutes)
        if change.due_at <= clock.now():
            raise InvalidError(_TOO_LITTLE_LEFT, "unclear_time")
    elif wanted.repeat:
        change.repeat = wanted.repeat
    elif wanted.when:
        change.when = wanted.when
        # "To 6:30" is every day's time, unless it is not clear which of a day's times is meant.
        is_clear = one or (reminder.repeat and len(reminder.repeat.times) == 1 and not reminder.snoozed_until)
        is_series = reminder.repeat and is_clear and not wanted.only_next
        change.series = bool(is_series and moving.is_only_a_clock(change, person))
    changed = service.change(caller.host, person, reminder.id, change)
    if changed.kind == "timer" and changed.rings_at != reminder.rings_at and not changed.repeat:
        return wording.time_left(changed, person)
    was, now = reminder.repeat, changed.repeat
    keeps_its_times = was and (not now or say_repeat(was, "en") == say_repeat(now, "en"))
    if keeps_its_times and not change.series and changed.rings_at != reminder.rings_at:
        head = _ONLY_THAT if one and one != reminder.rings_at else _ONLY_NEXT
        return head.say(person.language) + wording.read_back(changed, person)
    return wording.read_back(changed, person)


def _skip(caller: Caller, reminder: Reminder, wanted: Updating) -> str:
    person, dues = caller.person, wanted.occurrences or [reminder.rings_at]
    if wanted.when:
        moment = schedule.exact(wanted.when, person)
        words = f"{moment.astimezone(person.zone):%F}" if moment else normalize(wanted.when)
        which = matching.which_of(words, person.now(), person.region)
        if which.words or (which.when and which.when.repeat) or not (which.days or which.when or which.once):
            raise InvalidError(schedule.DOUBTS[None], "unclear_time")
        dues = matching.occurrences_meant(which, reminder, person)
        dues = [due for due in dues if due == moment] or dues[: None if which.days else 1]
        if not dues:
            raise ConflictError(_NOT_THEN)
    left, now, language = service.skip(caller.host, person, reminder.id, dues), person.now(), person.language
    if left.status == "cancelled":
        return SAID["cancel"].say(language, what=wording.line(reminder, person))
    first, following = (say_time(at, now, language) for at in (dues[0], left.rings_at))
    phrase = _SKIPPED if len(dues) == 1 else _SKIPPED_SEVERAL
    return phrase.say(language, what=wording.subject(left, person), first=first, count=len(dues), next=following)


def _tool(
    name: str,
    title: Phrase,
    description: Phrase,
    arguments: type[A],
    run: Callable[[Caller, A], object],
    effect: Effect,
) -> Tool[A]:
    return Tool(
        name,
        description,
        arguments,
        run,
        effect,
        "everyone",
        title,
        at_home=True,
        deeds=("reminder",),
        permission=PERMISSION,
    )


CREATE = _tool(
    "reminder_create",
    Phrase("设置提醒", "Set a reminder"),
    Phrase(
        "设置提醒、计时器或闹钟。",
        "Set a reminder, timer or alarm. Tell the person the time that comes back.",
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
    Phrase(
        "修改、推迟、完成、跳过或取消提醒。",
        "Change, skip, snooze, complete or cancel a reminder or timer from reminder_list.",
    ),
    Updating,
    _update,
    "change",
)
