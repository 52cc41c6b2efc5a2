"""Drafts a rule from one sentence, with no model. The home's own grammar reads the devices."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from banyan.features.automations import sensing
from banyan.features.automations.models import MAX_STEPS, Condition, Trigger
from banyan.features.automations.rules import RuleAction, RuleDraft
from banyan.features.builtin_tools import tools as builtin_tools
from banyan.features.home import degrees, lookups
from banyan.features.home.tools import CONTROL, QUERY
from banyan.features.tools.grants import permits
from banyan.kernel.tool import Caller
from banyan.kernel.turn import Turn
from banyan.language.time.text import normalize, without

_GATE = re.compile(
    r"^(?:以后|请|帮我|[ ,])*(?:每?当|如果|要是|一旦|只要)|[高低大小]于.*就|超过.*就|每|工作日|天天"
    r"|(?:[开关上闭门家人水]了?|过)(?:时|的时候|就)|\b(?:when|whenever|if|every|each|daily|weekdays)\b",
    re.ASCII,
)
_ACTS = re.compile(
    r"[开关调拉锁]|通知|提醒|告诉|运行|执行|\b(?:turn|switch|dim|lock|close|open|shut|set|tell|notify|alert"
    r"|remind|run|warn|know)\b",
    re.ASCII,
)
_SPLITS = (
    r"(?:以后|请|帮我|[ ,])*(?:每?当|如果|要是|一旦|只要)(?P<if>.+?)(?:(?:的时候|时|的话|[之以]?后)[, ]*就?"
    r"|[, ]+就?|就)(?:自动)?(?P<then>.+?)[.。!]*",
    r"(?P<if>.+?\d(?:度|%)?)(?:了|时|的时候|的话)?[, ]*就(?:自动)?(?P<then>.+?)[.。!]*",
    r"(?:以后|请|帮我|[ ,])*(?P<if>.+?)(?:(?:的时候|时)[, ]*就?|[, ]*就)(?:自动)?(?P<then>.+?)[.。!]*",
    r"(?:from now on,? )?(?:when(?:ever)?|if|every time) (?P<if>.+?)(?:,? then |, "
    r"| (?=(?:turn|switch|set|close|open|tell|notify|run) (?:on|off|the|me)|let me know))(?P<then>.+?)[.!]*",
    r"(?P<then>.+?),? (?:when(?:ever)?|if|every time) (?P<if>.+?)[.!]*",
)
_THRESHOLD = (
    r"(?P<what>.+?)(?: (?:is|goes|gets|rises|climbs|drops|falls))? ?(?:(?P<above>高于|超过|大于|above|over"
    r"|higher than|more than|exceeds)"
    r"|低于|小于|不到|below|under|lower than|less than) ?(?P<limit>-?\d{1,6}(?:\.\d+)?) ?(?:度|%|°|degrees"
    r"|percent)? ?(?:(?P<celsius>c|celsius|摄氏度)|(?P<fahrenheit>f|fahrenheit|华氏度))?了?"
)
# What happens to a device, reworded as the command that would make it happen.
_AS_COMMANDS = (
    (r"(?:我|有人)?((?:打开|关闭|关掉|开|关).+?)了?", r"\1"),
    (r"(.+?)被?(?:打开|开启|开|亮)[了着]?", r"打开\1"),
    (r"(.+?)被?(?:关闭|关掉|关上|关|灭)[了着]?", r"关闭\1"),
    (r"(.+?)被?(?:解锁|开锁)了?", r"解锁\1"),
    (r"(.+?)被?(?:锁上|上锁)了?", r"锁上\1"),
    (r"(?:i|someone) ((?:turn|switch|open|close|lock|unlock))(?:e?s)? (.+)", r"\1 \2"),
    (r"(.+?) (?:is |gets )?(?:turn(?:s|ed) |switche[sd] |comes |goes )?(on|off)", r"turn \2 \1"),
    (r"(.+?) (?:is |gets )?(open|unlock|lock|close)(?:s|ed|d)?", r"\2 \1"),
)
_TELL_ME = (
    r"(?:please )?(?:(?:tell|notify|alert|warn|remind) me|let me know)(?: to| that)?(.*)"
    r"|请?(?:通知|提醒|告诉)我(?:一下|一声)?(.*)"
)
_TASKS = (
    r"(?:please )?(?P<when>.+?),? (?:please )?(?P<task>(?:look up|check|find out|search for) .+?),? (?:and|then) "
    r"(?:only )?(?:tell me|let me know|notify me|warn me)(?: about it)?"
    r"(?:,? (?:but )?(?:only )?if (?P<case>.+?))?[.!]*",
    r"(?:请|帮我|以后)*(?P<when>.+?),? ?(?:帮我|给我)?(?P<task>(?:查|搜|看看|看一?下).+?), ?(?:然后|再)?"
    r"(?:(?:如果|要是|只有|只在)(?P<case>.+?)|(?P<bare_case>.+?)(?=的话|才|就))?(?:的话|的时候|时)?,? ?[才就再]?"
    r"(?:告诉|通知|提醒)我(?:一下|一声)?[.。!]*",
)
_LOOK_UPS = (builtin_tools.WEB_SEARCH, builtin_tools.WEB_FETCH, builtin_tools.WEATHER)


def plan_of(turn: Turn, words: str) -> lookups.Plan:
    """Nothing, for one who may not read the home."""
    caller = Caller.of(turn)
    return lookups.plan(caller, words, turn.area) if permits(caller, QUERY) else lookups.Plan((), ())


@dataclass(frozen=True)
class Drafter:
    turn: Turn
    scene_named: Callable[[str], str | None]

    def draft(self) -> RuleDraft | None:
        text = normalize(self.turn.text.strip())
        if not (_GATE.search(text) and _ACTS.search(text)) or text.endswith(("?", "吗")):
            return None
        if task := self._task(text):
            return task
        for pattern in _SPLITS:
            if (match := re.fullmatch(pattern, text)) and (cause := self._cause(match["if"].strip(" ,"))):
                if told := re.fullmatch(_TELL_ME, match["then"]):
                    actions = [RuleAction(notify=(told[1] or told[2] or "").strip() or match["if"])]
                else:
                    actions = self._actions(match["then"])
                return self._rule(cause[0], actions, cause[1])
        return self._timed(text)

    def _rule(
        self, trigger: Trigger, actions: list[RuleAction], conditions: Sequence[Condition] = ()
    ) -> RuleDraft | None:
        if not 0 < len(actions) <= MAX_STEPS:
            return None
        name = self.turn.text.strip()[:100]
        return RuleDraft(name=name, trigger=trigger, actions=actions, conditions=list(conditions))

    def _cause(self, words: str) -> tuple[Trigger, list[Condition]] | None:
        """A sensor comes first: a lock cannot tell that its door has opened."""
        if permits(caller := Caller.of(self.turn), QUERY) and (sensed := sensing.trigger(caller, words)):
            return sensed
        return (trigger, []) if (trigger := self._trigger(words)) else None

    def _task(self, text: str) -> RuleDraft | None:
        """As in "each morning, look up the pollen count and tell me only if it is high"."""
        if not (match := next(filter(None, (re.fullmatch(pattern, text) for pattern in _TASKS)), None)):
            return None
        from banyan.language.time.reading import read_exactly

        when = read_exactly(match["when"], self.turn.at, self.turn.person.region)
        tools = [tool.name for tool in _LOOK_UPS if permits(Caller.of(self.turn), tool)]
        if not (when and when.repeat and tools) or when.doubt:
            return None
        # In the person's own spelling, where folding kept every place: an address may have capitals.
        said = self.turn.text.strip() if len(self.turn.text.strip()) == len(text) else text
        case = match["case"] or match.groupdict().get("bare_case") or ""
        action = RuleAction(prompt=said[slice(*match.span("task"))], tools=tools, only_if=case)
        return self._rule(Trigger(type="schedule", repeat=when.repeat), [action])

    def _timed(self, text: str) -> RuleDraft | None:
        repeats = re.search("每|工作日|天天|every|each|daily|weekdays", text)
        if not repeats or re.search("提醒|叫|闹钟|remind|alarm|wake", text):
            return None
        from banyan.language.time.requests.dividing import read_request

        when = read_request(text, self.turn.at, self.turn.person.region)
        if not when or not when.repeat or when.doubt or not when.has_clock:
            return None
        actions = self._actions(without(text, when.spans).replace("自动", "").strip(" ,"))
        return self._rule(Trigger(type="schedule", repeat=when.repeat), actions)

    def _trigger(self, words: str) -> Trigger | None:
        if match := re.fullmatch(_THRESHOLD, words):
            return self._threshold(match)
        for pattern, command in _AS_COMMANDS:
            match = re.fullmatch(pattern, words)
            if match and len(changes := plan_of(self.turn, match.expand(command)).changes) == 1:
                return Trigger(type="device", **vars(changes[0]))
        return None

    def _threshold(self, match: re.Match[str]) -> Trigger | None:
        sensors = [each for each in plan_of(self.turn, match["what"]).mentioned if each.type == "sensor"]
        if len(sensors) != 1:
            return None
        amount, own = float(match["limit"]), degrees.scale_of(self.turn.person)
        for unit in (degrees.CELSIUS, degrees.FAHRENHEIT):
            if sensors[0].state.get("unit") == unit:
                said_in = degrees.CELSIUS if match["celsius"] else degrees.FAHRENHEIT if match["fahrenheit"] else own
                amount = degrees.convert(amount, said_in, unit)
        limit = {"above" if match["above"] else "below": amount}
        return Trigger.model_validate({"type": "threshold", "device": sensors[0].id} | limit)

    def _actions(self, words: str) -> list[RuleAction]:
        if scene := self.scene_named(words):
            return [RuleAction(scene=scene)]
        return [RuleAction(tool=CONTROL.name, arguments=vars(each)) for each in plan_of(self.turn, words).changes]
