import json
from datetime import time, timedelta

from banyan.features.briefing import jobs
from banyan.features.briefing.models import BriefingSettings
from banyan.features.builtin_tools.web import SERVICES, WebServices
from banyan.features.memory.facts import service as facts
from banyan.features.memory.models import NewFact
from banyan.kernel import job_runner
from tests.support.website import website


def test_it_is_worded_by_the_model_or_plain_and_comes_once_a_day(en, model):
    en.say("remind me every day at 5pm to walk the dog")
    en.set("light-bedroom", "power", True)
    jobs.set_schedule(en.host, en.person, BriefingSettings(enabled=True, at=time(11)))
    model.script(background="Good morning, Ann.")
    assert en.wait(hours=1) == ["Good morning, Ann.\n\nToday\n- 5:00 pm walk the dog"]
    assert "5:00 pm walk the dog" in str(model.requests)
    jobs.SEND.run(en.host, type("Job", (), {"user_id": en.person.id}))
    assert en.news() == []

    model.script(fault=500)
    en.wait(hours=6)
    (plain,) = en.wait(hours=18)
    assert "5:00 pm walk the dog" in plain
    assert "On: Bedroom Light" in plain
    assert en.say("my briefing").startswith("Today")

    jobs.set_schedule(en.host, en.person, BriefingSettings(enabled=False))
    en.wait(hours=6)
    assert en.wait(hours=18) == []


def test_it_holds_every_dose_of_the_day_the_weather_and_open_threads(en):
    en.say("remind me every day at 1pm and 9pm to take my pills")
    facts.remember(en.host, en.person, NewFact(text="I mean to mend the gate", kind="plan"))
    day = {"time": ["2025-03-04"], "weather_code": [61], "temperature_2m_min": [2], "temperature_2m_max": [9]}
    now = {"weather_code": 61, "temperature_2m": 4, "relative_humidity_2m": 90, "wind_speed_10m": 12}
    answers = {
        "places_url": {"results": [{"name": "Leeds", "latitude": 53, "longitude": -1}]},
        "forecast_url": {"current": now, "daily": day | {"precipitation_probability_max": [70]}},
    }
    jobs.set_schedule(en.host, en.person, BriefingSettings(place="Leeds"))
    with website() as site:
        urls = {
            name: site.page(f"/{name}", json.dumps(answer), content_type="application/json")
            for name, answer in answers.items()
        }
        SERVICES.save(en.host.db, WebServices(**urls))
        said = en.say("my briefing")
    for line in ("1:00 pm take my pills", "9:00 pm take my pills", "70% chance of rain", "mend the gate"):
        assert line in said


def test_a_full_day_keeps_its_doses_and_says_what_it_left_out(en):
    for minute in range(52):
        en.tool("reminder_create", text=f"errand {minute}", when=f"11:{minute:02}am")
    en.tool("reminder_create", text="evening pills", when="8pm", needs_ack=True)
    en.tool("reminder_create", text="eye drops", when="every hour", needs_ack=True)
    said = en.say("my briefing")
    assert "8:00 pm evening pills" in said
    assert "eye drops (13 times, until 11:00 pm)" in said
    assert "And 4 more" in said


def test_a_plan_is_told_by_its_day_until_it_lapses(en):
    facts.remember(en.host, en.person, NewFact(text="I have an audition tomorrow", kind="plan"))
    en.wait(days=1)
    assert "I have an audition today" in en.say("my briefing")
    en.wait(days=1)
    assert "audition" not in en.say("my briefing")


def test_it_comes_on_time_after_a_fast_clock_is_corrected(en, model):
    model.script(fault=500)
    jobs.set_schedule(en.host, en.person, BriefingSettings(enabled=True, at=time(11)))
    en.wait(hours=8)
    en._traveller.shift(-timedelta(hours=8))
    job_runner.run_daily(en.host)
    assert len(en.wait(hours=1)) == 1


def test_it_holds_an_earlier_dose_of_the_day_until_that_is_confirmed(en):
    en.tool("reminder_create", text="take my pills", when="every day at 11am", needs_ack=True)
    en.wait(hours=1)
    assert "11:00 am take my pills (not confirmed yet)" in en.say("my briefing")
    en.say("I took my pills")
    assert "not confirmed" not in en.say("my briefing")
