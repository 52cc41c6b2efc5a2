"""Telegram's Bot API: by webhook where Telegram can reach us, else by long polling."""

import hashlib
import hmac
import json
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from banyan.features.channels.channel import Channel
from banyan.features.channels.happenings import PICTURE, VOICE, Arrival, Line, Media, OwnAccount, Place
from banyan.features.channels.platforms.base import (
    Callback,
    CallbackAnswer,
    Item,
    Platform,
    RefusedError,
    call,
    check_signature,
    download,
)
from banyan.features.channels.rooms import Room
from banyan.kernel.host import Host

_POLL_S = 25
_NOT_TEXT = {
    "photo": PICTURE,
    "voice": VOICE,
    "video": "[video]",
    "sticker": "[sticker]",
    "document": "[file]",
}


def can_call_back(host: Host) -> bool:
    return (host.settings.public_url or "").startswith("https://")


def _webhook_secret(bot_token: str) -> str:
    return hashlib.sha256(f"webhook {bot_token}".encode()).hexdigest()


def _url(host: Host, channel: Channel, path: str, section: str = "") -> str:
    credentials = channel.credentials(host)
    base = credentials.get("api_url", "https://api.telegram.org").rstrip("/")
    return f"{base}{section}/bot{quote(credentials['bot_token'], safe=':')}/{quote(path)}"


def _api(host: Host, channel: Channel, method: str, body: object, **options: Any) -> Any:
    answer = call(host, _url(host, channel, method), body, **options)
    if not answer.get("ok"):
        raise RefusedError("The address does not answer as Telegram does.")
    return answer["result"]


def updates(host: Host, channel: Channel, offset: int) -> tuple[int, list[Arrival]]:
    """Waits for some. Returns them with the offset to ask from next."""
    asked = {"offset": offset, "timeout": _POLL_S, "allowed_updates": ["message"]}
    found = _api(host, channel, "getUpdates", asked, timeout_s=_POLL_S + 10)
    arrivals = [arrival for update in found if (arrival := _arrival(update))]
    return (found[-1]["update_id"] + 1 if found else offset), arrivals


def _arrival(update: Mapping[str, Any]) -> Arrival | None:
    if not (message := update.get("message")) or not (sender := message.get("from")):
        return None
    chat, name = message["chat"], " ".join(filter(None, (sender.get("first_name"), sender.get("last_name"))))
    shown = [label for kind, label in _NOT_TEXT.items() if kind in message]
    entities = message.get("entities") or message.get("caption_entities") or []
    line = Line(
        id=message["message_id"],
        account=sender["id"],
        name=name,
        text=" ".join([*shown, message.get("text") or message.get("caption") or ""]),
        mentions=[entity["user"]["id"] for entity in entities if entity["type"] == "text_mention"],
        replies_to=(message.get("reply_to_message") or {}).get("from", {}).get("id") or "",
        from_bot=sender.get("is_bot", False) and "sender_chat" not in message,
        media=_media(message),
    )
    is_private = chat["type"] == "private"
    return Arrival(
        place=Place(key=chat["id"], type="private" if is_private else "group", title=chat.get("title") or name),
        lines=[line],
    )


def _media(message: Mapping[str, Any]) -> Media | None:
    if sizes := message.get("photo"):
        return Media(kind="picture", reference=max(sizes, key=lambda size: size["width"])["file_id"])
    return Media(kind="voice", reference=message["voice"]["file_id"]) if "voice" in message else None


class Telegram(Platform):
    def introduce(self, host: Host, channel: Channel, url: str) -> OwnAccount:
        bot = _api(host, channel, "getMe", {})
        if can_call_back(host):
            secret = _webhook_secret(channel.credentials(host)["bot_token"])
            _api(host, channel, "setWebhook", {"url": url, "secret_token": secret, "allowed_updates": ["message"]})
        else:
            _api(host, channel, "deleteWebhook", {})
        return OwnAccount(str(bot["id"]), bot["username"])

    def read_callback(self, proof: Mapping[str, str], callback: Callback) -> CallbackAnswer:
        shown = callback.headers.get("x-telegram-bot-api-secret-token", "")
        check_signature(hmac.compare_digest(shown.encode(), _webhook_secret(proof["bot_token"]).encode()))
        return CallbackAnswer(happening=_arrival(json.loads(callback.body)))

    def fetch(self, host: Host, channel: Channel, reference: str) -> bytes:
        path = _api(host, channel, "getFile", {"file_id": reference}).get("file_path", "")
        return download(host, _url(host, channel, path, "/file"))

    def send(self, host: Host, channel: Channel, room: Room, item: Item) -> bool:
        chat = {"chat_id": room.address}
        if item.kind == "sticker":
            from urllib3 import encode_multipart_formdata

            body, content_type = encode_multipart_formdata(
                chat | {"photo": ("sticker", host.blobs.get(item.text) or b"")}
            )
            _api(host, channel, "sendPhoto", body, headers={"content-type": content_type})
        elif item.kind == "reaction" and item.origin:
            reaction = {"message_id": int(item.origin.id), "reaction": [{"type": "emoji", "emoji": item.text}]}
            _api(host, channel, "setMessageReaction", {**chat, **reaction})
        else:
            quoting = item.quoted and {"message_id": int(item.quoted.id), "allow_sending_without_reply": True}
            _api(
                host,
                channel,
                "sendMessage",
                {**chat, "text": item.text, **({"reply_parameters": quoting} if quoting else {})},
            )
        return True


# A bot may send 20 messages a minute to a group, and about one a second to a person.
PLATFORM = Telegram(
    length=4096,
    group_gap_s=3,
    quotes=True,
    reactions=("👍", "❤", "😁", "🎉", "🤔", "😢"),
    stickers=True,
    credentials=("bot_token",),
    optional_credentials=("api_url",),
    proof=("bot_token",),
)
