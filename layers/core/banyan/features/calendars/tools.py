from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta
from typing import Literal

from pydantic import BaseModel, Field

from banyan.features.calendars import agenda, changes, service, wording
from banyan.features.calendars.models import CalendarEvent, EventChange, Location, Minutes, NewEvent, Title, When
from banyan.features.reminders import schedule
from banyan.features.reminders import tools as reminders
from banyan.features.reminders.wording import subject
from banyan.features.tools.grants import permits
from banyan.kernel.errors import InvalidError, found
from banyan.kernel.ids import Id
from banyan.kernel.text import Phrase
from banyan.kernel.tool import Caller, Report, Tool
from banyan.language.folding import fold
from banyan.language.overlap import share
from banyan.language.time.ahead import days_meant
from banyan.language.time.wording import say_clock

_MOST_TOLD, _MOST_FOUND = 40, 8
_SEARCHED_AHEAD = timedelta(365)
_MOST_RINGS = 400

_WHICH_DAYS = Phrase("你问的是哪一天，或哪几天？", "Which day or days do you mean?")
_NO_CALENDAR = Phrase(
    "还没有连接日历，可以在“今天”页面添加。", "No calendar is connected. You can add one on the Today page."
)
_NOTHING = Phrase("{days}日历上没有安排。", "There is nothing in your calendar for {days}.")
_NO_SUCH = Phrase("{days}的日历上没找到“{query}”。", "I found no “{query}” in your calendar for {days}.")
_STRETCH = Phrase("{first}到{last}", "{first} to {last}")
_HEADING = Phrase("{day}：", "{day}:")
_REMINDER = Phrase("{clock} 提醒：{text}", "{clock} Reminder: {text}")
_MORE = Phrase("还有 {count} 项，在“今天”页面。", "And {count} more, on the Today page.")
_NEEDS = Phrase("新日程需要名称和时间。", "A new event needs a title and a time.")
_NEEDS_ID = Phrase("是哪个日程？请先查一下。", "Which event? Look it up first.")
_ADDED = Phrase("已加到“{calendar}”：{event}。", "Added to {calendar}: {event}.")
_REPEATS = Phrase("之后按时重复。", " It repeats from then on.")
_CHANGED = Phrase("已改好：{event}。", "Changed: {event}.")
_CANCELLED = Phrase("已取消：{event}。", "Cancelled: {event}.")
_ONLY_THIS = Phrase("其他几次不变。", " The others in its series stay.")
_ALL_CANCELLED = Phrase("“{title}”每一次都取消了。", "Every “{title}” is cancelled.")
_CANCEL_ALL = Phrase("要把“{title}”的每一次都从日历上删掉吗？", "Delete every “{title}” from the calendar?")


class Looking(BaseModel):
    when: str = Field("", max_length=100, description='Such as "Monday", "next week" or "2027-03-01/2027-03-05"')
    query: str = Field("", max_length=100, description="Words of a title, to search the coming year")


class Changing(BaseModel):
    action: Literal["add", "change", "cancel"]
    id: Id | None = Field(None, description="From calendar_events")
    title: Title | None = None
    when: When | None = Field(None, description="The start, in the person's words")
    minutes: Minutes | None = None
    location: Location | None = None
    calendar: str = Field("", max_length=80, description="Its name, only if they say one")
    whole_series: bool = Field(False, description="For cancel")


def _look(caller: Caller, asked: Looking) -> Report:
    language, today = caller.language, caller.person.now().date()
    usual = (today, today + (_SEARCHED_AHEAD if asked.query else timedelta(6)))
    if not (days := days_meant(asked.when, caller.person.now(), caller.person.region) if asked.when else usual):
        raise InvalidError(_WHICH_DAYS, "unclear_time")
    if not agenda.has_any(caller):
        return Report("done", _NO_CALENDAR.say(language), {"events": []})
    coming = agenda.between(caller, *days)
    events = matching(coming.items, asked.query) if asked.query else coming.items
    first, last = (wording.day_name(day, today, language) for day in days)
    stretch = first if first == last else _STRETCH.say(language, first=first, last=last)
    nothing = [] if events else [(_NO_SUCH if asked.query else _NOTHING).say(language, days=stretch, query=asked.query)]
    if asked.when and not events:
        events = coming.items  # What else is on those days may be the answer: would lunch clash with anything?
    told = events[: _MOST_TOLD if asked.when or not asked.query else _MOST_FOUND]
    more = [_MORE.say(language, count=len(events) - len(told))] if len(events) > len(told) else []
    by_day = _by_day(caller, told, [] if asked.query else list(_reminders(caller, *days)), days[0])
    ids = [{"id": each.id, "title": each.title, "start": each.start, "calendar": each.calendar} for each in told]
    return Report("done", "\n\n".join([*nothing, *by_day, *more, *coming.notes]), {"events": ids})


def matching(events: Sequence[CalendarEvent], query: str) -> list[CalendarEvent]:
    """Those that have the most of the query's words, and at least half: "dentist appointment" finds "Dentist"."""
    shares = [share(query, f"{each.title} {each.location}") for each in events]
    best = max([*shares, 0.5])
    return [each for each, part in zip(events, shares, strict=True) if part == best]


def _reminders(caller: Caller, first: date, last: date) -> Iterator[tuple[datetime, str]]:
    """For one or two days, each reminder's first time in each. Over a week they would bury the events."""
    if (last - first).days > 1 or not permits(caller, reminders.LIST):
        return
    person, end = caller.person, agenda.midnight(last + timedelta(1), caller.person)
    for reminder in reminders.visible(caller):
        if reminder.status == "scheduled" and reminder.kind == "reminder":
            dues = [due.astimezone(person.zone) for due in schedule.occurrences(reminder, person, end, _MOST_RINGS)]
            for due in {due.date(): due for due in reversed(dues) if first <= due.date() <= last}.values():
                clock = say_clock(due.time().replace(second=0), caller.language)
                yield due, _REMINDER.say(caller.language, clock=clock, text=subject(reminder, person))


def _by_day(
    caller: Caller, events: Sequence[CalendarEvent], others: Sequence[tuple[datetime, str]], first: date
) -> list[str]:
    language, today, start = caller.language, caller.person.now().date(), agenda.midnight(first, caller.person)
    lines = [(at := max(each.start, start), wording.line(each, at.date(), today, language)) for each in events]
    days = defaultdict(list)
    for at, line in sorted([*lines, *others], key=lambda each: each[0]):
        days[wording.day_name(at.date(), today, language)].append(f"- {line}")
    return ["\n".join([_HEADING.say(language, day=day[0].upper() + day[1:]), *each]) for day, each in days.items()]


def _change(caller: Caller, asked: Changing) -> Report:
    if asked.action == "add":
        event = changes.add(caller, _new_event(caller, asked))
        said = [_ADDED, _REPEATS]
    elif not asked.id:
        raise InvalidError(_NEEDS_ID, "unclear_event")
    elif asked.action == "change":
        event = changes.change(caller, asked.id, EventChange.model_validate(asked.model_dump()))
        said = [_CHANGED, _ONLY_THIS]
    else:
        event = changes.cancel(caller, asked.id, whole_series=asked.whole_series)
        said = [_ALL_CANCELLED] if asked.whole_series and event.repeats else [_CANCELLED, _ONLY_THIS]
    dated = wording.dated(event, caller.person.now().date(), caller.language)
    values = {"event": dated, "calendar": event.calendar, "title": event.title}
    summary = "".join(each.say(caller.language, **values) for each in (said if event.repeats else said[:1]))
    return Report("done", summary, {"id": event.id})


def _new_event(caller: Caller, asked: Changing) -> NewEvent:
    if not (asked.title and asked.when):
        raise InvalidError(_NEEDS, "unclear_event")
    new = NewEvent(title=asked.title, when=asked.when, minutes=asked.minutes, location=asked.location or "")
    if asked.calendar:
        named = {key: name for key, name in agenda.names(caller).items() if fold(asked.calendar) in fold(name)}
        new.calendar_id = min(found(named, service.CALENDAR), key=lambda key: len(named[key]))
    return new


def _confirm(caller: Caller, asked: Changing) -> str | None:
    if asked.action == "cancel" and asked.whole_series and asked.id:
        _, event = changes.get(caller, asked.id)
        return _CANCEL_ALL.say(caller.language, title=event.title) if event.repeats else None
    return None


EVENTS = Tool(
    "calendar_events",
    Phrase("查看日历上某几天的日程，或查找一个日程。", "Read the calendar for some days, or find an event."),
    Looking,
    _look,
    access="everyone",
    at_home=True,
    title=Phrase("查看日历", "Read the calendar"),
    # Anyone can send an invitation, and with it a title.
    outside_text=True,
    timeout_s=30,
)
CHANGE = Tool(
    "calendar_change",
    Phrase("在日历上添加、修改或取消日程。", "Add, change or cancel a calendar event. It rings no alert."),
    Changing,
    _change,
    effect="change",
    access="everyone",
    title=Phrase("修改日历", "Change the calendar"),
    confirm=_confirm,
    deeds=("reminder", "record"),
    timeout_s=30,
)
