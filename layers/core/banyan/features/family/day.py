"""A person's day as a relative may see it. Each part is read only if it is shared."""

from datetime import date, datetime, time, timedelta
from functools import partial

from banyan.features.family import digest, sharing
from banyan.features.family.models import Day, DayEntry, Medicine
from banyan.features.health import service as health
from banyan.features.health import wording as health_wording
from banyan.features.reminders import ringing, schedule, wording
from banyan.features.reminders.models import Reminder, ReminderOccurrence
from banyan.features.reminders.store import occurrences, reminders
from banyan.kernel.db import Db
from banyan.kernel.person import Person
from banyan.kernel.text import Phrase
from banyan.language.time.wording import say_clock, say_repeat

_WEEK, _DAY, _A_NIGHT = timedelta(days=7), timedelta(days=1), timedelta(hours=14)
_MOST, _MOST_SAID = 500, 8
_THERE = Phrase("{name}那边现在是{clock}。", "It is {clock} where {name} is, and the times below are theirs.")
_NOTHING = Phrase(
    "{name}没有和你分享日常的情况，所以我没有可以告诉你的。可以在“家人关怀”页面请对方同意，或者让我带句话。",
    "{name} shares nothing of their day with you, so I have nothing to tell. You can ask them "
    "to on the Family care page, "
    "or have me pass on a message.",
)
_STATES = {
    "done": Phrase("{done}确认了", "confirmed {done}"),
    "waiting": Phrase("还没有确认", "not confirmed yet"),
    "delivered": Phrase("提醒过了，没有确认的记录", "rang, with no record of an answer"),
    "missed": Phrase("⚠ 没有确认", "⚠ missed"),
    "ran_out": Phrase("⚠ 药没有了", "⚠ run out"),
    "coming": Phrase("还没到时间", "still to come"),
}
_ENTRY = Phrase("- {when} {what}：{state}", "- {when}, {what}: {state}")
_READING = Phrase("- {when} {what}", "- {when}, {what}")
_OUTSIDE = Phrase("（⚠ 超出设定的范围）", " (⚠ outside the limits)")
_QUIET = Phrase("今天还没有记录。", "Nothing is recorded today.")
_NOT_SHARED = Phrase("没有分享：{what}。", "Not shared with you: {what}.")


def of(db: Db, person: Person, viewer: Person, on: date | None = None) -> Day:
    shared = list(sharing.PURPOSES) if viewer.id == person.id else sharing.shared_with(db, person, viewer.id)
    today = person.now().date()
    start = datetime.combine(on or today, time(), person.zone)
    end = start + timedelta(days=1)

    def is_shared(each: Reminder | ReminderOccurrence) -> bool:
        if each.kind == "check_in":
            return "check_in" in shared
        return "doses" in shared and ringing.is_dose(each)

    own = [each for each in reminders.own_open(db, person.id) if is_shared(each) and each.status == "scheduled"]
    log = [
        each
        for each in occurrences.between(db, person.id, start - _WEEK, end)
        if is_shared(each) and each.status != "cancelled"
    ]
    entries = [_entry(each, viewer) for each in log]
    coming = [
        DayEntry(kind=each.kind, text=wording.subject(each, viewer), due_at=due, state="coming")
        for each in own
        for due in schedule.left_today(each, person)
        if start.date() == today and due != each.snoozed_until
    ]
    readings = health.recent(db, person.id, viewer, start - _WEEK, _MOST) if "readings" in shared else []
    return Day(
        name=person.display_name,
        timezone=person.timezone,
        on=start.date(),
        shared=shared,
        entries=sorted([*(each for each in entries if each.due_at >= start), *coming], key=lambda each: each.due_at),
        missed_before=[each for each in entries if each.due_at < start and each.state in ("missed", "ran_out")],
        readings=[each for each in reversed(readings) if start <= each.at < end],
        readings_before=[each for each in readings if each.at < start][:_MOST_SAID],
        medicines=[
            Medicine(name=each.text, when=say_repeat(each.repeat, viewer.language))
            for each in own
            if each.repeat and each.kind != "check_in"
        ],
    )


def _entry(occurrence: ReminderOccurrence, viewer: Person) -> DayEntry:
    state = "ran_out" if occurrence.ran_out and occurrence.status == "missed" else occurrence.status
    return DayEntry.model_validate(
        occurrence.model_dump() | {"text": wording.subject(occurrence, viewer), "state": state}
    )


def _before_today(db: Db, person: Person, viewer: Person, today: Day, since: datetime) -> list[DayEntry]:
    """The week's misses, and all since `since`: the evening of one who asks from afar may be their next morning."""
    lately = [each for each in of(db, person, viewer, today.on - _DAY).entries if each.due_at >= since]
    return [*[each for each in today.missed_before if each not in lately][-_MOST_SAID:], *lately[-3 * _MOST_SAID :]]


def in_words(db: Db, person: Person, viewer: Person, *, with_yesterday: bool = False) -> str:
    day, language, now = of(db, person, viewer), viewer.language, person.now()
    if not set(day.shared) - {"emergency"}:
        return _NOTHING.say(language, name=day.name)

    their_midnight, own_midnight = (datetime.combine(each.date(), time(), each.tzinfo) for each in (now, viewer.now()))
    since = their_midnight - _DAY if with_yesterday else min(own_midnight, now - _A_NIGHT)
    clock = say_clock(now.time().replace(second=0, microsecond=0), language)
    when = partial(health_wording.when, now=now, language=language)
    lines = [_THERE.say(language, name=day.name, clock=clock)] if person.timezone != viewer.timezone else []
    for entry in [*_before_today(db, person, viewer, day, since), *day.entries[: 3 * _MOST_SAID]]:
        done = entry.done_at and wording.when_confirmed(entry.due_at, entry.done_at, now, language)
        state = _STATES[entry.state].say(language, done=done)
        lines.append(_ENTRY.say(language, when=when(entry.due_at), what=entry.text, state=state))
    readings = [*(each for each in reversed(day.readings_before) if each.at >= since), *day.readings]
    lines += [
        _READING.say(language, when=when(each.at), what=each.text) + _OUTSIDE.say(language) * each.outside_limits
        for each in readings[-_MOST_SAID:] or day.readings_before[:2]
    ]
    if not (day.entries or day.readings) and set(day.shared) - {"emergency", "digest"}:
        lines.append(_QUIET.say(language))
    if "digest" in day.shared:
        lines.append(digest.text(db, person, language).partition("\n")[0])
    if hidden := [
        each for each in sharing.PURPOSES if each in ("doses", "readings", "check_in") and each not in day.shared
    ]:
        lines.append(_NOT_SHARED.say(language, what=sharing.in_words(hidden, language)))
    return "\n".join(lines)
