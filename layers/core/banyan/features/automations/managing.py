"""Listing, pausing and deleting rules by talking. A model has no tool for it, and could only pretend."""

import re
from typing import Literal

from pydantic import BaseModel

from banyan.features.automations import service, store, tools, wording
from banyan.features.automations.models import Automation
from banyan.features.reminders.matching import is_about
from banyan.features.tools import confirming, executor
from banyan.kernel.ids import Id
from banyan.kernel.text import Phrase
from banyan.kernel.tool import Caller, Tool, never
from banyan.kernel.turn import Turn

Action = Literal["pause", "resume", "delete"]

_SHOWN = 20
_NOUN = re.compile("automation|rule|routine|自动化|规则")
_COURTEOUS = re.compile(
    r"(?:please |(?:can|could|would) you |请|帮我|麻烦你?|先)*(.+?)(?:,? please|,? for now|一下|吧|[ .!?。])*"
)
_LISTING = re.compile(
    r"(?:what|which) (?:automation|rule|routine)s (?:do (?:i|we) have|have i got|are there|are on|are running)"
    r"(?: set up)?|(?:list|show(?: me)?|what are|tell me)(?: all)? (?:my|our) (?:automation|rule|routine)s"
    r"|(?:(?:list|show(?: me)?)(?: all)?(?: the)?|do (?:i|we) have any) automations"
    r"|(?:我们?|家里|现在|都)*(?:有|设了|设置了)(?:哪些|什么)(?:自动化(?:规则)?|规则)"
    r"|(?:列出|看看|查看)(?:我的|所有的?)*自动化"
)
_RULE = (
    r"(?:(?:the|my|our|that) )?(?:(?P<before>.+?) )?(?:automation|rule|routine)"
    r"(?: (?:for|about|that|which) (?P<after>.+?))?"
)
_RULE_ZH = r"(?:那[个条]|这[个条]|我的)?(?P<before>.*?)的?(?:那[个条])?(?:自动化(?:规则)?|规则)"
_ORDERS: dict[Action, tuple[str, ...]] = {
    "resume": (
        f"(?:resume|unpause|(?:re-?)?enable|(?:turn|switch) (?:back )?on) {_RULE}",
        f"(?:turn|switch) {_RULE} (?:back )?on(?: again)?",
        f"(?:重新)?(?:恢复|启用|开启|打开){_RULE_ZH}",
        f"把?{_RULE_ZH}(?:重新|再)?(?:恢复|启用|开启|打开)",
    ),
    "pause": (
        f"(?:pause|suspend|disable|stop|(?:turn|switch) off) {_RULE}",
        f"(?:turn|switch) {_RULE} off",
        f"(?:暂停|停用|停掉|关掉|关闭){_RULE_ZH}",
        f"把?{_RULE_ZH}先?(?:暂停|停用|停掉|关掉|关闭|停了|关了)",
    ),
    "delete": (
        f"(?:delete|remove|cancel|scrap|get rid of) {_RULE}",
        f"(?:删除|删掉|删了|取消|去掉){_RULE_ZH}",
        f"把?{_RULE_ZH}(?:删除|删掉|删了|取消|去掉|不要了)",
    ),
}
_SAYS_NOTHING = re.compile(r"\b(?:the|my|our|an?)\b|的")
_NONE = Phrase("你还没有自动化。", "You have no automations.")
_NOT_FOUND = Phrase("没找到这个自动化，所以没有改动。", "I found no such automation, so nothing was changed.")
_SEVERAL = Phrase(
    "符合的不止一个，所以没有改动。请说得再具体些，再说一遍：",
    "More than one fits, so nothing was changed. Say it again, with a word that only one of them has:",
)
_PAUSED = Phrase("（已暂停）", " (paused)")
_MORE = Phrase("还有 {count} 个，在“自动化”页面。", "There are {count} more on the Automations page.")
_DELETE = Phrase("要删除这个自动化吗？\n{summary}", "Delete this automation?\n{summary}")
_DONE: dict[Action, Phrase] = {
    "pause": Phrase(
        "自动化“{name}”已暂停，恢复之前不会运行。", "The automation “{name}” is paused until you resume it."
    ),
    "resume": Phrase("自动化“{name}”已恢复。", "The automation “{name}” is on again."),
    "delete": Phrase("自动化“{name}”已删除。", "The automation “{name}” is deleted."),
}


class RuleChange(BaseModel):
    id: Id
    action: Action


def _approval(caller: Caller, wanted: RuleChange) -> str | None:
    if wanted.action != "delete":
        return None
    rule = store.get(caller.host.db, caller.person, wanted.id)
    return _DELETE.say(caller.language, summary=wording.summary(rule, wording.names(caller), caller.person))


def _change(caller: Caller, wanted: RuleChange) -> dict[str, str]:
    rule = store.get(caller.host.db, caller.person, wanted.id)
    if wanted.action == "delete":
        service.delete(caller.host, caller.person, rule)
    elif rule.enabled != (wanted.action == "resume"):
        service.switch(caller.host, caller.person, rule, not rule.enabled)
    return {"summary": _DONE[wanted.action].say(caller.language, name=rule.name)}


CHANGE = Tool(
    "rule_change",
    Phrase("暂停、恢复或删除一条自动化规则。", "Pause, resume or delete an automation rule."),
    RuleChange,
    _change,
    effect="change",
    title=Phrase("修改规则", "Change a rule"),
    confirm=_approval,
    offered=never,
    permission=tools.CREATE.name,
)


def answer(turn: Turn, text: str) -> str | None:
    if not (_NOUN.search(text) and (core := _COURTEOUS.fullmatch(text)) and (caller := Caller.of(turn)).in_own_chat):
        return None
    order = _order_in(core[1])
    if not (order or _LISTING.fullmatch(core[1])):
        return None
    # People also speak of house rules and morning routines.
    is_surely_ours = "automation" in text or "自动化" in text
    kinds = ("rule",) if order else ("rule", "delayed")
    rules = [each for each in store.visible(turn.host.db, turn.person) if each.kind in kinds]
    if not rules:
        return turn.character.word("answer", _NONE.say(caller.language)) if is_surely_ours else None
    names = wording.names(caller)
    summaries = {each.id: wording.summary(each, names, turn.person) for each in rules}
    if not order:
        return _lines(caller, rules, summaries)
    action, words = order
    fitting = [each for each in rules if is_about(f"{each.name} {summaries[each.id]}", words)]
    if len(fitting) > 1:
        return f"{_SEVERAL.say(caller.language)}\n{_lines(caller, fitting, summaries)}"
    if not fitting:
        return f"{_NOT_FOUND.say(caller.language)}\n{_lines(caller, rules, summaries)}" if is_surely_ours else None
    if not (words.strip() or is_surely_ours):
        return None  # No words fit every rule, and "the routine" may be a workout.
    outcome = executor.call(caller, CHANGE, RuleChange(id=fitting[0].id, action=action))
    if outcome.confirmation:
        return confirming.ask(turn, [outcome])
    return confirming.word(turn, outcome.state, outcome.summary or "")


def _order_in(text: str) -> tuple[Action, str] | None:
    """What to do, and the words that say to which rule."""
    for action, patterns in _ORDERS.items():
        if match := next(filter(None, (re.fullmatch(pattern, text) for pattern in patterns)), None):
            return action, _SAYS_NOTHING.sub(" ", " ".join(filter(None, match.groupdict().values())))
    return None


def _lines(caller: Caller, rules: list[Automation], summaries: dict[str, str]) -> str:
    lines = [f"- {summaries[each.id]}{'' if each.enabled else _PAUSED.say(caller.language)}" for each in rules[:_SHOWN]]
    return "\n".join([*lines, _MORE.say(caller.language, count=len(rules) - _SHOWN)] if rules[_SHOWN:] else lines)
