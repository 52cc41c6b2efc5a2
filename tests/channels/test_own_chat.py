"""A paired person's private chat is as their chat in the web app, except for unlocking."""

from datetime import time, timedelta

import pytest

from banyan.features.accounts import users
from banyan.features.channels import pairing, pairing_links
from banyan.features.channels.models import NewPairingLink
from banyan.features.channels.store import speakers
from banyan.features.home import service as homes
from banyan.features.home.drivers.simulated import demo_devices
from banyan.features.notifications.models import Note, QuietHours
from banyan.features.notifications.outbox import notify
from banyan.features.notifications.store import notifications, settings
from banyan.features.tools.store import tool_grants
from banyan.kernel import clock
from banyan.kernel.errors import ForbiddenError, NotFoundError


@pytest.fixture
def shop(new_shop):
    """Its owner has paired the account `mine`."""
    shop = new_shop(merge_window_s=0)
    shop.ask("mine", pairing.issue(shop.host.db, user_id=shop.owner.id).code)
    return shop


def session_of(shop):
    return shop.host.db.value("SELECT session_id FROM rooms WHERE user_id IS NOT NULL")


def tell(shop, text, **fields):
    return notify(shop.host, shop.host.db, Note(shop.owner, "test", text, **fields))


def test_commands_memory_and_inner_life_need_no_grant(shop, model):
    shop.still.say(shop.owner, "Remember that my till key is under the teapot")
    shop.ask("mine", "Remind me in 5 minutes to water the beans")
    assert "water the beans" in shop.wait(300)[0]
    assert not model.replies
    shop.ask("mine", "Where is my till key?")
    assert "teapot" in model.prompt
    shop.ask("mine", "I'm so happy, I passed my exam!")
    assert shop.host.db.value("SELECT mood FROM inner_life_bonds") > 0

    tool_grants.grant(shop.host.db, shop.owner.household_id, "reminders", "channel", shop.channel.id, allowed=False)
    shop.ask("mine", "Remind me in 5 minutes to feed the cat")
    assert shop.wait(300) == []


def test_the_home_works_but_a_door_is_never_unlocked_from_there(shop):
    def state(device, field):
        return shop.host.db.value("SELECT state -> %(field)s FROM devices WHERE id = %(id)s", id=device, field=field)

    homes.furnish(shop.host, homes.home_of(shop.host.db, shop.owner), devices := demo_devices("en"))
    lock = next(device.id for device in devices if device.type == "lock")
    shop.ask("mine", "Set the bedroom light to 17%")
    assert state("light-bedroom", "brightness") == 17
    assert "web app" in shop.ask("mine", "Unlock the front door")[0]
    assert "yes" in shop.still.say(shop.owner, "Unlock the front door", session_of(shop))
    assert "web app" in shop.ask("mine", "yes")[0]
    assert state(lock, "locked") is True


def test_a_question_is_answered_with_a_yes_there(shop):
    shop.ask("mine", "Remember that my till key is under the teapot")
    assert "yes" in " ".join(shop.ask("mine", "Forget my till key"))
    shop.ask("mine", "yes")
    assert shop.host.db.values("SELECT status FROM tool_calls WHERE tool = 'memory_forget'") == ["ok"]


def test_a_note_goes_where_the_person_talks(shop):
    note = tell(shop, "The parcel has come", title="Door")
    assert notifications.outcome(shop.host.db, note) == "pending"
    assert (shop.wait(), notifications.outcome(shop.host.db, note)) == (["Door\nThe parcel has come"], "delivered")

    shop.still.say(shop.owner, "Hello from the web app")
    tell(shop, "Seen on the page", in_chat=True)
    assert shop.wait() == []
    shop.host.db.run("DELETE FROM connections")
    tell(shop, "The page was closed", in_chat=True)
    assert shop.wait() == ["The page was closed"]


def test_quiet_hours_hold_it_and_unpairing_meanwhile_fails_it(shop):
    hour = shop.owner.now().hour
    settings.set_quiet_hours(shop.host.db, shop.owner.id, QuietHours(start=time(hour), end=time((hour + 2) % 24)))
    tell(shop, "It can wait")
    assert (shop.wait(600), shop.wait(7200)) == ([], ["It can wait"])

    note = tell(shop, "Too late")
    pairing_links.unlink(shop.host, shop.owner, shop.channel, None)
    assert (shop.wait(), notifications.outcome(shop.host.db, note)) == ([], "failed")


def test_an_owner_makes_a_link_only_for_a_relative_with_no_password(shop):
    def link(by, person):
        return pairing_links.issue(shop.host, by, NewPairingLink(channel_id=shop.channel.id, user_id=person.id)).code

    household = {"household_id": shop.owner.household_id, "role": "member"}
    mother, brother = (
        shop.still.person("zh", password=None, display_name="王兰", **household),
        shop.still.person(**household),
    )
    for by, person in ((shop.owner, brother), (brother, mother)):
        with pytest.raises(ForbiddenError):
            link(by, person)
    with pytest.raises(NotFoundError):
        link(shop.owner, shop.still.person(password=None))

    code = link(shop.owner, mother)
    shop.wait(2 * 86400)
    said = shop.ask("lan", f"/start {code}")
    assert sorted(each[:20] for each in said) == ["王兰 is now paired on ", "王兰，已经关联好了。以后在这里跟我说话就"]
    assert shop.ask("lan", f"/start {code}") == []
    assert shop.ask("another", f"/start {code}")[0].startswith("That code")

    code = link(shop.owner, mother)
    users.change(shop.host, shop.host.db, users.get(shop.host.db, mother.id), {"password": "a password of her own"})
    assert shop.ask("another", f"/link {code}")[0].startswith("That code")


@pytest.fixture
def mother(shop):
    return shop.still.person(password=None, household_id=shop.owner.household_id, role="member")


def link_for(shop, person):
    return pairing_links.issue(shop.host, shop.owner, NewPairingLink(channel_id=shop.channel.id, user_id=person.id))


def accounts_of(shop, person):
    return [each.name for each in speakers.paired_accounts(shop.host.db, [person.id])]


def test_tapping_a_relatives_link_neither_takes_their_account_nor_spends_it(shop, mother):
    code = link_for(shop, mother).code
    assert "for somebody else" in shop.ask("mine", f"/start {code}")[0]
    shop.ask("lan", f"/start {code}")
    assert (accounts_of(shop, shop.owner), accounts_of(shop, mother)) == (["mine"], ["lan"])


def test_a_code_that_works_is_never_left_where_others_read(shop, mother):
    link = link_for(shop, mother)
    shop.ask("ann", f"Mum, open https://banyan.example{link.path} please", group="Family")
    assert not pairing.holder_of(shop.host.db, link.code)

    code = link_for(shop, mother).code
    shop.ask("lan", f"我的配对码是{code}", sent_at=clock.now() - timedelta(hours=2))
    assert accounts_of(shop, mother) == ["lan"]


def test_a_new_password_ends_a_link_and_names_the_paired_chats(shop):
    code = link_for(shop, shop.owner).code
    users.change(shop.host, shop.host.db, users.get(shop.host.db, shop.owner.id), {"password": "quite another one"})
    assert not pairing.holder_of(shop.host.db, code)
    assert any("mine (Desk)" in alert for alert in shop.alerts())
