"""What a sensor notices, or who comes and goes, as the trigger of a rule: "when the patio door opens"."""

import re

from banyan.features.automations.models import Condition, Trigger
from banyan.features.home import lookups
from banyan.features.home.detectors import OPENINGS, Detects
from banyan.features.home.understanding.layout import Layout
from banyan.kernel.tool import Caller

_PRESENCE: tuple[Detects, ...] = ("motion", "occupancy")
_THERE_IS = r"(?:there's |there is )?(?:a |any )?(?:{0})(?: is)?(?: detected| sensed)?(?: (?:in|on|at|under) (.+))?"
_DETECTS = r"(.+?) (?:detects|senses|sees|picks up) (?:a |any )?(?:{0})"
_NOTICES = r"(.*?)里?(?:有|(?:检测|感应|探测)到有?)(?:{0})(?:经过|走过|进来)?了?"


def _noticing(english: str, chinese: str) -> tuple[str, ...]:
    return _THERE_IS.format(english), _DETECTS.format(english), _NOTICES.format(chinese)


# The kinds of sensor, the state that is waited for, and the ways to say it. The group names the sensor or its room.
_HAPPENINGS: tuple[tuple[tuple[Detects, ...], str, tuple[str, ...]], ...] = (
    (OPENINGS, "on", (r"(.+?) (?:opens|(?:is|gets) open(?:ed)?)", r"(?:i|some(?:one|body)) opens? (.+)")),
    (OPENINGS, "on", (r"(.+?)(?:被|一)?(?:打开|开)了?", r"(?:我|有人)?打?开(.+?)了?")),
    (OPENINGS, "off", (r"(.+?) (?:closes|shuts|(?:is|gets) (?:closed|shut))", r"(.+?)(?:被|一)?关[上闭好]?了?")),
    (_PRESENCE, "on", (*_noticing("motion|movement", "人|动静"), r"some(?:one|body) (?:enters|walks into) (.+)")),
    (("moisture",), "on", (*_noticing("(?:water )?leak|water", "漏?水"), r"(.*?)漏水了?")),
    (("smoke",), "on", _noticing("smoke", "烟雾?")),
)
_ARRIVES = r"(.+?) (?:gets?|comes?|arrives?) (?:back )?home|(.+?)一?(?:到家|回到?家)了?"
_LEAVES = r"(.+?) leaves? (?:home|the house)|(.+?)一?(?:出门|离家|离开家)了?"
_ARTICLE = re.compile(r"^(?:the |my |our |家里的?)")


def trigger(caller: Caller, words: str) -> tuple[Trigger, list[Condition]] | None:
    """Only if the words name one sensor or person, and say nothing more."""
    _, layout = lookups.home_and_layout(caller)
    for kinds, state, patterns in _HAPPENINGS:
        for match in filter(None, (re.fullmatch(pattern, words) for pattern in patterns)):
            if len(found := lookups.detectors_called(caller, _ARTICLE.sub("", match[1] or ""), kinds)) == 1:
                return Trigger(type="device", device=found[0].id, field="value", value=state), []
    if who := _person(caller, layout, re.fullmatch(_ARRIVES, words)):
        return Trigger(type="device", device=who, field="value", value="home"), []
    if who := _person(caller, layout, re.fullmatch(_LEAVES, words)):
        # Waiting for "away" would also fire on leaving work, and miss a step straight into the next zone.
        was_home = Condition(type="data", field="old", value="home")
        return Trigger(type="device", device=who, field="value"), [was_home]
    return None


def _person(caller: Caller, layout: Layout, match: re.Match[str] | None) -> str | None:
    if not match:
        return None
    name = match[1] or match[2]
    named = layout.whole_name(caller.person.display_name if name in ("i", "我") else name)
    people = [each.id for each in named if each.type == "person"]
    return people[0] if len(people) == 1 else None
