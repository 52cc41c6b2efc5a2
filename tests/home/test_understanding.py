import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from banyan.features.home.intents import intent_of
from banyan.features.home.understanding import words_en, words_zh
from banyan.features.home.understanding.later import is_for_later
from banyan.features.home.understanding.meaning import Clarify, Command, OutOfRange, Question, Undo
from banyan.features.home.understanding.tokens import expand
from banyan.kernel import clock
from tests.home.flat import changes, hear

COMMANDS = {
    "开门廊灯": "porch.power=True",
    "劳驾，把烧水壶开一下好吗？": "kettle.power=True",
    "請幫我關掉書房的檯燈": "desk.power=False",
    "关水晶灯开门廊灯": "lounge.power=False porch.power=True",
    "主卧和门廊的灯都打开": "bed.power=True porch.power=True",
    "打开主卧空调，调到二十二度半": "bed-ac.power=True bed-ac.temperature=22.5",
    "客厅温度调高两度": "lounge-ac.temperature=27",
    "台灯调到三成": "desk.brightness=30",
    "台灯亮度调到３５％": "desk.brightness=35",
    "遮光窗帘再拉开一点": "blind.position=55",
    "电视声音小一点": "tv.volume=25",
    "把门锁上": "door.locked=True",
    "把门锁打开": "door.locked=False",
    "关掉门廊以外的所有灯": "lounge.power=False bed.power=False desk.power=False",
    "别动电视，把台灯关了": "desk.power=False",
    "我出门了，把空调和电视都关掉": "lounge-ac.power=False bed-ac.power=False tv.power=False",
    "leave the AC on but turn off the television": "tv.power=False",
    "computer, make the office 20% bright": "desk.brightness=20",
    "switch on the porch light so I can find my keys": "porch.power=True",
    "关空调": "lounge-ac.power=False",
    "would you mind switching the kettle on?": "kettle.power=True",
    "porch and bedroom lights on": "porch.power=True bed.power=True",
    "television off, kettle on": "tv.power=False kettle.power=True",
    "dim the study to thirty five percent": "desk.brightness=35",
    "make the living room two degrees cooler": "lounge-ac.temperature=23",
    "set the lounge AC to 68 fahrenheit": "lounge-ac.temperature=20",
    "turn the desk lamp warm white": "desk.color=warm white",
    "desk lamp to 0%": "desk.power=False",
    "draw the blackout blind": "blind.position=0",
    "make sure the front door is locked": "door.locked=True",
    "switch off all lights but leave the office on": "lounge.power=False bed.power=False porch.power=False",
    "turn off everything in the lounge apart from the television": "lounge.power=False lounge-ac.power=False",
    "turn off the light on the porch": "porch.power=False",
    "we could do with some light in the bedroom": "bed.power=True",
    "I no longer need the light in the office": "desk.power=False",
    "书房不需要灯了": "desk.power=False",
    "change the desk lamp from white to a pale green": "desk.color=green",
    "I was wondering if you could switch the kettle on": "kettle.power=True",
    "time to eat put the television of": "tv.power=False",
    "the desk lamp is a bit too harsh": "desk.brightness=35",
    "max out the desk lamp": "desk.brightness=100",
    "set the kettle state to on": "kettle.power=True",
}

IDLE = [
    *[
        "开心",
        "开会了",
        "他让我关掉电视",
        "电视已经关了",
        "台灯开了",
        "我刚把台灯关了",
        "“关电视”怎么说",
        "要是冷就关空调",
        "怎么关电视",
    ],
    "十点关电视",
    "一点关电视",
    "二十分钟后关电视",
    "别关电视",
    "空调能制热吗",
    "关电视，算了",
    "打开微信",
    "I switched the television off",
    "the television is off",
    'she shouted "television off"',
    "when I leave, lock the front door",
    "how to lock the front door",
    "kettle on at 7",
    "kettle on in 5",
    "turn the kettle on for a bit",
    "please don't turn the kettle on",
    "stop turning on the kettle",
    "can the kettle turn on?",
    "turn it off",
    "门都没有",
    "什么是空调",
    "what's on TV?",
    "turning off the television now",
    "on TV",
    "the light on the porch",
    "Anything more",
    "everything red",
    "get out of here",
    "not in my backyard",
    "what's on your mind",
    "stop everything",
    "start position",
    "降温",
    "暖气",
    "green light",
    "红灯",
    "cooler",
    "red",
    "turn on dark mode",
    "I'm reading on the porch",
    "I need to work on the porch",
    "a bright bedroom",
    "soft lighting",
    "I need a light",
    "we want lights for the porch",
    "I don't want the porch light off",
    "I don't need the television",
    "the kettle is too strong",
]


@pytest.mark.parametrize(("sentence", "expected"), COMMANDS.items())
def test_commands(sentence, expected):
    assert changes(sentence) == expected


@pytest.mark.parametrize("sentence", IDLE)
def test_talk_about_devices_is_left_to_the_model(sentence):
    assert hear(sentence) is None


@pytest.mark.parametrize(
    ("sentences", "expected"),
    [
        (("开主卧灯", "再暗一点"), "bed.brightness=45"),
        (("开主卧灯", "门廊也是"), "porch.power=True"),
        (("开主卧灯", "空调也打开"), "bed-ac.power=True"),
        (("开灯", "门廊的"), "porch.power=True"),
        (("is the kettle on?", "turn it on"), "kettle.power=True"),
        (("kettle on", "no, turn it off again"), "kettle.power=False"),
        (("turn on the kettle and the AC", "the bedroom one"), "kettle.power=True bed-ac.power=True"),
        (("kettle on", "turn off the computer"), ""),
        (("kettle on", "turn off the power"), ""),
        (("lights on", "the one on the porch"), "porch.power=True"),
        (("dim the desk lamp", "that's much dimmer"), ""),
        (("kettle off", "it's on"), ""),
        (("desk lamp off", "the light in the bedroom please"), ""),
        (("open the attic blind", "yes please"), "blind.position=100"),
        (("lights on", "yes"), ""),
        (("kettle on", "lovely weather", "turn it off"), ""),
    ],
)
def test_follow_ups(sentences, expected):
    assert changes(*sentences) == expected


@pytest.mark.parametrize(
    "sentence", ["light blue", "lighter", "it's getting dark", "full house", "太黑了", "亮点", "more"]
)
def test_a_known_room_does_not_turn_small_talk_into_orders(sentence):
    assert hear(sentence, room="Lounge") is None


@pytest.mark.parametrize("condition", ["天黑了就", "太暗了就", "睡觉就", "天亮了再"])
def test_a_condition_is_not_taken_for_a_reason(condition):
    assert hear(f"{condition}把灯打开", room="主卧") is None
    assert is_for_later(f"{condition}把灯打开", clock.now(), "CN")
    assert changes(f"{condition[:-1]}，那就把灯打开", room="主卧")
    assert not is_for_later(f"{condition[:-1]}，那就把灯打开", clock.now(), "CN")


@pytest.mark.parametrize(
    ("sentence", "is_later"),
    [
        ("turn the heater off now, it has run for 2 hours", False),
        ("the fan's been on for 40 minutes, kill it", False),
        ("turn off the lamp, I do not need it any more", False),
        ("空调开了两个小时了，关了吧", False),
        ("turn the heater off after it has run for 2 hours", True),
        ("it has run for 2 hours, turn it off in ten minutes", True),
        ("turn off the lamp when I don't need it any more", True),
        ("空调开了两个小时了，过十分钟关了吧", True),
    ],
)
def test_a_reason_is_not_taken_for_a_time(sentence, is_later):
    assert is_for_later(sentence, clock.now(), "CN") == is_later


def test_the_speakers_room_settles_which():
    assert changes("开灯", room="主卧") == "bed.power=True"
    assert changes("it's too bright in here", room="Office") == "desk.brightness=35"
    assert changes("it's dim in here", room="Office") == "desk.power=True desk.brightness=85"
    assert changes("brighten this place", room="Office") == "desk.power=True desk.brightness=85"
    assert changes("make this room blue", room="Office") == "desk.color=blue"
    assert hear("lights on", room="Kitchen").reason == "which"


def test_either_language_reaches_a_home_named_in_the_other():
    assert changes("turn on the bedroom light", language="zh") == "bed.power=True"
    assert changes("打开热水壶", language="en") == "kettle.power=True"


@pytest.mark.parametrize(
    "sentence",
    [
        "打开地下室所有的灯",
        "关掉鸡窝的灯",
        "除了阁楼，灯都关了",
        "all attic lights off",
        "turn off the treehouse lights",
    ],
)
def test_an_unknown_place_is_asked_about_and_never_widened(sentence):
    meaning = hear(sentence)
    assert isinstance(meaning, Clarify)
    assert meaning.reason == "missing"


@pytest.mark.parametrize(
    "sentence", ["客厅空调调到五十度", "空调调到零下五度", "desk lamp to 140%", "kettle on and lounge AC to 4 degrees"]
)
def test_a_value_out_of_range_stops_the_whole_sentence(sentence):
    assert isinstance(hear(sentence), OutOfRange)


@pytest.mark.parametrize(
    ("sentence", "about"),
    [
        ("门锁好了没", {"door"}),
        ("门锁还有多少电", {"door"}),
        ("客厅现在几度", {"heat", "lounge-ac"}),
        ("did I leave the kettle on", {"kettle"}),
        ("which lights are still on?", {"lounge", "bed", "desk", "porch"}),
    ],
)
def test_questions(sentence, about):
    meaning = hear(sentence)
    assert isinstance(meaning, Question)
    assert {device.id for device in meaning.devices} == about


def test_undo():
    assert hear("撤销刚才的操作") == hear("please undo that") == Undo()


_PHRASES = sorted(
    {words for table in (words_en, words_zh) for patterns in table.WORDS.values() for words in expand(patterns)}
)
_NOUNS = [
    "灯",
    "空调",
    "客厅",
    "客厅温度",
    "门锁",
    "窗帘",
    "lights",
    "porch",
    "ac",
    "25",
    "一",
    "one",
    ",",
    "switch",
    "锁",
]


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(_PHRASES) | st.sampled_from(_NOUNS) | st.text(max_size=2), max_size=7))
def test_any_jumble_gives_a_meaning_or_none(words):
    meaning = hear("开主卧灯", " ".join(words))
    assert not isinstance(meaning, Command) or meaning.changes


@pytest.mark.parametrize(
    ("sentence", "intent"),
    [
        ("关电视", "iot_control"),
        ("is the kettle on", "iot_query"),
        ("早上好呀！", "greeting"),
        ("hello, I had a rough day", "chat"),
        ("给我讲个小狐狸的故事", "story"),
        ("do you remember my sister's name?", "memory_trigger"),
        ("为什么天是蓝的", "knowledge"),
        ("what do you think of me", "chat"),
        ("记得明天提醒我交房租", "task"),
    ],
)
def test_intents(sentence, intent):
    assert intent_of(sentence, hear(sentence)) == intent
