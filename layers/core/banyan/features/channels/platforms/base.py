import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from socket import gaierror
from typing import Any

import orjson

from banyan.features.channels.channel import Channel
from banyan.features.channels.happenings import Arrival, FriendAdded, Happening, Origin, OwnAccount, RoomType
from banyan.features.channels.rooms import Room
from banyan.kernel import outbound
from banyan.kernel.allowed_hosts import allowed_hosts
from banyan.kernel.errors import NotFoundError, UnauthorizedError
from banyan.kernel.host import Host
from banyan.kernel.ports import FRAME_LIMIT
from banyan.kernel.text import storable

_FRESH_S = 300
_MEDIA_BYTES = 10 * 1024 * 1024
_JSON = {"content-type": "application/json"}


class SendError(Exception):
    """Its text is shown to staff, so it names no credential."""


class NotSentError(SendError):
    """It certainly did not go out, so it may be tried again."""

    def __init__(self, message: str, retry_s: float = 15) -> None:
        super().__init__(message)
        self.retry_s = min(max(retry_s, 1), 600)


class RefusedError(SendError):
    """It did not go out, and would not the next time either."""


class UnsureError(SendError):
    """It may have gone out, so it is never sent again."""


@dataclass(frozen=True)
class Item:
    id: str
    kind: str
    """text, reaction or sticker; a sticker's `text` is its blob's key."""
    text: str
    origin: Origin | None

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
    happening: Arrival | FriendAdded | None = None
    content_type: str = "application/json"


@dataclass(frozen=True)
class Platform:
    """What a platform can do, and how. Only what is declared here is offered to the model."""

    length: int
    """Of one message, in UTF-8 bytes."""
    gap_s: float = 1
    group_gap_s: float = 1
    most_bubbles: int = 5
    quotes: bool = False
    reactions: tuple[str, ...] = ()
    stickers: bool = False
    merges_bursts: bool = True
    has_account_ids: bool = True
    room_types: tuple[RoomType, ...] = ("group", "private")
    credentials: tuple[str, ...] = ()
    optional_credentials: tuple[str, ...] = ()
    proof: tuple[str, ...] = ()
    """The credentials that check a callback."""
    who_am_i: Mapping[str, object] = field(default_factory=dict)
    """For a platform that holds a socket, the frame that asks for its own account."""

    @property
    def holds_socket(self) -> bool:
        return bool(self.who_am_i)

    def send(self, host: Host, channel: Channel, room: Room, item: Item) -> bool:
        """True if the platform has confirmed it, False if a receipt will. Raises a `SendError`."""
        raise RefusedError("This platform cannot send.")

    def read_frame(self, frame: Mapping[str, Any]) -> Iterable[Happening]:
        return ()

    def read_callback(self, proof: Mapping[str, str], callback: Callback) -> CallbackAnswer:
        raise NotFoundError("There is no channel at this address.")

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
            raise RefusedError("It is too large for one frame.")
        if not (channel.connection_id and host.push.send(channel.connection_id, encoded)):
            raise NotSentError("The device is offline.", retry_s=120)


def check_signature(is_right: bool, timestamp: str | None = None) -> None:
    if not is_right:
        raise UnauthorizedError("The signature is wrong.", "bad_signature")
    if timestamp is not None and not (timestamp.isdecimal() and abs(time.time() - int(timestamp)) <= _FRESH_S):
        raise UnauthorizedError("The timestamp is more than five minutes off.", "bad_signature")


def call(
    host: Host,
    url: str,
    body: object = None,
    *,
    method: str = "POST",
    headers: Mapping[str, str] = _JSON,
    timeout_s: float = 10,
) -> dict[str, Any]:
    """The answer's JSON object, if it has one. Sorts every failure by whether the message may have gone out."""
    content = body if body is None or isinstance(body, bytes) else orjson.dumps(body)
    try:
        answer = outbound.fetch(
            url,
            method=method,
            headers=headers,
            body=content,
            allowed_hosts=allowed_hosts(host.db),
            timeout=timeout_s,
            redirects=0,
        )
    except outbound.OutboundError as error:
        raise _sorted_failure(error) from None
    fields = _json_object(answer.body)
    if answer.ok:
        return fields
    why = storable(str(fields.get("description") or fields.get("message") or ""))
    said = f"The platform answered {answer.status}. {why}".strip()
    if answer.status == 429:
        wait = fields.get("retry_after") or (fields.get("parameters") or {}).get("retry_after")
        raise NotSentError(said, wait if isinstance(wait, int | float) else 15)
    raise (UnsureError if answer.status >= 500 else RefusedError)(said)


def download(host: Host, url: str) -> bytes:
    answer = outbound.fetch(url, allowed_hosts=allowed_hosts(host.db), max_bytes=_MEDIA_BYTES)
    if not answer.ok:
        raise RefusedError(f"The platform answered {answer.status}.")
    return answer.body


def _json_object(body: bytes) -> dict[str, Any]:
    try:
        fields = orjson.loads(body)
    except orjson.JSONDecodeError:
        return {}
    return fields if isinstance(fields, dict) else {}


def _sorted_failure(error: outbound.OutboundError) -> SendError:
    from urllib3.exceptions import ConnectTimeoutError

    if error.code in ("bad_url", "blocked_address"):
        return RefusedError(error.message)
    never_connected = isinstance(error.__cause__, gaierror | ConnectTimeoutError)
    return NotSentError(error.message) if never_connected else UnsureError(error.message)
