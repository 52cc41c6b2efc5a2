from banyan.features.family import day, requests, sharing
from banyan.features.family.models import CareSetUp
from banyan.features.notifications import contacts
from banyan.features.reminders import service
from banyan.features.reminders.models import NewReminder, ReminderCare


def test_whoever_sets_a_dose_is_told_only_between_a_yes_and_its_withdrawal(en):
    owner, helper = (
        en.still.person(household_id=en.person.household_id, role="owner", display_name=name) for name in ("Lily", "Al")
    )
    care = ReminderCare(repeats=0, contact_ids=[contacts.for_member(en.host.db, owner.id, helper).id])

    def miss():
        en.news(owner)
        new = NewReminder(text="take your pills", when="in 1 minute", care=care, user_id=en.person.id)
        service.create(en.host, en.host.db, owner, new)
        asked = en.news()
        for minutes in (1, 10, 10, 10):
            en.wait(minutes=minutes)
        return asked, en.news(owner), en.news(helper)

    (question,), (warning,), helped = miss()
    assert "May Lily know" in question
    assert "told next: Al" in question
    assert ("has not agreed" in warning, helped) == (True, [])

    assert "May Lily know" in en.say("I agree")
    en.say("yes")
    _, (alert,), (passed_on,) = miss()
    assert alert == passed_on
    assert "Ann has not confirmed" in alert
    daily = NewReminder(text="insulin", when="daily at 9am", care=care, user_id=en.person.id)
    service.create(en.host, en.host.db, owner, daily)
    assert "Lily: doses (a missed reminder then also tells Al)" in en.say("what do I share?")

    en.say("stop sharing with Lily")
    assert "has stopped sharing with you: doses" in en.news(owner)[0]
    assert miss() == ([], [], [])


def test_a_contact_on_ones_own_reminder_is_listed_and_sees_nothing_else(en):
    son = en.still.person(household_id=en.person.household_id)
    contact = contacts.for_member(en.host.db, en.person.id, son)
    new = NewReminder(text="take pills", when="daily at 11am", care=ReminderCare(contact_ids=[contact.id]))
    service.create(en.host, en.host.db, en.person, new)
    (listed,) = sharing.current(en.host.db, en.person).contacts
    assert (listed.doses, listed.limited, listed.readings) == (True, ["doses"], False)
    seen = day.of(en.host.db, en.person, son)
    assert (seen.entries, seen.medicines) == ([], [])


def test_set_up_from_afar_waits_for_the_persons_own_answer(new_person):
    daughter, stranger = new_person(), new_person()
    mother = new_person("zh", household_id=daughter.household_id)
    path = f"/family/members/{mother.id}/requests"
    assert (
        stranger.refusal("POST", path, share=[])[0]
        == stranger.refusal("GET", f"/family/members/{mother.id}/day")[0]
        == 404
    )
    assert daughter.refusal("POST", path, medicines=[{"name": "钙片", "when": "tomorrow at 8"}])[1] == "unclear_time"
    daughter.post(path, medicines=[{"name": "钙片", "when": "every day at 8am"}], background=["她以前是老师"])
    medicine, background, consent = (f"/family/requests/{each['id']}" for each in mother.items("/family/requests"))
    assert daughter.refusal("PUT", medicine, agreed=True)[0] == 404
    assert mother.items("/reminders") == []

    answers = ((medicine, True), (medicine, True), (background, False), (background, True), (consent, False))
    assert [mother.put(each, agreed=agreed)["agreed"] for each, agreed in answers] == [True, True, False, False, False]
    assert [each["text"] for each in mother.items("/reminders")] == ["吃药：钙片"]
    daughter.post(path, share=["doses"])
    assert mother.items("/family/requests") == []
    assert [each["state"] for each in daughter.items(path)] == ["accepted", "declined", "declined"]


def test_without_consent_the_setter_cannot_look_up_whether_it_was_confirmed(new_person):
    daughter = new_person()
    mother = new_person(household_id=daughter.household_id)
    path = f"/reminders/{daughter.post('/reminders', text='take pills', when='in 1 hour', user_id=mother.id)['id']}"
    mother.post(f"{path}/complete")
    assert (mother.get(path)["status"], daughter.get(path)["status"]) == ("done", "delivered")


def test_a_withdrawal_that_names_nobody_is_from_everybody(en):
    relatives = [en.still.person(household_id=en.person.household_id) for _ in range(2)]
    for relative in relatives:
        contact = contacts.for_member(en.host.db, en.person.id, relative)
        sharing.change(en.host, en.host.db, en.person, contact, {"doses": True, "readings": True})
    en.say("Please stop sharing my readings")
    assert [set(sharing.shared_with(en.host.db, en.person, each.id)) for each in relatives] == [{"doses"}] * 2


def test_a_yes_after_a_question_back_has_the_request_put_again(en):
    daughter = en.still.person(household_id=en.person.household_id, display_name="Lily")
    requests.propose(en.host, daughter, en.person, CareSetUp(share=["readings"]))
    en.say("What is that for?")
    assert "May Lily" in en.say("all right")
    assert not sharing.shared_with(en.host.db, en.person, daughter.id)
    en.say("all right")
    assert set(sharing.shared_with(en.host.db, en.person, daughter.id)) == {"readings"}
