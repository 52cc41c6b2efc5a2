import pytest

from banyan.features.family import day, sharing
from banyan.features.notifications import contacts
from banyan.features.reminders import service
from banyan.features.reminders.models import NewReminder, ReminderCare, ReminderChange


def ring_at_eight(timeline):
    new = NewReminder(text="Take your pills", when="every day at 8 pm", care=ReminderCare())
    service.create(timeline.host, timeline.host.db, timeline.person, new)
    timeline.wait(hours=10)


@pytest.mark.parametrize(
    ("language", "said"), [("zh", "刚吃完，血压也量了，高压152低压91"), ("en", "BP 152/91 and I've had my tablets")]
)
def test_a_dose_and_a_reading_in_one_message_are_both_kept(request, language, said):
    timeline = request.getfixturevalue(language)
    ring_at_eight(timeline)
    timeline.say(said)
    assert timeline.host.db.values("SELECT status FROM reminder_occurrences") == ["done"]
    assert timeline.host.db.values("SELECT figures FROM health_readings") == [[152, 91]]


def test_a_relative_whose_evening_is_the_next_morning_there_hears_of_the_day_gone_by(zh):
    db = zh.host.db
    lily = zh.still.person("en", household_id=zh.person.household_id, timezone="Europe/London")
    sharing.change(zh.host, db, zh.person, contacts.for_member(db, zh.person.id, lily), {"doses": True})
    ring_at_eight(zh)
    zh.say("吃了")
    zh.wait(hours=9)
    assert "yesterday (Tuesday, March 4) at 8:00 pm, Take your pills: confirmed" in day.in_words(db, zh.person, lily)
    zh.wait(hours=12)
    assert "yesterday" not in day.in_words(db, zh.person, lily)
    assert "confirmed at 8:00 pm" in day.in_words(db, zh.person, lily, with_yesterday=True)


def test_a_medicine_that_a_relative_changes_is_told_of_and_keeps_its_past(en):
    lily = en.still.person(household_id=en.person.household_id, role="owner", display_name="Lily")
    new = NewReminder(text="Take one pill", when="every day at 8 pm", care=ReminderCare(), user_id=en.person.id)
    reminder = service.create(en.host, en.host.db, lily, new)
    en.wait(hours=10)
    en.say("I took my pill")
    en.news()
    service.change(en.host, lily, reminder.id, ReminderChange(text="Take two pills"))
    (told,) = en.news()
    assert all(part in told for part in ("Lily changed", "one pill", "two pills"))
    assert "Take one pill: you confirmed it" in en.say("did I take my pills?")
    service.cancel(en.host, lily, reminder.id)
    assert "Lily cancelled" in en.news()[0]
