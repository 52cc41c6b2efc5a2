"""Personal WeChat: a daughter sends a link, and her mother scans it."""

import base64
import threading
from itertools import chain, repeat
from types import SimpleNamespace

import pytest
from cryptography.hazmat.primitives.ciphers import modes

from banyan.features.channels import pairing, pairing_links, service
from banyan.features.channels.inbound import polling, receiving
from banyan.features.channels.inbound.dialling_bridge import Bridge
from banyan.features.channels.models import NewChannel, NewPairingLink, PairingAsk
from banyan.features.channels.platforms import wechat
from banyan.features.channels.platforms.base import ChannelDownError
from banyan.features.channels.platforms.dialled import Dialled
from banyan.features.channels.platforms.updates import Arrival, Line, Place
from banyan.features.channels.store import channels
from banyan.features.notifications.models import Note
from banyan.features.notifications.outbox import notify
from banyan.features.notifications.store import notifications
from banyan.features.privacy import leaving
from banyan.features.safety.notices import IS_AN_AI
from banyan.kernel.errors import ConflictError, ForbiddenError
from banyan.kernel.ids import new_id
from tests.channels.tencent import WeChat, encrypted
from tests.support.client import Client, eventually

HOUR = 3600


class Family:
    def __init__(self, new_shop):
        self.phone = WeChat()
        self.shop = new_shop(self._answer, kind="wechat", merge_window_s=0)
        self.host, self.daughter = self.shop.host, self.shop.owner
        self.mother = self.relative("Lan")

    def _answer(self, path, *rest):
        return (200, {}) if path == "/replies" else self.phone.answer(path, *rest)

    def relative(self, name):
        household = {"household_id": self.daughter.household_id, "role": "member"}
        return self.shop.still.person(password=None, display_name=name, **household)

    def link(self, person):
        return pairing_links.issue(
            self.host, self.daughter, NewPairingLink(channel_id=self.shop.channel.id, user_id=person.id)
        )

    def step(self, code, attempt="", verify_code=""):
        return pairing_links.step(self.host, PairingAsk(code=code, attempt=attempt, verify_code=verify_code))

    def scan(self):
        code, self.phone.scans = self.link(self.mother).code, ["confirmed"]
        assert self.step(code, self.step(code).attempt).state == "done"

    def say(self, text=None, **item):
        """Each time by a new poller, as after a restart."""
        self.phone.write(text, **item)
        twice = chain([False, False], repeat(True))
        polling._poll(self.host, self.shop.channel.id, wechat.PLATFORM, SimpleNamespace(is_set=twice.__next__))
        return self.wait(10)

    def wait(self, seconds):
        before = len(self.phone.shown)
        self.shop.pass_time(seconds)
        return [text for text in self.phone.shown[before:] if text != IS_AN_AI.en]

    def tell(self, text, **fields):
        return notify(self.host, self.host.db, Note(self.mother, "reminder", text, **{"in_chat": True, **fields}))

    def outcome(self, notification_id):
        return notifications.outcome(self.host.db, notification_id)


@pytest.fixture
def family(new_shop):
    return Family(new_shop)


def test_whoever_scans_the_links_code_is_that_person(family, model):
    assert family.shop.view().awaits_sign_in
    link, family.phone.scans = family.link(family.mother), ["expired", "need_verifycode", "confirmed"]
    first = family.step(link.code)
    assert (first.name, first.url, link.takes_code) == ("Lan", "https://wechat.example/qr1", False)
    assert "24 hours" in first.channel.limits
    renewed = family.step(link.code, first.attempt)
    assert renewed.url == "https://wechat.example/qr2"
    states = [family.step(link.code, renewed.attempt, typed).state for typed in ("", "7", "42", "")]
    assert states == ["needs_code", "needs_code", "scanned", "done"]
    with pytest.raises(ForbiddenError):
        family.step(link.code)
    with pytest.raises(ConflictError, match="for each person"):
        family.link(family.relative("Wei"))

    assert family.say(type=3, voice_item={"text": "It is cold today"}) == ["Mm-hm."]
    assert all(words in model.prompt for words in ("Lan", "It is cold today"))
    assert family.say(type=1, text_item={"text": "Meaning?"}, ref_msg={"svr_id": 502}) == ["Mm-hm."]
    assert "Fern: Mm-hm." in model.prompt
    assert channels.get(family.host.db, family.shop.channel.id).cursor == "2"
    assert (family.phone.refused, family.shop.view().awaits_sign_in) == ([], False)

    with family.host.db.transaction() as tx:
        leaving.settle(family.host, tx, family.mother.id, family.daughter.id)
    assert not family.host.db.value("SELECT count(*) FROM customers")
    assert "bot_token" not in channels.get(family.host.db, family.shop.channel.id).credentials(family.host)


def test_the_quota_is_kept_to_and_small_talk_leaves_room_for_a_reminder(family):
    family.scan()
    family.say("Hello")
    for number in range(9):
        family.tell(f"News {number}")
    family.wait(60)
    assert len(family.phone.shown) == 8
    pills = []
    for number in range(3):
        pills.append(family.tell(f"Pill {number}", urgent=True))
        family.wait(20)
    assert len(family.phone.shown) == 10
    assert list(map(family.outcome, pills)) == ["delivered", "delivered", "failed"]
    assert family.phone.refused == []


def test_after_the_window_the_owner_is_told_and_it_follows_when_she_writes(family):
    family.scan()
    family.say("Hello")
    family.wait(24 * HOUR)
    missed = [family.tell("Take the heart pill", urgent=True) for _ in range(2)]
    assert family.wait(60) == []
    assert list(map(family.outcome, missed)) == ["failed"] * 2
    (alert,) = [text for text in family.shop.alerts() if "could not be reached" in text]
    assert "24 hours" in alert
    assert "heart" not in alert

    (late,) = [text for text in family.say("Good morning") if text != "Mm-hm."]
    assert "These could not reach you" in late
    assert late.count("Take the heart pill") == 1
    assert list(map(family.outcome, missed)) == ["delivered"] * 2
    assert (family.say("Thanks"), family.phone.refused) == (["Mm-hm."], [])


def test_what_wechat_refuses_goes_to_her_other_chat_with_its_question(family):
    shop, credentials = family.shop, {"secret": "s" * 16, "reply_url": f"{family.shop.peer.url}/replies"}
    other = service.create(
        family.host, shop.owner, NewChannel(kind="webhook", name="Other", bot_name="F", credentials=credentials), ""
    )
    line = Line(id=new_id(), account="lan", text=pairing.issue(family.host.db, user_id=family.mother.id).code)
    receiving.receive(family.host, other, [Arrival(place=Place(key="lan", type="private"), lines=[line])])
    family.wait(10)
    family.scan()
    family.say("Hello")
    # Users report that it may refuse well before the day is over.
    family.phone.window = SimpleNamespace(takes_one=lambda: False)
    note = family.tell("Take the heart pill", urgent=True, follow_up={"asks": "dose"})
    family.wait(30)
    assert (shop.peer.bodies("/replies")[-1]["text"], family.outcome(note)) == ("Take the heart pill", "delivered")
    sql = "SELECT meta ->> 'asks' FROM messages JOIN rooms USING (session_id) WHERE channel_id = %(id)s"
    assert family.host.db.values(sql, id=other.id) == ["dose"]
    assert not [text for text in shop.alerts() if "could not be reached" in text]


@pytest.mark.parametrize("as_text", [bytes, lambda key: key.hex().encode()])
def test_a_picture_is_decrypted_with_either_form_of_key(family, as_text):
    key = bytes(range(16))
    family.phone.files["file"] = encrypted(key, modes.ECB(), b"pixels")
    media = {"full_url": f"{family.shop.peer.url}/file", "aes_key": base64.b64encode(as_text(key)).decode()}
    family.phone.write(type=2, image_item={"media": media})
    (arrival,) = wechat.PLATFORM.read_own(family.phone.messages[0])
    assert wechat.PLATFORM.fetch(family.host, family.shop.channel, arrival.lines[0].media.reference) == b"pixels"


def test_a_stale_token_is_not_tried_again_for_an_hour(family):
    family.scan()
    family.phone.token, channel = "another", channels.get(family.host.db, family.shop.channel.id)
    for seconds in (60, HOUR, 0):
        with pytest.raises(ChannelDownError, match="new pairing link"):
            wechat.PLATFORM.poll(family.host, channel, "")
        family.wait(seconds)
    wechat.PLATFORM.stop_polling(channel.id)
    assert family.phone.refused == ["getupdates"] * 2


def test_on_aws_a_bridge_keeps_it_on_the_line(app, person, platform, monkeypatch):
    monkeypatch.setattr(Dialled, "has_socket", lambda *_: True)
    phone, stopping = WeChat(), threading.Event()
    phone.scans, phone.wait_s = ["confirmed"], 0.2
    options = {"name": "Mine", "bot_name": "Fern", "merge_window_s": 0}
    channel = person.post("/channels", kind="wechat", credentials={"api_url": platform(phone.answer).url}, **options)
    code, stranger = person.post("/pairings/links", channel_id=channel["id"])["code"], Client(app.url)
    stranger.post("/pairings/steps", code=code, attempt=stranger.post("/pairings/steps", code=code)["attempt"])
    phone.write("Hello")
    assert not person.items("/channels")[0]["online"]

    threading.Thread(target=Bridge(channel["url"], stopping).run, daemon=True).start()
    try:
        eventually(lambda: "Mm-hm." in phone.shown)
        eventually(lambda: channels.get(app.host.db, channel["id"]).cursor == "1")
        assert person.items("/channels")[0]["online"]
        phone.token = "another"
        eventually(lambda: "signed it out" in str(person.items("/channels")[0]["problem"]))
    finally:
        stopping.set()
        person.call("DELETE", f"/channels/{channel['id']}")


def test_doses_that_ring_together_spend_one_message_of_the_quota(family):
    family.scan()
    family.say("Hello")
    sent = [family.tell(f"Take pill {number}", urgent=True) for number in range(12)]
    (message,) = family.wait(30)
    assert sorted(message.splitlines()) == sorted(f"Take pill {number}" for number in range(12))
    assert {family.outcome(each) for each in sent} == {"delivered"}


def test_a_paired_person_who_answers_at_a_steady_pace_is_no_bot(family):
    family.scan()
    assert all(family.say(f"Number {number}") for number in range(11))
