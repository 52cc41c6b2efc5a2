"""The home's tools. Every change goes through `_change`, whoever asks for it."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Annotated, Any

from pydantic import BaseModel, Field, StringConstraints

from banyan.features.history.follow_up import FollowUp
from banyan.features.home import lookups, service, wording
from banyan.features.home.controls import Control, checked
from banyan.features.home.degrees import scale_of
from banyan.features.home.models import (
    MAX_DEVICES,
    Change,
    Device,
    Label,
    Status,
    opens_the_home,
)
from banyan.features.home.store import device_changes, homes
from banyan.features.home.understanding.layout import Layout
from banyan.features.home.understanding.meaning import Dialog
from banyan.features.tools.grants import permits
from banyan.kernel.errors import ForbiddenError, UnavailableError
from banyan.kernel.text import Language, Phrase
from banyan.kernel.tool import SATELLITE, AnyArguments, Caller, Report, State, Tool, never
from banyan.kernel.turn import Turn

DIALOG = FollowUp("home", Dialog, lasts=timedelta(minutes=10))
"""Every answer about devices invites more: "which one?" its answer, and "done" a "brighter" or an "undo"."""

_LISTED = 50
_TOLD = {"id", "name", "type", "area", "available"}
_TOLD_IF_ANY = {"floor", "orders", "rooms"}
# Best first.
_STATES: dict[Status, State] = {
    "done": "done",
    "moving": "under_way",
    "unconfirmed": "unconfirmed",
    "offline": "failed",
    "refused": "failed",
    "jammed": "failed",
}
_NOT_FROM_HERE = Phrase(
    "开锁只能在网页版自己的私聊或家居页面里要求，不能来自聊天软件、群聊、文档或其他网页。",
    "Unlocking is asked for in the web app, in your own chat or on the Home page. It never comes from a chat app, a "
    "document or a web page.",
)
_MAY_NOT_UNLOCK = Phrase("你没有开锁的权限。", "You are not allowed to unlock.")


class Controls(BaseModel):
    changes: list[Control] = Field(min_length=1, max_length=MAX_DEVICES * 3)


class Query(BaseModel):
    device: Annotated[str, StringConstraints(max_length=100)] | None = Field(
        default=None,
        description="An id, name, room or kind (light, scene, person, weather). Omit for all",
    )


class Which(BaseModel):
    device: Label


def _checked(caller: Caller, control: Control, layout: Layout) -> Change:
    return checked(control, layout, scale_of(caller.person))


def would_open(caller: Caller, controls: Sequence[Control]) -> list[Device]:
    """The devices by which these settings could open the house."""
    home, layout = lookups.home_and_layout(caller)
    changes = [_checked(caller, control, layout) for control in controls]
    alarms = service.current(caller.host, home, [each.device for each in changes if each.field == "armed"])
    devices = layout.devices | {
        alarm.id: layout.devices[alarm.id].model_copy(update={"state": alarm.state}) for alarm in alarms
    }
    return [devices[each.device] for each in changes if opens_the_home(devices[each.device], each)]


def _ask_before_opening(caller: Caller, controls: Sequence[Control]) -> str | None:
    if not (opened := would_open(caller, controls)):
        return None
    # A satellite may ask, since the yes can come only from the person's own app.
    if not (caller.in_private_web_chat or caller.channel == SATELLITE) or caller.marks.outside_text:
        raise ForbiddenError(_NOT_FROM_HERE, "not_granted")
    if not permits(caller, UNLOCK):
        raise ForbiddenError(_MAY_NOT_UNLOCK, "not_granted")
    home, _ = lookups.home_and_layout(caller)
    return wording.labelled(wording.unlock_question(opened, caller.language), home, caller.language)


def _change(caller: Caller, controls: Sequence[Control], *, follows_up: bool = True) -> Report:
    home, layout = lookups.home_and_layout(caller)
    outcomes = service.apply(caller, home, [_checked(caller, control, layout) for control in controls])

    def word(language: Language) -> str:
        said = wording.outcomes(outcomes, layout.devices, language, scale_of(caller.person))
        return wording.labelled(said, home, language)

    worst = max(outcomes, key=lambda outcome: list(_STATES).index(outcome.status))
    if all(outcome.status in ("offline", "refused") for outcome in outcomes):
        raise UnavailableError(Phrase.worded(word), worst.status)
    if caller.turn and follows_up:
        focus = tuple(dict.fromkeys(outcome.change.device for outcome in outcomes))
        DIALOG.ask(caller.turn, Dialog(focus, last_command=caller.cause.id))
    return Report(_STATES[worst.status], word(caller.language), {"complete": worst.status == "done"}, worst.status)


def _apply(caller: Caller, arguments: Controls) -> Report:
    # A spoken command keeps its own record of the dialog, unless it is finished by a later "yes".
    return _change(
        caller, arguments.changes, follows_up=bool(caller.turn and caller.turn.message_id != caller.cause.id)
    )


def _query(caller: Caller, query: Query) -> dict[str, Any]:
    home, layout = lookups.home_and_layout(caller)
    devices = lookups.matching(layout, query.device)
    shown = service.current(caller.host, home, [device.id for device in devices[:_LISTED]])
    latest = device_changes.last_changes(
        caller.host.db, home, [device.id for device in shown if device.type != "sensor"]
    )
    listed = [
        device.model_dump(include=_TOLD)
        | device.model_dump(include=_TOLD_IF_ANY, exclude_defaults=True)
        | {"state": device.known, "last_change": latest.get(device.id)}
        | {"reads": wording.described(device, None, "en", scale_of(caller.person))}
        for device in shown
    ]
    result: dict[str, Any] = {"devices": listed, "simulated": home.is_demo}
    if query.device and (skies := [device for device in shown if device.type == "weather"]):
        result["forecast"] = {day.isoformat(): told for day, told in lookups.forecast(caller, skies[0]).items()}
    if len(devices) > _LISTED or not devices:
        rooms = sorted({device.area for device in layout.devices.values() if device.area})
        result |= {"total": len(devices), "rooms": rooms[:200]}
    return result


def _has_devices(turn: Turn) -> bool:
    return turn.loaded.get(homes.HAS_DEVICES)


def _unlocking(which: Which) -> list[Control]:
    return [Control(device=which.device, field="locked", value=False)]


CONTROL = Tool(
    "iot_control",
    Phrase(
        "立即设置一个设备的一项属性。开锁需要先确认。",
        "Set one field of a device, now. It confirms unlocking. Report only what the result says.",
    ),
    Control,
    lambda caller, control: _change(caller, [control]),
    effect="change",
    deeds=("device",),
    access="everyone",
    at_home=True,
    title=Phrase("控制设备", "Control devices"),
    confirm=lambda caller, control: _ask_before_opening(caller, [control]),
    offered=_has_devices,
    runs_again=True,
    timeout_s=30,
    repeatable=True,
)
APPLY: Tool[Controls] = Tool(
    "iot_apply",
    Phrase("一次设置多个设备的多项属性。", "Set several fields of several devices at once."),
    Controls,
    _apply,
    effect="change",
    deeds=("device",),
    access="everyone",
    at_home=True,
    title=Phrase("操作设备", "Operate devices"),
    confirm=lambda caller, controls: _ask_before_opening(caller, controls.changes),
    offered=never,
    timeout_s=30,
    repeatable=True,
    permission=CONTROL.name,
)
UNLOCK: Tool[Which] = Tool(
    "iot_unlock",
    Phrase(
        "确认后打开门锁。有这项授权，才能通过“控制设备”开锁或打开院门、车库门。",
        "Unlock a door, after confirmation. Its grant is also what lets iot_control unlock doors and open gates.",
    ),
    Which,
    lambda caller, which: _change(caller, _unlocking(which)),
    effect="change",
    deeds=("device",),
    at_home=True,
    title=Phrase("开锁", "Unlock doors"),
    confirm=lambda caller, which: _ask_before_opening(caller, _unlocking(which)),
    offered=never,
    timeout_s=30,
)
QUERY = Tool(
    "iot_query",
    Phrase("列出设备和传感器的编号与当前状态。", "List the home's devices, with ids and states."),
    Query,
    _query,
    access="everyone",
    at_home=True,
    title=Phrase("查看设备", "Read devices"),
    offered=_has_devices,
)
OVERVIEW = Tool(
    "iot_overview",
    Phrase("家里需要留意的事，以及几项读数。", "What needs attention at home, and a few readings."),
    AnyArguments,
    lambda caller, _: {"lines": lookups.summary(caller)},
    access="everyone",
    title=Phrase("家居概况", "Sum up the home"),
    offered=never,
    permission=QUERY.name,
)
