"""Pictures, voice messages and stickers, against Telegram's side."""

from dataclasses import replace

import pytest

from banyan.features.channels import inbound, service
from banyan.features.channels.models import NewChannel
from banyan.features.channels.platforms import telegram
from banyan.features.stickers import library
from banyan.features.stickers.models import StickerLabel
from banyan.kernel.feature import Catalog, Feature, Sense
from tests.support.pictures import picture

PHOTO = [{"file_id": "small", "width": 90}, {"file_id": "large", "width": 1280}]


@pytest.fixture
def tell(shop, platform):
    """`tell(message, ...)` has a visitor write on Telegram, and returns the calls that follow."""
    updates = []

    def api(path, _, __, body):
        if path.startswith("/file/bot1:t/"):
            return (404, {}) if path.endswith("gone") else (200, f"content of {path.rpartition('/')[2]}".encode())
        if path.endswith("getUpdates"):
            return 200, {"ok": True, "result": updates}
        found = {"file_path": f"files/{body['file_id']}"} if path.endswith("getFile") else {}
        return 200, {"ok": True, "result": {"id": 1, "username": "fern_bot", **found}}

    peer = platform(api, shop.host)
    new = NewChannel(kind="telegram", name="T", bot_name="Fern", credentials={"bot_token": "1:t", "api_url": peer.url})
    channel = service.create(shop.host, shop.owner, new, "")
    senses = tuple(Sense(kind, lambda _, __, content: content.decode()) for kind in ("picture", "voice"))
    catalog = Catalog([*shop.host.catalog.features, Feature("senses", senses=senses)], shop.host.catalog.character)
    shop.still.host = replace(shop.host, build_catalog=lambda: catalog)

    def send(*messages, chat="private"):
        for message in messages:
            sender = {"message_id": len(updates), "from": {"id": 2}, "chat": {"id": 2, "type": chat}}
            updates.append({"update_id": len(updates), "message": sender | message})
        before = len(peer.calls)
        # Every update comes again each time, as it would after a crash.
        inbound.receive(shop.host, channel, telegram.updates(shop.host, channel, 0)[1])
        shop.wait()
        return peer.calls[before + 1 :]

    return send


def test_a_picture_and_a_voice_message_reach_the_turn_once_as_words(tell, model):
    tell({"photo": PHOTO, "caption": "Is it ripe"}, {"voice": {"file_id": "speech"}})
    assert "[picture, which shows: content of large] Is it ripe\n  content of speech" in model.prompt

    tell({"voice": {"file_id": "gone"}})
    assert "could not see or hear" in model.prompt
    assert tell({"photo": PHOTO}, chat="group") == []
    assert len(model.replies) == 2


def test_a_sticker_follows_the_reply(tell, shop):
    library.add(shop.host, shop.owner.household_id, picture(), StickerLabel(emotion="joy", caption="Hooray"))
    calls = tell({"text": "I'm so happy, I passed my exam!"})
    assert [call["path"].rpartition("/")[2] for call in calls] == ["sendMessage", "sendMessage", "sendPhoto"]
    assert b"WEBP" in calls[-1]["raw"]
