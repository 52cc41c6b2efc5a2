"""WeCom's smart robot, over a socket that we open, so it needs neither a public nor a trusted address."""

import base64
import hashlib
import socket
import time
from collections import defaultdict, deque
from collections.abc import Collection, Generator, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from typing import Any

import orjson
from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection, connect

from banyan.features.channels.channel import Channel
from banyan.features.channels.platforms import ciphers
from banyan.features.channels.platforms.base import (
    API_URL,
    ChannelDownError,
    Item,
    NotSentError,
    RefusedError,
    UnsureError,
    download,
    json_object,
)
from banyan.features.channels.platforms.dialled import NOT_CONNECTED, Dialled, Fields, Link
from banyan.features.channels.platforms.updates import (
    PICTURE,
    VOICE,
    Arrival,
    Line,
    Media,
    Place,
    Quote,
    Receipt,
    Update,
)
from banyan.features.channels.room import Room
from banyan.kernel import clock, outbound
from banyan.kernel.allowed_hosts import allowed_hosts
from banyan.kernel.host import Host
from banyan.kernel.ids import new_id
from banyan.kernel.text import Phrase, storable

_ADDRESS = "wss://openws.work.weixin.qq.com"
_PING_EVERY_S, _ANSWER_WITHIN_S, _LISTEN_S = 30, 10, 5
# An answer to a line is refused after about six minutes. From then on it goes as a message of its own.
_ANSWERABLE_S = 300
# Of speech, in base64: what fits one of a bridge's frames.
_PART = 24_000
_NOT_TEXT = {"image": PICTURE, "voice": VOICE}
_BAD_SECRET = Phrase(
    "企业微信不接受这个 Bot ID 或 Secret（{code}）。", "WeCom refused the Bot ID or the secret ({code})."
)
_DISPLACED = Phrase(
    "另一个程序连上了这个机器人。请停掉它，十分钟内会重新连接。",
    "Another program has connected as this robot. Stop it, and this connects again within ten minutes.",
)
_BROKEN = Phrase("和企业微信的连接断了。", "The connection to WeCom is down.")
_REFUSED = Phrase("企业微信拒绝了这条消息（{code}）。", "WeCom refused the message ({code}).")

Exchange = Generator[Fields, Fields, None]
"""Yields the commands that send one item, and is sent the body of the answer to each."""


class _Socket(Link):
    def __init__(self, credentials: Mapping[str, str], allowed: Collection[str]) -> None:
        super().__init__(credentials, allowed)
        self._socket: ClientConnection | None = None
        self._open = ExitStack()
        self._heard_at = self._pinged_at = 0.0
        # An answer goes under the id of the line that it answers, and its receipt comes under that too.
        self._items: dict[str, deque[tuple[str, Exchange]]] = defaultdict(deque)
        self._parts: dict[str, dict[int, str]] = defaultdict(dict)

    def subscribe(self) -> ClientConnection:
        try:
            opened = self._open.enter_context(self._connect())
            login = {name: self.credentials[name] for name in ("bot_id", "secret")}
            opened.send(orjson.dumps(_command("aibot_subscribe", f"aibot_subscribe_{new_id()}", login)), text=True)
            code = json_object(opened.recv(_ANSWER_WITHIN_S, decode=False)).get("errcode")
        except (OSError, WebSocketException):
            self.close()
            raise NotSentError(_BROKEN) from None
        if code != 0:
            self.close()
            raise ChannelDownError(_BAD_SECRET.filled(code=storable(str(code)[:20])))
        self._socket, self._heard_at, self._pinged_at = opened, time.monotonic(), time.monotonic()
        return opened

    def wait(self, cursor: str) -> tuple[str, Sequence[Fields]]:
        if not (opened := self._socket):
            self.subscribe()
            return cursor, []
        try:
            self._keep_alive(opened)
            frame = json_object(opened.recv(_LISTEN_S, decode=False))
        except TimeoutError:
            return cursor, []
        except (OSError, WebSocketException):
            self.close()
            raise NotSentError(_BROKEN) from None
        self._heard_at = time.monotonic()
        if frame.get("body", {}).get("event", {}).get("eventtype") == "disconnected_event":
            # Connecting again at once would only have the two throw each other out.
            self.close()
            raise ChannelDownError(_DISPLACED)
        return cursor, [frame] if "cmd" in frame else self._receipts(frame)

    def send(self, frame: Fields) -> None:
        if not self._socket:
            raise NotSentError(NOT_CONNECTED)
        item_id = frame["item_id"]
        if "command" in frame:
            exchange = _only(frame["command"])
        else:
            (parts := self._parts[item_id])[frame["part"]] = frame["speech"]
            if len(parts) < frame["parts"]:
                return
            del self._parts[item_id]
            exchange = _speak(frame["chat"], "".join(part for _, part in sorted(parts.items())))
        self._ask(item_id, exchange, next(exchange))

    def _ask(self, item_id: str, exchange: Exchange, command: Fields) -> None:
        if not (opened := self._socket):
            raise NotSentError(NOT_CONNECTED)
        self._items[command["headers"]["req_id"]].append((item_id, exchange))
        try:
            opened.send(orjson.dumps(command), text=True)
        except (OSError, WebSocketException):
            raise UnsureError(_BROKEN) from None

    def close(self) -> None:
        self._socket = None
        self._items.clear()
        self._parts.clear()
        self._open.close()

    def _connect(self) -> ClientConnection:
        """WeCom does not answer the protocol's own pings. Any other address is checked, as all that users give are."""
        if not (given := self.credentials.get("api_url")):
            return connect(_ADDRESS, ping_interval=None)
        try:
            target = outbound.check(given.replace("ws", "http", 1) if given.startswith("ws") else given, self.allowed)
        except outbound.OutboundError as error:
            raise RefusedError(error.phrase) from None
        checked = socket.create_connection((target.likeliest_address, target.port), _ANSWER_WITHIN_S)
        checked.settimeout(None)
        return connect(target.url.replace("http", "ws", 1), sock=checked, ping_interval=None)

    def _keep_alive(self, opened: ClientConnection) -> None:
        now = time.monotonic()
        if now - self._heard_at > 3 * _PING_EVERY_S:
            raise ConnectionError
        if now - self._pinged_at > _PING_EVERY_S - _LISTEN_S:
            self._pinged_at = now
            opened.send(orjson.dumps({"cmd": "ping", "headers": {"req_id": f"ping_{new_id()}"}}), text=True)

    def _receipts(self, frame: Fields) -> list[Fields]:
        if not (waiting := self._items.get(request_id := frame.get("headers", {}).get("req_id"))):
            return []
        item_id, exchange = waiting.popleft()
        if not waiting:
            del self._items[request_id]
        if not frame.get("errcode"):
            with suppress(StopIteration):
                self._ask(item_id, exchange, exchange.send(frame.get("body") or {}))
                return []
        return [{"item_id": item_id, "errcode": frame.get("errcode")}]


class WeComBot(Dialled):
    def dial(self, credentials: Mapping[str, str], allowed: Collection[str]) -> Link:
        return _Socket(credentials, allowed)

    def introduce(self, host: Host, channel: Channel, url: str) -> None:
        """Only for a new channel: a second connection would throw out the one that it has."""
        if channel.address_version == 1:
            link = _Socket(channel.credentials(host), allowed_hosts(host.db))
            link.subscribe()
            link.close()

    def read_own(self, frame: Fields) -> Iterator[Update]:
        if "item_id" in frame:
            yield Receipt(
                frame["item_id"], _REFUSED.filled(code=str(code)[:20]) if (code := frame["errcode"]) else None
            )
        elif frame["cmd"] == "aibot_msg_callback":
            yield _arrival(frame["body"], frame["headers"]["req_id"])

    def fetch(self, host: Host, channel: Channel, reference: str) -> bytes:
        key, _, url = reference.partition(" ")
        return ciphers.decrypted(bytes.fromhex(key), bytes.fromhex(key)[:16], download(host, url))

    def send(self, host: Host, channel: Channel, room: Room, item: Item) -> bool:
        if item.kind == "voice":
            speech = base64.b64encode(item.audio).decode()
            parts = [speech[start : start + _PART] for start in range(0, len(speech), _PART)]
            about = {"item_id": item.id, "chat": room.address, "parts": len(parts)}
            for number, part in enumerate(parts):
                self.push(host, channel, about | {"part": number, "speech": part})
            return False
        token = host.keys.unseal(item.origin.sealed_token) if item.origin and item.origin.sealed_token else "0 "
        asked_at, _, request_id = token.partition(" ")
        if clock.now().timestamp() - int(asked_at) < _ANSWERABLE_S:
            whole = {"id": item.id, "finish": True, "content": item.text}
            command = _command("aibot_respond_msg", request_id, {"msgtype": "stream", "stream": whole})
        else:
            message = {"chatid": room.address, "msgtype": "markdown", "markdown": {"content": item.text}}
            command = _command("aibot_send_msg", f"aibot_send_msg_{item.id}", message)
        self.push(host, channel, {"item_id": item.id, "command": command})
        return False


def _command(name: str, request_id: str, body: Fields) -> dict[str, object]:
    return {"cmd": name, "headers": {"req_id": request_id}, "body": body}


def _only(command: Fields) -> Exchange:
    yield command


def _speak(chat: str, in_base64: str) -> Exchange:
    """A minute of AMR is under 100 KB, and a chunk may be 512."""

    def step(name: str, **body: object) -> Fields:
        return _command(name, f"{name}_{new_id()}", body)

    speech = base64.b64decode(in_base64)
    about = {"total_size": len(speech), "total_chunks": 1, "md5": hashlib.md5(speech).hexdigest()}
    begun = yield step("aibot_upload_media_init", type="voice", filename="voice.amr", **about)
    yield step("aibot_upload_media_chunk", upload_id=begun.get("upload_id"), chunk_index=0, base64_data=in_base64)
    stored = yield step("aibot_upload_media_finish", upload_id=begun.get("upload_id"))
    yield step("aibot_send_msg", chatid=chat, msgtype="voice", voice={"media_id": stored.get("media_id")})


def _arrival(message: Fields, request_id: str) -> Arrival:
    account, pictures = message["from"]["userid"], [part["image"] for part in _parts(message) if "image" in part]
    line = Line(
        id=message["msgid"],
        account=account,
        text=_words(message),
        quote=Quote(text=_words(message["quote"])) if message.get("quote") else None,
        sent_at=message.get("create_time") or None,
        # In a group it is given only what calls it.
        addressed=True,
        spoken=message["msgtype"] == "voice",
        reply_token=f"{int(clock.now().timestamp())} {request_id}",
        media=_picture(pictures[0]) if pictures else None,
    )
    if message["chattype"] == "group":
        return Arrival(place=Place(key=message["chatid"], type="internal_group"), lines=[line])
    return Arrival(place=Place(key=account, type="internal_private"), lines=[line])


def _parts(message: Fields) -> list[Any]:
    return list(message["mixed"]["msg_item"]) if message["msgtype"] == "mixed" else [message]


def _words(message: Fields) -> str:
    """A voice message comes as WeCom's transcript."""
    kinds = ((part["msgtype"], part.get(part["msgtype"]) or {}) for part in _parts(message))
    return " ".join(fields.get("content") or _NOT_TEXT.get(kind, f"[{kind}]") for kind, fields in kinds)


def _picture(picture: Fields) -> Media:
    key = base64.b64decode(picture["aeskey"] + "==")
    return Media(kind="picture", reference=f"{key.hex()} {picture['url']}")


# A chat may be sent 30 messages a minute and 1,000 an hour.
PLATFORM = WeComBot(
    title=Phrase("企业微信智能机器人", "WeCom smart robot"),
    how_to=Phrase(
        "在机器人的 API 模式里选“长连接”。企业成员可以私聊它，或者在群里 @ 它。",
        "Choose the long connection in the robot's API mode. Company members can write to it, or @ it in a group.",
    ),
    needs_address=False,
    length=20_480,
    gap_s=3.6,
    group_gap_s=3.6,
    most_bubbles=1,
    voice="amr",
    room_types=("internal_group", "internal_private"),
    credentials={"bot_id": Phrase("Bot ID", "Bot ID"), "secret": Phrase("Secret", "Secret")},
    optional_credentials=API_URL,
)
