"""Personal WeChat, through Tencent's bot protocol (iLink). A bot belongs to the one person who scanned its code."""

import base64
import hashlib
import secrets
import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import timedelta
from typing import Any
from urllib.parse import urlencode, urlsplit

from banyan import __version__
from banyan.features.channels.allowance import Allowance
from banyan.features.channels.channel import Channel
from banyan.features.channels.models import SignInState
from banyan.features.channels.platforms import ciphers
from banyan.features.channels.platforms.base import (
    API_URL,
    ChannelDownError,
    Item,
    RefusedError,
    SignIn,
    TimedOutError,
    call,
    download,
    request,
)
from banyan.features.channels.platforms.dialled import Dialled, Fields, Link
from banyan.features.channels.platforms.updates import PICTURE, VOICE, Arrival, Line, Media, Place, Quote, Update
from banyan.features.channels.room import Room
from banyan.kernel.host import Host
from banyan.kernel.text import Phrase

_API, _CDN = "https://ilinkai.weixin.qq.com", "https://novac2c.cdn.weixin.qq.com/c2c"
# The release of Tencent's own client whose protocol this speaks. The header has a byte for each part.
_PROTOCOL, _PROTOCOL_NUMBER = "2.4.9", 0x020409
_POLL_S, _SIGN_IN_WAIT_S, _UNTIL_SIGNED_IN_S = 40, 15, 3
_FROM_PERSON, _FROM_BOT, _FINISHED = 1, 2, 2
_TEXT, _PICTURE, _VOICE, _FILE = 1, 2, 3, 4
_FILE_UPLOAD = 3
_NOT_TEXT = {_PICTURE: PICTURE, _VOICE: VOICE, _FILE: "[file]", 5: "[video]"}
_BEYOND_ALLOWANCE, _STALE_TOKEN = -2, -14
_STATES: dict[str, SignInState] = {
    "scaned": "scanned",
    "scaned_but_redirect": "scanned",
    "need_verifycode": "needs_code",
}
_SIGN_IN_REFUSED = {
    "verify_code_blocked": Phrase("数字输错的次数太多，请过一会儿再试。", "Too many wrong numbers. Try again later."),
    "binded_redirect": Phrase(
        "这个微信已经连着一个机器人。请先在微信里解除，再试一次。",
        "This WeChat account already has a bot. Remove that in WeChat, and try again.",
    ),
}
_SIGNED_OUT = Phrase(
    "微信登录已失效。请重新生成关联链接并扫码。", "WeChat has signed it out. Make a new pairing link, and scan it."
)
_NOT_NOW = Phrase(
    "微信暂时不接受发给对方的消息，要等对方先说话。", "WeChat takes no more messages for them until they write again."
)
_REFUSED = Phrase("微信拒绝了请求（{code}）。", "WeChat refused it ({code}).")
_NOT_WECHAT = Phrase("这个地址的回应不像微信。", "The address does not answer as WeChat does.")


class _LongPoll(Link):
    rest = timedelta(hours=1)

    def wait(self, cursor: str) -> tuple[str, Sequence[Fields]]:
        if "bot_token" not in self.credentials:
            time.sleep(_UNTIL_SIGNED_IN_S)
            return cursor, []
        try:
            answer = _api(self.allowed, self.credentials, "getupdates", {"get_updates_buf": cursor}, _POLL_S)
        except TimedOutError:
            return cursor, []
        if not answer.keys() & {"ret", "msgs", "get_updates_buf"}:
            raise RefusedError(_NOT_WECHAT)
        return answer.get("get_updates_buf") or cursor, answer.get("msgs") or []


class WeChat(Dialled):
    def dial(self, credentials: Mapping[str, str], allowed: Collection[str]) -> Link:
        return _LongPoll(credentials, allowed)

    def read_own(self, frame: Fields) -> Iterator[Update]:
        if frame.get("message_type") != _FROM_PERSON or frame.get("group_id"):
            return
        items = frame.get("item_list") or []
        line = Line(
            id=frame["message_id"],
            account=frame["from_user_id"],
            text=" ".join(map(_words, items)),
            quote=next((_quote(item["ref_msg"]) for item in items if item.get("ref_msg")), None),
            sent_at=frame["create_time_ms"] / 1000 if frame.get("create_time_ms") else None,
            window_token=frame.get("context_token") or "",
            spoken=any(item["type"] == _VOICE for item in items),
            media=next((_picture(item["image_item"]) for item in items if item["type"] == _PICTURE), None),
        )
        yield Arrival(place=Place(key=line.account, type="private"), lines=[line])

    def fetch(self, host: Host, channel: Channel, reference: str) -> bytes:
        key, _, url = reference.partition(" ")
        content = download(host, url)
        return content if key == "plain" else ciphers.decrypted(bytes.fromhex(key), None, content)

    def send(self, host: Host, channel: Channel, room: Room, item: Item) -> bool | str:
        if "bot_token" not in (credentials := channel.credentials(host)):
            raise RefusedError(_SIGNED_OUT)
        # Without the token, WeChat has been seen to take a message and drop it.
        if not room.sealed_window_token:
            raise RefusedError(_NOT_NOW)
        if item.kind == "voice":
            content = {"type": _FILE, "file_item": _uploaded(host, credentials, room.address, item.audio)}
        else:
            content = {"type": _TEXT, "text_item": {"text": item.text}}
        message = {
            "to_user_id": room.address,
            "client_id": item.id,
            "message_type": _FROM_BOT,
            "message_state": _FINISHED,
            "item_list": [content],
            "context_token": host.keys.unseal(room.sealed_window_token),
        }
        return str(_api(host, credentials, "sendmessage", {"msg": message}).get("message_id") or "") or True

    def sign_in(self, host: Host, channel: Channel, attempt: Mapping[str, str], verify_code: str) -> SignIn:
        typed = {name: value for name, value in channel.credentials(host).items() if name in self.labels}
        if not attempt:
            issued = _api(host, typed, "get_bot_qrcode?bot_type=3", {"local_token_list": []})
            if not str(issued.get("qrcode_img_content")).startswith("https://"):
                raise RefusedError(_NOT_WECHAT)
            return SignIn("waiting", {"qrcode": issued["qrcode"], "url": issued["qrcode_img_content"]})
        query = urlencode({"qrcode": attempt["qrcode"]} | ({"verify_code": verify_code} if verify_code else {}))
        try:
            answer = _api(host, typed | dict(attempt), f"get_qrcode_status?{query}", None, _SIGN_IN_WAIT_S)
        except TimedOutError:
            return SignIn("waiting", attempt)
        if (status := str(answer.get("status"))) in _SIGN_IN_REFUSED:
            raise RefusedError(_SIGN_IN_REFUSED[status])
        if status == "expired":
            return self.sign_in(host, channel, {}, "")
        if status == "confirmed":
            given = {"bot_token": answer["bot_token"], "base_url": answer.get("baseurl") or _base(typed)}
            return SignIn("done", typed | given, answer["ilink_bot_id"], answer["ilink_user_id"])
        if elsewhere := answer.get("redirect_host"):
            attempt = {**attempt, "base_url": f"{urlsplit(_base(typed)).scheme}://{elsewhere}"}
        return SignIn(_STATES.get(status, "waiting"), attempt)


def _base(credentials: Mapping[str, str]) -> str:
    return (credentials.get("base_url") or credentials.get("api_url") or _API).rstrip("/")


def _api(
    host: Host | Collection[str], credentials: Mapping[str, str], path: str, body: Fields | None, timeout_s: float = 15
) -> dict[str, Any]:
    headers = {
        "content-type": "application/json",
        "AuthorizationType": "ilink_bot_token",
        "X-WECHAT-UIN": base64.b64encode(str(secrets.randbits(32)).encode()).decode(),
        "iLink-App-Id": "bot",
        "iLink-App-ClientVersion": str(_PROTOCOL_NUMBER),
    }
    if token := credentials.get("bot_token"):
        headers["Authorization"] = f"Bearer {token}"
    about_us = {"base_info": {"channel_version": _PROTOCOL, "bot_agent": f"Banyan/{__version__}"}}
    url, method = f"{_base(credentials)}/ilink/bot/{path}", "POST" if body else "GET"
    answer = call(host, url, body and {**body, **about_us}, method=method, headers=headers, timeout_s=timeout_s)
    if _STALE_TOKEN in (codes := (answer.get("ret"), answer.get("errcode"))):
        raise ChannelDownError(_SIGNED_OUT)
    if code := codes[0] or codes[1]:
        raise RefusedError(_NOT_NOW if code == _BEYOND_ALLOWANCE else _REFUSED.filled(code=str(code)[:20]))
    return answer


def _uploaded(host: Host, credentials: Mapping[str, str], to: str, speech: bytes) -> Fields:
    """As a file, which plays at a tap. WeChat takes a voice message from a bot, and never shows it."""
    key, name = secrets.token_bytes(16), secrets.token_hex(16)
    sealed = ciphers.encrypted(key, speech)
    sizes = {"rawsize": len(speech), "rawfilemd5": hashlib.md5(speech).hexdigest(), "filesize": len(sealed)}
    asked = {"filekey": name, "media_type": _FILE_UPLOAD, "to_user_id": to, "no_need_thumb": True, "aeskey": key.hex()}
    place = _api(host, credentials, "getuploadurl", asked | sizes)
    if not (url := place.get("upload_full_url")):
        if not place.get("upload_param"):
            raise RefusedError(_NOT_WECHAT)
        url = f"{_CDN}/upload?{urlencode({'encrypted_query_param': place['upload_param'], 'filekey': name})}"
    stored = request(host, url, sealed, headers={"content-type": "application/octet-stream"})
    if not (reference := stored.headers.get("x-encrypted-param")):
        raise RefusedError(_NOT_WECHAT)
    aes_key = base64.b64encode(key.hex().encode()).decode()
    media = {"encrypt_query_param": reference, "aes_key": aes_key, "encrypt_type": 1}
    return {"media": media, "file_name": "voice.mp3", "len": str(len(speech))}


def _words(item: Fields) -> str:
    """A voice message is in WeChat's own codec, and comes with WeChat's transcript."""
    said = (item.get("text_item") or item.get("voice_item") or {}).get("text")
    return str(said or _NOT_TEXT.get(item.get("type", 0), ""))


def _quote(quoted: Fields) -> Quote:
    """Newer phones give only its id."""
    text = _words(quoted.get("message_item") or {}) or quoted.get("title")
    return Quote(text=text) if text else Quote(id=quoted.get("svr_id") or "")


def _picture(picture: Fields) -> Media:
    """The reference is its key in hex, and its address. WeChat gives a key as hex, or as base64 of bytes or of hex."""
    media = picture["media"]
    url = (
        media.get("full_url") or f"{_CDN}/download?{urlencode({'encrypted_query_param': media['encrypt_query_param']})}"
    )
    key = picture.get("aeskey", "").encode() or base64.b64decode(media.get("aes_key") or "")
    key = key if len(key) == 16 else bytes.fromhex(key.decode())
    return Media(kind="picture", reference=f"{key.hex() or 'plain'} {url}")


PLATFORM = WeChat(
    title=Phrase("微信（个人）", "WeChat (personal)"),
    how_to=Phrase(
        "它只和扫码的那一个人说话，每位家人需要各加一个。微信不显示机器人发的语音条，所以语音回复是一个点开播放的音频文件。",
        "It talks only with the one person who scans its code, so add one for each of you. WeChat shows no voice "
        "message from a bot, so a spoken answer is an audio file to tap.",
    ),
    needs_address=False,
    signs_in=True,
    length=4000,
    allowance=Allowance(hours=24, messages=10),
    most_bubbles=1,
    voice="mp3",
    room_types=("private",),
    optional_credentials=API_URL,
)
