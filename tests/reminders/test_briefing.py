from datetime import time

from banyan.features.briefing import service
from banyan.features.briefing.models import BriefingSettings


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
