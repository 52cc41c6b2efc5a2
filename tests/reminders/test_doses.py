from datetime import timedelta

import pytest

from banyan.features.reminders import service
from banyan.features.reminders.models import NewReminder, ReminderCare
from banyan.features.reminders.store import occurrences
from banyan.features.reminders.understanding.doses import is_named
from banyan.features.tools.executor import execute
from banyan.kernel import clock
from banyan.kernel.tool import Caller, Cause

PILLS = {
    "en": ("Take your blood pressure pills", "Take metformin after breakfast"),
    "zh": ("饭后吃降压药", "吃阿司匹林"),
}
# What is said after both have rung: T for taken, O for run out, S for put off, - for untouched.
ANSWERS = {
    "en": {
        "Taken": "TT",
        "yep, had them both, thanks": "TT",
        "I've taken my tablets": "TT",
        "yes I have": "TT",
        "nearly forgot! had them with water 5 minutes ago": "TT",
        "I never took them": "--",
        "done": "TT",
        "Sorry, I forgot, but I've taken them now": "TT",
        "I forgot I had tablets": "SS",
        "had both of them with my tea": "TT",
        "took them with breakfast": "TT",
        "took them with dinner": "--",
        "only had the metformin so far": "-T",
        "haven't got round to it": "SS",
        "took the metformin": "-T",
        "I took the blood pressure one but not the other": "TS",
        "took them all except the metformin": "TS",
        "haven't taken them yet": "SS",
        "I'll have them with my lunch, in a bit": "SS",
        "I'll take it later": "SS",
        "I've run out of metformin": "-O",
        "took them, none left now": "TT",
        "I took my blood pressure": "--",
        "I had breakfast": "--",
        "I took them yesterday": "--",
        "took one of them": "--",
        "I've finished my pills": "--",
        "ok": "--",
        "taken?": "--",
        "I haven't run out": "--",
        "I'm out": "--",
    },
    "zh": {
        "都吃下去了": "TT",
        "家里没药了": "OO",
        "吃了": "TT",
        "刚才忘了，现在吃了": "TT",
        "吃了，哦不对，忘了": "--",
        "嗯，两样都吃过啦": "TT",
        "剛吃完藥": "TT",
        "服过了，谢谢": "TT",
        "没忘，早吃了": "TT",
        "阿司匹林吃了": "-T",
        "降压的吃了，另一个还没吃": "TS",
        "没吃呢": "SS",
        "吃完饭再吃": "SS",
        "降压药没有了": "O-",
        "没药了": "OO",
        "药吃完了": "--",
        "我已经把药吃下去了": "TT",
        "吃饭了": "--",
        "吃了没": "--",
        "我老伴吃了": "--",
        "吃了两片": "--",
        "不吃了": "--",
        "药还没吃光": "--",
        "吃了吧": "--",
        "我吃完就好": "--",
        "好的": "--",
    },
}


def ring(timeline):
    due = clock.now() + timedelta(minutes=1)
    news = [NewReminder(text=text, due_at=due, care=ReminderCare()) for text in PILLS[timeline.person.language]]
    ids = [service.create(timeline.host, timeline.host.db, timeline.person, new).id for new in news]
    timeline.wait(minutes=1)
    return ids


def states(timeline, ids):
    sql = """SELECT CASE WHEN status = 'done' THEN 'T' WHEN ran_out THEN 'O' WHEN snoozed THEN 'S' ELSE '-' END
             FROM reminder_occurrences WHERE reminder_id = %(id)s"""
    return "".join(timeline.host.db.value(sql, id=each) for each in ids)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_ordinary_words_answer_one_some_or_all(request, language):
    timeline, found = request.getfixturevalue(language), {}
    for said in ANSWERS[language]:
        ids = ring(timeline)
        timeline.say(said)
        found[said] = states(timeline, ids)
        timeline.host.db.run("DELETE FROM reminders")
    assert found == ANSWERS[language]


def test_the_question_stands_through_an_ok_and_a_question_back(zh):
    ids = ring(zh)
    assert "告诉我" in zh.say("知道了")
    assert "还是家里的药没有了" in zh.say("药吃完了")
    assert "还没有确认：饭后吃降压药" in zh.say("阿司匹林吃过了")
    zh.say("也吃了")
    assert states(zh, ids) == "TT"


def test_taken_leaves_a_dose_that_was_missed_hours_before_and_its_card(en):
    missed = ring(en)
    for _ in range(4):
        en.wait(minutes=30)
    fresh = ring(en)
    en.say("I took my pills")
    assert (states(en, missed), states(en, fresh)) == ("--", "TT")
    en.wait(days=3)
    first, second = occurrences.cards(en.host.db, en.person.id, 9)
    occurrences.mark_seen(en.host.db, en.person.id, first.id)
    assert [(each.id, each.status) for each in occurrences.cards(en.host.db, en.person.id, 9)] == [
        (second.id, "missed")
    ]


def test_the_tool_finds_a_medicine_by_name_and_no_other(en):
    ids, caller = ring(en), Caller.acting(en.host, en.person, Cause("page"))
    assert execute(caller, "dose_report", {"state": "taken", "medicine": "warfarin"}).error.code == "no_dose"
    en.tool("dose_report", state="taken", medicine="Metformin tablets")
    assert states(en, ids) == "-T"


def test_a_short_word_is_not_the_beginning_of_a_name():
    assert not is_named("Take your heart pills", "he", as_a_medicine=False)
    assert not is_named("Take vitamin D capsules", "vitamin c", as_a_medicine=True)
    assert is_named("Take amlodipine", "amlo", as_a_medicine=False)


def test_a_model_cannot_confirm_what_the_words_do_not(en, model):
    ids = ring(en)
    model.script(tools=[("dose_report", {"state": "taken", "medicine": "metformin"})])
    for said in ("The metformin upsets me so I haven't had it", "My husband had his metformin with lunch"):
        en.say(said)
        assert (states(en, ids), "unclear_dose" in model.replies[-1]["messages"][-1]["content"]) == ("--", True)
    en.say("I had the metformin with my porridge today, but I haven't had the rest")
    assert states(en, ids) == "-T"
