"""Once a parent has talked, nobody else reaches her memory unless she agrees, or has been silent for days."""

import pytest

from banyan.features.accounts import sign_ins, users
from banyan.features.accounts.store import credentials
from banyan.features.channels import pairing_links, service
from banyan.features.channels.models import ChannelChange, NewPairingLink
from banyan.features.channels.store import channels, speakers
from banyan.features.family import pairing as devices
from banyan.features.family import requests
from banyan.features.family.models import CareSetUp
from banyan.features.memory.facts import service as facts
from banyan.features.memory.models import NewFact
from banyan.features.reminders import service as reminders
from banyan.features.reminders.models import NewReminder
from banyan.kernel.errors import ForbiddenError
from tests.channels.test_wechat import Family

DAY = 86400


class Home:
    def __init__(self, shop):
        self.shop, self.host, self.son = shop, shop.host, shop.owner
        self.mother = shop.still.person(password=None, display_name="Lan", household_id=self.son.household_id)
        self._sign_in = sign_ins.identify(self.host, sign_ins.start(self.host, self.son.id, "", "").access_token)[1]

    def link(self):
        new = NewPairingLink(channel_id=self.shop.channel.id, user_id=self.mother.id)
        return pairing_links.issue(self.host, self.son, new).code

    def tablet_link(self):
        return devices.issue(self.host, self.son, self._sign_in, self.mother.id, "").code

    def open_tablet(self, code):
        return devices.redeem(self.host, code, "", "tablet")

    def say(self, who, text):
        return " ".join(self.shop.ask(who, text))

    def told(self, who):
        return " ".join(each["text"] for each in self.shop.peer.bodies("/replies") if each["recipient"] == who)

    @property
    def accounts(self):
        return [each.name for each in speakers.paired_accounts(self.host.db, [self.mother.id])]


@pytest.fixture
def home(new_shop):
    """The mother has paired the account `lan`, but has not talked yet."""
    home = Home(new_shop(merge_window_s=0))
    assert f"keys ({home.son.display_name}) could write here as you" in home.say("lan", home.link())
    return home


@pytest.fixture
def talked(home):
    home.say("lan", "Remember that my savings are under the teapot")
    return home


def test_a_link_waits_for_her_yes_which_lets_one_in(talked):
    code = talked.link()
    assert "have to agree first" in talked.say("new phone", code)
    assert ("wants to connect a chat account" in talked.told("lan"), talked.accounts) == (True, ["lan"])
    talked.say("lan", "yes")
    assert "keep only this chat" in talked.say("new phone", code)
    assert "was paired with yours" in talked.told("lan")
    with pytest.raises(ForbiddenError, match="agree first"):
        talked.open_tablet(talked.tablet_link())


def test_what_she_entered_without_talking_is_guarded_too(home):
    facts.remember(home.host, home.mother, NewFact(text="My savings are under the teapot"))
    with pytest.raises(ForbiddenError, match="agree first"):
        home.open_tablet(home.tablet_link())


def test_her_no_stands_and_cannot_be_worn_down_at_once(talked):
    code = talked.tablet_link()
    talked.shop.wait()
    talked.say("lan", "不可以")
    with pytest.raises(ForbiddenError, match="said no"):
        talked.link()
    talked.shop.pass_time(3.5 * DAY)
    with pytest.raises(ForbiddenError, match="said no"):
        talked.open_tablet(code)


def test_only_days_without_any_word_stand_for_a_lost_phone(talked):
    code = talked.tablet_link()
    talked.shop.wait()
    talked.say("lan", "Lovely weather")
    talked.shop.pass_time(3.5 * DAY)
    with pytest.raises(ForbiddenError, match="agree first"):
        talked.open_tablet(code)
    code = talked.tablet_link()
    talked.shop.pass_time(3 * DAY - 60)
    with pytest.raises(ForbiddenError, match="agree first"):
        talked.open_tablet(code)
    talked.shop.pass_time(60)
    assert talked.open_tablet(code)


def test_tapping_done_is_not_silence(talked):
    code = talked.tablet_link()
    talked.shop.pass_time(60)
    dose = reminders.create(talked.host, talked.host.db, talked.mother, NewReminder(text="pills", when="in 1 hour"))
    reminders.complete(talked.host, talked.mother, dose.id)
    talked.shop.pass_time(3 * DAY)
    with pytest.raises(ForbiddenError, match="agree first"):
        talked.open_tablet(code)


def test_a_link_that_was_kept_from_before_she_talked_waits_too(home):
    code = home.tablet_link()
    home.say("lan", "Hello")
    with pytest.raises(ForbiddenError, match="agree first"):
        home.open_tablet(code)
    assert "wants to connect a new device" in home.shop.wait()[0]


def test_she_can_put_out_whoever_got_in_before_her(home):
    home.open_tablet(home.tablet_link())
    assert "lan (Desk), real (Desk), signed-in devices: 1" in home.say("real", home.link())
    home.say("real", "只留这个聊天。")
    assert (home.accounts, credentials.sign_ins_of(home.host.db, home.mother.id, None, None, 9)) == (["real"], [])
    assert "is unlinked" in home.told("lan")


def unlink(home):
    pairing_links.unlink(home.host, home.son, home.shop.channel, home.mother.id)


def edit(home, **changes):
    change = ChannelChange(name="Desk", bot_name="Fern", merge_window_s=0, **changes)
    home.shop.channel = service.change(home.host, home.son, home.shop.channel, change, "")


@pytest.mark.parametrize(
    "cut_off",
    [unlink, lambda home: edit(home, enabled=False), lambda it: service.delete(it.host, it.son, it.shop.channel)],
)
def test_she_is_warned_in_the_chat_that_is_taken_from_her(talked, cut_off):
    cut_off(talked)
    assert "can connect another device" in talked.told("lan")
    with pytest.raises(ForbiddenError, match="agree first"):
        talked.open_tablet(talked.tablet_link())


def test_after_an_unlinking_only_her_own_account_comes_straight_back(talked):
    unlink(talked)
    code = talked.link()
    assert "have to agree first" in talked.say("son", code)
    talked.say("lan", code)
    assert (talked.accounts, requests.for_the_person(talked.host.db, talked.mother)) == (["lan"], [])


def test_her_replies_never_follow_the_channel_to_another_address(talked, model):
    given = talked.shop.channel.credentials(talked.host)
    edit(talked, credentials=given | {"secret": "n" * 16})
    assert talked.accounts == ["lan"]
    edit(talked, credentials=given | {"reply_url": f"{talked.shop.peer.url}/his"})
    assert "has disconnected" in talked.told("lan")
    assert "have to agree first" in talked.say("lan", talked.link())
    talked.say("lan", "Where are my savings?")
    assert "teapot" not in model.prompt


def test_a_first_password_ends_the_chats_that_anybody_could_have_paired(talked):
    users.change(talked.host, talked.host.db, users.get(talked.host.db, talked.mother.id), {"password": "her very own"})
    assert (talked.accounts, "now has a password" in talked.told("lan")) == ([], True)


def test_scanning_her_wechat_link_takes_nothing_from_her_but_she_can_scan_again(new_shop):
    family = Family(new_shop)
    family.scan()
    family.say("Hello")
    before = channels.get(family.host.db, family.shop.channel.id).sealed_credentials
    her_token, family.phone.ACCOUNT = family.phone.token, "son@im.wechat"
    with pytest.raises(ForbiddenError, match="agree first"):
        family.scan()
    family.phone.token = her_token
    del family.phone.ACCOUNT
    assert "wants to connect" in family.wait(10)[0]
    assert channels.get(family.host.db, family.shop.channel.id).sealed_credentials == before
    family.scan()
    assert family.say("Hello again")[0] == "Mm-hm."


def test_a_question_that_wechat_could_not_take_is_put_again_and_can_be_answered(new_shop):
    family = Family(new_shop)
    family.scan()
    requests.propose(family.host, family.daughter, family.mother, CareSetUp(share=["readings"]))
    assert family.wait(60) == []
    assert family.say("Hello") == ["Mm-hm."]
    assert "see your readings" in family.wait(20)[0]
    assert family.say("yes") == ["All right, that is agreed."]


def test_a_question_of_consent_waits_for_the_answer_to_one_of_safety(talked):
    assert "?" in talked.say("lan", "I just slipped off the stool")
    assert talked.host.db.value("SELECT count(*) FROM messages WHERE meta -> 'safety' ? 'asked'") == 1
    requests.propose(talked.host, talked.son, talked.mother, CareSetUp(share=["readings"]))
    assert talked.shop.wait(600) == []
    talked.say("lan", "I'm fine")
    talked.shop.wait(120)
    assert talked.told("lan").endswith("You can change it at any time.")
