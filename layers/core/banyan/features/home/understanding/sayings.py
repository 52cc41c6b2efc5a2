"""Set phrases, for what the grammar's verbs do not reach: players, vacuums, alarms, scenes, people and the weather.

Their words, such as "next", "play" and "clean", are too common to join the vocabulary. Here they count only if the
whole sentence is one of these phrases, and the rest of it names something that the home has.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial

from banyan.features.home.detectors import OPENINGS
from banyan.features.home.models import BETWEEN_ROOMS, LONGEST_LABEL, Device, Value
from banyan.features.home.understanding.clauses import Clause
from banyan.features.home.understanding.commands import apply
from banyan.features.home.understanding.layout import Layout, synonyms
from banyan.features.home.understanding.meaning import Action, Clarify, Command, Meaning, Question, Situation
from banyan.features.home.understanding.scanner import scan
from banyan.features.home.understanding.targets import described, within
from banyan.features.home.understanding.text import normalize, phrase
from banyan.features.home.understanding.things import KINDS, ROOMS
from banyan.features.home.understanding.tokens import NOUNS, Role

LONGEST = 100

_COURTEOUS = re.compile(
    r"(?:(?:(?:please|hey|ok|okay|can you|could you|would you)\b|请问?|帮我|帮忙|麻烦你?|给我)[ ,]*)*"
    r"(?P<core>.*?)(?:[ ,]*(?:\b(?:please|for me|right now|now|thanks|thank you)|一下|吧|啊|呀|呢|好吗|谢谢))*[ .!?。]*"
)
_MEDIA = re.compile(r"\b(?:music|song|track|episode|podcast|playback|playing|audio|sound)\b|音乐|歌曲|歌|播放|声音")
_ORDER = re.compile(r"\b(?:(?:un)?pause|hold|stop|halt|resume|skip)\b|暂?停[止掉下]?|继续|跳过")
_CLAUSE_END = re.compile(r"[,.;!?。]|\b(?:so|because|since|while|i)\b|因为|所以|(?<![帮给替把])我")
_BRIEFLY = re.compile(r"\b(?:for )?a (?:sec(?:ond)?|moment|minute|bit|while)\b|先|一?会儿?|一下")
_NAMING = NOUNS | {Role.FILL, Role.LINK, Role.HERE, Role.IT, Role.ALL, Role.WHOLE}
_VACUUM = r"(?:(?:the |my )?(?:robot vacuum|vacuum cleaner|vacuum|robot|hoover)|扫地机器人|扫地机|机器人)"
_ALARM = re.compile(
    r"(?:(?:house |burglar |security )?alarm(?: system| panel)?|security(?: system)?|house"
    r"|安防(?:系统)?|报警(?:器|系统)|家里)?"
)
_ARMINGS = {
    "away": "away|离家|外出",
    "home": "home|stay|在家|居家",
    "night": "night|夜间|睡眠",
    "vacation": "vacation|holiday|度假",
}
_BETWEEN_PLACES = re.compile(r"\s*(?:,\s*and\b|,|、|\band\b|和|跟|还有)\s*")
_AROUND_A_NAME = re.compile(r"^(?:(?:the|my|our|in) |我们?的)*|(?:的地面?|的地板| floors?$)?$")
_HERE = ("here", "this room", "这里", "这个房间", "这儿")
_RUNNING = re.compile(
    r"(?P<verb>(?:run|start|activate|trigger|press|turn on|switch to|set) (?:the |my )?"
    r"|(?:运行|执行|启动|开启|打开|按下?|进入|切换[到成]))?"
    r"(?P<name>.+)"
)
_CALLED_SO = re.compile(r"^(?:scene |script |场景|脚本)|(?: scene| script| mode| button|场景|脚本|模式|按钮)$")

Reader = Callable[[str, Situation], Meaning | None]
"""Is given the words that stood for the `*` of its phrase."""


@dataclass(frozen=True)
class Saying:
    phrases: tuple[str, ...]
    read: Reader


def read(text: str, situation: Situation) -> Meaning | None:
    meanings = (reader(words, situation) for reader, words in _matches(text))
    return next(filter(None, meanings), None)


def is_one(text: str) -> bool:
    """A first look that needs no home."""
    return any(_matches(text))


def speaks_of_media(text: str) -> bool:
    return bool(_MEDIA.search(normalize(text)))


def orders_in(text: str) -> list[str]:
    """The clauses that ask for a pause or the like, without those that only give the reason."""
    return [clause for clause in _CLAUSE_END.split(normalize(text)) if _ORDER.search(clause)]


def names_nothing(order: str) -> bool:
    """As in "can you pause it for a bit"."""
    tokens = scan(_BRIEFLY.sub(" ", _ORDER.sub(" ", order)), Layout(()).phrases)
    return tokens is not None and not Clause(tokens).has(Role.UNKNOWN, *NOUNS)


def read_run(text: str, situation: Situation) -> Meaning | None:
    """A scene or script. Its name alone will do, unless that is one word, which may be meant otherwise."""
    layout = situation.layout
    if not layout.apart or not (said := _RUNNING.fullmatch(core := _core(text))):
        return None
    for name in (core, said["name"], _CALLED_SO.sub("", said["name"])):
        is_marked = name != core or " " in phrase(name)
        named = [each for each in layout.apart_named.get(phrase(name), ()) if each.can("run")]
        if named and is_marked:
            here = [each for each in named if situation.room and phrase(each.area or "") == phrase(situation.room)]
            return _on_one(("run", True), here or named, situation)
    return None


def player_meant(text: str, situation: Situation) -> Device | None:
    """For "louder" or "volume to 30", which name none: the one that is playing, in the speaker's room if known."""
    sentence, layout = Clause(scan(text, situation.layout.phrases) or []), situation.layout
    roles = (Role.FIELD, Role.SENSE) if situation.room else (Role.FIELD,)
    if "volume" not in sentence.values(*roles) or sentence.has(*NOUNS):
        return None
    players = [
        each for each in (layout.in_room(situation.room) if situation.room else layout.fixtures) if each.can("volume")
    ]
    playing = [each for each in situation.current(players) if each.known.get("playing")]
    return playing[0] if len(playing) == 1 else None


def _core(text: str) -> str:
    found = _COURTEOUS.fullmatch(" ".join(normalize(text).replace("’", "'").split())) if len(text) <= LONGEST else None
    return found["core"] if found else ""


def _matches(text: str) -> Iterator[tuple[Reader, str]]:
    core = _core(text)
    for pattern, reader in _patterns() if core else ():
        if found := pattern.fullmatch(core):
            yield reader, (found.groupdict().get("words") or "").strip()


@cache
def _patterns() -> list[tuple[re.Pattern[str], Reader]]:
    return [(re.compile(_with_slot(each)), saying.read) for saying in _SAYINGS for each in saying.phrases]


def _with_slot(pattern: str) -> str:
    return pattern.replace(" *", "(?P<words> .+?)?").replace("*", "(?P<words>.*?)")


def _on_all(setting: tuple[str, Value], devices: list[Device], situation: Situation) -> Meaning | None:
    changes = apply(action := Action(setting=setting), devices, situation)
    if not isinstance(changes, list):
        return changes
    return Command(tuple(changes), action) if changes else None


def _on_one(setting: tuple[str, Value], devices: list[Device], situation: Situation) -> Meaning | None:
    if len(devices) > 1:
        return Clarify("which", tuple(devices), Action(setting=setting))
    return _on_all(setting, devices, situation)


def _players(words: str, field: str, situation: Situation) -> tuple[Clause, list[Device]]:
    """What the words say besides "the music", and the players that it leaves."""
    rest = re.sub(r"\bon\b", " ", _MEDIA.sub(" ", words))
    tokens = scan(rest, situation.layout.phrases)
    if tokens is None or any(token.role not in _NAMING for token in tokens):
        return Clause(), []
    # Home Assistant seldom says whether a player is a speaker or a television.
    loosely = Clause([token for token in tokens if token.value != "speaker"])
    fitting = described(Clause(tokens), situation) or described(loosely, situation)
    if "tv" in loosely.values(Role.KIND):
        fitting = situation.layout.called(fitting, synonyms(KINDS["tv"].words)) or fitting
    return Clause(tokens), situation.current([device for device in fitting if device.can(field)])


def _is_affected(device: Device, setting: tuple[str, Value]) -> bool:
    state = device.known if device.available else {}
    if setting == ("playing", True):
        return bool(state.get("value")) and not state.get("playing")
    if setting[0] == "muted":
        return state.get("muted") != setting[1] and bool(state.get("playing", state.get("power")) or state.get("muted"))
    return bool(state.get("playing"))


def _play(setting: tuple[str, Value], words: str, situation: Situation, *, is_plain: bool = True) -> Meaning | None:
    """Unless `is_plain`, the phrase has other uses, so it needs a player to be named, nearby or just spoken of."""
    clause, players = _players(words, setting[0], situation)
    if clause.has(*NOUNS) and len(players) == 1:
        return _on_all(setting, players, situation)
    affected = [device for device in players if _is_affected(device, setting)]
    is_named = bool(_MEDIA.search(words)) or clause.has(*NOUNS)
    if not clause.has(Role.ALL, Role.WHOLE, *NOUNS):
        near = within(affected, situation.layout.in_room(situation.room)) or within(affected, situation.focus)
        affected = near or (affected if is_plain or is_named else [])
    if not affected:
        is_idle = players and is_named and setting[0] != "muted" and setting != ("playing", True)
        return Question(tuple(players), "playing") if is_idle else None
    is_for_all = setting in (("playing", False), ("muted", True), ("muted", False)) or clause.has(Role.ALL, Role.WHOLE)
    return (_on_all if is_for_all else _on_one)(setting, affected, situation)


def _stop_music(words: str, situation: Situation) -> Meaning | None:
    return _play(("playing", False), words, situation) if _MEDIA.search(words) else None


def _what_plays(words: str, situation: Situation) -> Meaning | None:
    clause, players = _players(words, "playing", situation)
    loaded = [device for device in players if device.known.get("value")]
    busy = [device for device in loaded if device.known.get("playing")] or loaded
    near = [] if clause.has(*NOUNS) else within(busy, situation.layout.in_room(situation.room))
    return Question(tuple(near or busy or players), "playing") if players else None


def _clean(words: str, situation: Situation) -> Meaning | None:
    vacuums = [device for device in situation.layout.fixtures if device.can("clean")]
    mapped = list(dict.fromkeys(room for vacuum in vacuums for room in vacuum.rooms))
    places = [_rooms_at(place, mapped, situation) for place in _BETWEEN_PLACES.split(words)]
    rooms = BETWEEN_ROOMS.join(dict.fromkeys(room for place in places for room in place))
    if not (vacuums and all(places)) or len(rooms) > LONGEST_LABEL:
        return None
    able = [vacuum for vacuum in vacuums if vacuum.accepts("clean", rooms)]
    return _on_one(("clean", rooms), able or vacuums[:1], situation)


def _rooms_at(place: str, mapped: list[str], situation: Situation) -> list[str]:
    """By their own names. Of a floor, only those on a vacuum's map."""
    layout, bare = situation.layout, _AROUND_A_NAME.sub("", place)
    whole = phrase(place).removeprefix("the ")
    key = phrase(situation.room or "") if bare in _HERE else whole if whole in layout.floors else phrase(bare)
    alike = next((names for names in map(synonyms, ROOMS) if key in names), ())
    areas = list(dict.fromkeys(device.area for device in layout.rooms.get(key, ()) if device.area))
    if key in layout.floors:
        return [room for room in mapped if room in areas]
    exact = [room for room in mapped if phrase(room) == key]
    return exact or (areas if len(areas) == 1 else [room for room in mapped if phrase(room) in alike][:1])


def _dock(_: str, situation: Situation) -> Meaning | None:
    vacuums = situation.current([device for device in situation.layout.fixtures if device.type == "vacuum"])
    running = [vacuum for vacuum in vacuums if vacuum.known.get("power")]
    return _on_all(("power", False), running or vacuums, situation)


def _apart(kind: str, words: str, situation: Situation) -> list[Device]:
    named = situation.layout.apart_named.get(phrase(_AROUND_A_NAME.sub("", words)), ())
    return [device for device in named if device.type == kind]


def _all_of(kind: str, situation: Situation) -> list[Device]:
    return [device for device in situation.layout.apart if device.type == kind]


def _alarms(words: str, situation: Situation) -> list[Device]:
    is_any = _ALARM.fullmatch(_AROUND_A_NAME.sub("", words))
    return _apart("alarm", words, situation) or (_all_of("alarm", situation) if is_any else [])


def _arm(mode: str, words: str, situation: Situation) -> Meaning | None:
    return _on_one(("armed", mode), _alarms(words, situation), situation)


def _about(devices: list[Device], situation: Situation, days_ahead: int | None = None) -> Meaning | None:
    return Question(tuple(situation.current(devices)), days_ahead=days_ahead) if devices else None


def _ways_in(_: str, situation: Situation) -> Meaning | None:
    """A house with a window open is not locked up."""
    fixtures = situation.layout.fixtures
    return _about([each for each in fixtures if each.type in ("lock", "gate") or each.detector in OPENINGS], situation)


def _left_on(_: str, situation: Situation) -> Meaning | None:
    switched = [each for each in situation.layout.fixtures if each.can("power")]
    return Question(tuple(situation.current(switched)), wanted=True) if switched else None


def _weather(days_ahead: int, _: str, situation: Situation) -> Meaning | None:
    return _about(_all_of("weather", situation)[:1], situation, days_ahead)


def _armings() -> Iterator[Saying]:
    for mode, words in _ARMINGS.items():
        phrases = (
            f"arm * (?:(?:in|for|to) (?:the )?)?(?:{words})(?: mode)?",
            f"(?:把|开启|打开)?*(?:{words})(?:模式)?布防",
        )
        yield Saying(phrases, partial(_arm, mode))


_THE_WEATHER = (
    "(?:what's|what is|whats|how's|how is) the (?:weather|forecast|weather forecast)(?: like)?(?: outside| for)?"
)
_HOW_IS_IT = "的?天气(?:怎么样|如何|好吗|好不好|预报)?"
_SAYINGS = (
    Saying(("pause *", "暂停*", "把?*暂停(?:播放)?", "停止播放*", "别放了"), partial(_play, ("playing", False))),
    Saying(
        ("(?:stop|turn off) *", "turn * off", "(?:关掉|关闭|停止|停掉|别放)*了?", "把?*(?:关掉|关了|停掉|停了)"),
        _stop_music,
    ),
    Saying(
        ("unpause *", "(?:continue|keep) playing *", "(?:继续|恢复)播放*", "*继续播?放"),
        partial(_play, ("playing", True)),
    ),
    Saying(("(?:resume|play) *", "播放*"), partial(_play, ("playing", True), is_plain=False)),
    Saying(
        (
            "(?:play |skip to )?(?:the )?next (?:song|track) *",
            "skip (?:this |the )?(?:song|track) *",
            "*(?:播放|放|换)?(?:下一[首曲]歌?|切歌|换一?首歌?)",
        ),
        partial(_play, ("track", "next")),
    ),
    Saying(("next", "skip(?: it| this)?"), partial(_play, ("track", "next"), is_plain=False)),
    Saying(
        ("(?:play |go back to )?(?:the )?(?:previous|last) (?:song|track) *", "*(?:播放|放|回到)?上一[首曲]歌?"),
        partial(_play, ("track", "previous")),
    ),
    Saying(("unmute *", "(?:取消|解除)*的?静音", "*(?:取消|解除)静音"), partial(_play, ("muted", False))),
    Saying(("mute *", "把?*(?:调成|设为|设成)?静音"), partial(_play, ("muted", True))),
    Saying(
        (
            "(?:what's|whats|what is|what song is) playing *",
            "what(?:'s| is) this song",
            "what song is this",
            "(?:现在)?*(?:正?在)(?:播放|放|播)的?是?什么歌?",
            "这是什么歌",
        ),
        _what_plays,
    ),
    Saying(
        (
            f"(?:dock {_VACUUM}|(?:send|return) {_VACUUM} (?:home|back|(?:back )?to (?:its |the )?(?:dock|base)))",
            f"[让叫]?{_VACUUM}(?:回充|回去充电|回去|回家|去充电)",
        ),
        _dock,
    ),
    Saying(
        (
            "(?:vacuum|hoover|clean|sweep) *",
            f"(?:send|have|tell|get|start|run) {_VACUUM} (?:to clean|to vacuum|clean|vacuum|to|in) *",
            f"[让叫用]?{_VACUUM}?去?(?:打扫|清扫|清洁|扫)(?:一下|下|一扫)?*",
            f"(?:[让叫用]{_VACUUM})?把*(?:打扫|清扫|扫)(?:干净|一扫|了)?",
        ),
        _clean,
    ),
    *_armings(),
    Saying(("arm *", "把?*[布设]防", "布防*"), partial(_arm, "away")),
    Saying(("disarm *", "把?*撤防", "撤防*"), partial(_arm, "off")),
    Saying(
        ("is * (?:armed|disarmed)", "*(?:布防|撤防)了(?:吗|没有?)"),
        lambda words, situation: _about(_alarms(words, situation), situation),
    ),
    Saying(
        (
            "who(?:'s| is) (?:at )?home",
            "is (?:anyone|anybody|everyone|everybody) (?:at )?home",
            "(?:现在)?(?:都有|有)?谁在家",
            "家里有人吗",
        ),
        lambda _, situation: _about(_all_of("person", situation), situation),
    ),
    Saying(
        (
            "where(?:'s| is) *",
            "is * (?:at home|home|back)(?: yet)?",
            "*(?:现在)?(?:在哪[里儿]?|在家吗|在不在家|(?:到家|回家|回来)了(?:吗|没有?))",
        ),
        lambda words, situation: _about(_apart("person", words, situation), situation),
    ),
    Saying(
        (
            "is (?:the house|everything) (?:all )?(?:locked up|secure)|is the house locked",
            "(?:did|have) (?:i|we) lock(?:ed)? up",
            "家里?都?锁好了(?:吗|没有?)",
        ),
        _ways_in,
    ),
    Saying(
        (
            "(?:did (?:i|we) leave|have (?:i|we) left) anything on(?: at home)?",
            "家里还?有(?:什么|啥)(?:东西|电器)?(?:没关|忘了?关了?)",
        ),
        _left_on,
    ),
    Saying((f"{_THE_WEATHER}(?: today)?", f"(?:今天|现在|外面)?{_HOW_IS_IT}"), partial(_weather, 0)),
    Saying((f"{_THE_WEATHER} tomorrow", f"明天{_HOW_IS_IT}"), partial(_weather, 1)),
)
