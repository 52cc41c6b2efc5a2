from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from banyan.features.reminders import clock_correction, guides, routes, schedule, service, tools
from banyan.features.reminders.models import ReminderChange
from banyan.features.reminders.store import occurrences, reminders
from banyan.features.tools.executor import execute
from banyan.kernel import job_runner
from banyan.kernel.assessment import Assessment
from banyan.kernel.errors import ConflictError
from banyan.kernel.tool import Caller, Cause


def coming(timeline, count=3):
    """The next times at which anything rings, as "Wed 07:00"."""
    person, until = timeline.person, timeline.person.now() + timedelta(days=30)
    waiting = [each for each in reminders.own_open(timeline.host.db, person.id) if each.status == "scheduled"]
    dues = sorted(due for each in waiting for due in schedule.occurrences(each, person, until, count))
    return ", ".join(f"{due.astimezone(person.zone):%a %H:%M}" for due in dues[:count])


def start_again(timeline, said):
    timeline.host.db.run("DELETE FROM reminders WHERE user_id = %(id)s", id=timeline.person.id)
    timeline.say(said)


def outcomes(timeline, first, table):
    expected = dict(line.strip().split(" | ") for line in table.strip().splitlines())
    got = {}
    for said in expected:
        start_again(timeline, first)
        timeline.say(said)
        got[said] = coming(timeline) or "none"
    return got, expected


def test_naming_a_day_changes_that_day_and_keeps_the_series(en):
    got, expected = outcomes(
        en,
        "wake me every day at 6am",
        """
        switch off my alarm for tomorrow | Thu 06:00, Fri 06:00, Sat 06:00
        delete Thursday's alarm | Wed 06:00, Fri 06:00, Sat 06:00
        skip the next alarm | Thu 06:00, Fri 06:00, Sat 06:00
        no alarm tomorrow please | Thu 06:00, Fri 06:00, Sat 06:00
        don't wake me tomorrow or Thursday | Fri 06:00, Sat 06:00, Sun 06:00
        turn off my alarm until Saturday | Sat 06:00, Sun 06:00, Mon 06:00
        cancel my alarm for the next 2 days | Fri 06:00, Sat 06:00, Sun 06:00
        turn off my alarm | Thu 06:00, Fri 06:00, Sat 06:00
        turn off my alarm on weekdays | Sat 06:00, Sun 06:00, Sat 06:00
        cancel my alarm while I am away | Wed 06:00, Thu 06:00, Fri 06:00
        pause my alarm until Friday | Fri 06:00, Sat 06:00, Sun 06:00
        delete my alarm | none
        cancel my alarm for now | Thu 06:00, Fri 06:00, Sat 06:00
        remind me tomorrow at 9am to move my alarm to 8 | Wed 06:00, Wed 09:00, Thu 06:00
        move tomorrow's alarm to 5 | Wed 05:00, Thu 06:00, Fri 06:00
        move Thursday's alarm to 8 | Wed 06:00, Thu 08:00, Fri 06:00
        push my alarm back 20 minutes | Wed 06:20, Thu 06:00, Fri 06:00
        change my alarm to 6:30 | Wed 06:30, Thu 06:30, Fri 06:30
        """,
    )
    assert got == expected


def test_one_dose_is_skipped_or_dropped_and_the_other_stays(zh):
    got, expected = outcomes(
        zh,
        "每天早上八点和晚上八点提醒我吃药",
        """
        今晚不用提醒我吃药 | Wed 08:00, Wed 20:00, Thu 08:00
        取消明天的吃药提醒 | Tue 20:00, Thu 08:00, Thu 20:00
        明天早上的提醒不用了 | Tue 20:00, Wed 20:00, Thu 08:00
        明後天的提醒都關掉 | Tue 20:00, Fri 08:00, Fri 20:00
        删掉晚上八点的提醒 | Wed 08:00, Thu 08:00, Fri 08:00
        把晚上八点的提醒改到九点 | Tue 21:00, Wed 08:00, Wed 21:00
        """,
    )
    assert got == expected


def test_a_skip_is_said_and_can_be_undone(en):
    en.say("wake me every day at 6am")
    assert "next is on Thursday, March 6 at 6:00 am" in en.say("cancel tomorrow's alarm")
    assert "not on March 5" in en.say("what are my alarms?")
    en.say("turn my alarm back on")
    en.say("cancel that")
    assert len(en.wait(hours=20)) == 1


@pytest.mark.parametrize(
    ("language", "first", "table"),
    [
        (
            "en",
            "set a rice timer for 12 minutes",
            """
            add 3 minutes to my timer | Tue 10:15
            add another minute | Tue 10:13
            take five minutes off the rice timer | Tue 10:07
            extend the timer by half an hour | Tue 10:42
            take 20 minutes off the timer | Tue 10:12
            change the timer to 4 minutes | Tue 10:04
            add two minutes to it | Tue 10:14
            set the timer to 6 minutes | Tue 10:06
            two more minutes | Tue 10:14
            make it a minute shorter | Tue 10:11
            increase the timer to 20 minutes | Tue 10:12
            pause the rice timer | Tue 10:12
            add a 5 minute timer | Tue 10:05, Tue 10:12
            """,
        ),
        (
            "zh",
            "计时十二分钟",
            """
            计时器再加三分钟 | Tue 10:15
            加两分钟到计时器 | Tue 10:14
            再加五分鐘 | Tue 10:17
            倒计时延时两分钟 | Tue 10:14
            再多计时一分钟 | Tue 10:13
            计时器顺延两分钟 | Tue 10:12
            把倒计时缩短两分钟 | Tue 10:10
            """,
        ),
    ],
)
def test_a_timer_is_lengthened_and_shortened(request, language, first, table):
    got, expected = outcomes(request.getfixturevalue(language), first, table)
    assert got == expected


def test_a_snooze_is_shown_and_moves_with_its_reminder(en):
    en.say("remind me at 11am to ring the vet")
    en.wait(hours=1)
    en.say("snooze for 30 minutes")
    assert "11:30 am" in en.say("what are my reminders?")
    assert "11:30" in en.tool("reminder_list", today=True)["reminders"][0]["next"]
    en.say("move the vet reminder to 2")
    assert [len(en.wait(minutes=minutes)) for minutes in (31, 150)] == [0, 1]


def test_an_old_card_snoozes_nothing(en):
    made = en.tool("reminder_create", text="stretch", when="every day at 11am")
    en.wait(hours=1)
    (rang,) = occurrences.log(en.host.db, en.person.id, None, 9)
    en.say("done")
    with pytest.raises(ConflictError):
        service.snooze(en.host, en.person, made["id"], timedelta(minutes=10), rang.id)
    assert coming(en, 1) == "Wed 11:00"


def test_the_form_moves_the_series_or_one_and_never_rings_twice(en):
    made = en.tool("reminder_create", text="bins", when="every Thursday at 7pm")
    friday = datetime(2025, 3, 7, 18, tzinfo=en.person.zone)
    service.change(en.host, en.person, made["id"], ReminderChange(due_at=friday, series=True))
    assert coming(en) == "Fri 18:00, Fri 18:00, Fri 18:00"
    service.change(en.host, en.person, made["id"], ReminderChange(when="5"))
    assert coming(en) == "Fri 17:00, Fri 18:00, Fri 18:00"
    assert [len(en.wait(**span)) for span in ({"days": 3, "hours": 7}, {"hours": 2})] == [1, 0]


def test_the_preview_is_in_the_zone_of_whoever_it_is_for(en):
    parent = en.still.person("zh", household_id=en.person.household_id)
    shown = routes.preview_reminder(en.host, en.person, routes.ReminderDraft(when="8am", user_id=parent.id))
    assert f"{shown.due_at.astimezone(parent.zone):%H:%M}" == "08:00"
    assert shown.zone == "Asia/Shanghai"


def test_a_model_that_passes_on_the_persons_words_sets_nothing_wrong(en, model):
    caller = Caller.acting(en.host, en.person, Cause("page"))
    for text, when in (
        ("iron", "at 8am on school days"),
        ("iron", "8am, and again at bedtime"),
        ("take my iron every other day", "8am"),
        ("tablet", "at 8pm to take 1/4 tablet"),
    ):
        assert execute(caller, tools.CREATE.name, {"text": text, "when": when}).error.code == "unclear_time"
    en.tool("reminder_create", text="eggs", kind="timer", when="6 and a 1/2 minutes")
    assert len(en.wait(seconds=390)) == 1
    made = en.tool("reminder_create", text="iron", when="on alternate days at 8am")
    model.script(tools=[("reminder_update", {"id": made["id"], "action": "cancel"})])
    en.say("I have a blood test tomorrow so leave the iron out")
    assert coming(en) == "Wed 08:00, Fri 08:00, Sun 08:00"
    en.tool("reminder_update", id=made["id"], action="cancel", when="tomorrow")
    assert coming(en) == "Fri 08:00, Sun 08:00, Tue 08:00"


@pytest.mark.parametrize(
    ("said", "when", "is_set"),
    [
        ("my iron is due on alternate days at 8am, so prod me", "at 8am", False),
        ("my iron is due at 8am on school days, so prod me", "at 8am", False),
        ("prod me about my iron every day at 8am except Sundays", "every day at 8am", False),
        ("my iron is due on alternate days at 8am, so prod me", "on alternate days at 8am", True),
    ],
)
def test_a_small_model_that_copies_half_of_the_time_is_not_followed(said, when, is_set):
    person = SimpleNamespace(region="US")
    turn = SimpleNamespace(at=datetime(2025, 3, 4, 10, tzinfo=UTC), person=person, assessment=Assessment())
    create = next(guide for guide in guides.GUIDES if guide.tool == "reminder_create")
    assert isinstance(create.calls(turn, said, {"about": "iron", "when": when}), list) == is_set


def test_an_answer_keeps_what_was_understood_of_the_request(en):
    assert "“twice a day”" in en.say("remind me at 8am twice a day to use the drops")
    assert "every day at 8:00 am, 8:00 pm: use the drops" in en.say("every day at 8am and 8pm")
    en.say("remind me on April 31 at 5pm to pay")
    assert "April 30 at 5:00 pm: pay" in en.say("April 30")


@pytest.mark.parametrize("ahead", [timedelta(hours=11), timedelta(days=365)])
def test_a_corrected_clock_brings_back_what_it_used_up(en, ahead):
    en.say("remind me every day at 8pm to feed the cat")
    en.say("remind me at 7pm to ring Dad")
    en.wait(seconds=ahead.total_seconds())
    en.say("set a timer for 10 minutes")
    en._traveller.shift(-ahead)
    for _ in range(2):
        job_runner.run_daily(en.host)
    assert coming(en) == "Tue 10:10, Tue 19:00, Tue 20:00"
    assert [len(en.wait(hours=hours)) for hours in (1, 8, 1)] == [1, 1, 1]


def test_a_clock_that_falls_years_behind_leaves_the_log_alone(en):
    en.say("remind me every day at 8pm to feed the cat")
    en.wait(hours=11)
    en._traveller.shift(-timedelta(days=3000))
    clock_correction.rewind(en.host)
    assert len(occurrences.log(en.host.db, en.person.id, None, 10)) == 1


@pytest.mark.parametrize(
    ("when", "expected"),
    [
        ("later tonight", "Tue 20:00"),
        ("no later than 5pm", "Tue 17:00"),
        ("every 2 hours starting now", "Tue 12:00"),
        ("每天早上八点准时", "Wed 08:00"),
        ("北京时间每天八点", "Wed 08:00"),
    ],
)
def test_a_time_may_come_with_words_that_change_nothing(zh, when, expected):
    assert f"{schedule.read(when, zh.person).at:%a %H:%M}" == expected
