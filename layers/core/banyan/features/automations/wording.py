"""Rules in words: for approval, for the page and for the log."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from banyan.features.automations import store
from banyan.features.automations.models import RuleAction, RuleCondition, RuleDraft, RuleTrigger
from banyan.features.tools.peek import peek
from banyan.features.tools.registry import all_tools
from banyan.kernel.expressions import as_text
from banyan.kernel.person import Person
from banyan.kernel.text import Language, Phrase
from banyan.kernel.tool import Caller
from banyan.when.wording import say_clock, say_repeat, say_span, say_time, say_weekdays

Names = Mapping[str, str]

WEBHOOK = Phrase("收到 Webhook", "Its webhook was called")
ASKED = Phrase("{name}手动运行", "{name} ran it")
UNMET = Phrase("条件不满足：{condition}", "This did not hold: {condition}")
RESTING = Phrase("还在冷却中，或次数已用完", "It was cooling down, or had had all its runs")
_DUE = Phrase("到了设定的时间（{at}）", "Its time came ({at})")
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
_SWITCHED = {
    ("power", True): Phrase("开", "on"),
    ("power", False): Phrase("关", "off"),
    ("locked", True): Phrase("已锁", "locked"),
    ("locked", False): Phrase("未锁", "unlocked"),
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
}
_DAY_KINDS = {"workday": Phrase("工作日", "working days"), "restday": Phrase("休息日", "days off")}
_SET = Phrase("把{subject}设为{value}", "set {subject} to {value}")
_NOTIFY = Phrase("通知你“{text}”", "notify you: “{text}”")
_SCENE = Phrase("运行场景“{name}”", "run the scene “{name}”")
_PROMPT = Phrase("让模型回答“{text}”", "ask the model: “{text}”")
_TOOL = Phrase("执行“{tool}”{arguments}", "run “{tool}”{arguments}")
_TRUSTED = Phrase("（引用外部内容时不再确认）", " (without asking about outside text)")
_ONLY_IF = Phrase("（仅当：{conditions}）", " (only if: {conditions})")


def names(caller: Caller) -> Names:
    """Of devices and scenes by id, and of tools by name."""
    tools = {tool.name: tool.label(caller.language) for tool in all_tools(caller)}
    scenes = {scene.id: scene.name for scene in store.scenes(caller.host.db, caller.person.household_id)}
    return tools | scenes | dict(peek(caller, "iot_names"))


def _subject(name: str, field: str | None, language: Language) -> str:
    if field in (None, "value", "power", "locked"):
        return name
    return f"{name}{_FIELDS.get(str(field), field)}" if language == "zh" else f"{name} {field}".strip()


def _value(field: str | None, value: object, language: Language) -> str:
    if isinstance(value, bool) and (field, value) in _SWITCHED:
        return _SWITCHED[str(field), value].say(language)
    return as_text(value)


def _state(name: str, field: str | None, compare: str, value: object, language: Language) -> str:
    words = (_subject(name, field, language), _COMPARED[compare].say(language), _value(field, value, language))
    return ("" if language == "zh" else " ").join(words).strip()


def trigger(of: RuleTrigger, known: Names, person: Person) -> str:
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
    return _TRIGGERS["device"].say(
        language, state=_state(known.get(str(of.device), str(of.device)), of.field, compare, value, language)
    )


def condition(of: RuleCondition, known: Names, language: Language) -> str:
    if of.type == "time" and of.start and of.end:
        return f"{say_clock(of.start, language)} – {say_clock(of.end, language)}"
    if of.type == "days":
        return (
            f"{say_weekdays(of.weekdays, language)} {_DAY_KINDS[of.day_kind].say(language) if of.day_kind else ''}"
        ).strip()
    if of.type == "data":
        return _state(str(of.field), None, of.compare, of.value, language)
    return _state(known.get(str(of.device), str(of.device)), of.field, of.compare, of.value, language)


def action(of: RuleAction, known: Names, language: Language) -> str:
    if of.tool == "iot_control":
        device, field = as_text(of.arguments.get("device")), as_text(of.arguments.get("field"))
        subject = _subject(known.get(device, device), field, language)
        return _SET.say(language, subject=subject, value=_value(field, of.arguments.get("value"), language))
    if of.tool:
        arguments = f" {as_text(of.arguments)}" if of.arguments else ""
        said = _TOOL.say(language, tool=known.get(of.tool, of.tool), arguments=arguments)
        return said + _TRUSTED.say(language) * of.trusted
    if of.scene:
        return _SCENE.say(language, name=known.get(of.scene, "?"))
    return (_NOTIFY if of.notify else _PROMPT).say(language, text=of.notify or of.prompt)


def actions(listed: list[RuleAction], known: Names, language: Language) -> str:
    return ("，" if language == "zh" else ", ").join(action(each, known, language) for each in listed)


def rule(draft: RuleDraft, known: Names, person: Person) -> str:
    language = person.language
    text = trigger(draft.trigger, known, person)
    if draft.conditions:
        listed = ("；" if language == "zh" else "; ").join(
            condition(each, known, language) for each in draft.conditions
        )
        text += _ONLY_IF.say(language, conditions=listed)
    return f"{text[:1].upper()}{text[1:]}{'：' if language == 'zh' else ': '}{actions(draft.actions, known, language)}"


def changed(data: Mapping[str, Any], language: Language) -> str:
    return f"{_subject(data['name'], data['field'], language)} → {_value(data['field'], data['value'], language)}"


def came_due(at: datetime, person: Person) -> str:
    return _DUE.say(person.language, at=f"{at.astimezone(person.zone):%F %R}")
