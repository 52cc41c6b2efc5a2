"""The facts of the day, each from the tool of the feature that knows it."""

from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any

from pydantic import BaseModel

from banyan.features.briefing.models import BriefingSection, BriefingSettings, Topic
from banyan.features.briefing.past_dates import as_of_today
from banyan.features.builtin_tools.tools import WEATHER
from banyan.features.builtin_tools.weather import Place
from banyan.features.calendars import agenda, wording
from banyan.features.calendars.tools import EVENTS
from banyan.features.home import tools as home
from banyan.features.memory import tools as memory
from banyan.features.reminders import doses
from banyan.features.reminders import tools as reminders
from banyan.features.tools import executor
from banyan.features.tools.grants import permits
from banyan.kernel.text import Phrase
from banyan.kernel.tool import AnyArguments, Caller, Tool
from banyan.language.time.wording import say_clock

_MOST_ABOUT_HOME = 15
_MOST_EVENTS = 20
_TITLES = {
    "events": Phrase("今天的日程", "In your calendar"),
    "reminders": Phrase("今天的提醒", "Today"),
    "home": Phrase("家里", "At home"),
    "weather": Phrase("天气", "Weather"),
    "threads": Phrase("之前聊到的", "Still open"),
}
_NOTHING_DUE = Phrase("今天没有提醒。", "No reminders today.")
_UNCONFIRMED = Phrase("{time} {text}（还没确认）", "{time} {text} (not confirmed yet)")
_OFTEN = Phrase("（共 {times} 次，到{last}）", " ({times} times, until {last})")
_MORE = Phrase("还有 {count} 条。", "And {count} more.")
_UNAVAILABLE = Phrase("暂时查不到。", "Not available just now.")
_FORECAST = Phrase(
    "{place}：{sky}，{low}～{high}°C，降水概率 {rain_percent}%",
    "{place}: {sky}, {low} to {high} °C, {rain_percent}% chance of rain",
)


def _reminders(result: Mapping[str, Any], caller: Caller) -> list[str]:
    def clock_of(moment: str) -> str:
        return say_clock(datetime.fromisoformat(moment).time().replace(second=0), language)

    language, lines = caller.language, []
    for each in result["reminders"]:
        often = _OFTEN.say(language, times=each["times"], last=clock_of(each["last"])) if "times" in each else ""
        lines.append(f"{clock_of(each['next'])} {each['text']}{often}")
    if more := result["count"] - len(lines):
        lines.append(_MORE.say(language, count=more))
    return [*_unconfirmed_doses(caller), *lines] or [_NOTHING_DUE.say(language)]


def _unconfirmed_doses(caller: Caller) -> list[str]:
    """Those that rang earlier today, which the list of what is to come leaves out."""
    person, language = caller.person, caller.language
    rung = sorted(
        (each.due_at.astimezone(person.zone), each.text) for each in doses.unconfirmed(caller.host.db, person.id)
    )
    return [
        _UNCONFIRMED.say(language, time=say_clock(due.time().replace(second=0), language), text=text)
        for due, text in rung
        if caller.private and due.date() == person.now().date()
    ]


def _home(result: Mapping[str, Any], caller: Caller) -> list[str]:
    lines, more = list(result["lines"]), len(result["lines"]) - _MOST_ABOUT_HOME
    return [*lines[:_MOST_ABOUT_HOME], _MORE.say(caller.language, count=more)] if more > 1 else lines


def _weather(result: Mapping[str, Any], caller: Caller) -> list[str]:
    return [_FORECAST.say(caller.language, place=result["place"], **result["days"][0])]


def _threads(result: Mapping[str, Any], caller: Caller) -> list[str]:
    now = caller.person.now()
    said = ((each["text"], datetime.fromisoformat(each["said_at"])) for each in result["open_threads"])
    return [as_of_today(text, at.astimezone(now.tzinfo).date(), now.date()) for text, at in said]


def _events(caller: Caller) -> list[BriefingSection]:
    """Not through the tool, after whose outside text the weather could not be asked for."""
    language, today = caller.language, caller.person.now().date()
    coming = agenda.between(caller, today, today)
    lines = [wording.line(each, today, today, language) for each in coming.items[:_MOST_EVENTS]]
    more = [_MORE.say(language, count=len(coming.items) - len(lines))] if len(coming.items) > len(lines) else []
    lines += more + coming.notes
    return [BriefingSection(topic="events", title=_TITLES["events"].say(language), lines=lines)] if lines else []


def gather(caller: Caller, settings: BriefingSettings) -> list[BriefingSection]:
    """A source that fails is said to be unavailable; one that the person may not use is left out."""
    sources: dict[Topic, tuple[Tool[Any], BaseModel, Callable[[Mapping[str, Any], Caller], list[str]]]] = {
        "reminders": (reminders.LIST, reminders.Listing(today=True), _reminders),
        "home": (home.OVERVIEW, AnyArguments(), _home),
        "threads": (memory.RECENT, memory.Recent(days=14, limit=5), _threads),
    }
    if settings.place:
        sources["weather"] = (WEATHER, Place(place=settings.place, days=1), _weather)
    sections = _events(caller) if "events" in settings.topics and permits(caller, EVENTS) else []
    for topic in (each for each in dict.fromkeys(settings.topics) if each in sources):
        tool, arguments, read = sources[topic]
        outcome = executor.call(caller, tool, arguments)
        if outcome.error and outcome.error.code == "not_granted":
            continue
        if lines := (read(outcome.result, caller) if outcome.ok else [_UNAVAILABLE.say(caller.language)]):
            sections.append(BriefingSection(topic=topic, title=_TITLES[topic].say(caller.language), lines=lines))
    return sections
