from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from banyan.kernel.events import Event, TriggerEvent


@dataclass(frozen=True)
class DevicesReplaced(Event):
    """Devices were added, edited or removed, or the link to Home Assistant changed."""


@dataclass(frozen=True)
class HomeLocated(Event):
    """Home Assistant has said which time zone the house is in, for the first time or differently."""

    timezone: str


@dataclass(frozen=True)
class DeviceChanged(TriggerEvent):
    topic = "device.changed"
    device: str
    name: str
    field: str
    old: Any
    value: Any
    cause: Mapping[str, Any]
    unit: Any
    detects: str | None
    in_demo_home: bool
