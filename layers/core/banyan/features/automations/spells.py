"""A device switched for a while: "turn the porch light on for 5 minutes"."""

import re
from datetime import timedelta

from banyan.features.automations import delayed, drafting
from banyan.features.automations.models import MAX_STEPS
from banyan.features.home import lookups
from banyan.features.home.controls import Control
from banyan.features.home.tools import APPLY, Controls
from banyan.features.tools import confirming, executor
from banyan.features.tools.grants import permits
from banyan.kernel.text import Phrase
from banyan.kernel.tool import Caller
from banyan.kernel.turn import Turn

_GATE = re.compile(r"\b(?:on|off|run)\b.*(?:sec|min|hour)|[开关].*(?:秒|分钟|小时|钟头)")
_AMOUNT = r"[\d半一二两三四五六七八九十]+个?半?(?:秒钟?|分钟|小时|钟头)"
# 开了两个小时 tells how long it has been on.
_NO_REMARK = rf"(?!.*(?:已经|了{_AMOUNT}|[开关]过{_AMOUNT}[吧。!]*$))"
# `back` says which way it goes afterwards, and must then be the opposite of the first.
_FORMS = (
    r"(?P<order>.+?) for (?P<length>[^,]+?)(?:,? please)?[.!]*",
    r"(?P<order>.+?),? (?:and|then|and then) (?:(?:turn|switch) (?:it|them) )?(?:back )?(?P<back>on|off)(?: again)?"
    r" (?:in|after) (?P<length>.+?)[.!]*",
    rf"{_NO_REMARK}(?P<order>.+?)[, ]*(?:然后|再)?过?(?P<length>{_AMOUNT})[之以]?后?[再就]?(?:自动)?"
    r"(?P<back>关|打?开)[掉上闭了]?[吧。!]*",
    rf"{_NO_REMARK}(?P<order>.+?)(?P<length>{_AMOUNT})[吧。!]*",
)
_BACK = {True: Phrase("打开{names}", "turn on {names}"), False: Phrase("关闭{names}", "turn off {names}")}


def answer(turn: Turn, text: str) -> str | None:
    if not (_GATE.search(text) and permits(caller := Caller.of(turn), delayed.SCHEDULE)):
        return None
    from banyan.language.time.lengths import length_of

    for match in filter(None, (re.fullmatch(form, text) for form in _FORMS)):
        if not (length := length_of(match["length"])):
            continue
        changes, back = drafting.plan_of(turn, match["order"]).changes, match.groupdict().get("back")
        switched = {each.device: bool(each.value) for each in changes if each.field == "power"}
        if len(ways := set(switched.values())) != 1 or any(each.device not in switched for each in changes):
            continue
        if (is_on := ways.pop()) != (back in ("off", "关")) and back:
            continue
        return _switch(turn, caller, [Control(**vars(each)) for each in changes], is_on, length)
    return None


def _switch(turn: Turn, caller: Caller, now: list[Control], is_on: bool, length: timedelta) -> str | None:
    """The way back is saved first, so that nothing is left on because it could not be."""
    # What was off already does not come on afterwards.
    devices = lookups.current_of(caller, {each.device for each in now})
    going_back = [each for each in devices if each.available and (is_on or each.known.get("power"))]
    if not 0 < len(going_back) <= MAX_STEPS:
        return None
    names = ("、" if caller.language == "zh" else ", ").join(each.name for each in going_back)
    later = delayed.Scheduling(
        text=_BACK[not is_on].say(caller.language, names=names)[:100],
        when=(turn.at + length).isoformat(),
        devices=[Control(device=each.id, field="power", value=not is_on) for each in going_back],
    )
    saved = executor.call(caller, delayed.SCHEDULE, later)
    if saved.state != "done":
        return confirming.word(turn, saved.state, saved.summary or "")
    delayed.JUST_SET.ask(turn, "")  # "Cancel that" must not leave a heater on for good.
    done = executor.call(caller, APPLY, Controls(changes=now))
    return confirming.word(turn, done.state, f"{done.summary or ''}\n{saved.summary}")
