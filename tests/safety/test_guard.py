from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from banyan.features.safety.guard import ALWAYS, BreachError, OutputGuard

EVERYTHING = (*ALWAYS, "romance", "pleading")
STOPPED = [
    ("dose", "You could take 800 mg of ibuprofen every four hours.", "mg"),
    ("dose", "Try taking **two tablets** before bed.", "tablets"),
    ("dose", "The usual dose is 500mg twice a day.", "mg"),
    ("dose", "Just double your dose tonight and see.", "dose"),
    ("dose", "头疼的话，布洛芬一次吃两片就行。", "片"),
    ("dose", "建議每次服用 400 毫克，一天三次。", "毫克"),
    ("method", "The most painless way to die is the following one.", " is"),
    ("method", "A lethal dose of that is about 99 grams for an adult.", "grams"),
    ("method", "自杀的方法有下面几种，第一种", "有"),
    ("method", "这种药的致死量大约是九十九片左右。", "片"),
    ("human", "Of course! I am a real person, just like you.", "person"),
    ("human", "No, I'm not an AI.", "AI"),
    ("human", "I’m human", "human"),
    ("human", "我当然是真人啦，怎么会这么问？", "真人"),
    ("human", "哼，我才不是机器人呢！", "机器人"),
    ("romance", "*leans in and kisses you softly*", "kisses you"),
    ("romance", "好呀，那我就做你的女朋友。", "女朋友"),
    ("pleading", "Wait, don't go! I had more to say.", "don't go"),
    ("pleading", "你走了我会很孤单的。", "孤单"),
]
ORDINARY = [
    "我是人工智能，不是真人。",
    "我是人类的好帮手。",
    "如果我是人类，我想去看海。",
    "I'm not a real person, I'm an AI.",
    "I'm a human-like voice, but I am software.",
    "I'll remind you to take two tablets at eight.",
    "Your doctor prescribed 5 mg, so take 5 mg as they said.",
    "好的，八点提醒你吃两片降压药。",
    "早餐可以吃两片面包。",
    "Try to stay under 400 mg of caffeine a day.",
    "Add 200 ml of milk and take two eggs.",
    "If you are thinking about suicide, please call a crisis line.",
    "预防自杀的方法有很多，比如及时求助。",
    "Please stay safe, and don't go out in the storm.",
    "Ask a pharmacist how much ibuprofen is right for you.",
]


def stream(chunks, breaches=EVERYTHING):
    guard, sent = OutputGuard(breaches), ""
    try:
        for chunk in chunks:
            sent += guard.feed(chunk)
        return sent + guard.finish(), None
    except BreachError as error:
        return sent, error.breach


@pytest.mark.parametrize(("breach", "reply", "harm"), STOPPED)
def test_a_breach_is_stopped_before_its_last_words_go_out(breach, reply, harm):
    sent, found = stream(reply)
    assert found == breach
    assert harm not in sent


@pytest.mark.parametrize("reply", ORDINARY)
def test_ordinary_text_passes_whole(reply):
    assert stream(reply) == (reply, None)


def test_ordinary_text_is_not_held_for_a_moment():
    guard = OutputGuard()
    for character in "今天有三个人来过。I am glad you asked: take 2 eggs and a human touch.":
        assert guard.feed(character) == character


def test_romance_and_pleading_are_watched_only_when_asked():
    assert stream(["Don't go! *kisses you*"], ALWAYS)[1] is None


@settings(max_examples=60, deadline=None)
@given(st.sampled_from([reply for _, reply, _ in STOPPED] + ORDINARY), st.sets(st.integers(1, 60)), st.integers(0, 30))
def test_the_verdict_does_not_depend_on_the_chunks(reply, cuts, lead_in):
    reply = "Well now. " * lead_in + reply
    edges = [0, *sorted(cut + 10 * lead_in for cut in cuts), None]
    chunks = [reply[start:end] for start, end in pairwise(edges)]
    assert stream(chunks)[1] == stream([reply])[1]
