from dataclasses import replace

import pytest

from banyan.features.channels import service
from banyan.features.channels.models import ChannelChange
from banyan.features.customers import inbox, report
from banyan.features.history.store import messages
from banyan.features.knowledge import bases, documents, questions
from banyan.features.knowledge.models import KnowledgeBaseDraft, QuestionAnswer
from banyan.features.knowledge.store import questions as question_store
from banyan.features.safety.notices import IS_AN_AI
from banyan.kernel import clock
from banyan.kernel.character import DEFAULT_CHARACTER_ID
from banyan.kernel.errors import ForbiddenError
from banyan.llm.spending import CAPS, Cap, Caps


def test_hand_over_pauses_the_room_tells_staff_and_resumes(shop, model):
    client = shop.still.person(household_id=shop.owner.household_id)
    service.change(
        shop.host, shop.owner, shop.channel, ChannelChange(name="Desk", bot_name="Fern", clients=[client.id]), ""
    )
    shop.ask("Visitor A", "My parcel is torn")
    assert "staff" in shop.ask("Visitor A", "Let me talk to a human")[0]
    (note,) = shop.host.db.rows("SELECT user_id, text FROM notifications")
    assert (note["user_id"], "torn" in note["text"]) == (shop.owner.id, True)
    assert shop.ask("Visitor A", "Hello?") == []

    with pytest.raises(ForbiddenError):
        inbox.reply(shop.host, client, shop.room_id("Visitor A"), "Not mine to say")
    inbox.reply(shop.host, shop.owner, shop.room_id("Visitor A"), "We will send another.")
    assert shop.wait(31 * 60) == ["We will send another."]
    assert shop.ask("Visitor A", "Thank you") == ["Mm-hm."]
    assert "send another" in model.prompt


def test_safetys_question_and_numbers_wait_for_no_approval(new_shop):
    shop = new_shop(approve_drafts=True)
    assert "is anyone hurt" in " ".join(shop.ask("Visitor A", "I just slipped off the stool"))
    sent = " ".join(shop.ask("Visitor B", "I just tripped over in the hall. Should I get different slippers?"))
    assert ("911" in sent, "Mm-hm." in sent) == (True, False)


def test_a_draft_goes_out_only_as_approved(new_shop, model):
    shop = new_shop(approve_drafts=True)
    model.script(text="It is free.")
    assert shop.ask("Visitor A", "What does it cost") == []
    draft_id = shop.host.db.value("SELECT id FROM channel_outbox WHERE state = 'draft'")
    inbox.settle_draft(shop.host, shop.owner, shop.room_id("Visitor A"), draft_id, "It is ten.")
    assert shop.wait() == ["It is ten."]
    shop.ask("Visitor A", "So much")
    assert ("It is ten." in model.prompt, "It is free." in model.prompt) == (True, False)


def test_when_the_model_is_down_the_customer_and_staff_are_told(shop, model):
    model.script(fault=401)
    assert shop.ask("Visitor A", "Hello") == ["Sorry, I cannot answer just now. I have told the staff."]
    assert inbox.view(shop.host.db, shop.owner, shop.room_id("Visitor A")).needs_staff


def test_slang_is_learnt_only_from_others_and_used_once_approved(shop, model):
    found = [{"term": term, "meaning": "the late ferry"} for term in ("Owl Boat", "mm-hm", "Visitor A")]
    model.script(background={"scene": "Planning a trip", "slang": found})
    for n in range(15):
        shop.hear("Visitor B", f"Visitor A takes the owl boat on day {n}", "Town")
    shop.ask("Visitor A", "@Fern coming on the owl boat?", "Town")
    assert [row["term"] for row in shop.host.db.rows("SELECT term FROM room_slang")] == ["owl boat"]

    for status, used in (("new", False), ("approved", True)):
        shop.host.db.run("UPDATE room_slang SET status = %(status)s", status=status)
        shop.ask("Visitor A", "@Fern the owl boat, then", "Town")
        assert ("late ferry" in model.prompt, "Planning a trip" in model.prompt) == (used, True)


def test_what_staff_were_told_of_a_room_goes_with_its_channel(shop):
    shop.ask("Visitor A", "Let me talk to a human")
    assert len(shop.alerts()) == 1
    service.delete(shop.host, shop.owner, shop.channel)
    assert shop.alerts() == []


def transcript(shop, title):
    _, room = inbox.located(shop.host.db, shop.owner, shop.room_id(title))
    stored = messages.listing(shop.host.db, room.session_id, None, 50)
    return [line.text for line in inbox.transcript(shop.host.db, room.id, stored)]


def test_the_inbox_shows_who_waits_and_handing_back_answers_them(shop, model):
    now = shop.owner.now()
    shop.wait(((7 - now.weekday()) * 24 + 10 - now.hour) * 3600)  # To Monday morning, well inside one week.
    began, (told,) = clock.now(), shop.ask("Ann", "A real person, please")
    shop.ask("Ann", "When do you open?")
    room = inbox.view(shop.host.db, shop.owner, shop.room_id("Ann"))
    assert (room.preview, room.unread, room.waiting_since) == ("When do you open?", 2, began)
    assert "Ann has written again When do you open?" in shop.alerts()

    inbox.mark_read(shop.host, shop.owner, room.id)
    for _ in range(2):
        inbox.set_paused(shop.host, shop.owner, room.id, False)
    assert shop.wait() == ["Mm-hm."]
    assert transcript(shop, "Ann") == ["A real person, please", told, "When do you open?", "Mm-hm.", IS_AN_AI.en]
    room = inbox.view(shop.host.db, shop.owner, room.id)
    assert (room.unread, room.waiting_since) == (0, None)

    shop.ask("Bo", "when do you open? I'm on bo@example.org")
    shop.ask("Cy", "When do you open")
    week = report.of_week(shop.host, shop.owner, 0)
    assert (week.conversations, week.without_staff, week.waits, week.median_wait_s) == (3, 2, 1, 60)
    assert (week.top_questions[0].times, [lead.contacts for lead in week.leads]) == (2, [["bo@example.org"]])
    shop.ask("Di", "Can I talk to a real person?")
    assert report.of_week(shop.host, shop.owner, 0).top_questions == week.top_questions
    shop.wait(7 * 86400)
    for _ in range(2):
        report.send_last_weeks(shop.host)
    assert sum("50% without staff" in alert for alert in shop.alerts()) == 1


def test_the_model_hands_over_and_a_bare_promise_is_made_true(shop, model):
    model.script(tools=[("hand_over", {"reason": "Mouldy tea"})], text="I am sorry. I have told the staff.")
    assert shop.ask("Ann", "Look at this", quote={"text": "mould"}) == ["I am sorry. I have told the staff."]
    assert "Mouldy tea" in shop.alerts()[0]
    model.script(text="A colleague will get back to you.")
    assert "told the staff" in shop.ask("Bo", "My tea is mouldy")[-1]
    assert [room.needs_staff for room in inbox.listing(shop.host.db, shop.owner, False, None, 5)] == [True, True]
    shop.still.say(shop.owner, "Hello")
    assert "hand_over" not in str(model.replies[-1])


def test_outside_staffed_hours_a_customer_hears_when_and_is_still_answered(shop):
    tomorrow = (shop.owner.now().weekday() + 1) % 7
    hours = {"days": [tomorrow], "start": "09:30", "end": "17:00"}
    shop.channel = service.change(
        shop.host, shop.owner, shop.channel, ChannelChange(name="D", bot_name="F", staffed_hours=hours), ""
    )
    assert "明天 09:30" in shop.ask("Ann", "转人工")[0]
    assert shop.ask("Ann", "Then tell me the price") == ["Mm-hm."]
    assert inbox.view(shop.host.db, shop.owner, shop.room_id("Ann")).needs_staff


def test_staff_hear_of_a_reply_that_was_refused(new_shop):
    shop = new_shop(lambda *_: (403, {}))
    shop.ask("Ann", "Hello")
    assert ["may not have been delivered" in alert for alert in shop.alerts()] == [True]


def test_customers_cannot_use_up_the_owners_spending(shop, model):
    shop.ask("Ann", "Hello")
    used = shop.host.db.value("SELECT tokens FROM model_usage")
    CAPS.save(shop.host.db, Caps(person=Cap(tokens=2 * used)))
    shop.still.host = shop.host = replace(
        shop.host, settings=shop.host.settings.model_copy(update={"rate_limits": True})
    )
    assert "cannot answer" in shop.ask("Ann", "Hello again")[0]
    assert shop.still.say(shop.owner, "Hello") == "Mm-hm."


def test_open_questions_are_grouped_by_meaning_and_those_who_asked_are_told(shop, model):
    db, owner = shop.host.db, shop.owner
    base_id = bases.create(db, owner.household_id, KnowledgeBaseDraft(name="Shop", persona_ids=[DEFAULT_CHARACTER_ID]))
    documents.add_note(shop.host, db, owner, base_id, "Tea", "Oolong costs nine.")
    shop.wait()
    asked = {
        "Ann": "Is there parking?",
        "Bo": "Where do I leave my car?",
        "Cy": "Can I bring a van?",
        "Di": "Any wifi?",
    }
    for who, text in asked.items():
        # It joins them all, but its own words for the last are not those of the first.
        model.script(text="I don't know.", background={"wants": "wifi" if who == "Di" else "parking", "same_as": 1})
        shop.ask(who, text)
    parking, _ = question_store.listing(db, owner)
    assert [each.room_id for each in parking.askings] == [shop.room_id(who) for who in ("Cy", "Bo", "Ann")]

    answer = QuestionAnswer(text="Behind the church.", tell=True, leave_open=[parking.askings[0].id])
    questions.answer(shop.host, owner, parking.id, answer)
    assert sorted(shop.wait()) == [
        f"You asked “{asked[who]}”. Here is the answer: {answer.text}" for who in ("Ann", "Bo")
    ]
    assert {each.text for each in question_store.listing(db, owner)} == {asked["Cy"], asked["Di"]}
