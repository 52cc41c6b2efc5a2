"""What a desktop tool reports of the person's activity."""

from datetime import timedelta

from banyan.features.inner_life.store import person_states
from tests.inner_life.conftest import WEDNESDAY, speak


def test_a_desktop_tool_reports_activity_only_with_its_own_current_token(person):
    def report(token, state="working"):
        headers = {"authorization": f"Bearer {token}"}
        return person.request("PUT", "/companion/desk/activity", json={"state": state}, headers=headers).status_code

    old, token = (person.post("/companion/desk/token")["token"] for _ in range(2))
    assert (report(old), report(person.tokens["access_token"]), report(token)) == (401, 401, 204)
    assert person.get("/companion/desk") == {"enabled": True, "activity": "working"}
    assert person.request("GET", "/me", headers={"authorization": f"Bearer {token}"}).status_code == 401
    person.delete("/companion/desk/token")
    assert (report(token), person.get("/companion/desk")["activity"]) == (401, None)


def test_someone_at_work_is_not_interrupted(life):
    life.answers("Which company is it?", speak=speak("No hurry."))
    person_states.set_activity(life.db, life.person.id, "working", WEDNESDAY + timedelta(hours=2))
    life.say()
    life.wait(hours=3)
    assert life.unasked == [("No hurry.", WEDNESDAY + timedelta(hours=2))]
