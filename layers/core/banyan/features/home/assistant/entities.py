"""Translates between Home Assistant's entities and our devices."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from banyan.features.home import degrees, detectors
from banyan.features.home.models import (
    BETWEEN_ROOMS,
    COLORS,
    CONDITION,
    LONGEST_LABEL,
    MAX_MEMBERS,
    Change,
    Device,
    DeviceType,
    Order,
    Value,
    tidy,
)

_TYPES: dict[str, DeviceType] = {
    "light": "light",
    "climate": "ac",
    "cover": "curtain",
    "lock": "lock",
    "fan": "fan",
    "switch": "switch",
    "input_boolean": "switch",
    "media_player": "tv",
    "humidifier": "humidifier",
    "vacuum": "vacuum",
    "valve": "valve",
    "water_heater": "appliance",
    "lawn_mower": "appliance",
    "siren": "appliance",
    "remote": "appliance",
    "alarm_control_panel": "alarm",
    "scene": "scene",
    "script": "script",
    "button": "script",
    "input_button": "script",
    "person": "person",
    "weather": "weather",
    "todo": "todo",
    "calendar": "calendar",
}
"""An entity of any other domain is a sensor, whose state can at least be asked for."""
WAYS_IN = ("garage", "gate", "door", "window")
_DOOR_ICON = re.compile(r"mdi:(?:garage|gate|boom-gate|door)(?:-(?:variant|open|closed|sliding|lock|up|outline))*")
_COLOR_MODES = {"hs", "xy", "rgb", "rgbw", "rgbww"}
_KELVIN = {"warm white": 2700, "white": 4000, "cool white": 6000}
_OUR_MODES = {"fan_only": "fan"}
_ROUNDING = {"brightness": 2, "position": 2, "volume": 2, "speed": 2, "temperature": 0.5}
_DETECTS: dict[object, detectors.Detects] = {
    **{kind: kind for kind in detectors.WORDS},
    "garage_door": "door",
    "carbon_monoxide": "gas",
    "presence": "occupancy",
    "safety": "problem",
    "tamper": "problem",
}
# Bits of `supported_features`, each in its own domain.
_VOLUME_SET, _VOLUME_MUTE, _PAUSE_OR_PLAY, _TRACKS = 4, 8, 1 | 16384, 16 | 32
_SET_SPEED, _HEATER_SWITCH, _CREATE_EVENT = 1, 8, 1
_ARMINGS = {"home": 1, "away": 2, "night": 4, "vacation": 32}

_POWER_SERVICES = {"vacuum": ("start", "return_to_base"), "lawn_mower": ("start_mowing", "dock")}


@dataclass(frozen=True)
class Entity:
    id: str
    state: str
    attributes: Mapping[str, Any]
    fahrenheit: bool = False

    @property
    def domain(self) -> str:
        return self.id.partition(".")[0]

    def number(self, name: str) -> float | None:
        value = self.attributes.get(name)
        return value if isinstance(value, int | float) and math.isfinite(value) else None

    def celsius(self, name: str) -> float | None:
        value = self.number(name)
        return value if value is None else tidy(degrees.as_setting(value, "°F" if self.fahrenheit else "°C"))

    def supports(self, feature: int) -> bool:
        return bool(self.attributes.get("supported_features", 0) & feature)


@dataclass(frozen=True)
class Labels:
    """What the registries say of an entity."""

    area: str | None = None
    aliases: tuple[str, ...] = ()
    area_aliases: tuple[str, ...] = ()
    floor: str | None = None
    floor_aliases: tuple[str, ...] = ()
    rooms: Mapping[str, str] = field(default_factory=dict)
    """The names of the areas that a vacuum has on its map, by their ids."""


def to_device(entity: Entity, labels: Labels, earlier: Device | None = None) -> Device:
    """An entity that is off or unavailable drops most attributes, so those are carried over from `earlier`."""
    available = entity.state != "unavailable"
    known = {field: value for field, value in (earlier.state if earlier else {}).items() if field != CONDITION}
    read = {field: value for field, value in _state(entity, known).items() if value is not None}
    kind = _type(entity)
    # A scene's state is when it last ran.
    if entity.state in ("jammed", "unknown") and kind not in ("scene", "script"):
        read = read | known | {CONDITION: entity.state}
    low, high = entity.celsius("min_temp"), entity.celsius("max_temp")
    return Device(
        id=entity.id,
        name=as_label(entity.attributes.get("friendly_name")) or entity.id,
        type=kind,
        area=as_label(labels.area),
        state=known | read if available else read | known,
        available=available,
        aliases=_as_labels(labels.aliases[:20]),
        area_aliases=_as_labels(labels.area_aliases[:20]),
        floor=as_label(labels.floor),
        floor_aliases=_as_labels(labels.floor_aliases[:20]),
        orders=_orders(entity, labels, earlier),
        rooms=_as_labels(list(labels.rooms.values())[:100]),
        guarded=_is_guarded(entity),
        members=as_members(members) if isinstance(members := entity.attributes.get("entity_id"), list) else [],
        takes_events=kind == "calendar" and entity.supports(_CREATE_EVENT),
        temperature_range=(low, high) if low is not None and high is not None else None,
        modes=_modes(entity) or None,
        detects=_DETECTS.get(entity.attributes.get("device_class")) if entity.domain == "binary_sensor" else None,
    )


def _is_guarded(entity: Entity) -> bool:
    device_class, icon = entity.attributes.get("device_class"), str(entity.attributes.get("icon"))
    if _type(entity) in ("switch", "curtain"):
        return device_class in WAYS_IN or bool(_DOOR_ICON.fullmatch(icon))
    return (entity.domain, device_class) == ("valve", "gas")


def as_members(keys: Iterable[object]) -> list[str]:
    """If there are too many, it is lights that are left out."""
    return sorted(set(_as_labels(keys)), key=lambda key: (key.startswith("light."), key))[:MAX_MEMBERS]


def as_label(text: object) -> str | None:
    return str(text or "").replace("\0", "").strip()[:LONGEST_LABEL] or None


def _as_labels(texts: Iterable[object]) -> list[str]:
    return [each for text in texts if (each := as_label(text))]


def _modes(entity: Entity) -> list[str]:
    if entity.domain == "alarm_control_panel":
        return ["off", *(name for name, bit in _ARMINGS.items() if entity.supports(bit))]
    return [_OUR_MODES.get(mode, mode) for mode in entity.attributes.get("hvac_modes", []) if mode != "off"]


def _orders(entity: Entity, labels: Labels, earlier: Device | None) -> list[Order]:
    if _type(entity) in ("scene", "script"):
        return ["run"]
    if entity.domain == "media_player" and entity.supports(_TRACKS):
        return ["track"]
    # Some players can skip only while something is playing.
    return ["clean"] if labels.rooms else earlier.orders if earlier and entity.domain == "media_player" else []


def _type(entity: Entity) -> DeviceType:
    device_class = entity.attributes.get("device_class")
    if entity.domain == "cover" and device_class in WAYS_IN:
        return "gate"
    if entity.domain == "media_player" and device_class in ("speaker", "receiver"):
        return "speaker"
    return _TYPES.get(entity.domain, "sensor")


def _state(entity: Entity, known: Mapping[str, Value]) -> dict[str, Value | None]:
    power = entity.state not in ("off", "standby", "unknown", "unavailable")
    match _type(entity):
        case "light":
            return {"power": power, **_light(entity, known)}
        case "ac":
            idle_mode = known.get("mode", "auto")
            return {
                "power": power,
                "mode": _OUR_MODES.get(entity.state, entity.state) if power else idle_mode,
                "temperature": entity.celsius("temperature"),
                "current_temperature": entity.celsius("current_temperature"),
            }
        case "curtain" | "gate" | "valve":
            position = entity.number("current_position")
            return {"position": position if position is not None else 0 if entity.state == "closed" else 100}
        case "fan" if entity.supports(_SET_SPEED):
            return {"power": power, "speed": entity.number("percentage") or 0}
        case "tv" | "speaker":
            return {"power": power, **_player(entity, known)}
        case "vacuum" | "appliance" if entity.domain in _POWER_SERVICES:
            return {"power": entity.state in ("cleaning", "mowing")}
        case "appliance" if entity.domain == "water_heater":
            switch = power if entity.supports(_HEATER_SWITCH) else None
            return {"power": switch, "temperature": entity.celsius("temperature")}
        case "fan" | "switch" | "humidifier" | "appliance":
            return {"power": power}
    return {} if entity.state in ("jammed", "unknown", "unavailable") else _reported(entity)


def _reported(entity: Entity) -> dict[str, Value | None]:
    """Of those that have no power to switch."""
    match _type(entity):
        case "lock":
            return {"locked": entity.state == "locked", "battery": entity.number("battery_level")}
        case "alarm":
            return {"armed": "off" if entity.state == "disarmed" else entity.state.removeprefix("armed_")}
        case "person":
            return {"value": "away" if entity.state == "not_home" else as_label(entity.state)}
        case "weather":
            temperature, unit = entity.number("temperature"), entity.attributes.get("temperature_unit", "°C")
            celsius = None if temperature is None else degrees.convert(temperature, unit, degrees.CELSIUS)
            return {"value": as_label(entity.state), "current_temperature": celsius, "unit": as_label(unit)}
        case "sensor":
            return {"value": _reading(entity.state), "unit": as_label(entity.attributes.get("unit_of_measurement"))}
    return {}


def _player(entity: Entity, known: Mapping[str, Value]) -> dict[str, Value | None]:
    """Its `value` is what it is playing or has paused: true if that has no title, and false if there is nothing."""
    state: dict[str, Value | None] = {}
    if entity.supports(_VOLUME_SET):
        level = entity.number("volume_level")
        state["volume"] = known.get("volume", 0) if level is None else round(level * 100)
    if entity.supports(_VOLUME_MUTE):
        state["muted"] = bool(entity.attributes.get("is_volume_muted", known.get("muted")))
    if entity.supports(_PAUSE_OR_PLAY) or "playing" in known:
        title = " – ".join(_as_labels(entity.attributes.get(name) for name in ("media_title", "media_artist")))
        is_loaded = entity.state in ("playing", "buffering", "paused")
        state["playing"] = is_loaded and entity.state != "paused"
        state["value"] = is_loaded and (as_label(title or entity.attributes.get("app_name")) or True)
    return state


def _light(entity: Entity, known: Mapping[str, Value]) -> dict[str, Value | None]:
    modes = set(entity.attributes.get("supported_color_modes") or ())
    state: dict[str, Value | None] = {}
    if modes - {"onoff"}:
        level = entity.number("brightness")
        state["brightness"] = known.get("brightness", 50) if level is None else max(1, round(level / 2.55))
    if modes & (_COLOR_MODES | {"color_temp"}):
        state["color"] = _color(entity) or known.get("color", "white")
    return state


def _color(entity: Entity) -> str | None:
    if kelvin := entity.number("color_temp_kelvin"):
        return min(_KELVIN, key=lambda name: abs(_KELVIN[name] - kelvin))
    if not (rgb := entity.attributes.get("rgb_color")):
        return None
    return min(COLORS, key=lambda name: math.dist(_saturated(COLORS[name]), _saturated(rgb)))


def _saturated(rgb: tuple[int, int, int]) -> list[float]:
    """Lamps report their colour at full brightness."""
    return [part / (max(rgb) or 1) for part in rgb]


def _reading(state: str) -> Value | None:
    try:
        return round(float(state), 3) if math.isfinite(float(state)) else None
    except ValueError:
        return as_label(state)


def is_nearest(entity: Entity, change: Change, actual: Value | None, before: Value | None) -> bool:
    """Whether a device with coarser steps than ours has done what it can. One that has not moved may be stuck."""
    if change.field not in _ROUNDING or actual is None:
        return False
    wanted, reached = float(change.value), float(actual)
    if change.field == "speed" and (step := entity.number("percentage_step")):
        return round(reached / step) in (round(wanted / step), math.ceil(wanted / step))
    return actual != before and abs(reached - wanted) <= _ROUNDING[change.field]


def service_call(entity: Entity, change: Change, labels: Labels) -> tuple[str, dict[str, object]]:
    """The service of the entity's own domain that makes the change, and its data."""
    if service := _plain_service(entity, change):
        return service, {}
    value = change.value
    match change.field:
        case "temperature":
            return "set_temperature", {"temperature": round(float(value) * 1.8 + 32) if entity.fahrenheit else value}
        case "mode":
            return "set_hvac_mode", {"hvac_mode": "fan_only" if value == "fan" else value}
        case "color" if value in _KELVIN and "color_temp" in entity.attributes.get("supported_color_modes", ()):
            return "turn_on", {"color_temp_kelvin": _KELVIN[str(value)]}
        case "color":
            return "turn_on", {"rgb_color": COLORS[str(value)]}
        case "volume":
            return "volume_set", {"volume_level": float(value) / 100}
        case "clean":
            ids = {name.lower(): key for key, name in labels.rooms.items()}
            return "clean_area", {"cleaning_area_id": [ids[room] for room in str(value).lower().split(BETWEEN_ROOMS)]}
    service, name = {
        "brightness": ("turn_on", "brightness_pct"),
        "position": (f"set_{entity.domain}_position", "position"),
        "speed": ("set_percentage", "percentage"),
        "muted": ("volume_mute", "is_volume_muted"),
    }[change.field]
    return service, {name: value}


def _plain_service(entity: Entity, change: Change) -> str | None:
    """One that takes no data."""
    value = change.value
    match change.field:
        case "power":
            on, off = _POWER_SERVICES.get(entity.domain, ("turn_on", "turn_off"))
            return on if value else off
        case "locked":
            return "lock" if value else "unlock"
        case "position" if value in (0, 100):
            return f"{'open' if value else 'close'}_{entity.domain}"
        case "playing":
            return "media_play" if value else "media_pause"
        case "track":
            return f"media_{value}_track"
        case "armed":
            return "alarm_disarm" if value == "off" else f"alarm_arm_{value}"
        case "run":
            return "press" if entity.domain.endswith("button") else "turn_on"
    return None
