import json
from datetime import time

from banyan.features.briefing import service
from banyan.features.briefing.models import BriefingSettings
from banyan.features.memory import facts
from banyan.features.memory.models import NewFact
from banyan.features.toolbox.web import SERVICES, WebServices
from tests.support.website import website


def test_it_is_worded_by_the_model_or_plain_and_comes_once_a_day(en, model):
    en.say("remind me every day at 5pm to walk the dog")
    en.set("light-bedroom", "power", True)
    service.save(en.host, en.person, BriefingSettings(enabled=True, at=time(11)))
    model.script(background="Good morning, Ann.")
    assert en.wait(hours=1) == ["Good morning, Ann."]
    assert "5:00 pm walk the dog" in str(model.requests)
    service.JOB.run(en.host, type("Job", (), {"user_id": en.person.id}))
    assert en.news() == []

    model.script(fault=500)
    en.wait(hours=6)
    (plain,) = en.wait(hours=18)
    assert "5:00 pm walk the dog" in plain
    assert "On: Bedroom Light" in plain
    assert en.say("my briefing").startswith("Today")

    service.save(en.host, en.person, BriefingSettings(enabled=False))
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
    service.save(en.host, en.person, BriefingSettings(place="Leeds"))
    with website() as site:
        urls = {
            name: site.page(f"/{name}", json.dumps(answer), content_type="application/json")
            for name, answer in answers.items()
        }
        SERVICES.save(en.host.db, WebServices(**urls))
        said = en.say("my briefing")
    for line in ("1:00 pm take my pills", "9:00 pm take my pills", "70% chance of rain", "mend the gate"):
        assert line in said
