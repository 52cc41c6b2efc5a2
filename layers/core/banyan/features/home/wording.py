"""What is said about devices with no model: plain facts, which the character then wraps in its own manner."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from banyan.features.home import degrees, detectors, weather
from banyan.features.home.assistant import problems
from banyan.features.home.degrees import Scale
from banyan.features.home.models import CONDITION, RANGES, Device, Home, Outcome, Value
from banyan.features.home.understanding.meaning import Clarify, Question
from banyan.kernel.expressions import as_text
from banyan.kernel.text import Language, Phrase

_NAMES_SHOWN = 6
_SENTENCES = 24
_ZH_COLORS = {
    "white": "白色",
    "warm white": "暖白",
    "cool white": "冷白",
    "red": "红色",
    "orange": "橙色",
    "yellow": "黄色",
    "green": "绿色",
    "cyan": "青色",
    "blue": "蓝色",
    "purple": "紫色",
    "pink": "粉色",
    "brown": "棕色",
}
_ZH_WORDS = _ZH_COLORS | {"cool": "制冷", "heat": "制热", "auto": "自动", "dry": "除湿", "fan": "送风"}
_ZH_ARMINGS = {"away": "离家", "home": "在家", "night": "夜间", "vacation": "度假", "off": "撤防"}
_JAMMED = Phrase("卡住了，可能没有锁上", "jammed, and may not be locked")

# For each field or extreme: how it is now, and in Chinese also how it was just made.
_STATES: dict[tuple[str, Value | None], tuple[Phrase, str]] = {
    ("power", True): (Phrase("开着", "on"), "已打开"),
    ("power", False): (Phrase("关着", "off"), "已关闭"),
    ("locked", True): (Phrase("锁着", "locked"), "已上锁"),
    ("locked", False): (Phrase("没有锁", "unlocked"), "已解锁"),
    ("position", 100): (Phrase("开着", "open"), "已打开"),
    ("position", 0): (Phrase("关着", "closed"), "已关上"),
    ("position", None): (Phrase("开了 {value}%", "{value}% open"), "已开到 {value}%"),
    ("brightness", None): (Phrase("亮度 {value}%", "at {value}% brightness"), "亮度已调到 {value}%"),
    ("color", None): (Phrase("是{value}", "{value}"), "已换成{value}"),
    ("temperature", None): (Phrase("设定 {value}", "set to {value}"), "已调到 {value}"),
    ("mode", None): (Phrase("是{value}模式", "in {value} mode"), "已切到{value}模式"),
    ("speed", None): (Phrase("风速 {value}%", "at {value}% speed"), "风速已调到 {value}%"),
    ("volume", None): (Phrase("音量 {value}%", "at {value}% volume"), "音量已调到 {value}%"),
    ("playing", True): (Phrase("正在播放", "playing"), "已开始播放"),
    ("playing", False): (Phrase("暂停着", "paused"), "已暂停"),
    ("muted", True): (Phrase("静音中", "muted"), "已静音"),
    ("muted", False): (Phrase("没有静音", "unmuted"), "已取消静音"),
    ("armed", "off"): (Phrase("没有布防", "disarmed"), "已撤防"),
    ("armed", "arming"): (Phrase("正在布防", "arming"), ""),
    ("armed", "disarming"): (Phrase("正在撤防", "disarming"), ""),
    ("armed", "pending"): (Phrase("即将报警", "about to go off"), ""),
    ("armed", "triggered"): (Phrase("正在报警", "going off"), ""),
    ("armed", None): (Phrase("处于{value}布防", "armed in {value} mode"), "已{value}布防"),
    ("run", None): (Phrase("", "started"), "已启动"),
    ("track", "next"): (Phrase("", "on the next track"), "已切到下一首"),
    ("track", "previous"): (Phrase("", "on the previous track"), "已回到上一首"),
    ("clean", None): (Phrase("", "on its way to clean {value}"), "已出发去打扫{value}"),
    ("current_temperature", None): (Phrase("测得室温 {value}", "reading {value}"), ""),
    ("battery", None): (Phrase("电量 {value}%", "at {value}% battery"), ""),
    (CONDITION, "jammed"): (_JAMMED, ""),
    (CONDITION, None): (Phrase("没有报告状态，不能确定", "not reporting a state, so I can't tell"), ""),
}
_EXTREMES = {
    field: (_STATES[field, active][0], _STATES[field, idle][0])
    for field, active, idle in (("power", True, False), ("locked", False, True), ("position", 100, 0))
}
_UNTOLD = Phrase("另有 {count} 个没有列出。", "{count} more are not listed.")
_SENTENCE = Phrase("{names}{rest}。", "{names} {be} {rest}.")
_PROBLEMS = {
    "offline": Phrase("离线了，没能操作", "offline, so nothing was done"),
    "moving": Phrase("正在动作，还没到位", "on the way, but not there yet"),
    "unconfirmed": Phrase("没有确认收到指令，可能没生效", "not confirming the change, so it may not have worked"),
    "refused": Phrase("没有接受这个指令", "not taking that command"),
    "jammed": _JAMMED,
}
_PLAYING = Phrase("正在播放“{title}”", "playing “{title}”")
_PAUSED = Phrase("暂停在“{title}”", "paused on “{title}”")
_SILENT = Phrase("没有在播放", "not playing anything")
_WHERE = {"home": Phrase("在家", "at home"), "away": Phrase("不在家", "away")}
_IN_A_ZONE = Phrase("在{zone}", "at {zone}")
_ONLINE = Phrase("在线", "online")
_OFFLINE = Phrase("离线了", "offline")
_MORE = Phrase("{names}等 {count} 个设备", "{names} and {rest} more")
_COUNT = Phrase("{total} 个里有 {count} 个{state}：{names}。", "{count} of {total} {be} {state}: {names}.")
_NONE = Phrase("{total} 个里没有{state}的。", "None of the {total} is {state}.")
_WHICH = Phrase("是哪一个：{names}？", "Which one: {names}?")
_MISSING = Phrase("家里没有找到这个房间或设备。", "I can't find that room or device in this home.")
_OTHERS = Phrase("你是指{names}？", " Did you mean {names}?")
_RANGE = Phrase(
    "{name}只能在 {low:g} 到 {high:g}{unit} 之间调，没有改动。",
    "{name} goes from {low:g} to {high:g}{unit}, so nothing was changed.",
)
_CHOICES = Phrase("{name}只能选：{choices}。", "{name} takes only: {choices}.")
_SWITCH = Phrase("{name}的 {field} 只能是 true 或 false。", "For {name}, {field} is true or false.")
_OPEN = Phrase("要打开{names}吗？", "Open {names}?")
_WORK = Phrase("{names}可能会开门。要操作吗？", "{names} might open a door or gate. Go ahead?")
_RUN = Phrase("{names}可能会开门或撤防。要运行吗？", "{names} might unlock or open something. Run it?")
_BEFORE_OPENING = {
    "lock": Phrase("要把{names}解锁吗？", "Unlock {names}?"),
    "alarm": Phrase("要解除或降低{names}的布防吗？", "Disarm {names}, in whole or in part?"),
    "curtain": _OPEN,
    "gate": _OPEN,
    "valve": _OPEN,
    "scene": _RUN,
    "script": _RUN,
}
DEMO = Phrase("演示家居：{text}", "In the demo home: {text}")


def labelled(text: str, home: Home, language: Language) -> str:
    """Nobody must take a simulated lock for their own door."""
    return DEMO.say(language, text=text) if home.is_demo else text


def _joined(parts: Sequence[str], language: Language, last: Phrase) -> str:
    comma = "、" if language == "zh" else ", "
    return f"{comma.join(parts[:-1])}{last.say(language)}{parts[-1]}" if len(parts) > 1 else parts[0]


def names(devices: Sequence[Device], language: Language, last: Phrase | None = None) -> str:
    shown = devices[:_NAMES_SHOWN]
    shared = {device.name for device in shown if sum(other.name == device.name for other in shown) > 1}
    labels = [f"{each.name} ({each.area})" if each.name in shared and each.area else each.name for each in shown]
    if len(devices) <= _NAMES_SHOWN:
        return _joined(labels, language, last or Phrase("和", " and "))
    listed = _joined(labels, language, Phrase("、", ", "))
    return _MORE.say(language, names=listed, count=len(devices), rest=len(devices) - _NAMES_SHOWN)


def _sentence(devices: Sequence[Device], rest: str, language: Language) -> str:
    is_plural = devices[0].name.endswith("s") and devices[0].type not in ("person", "scene", "script", "tv", "speaker")
    be = "are" if len(devices) > 1 or is_plural else "is"
    return _SENTENCE.say(language, names=names(devices, language), be=be, rest=rest)


def _paragraph(groups: Mapping[str, Sequence[Device]], language: Language) -> str:
    return ("" if language == "zh" else " ").join(_sentence(each, rest, language) for rest, each in groups.items())


def word(field: str, value: Value, language: Language, scale: Scale, unit: object = None) -> str:
    """A value on its own. `unit` is that of a sensor's reading."""
    source = degrees.CELSIUS if field.endswith("temperature") else unit
    if source in (degrees.CELSIUS, degrees.FAHRENHEIT) and not isinstance(value, bool | str):
        return f"{degrees.shown(value, scale, str(source)):g}{scale}"
    text = as_text(value)
    words = _ZH_ARMINGS if field == "armed" else _ZH_WORDS
    return (words.get(text, text) if language == "zh" else text) + str(unit or "")


def _state(values: Mapping[str, Value], language: Language, scale: Scale, *, is_new: bool = False) -> str:
    parts = []
    for field, value in values.items():
        if entry := _STATES.get((field, value)) or _STATES.get((field, None)):
            template = entry[1] if is_new and language == "zh" else entry[0].say(language)
            parts.append(template.format(value=word(field, value, language, scale)))
    text = ("，" if language == "zh" else ", ").join(parts)
    return f"now {text}" if is_new and language == "en" else text


def outcomes(results: Sequence[Outcome], devices: Mapping[str, Device], language: Language, scale: Scale) -> str:
    done: dict[str, dict[str, Value]] = defaultdict(dict)
    troubled: dict[str, list[Device]] = defaultdict(list)
    for result in results:
        change = result.change
        if result.status == "done":
            done[change.device][change.field] = change.value if result.actual is None else result.actual
            continue
        detail = problems.translated(result.detail, language).rstrip(".。")
        problem = _PROBLEMS[result.status].say(language) + (f" ({detail})" if detail else "")
        if all(device.id != change.device for device in troubled[problem][-1:]):
            troubled[problem].append(devices[change.device])
    groups: dict[str, list[Device]] = defaultdict(list)
    for key, values in done.items():
        if values.get("power") is True and values.keys() & {"brightness", "color"}:
            del values["power"]  # It goes without saying.
        groups[_state(values, language, scale, is_new=True)].append(devices[key])
    return _paragraph(groups | troubled, language)


def answer(question: Question, language: Language, scale: Scale) -> str:
    """Many devices are counted, but only beside their like: locks are not open, nor windows on."""
    alike: dict[tuple[str, str], list[Device]] = defaultdict(list)
    for device in question.devices if question.wanted is not None else ():
        if device.available and (extremes := _extremes(device, language)):
            alike[extremes].append(device)
    counted = {extremes: devices for extremes, devices in alike.items() if len(devices) > 3}
    told = [_count(devices, bool(question.wanted), extremes, language) for extremes, devices in counted.items()]
    covered = {device.id for devices in counted.values() for device in devices}
    rest = [device for device in question.devices if device.id not in covered]
    return ("" if language == "zh" else " ").join(told + sentences(rest, question.field, language, scale))


def sentences(devices: Sequence[Device], field: str | None, language: Language, scale: Scale) -> list[str]:
    groups: dict[str, list[Device]] = defaultdict(list)
    for device in devices:
        groups[described(device, field, language, scale)].append(device)
    shown = list(groups.items())
    told = [_sentence(each, rest, language) for rest, each in shown[:_SENTENCES]]
    untold = sum(len(each) for _, each in shown[_SENTENCES:])
    return told + [_UNTOLD.say(language, count=untold)] * bool(untold)


def described(device: Device, field: str | None, language: Language, scale: Scale) -> str:
    state = device.known
    if not device.available:
        return _OFFLINE.say(language)
    if CONDITION in state and field not in state:
        return _state({CONDITION: state[CONDITION]}, language, scale)
    if device.type == "sensor" and field in (None, device.measures):
        if extremes := _extremes(device, language):
            return extremes[not is_active(device)]
        reading = word("value", state.get("value", "?"), language, scale, state.get("unit"))
        return f"是 {reading}" if language == "zh" else reading
    if device.type in ("person", "weather") or field == "playing" or (not field and state.get("playing")):
        return _doing(device, language, scale)
    if field:
        fields = ["power", field] if state.get("power") is False else [field]
        fields += ["current_temperature"] if field == "temperature" else []
    elif state.get("power") is False:
        fields = ["power"]
    else:
        fields = ["power", "locked", "position", "brightness", "temperature", "mode", "speed", "volume", "armed"]
    return _state({name: state[name] for name in fields if name in state}, language, scale) or _ONLINE.say(language)


def _doing(device: Device, language: Language, scale: Scale) -> str:
    value = device.known.get("value")
    if device.type == "weather":
        return weather.conditions(device, language, scale)
    if device.type == "person":
        return _WHERE.get(str(value), _IN_A_ZONE).say(language, zone=value)
    if isinstance(value, str):
        return (_PLAYING if device.known.get("playing") else _PAUSED).say(language, title=value)
    return _state({"playing": device.known.get("playing", False)}, language, scale) if value else _SILENT.say(language)


def is_active(device: Device) -> bool:
    """On, open, unlocked or wet."""
    state = device.known
    is_set_off = device.type == "sensor" and detectors.is_on(state.get("value"), device.detector)
    return bool(state.get("power") or state.get("position") or state.get("locked") is False or is_set_off)


def _extremes(device: Device, language: Language) -> tuple[str, str] | None:
    """The words for it when it is active and when it is not; None if it is neither."""
    state = device.known
    if device.type == "sensor" and detectors.is_on(state.get("value"), device.detector) is not None:
        active, idle = detectors.WORDS[device.detector] if device.detector else _EXTREMES["power"]
    elif field := next((field for field in _EXTREMES if field in state), None):
        active, idle = _EXTREMES[field]
    else:
        return None
    return active.say(language), idle.say(language)


def _count(devices: Sequence[Device], active: bool, extremes: tuple[str, str], language: Language) -> str:
    state, total = extremes[not active], len(devices)
    matching = [device for device in devices if is_active(device) == active]
    if not matching:
        return _NONE.say(language, total=total, state=state)
    be = "is" if len(matching) == 1 else "are"
    told = _COUNT.say(language, total=total, count=len(matching), be=be, state=state, names=names(matching, language))
    # Whoever asks if they are all closed wants to hear of the one that is not.
    if not active and (others := [device for device in devices if is_active(device)]):
        told += ("" if language == "zh" else " ") + _sentence(others, extremes[0], language)
    return told


def clarification(clarify: Clarify, language: Language) -> str:
    options = names(clarify.options, language, Phrase("还是", " or ")) if clarify.options else ""
    if clarify.reason == "which":
        return _WHICH.say(language, names=options)
    return _MISSING.say(language) + (_OTHERS.say(language, names=options) if options else "")


def limits(device: Device, field: str, language: Language, scale: Scale) -> str:
    if field in RANGES:
        low, high = (degrees.shown(end, scale) if field == "temperature" else end for end in device.range(field))
        return _RANGE.say(language, name=device.name, low=low, high=high, unit=scale if field == "temperature" else "%")
    if field in ("color", "mode", "armed", "track", "clean"):
        choices = [word(field, each, language, scale) for each in device.choices(field)]
        return _CHOICES.say(language, name=device.name, choices=("、" if language == "zh" else ", ").join(choices))
    return _SWITCH.say(language, name=device.name, field=field)


def unlock_question(devices: Sequence[Device], language: Language) -> str:
    alike: dict[Phrase, list[Device]] = defaultdict(list)
    for device in devices:
        alike[_BEFORE_OPENING.get(device.type, _WORK)].append(device)
    questions = (question.say(language, names=names(some, language)) for question, some in alike.items())
    return ("" if language == "zh" else " ").join(questions)
