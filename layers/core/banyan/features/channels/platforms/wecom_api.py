"""What a WeCom application and WeChat Customer Service share: encrypted callbacks, the API and its media."""

import base64
import hashlib
import hmac
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import urlencode

from defusedxml.ElementTree import fromstring

from banyan.features.channels.channel import Channel
from banyan.features.channels.platforms import access_tokens, ciphers
from banyan.features.channels.platforms.base import (
    Callback,
    CallbackAnswer,
    ChannelDownError,
    Item,
    NotSentError,
    Platform,
    RefusedError,
    call,
    check_signature,
    download,
    form,
    json_object,
)
from banyan.features.channels.platforms.updates import Arrival, FriendAdded, OwnAccount, Waiting
from banyan.kernel.host import Host
from banyan.kernel.text import Phrase

CREDENTIALS = {
    "corp_id": Phrase("企业 ID", "Company id"),
    "secret": Phrase("Secret", "Secret"),
    "token": Phrase("Token", "Token"),
    "aes_key": Phrase("EncodingAESKey", "EncodingAESKey"),
}
PROOF = ("corp_id", "token", "aes_key")

_BUSY, _STALE_TOKEN, _TOO_OFTEN, _UNTRUSTED_ADDRESS = -1, (40001, 40014, 42001), (45009, 45033), 60020
_NOT_TRUSTED = Phrase(
    "企业微信不接受来自这台服务器的调用。请在应用的“企业可信 IP”里加上 {address}。",
    "WeCom takes no calls from this server. Add {address} to the application's trusted IP addresses.",
)
_BAD_SECRET = Phrase(
    "企业微信不接受这个企业 ID 或 Secret（{code}）。", "WeCom refused the company id or the secret ({code})."
)
_NOT_WECOM = Phrase("这个地址的回应不像企业微信。", "The address does not answer as WeCom does.")
_OUR_ADDRESS = Phrase("它的公网地址", "its public address")
REFUSED = Phrase("企业微信拒绝了请求（{code}）。", "WeCom refused it ({code}).")
_REASONS = {
    95001: Phrase("微信客服只允许在对方每条消息后回 5 条。", "WeChat takes 5 messages after each of the customer's."),
    95002: Phrase("对方最近 48 小时没有发过消息。", "The customer has not written in the last 48 hours."),
    95018: Phrase(
        "这个会话正由企业微信里的接待人员处理，或已结束。", "Somebody in WeCom has this chat, or has ended it."
    ),
}


class WeComApi(Platform):
    def read_message(self, message: Mapping[str, str]) -> Arrival | FriendAdded | Waiting | None:
        raise NotImplementedError

    def introduce(self, host: Host, channel: Channel, url: str) -> OwnAccount | None:
        """Only the token is asked for. All else needs a trusted address, which WeCom lets one enter only later."""
        if not re.fullmatch(r"[A-Za-z0-9+/]{43}", channel.credentials(host)["aes_key"]):
            raise RefusedError(
                Phrase("EncodingAESKey 应是 43 位字母和数字。", "The EncodingAESKey is 43 letters and digits.")
            )
        access_tokens.get(channel, partial(_new_token, host, channel))
        return None

    def read_callback(self, proof: Mapping[str, str], callback: Callback) -> CallbackAnswer:
        """An empty answer ends WeCom's retries, and one that was already on its way is known by its id."""
        if callback.method == "GET":
            return CallbackAnswer(_opened(proof, callback.query, callback.query["echostr"]), content_type="text/plain")
        plain = _opened(proof, callback.query, fromstring(callback.body).findtext("Encrypt") or "")
        message = {node.tag: node.text or "" for node in fromstring(plain)}
        return CallbackAnswer(b"", self.read_message(message), "text/plain")

    def fetch(self, host: Host, channel: Channel, reference: str) -> bytes:
        """Once more if the token was stale, or WeCom busy."""
        with suppress(NotSentError):
            return _download(host, channel, reference)
        return _download(host, channel, reference)


def api(host: Host, channel: Channel, path: str, body: object) -> dict[str, Any]:
    return _checked(channel, call(host, _url(host, channel, path), body))


def content_of(host: Host, channel: Channel, item: Item) -> dict[str, object]:
    if item.kind != "voice":
        return {"msgtype": "text", "text": {"content": item.text}}
    body, headers = form({"media": ("voice.amr", item.audio)})
    uploaded = _checked(channel, call(host, _url(host, channel, "media/upload", type="voice"), body, headers=headers))
    return {"msgtype": "voice", "voice": {"media_id": uploaded["media_id"]}}


def _opened(proof: Mapping[str, str], query: Mapping[str, str], encrypted: str) -> bytes:
    """Sixteen random bytes, the message's length, the message, then the company's id."""
    signed = "".join(sorted((proof["token"], query.get("timestamp", ""), query.get("nonce", ""), encrypted)))
    digest = hashlib.sha1(signed.encode()).hexdigest()
    check_signature(
        hmac.compare_digest(digest.encode(), query.get("msg_signature", "").encode()), query.get("timestamp", "")
    )
    key = base64.b64decode(proof["aes_key"] + "=")
    plain = ciphers.decrypted(key, key[:16], base64.b64decode(encrypted))
    length, rest = int.from_bytes(plain[16:20]), plain[20:]
    check_signature(rest[length:] == proof["corp_id"].encode())
    return rest[:length]


def _base(credentials: Mapping[str, str]) -> str:
    return credentials.get("api_url", "https://qyapi.weixin.qq.com").rstrip("/") + "/cgi-bin"


def _url(host: Host, channel: Channel, path: str, **query: str) -> str:
    token = access_tokens.get(channel, partial(_new_token, host, channel))
    return f"{_base(channel.credentials(host))}/{path}?{urlencode({'access_token': token, **query})}"


def _new_token(host: Host, channel: Channel) -> tuple[str, float]:
    credentials = channel.credentials(host)
    query = urlencode({"corpid": credentials["corp_id"], "corpsecret": credentials["secret"]})
    answer = call(host, f"{_base(credentials)}/gettoken?{query}", method="GET")
    if (code := answer.get("errcode")) in (_BUSY, *_TOO_OFTEN, _UNTRUSTED_ADDRESS):
        _checked(channel, answer)
    if not answer.get("access_token"):
        raise ChannelDownError(_BAD_SECRET.filled(code=code) if isinstance(code, int) else _NOT_WECOM)
    return answer["access_token"], answer.get("expires_in", 7200)


def _checked(channel: Channel, answer: dict[str, Any]) -> dict[str, Any]:
    """WeCom answers 200 to everything, with a code in the body."""
    if not isinstance(code := answer.get("errcode"), int):
        raise RefusedError(_NOT_WECOM)
    if code in _STALE_TOKEN:
        raise access_tokens.expired(channel)
    if code == _BUSY:
        raise NotSentError(Phrase("企业微信正忙。", "WeCom is busy."))
    if code in _TOO_OFTEN:
        raise NotSentError(Phrase("企业微信正在限制发送频率。", "WeCom is limiting messages."), retry_s=60)
    if code == _UNTRUSTED_ADDRESS:
        seen = re.search(r"from ip: ?([0-9a-fA-F.:]{7,45})", str(answer.get("errmsg")))
        raise ChannelDownError(_NOT_TRUSTED.filled(address=seen[1] if seen else _OUR_ADDRESS))
    if code:
        raise RefusedError(_REASONS.get(code) or REFUSED.filled(code=code))
    return answer


def _download(host: Host, channel: Channel, media_id: str) -> bytes:
    content = download(host, _url(host, channel, "media/get", media_id=media_id))
    if refusal := json_object(content):
        _checked(channel, refusal)
    return content
