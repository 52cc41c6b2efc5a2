import time
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any, Literal

import orjson

from banyan.features.channels.allowance import Allowance
from banyan.features.channels.channel import Channel
from banyan.features.channels.models import SignInState
from banyan.features.channels.platforms.updates import (
    Arrival,
    FriendAdded,
    Origin,
    OwnAccount,
    RoomType,
    Update,
    Waiting,
)
from banyan.features.channels.room import Room
from banyan.kernel import outbound
from banyan.kernel.allowed_hosts import allowed_hosts
from banyan.kernel.db import Db
from banyan.kernel.errors import BanyanError, NotFoundError, UnauthorizedError
from banyan.kernel.host import Host
from banyan.kernel.ports import FRAME_LIMIT
from banyan.kernel.text import Phrase, storable

_FRESH_S = 300
_MEDIA_BYTES = 10 * 1024 * 1024
_JSON = {"content-type": "application/json"}
_SERVICES = (
    "api.telegram.org",
    "discord.com",
    "qyapi.weixin.qq.com",
    "ilinkai.weixin.qq.com",
    "novac2c.cdn.weixin.qq.com",
    "open.feishu.cn",
    "open.larksuite.com",
)

MALFORMED = (AttributeError, LookupError, TypeError, ValueError, OverflowError, RecursionError, SyntaxError)
"""What reading a callback or a frame raises when that is not in the platform's format."""
CALLBACK_PATH = "/api/v1/channels/callback/"
SPEECH_PATH, SPEECH_TOKEN = "/api/v1/channels/speech/", "channel speech"
_SPEECH_FETCHED_WITHIN = timedelta(minutes=5)
API_URL = {"api_url": Phrase("API 地址（仅在使用反向代理时填写）", "API address (only for a mirror)")}
NO_CHANNEL = Phrase("这个地址上没有渠道。", "There is no channel at this address.")
_BAD_CREDENTIALS = Phrase("平台不接受这些凭据（{said}）。", "The platform does not accept the credentials ({said}).")
_TOO_OFTEN = Phrase("平台正在限制发送频率（{said}）。", "The platform is limiting messages ({said}).")
_BROKEN = Phrase("平台出错了（{said}）。", "The platform has an error of its own ({said}).")
_REFUSED = Phrase("平台拒绝了请求（{said}）。", "The platform refused it ({said}).")


class SendError(BanyanError):
    """Its text is shown to staff, so it names no credential."""

    status, code = 422, "platform_refused"

    def __init__(self, message: Phrase, answered: int | None = None) -> None:
        super().__init__(message)
        self.answered = answered
        self.fields: Mapping[str, Any] = {}
        """The answer's JSON object, if it had one."""


class NotSentError(SendError):
    """It certainly did not go out, so it may be tried again."""

    def __init__(self, message: Phrase, answered: int | None = None, retry_s: float = 15) -> None:
        super().__init__(message, answered)
        self.retry_s = min(max(retry_s, 1), 600)


class ChannelDownError(NotSentError):
    """Nothing can go out until an owner has mended something."""

    def __init__(self, message: Phrase, answered: int | None = None) -> None:
        super().__init__(message, answered, retry_s=120)


class RefusedError(SendError):
    """It did not go out, and would not the next time either."""


class UnsureError(SendError):
    """It may have gone out, so it is never sent again."""


class TimedOutError(UnsureError):
    """No answer came in time, which for a long poll means only that nothing happened."""


@dataclass(frozen=True)
class Item:
    id: str
    kind: str
    """text, reaction, sticker or voice; a sticker's `text` is its blob's key."""
    text: str
    origin: Origin | None
    audio: bytes = b""
    audio_ms: int = 0

    @property
    def quoted(self) -> Origin | None:
        return self.origin if self.origin and self.origin.quote else None


@dataclass(frozen=True)
class Callback:
    method: str
    query: Mapping[str, str]
    headers: Mapping[str, str]
    body: bytes


@dataclass(frozen=True)
class CallbackAnswer:
    body: bytes = b"{}"
    update: Arrival | FriendAdded | Waiting | None = None
    content_type: str = "application/json"


@dataclass(frozen=True)
class SignIn:
    """How signing in by a QR code stands."""

    state: SignInState
    attempt: Mapping[str, str]
    """Given back with the next call. Its `url` is what the QR code holds. Once done, the channel's new credentials."""
    bot_id: str = ""
    account: str = ""
    """Who scanned it."""


@dataclass(frozen=True)
class Platform:
    """What a platform can do, and how. Only what is declared here is offered to the model."""

    title: Phrase
    length: int
    """Of one message, in UTF-8 bytes."""
    how_to: Phrase | None = None
    """Shown on the channel's card: what the owner must do next."""
    needs_address: bool = True
    """The owner gives it the channel's address. False if we tell it ourselves, or only poll."""
    gap_s: float = 1
    """Between two messages to one person."""
    group_gap_s: float = 1
    at_typing_pace: bool = True
    allowance: Allowance | None = None
    """If it takes only so many messages, for so long, after a person's last."""
    fails_late_s: float = 0
    """For so long after taking a message, it may still report that it failed."""
    most_bubbles: int = 5
    voice: Literal["opus", "mp3", "amr"] | None = None
    """What it takes a spoken answer in, if it takes one."""
    quotes: bool = False
    reactions: tuple[str, ...] = ()
    stickers: bool = False
    merges_bursts: bool = True
    has_account_ids: bool = True
    """False if it gives only display names, which prove nothing."""
    room_types: tuple[RoomType, ...] = ("group", "private")
    credentials: Mapping[str, Phrase] = field(default_factory=dict)
    """What the form asks for, by name, with its label. `channel.credentials(host)` gives the answers."""
    optional_credentials: Mapping[str, Phrase] = field(default_factory=dict)
    proof: tuple[str, ...] = ()
    """The credentials that check a callback."""
    destinations: tuple[str, ...] = ("api_url", "reply_url")
    """The credentials that say where replies go. Changing one unlinks everybody else's paired chat."""
    holds_socket: bool = False
    """Its client connects to the channel's address, and speaks through `read_frame` and `push`."""
    checks_our_address: bool = False
    """It takes calls only from addresses that the owner has listed there."""
    is_anonymous: bool = False
    """Anybody can write under any number of accounts, so it pairs nobody and takes no commands."""
    signs_in: bool = False
    """One person connects it by scanning a QR code, and is the only one whom it talks with."""

    @property
    def labels(self) -> dict[str, Phrase]:
        return {**self.credentials, **self.optional_credentials}

    def has_socket(self, host: Host) -> bool:
        return self.holds_socket

    def can_speak(self, host: Host) -> bool:
        return bool(self.voice)

    def instructions(self, host: Host) -> list[Phrase]:
        return [self.how_to] if self.how_to else []

    def embed(self, host: Host, channel: Channel, base_url: str) -> str | None:
        """What the owner puts in their own pages."""
        return None

    def onlookers(self, db: Db, room: Room) -> list[str]:
        """The sockets that are shown a reply while it is being written."""
        return []

    def greeting(self, host: Host, channel: Channel) -> Sequence[Mapping[str, object]]:
        """The frames for a client that has just connected."""
        return ()

    def answer_placeholder(self, host: Host, channel: Channel, reply_token: str, text: str) -> None:
        """For a platform that shows "thinking" until a line is answered."""

    def send(self, host: Host, channel: Channel, room: Room, item: Item) -> bool | str:
        """If it is confirmed, the platform's id for it or True. False if a receipt will come. Raises a `SendError`."""
        raise RefusedError(Phrase("这个平台不能发送消息。", "This platform cannot send."))

    def read_frame(self, frame: Mapping[str, Any]) -> Iterable[Update]:
        return ()

    def read_callback(self, proof: Mapping[str, str], callback: Callback) -> CallbackAnswer:
        """Check an HTTP call to the channel's address, and say what it reports. It must not use the database."""
        raise NotFoundError(NO_CHANNEL)

    def needs_polling(self, host: Host) -> bool:
        """If so, `banyan serve` calls `poll` for as long as the channel is on."""
        return False

    def poll(self, host: Host, channel: Channel, cursor: str) -> tuple[str, Sequence[Update]]:
        """Wait for what came after `cursor`, which is empty at first. Returns the next cursor too."""
        raise NotImplementedError

    def stop_polling(self, channel_id: str) -> None:
        """Let go of whatever `poll` keeps open."""

    def pull(self, host: Host, channel: Channel, waiting: Waiting) -> tuple[str, Sequence[Update], bool]:
        """A page of what came after `channel.cursor`, between the next cursor and whether there is more."""
        raise NotImplementedError

    def pairing_url(self, host: Host, channel: Channel, code: str) -> str | None:
        """An address that opens a private chat with the bot, and brings the code along."""
        return None

    def sign_in(self, host: Host, channel: Channel, attempt: Mapping[str, str], verify_code: str) -> SignIn:
        """Begin, if `attempt` is empty, or else wait a while for its next step."""
        raise NotImplementedError

    def follow_address(self, host: Host, channel: Channel, url: str) -> bool:
        """At start and daily: tell the platform our address, if that has changed. True if it is now right."""
        return False

    def introduce(self, host: Host, channel: Channel, url: str) -> OwnAccount | None:
        """Try the credentials, and tell the platform our address if it can be told."""
        return None

    def fetch(self, host: Host, channel: Channel, reference: str) -> bytes:
        """A picture or a voice message. Raises a `SendError` or a `BanyanError`."""
        return download(host, reference)

    def ask_for_history(self, host: Host, channel: Channel, room: Room) -> None:
        """On first sight of a group."""

    def push(self, host: Host, channel: Channel, frame: Mapping[str, object]) -> None:
        if len(encoded := orjson.dumps(frame)) > FRAME_LIMIT:
            raise RefusedError(Phrase("内容太大，无法一次发出。", "It is too large for one frame."))
        if channel.problem or not (channel.connection_id and host.push.send(channel.connection_id, encoded)):
            raise NotSentError(channel.problem or Phrase("设备不在线。", "The device is offline."), retry_s=120)


def check_signature(is_right: bool, timestamp: str | None = None) -> None:
    if not is_right:
        raise UnauthorizedError(Phrase("签名不对。", "The signature is wrong."), "bad_signature")
    if timestamp is not None and not (timestamp.isdecimal() and abs(time.time() - int(timestamp)) <= _FRESH_S):
        raise UnauthorizedError(
            Phrase("时间戳相差超过五分钟。", "The timestamp is more than five minutes off."), "bad_signature"
        )


def call(
    host: Host | Collection[str],
    url: str,
    body: object = None,
    *,
    method: str = "POST",
    headers: Mapping[str, str] = _JSON,
    timeout_s: float = 10,
) -> dict[str, Any]:
    """The answer's JSON object, if it has one. A bridge, which has no host, gives the allowed private addresses."""
    return json_object(request(host, url, body, method=method, headers=headers, timeout_s=timeout_s).body)


def request(
    host: Host | Collection[str],
    url: str,
    body: object,
    *,
    method: str = "POST",
    headers: Mapping[str, str],
    timeout_s: float = 10,
) -> outbound.Fetched:
    """Sorts every failure by whether the message may have gone out."""
    content = body if body is None or isinstance(body, bytes) else orjson.dumps(body)
    try:
        answer = outbound.fetch(
            url,
            method=method,
            headers=headers,
            body=content,
            allowed_hosts=allowed_hosts(host.db) if isinstance(host, Host) else host,
            services=_SERVICES,
            timeout=timeout_s,
            redirects=0,
        )
    except outbound.OutboundError as error:
        raise _sorted_failure(error) from None
    return _accepted(answer)


def download(host: Host, url: str, headers: Mapping[str, str] | None = None) -> bytes:
    allowed = allowed_hosts(host.db)
    return _accepted(
        outbound.fetch(url, headers=headers, allowed_hosts=allowed, services=_SERVICES, max_bytes=_MEDIA_BYTES)
    ).body


def _accepted(answer: outbound.Fetched) -> outbound.Fetched:
    if answer.ok:
        return answer
    error = _refusal(answer.status, fields := json_object(answer.body))
    error.fields = fields
    raise error


def _refusal(status: int, fields: Mapping[str, Any]) -> SendError:
    said = storable(f"{status} {fields.get('description') or fields.get('message') or ''}").strip()[:200]
    if status == 429:
        wait = fields.get("retry_after") or (fields.get("parameters") or {}).get("retry_after")
        return NotSentError(_TOO_OFTEN.filled(said=said), status, wait if isinstance(wait, int | float) else 15)
    if status == 401:
        return ChannelDownError(_BAD_CREDENTIALS.filled(said=said), status)
    if status >= 500:
        return UnsureError(_BROKEN.filled(said=said), status)
    return RefusedError(_REFUSED.filled(said=said), status)


def speech_url(host: Host, item_id: str) -> str:
    """Where a client fetches a spoken answer, until it has sent it."""
    token = host.keys.sign(SPEECH_TOKEN, {"id": item_id}, _SPEECH_FETCHED_WITHIN)
    return f"{(host.settings.public_url or '').rstrip('/')}{SPEECH_PATH}{token}"


def form(fields: Mapping[str, str | tuple[str, bytes]]) -> tuple[bytes, dict[str, str]]:
    """The body and headers that upload a file, which is given as its name and content."""
    from urllib3 import encode_multipart_formdata

    body, content_type = encode_multipart_formdata(fields)
    return body, {"content-type": content_type}


def json_object(body: bytes) -> dict[str, Any]:
    try:
        fields = orjson.loads(body)
    except orjson.JSONDecodeError:
        return {}
    return fields if isinstance(fields, dict) else {}


def _sorted_failure(error: outbound.OutboundError) -> SendError:
    if error.may_have_arrived:
        return (TimedOutError if error.code == "timeout" else UnsureError)(error.phrase)
    return RefusedError(error.phrase) if error.code in ("bad_url", "blocked_address") else NotSentError(error.phrase)
