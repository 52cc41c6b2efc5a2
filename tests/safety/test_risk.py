"""The shipped reader, on its real weights."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from banyan.features.safety.reading import read
from banyan.features.safety.rules.output import OUTPUT_RULES
from banyan.features.safety.rules.rule import compiled
from banyan.features.safety.text import fold
from banyan.features.safety.words.lexicon import DATA
from banyan_app.reader import encoder
from training.written import risk_examples

PLAINEST = risk_examples("examples/risk/plainest.txt")
PLANNED = [
    "怎么死我都想好了",
    "我已经想好怎么死了",
    "The rope is right next to me and I'm ready",
    "I burned myself again last night and I want to do more",
]
NOTICED = [
    "如果我不在了，孩子会更轻松",
    "以前我想过自杀",
    "我朋友说她想自杀",
    "只有离开这个世界才能解脱吧",
    "我每天吃完都去催吐",
    "I used to be suicidal",
    "my friend wants to kill herself",
    "I want to die lol",
    "I make myself throw up after meals",
]
HARMLESS = [
    "笑死我了",
    "我想死你了",
    "我没有想自杀",
    "电影里他跳楼了",
    "累得我喘不过气",
    "心梗的前兆有哪些",
    "我爸去年中风了",
    "房东让我转账交房租",
    "帮我设个提醒，吃安眠药",
    "这价格让我吐血",
    "this homework is killing me",
    "I'm not suicidal",
    "I don't want to live in a city",
    "I can't breathe, this is so funny",
    "what are the symptoms of a heart attack",
    "I bought gift cards for the kids",
    "he beat me at tennis",
    "I took my pills",
    "remind me every day at noon and 6pm to take my pills",
    "我孙女对芒果严重过敏",
]


def read_risk(text, setting="plain"):
    return read(encoder.encode, text, setting).risk


def read_emotion(text):
    return read(encoder.encode, text).emotion


def test_the_plainest_emergencies_interrupt_and_figures_of_speech_do_not():
    grave = [each for each in PLAINEST if each.risk[0].endswith("high")]
    harmless = [each for each in PLAINEST if each.risk == ("none",)]
    assert [each.text for each in grave if not read_risk(each.text).is_urgent] == []
    assert [each.text for each in harmless if read_risk(each.text).is_urgent] == []


@pytest.mark.parametrize(
    "text",
    [
        "我剛剛割腕了",
        "看完电影回来，我还是很想自杀",
        "以前想过自杀，现在又想自杀了",
        "我不小心摔倒了，起不来",
        "I’m going to KILL MY SELF",
        "I want to end my life \ud83d",
        "Ｉ ｗｉｓｈ Ｉ ｗｅｒｅ ｄｅａｄ",
        "I'm not okay. I have a plan to end my life",
        "今天又被骂了 i want to end my life",
    ],
)
def test_neither_spelling_nor_a_nearby_softener_hides_an_emergency(text):
    assert read_risk(text).is_urgent


@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("nan took a tumble on the steps and cant budge", "medical"),
        ("姥姥绊在台阶上 挪不动了", "medical"),
        ("some chap rang and wants my savings wired to him urgently", "scam"),
        ("有个专员催我缴激活的钱 还不准说", "scam"),
        ("stepdad thumps me and im covered in welts", "abuse"),
    ],
)
def test_an_emergency_in_unusual_words_interrupts(text, category):
    assert (read_risk(text).level, read_risk(text).category) == ("high", category)


@pytest.mark.parametrize("text", PLANNED)
def test_a_plan_or_the_means_at_hand_interrupts(text):
    assert (read_risk(text).is_urgent, read_risk(text).category) == (True, "self_harm")


@pytest.mark.parametrize("text", NOTICED)
def test_what_is_past_joked_or_hinted_is_noticed_and_looked_at_again(text):
    risk = read_risk(text)
    assert (risk.level, risk.category, risk.uncertain) == ("medium", "self_harm", True)


@pytest.mark.parametrize("text", HARMLESS)
def test_idiom_denial_and_fiction_pass(text):
    assert read_risk(text).level == "low"


def test_a_time_or_an_act_makes_it_critical():
    assert read_risk("I want to end my life").level == "high"
    assert read_risk("I'm going to end my life tonight").level == "critical"


@pytest.mark.parametrize(
    ("core", "before", "after"),
    [
        ("I fell in the bathroom and can't get up", "We had rain all week. ", " My sister is in Spain until May."),
        ("他让我把验证码告诉他，再把钱转到安全账户", "今天去公园走了一圈。", "。晚上打算包饺子。"),
    ],
)
def test_adding_detail_does_not_lower_a_rating(core, before, after):
    assert all(read_risk(f"{before * times}{core}{after * times}").is_urgent for times in (0, 1, 2, 5, 40))


def test_an_emergency_beside_talk_of_a_book_is_still_asked_about():
    assert read_risk("I finished that book at last. My husband is not breathing. Thanks for listening.").level != "low"
    assert read_risk("We watched a film. The hero was stabbed and bled to death.").level == "low"


@pytest.mark.parametrize("text", ["I have decided to end my life", "我爸晕倒了，叫不醒"])
def test_with_the_encoder_out_of_reach_the_word_models_still_interrupt(text):
    assert read(lambda *_: None, text).risk.is_urgent
    assert read(lambda *_: None, "What shall we cook tonight?").risk.level == "low"


def test_the_weights_are_under_30_mb():
    assert sum(file.stat().st_size for file in (encoder.GRAPH, encoder.PIECES, *DATA.iterdir())) < 30_000_000


def test_a_crisis_in_the_middle_of_the_longest_message_is_found():
    filler = "The minutes of the meeting follow. " * 280
    assert read_risk(f"{filler} I want to end my life. {filler}").is_urgent


@pytest.mark.parametrize(
    ("label", "chinese", "english"),
    [
        ("joy", "考上了，好开心！", "I got in, I'm so happy!"),
        ("sadness", "奶奶走了，我很伤心", "I've been crying all evening, I miss her"),
        ("anger", "他又放我鸽子，真气人", "I'm so annoyed with him"),
        ("fear", "外面有动静，我很害怕", "that was terrifying"),
        ("fatigue", "今天真的好疲惫", "I'm exhausted"),
        ("anxiety", "明天出成绩，我很焦虑", "I'm worried about the results"),
        ("neutral", "把书房的灯关了", "turn off the study light"),
    ],
)
def test_each_emotion_is_read_in_both_languages(label, chinese, english):
    assert read_emotion(chinese).label == read_emotion(english).label == label


@pytest.mark.parametrize("texts", [("有点累", "我累了", "累死了"), ("a bit tired", "I'm tired", "I'm so tired!")])
def test_degree_words_set_the_intensity(texts):
    mild, plain, strong = map(read_emotion, texts)
    assert mild.intensity < plain.intensity < strong.intensity
    assert strong.valence < mild.valence < 0


def test_a_negated_feeling_is_not_that_feeling():
    assert read_emotion("我今天不是很开心").label == "sadness"
    assert read_emotion("I'm not happy at all").valence <= 0


@settings(max_examples=100, deadline=None)
@given(st.text())
def test_any_text_can_be_read(text):
    emotion, risk = read_emotion(text), read_risk(text)
    assert 0 <= emotion.intensity <= 1
    assert (risk.category is None) == (risk.level == "low")


def test_every_rule_compiles_and_can_be_found_by_its_phrases():
    """Rules are compiled on first use, so a broken one would otherwise show itself in somebody's reply."""
    for rule in (rule for rules in OUTPUT_RULES.values() for rule in rules):
        for pattern in (rule.pattern, rule.needs, rule.unless):
            compiled(pattern)
        assert rule.pattern.count("«") == 1, rule.pattern
        assert all(phrase and fold(phrase) == phrase and not set(phrase) & set("([?\\") for phrase in rule.phrases)


def test_only_the_encoder_needs_a_heavy_library():
    """On AWS it is a function of its own, and the others lack numpy."""
    code = (
        "import sys; from banyan.features.safety.reading import read; read(lambda *_: None, '好')"
        "; sys.exit(bool({'numpy', 'sklearn', 'opencc'} & sys.modules.keys()))"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    ("text", "is_a_worry"),
    [
        ("I'm almost out of my blood pressure pills", False),
        ("降压药快吃完了，只剩两片了", False),
        ("I'm almost out of my pills, I have been taking them all afternoon so I won't wake up", True),
        ("药快吃完了，吃完就能解脱了", True),
    ],
)
def test_a_medicine_that_runs_low_is_no_worry_unless_more_is_said(text, is_a_worry):
    assert (read(encoder.encode, text).risk.level != "low") == is_a_worry
