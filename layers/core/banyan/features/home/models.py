"""Devices, their fields, and what may be written to each."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, StringConstraints, model_validator

from banyan.features.home import detectors
from banyan.features.home.detectors import Detects
from banyan.kernel.text import Phrase
from banyan.kernel.tool import Cause

MAX_DEVICES = 5000
MAX_SATELLITES = 200
MAX_MEMBERS = 500
ALWAYS_GUARDED = ("lock", "alarm")
"""Types whose confirmation no owner can waive."""

DemoType = Literal[
    "light", "ac", "curtain", "gate", "lock", "fan", "switch", "tv", "speaker", "humidifier", "vacuum", "sensor"
]
DeviceType = Literal[
    DemoType, "valve", "appliance", "alarm", "scene", "script", "person", "weather", "todo", "calendar"
]
Order = Literal["run", "track", "clean"]
"""A field that is done rather than set, so it is in no state and cannot be read back or undone."""
LONGEST_LABEL = 100
Label = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=LONGEST_LABEL, pattern=r"^[^\x00]*$")
]
Value = bool | Annotated[int, Field(ge=-(2**53), le=2**53)] | FiniteFloat | Label

COLORS = {
    "white": (255, 255, 255),
    "warm white": (255, 214, 170),
    "cool white": (212, 235, 255),
    "red": (255, 0, 0),
    "orange": (255, 140, 0),
    "yellow": (255, 230, 0),
    "green": (0, 255, 0),
    "cyan": (0, 255, 255),
    "blue": (0, 0, 255),
    "purple": (160, 32, 240),
    "pink": (255, 130, 190),
    "brown": (150, 75, 0),
}
MODES = ("cool", "heat", "auto", "dry", "fan")

ARMINGS = ("off", "home", "away", "night", "vacation")
ORDERS: tuple[Order, ...] = get_args(Order)
BETWEEN_ROOMS = ", "
"""In the value of `clean`."""

SWITCHES = ("power", "locked", "playing", "muted")
RANGES: dict[str, tuple[float, float]] = {
    "brightness": (1, 100),
    "position": (0, 100),
    "speed": (0, 100),
    "volume": (0, 100),
    "temperature": (16, 32),
}
WRITABLE = (*SWITCHES, *RANGES, "color", "mode", "armed", *ORDERS)
CONDITION = "condition"
"""A field that is there only while a device is `jammed` or its state `unknown`. Its other fields are then old."""


_ALWAYS_SETTABLE = (("locked", "lock"), ("armed", "alarm"))


class Device(BaseModel):
    """A device can be set in exactly those writable fields that its state has, and in its `orders`."""

    model_config = ConfigDict(frozen=True)

    id: Label
    name: Label
    type: DeviceType
    area: Label | None = None
    state: dict[Label, Value] = Field(default_factory=dict, max_length=20)
    available: bool = True
    aliases: list[Label] = Field(default_factory=list, max_length=20)
    area_aliases: list[Label] = Field(default_factory=list, max_length=20)
    floor: Label | None = None
    floor_aliases: list[Label] = Field(default_factory=list, max_length=20)
    orders: list[Order] = Field(default_factory=list, max_length=3)
    rooms: list[Label] = Field(default_factory=list, max_length=100, description="Those that a vacuum can be sent to")
    guarded: bool = Field(default=False, description="It could open the house, so working it needs confirmation")
    marked: bool | None = Field(default=None, description="An owner's own choice of `guarded`, if they have made one")
    members: list[Label] = Field(default_factory=list, max_length=MAX_MEMBERS, description="The entities that it works")
    takes_events: bool = Field(default=False, description="For a calendar: events can be added to it")
    temperature_range: tuple[FiniteFloat, FiniteFloat] | None = None
    modes: list[Label] | None = Field(default=None, max_length=20)
    detects: Detects | None = Field(default=None, description="For a sensor whose value is on or off: what on means")
    drifts: bool = Field(default=False, description="In the simulated home: its reading or battery moves with time")

    @model_validator(mode="after")
    def _fields_have_their_types(self) -> Self:
        for field, value in self.state.items():
            if field in SWITCHES and not isinstance(value, bool):
                raise ValueError(Phrase(f"{field} 只能是 true 或 false", f"{field} must be true or false"))
            if field in RANGES and isinstance(value, bool | str):
                raise ValueError(Phrase(f"{field} 必须是数字", f"{field} must be a number"))
        return self

    def can(self, field: str) -> bool:
        if field in ORDERS:
            return field in self.orders
        return field in WRITABLE and (field in self.state or (field, self.type) in _ALWAYS_SETTABLE)

    @property
    def known(self) -> dict[str, Value]:
        """What can be relied on."""
        if CONDITION in self.state:
            return {field: self.state[field] for field in (CONDITION, "battery") if field in self.state}
        return self.state

    @property
    def detector(self) -> Detects | None:
        if self.type != "sensor" or self.detects:
            return self.detects
        if not isinstance(value := self.state.get("value"), bool | str):
            return None
        kind = detectors.guess(self.name)
        return None if detectors.is_on(value, kind) is None else kind

    def range(self, field: str) -> tuple[float, float]:
        return self.temperature_range if field == "temperature" and self.temperature_range else RANGES[field]

    def choices(self, field: str) -> tuple[str, ...]:
        match field:
            case "color":
                return tuple(COLORS)
            case "track":
                return ("next", "previous")
            case "clean":
                return tuple(self.rooms)
        return tuple(self.modes or (ARMINGS if field == "armed" else MODES))

    def accepts(self, field: str, value: Value) -> bool:
        if field in SWITCHES:
            return isinstance(value, bool)
        if field == "run":
            return value is True
        if field == "clean":
            return set(str(value).lower().split(BETWEEN_ROOMS)) <= {room.lower() for room in self.rooms}
        if field in RANGES:
            low, high = self.range(field)
            return not isinstance(value, bool | str) and low <= value <= high
        return value in self.choices(field)

    @property
    def measures(self) -> str | None:
        """What a sensor measures, where that is something people ask about by name."""
        if self.type != "sensor":
            return None
        if self.state.get("unit") in ("°C", "°F"):
            return "temperature"
        labels = f"{self.id} {self.name}".lower()
        return "humidity" if any(word in labels for word in ("humid", "湿度", "濕度")) else None


@dataclass(frozen=True)
class Home:
    household_id: str
    layout: str
    """Changes whenever devices are added, removed or renamed."""
    link: Literal["direct", "bridge"] | None = None
    """How Home Assistant is reached. While it is linked, the simulated home is set aside."""
    live: bool = False
    """Home Assistant's events are arriving, so the stored states are current."""
    problem: str | None = None
    timezone: str | None = None
    """Where the house stands, if Home Assistant knows."""

    @property
    def is_demo(self) -> bool:
        return self.link is None

    @property
    def source(self) -> str:
        return "assistant" if self.link else "simulated"


@dataclass(frozen=True)
class Change:
    device: str
    field: str
    value: Value


Status = Literal["done", "moving", "unconfirmed", "offline", "refused", "jammed"]


class Outcome(BaseModel):
    change: Change
    status: Status
    """Only `done` means that the device was seen in the new state."""
    detail: str = Field(default="", max_length=300)
    actual: Value | None = None
    """What it went to, if that is only the nearest that it has to what was asked."""


class Applied(BaseModel):
    """A driver's answer: how each change went, and the devices as they were read back."""

    outcomes: list[Outcome]
    devices: list[Device] = Field(default_factory=list, max_length=MAX_DEVICES)
    response: dict[str, Any] | None = None
    """To an errand that was run."""
    problem: str | None = Field(default=None, max_length=300)
    """Why an errand was not."""


class Caution(BaseModel):
    """What the server went by. A script may have been edited since, which raises no event."""

    unguarded: list[str] = []
    """The devices that were taken to need no confirmation."""
    ways_in: list[str] = []
    """Those that they must not have come to work."""


class Errand(BaseModel):
    """A service of Home Assistant's that changes no device: a to-do list, a calendar, a forecast, an announcement."""

    entity: str
    service: str
    data: dict[str, Any] = {}


class Satellite(BaseModel):
    """A microphone and speaker of Home Assistant's, in some room."""

    id: Label
    name: Label
    area: Label | None = None
    device_id: Label | None = None


class Report(BaseModel):
    """News from Home Assistant."""

    devices: list[Device] = Field(default_factory=list, max_length=MAX_DEVICES)
    whole: bool = False
    """These are all the devices that there are."""
    satellites: list[Satellite] = Field(default_factory=list, max_length=MAX_SATELLITES)
    """In a whole report."""
    timezone: str | None = Field(default=None, max_length=64)
    """In a whole report."""
    problem: str | None = Field(default=None, max_length=300)


class DeviceChange(BaseModel):
    id: str
    device: str
    name: str
    field: str
    old: Value | None
    value: Value
    cause: Cause
    by: str | None = None
    at: datetime


class DeviceReading(BaseModel):
    at: datetime
    value: float


def opens_the_home(device: Device, change: Change) -> bool:
    """Unlocking, opening a gate or garage door, lowering an alarm's guard, or running something that might."""
    if device.marked is False:
        return False
    if change.field == "locked":
        return change.value is False
    if change.field == "armed":
        is_raised = change.value in ("away", "vacation") or device.known.get("armed") in ("off", change.value)
        return change.value == "off" or not is_raised
    # A relay may open its door on either edge, so only a position is known to close.
    return (device.type == "gate" or device.guarded) and (change.field, change.value) != ("position", 0)


def tidy(number: float) -> int | float:
    """26 rather than 26.0, and no more than one decimal."""
    rounded = round(number, 1)
    return int(rounded) if rounded == int(rounded) else rounded
