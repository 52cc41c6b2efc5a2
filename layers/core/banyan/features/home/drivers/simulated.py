"""The demo home, and any other that is simulated. Its sensors are functions of time, so an idle one costs nothing."""

import math
import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from banyan.features.home.models import (
    CONDITION,
    ORDERS,
    Applied,
    Caution,
    Change,
    DemoType,
    Device,
    DeviceType,
    Outcome,
    Value,
    tidy,
)
from banyan.kernel import clock
from banyan.kernel.ids import new_id
from banyan.kernel.text import Language, Phrase

TICK_S = 30
_DAY_S = 86_400
_SWINGS = {"temperature": (24, 2), "humidity": (52, 8)}
_BATTERY_DAYS = 320
_SWITCHES_ON = ("brightness", "color", "mode")

_LIVING, _BED, _HALL = Phrase("客厅", "Living Room"), Phrase("卧室", "Bedroom"), Phrase("玄关", "Entrance")
_LIGHT: dict[str, Value] = {"power": False, "brightness": 70, "color": "white"}
_AC: dict[str, Value] = {"power": False, "temperature": 26, "mode": "cool"}
_FURNITURE: tuple[tuple[str, DeviceType, Phrase, Phrase, dict[str, Value]], ...] = (
    ("light-livingroom", "light", _LIVING, Phrase("客厅灯", "Living Room Light"), _LIGHT),
    ("ac-livingroom", "ac", _LIVING, Phrase("客厅空调", "Living Room AC"), _AC),
    ("curtain-livingroom", "curtain", _LIVING, Phrase("客厅窗帘", "Living Room Curtain"), {"position": 100}),
    (
        "sensor-temperature",
        "sensor",
        _LIVING,
        Phrase("客厅温度", "Living Room Temperature"),
        {"value": 24, "unit": "°C"},
    ),
    ("sensor-humidity", "sensor", _LIVING, Phrase("客厅湿度", "Living Room Humidity"), {"value": 52, "unit": "%"}),
    ("light-bedroom", "light", _BED, Phrase("卧室灯", "Bedroom Light"), _LIGHT),
    ("ac-bedroom", "ac", _BED, Phrase("卧室空调", "Bedroom AC"), _AC),
    ("lock-door", "lock", _HALL, Phrase("门锁", "Front Door"), {"locked": True, "battery": 100}),
)
_NEW_STATES: dict[DeviceType, dict[str, Value]] = {
    "light": _LIGHT,
    "ac": _AC,
    "curtain": {"position": 100},
    "gate": {"position": 0},
    "lock": {"locked": True},
    "fan": {"power": False, "speed": 50},
    "tv": {"power": False, "volume": 30},
    "speaker": {"power": False, "volume": 30},
    "sensor": {"value": 24, "unit": "°C"},
}


def new_device(kind: DemoType, name: str, area: str | None) -> Device:
    """A sensor is a thermometer. The id shows the name, for when the device is gone and only its id is left."""
    key = "-".join([*re.findall(r"\w+", name.lower()[:60]), new_id()[-4:]])
    state = _NEW_STATES.get(kind, {"power": False})
    return Device(id=key, name=name, type=kind, area=area, state=state, drifts=kind == "sensor")


def demo_devices(language: Language) -> list[Device]:
    return [
        Device(
            id=key,
            type=kind,
            area=area.say(language),
            name=name.say(language),
            aliases=[name.say("en" if language == "zh" else "zh")],
            state=state,
            drifts=kind in ("sensor", "lock"),
        )
        for key, kind, area, name, state in _FURNITURE
    ]


@dataclass(frozen=True)
class Simulated:
    household_id: str

    def read(self, devices: Sequence[Device]) -> list[Device]:
        now = clock.now()
        return [
            device.model_copy(update={"state": device.state | self.drift(device, now)}) if device.drifts else device
            for device in devices
        ]

    def apply(self, changes: Sequence[Change], devices: Sequence[Device], caution: Caution) -> Applied:
        news: dict[str, dict[str, Value]] = {device.id: {} for device in devices}
        powered = {device.id for device in devices if device.can("power")}
        jammed = {device.id for device in devices if device.state.get(CONDITION) == "jammed"}
        for change in (change for change in changes if change.device not in jammed and change.field not in ORDERS):
            news[change.device][change.field] = change.value
            if change.field in _SWITCHES_ON and change.device in powered:
                news[change.device]["power"] = True
        return Applied(
            outcomes=[
                Outcome(change=change, status="jammed" if change.device in jammed else "done") for change in changes
            ],
            devices=[device.model_copy(update={"state": news[device.id]}) for device in devices],
        )

    def drift(self, device: Device, at: datetime) -> dict[str, Value]:
        """A daily swing with two faster ripples, out of step from one home to the next."""
        seconds = at.timestamp() // TICK_S * TICK_S
        phase = zlib.crc32(f"{self.household_id}{device.id}".encode()) % 1000
        if device.measures:
            middle, swing = _SWINGS[device.measures]
            waves = ((1, _DAY_S), (0.2, 9_000), (0.08, 700))
            offset = sum(size * math.sin(math.tau * seconds / period + phase) for size, period in waves)
            value = middle + swing * offset
            return {"value": round(value) if device.measures == "humidity" else tidy(value)}
        if "battery" in device.state:
            return {"battery": 100 - int(seconds // _DAY_S + phase) % _BATTERY_DAYS // 4}
        return {}
