"""Asking what is on, subscribing, and the briefing."""

from dataclasses import replace
from datetime import date
from types import SimpleNamespace
from unittest.mock import patch

import pytest

from banyan.features.calendars import agenda, changes, service, syncing
from banyan.features.calendars.guides import GUIDES
from banyan.features.calendars.models import NewSubscription
from banyan.kernel.allowed_hosts import ALLOWED_HOSTS, AllowedHosts
from banyan.kernel.errors import ForbiddenError
from banyan.kernel.tool import Caller, Cause
from tests.calendars.samples import CALL, CALL_MOVED, DENTIST, FAMILY, WALK, ics


def import_family(timeline):
    service.import_file(timeline.host, timeline.person, "family.ics", FAMILY.encode())


def test_what_is_on_is_answered_with_no_model_and_is_in_the_briefing(en, model):
    assert en.say("What's on Monday?") == "Mm-hm."
    import_family(en)
    en.say("remind me on Monday at 9am to post the letter")
    assert en.say("What's on Monday?").splitlines() == [
        "Monday, March 10:",
        "- All day: 奶奶生日",
        "- 9:00 am Reminder: post the letter",
        "- 10:00 am–10:30 am London call",
    ]
    assert en.say("am I free on Saturday").endswith("- All day, until Sunday, March 9: Trip (Oslo, Norway)")
    assert en.say("Do I have anything on March 17?") == "There is nothing in your calendar for Monday, March 17."
    assert "奶奶生日" in en.say("what's on my calendar on 10 March 2031?")
    assert en.say("my briefing").startswith("In your calendar\n- 3:00 pm–3:45 pm Dentist\n")
    assert {en.say(text) for text in ("what's on TV tonight?", "what do we have for dinner tonight?")} == {"Mm-hm."}
    assert en.tool("calendar_events", query="dentist appointment")["events"][0]["title"] == "Dentist"
    assert "Dentist" in en.tool("calendar_events", query="lunch", when="today")["summary"]


def test_the_same_calendar_from_shanghai(zh, model):
    import_family(zh)
    assert zh.say("明天有什么安排？").splitlines() == [
        "明天（3月5日周三）：",
        "- 凌晨4:00–凌晨4:45 Dentist",
        "- 早上7:00 Walk",
    ]
    assert zh.say("下周一我有事吗").splitlines()[1:] == ["- 全天 奶奶生日", "- 晚上10:00–晚上10:30 London call"]
    assert {zh.say(text) for text in ("我明天有事", "你明天有什么安排？")} == {"Mm-hm."}


def test_a_subscription_is_refreshed_when_it_is_asked_about_and_never_polled(en, site):
    ALLOWED_HOSTS.save(en.host.db, AllowedHosts(hosts=[site.host]))
    service.subscribe(en.host, en.person, NewSubscription(url=site.page("/private-key.ics", ics(DENTIST)), name="Work"))
    assert "Dentist" in en.say("what's on today?")
    site.page("/private-key.ics", ics(DENTIST.replace("Dentist", "Optician")))
    en.wait(hours=1)
    assert (len(site.requests), en.host.db.values("SELECT kind FROM jobs WHERE kind LIKE 'calendars%%'")) == (1, [])
    assert "Optician" in en.say("what's on today?")

    site.page("/private-key.ics", "<html>Sign in</html>")
    en.wait(hours=1)
    assert en.say("what's on today?").endswith(
        "Optician\n\nWork cannot be updated, and was last read today (Tuesday, March 4) at 11:00 am."
    )
    assert "private-key" not in en.host.db.value("SELECT string_agg(c::text, '') FROM calendars c")


def test_the_daily_job_moves_the_window_on(en):
    import_family(en)
    en.wait(days=300)
    syncing.daily(en.host)
    en.wait(seconds=1)
    (calendar,) = agenda.calendars_of(caller := Caller.acting(en.host, en.person, Cause("page")))
    assert calendar.window.last > date(2027, 1, 4)
    assert [each.title for each in agenda.between(caller, date(2027, 1, 4), date(2027, 1, 4)).items] == ["London call"]


def test_a_calendar_is_private_until_it_is_shared(person, new_person):
    child, stranger = new_person("zh", household_id=person.household_id, age_band="teen"), new_person()
    for _ in range(2):
        made = person.upload("/calendars/import", "family.ics", FAMILY.encode()).json()
    own = person.post("/calendars/events", title="Tea", when="2025-03-10T16:00")
    assert [each["name"] for each in person.items("/calendars")] == ["Family", "My calendar"]
    assert child.items("/calendars/events", first="2025-03-10") == []
    person.patch(f"/calendars/{made['id']}", shared=True)
    assert [each["start"] for each in child.items("/calendars/events", first="2025-03-10")] == [
        "2025-03-10T00:00:00+08:00",
        "2025-03-10T22:00:00+08:00",
    ]
    assert stranger.items("/calendars") == []
    assert child.refusal("DELETE", f"/calendars/{made['id']}") == (403, "forbidden")
    assert stranger.refusal("DELETE", f"/calendars/events/{own['id']}") == (404, "not_found")
    assert person.refusal("POST", "/calendars/events", title="X", when="tomorrow", calendar_id=made["id"])[0] == 403


def test_an_event_is_added_moved_and_cancelled_in_words(en):
    def change(**arguments):
        return en.tool("calendar_change", **arguments)

    added = change(action="add", title="Vet", when="Friday at 3pm", minutes=30)
    assert added["summary"] == "Added to My calendar: Friday, March 7, 3:00 pm–3:30 pm Vet."
    assert "Friday, March 7, 9:00 am–9:30 am" in change(action="change", id=added["id"], when="9am")["summary"]
    change(action="change", id=added["id"], when="Monday")
    assert en.say("what's on next week?") == "Monday, March 10:\n- 9:00 am–9:30 am Vet"
    change(action="cancel", id=added["id"])
    change(action="add", title="Choir", when="the last Thursday of every month at 7pm")
    change(action="add", title="Day off", when="April 2")
    assert en.say("what's on in April?") == (
        "Wednesday, April 2:\n- All day: Day off\n\nThursday, April 24:\n- 7:00 pm–8:00 pm Choir"
    )


def test_a_small_model_moves_only_an_event_that_the_person_named(en):
    vet = en.tool("calendar_change", action="add", title="Vet", when="Friday at 3pm")
    turn = SimpleNamespace(at=en.person.now(), person=en.person)
    caller = Caller.acting(en.host, en.person, Cause("chat"))
    miscopied = {"action": "move", "event": "optician", "when": "2 pm"}
    with patch.object(Caller, "of", return_value=caller):
        named, unnamed = (GUIDES[1].calls(turn, f"The {what} is now at 2 pm", miscopied) for what in ("vet", "fair"))
    assert named == [{"action": "change", "id": vet["id"], "when": "2 pm"}]
    assert "changed nothing" in unnamed.en


def test_an_event_marked_private_is_only_busy_to_others(person, new_person):
    other = new_person(household_id=person.household_id)
    secret = ics(f"{CALL}|CLASS:PRIVATE|LOCATION:Clinic", CALL_MOVED, f"{DENTIST}|CLASS:confidential", WALK)
    made = person.upload("/calendars/import", "mine.ics", secret.encode()).json()
    person.patch(f"/calendars/{made['id']}", shared=True)

    def seen(by):
        events = by.items("/calendars/events", first="2025-03-04", last="2025-03-25")
        return [f"{each['title']} {each['location']}".strip() for each in events]

    assert seen(person) == ["Dentist", "Walk", "London call Clinic", "London call, late"]
    assert seen(other) == ["Busy", "Walk", "Busy", "Busy"]
    assert other.chat().say("What's on Monday?").text.endswith(" Busy")


def test_a_private_event_is_hidden_from_its_owner_where_others_hear_and_cannot_be_changed_there(en):
    added = en.tool("calendar_change", action="add", title="Vet", when="Friday at 3pm")
    en.host.db.run("UPDATE calendars SET shared = true")
    en.host.db.run("UPDATE calendar_occurrences SET private = true")
    overheard = replace(Caller.acting(en.host, en.person, Cause("page")), private=False)
    _, event = changes.get(overheard, added["id"])
    assert (event.title, event.writable) == ("Busy", False)
    with pytest.raises(ForbiddenError):
        changes.cancel(overheard, added["id"], whole_series=False)
