"""Scenes by name, rules in a sentence, delayed actions and "why did that light come on?", all with no model."""

import re

from banyan.features.automations import delayed, drafting, log, managing, spells, store, tools, wording
from banyan.features.home import lookups
from banyan.features.home.degrees import scale_of
from banyan.features.home.store import device_changes
from banyan.features.home.tools import QUERY
from banyan.features.tools import confirming, executor
from banyan.features.tools.grants import permits
from banyan.kernel.text import Phrase
from banyan.kernel.tool import Caller
from banyan.kernel.turn import Turn
from banyan.language.time.text import normalize
from banyan.language.time.wording import say_time

MAX_COMMAND = 200
_BEFORE_A_SCENE = re.compile(
    r"(?:please |请|帮我)*(?:(?:run|start|activate|turn on|switch to|set) (?:the )?(?:scene )?"
    r"|(?:运行|执行|启动|开启|打开|进入|切换[到成])(?:场景)?)?"
)
_AFTER_A_SCENE = re.compile(r"(?: scene| mode| please|场景|模式|吧|[ ,.!。])*")
_WHY = re.compile(
    r"(?:why did|why is|why has|why was) (.+?) (?:just )?(?:come|came|turn|turned|switch|switched|go|gone)? ?"
    r"(?:on|off|open|close|closed)\W*"
    r"|(?:为什么|为啥)(.+?)(?:自己|突然)?[开关亮灭]着?了?\W*|(.+?)(?:为什么|为啥|怎么)(?:自己|突然)?[开关亮灭][着了]\W*"
)
_CHANGED = Phrase("{change}，{when}，{cause}。", "{change}, {when}, {cause}.")
_SET_OFF = Phrase("起因：{why}。", " What set it off: {why}.")
_BY_AUTOMATION = Phrase("是自动化“{name}”做的", "by the automation “{name}”")
_BY_PEOPLE = {
    "chat": Phrase("是有人在对话里要求的", "because someone asked in chat"),
    "page": Phrase("是有人在页面上操作的", "by someone on a page of the app"),
}
_FROM_OUTSIDE = Phrase("不是我这边操作的", "by something other than me")


def answer(turn: Turn) -> str | None:
    if len(turn.text) > MAX_COMMAND:
        return None
    text = normalize(turn.text.strip())
    return (
        _run_scene(turn, text)
        or _explain(turn, text)
        or managing.answer(turn, text)
        or _propose(turn)
        or spells.answer(turn, text)
        or delayed.answer(turn)
    )


def _scene_called(turn: Turn, text: str) -> str | None:
    # Of "Movie" and "Movie mode", the one that was said in full.
    for name in sorted(turn.loaded.get(store.SCENE_NAMES), key=lambda name: (normalize(name) not in text, -len(name))):
        before, found, after = text.rpartition(re.sub("(?<=.)(?:模式|场景| mode| scene)$", "", normalize(name)))
        if found and _BEFORE_A_SCENE.fullmatch(before) and _AFTER_A_SCENE.fullmatch(after):
            return name
    return None


def _run_scene(turn: Turn, text: str) -> str | None:
    name = _scene_called(turn, text)
    if not name or not permits(Caller.of(turn), tools.SCENE):
        return None
    outcome = executor.call(Caller.of(turn), tools.SCENE, tools.SceneName(name=name))
    return confirming.word(turn, outcome.state, outcome.summary or "")


def _explain(turn: Turn, text: str) -> str | None:
    match = _WHY.fullmatch(text)
    if not (match and (caller := Caller.of(turn)).in_own_chat and permits(caller, QUERY)):
        return None
    home, layout = lookups.home_and_layout(caller)
    named = [each.id for each in lookups.matching(layout, match[1] or match[2] or match[3]) if each.type != "sensor"]
    if not (changes := device_changes.last_changes(turn.host.db, home, named)):
        return None
    device, latest = max(changes.items(), key=lambda item: item[1]["at"])
    language, automation = turn.character.language, latest["cause"].get("name")
    cause = _BY_AUTOMATION if automation else _BY_PEOPLE.get(latest["cause"]["kind"], _FROM_OUTSIDE)
    data = latest | {"name": layout.devices[device].name, "in_demo_home": home.is_demo}
    said = _CHANGED.say(
        language,
        change=wording.changed(data, language, scale_of(turn.person)),
        when=say_time(latest["at"], turn.at, language),
        cause=cause.filled(name=automation),
    )
    runs = log.runs(turn.host.db, turn.person, limit=1, device=device) if automation else []
    return said + "".join(_SET_OFF.say(language, why=run.why) for run in runs if run.name == automation)


def _propose(turn: Turn) -> str | None:
    def scene_named(words: str) -> str | None:
        return turn.loaded.get(store.SCENE_NAMES).get(_scene_called(turn, words) or "")

    if not (draft := drafting.Drafter(turn, scene_named).draft()):
        return None
    outcome = executor.call(Caller.of(turn), tools.CREATE, draft)
    if outcome.confirmation:
        return confirming.ask(turn, [outcome])
    return confirming.word(turn, outcome.state, outcome.summary or "")
