from datetime import datetime, timedelta

import httpx
from icalendar import Calendar

from tests.support.client import eventually
from tests.support.process import Server


def test_a_reminder_is_made_changed_and_closed_by_its_owner_alone(person, new_person):
    made = person.post("/reminders", text="water the fern", when="every Monday at 8am")
    path = f"/reminders/{made['id']}"
    assert person.items("/reminders")[0]["repeat_text"] == "every Monday at 8:00 am"
    assert new_person().refusal("DELETE", path)[0] == 404
    assert new_person().refusal("POST", "/reminders", when="tomorrow", user_id=person.id)[0] == 404
    changed = person.patch(path, text="water the palm", repeat=None)
    assert (changed["text"], changed["repeat"]) == ("water the palm", None)
    snoozed = person.post(f"{path}/snooze")
    assert datetime.fromisoformat(snoozed["due_at"]) - datetime.fromisoformat(made["due_at"]) == timedelta(minutes=10)
    assert person.post(f"{path}/complete")["status"] == "done"
    assert person.items("/reminders", shelf="open") == []
    for when in ("whenever", "yesterday at 3pm", "9999-12-31T23:59"):
        assert person.refusal("POST", "/reminders", when=when) == (422, "unclear_time")


def test_the_feed_holds_text_as_text_and_can_be_revoked(person):
    text = "Bins; out,\nEND:VEVENT 倒垃圾"
    person.post("/reminders", text=text, when="every Tuesday at 7pm")
    url = person.url + person.post("/reminders/feed")["path"]
    events = Calendar.from_ical(httpx.get(url, trust_env=False).content).walk("VEVENT")
    assert {str(event["summary"]) for event in events} == {text}
    assert len({event["uid"] for event in events}) in (12, 13)
    person.post("/reminders/feed")
    assert httpx.get(url, trust_env=False).status_code == 404


def test_analyze_shows_the_time(person):
    assert person.post("/analyze", text="see you at half past four", now="2031-03-04T10:00:00")["time"] == {
        "at": "2031-03-04T16:30:00-05:00",
        "has_clock": True,
    }
    assert person.post("/analyze", text="hello there")["time"] is None


def test_one_that_falls_due_while_the_server_is_killed_arrives_once(tmp_path, new_database):
    with Server(tmp_path, database_url=new_database()) as server:
        server.admin().post("/reminders", text="bring the washing in", when="in 1 second")
        server.kill()
        admin = server.start().admin()
        (notification,) = eventually(lambda: admin.items("/notifications"))
        assert "bring the washing in" in notification["text"]
        assert len(admin.items("/reminders/log")) == 1
