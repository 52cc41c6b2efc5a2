"""Automations in words: for approval, for the page and for the log."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from zoneinfo import ZoneInfo

from banyan.features.automations import steps, store
from banyan.features.automations.models import Automation, AutomationDraft, Condition, Trigger
from banyan.features.home import detectors, lookups
from banyan.features.home.degrees import Scale, scale_of
from banyan.features.home.models import Device
from banyan.features.home.tools import QUERY
from banyan.features.home.wording import DEMO, word
from banyan.features.tools.grants import permits
from banyan.features.tools.registry import all_tools
from banyan.kernel.expressions import as_text
from banyan.kernel.person import Person
from banyan.kernel.text import Language, Phrase
from banyan.kernel.tool import Caller
from banyan.language.time.wording import say_clock, say_repeat, say_span, say_time, say_weekdays

ASKED = Phrase("{name}手动运行", "{name} ran it")
_TRIGGERS = {
    "cron": Phrase("按 cron “{expression}”", "on the cron schedule “{expression}”"),
    "interval": Phrase("每{span}", "every {span}"),
    "offset": Phrase("{span}后", "after {span}"),
    "webhook": Phrase("收到 Webhook 时", "when its webhook is called"),
    "event": Phrase("发生 {event} 时", "on the event {event}"),
    "device": Phrase("当{state}时", "when {state}"),
}
_COMPARED = {
    "is": Phrase("为", "is"),
    "is_not": Phrase("不是", "is not"),
    "above": Phrase("高于", "is above"),
    "below": Phrase("低于", "is below"),
    "contains": Phrase("包含", "contains"),
    "changes": Phrase("变化", "changes"),
}
_SWITCHED: dict[tuple[str | None, object], Phrase] = {
    ("power", True): Phrase("开", "on"),
    ("power", False): Phrase("关", "off"),
    ("locked", True): Phrase("已锁", "locked"),
    ("locked", False): Phrase("未锁", "unlocked"),
    ("value", "home"): Phrase("在家", "home"),
    ("condition", "jammed"): Phrase("卡住", "jammed"),
    ("condition", "unknown"): Phrase("未知", "unknown"),
    ("condition", "ok"): Phrase("正常", "fine"),
}
_FIELDS = {
    "brightness": "亮度",
    "position": "开度",
    "temperature": "温度",
    "color": "颜色",
    "mode": "模式",
    "battery": "电量",
    "speed": "风速",
    "volume": "音量",
    "current_temperature": "室温",
    "available": "在线状态",
    "condition": "状况",
}
_DAY_KINDS = {"workday": Phrase("工作日", "working days"), "restday": Phrase("休息日", "days off")}
_SET = Phrase("把{subject}设为{value}", "set {subject} to {value}")
_NOTIFY = Phrase("通知你“{text}”", "notify you: “{text}”")
_SCENE = Phrase("运行场景“{name}”", "run the scene “{name}”")
_PROMPT = Phrase("交给模型“{text}”", "ask the model: “{text}”")
_WITH_TOOLS = Phrase("（可用：{tools}）", " (it may use: {tools})")
_TELL_IF = Phrase("，只在“{case}”时告诉你", ", and tell you only if “{case}”")
_STEPS = Phrase("{count} 个步骤", "{count} steps")
_TOOL = Phrase("执行“{tool}”{arguments}", "run “{tool}”{arguments}")
_TRUSTED = Phrase("（引用外部内容时不再确认）", " (without asking about outside text)")
_WAS_HOME = Phrase("之前在家", "they were at home before")
_AT_HOME = Phrase("（家里的时间，{zone}）", " (home time, {zone})")
_ONLY_IF = Phrase("（仅当：{conditions}）", " (only if: {conditions})")


@dataclass(frozen=True)
class Names:
    others: Mapping[str, str]
    """Of scenes by id, and of tools by name."""
    devices: Mapping[str, Device]
    timezone: str | None = None
    """The house's."""

    def of(self, key: str | None) -> str:
        return self.devices[key].name if key and key in self.devices else self.others.get(str(key), str(key))


def names(caller: Caller) -> Names:
    tools = {tool.name: tool.label(caller.language) for tool in all_tools(caller)}
    scenes = {scene.id: scene.name for scene in store.of_household(caller.host.db, caller.person.household_id, "scene")}
    home, layout = lookups.home_and_layout(caller)
    return Names(tools | scenes, layout.devices if permits(caller, QUERY) else {}, home.timezone)


def _subject(name: str, field: str | None, language: Language) -> str:
    if field in (None, "value", "power", "locked"):
        return name
    return f"{name}{_FIELDS.get(str(field), field)}" if language == "zh" else f"{name} {field}".strip()


def _value(field: str | None, value: Any, sensor: Mapping[str, Any], language: Language, scale: Scale) -> str:
    """`sensor` may give the `unit` of a reading, or what it `detects`."""
    if not isinstance(value, bool | int | float | str):
        return as_text(value)
    if (field, value) in _SWITCHED:
        return _SWITCHED[field, value].say(language)
    is_reading = field in (None, "value")
    if is_reading and sensor.get("detects") and (is_on := detectors.is_on(value, *detectors.WORDS)) is not None:
        return detectors.WORDS[sensor["detects"]][not is_on].say(language)
    unit = sensor.get("unit") if is_reading else None
    return word(field or "value", value, language, scale, unit)


def _value_of(key: str | None, field: str | None, value: object, known: Names, person: Person) -> str:
    device = known.devices.get(str(key))
    sensor = {"unit": device.state.get("unit"), "detects": device.detector} if device else {}
    return _value(field, value, sensor, person.language, scale_of(person))


def _state(key: str | None, field: str | None, compare: str, value: object, known: Names, person: Person) -> str:
    language = person.language
    subject, said = _subject(known.of(key), field, language), _value_of(key, field, value, known, person)
    verb = _COMPARED[compare].say(language) if compare in _COMPARED else compare
    return ("" if language == "zh" else " ").join((subject, verb, said)).strip()


def _trigger(of: Trigger, known: Names, person: Person) -> str:
    language = person.language
    if of.type == "schedule" and of.repeat:
        return say_repeat(of.repeat, language)
    if of.type == "once" and of.at:
        return say_time(of.at, person.now(), language)
    if of.type not in ("device", "threshold"):
        return _TRIGGERS[of.type].say(
            language, expression=of.expression, span=say_span(of.seconds or 0, language), event=of.event
        )
    limits = {"is": of.value} if of.type == "device" else {"above": of.above, "below": of.below}
    compare, value = next((pair for pair in limits.items() if pair[1] is not None), ("changes", None))
    return _TRIGGERS["device"].say(language, state=_state(of.device, of.field, compare, value, known, person))


def condition(of: Condition, known: Names, person: Person) -> str:
    language = person.language
    if of.type == "time" and of.start and of.end:
        return f"{say_clock(of.start, language)} – {say_clock(of.end, language)}"
    if of.type == "days":
        return (
            f"{say_weekdays(of.weekdays, language)} {_DAY_KINDS[of.day_kind].say(language) if of.day_kind else ''}"
        ).strip()
    if (of.type, of.field, of.compare, of.value) == ("data", "old", "is", "home"):
        return _WAS_HOME.say(language)
    if of.type == "data":
        return _state(of.field, None, of.compare, of.value, Names({}, {}), person)
    return _state(of.device, of.field, of.compare, of.value, known, person)


def _step(of: steps.Step, known: Names, person: Person) -> str | None:
    """None for a kind that takes the editor to read."""
    language = person.language
    match of:
        case steps.DeviceStep():
            value = _value_of(of.device, of.field, of.value, known, person)
            said = _SET.say(language, subject=_subject(known.of(of.device), of.field, language), value=value)
        case steps.ToolStep():
            said = _TOOL.say(
                language, tool=known.of(of.tool), arguments=f" {as_text(of.arguments)}" * bool(of.arguments)
            )
        case steps.SceneStep():
            said = _SCENE.say(language, name=known.others.get(of.scene, "?"))
        case steps.NotifyStep():
            said = _NOTIFY.say(language, text=of.text)
        case steps.TaskStep():
            said = _PROMPT.say(language, text=of.prompt)
            said += _WITH_TOOLS.say(language, tools=", ".join(map(known.of, of.tools))) if of.tools else ""
            said += _TELL_IF.say(language, case=of.only_if) if of.only_if else ""
        case _:
            return None
    return said + _TRUSTED.say(language) if of.trusted else said


def whose_hours(draft: AutomationDraft, house_zone: str | None, person: Person) -> str:
    """Said only to someone whose own clock shows otherwise."""
    zone = draft.timezone if isinstance(draft, Automation) else house_zone if draft.is_of_the_house else None
    is_by_the_wall = draft.trigger is not None and draft.trigger.type in ("schedule", "cron")
    has_hours = is_by_the_wall or any(each.type in ("time", "days") for each in draft.conditions)
    differs = zone and person.now().astimezone(ZoneInfo(zone)).utcoffset() != person.now().utcoffset()
    return _AT_HOME.say(person.language, zone=zone) if has_hours and differs else ""


def summary(draft: AutomationDraft, known: Names, person: Person) -> str:
    language = person.language
    comma, semicolon, colon = ("，", "；", "：") if language == "zh" else (", ", "; ", ": ")
    said = [words for step in draft.steps if step.next is None and (words := _step(step, known, person))]
    is_all_said = len(said) == len(draft.steps)
    text = comma.join(said) if is_all_said else draft.description or _STEPS.say(language, count=len(draft.steps))
    if draft.trigger:
        conditions = semicolon.join(condition(each, known, person) for each in draft.conditions)
        only_if = _ONLY_IF.say(language, conditions=conditions) if conditions else ""
        hours = whose_hours(draft, known.timezone, person)
        text = f"{_trigger(draft.trigger, known, person)}{only_if}{hours}{colon}{text}"
    return text[:1].upper() + text[1:]


def changed(data: Mapping[str, Any], language: Language, scale: Scale) -> str:
    value = _value(data["field"], data["value"], data, language, scale)
    text = f"{_subject(data['name'], data['field'], language)} → {value}"
    return DEMO.say(language, text=text) if data.get("in_demo_home") else text
