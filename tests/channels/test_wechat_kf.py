"""WeChat Customer Service, and answering a voice message aloud."""

from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit

import pytest

from banyan.features.channels import pairing, pairing_links
from banyan.features.channels.inbound import callbacks
from banyan.features.channels.models import NewPairingLink
from banyan.features.channels.platforms.base import Callback
from banyan.features.customers import inbox
from banyan.features.notifications import dispatch
from banyan.features.notifications.models import Note
from banyan.features.notifications.outbox import notify
from banyan.features.notifications.store import notifications
from banyan.kernel import job_runner
from banyan_app.speech import audio
from tests.channels.engines import Engines
from tests.channels.tencent import WECOM_CREDENTIALS, CustomerService


@pytest.fixture
def wechat():
    return CustomerService()


@pytest.fixture
def shop(new_shop, wechat):
    return new_shop(wechat.answer, kind="wechat_kf", credentials=WECOM_CREDENTIALS, merge_window_s=0)


@pytest.fixture
def ring(shop, wechat):
    def call_back(seconds=20, account="wk1"):
        query, body = wechat.callback(account)
        callbacks.answer(shop.host, shop.view().url.rpartition("/")[2], Callback("POST", query, {}, body))
        shop.pass_time(seconds)

    return call_back


def errors(shop):
    return shop.host.db.values("SELECT error ->> 'en' FROM channel_outbox WHERE state = 'failed' ORDER BY id")


def test_every_page_is_pulled_once_and_the_days_before_are_left_alone(shop, wechat, ring, model):
    wechat.write("old", "Answered long ago", age_s=7200)
    for who in ("ada", "bo", "cy"):
        wechat.write(who, "Are you open?")
    ring(account="another")
    assert not wechat.shown
    model.script(text="Yes.\n\nUntil six.\n\nCome by.")
    ring()
    ring()
    assert {who: len(texts) for who, texts in wechat.shown.items()} == {"ada": 2, "bo": 2, "cy": 2}
    assert shop.room_id("Ada")
    assert (len(model.replies), wechat.refused) == (3, [])


def test_a_message_that_cannot_be_read_holds_up_no_other(wechat, ring):
    wechat.event("ada", "msg_send_fail")
    wechat.write("bo", "/help")
    ring()
    assert list(wechat.shown) == ["bo"]


def test_staff_are_held_to_five_messages_and_two_days(shop, wechat, ring):
    def answer(times):
        for _ in range(times):
            inbox.reply(shop.host, shop.owner, shop.room_id("Ada"), "One more thing")
        shop.pass_time(60)

    wechat.write("ada", "Hello")
    ring()
    answer(4)
    wechat.write("ada", "Yes?")
    ring(48 * 3600)
    answer(1)
    used_up, closed = errors(shop)
    assert ("5 messages" in used_up, "48 hours" in closed) == (True, True)
    assert (len(wechat.shown["ada"]), wechat.refused) == (5, [])


def test_a_chat_that_somebody_has_in_wecom_is_not_tried_again(shop, wechat, ring):
    wechat.with_staff.add("ada")
    wechat.write("ada", "/help")
    ring(600)
    assert (errors(shop), wechat.refused) == (["Somebody in WeCom has this chat, or has ended it."], [95018])


def test_a_link_pairs_by_itself_and_a_late_failure_is_not_called_delivered(shop, wechat, ring):
    link = pairing_links.issue(shop.host, shop.owner, NewPairingLink(channel_id=shop.channel.id))
    query = dict(parse_qsl(urlsplit(link.direct_url).query))
    wechat.event("me", "enter_session", scene=query["enc_scene"], scene_param=query["scene_param"], welcome_code="w")
    ring()
    assert "48 hours" in wechat.shown["me"][0]
    wechat.write("me", "Hello")
    ring()

    note = notify(shop.host, shop.host.db, Note(shop.owner, "reminder", "Tea", urgent=True))
    shop.pass_time(3)
    assert (wechat.shown["me"][-1], notifications.outcome(shop.host.db, note)) == ("Tea", "pending")
    wechat.event("me", "msg_send_fail", fail_msgid=wechat.sent_ids[-1], fail_type=10)
    ring()
    assert (notifications.outcome(shop.host.db, note), wechat.refused) == ("failed", [])


def test_a_failure_reported_after_it_counted_as_delivered_is_corrected(shop, wechat, ring, monkeypatch):
    monkeypatch.setattr(dispatch, "deliver_now", lambda host, sent, _: notifications.outcome(host.db, sent))
    mother = shop.still.person(display_name="Lan", household_id=shop.owner.household_id)
    wechat.write("lan", pairing.issue(shop.host.db, user_id=mother.id).code)
    ring()
    shop.still.say(shop.owner, "Tell Lan the parcel has come")
    shop.pass_time(600)
    assert "was delivered" in shop.alerts()[-1]
    wechat.event("lan", "msg_send_fail", fail_msgid=wechat.sent_ids[-1], fail_type=10)
    ring()
    (message,) = notifications.listing(shop.host.db, mother.id, None, 9)
    assert (message.outcome, message.deliveries[0].error) == ("failed", "WeChat did not deliver it (reason 10).")
    assert sum("not delivered after all" in each for each in shop.alerts()) == 1
    wechat.write("lan", "Hello")
    ring()
    assert sum("the parcel has come" in each for each in wechat.shown["lan"]) == 2


def test_on_aws_the_voice_function_hears_and_answers_aloud(shop, wechat, ring, model):
    passed, ports = [], shop.still.ports
    voice_function = replace(shop.host, speech=Engines())

    class Invoke:
        def start(self, function, payload):
            if function != "voice":
                return ports.start(function, payload)
            passed.append(payload)
            return job_runner.run_now(voice_function, payload["job_id"])

    shop.host = shop.still.host = replace(shop.host, speech=None, invoke=Invoke())
    wechat.write("ada", voice={"media_id": "Are you open"})
    ring()
    assert model.prompt.endswith("Are you open")
    assert (wechat.shown["ada"][0], wechat.shown["ada"][-1]) == ("Mm-hm.", {"media_id": "uploaded"})
    assert len(passed) == 2
    assert not shop.host.db.value("SELECT count(audio) FROM channel_outbox")
    wechat.write("ada", "And tomorrow?")
    ring()
    assert (len(wechat.uploads), wechat.refused) == (1, [])


def test_with_no_voice_function_it_says_at_once_that_it_could_not_hear(shop, wechat, ring, model):
    ports = shop.still.ports

    class Invoke:
        def start(self, function, payload):
            if function == "voice":
                raise LookupError("not deployed")
            ports.start(function, payload)

    shop.host = shop.still.host = replace(shop.host, speech=None, invoke=Invoke())
    wechat.write("ada", voice={"media_id": "Are you open"})
    ring(5)
    assert ("could not see or hear" in model.prompt, wechat.shown["ada"][0]) == (True, "Mm-hm.")


def test_a_voice_message_is_as_long_as_its_speech():
    note = audio.opus(Engines().piper())
    assert note.startswith(b"OggS")
    assert audio._decoded(note, 60, 16_000).seconds == pytest.approx(1, abs=0.1)
