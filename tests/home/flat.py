"""A small flat in each language, and a way to talk to it with no database."""

from banyan.features.home.models import Device
from banyan.features.home.understanding.interpret import understand
from banyan.features.home.understanding.layout import Layout
from banyan.features.home.understanding.meaning import Command, Dialog, Situation, dialog_after

_LIGHT = {"power": False, "brightness": 60, "color": "white"}
_AC = {"power": False, "temperature": 25, "mode": "cool"}
_FLAT = [
    ("lounge", "light", ("客厅", "Lounge"), ("水晶灯", "Crystal Light"), _LIGHT | {"power": True}),
    ("bed", "light", ("主卧", "Bedroom"), ("主卧灯", "Bedroom Light"), _LIGHT),
    ("desk", "light", ("书房", "Office"), ("书桌台灯", "Desk Lamp"), _LIGHT | {"power": True}),
    ("porch", "light", ("门廊", "Porch"), ("门廊灯", "Porch Light"), {"power": False}),
    ("lounge-ac", "ac", ("客厅", "Lounge"), ("客厅空调", "Lounge AC"), _AC | {"power": True}),
    ("bed-ac", "ac", ("主卧", "Bedroom"), ("主卧空调", "Bedroom AC"), _AC),
    ("blind", "curtain", ("主卧", "Bedroom"), ("遮光窗帘", "Blackout Blind"), {"position": 40}),
    ("tv", "tv", ("客厅", "Lounge"), ("电视", "Television"), {"power": True, "volume": 30}),
    ("kettle", "switch", ("厨房", "Kitchen"), ("烧水壶", "Kettle"), {"power": False}),
    ("door", "lock", ("玄关", "Entrance"), ("门锁", "Front Door"), {"locked": True, "battery": 80}),
    ("heat", "sensor", ("客厅", "Lounge"), ("客厅温度", "Lounge Temperature"), {"value": 23.5, "unit": "°C"}),
]


def flat(language):
    side = language == "en"
    return [
        {"id": key, "type": kind, "area": areas[side], "name": names[side], "state": state}
        for key, kind, areas, names, state in _FLAT
    ]


def hear(*sentences, room=None, language=None):
    """The meaning of the last sentence, after the earlier ones have been obeyed."""
    devices = {item["id"]: Device(**item) for item in flat(language or ("en" if sentences[0].isascii() else "zh"))}
    layout, dialog, meaning = Layout(list(devices.values())), Dialog(), None
    for sentence in sentences:
        meaning = understand(sentence, Situation(layout, lambda some: [devices[d.id] for d in some], room, dialog))
        dialog = dialog_after(meaning)
        for change in meaning.changes if isinstance(meaning, Command) else ():
            device = devices[change.device]
            devices[device.id] = device.model_copy(update={"state": device.state | {change.field: change.value}})
    return meaning


def changes(*sentences, **options):
    meaning = hear(*sentences, **options)
    found = meaning.changes if isinstance(meaning, Command) else ()
    return " ".join(f"{change.device}.{change.field}={change.value}" for change in found)


def device_of(client, key):
    return next(device for device in client.items("/devices", limit=500) if device["id"] == key)


def control(client, device, field, value):
    return client.post("/tools/iot_control/run", arguments={"device": device, "field": field, "value": value})
