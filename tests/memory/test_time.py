"""When things were said: gaps in a conversation, questions about a period, and searching by date."""

from datetime import date, timedelta

import pytest

from banyan.features.history.transfer import PortableSession, import_session
from banyan.features.memory.store import episodes
from banyan.features.tools.executor import execute
from banyan.kernel.tool import Caller, Cause
from banyan.language.time.looking_back import days_looked_back_on
from banyan.language.time.yearly import yearly_in

WEDNESDAY = date(2027, 1, 13)


def said(companion, by_days_ago, **fields):
    now = companion.person.now()
    lines = [(text, now - timedelta(days)) for days, texts in sorted(by_days_ago.items())[::-1] for text in texts]
    session = PortableSession(messages=[{"role": "user", "text": text, "at": at} for text, at in lines], **fields)
    import_session(companion.host, companion.db, companion.person, session)
    companion.still.run()


def search(companion, **arguments):
    return execute(Caller.acting(companion.host, companion.person, Cause("page")), "memory_search", arguments)


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("what did I tell you last Tuesday?", "01-12 01-12"),
        ("What did we talk about on Friday", "01-08 01-08"),
        ("sum up my December", "12-01 12-31"),
        ("How was my December?", "12-01 12-31"),
        ("what have I done in the past two weeks?", "12-30 01-13"),
        ("总结一下我的十二月", "12-01 12-31"),
        ("上週二我跟你說了什麼？", "01-05 01-05"),
        ("最近三天我们聊了些什么", "01-10 01-13"),
        ("我昨天跟你说啥来着", "01-12 01-12"),
        ("What did I say between Dec 3 and Dec 9?", "12-03 12-09"),
        ("what did I do from 3 to 9 December", "12-03 12-09"),
        ("What did I say from Friday to Sunday?", "01-08 01-10"),
        ("Recap my week", "01-11 01-13"),
        ("What did I tell you from 28 December to 2 January?", "12-28 01-02"),
        ("12月3号到9号我说过什么", "12-03 12-09"),
        ("What have I told you since Monday?", "01-11 01-13"),
        ("Anything I mentioned over the weekend?", "01-09 01-10"),
        ("What did I do on Christmas Eve?", "12-24 12-24"),
        ("我中秋节干嘛了", "09-25 09-25"),
        ("What have I been up to lately?", "12-30 01-13"),
        ("What did I tell you the other day?", "01-06 01-12"),
        ("Recap the past fortnight for me, what did I do?", "12-30 01-13"),
        ("How was my day?", "01-13 01-13"),
        ("国庆节我去哪了", "10-01 10-01"),
        ("我这几天在忙什么", "01-09 01-13"),
        ("What happened in 1969?", None),
        ("What happened to the ferry on Monday?", None),
        ("Tell me about my sister", None),
        ("What should I do for Christmas?", None),
        ("I went swimming yesterday", None),
        ("What should I cook today?", None),
        ("我今天吃什么好", None),
        ("Summarise this article from last week", None),
    ],
)
def test_which_days_a_question_looks_back_on(text, days):
    found = days_looked_back_on(text, WEDNESDAY)
    assert (found and " ".join(f"{day:%m-%d}" for day in found)) == days


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("My birthday is 29 February", "2027-02-28"),
        ("I was born on 3 May 1960", "2027-05-03"),
        ("Our anniversary is tomorrow (2026-06-09)", "2027-06-09"),
        ("我的生日是農曆八月十五", "2027-09-15"),
        ("奶奶生日是腊月廿三", "2027-01-30"),
        ("Mum's birthday is the 15th day of the 8th lunar month", "2027-09-15"),
        ("Ada's birthday party is on 4 May", None),
        ("Mum turns 80 on 3 March", "2027-03-03"),
        ("We got married on 12 June 2015", "2027-06-12"),
        ("我生日是大年初一", "2027-02-06"),
        ("My birthday is in June", None),
        ("My birthday isn't on 5 March", None),
        ("5 March is not my birthday", None),
        ("我的生日不是3月5日", None),
        ("My birthday is not 5 March but 6 March", "2027-03-06"),
        ("我的生日不是3月5日，是3月6日", "2027-03-06"),
        ("我的生日是3月6日，不是农历", "2027-03-06"),
        ("Do not forget that my birthday is 6 March", "2027-03-06"),
    ],
)
def test_when_a_yearly_day_next_comes(text, day):
    yearly = yearly_in(text)
    assert (yearly and str(yearly.next_from(WEDNESDAY))) == day


def test_history_shows_a_gap_and_what_was_sent_before_stays_as_it_was(companion):
    session = companion.talk("First", "Second")
    before = companion.model.replies[-1]["messages"][:-1]
    companion.time.shift(timedelta(days=5))
    companion.talk("Third", session=session)
    assert "was 5 days ago" in companion.model.prompt
    companion.talk("Fourth", session=session)
    assert companion.model.replies[-1]["messages"][: len(before)] == before
    assert (companion.model.prompt.count(" later, "), "days ago" in companion.model.prompt) == (1, False)


def test_a_day_is_given_whole_but_without_stories_or_what_was_forgotten(companion):
    said(companion, {3: ["The boiler broke", "Ada rang"], 4: ["I bought figs"]})
    said(companion, {3: ["I slew the dragon"]}, mode="story")
    session = companion.talk("My code is 4711")
    companion.talk("Forget what I just said", session=session)
    prompt = companion.prompt_for("What did I tell you three days ago?")
    assert [word in prompt for word in ("boiler", "Ada rang", "dragon")] == [True, True, False]
    assert "4711" not in companion.prompt_for("What did I tell you today?")
    assert search(companion, query="dragon").result["total"] == 0


def test_a_long_period_is_given_as_episodes_and_a_line_of_each_other_day(companion):
    said(companion, {days: [f"Day {days} had a long walk in it"] + ["Fine, thanks"] * 12 for days in range(20, 45)})
    companion.answers["episode"] = {"summary": "They moved the piano."}
    companion.time.shift(timedelta(days=-30))
    companion.talk("One", "Two", "Three")
    companion.wait()
    companion.time.shift(timedelta(days=30))
    assert episodes.listing(companion.db, companion.person.id, None, 1)
    prompt = companion.prompt_for("Sum up my October")
    assert all(words in prompt for words in ("the piano", "Day 20 had", "Day 44 had", "328 messages, on 25 days"))


def test_a_search_counts_and_keeps_to_its_dates(companion):
    said(companion, {days: ["Another migraine", "Watered the plants"] for days in range(1, 13)})
    everything = search(companion, query="migraines").result
    assert (everything["total"], sum("migraine" in item["text"] for item in everything["items"])) == (12, 12)
    some = search(companion, query="migraine", since="2026-11-15", until="2026-11-16").result
    assert (some["total"], {item["day"] for item in some["items"]}) == (2, {"2026-11-15", "2026-11-16"})
    assert search(companion, query="migraine last week").result["total"] == 7
    assert search(companion, since="0001-01-01", until="9999-12-31").result["total"] == 24
    assert not any(search(companion, **bad).ok for bad in ({}, {"since": "2026-02-02", "until": "2026-02-01"}))
