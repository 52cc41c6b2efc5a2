"""Whole turns on words that nearly make a command. Each is answered, and nothing fails on the way."""

import logging

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.faults.belongings import Belongings
from tests.faults.generating import examples

HUGE = "9" * 30
# Each sentence takes one choice from each part.
SENTENCES = {
    "lists": (
        "add |put |cross off |take |I've got |clear |make |what's on |and |把|再加|清空",
        f'tea|tea and tea|"|0 eggs|{HUGE}|, ,|%_\\|{"x" * 300}|茶、和|😀|',
        " to the shopping list| off the list| to my  list| back on the list| to my % list|"
        "加到购物清单|放到清单上|买好了|",
    ),
    "calendars": (
        "what's on |am I free |what have I got |",
        f"Monday|February 30|next week|in {HUGE} days|in 9000 years|31 December 9999|1 January 0001|"
        f"下周五|{HUGE}天后|十三月",
        "?|有什么安排|的日程|",
    ),
    "readings": (
        "my blood pressure is |blood sugar |I weigh |my temperature is |血压|体重|dizzy for |头晕",
        f"0|-1|7.2|158|{HUGE}|1e999|一百五十八|零|²|١٢٠|.",
        " over 0| over 95|/|，九十五| lbs|斤| days|天了|°F|",
    ),
    "family": (
        "tell |how is |stop sharing with |跟|别再把血压告诉|",
        "Mum|her|my |%|我闺女|她",
        f" I'll call|?|说一声|今天吃药了吗| {'x' * 1100}|了|",
    ),
    "periods": (
        "what did we talk about |how many times did I mention tea |你还记得|",
        f"last week|{HUGE} days ago|3000 years ago|in 0001|on February 30|from May to March|"
        f"去年十三月|{HUGE}个月前|上上周",
        "?|我们聊了什么|",
    ),
    "answers": ("yes|no|taken|not yet|that's wrong|吃了|记错了|the first one|0",),
}


def sentences(parts):
    return st.tuples(*(st.sampled_from(part.split("|")) for part in parts)).map("".join)


def talk(site, caplog, count):
    own = Belongings(site, site.client())
    assert all((own.item_id, own.event_id, own.contact_id))

    @examples(count)
    @given(st.one_of(*map(sentences, SENTENCES.values())))
    def check(text):
        site.still.say(own.person, text, own.session_id)
        assert [record.message for record in caplog.records if record.levelno >= logging.ERROR] == []

    check()
    assert set(own.db.values("SELECT status FROM turns")) == {"complete"}


def test_a_few_sentences_are_answered(site, caplog):
    talk(site, caplog, 12)


@pytest.mark.optional
@pytest.mark.timeout(1800)
def test_many_sentences_are_answered(site, caplog):
    talk(site, caplog, 500)
