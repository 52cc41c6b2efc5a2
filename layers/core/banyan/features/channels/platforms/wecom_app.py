"""An official WeCom application: encrypted callbacks in, the message API out. It has private chats only."""

import base64
import hashlib
import hmac
import re
import time
from collections.abc import Mapping
from typing import Literal
from urllib.parse import urlencode

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from defusedxml.ElementTree import fromstring

from banyan.features.channels.channel import Channel
from banyan.features.channels.happenings import PICTURE, VOICE, Arrival, FriendAdded, Line, Media, Place
from banyan.features.channels.platforms.base import (
    Callback,
    CallbackAnswer,
    Item,
    NotSentError,
    Platform,
    RefusedError,
    UnsureError,
    call,
    check_signature,
    download,
)
from banyan.features.channels.rooms import Room
from banyan.kernel.host import Host

_STALE_TOKEN, _TOO_OFTEN = (40014, 42001), (45009, 45033)
_NOT_TEXT = {
    "image": PICTURE,
    "voice": VOICE,
    "video": "[video]",
    "location": "[location]",
    "link": "[link]",
}
_MEDIA: dict[str, Literal["picture", "voice"]] = {"image": "picture", "voice": "voice"}

# WeCom limits how often a token may be asked for.
_tokens: dict[str, tuple[str, float]] = {}


def _opened(proof: Mapping[str, str], query: Mapping[str, str], encrypted: str) -> bytes:
    """Sixteen random bytes, the message's length, the message, then the company's id."""
    signed = "".join(sorted((proof["token"], query.get("timestamp", ""), query.get("nonce", ""), encrypted)))
    digest = hashlib.sha1(signed.encode()).hexdigest()
    check_signature(
        hmac.compare_digest(digest.encode(), query.get("msg_signature", "").encode()), query.get("timestamp", "")
    )
    key = base64.b64decode(proof["aes_key"] + "=")
    decryptor = Cipher(algorithms.AES(key), modes.CBC(key[:16])).decryptor()
    padded = decryptor.update(base64.b64decode(encrypted)) + decryptor.finalize()
    end = 20 + int.from_bytes(padded[16:20])
    check_signature(padded[end : -padded[-1]] == proof["corp_id"].encode())
    return padded[20:end]


def _happening(message: Mapping[str, str]) -> Arrival | FriendAdded | None:
    place = Place(key=message["FromUserName"], type="internal_private")
    if message["MsgType"] == "event":
        return FriendAdded(id=message["CreateTime"], place=place) if message.get("Event") == "subscribe" else None
    text = message.get("Content") or _NOT_TEXT.get(message["MsgType"], "")
    kind = _MEDIA.get(message["MsgType"])
    media = Media(kind=kind, reference=message["MediaId"]) if kind else None
    return Arrival(place=place, lines=[Line(id=message["MsgId"], account=place.key, text=text, media=media)])


def _base(credentials: Mapping[str, str]) -> str:
    return credentials.get("api_url", "https://qyapi.weixin.qq.com").rstrip("/") + "/cgi-bin"


def _access_token(host: Host, channel: Channel) -> str:
    token, until = _tokens.get(channel.sealed_credentials, ("", 0))
    if until < time.time():
        credentials = channel.credentials(host)
        query = urlencode({"corpid": credentials["corp_id"], "corpsecret": credentials["secret"]})
        try:
            answer = call(host, f"{_base(credentials)}/gettoken?{query}", method="GET")
        except UnsureError as error:
            raise NotSentError(str(error)) from None
        if not (token := answer.get("access_token", "")):
            raise RefusedError(f"WeCom refused the company id or the secret ({answer.get('errcode')}).")
        _tokens[channel.sealed_credentials] = (token, time.time() + answer.get("expires_in", 7200) - 300)
    return token


class WeComApp(Platform):
    def introduce(self, host: Host, channel: Channel, url: str) -> None:
        credentials = channel.credentials(host)
        if not re.fullmatch(r"[A-Za-z0-9+/]{43}", credentials["aes_key"]):
            raise RefusedError("The EncodingAESKey is 43 letters and digits.")
        if not credentials["agent_id"].isdecimal():
            raise RefusedError("The AgentId is a number.")
        _access_token(host, channel)

    def read_callback(self, proof: Mapping[str, str], callback: Callback) -> CallbackAnswer:
        """An empty answer ends WeCom's retries, and one that was already on its way is known by its id."""
        if callback.method == "GET":
            return CallbackAnswer(_opened(proof, callback.query, callback.query["echostr"]), content_type="text/plain")
        plain = _opened(proof, callback.query, fromstring(callback.body).findtext("Encrypt") or "")
        return CallbackAnswer(b"", _happening({node.tag: node.text or "" for node in fromstring(plain)}), "text/plain")

    def fetch(self, host: Host, channel: Channel, reference: str) -> bytes:
        query = urlencode({"access_token": _access_token(host, channel), "media_id": reference})
        return download(host, f"{_base(channel.credentials(host))}/media/get?{query}")

    def send(self, host: Host, channel: Channel, room: Room, item: Item) -> bool:
        credentials = channel.credentials(host)
        message = {
            "touser": room.address,
            "msgtype": "text",
            "agentid": int(credentials["agent_id"]),
            "text": {"content": item.text},
        }
        answer = call(
            host,
            f"{_base(credentials)}/message/send?{urlencode({'access_token': _access_token(host, channel)})}",
            message,
        )
        code = answer.get("errcode")
        if code in _STALE_TOKEN:
            _tokens.pop(channel.sealed_credentials, None)
            raise NotSentError("The access token had expired.", retry_s=1)
        if code in _TOO_OFTEN:
            raise NotSentError("WeCom is limiting messages.", retry_s=60)
        if code != 0 or answer.get("invaliduser"):
            raise RefusedError(f"WeCom refused it ({code}).")
        return True


# Text is cut at 2,048 bytes, and a member may be sent 30 messages a minute.
PLATFORM = WeComApp(
    length=2048,
    gap_s=2,
    room_types=("internal_private",),
    credentials=("corp_id", "agent_id", "secret", "token", "aes_key"),
    optional_credentials=("api_url",),
    proof=("corp_id", "token", "aes_key"),
)
