import threading

from banyan.features.accounts import users
from banyan.features.reminders import jobs
from banyan.features.reminders.store import reminders
from banyan.features.tools.executor import execute
from banyan.kernel import job_runner
from banyan.kernel.tool import Caller, Cause


def test_it_is_read_back_fires_once_and_enters_the_conversation(zh, model):
    assert "明天（3月5日周三）下午3:00提醒你：交水费" in zh.say("明天下午三点提醒我交水费")
    assert zh.wait(hours=29, seconds=-1) == []
    (said,) = zh.wait(seconds=1)
    assert "交水费" in said
    assert "迟到" not in said
    jobs.FIRE.run(zh.host, None)
    assert zh.wait(days=1) == []
    assert not model.replies
    zh.say("你刚才说什么")
    assert said in model.prompt


def test_saying_it_twice_sets_it_once(en, zh):
    for day, words, already in (
        (en, "Remind me at 8 pm on Friday to iron my shirt", "already set"),
        (zh, "每天晚上八点提醒我吃药", "已经设过"),
    ):
        assert [already in day.say(words) for _ in range(2)] == [False, True]
        assert day.tool("reminder_list")["count"] == 1
    for other in ("Remind me at 9 pm on Friday to iron my shirt", "Remind me every day at 8 pm to iron my shirt"):
        assert "already" not in en.say(other)
    assert en.tool("reminder_list")["count"] == 3


def test_workers_side_by_side_deliver_each_once(en):
    for number in range(20):
        en.tool("reminder_create", text=f"task {number}", when=f"in {number + 1} seconds")
    en._traveller.shift(30)
    workers = [threading.Thread(target=job_runner.run_due, args=(en.host,)) for _ in range(3)]
    [worker.start() for worker in workers]
    [worker.join() for worker in workers]
    heard = en.wait(seconds=1)
    assert len(heard) == len(set(heard)) == 20


def test_after_an_outage_the_last_one_comes_late_and_says_so(en):
    en.say("remind me every day at 9pm to feed the cat")
    (late,) = en.wait(days=5)
    assert "late: it was due yesterday (Saturday, March 8) at 9:00 pm" in late
    # The clocks went forward that night, so it is 11:00.
    assert en.wait(hours=10, seconds=-1) == []
    assert "late" not in en.wait(seconds=1)[0]


def test_it_asks_when_unsure_and_takes_the_answer(en):
    assert "When should I remind you?" in en.say("remind me next week to renew the passport")
    assert "Thursday, March 13 at 4:00 pm: renew the passport" in en.say("Thursday at 4")
    assert "When should I remind you?" in en.say("remind me at 3 or 4 to go to the bank")
    assert "4:00 pm: go to the bank" in en.say("4pm")
    assert "no such date" in en.say("remind me on April 31 to pay")


def test_the_question_outlasts_a_ring_and_a_change_of_language_but_not_a_night(en):
    en.say("set a timer for 1 minute")
    assert "When should I remind you?" in en.say("remind me to water the fern")
    assert en.wait(minutes=2)
    assert "water the fern" in en.say("明天下午三点")
    assert "When should I remind you?" in en.say("remind me to post the letter")
    en.wait(hours=9)
    assert en.say("tomorrow at noon") == "Mm-hm."


def test_a_timer_keeps_its_label_as_written_and_refuses_too_long_a_shift(zh):
    assert "煮麵" in zh.say("幫我定個三分鐘的煮麵計時器")
    assert "525600" in zh.say("计时器加两年").replace(",", "")


def test_listing_moving_and_cancelling(en):
    en.say("remind me on Friday at 3pm to call the dentist")
    assert "Friday, March 7 at 4:00 pm" in en.say("make it 4")
    en.say("remind me at 6pm to call Mum")
    assert "Saturday, March 8 at 4:00 pm" in en.say("move the dentist reminder to Saturday")
    assert "dentist" not in en.say("what are my reminders today?")
    assert "Which one?" in en.say("cancel the reminder to call")
    assert "call Mum" in en.say("cancel my 6pm reminder")
    (only,) = en.wait(days=7)
    assert "dentist" in only


def test_moving_a_repeat_moves_all_of_it(zh):
    zh.say("每天早上七点提醒我跑步")
    assert "每天早上6:30" in zh.say("把跑步的提醒改到六点半")


def test_a_timer_can_be_asked_about_and_snoozed(en):
    en.say("set a timer for 10 minutes")
    en.wait(minutes=4)
    assert "6 minutes left" in en.say("how long is left on the timer?")
    assert len(en.wait(minutes=6)) == 1
    en.say("snooze for 5 minutes")
    assert [len(en.wait(minutes=minutes)) for minutes in (4, 1, 60)] == [0, 1, 0]


def test_the_model_has_the_same_abilities(en, model):
    model.script(tools=[("reminder_create", {"text": "stretch", "when": "every weekday at 3pm"})])
    en.say("my back hurts in the afternoons, help me out")
    (row,) = reminders.listing(en.host.db, en.person.id, "open", None, 9)
    assert row["repeat"]["weekdays"] == [0, 1, 2, 3, 4]
    assert "every weekday at 3:00 pm" in model.prompt


def test_morning_and_evening_are_told_apart(en):
    for half in ("am", "pm"):
        en.tool("reminder_create", text="feed the hens", when=f"every day at 7{half}")
    assert "Which one?" in en.say("cancel my 7 o'clock reminder")
    assert "Cancelled: every day at 7:00 pm" in en.say("cancel my 7pm reminder")
    assert "no such reminder" in en.say("cancel my 7pm reminder")


def test_turning_off_an_alarm_that_rings_keeps_tomorrows(en):
    en.say("wake me up every day at 11am")
    en.wait(hours=1)
    en.say("turn off the alarm")
    assert len(en.wait(days=1)) == 1


def test_nothing_is_said_to_be_done_that_was_not(en):
    made = en.tool("reminder_create", text="stretch", when="every day at 3pm")
    caller = Caller.acting(en.host, en.person, Cause("page"))
    assert not execute(caller, "reminder_update", {"id": made["id"], "action": "complete"}).ok


def test_a_repeat_follows_its_person_to_another_zone(en):
    en.say("remind me every day at 8pm to feed the cat")
    users.change(en.host, en.host.db, users.get(en.host.db, en.person.id), {"timezone": "America/Los_Angeles"})
    assert [len(en.wait(hours=hours)) for hours in (10, 3)] == [0, 1]


def test_a_reminder_that_cannot_fire_holds_up_no_other(en):
    for text in ("broken", "far off", "sound"):
        en.tool("reminder_create", text=text, when="in 1 minute")
    far_off = {"unit": "day", "times": ["09:00"], "start": "9999-12-31"}
    for text, repeat in (("broken", {"unit": "never"}), ("far off", far_off)):
        en.host.db.run("UPDATE reminders SET repeat = %(repeat)s WHERE text = %(text)s", text=text, repeat=repeat)
    assert len(en.wait(minutes=1)) == 2
    en.host.db.run("UPDATE reminders SET repeat = NULL")
    assert "broken" in en.wait(minutes=5)[0]


def test_marking_todays_as_done_does_not_skip_tomorrows(en):
    en.say("remind me every day at 11am to stretch")
    en.wait(hours=1)
    en.wait(hours=3)
    assert "Marked as done" in en.say("mark stretch as done")
    assert len(en.wait(hours=21)) == 1


def test_a_few_words_never_undo_more_than_they_say(en):
    assert "When should I remind you?" in en.say("wake me up tomorrow")
    assert "tomorrow (Wednesday, March 5) at 6:30 am" in en.say("6:30am")
    assert "Cancelled" in en.say("cancel that")
    en.say("remind me every day at 8am and 8pm to take my pills")
    assert "Only the next one" in en.say("move it to 9")
    assert "I kept" in en.say("delete all my reminders")
    assert en.say("cancel that") == "Mm-hm."
    assert "pills" in en.wait(hours=11)[0]
