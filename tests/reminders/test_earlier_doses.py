from datetime import timedelta

import pytest

from banyan.features.reminders import service
from banyan.features.reminders.models import NewReminder, ReminderCare
from banyan.features.reminders.understanding.doses import leaves_doubt, read


def miss_the_evening(timeline, hours):
    """Tuesday's at 8 pm goes unanswered, and then it is so many hours later. The next is on Wednesday at 8 am."""
    text = {"en": "Take your heart pills", "zh": "吃降压药"}[timeline.person.language]
    new = NewReminder(text=text, when="every day at 8 am and 8 pm", care=ReminderCare(repeats=0))
    service.create(timeline.host, timeline.host.db, timeline.person, new)
    timeline.wait(hours=10)
    timeline.wait(minutes=10)
    timeline.wait(seconds=(timedelta(hours=hours) - timedelta(minutes=10)).total_seconds())


def confirmed(timeline):
    dues = timeline.host.db.values("SELECT due_at FROM reminder_occurrences WHERE status = 'done' ORDER BY due_at")
    return [due.astimezone(timeline.person.zone).hour for due in dues]


@pytest.mark.parametrize(
    ("language", "hours", "lines", "hours_confirmed"),
    [
        ("zh", 11.5, ["药吃了"], []),
        ("zh", 11.5, ["药吃了", "对"], [8]),
        ("zh", 11.5, ["药吃了", "不是", "嗯"], [20]),
        ("zh", 11.5, ["降压药吃了", "不是，是昨晚的"], [20]),
        ("zh", 11.5, ["早上的药吃了"], [8]),
        ("zh", 11.5, ["刚才忘了，现在吃了"], [20]),
        ("zh", 12, ["昨晚的降压药忘吃了，刚补上"], [20]),
        ("zh", 12, ["吃了", "昨天晚上的药我其实吃了，忘了跟你说"], [20, 8]),
        ("zh", 12, ["昨晚的药忘了吃"], []),
        ("zh", 12, ["忘了吃昨天的药，吃了今天的"], []),
        ("zh", 12, ["昨天的药忘吃了，吃了今天的"], []),
        ("en", 12, ["I forgot yesterday's pills but took today's"], []),
        ("zh", 12, ["吃了", "哦不对，还没吃"], []),
        ("zh", 12, ["吃了", "今天真冷", "我刚才说错了，其实没吃", "吃了"], [8]),
        ("zh", 12, ["吃了", "降压药还没吃呢"], []),
        ("zh", 12, ["吃了", "还没吃"], [8]),
        ("zh", 12, ["吃了", "晚上的药还没吃"], [8]),
        ("en", 12, ["taken", "I'll take my pills in a minute"], [8]),
        ("en", 12, ["taken", "oops, I haven't taken them"], []),
        ("en", 11.5, ["I've had my pills", "no", "no"], []),
        ("en", 11.5, ["took my pills", "this morning's"], [8]),
        ("en", 12, ["I actually took last night's pills, forgot to tell you"], [20]),
        ("en", 12, ["I forgot last night's tablets but I've just taken them"], [20]),
    ],
)
def test_the_morning_after_a_miss(request, language, hours, lines, hours_confirmed):
    timeline = request.getfixturevalue(language)
    miss_the_evening(timeline, hours)
    for line in lines:
        timeline.say(line)
    assert confirmed(timeline) == hours_confirmed


def test_one_made_up_for_much_later_is_asked_about_and_logged_with_its_day(zh):
    new = NewReminder(text="吃降压药", when="每天晚上八点", care=ReminderCare(repeats=0))
    service.create(zh.host, zh.host.db, zh.person, new)
    for hours in (10, 1, 13):
        zh.wait(hours=hours)
    zh.say("今天真冷")
    assert zh.say("刚才忘了，现在吃了") == "你吃的是昨天（3月4日周二）晚上8:00的“吃降压药”吗？"
    assert "昨天" in zh.say("是的")
    assert "你在今天（3月5日周三）上午10:00确认过" in zh.say("我昨天吃药了吗")
    assert "这次没有记" in zh.say("降压药吃了")
    assert confirmed(zh) == [20]


def test_a_dose_confirmed_by_mistake_rings_after_all(en):
    miss_the_evening(en, 11.5)
    en.say("took this morning's pills")
    assert "No longer marked" in en.say("my mistake, not yet")
    assert len(en.wait(minutes=30)) == 1
    en.say("taken")
    en.say("sorry, I pressed done by mistake, I haven't had them")
    assert (confirmed(en), len(en.wait(minutes=10))) == ([], 1)


def test_what_rings_again_after_an_outage_can_be_answered(en):
    new = NewReminder(text="Take your pills", when="every day at 8 pm", care=ReminderCare())
    service.create(en.host, en.host.db, en.person, new)
    en.wait(hours=10)
    assert "again" in en.wait(hours=13)[0]
    en.say("taken")
    assert confirmed(en) == [20]


@pytest.mark.parametrize(
    "said", ["I forgot my morning pills but took the evening ones", "忘了吃早上的药，吃了晚上的药"]
)
def test_a_forgotten_dose_is_not_the_one_that_was_taken(said):
    assert [(each.state, each.part_of_day) for each in read(said)] == [("not_yet", 0), ("taken", 2)]


def test_meaning_to_make_up_for_a_dose_is_not_taking_it():
    for said in ("我补吃", "补吃降压药", "药补上", "忘了吃，现在补吃"):
        assert (read(said), leaves_doubt(said)) == (None, True)
    for said in ("我补吃了", "补吃降压药了", "药已经补上", "忘了吃降压药，刚补吃"):
        assert ([each.state for each in read(said)], leaves_doubt(said)) == (["taken"], False)
