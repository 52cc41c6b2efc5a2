"""Whatever a socket is sent, the answer is a clear refusal or the work, and never a failure of ours."""

import json
import re
from contextlib import suppress
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from banyan.features.channels import addresses, service
from banyan.features.channels.addresses import Address
from banyan.features.channels.inbound import callbacks, devices, polling
from banyan.features.channels.models import NewChannel
from banyan.features.channels.platforms import wechat_kf
from banyan.features.channels.platforms.base import Callback
from banyan.features.channels.platforms.registry import platform_of
from banyan.features.channels.platforms.updates import OwnAccount, Waiting
from banyan.features.conversation import frames
from banyan.features.customers.widget import frames as visitor_frames
from banyan.features.customers.widget.tickets import Visitor
from banyan.features.history import service as history
from banyan.kernel.errors import BanyanError
from banyan.kernel.ids import new_id
from tests.channels.test_feishu import CALLS_US, sealed
from tests.customers.test_site import SITE
from tests.faults.generating import ANY_TEXT, JSON, damaged, examples

LINE = {"message_id": 1, "user_id": 7, "self_id": 9, "sender": {"nickname": "Ann"}}
WINDOW = {
    "type": 101,
    "titleList": ["Ann"],
    "roomType": 2,
    "messageList": [
        {"sender": 0, "textType": 1, "nameList": ["Ann"], "itemMessageList": [{"feature": 2, "text": "Hi"}]}
    ],
}
DEVICE_FRAMES = {
    "onebot": [
        {"post_type": "message", "message_type": "group", "group_id": 5, "message": "[CQ:at,qq=9] hi", **LINE},
        {"post_type": "message", "message": [{"type": "text", "data": {"text": "hi"}}], **LINE},
        {"post_type": "notice", "notice_type": "friend_add", "time": 1, **LINE},
        {"post_type": "notice", "sub_type": "poke", "target_id": 9, **LINE},
        {"echo": "who am i", "data": {"user_id": 9, "nickname": "Fern"}},
        {"echo": "history 5", "data": {"messages": [{"message": "hi", **LINE}]}},
        {"echo": new_id(), "status": "failed", "retcode": 1, "wording": "no"},
    ],
    "wecom": [
        {"type": 11},
        {"socketType": 2, "messageId": "a", "list": [WINDOW]},
        {"socketType": 2, "messageId": "a", "list": [{"type": 503, "myInfo": {"name": "Fern"}}]},
        {"socketType": 3, "messageId": new_id(), "list": [{"errorCode": 1, "errorReason": "no", "failList": ["Ann"]}]},
    ],
}


WECHAT = {"message_type": 1, "message_id": 1, "from_user_id": "ann", "create_time_ms": 1e12, "context_token": "t"}
QUOTING = {"type": 1, "text_item": {"text": "hi"}, "ref_msg": {"svr_id": "1", "title": "earlier"}}
ROBOT = {"msgid": "1", "from": {"userid": "ann"}, "chattype": "group", "chatid": "5", "create_time": 1}
MIXED = {"msgtype": "mixed", "mixed": {"msg_item": [{"msgtype": "text", "text": {"content": "hi"}}]}}
DEVICE_FRAMES["wechat"] = [
    {"number": 1, "frame": WECHAT | {"item_list": [QUOTING]}},
    {"number": 1, "frame": WECHAT | {"item_list": [{"type": 3, "voice_item": {"text": "hi"}}]}},
    {"number": 1, "cursor": "c", "problem": {"zh": "断了", "en": "Down"}},
]
DEVICE_FRAMES["wecom_bot"] = [
    {"number": 1, "frame": {"cmd": "aibot_msg_callback", "headers": {"req_id": "r"}, "body": ROBOT | MIXED}},
    {"number": 1, "frame": {"item_id": new_id(), "errcode": 1}},
]
FEISHU_LINE = {"message_id": "1", "chat_id": "5", "chat_type": "group", "create_time": "1000", "parent_id": "0"}
FEISHU_EVENT = {
    "header": {"event_type": "im.message.receive_v1"},
    "event": {
        "sender": {"sender_id": {"open_id": "ann"}, "sender_type": "user"},
        "message": FEISHU_LINE | {"message_type": "text", "content": '{"text": "@_user_1 hi"}', "mentions": CALLS_US},
    },
}
CUSTOMER = {"msgid": "1", "external_userid": "ann", "send_time": 2**32, "origin": 3}
SERVICE_MESSAGES = [
    CUSTOMER | {"msgtype": "text", "text": {"content": "hi"}},
    CUSTOMER | {"msgtype": "location", "location": {"name": "Pier"}},
    CUSTOMER | {"event": {"event_type": "msg_send_fail", "fail_msgid": new_id(), "fail_type": 4}},
]


@pytest.fixture
def new_channel(site, monkeypatch):
    """No platform is asked who it is, and `site` lets nothing out."""

    def create(kind, **options):
        platform = platform_of(site.still.host, kind)
        monkeypatch.setattr(type(platform), "introduce", lambda *_: OwnAccount("9", "Fern"))
        credentials = dict.fromkeys(platform.credentials, "k" * 43)
        new = NewChannel(kind=kind, name="Desk", bot_name="Fern", credentials=credentials, **options)
        return service.create(site.still.host, site.still.person(password=None), new, "http://test")

    return create


def fresh(raw):
    """Otherwise every line but the first would be dropped as a repeat."""
    return re.sub(r'("(?:message_id|msgid|id)": )"?1"?(?=[,}])', rf'\1"{new_id()}"', raw)


def raw_frames(valid):
    near = damaged(valid).map(json.dumps)
    return st.one_of(near, near.map(str), near.map(str.strip), JSON.map(json.dumps), ANY_TEXT)


def test_every_frame_from_a_person_is_answered(still):
    holder = still.connect(person := still.person(password=None))
    session_id, some = history.create_session(still.host, still.host.db, person).id, new_id()
    story_id = history.create_session(still.host, still.host.db, person, mode="story").id
    message = {"type": "message", "id": some, "session_id": session_id, "content": "Hi"}
    valid = [message, message | {"area": "hall", "attachments": [some], "replaces": some}, {"type": "ping"}]
    valid += [message | {"session_id": story_id, "content": "", "cue": {"speaker_id": some}}]
    valid += [{"type": kind, "id": some, "message_id": some} for kind in ("regenerate", "continue")]
    valid += [{"type": kind, "turn_id": some} for kind in ("stop", "resume")]

    @examples(60)
    @given(raw_frames(valid))
    def check(raw):
        still.ports.events.clear()
        frames.handle(still.host, holder, person.id, raw.replace(some, new_id()))
        (answer,) = still.ports.events
        assert answer["type"] in ("accepted", "pong", "error")
        assert answer.get("code") != "internal"

    check()


@pytest.mark.parametrize("kind", DEVICE_FRAMES)
def test_no_frame_from_a_device_breaks_its_socket(still, new_channel, kind):
    channel = new_channel(kind)

    @examples(60)
    @given(raw_frames(DEVICE_FRAMES[kind]))
    def check(raw):
        devices.on_frame(still.host, Address(channel.id, kind, channel.address_version), "socket", fresh(raw))

    check()
    assert still.host.db.value("SELECT count(*) FROM rooms")


def test_every_frame_from_a_visitor_is_answered(still, new_channel):
    visitor = Visitor(new_channel("web", origins=[SITE]).id, "1", "ann", SITE, "127.0.0.1", "en")

    @examples(40)
    @given(raw_frames([{"type": "say", "id": "1", "text": "Hi"}, {"type": "hello"}, {"type": "ping"}]))
    def check(raw):
        visitor_frames.handle(still.host, visitor, "socket", fresh(raw))
        assert still.ports.events[-1]["type"] in ("accepted", "ready", "pong", "error")
        still.ports.events.clear()

    check()


def test_a_damaged_event_from_feishu_is_taken_or_refused(still, new_channel):
    token = addresses.url(still.host, new_channel("feishu"), "http://test").rpartition("/")[2]

    @examples(40)
    @given(damaged([FEISHU_EVENT]).map(json.dumps))
    def check(raw):
        body, headers = sealed(json.loads(fresh(raw)), "k" * 43)
        with suppress(BanyanError):
            callbacks.answer(still.host, token, Callback("POST", {}, headers, body))

    check()
    assert still.host.db.value("SELECT count(*) FROM rooms")


def test_a_damaged_message_does_not_hold_up_wechat_customer_service(still, new_channel, monkeypatch):
    channel, page = new_channel("wechat_kf"), {}
    monkeypatch.setattr(wechat_kf, "api", lambda *_: page)
    waiting = still.host.keys.seal(Waiting(token="t", account="9").model_dump_json())
    payload = {"channel_id": channel.id, "sealed": waiting}

    @examples(40)
    @given(damaged(SERVICE_MESSAGES).map(json.dumps))
    def check(raw):
        page.update(msg_list=[json.loads(fresh(raw))], next_cursor=new_id())
        polling.PULL.run(still.host, SimpleNamespace(payload=payload))
        assert still.host.db.value("SELECT cursor FROM channels").endswith(page["next_cursor"])

    check()
    assert still.host.db.value("SELECT count(*) FROM rooms")
