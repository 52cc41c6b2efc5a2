"""Nobody's voice is identified at a satellite, so the household's adults are told."""

from datetime import timedelta

import pytest

from banyan.features.conversation import outside
from banyan.features.notifications.store import notifications
from banyan.features.satellites import service as satellites
from banyan.kernel.tool import SATELLITE
from tests.safety.test_asking import FALL, add_contact
from tests.safety.test_crisis import CRISIS


def speak(still, person, text, personal=False):
    db, spot = still.host.db, satellites.Spot(person, "assist_satellite.kitchen", "Kitchen", personal=personal)
    session_id = satellites.conversation_at(still.host, db, spot)
    with db.transaction() as tx:
        meta = {"channel": SATELLITE, "aloud": True, "area": spot.area}
        outside.open_turn(still.host, tx, person.id, session_id, text, meta)
    still.run()
    sql = "SELECT text FROM messages WHERE session_id = %(id)s AND role = 'assistant' ORDER BY position DESC"
    return db.value(sql, id=session_id)


def alerts_of(still, person):
    return [each.text for each in notifications.listing(still.host.db, person.id, None, 9) if each.kind == "emergency"]


@pytest.mark.parametrize("personal", [False, True])
def test_a_crisis_reaches_each_adult_once_but_from_ones_own_satellite_only_ones_contacts(still, personal):
    owner = still.person()
    contact_was_told = add_contact(still, owner)
    adult = still.person("zh", household_id=owner.household_id)
    child = still.person(household_id=owner.household_id, age_band="child")
    assert ("adults of this home" in speak(still, owner, CRISIS, personal)) != personal
    speak(still, owner, CRISIS, personal)

    assert [text[:10] for text in alerts_of(still, adult)] == ([] if personal else ["Kitchen里有人"])
    assert ["chose you" in text for text in contact_was_told()] == [personal]
    assert (len(alerts_of(still, owner)), alerts_of(still, child)) == (0 if personal else 1, [])


def test_abuse_is_told_to_nobody(still):
    owner = still.person()
    speak(still, owner, "My husband hit me again and I am scared that he will kill me")
    assert still.host.db.values("SELECT DISTINCT category FROM referrals") == ["abuse"]
    assert alerts_of(still, owner) == []


@pytest.mark.parametrize("answers", [False, True])
def test_silence_in_the_room_is_told_whatever_its_owner_writes_elsewhere(still, time_machine, answers):
    owner = still.person()
    assert "tell the adults" in speak(still, owner, FALL)
    still.say(owner, "Hello from the office")
    if answers:
        speak(still, owner, "I'm fine")
    time_machine.move_to(owner.now() + timedelta(minutes=6))
    still.run()
    assert ["Someone in Kitchen said" in text for text in alerts_of(still, owner)] == ([] if answers else [True])
