"""A setting as a model, a form or a rule sends it, and the change that it stands for."""

from pydantic import BaseModel, Field

from banyan.features.home import wording
from banyan.features.home.models import RANGES, SWITCHES, WRITABLE, Change, Device, Label, Value, tidy
from banyan.features.home.understanding.layout import Layout
from banyan.features.home.understanding.text import phrase
from banyan.kernel.errors import InvalidError, NotFoundError
from banyan.kernel.text import Language, Phrase

_WORDS: dict[str, Value] = {"true": True, "on": True, "false": False, "off": False}


class Control(BaseModel):
    device: Label = Field(description="Its id or exact name")
    field: str = Field(max_length=40, json_schema_extra={"enum": list(WRITABLE)})
    value: Value = Field(
        description="power, locked: boolean. temperature: °C. color, mode: an English word. Else 0-100"
    )


def _device(layout: Layout, key: str) -> Device:
    matches = [layout.devices[key]] if key in layout.devices else layout.named.get(phrase(key), [])
    if len(matches) != 1:
        raise NotFoundError(
            Phrase(
                f"没有编号或名称是“{key}”的设备，或者不止一个。",
                f"No single device has the id or name {key!r}. iot_query lists them.",
            ),
            "unknown_device",
        )
    return matches[0]


def checked(control: Control, layout: Layout, language: Language) -> Change:
    device, field, value = _device(layout, control.device), control.field, _typed(control.field, control.value)
    if not device.can(field):
        fields = ", ".join(filter(device.can, device.state)) or "-"
        raise InvalidError(
            Phrase(
                f"{device.name}不能设置 {field}，可以设置的有：{fields}。",
                f"{device.name} has no {field!r} to set; it has {fields}.",
            ),
            "unsupported",
        )
    if field == "brightness" and value == 0 and device.can("power"):
        return Change(device.id, "power", False)
    if not device.accepts(field, value):
        raise InvalidError(wording.limits(device, field, language), "out_of_range")
    return Change(device.id, field, value)


def _typed(field: str, value: Value) -> Value:
    """Models and forms send "on" and "26" as readily as true and 26."""
    if isinstance(value, str) and field in RANGES and value.replace(".", "", 1).isdecimal():
        return tidy(float(value))
    if isinstance(value, str):
        # "on" says nothing about which way a lock should go.
        is_clear = field == "power" or (field in SWITCHES and value.lower() in ("true", "false"))
        return _WORDS.get(value.lower(), value) if is_clear else value.lower()
    return tidy(value) if isinstance(value, float) else value
