"""Discord shows "thinking" from an interaction's deferral until its first message, or an edit of the original."""

import json
import time

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from banyan.features.channels import service
from banyan.features.channels.models import ChannelChange

KEY = Ed25519PrivateKey.generate()
CREDENTIALS = {"application_id": "77", "public_key": KEY.public_key().public_bytes_raw().hex(), "bot_token": "t"}


def chat(shop, token, text):
    """Returns each text that was sent for it, by what the path adds to the token."""
    command, user = {"name": "chat", "options": [{"value": text}]}, {"id": "2", "username": "ada"}
    fields = {"type": 2, "id": token, "token": token, "channel_id": "5", "context": 1, "user": user, "data": command}
    body, at = json.dumps(fields).encode(), str(int(time.time()))
    shop.call_back(body, {"x-signature-timestamp": at, "x-signature-ed25519": KEY.sign(at.encode() + body).hex()})
    shop.pass_time(30)
    calls = [call for call in reversed(shop.peer.calls) if f"/{token}" in call["path"]]
    return {call["path"].partition(token)[2]: call["body"]["content"] for call in calls}


def change(shop, **options):
    service.change(shop.host, shop.owner, shop.channel, ChannelChange(name="Desk", bot_name="Fern", **options), "")


@pytest.mark.parametrize(
    ("arrange", "said"),
    [
        (lambda shop, _: shop.host.db.run("UPDATE customers SET blocked = true"), "no reply"),
        (lambda shop, _: change(shop, enabled=False), "no reply"),
        (lambda shop, _: change(shop, strategies={"private": "silent"}), "no reply"),
        (lambda _, model: model.script(text="[silent]"), "no reply"),
        (lambda shop, _: change(shop, approve_drafts=True), "staff"),
        (lambda shop, _: chat(shop, "between", "Let me talk to a human"), "staff"),
    ],
    ids=["blocked", "off", "silent room", "silent model", "draft", "with staff"],
)
def test_a_line_that_gets_no_reply_is_not_left_thinking(new_shop, model, arrange, said):
    shop = new_shop(kind="discord", credentials=CREDENTIALS)
    assert chat(shop, "first", "Hello") == {"": "Mm-hm."}
    arrange(shop, model)
    ((path, text),) = chat(shop, "second", "Hello again").items()
    assert (path, said in text) == ("/messages/@original", True)


@pytest.mark.parametrize(
    "refusal",
    [(401, {"code": 50027, "message": "Invalid Webhook Token"}), (404, {"code": 10015, "message": "Unknown Webhook"})],
    ids=["run out", "deferred too late"],
)
def test_a_reply_whose_token_is_refused_goes_to_the_channel(new_shop, refusal):
    def api(path, *_):
        return refusal if "/webhooks/" in path else (200, {})

    shop = new_shop(api, kind="discord", credentials=CREDENTIALS)
    chat(shop, "old", "Hello")
    assert shop.peer.bodies("/channels/5/messages")[0]["content"] == "Mm-hm."
