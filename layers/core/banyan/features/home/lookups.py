"""Reads the home, for the tools and for the features above. The caller checks `permits(caller, tools.QUERY)`."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from banyan.features.home import overview, service, weather, wording
from banyan.features.home.assistant.socket import AssistantError
from banyan.features.home.degrees import scale_of
from banyan.features.home.detectors import Detects
from banyan.features.home.models import Change, Device, DeviceType, Errand, Home
from banyan.features.home.store import homes
from banyan.features.home.understanding.interpret import mentioned, understand
from banyan.features.home.understanding.layout import Layout
from banyan.features.home.understanding.meaning import Command, Question, Situation
from banyan.features.home.understanding.text import phrase
from banyan.kernel.tool import Caller


@dataclass(frozen=True)
class Plan:
    """What a sentence would do."""

    changes: Sequence[Change]
    mentioned: Sequence[Device]


def home_and_layout(caller: Caller) -> tuple[Home, Layout]:
    home = caller.loaded.get(homes.HOME) or service.home_of(caller.host.db, caller.person)
    return home, service.layout_of(caller.host.db, home)


def matching(layout: Layout, words: str | None) -> Sequence[Device]:
    """By id, name, room or kind. Their states may be old."""
    devices = list(layout.devices.values())
    if not words:
        return devices
    named = [layout.devices[words]] if words in layout.devices else mentioned(words, layout)
    named = [*named, *layout.apart_named.get(phrase(words), ())]
    return named or [device for device in devices if device.type == words]


def current(caller: Caller, words: str) -> list[Device]:
    """The devices that the words name, as they are now."""
    home, layout = home_and_layout(caller)
    return service.current(caller.host, home, [device.id for device in matching(layout, words)])


def current_of(caller: Caller, keys: Collection[str]) -> list[Device]:
    return service.current(caller.host, home_and_layout(caller)[0], keys)


def detectors_called(caller: Caller, words: str, kinds: Collection[Detects]) -> list[Device]:
    """Sensors of these kinds, by words that are all of their name, part of it or their room. With no words, all."""
    _, layout = home_and_layout(caller)
    sensors = [each for each in layout.fixtures if each.detector in kinds]
    if not words:
        return sensors
    # The grammar knows that the "patio door" is watched by the "Patio Contact".
    asked = understand(f"is {words} open", Situation(layout, list))
    by_grammar = asked.devices if isinstance(asked, Question) else ()
    for named in (layout.whole_name(words), layout.in_room(words), layout.called(sensors, [phrase(words)]), by_grammar):
        if found := [each for each in named if each.detector in kinds]:
            return found
    return []


def of_type(caller: Caller, kind: DeviceType) -> list[Device]:
    """For one that is set apart, such as a to-do list. It costs nothing in a home with no Home Assistant."""
    home = caller.loaded.get(homes.HOME)
    apart = service.layout_of(caller.host.db, home).apart if home and home.link else []
    return [device for device in apart if device.type == kind]


def run_errand(caller: Caller, entity: str, service_name: str, **data: object) -> dict[str, Any]:
    home, _ = home_and_layout(caller)
    return service.run_errand(caller.host, home, Errand(entity=entity, service=service_name, data=data))


def forecast(caller: Caller, device: Device) -> dict[date, str]:
    """By the person's own days. Empty if there is no daily forecast to be had."""
    try:
        days = run_errand(caller, device.id, "get_forecasts", type="daily").get("forecast", [])
    except AssistantError:
        return {}
    zone, scale = caller.person.zone, scale_of(caller.person)
    return {
        datetime.fromisoformat(day["datetime"]).astimezone(zone).date(): weather.outlook(
            day, device, caller.language, scale
        )
        for day in days
    }


def plan(caller: Caller, text: str, area: str | None = None) -> Plan:
    home, layout = home_and_layout(caller)
    scale = scale_of(caller.person)
    situation = Situation(
        layout, lambda some: service.current(caller.host, home, [each.id for each in some]), area, scale=scale
    )
    meaning = understand(text, situation)
    changes = meaning.changes if isinstance(meaning, Command) else ()
    return Plan(changes, mentioned(text, layout))


def summary(caller: Caller) -> list[str]:
    """What needs attention, and a few readings."""
    home, _ = home_and_layout(caller)
    lines = overview.lines(service.current(caller.host, home), caller.language, scale_of(caller.person))
    return [wording.labelled(line, home, caller.language) for line in lines]
