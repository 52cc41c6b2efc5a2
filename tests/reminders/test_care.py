from datetime import time, timedelta

import pytest

from banyan.features.history.store import messages
from banyan.features.notifications import contacts
from banyan.features.notifications.models import NewContact
from banyan.features.reminders import check_in, service
from banyan.features.reminders.models import CheckIn, NewReminder, ReminderCare, ReminderChange


@pytest.fixture
def family(en):
    members = [en.still.person(household_id=en.person.household_id) for _ in range(2)]
    ids = [contacts.add(en.host, en.person, NewContact(name="Kin", member_id=each.id)).id for each in members]
    return members, ReminderCare(wait_minutes=10, repeats=1, contact_ids=ids)


def test_it_repeats_then_tells_contacts_in_order_then_gives_the_all_clear(en, family):
    (first, second), care = family
    service.create(en.host, en.host.db, en.person, NewReminder(text="take my pills", when="daily at 11am", care=care))

    def heard(minutes):
        return len(en.wait(minutes=minutes)), len(en.news(first)), len(en.news(second))

    assert [heard(minutes) for minutes in (60, 10, 10, 10, 10)] == [
        (1, 0, 0),
        (1, 0, 0),
        (0, 1, 0),
        (0, 0, 1),
        (0, 0, 0),
    ]
    assert "no record" in en.say("did I take my pills?")
    en.say("I took my pills")
    assert "has now confirmed" in en.news(first)[0]
    assert "confirmed it at 11:40 am" in en.say("did I take my pills?")


def test_a_bare_yes_counts_only_as_the_answer_to_the_reminder(zh):
    zh.say("每天中午十二点提醒我吃药")
    zh.wait(hours=2)
    zh.say("今天的面条不错")
    zh.say("吃了")
    assert len(zh.wait(minutes=10)) == 1
    assert "已完成" in zh.say("吃了")
    assert zh.wait(hours=1) == []


def test_a_bare_yes_is_not_for_the_reminder_once_something_else_was_asked(zh):
    zh.say("每天中午十二点提醒我吃药")
    zh.wait(hours=2)
    zh.wait(minutes=5)
    messages.append(zh.host.db, zh.person.id, zh.session_id, "assistant", "吃药之前，午饭吃了吗？")
    zh.say("吃了")
    assert len(zh.wait(minutes=5)) == 1


def test_a_dose_taken_early_does_not_ring(en):
    en.say("remind me every day at 11am to take my tablets")
    en.say("I took my tablets")
    assert [len(en.wait(hours=hours)) for hours in (1, 24)] == [0, 1]


def test_cancelling_ends_the_repeats(en):
    en.say("remind me in 1 minute to take my pills")
    en.wait(minutes=1)
    en.say("cancel the pills reminder")
    assert en.wait(minutes=10) == []


def test_silence_after_a_check_in_is_an_alarm_unless_it_is_paused(en, family):
    (first, _), care = family
    check_in.save(en.host, en.person, CheckIn(at=time(11), care=care))

    def a_day(minutes, reply=None):
        asked = en.wait(minutes=minutes)
        if reply:
            en.say(reply)
        en.wait(minutes=10)
        en.wait(minutes=10)
        return len(asked), len(en.news(first))

    assert a_day(60, "lovely morning") == (1, 0)
    assert a_day(1420) == (1, 1)
    en.say("pause my check-in for 2 days")
    en.news(first)
    assert [a_day(1420) for _ in range(3)] == [(0, 0), (0, 0), (1, 1)]


def test_an_owners_own_words_never_touch_a_parents_dose(en):
    parent = en.still.person(household_id=en.person.household_id)
    new = NewReminder(text="take your pills", when="daily at 11am", user_id=parent.id)
    service.create(en.host, en.host.db, en.person, new)
    en.say("I took my pills")
    en.say("cancel all my reminders")
    en.wait(hours=1)
    assert len(en.news(parent)) == 1


def test_whoever_would_hear_of_a_miss_hears_that_it_has_stopped(en, family):
    (first, second), care = family
    new = NewReminder(text="take my pills", when="daily at 11am", care=care)
    reminder = service.create(en.host, en.host.db, en.person, new)
    for _ in range(2):
        service.cancel(en.host, en.person, reminder.id)
    (told,) = en.news(first)
    assert ("“take my pills” for Ann was cancelled" in told, en.news(second)) == (True, [told])

    check_in.save(en.host, en.person, CheckIn(at=time(11), care=care))
    check_in.pause(en.host, en.person, 3)
    assert "paused" in en.news(first)[0]


def test_they_hear_of_days_that_are_skipped_and_of_a_repeat_that_ends(en, family):
    (first, _), care = family
    new = NewReminder(text="take my pills", when="daily at 11am", care=care)
    reminder = service.create(en.host, en.host.db, en.person, new)
    for _ in range(2):
        service.skip(en.host, en.person, reminder.id, [reminder.due_at + timedelta(days=days) for days in (2, 3)])
    (told,) = en.news(first)
    assert ("skipped 2 times" in told, "Thursday" in told, "Friday" in told) == (True, True, True)
    en.say("skip my pills reminder tomorrow")
    assert "is skipped tomorrow" in en.news(first)[0]
    service.unskip(en.host, en.person, reminder.id)
    assert "no longer skipped" in en.news(first)[0]
    service.change(en.host, en.person, reminder.id, ReminderChange(when="9pm", series=True))
    assert en.news(first) == []
    service.change(en.host, en.person, reminder.id, ReminderChange(repeat=None))
    assert "no longer repeats" in en.news(first)[0]


@pytest.mark.parametrize(
    ("change", "told"),
    [
        ({"when": "in 3 weeks"}, "instead"),
        ({"when": "Friday at 11am", "series": True}, "It now rings every day"),
        ({"when": "every Monday at 11am"}, "It now rings every Monday"),
        ({"when": "every day at 11am"}, "at 11:00 pm, and you will hear of no miss"),
        ({"when": "2pm"}, None),
        ({"when": "every day at noon and 10pm"}, None),
    ],
)
def test_they_hear_of_a_new_time_that_leaves_a_day_short(en, family, change, told):
    (first, _), care = family
    new = NewReminder(text="take my pills", when="every day at 11am and 11pm", care=care)
    reminder = service.create(en.host, en.host.db, en.person, new)
    service.change(en.host, en.person, reminder.id, ReminderChange(**change))
    assert [told in each for each in en.news(first)] == ([True] if told else [])


def test_they_hear_of_a_dose_snoozed_to_another_day_but_not_just_past_midnight(en, family):
    (first, _), care = family
    new = NewReminder(text="take my pills", when="daily at 11pm", care=care)
    reminder = service.create(en.host, en.host.db, en.person, new)
    service.snooze(en.host, en.person, reminder.id, timedelta(minutes=90))
    assert en.news(first) == []
    service.snooze(en.host, en.person, reminder.id, timedelta(days=3))
    assert "rescheduled" in en.news(first)[0]


def test_they_hear_of_a_dose_that_has_rung_and_is_put_off_for_days(en, family):
    (first, _), care = family
    new = NewReminder(text="take my pills", when="daily at 11am", care=care)
    reminder = service.create(en.host, en.host.db, en.person, new)
    assert en.wait(minutes=61)
    service.snooze(en.host, en.person, reminder.id, timedelta(minutes=30))
    assert en.news(first) == []
    service.change(en.host, en.person, reminder.id, ReminderChange(when="Friday at 3pm"))
    assert "Friday" in en.news(first)[0]


@pytest.mark.parametrize("has_rung", [False, True])
@pytest.mark.parametrize(
    ("change", "told"),
    [
        (None, "was cancelled"),
        ({"care": None}, "no longer needs confirming"),
        ({"when": "Friday at 3pm", "repeat": None}, "now rings on Friday"),
        ({"when": "2pm", "repeat": None}, None),
        ({"text": "see the doctor", "repeat": None}, None),
    ],
)
def test_they_hear_of_a_single_reminder_too(en, family, change, told, has_rung):
    (first, _), care = family
    reminder = service.create(en.host, en.host.db, en.person, NewReminder(text="see Dr Wu", when="11am", care=care))
    assert len(en.wait(minutes=61 * has_rung)) == has_rung
    for _ in range(2):
        if change:
            service.change(en.host, en.person, reminder.id, ReminderChange(**change))
        else:
            service.cancel(en.host, en.person, reminder.id)
    assert [told in each and "today" in each for each in en.news(first)] == ([True] if told else [])


def test_a_single_reminder_is_news_only_until_it_is_confirmed(zh):
    son = zh.still.person("zh", household_id=zh.person.household_id)
    care = ReminderCare(contact_ids=[contacts.add(zh.host, zh.person, NewContact(name="明", member_id=son.id)).id])
    taken, *_ = (
        service.create(zh.host, zh.host.db, zh.person, NewReminder(text=text, when=when, care=care))
        for text, when in (("吃药", "上午十一点"), ("复诊", "明天下午三点"))
    )
    zh.wait(hours=1)
    service.complete(zh.host, zh.person, taken.id)
    service.cancel(zh.host, zh.person, taken.id)
    zh.say("把复诊的提醒改到周五下午三点")
    zh.say("取消复诊的提醒")
    moved, cancelled = zh.news(son)
    assert ("改到了" in moved, "已经取消" in cancelled, "周五" in cancelled) == (True, True, True)
