"""QQ, through a OneBot 11 implementation that connects to us (a reverse, universal WebSocket)."""

import html
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from banyan.features.channels.channel import Channel
from banyan.features.channels.platforms.base import Item, NotSentError, Platform, RefusedError, speech_url
from banyan.features.channels.platforms.updates import (
    FORWARDED,
    PICTURE,
    VOICE,
    Arrival,
    FriendAdded,
    Line,
    Media,
    OwnAccount,
    Place,
    Presence,
    Quote,
    Receipt,
    Update,
)
from banyan.features.channels.room import Room
from banyan.kernel.host import Host
from banyan.kernel.text import Phrase, storable

_WHO_AM_I, _STATUS, _HISTORY = "who am i", "status", "history "
_CQ_CODE = re.compile(r"\[CQ:(\w+)((?:,[^\]]*)?)\]")
_NOT_TEXT = {
    "image": PICTURE,
    "record": VOICE,
    "video": "[video]",
    "face": "[emoji]",
    "file": "[file]",
    "mface": "[sticker]",
    "forward": FORWARDED,
    "json": "[card]",
    "location": "[location]",
}
# Few enough that the answer fits one frame.
_HISTORY_LINES = 12
_SIGNED_IN = {"bot_offline": False, "bot_online": True}
_REFUSED = Phrase("QQ 拒绝了这条消息（{said}）。", "QQ refused it ({said}).")


class OneBot(Platform):
    def greeting(self, host: Host, channel: Channel) -> Sequence[Mapping[str, object]]:
        return [{"action": "get_login_info", "echo": _WHO_AM_I}, {"action": "get_status", "echo": _STATUS}]

    def can_speak(self, host: Host) -> bool:
        """The client fetches the speech, which does not fit in a frame."""
        return bool(host.settings.public_url)

    def read_frame(self, frame: Mapping[str, Any]) -> Iterator[Update]:
        if frame.get("post_type") == "message":
            yield Arrival(place=_place(frame), lines=[_line(frame)])
        elif frame.get("post_type") == "notice":
            yield from _notice(frame)
        elif frame.get("meta_event_type") == "heartbeat":
            yield from _presence(frame.get("status") or {}, is_routine=True)
        elif "echo" in frame:
            yield from _answer(str(frame["echo"]), frame)

    def send(self, host: Host, channel: Channel, room: Room, item: Item) -> bool:
        # Always segments, never a string, in which a model's text could be a CQ code.
        segments = [_segment("reply", id=item.quoted.id)] if item.quoted and item.quoted.id else []
        segments.append(_content(host, item))
        action, target = ("send_group_msg", "group_id") if room.is_group else ("send_private_msg", "user_id")
        self.push(
            host,
            channel,
            {"action": action, "params": {target: int(room.address), "message": segments}, "echo": item.id},
        )
        return False

    def ask_for_history(self, host: Host, channel: Channel, room: Room) -> None:
        """Not part of the standard, but the common implementations have it."""
        params = {"group_id": int(room.address), "count": _HISTORY_LINES}
        with suppress(NotSentError):
            self.push(
                host, channel, {"action": "get_group_msg_history", "params": params, "echo": _HISTORY + room.address}
            )


def _segment(kind: str, **data: str) -> dict[str, object]:
    return {"type": kind, "data": data}


def _content(host: Host, item: Item) -> dict[str, object]:
    if item.kind == "voice":
        return _segment("record", file=speech_url(host, item.id))
    return _sticker(host, item.text) if item.kind == "sticker" else _segment("text", text=item.text)


def _sticker(host: Host, blob_key: str) -> dict[str, object]:
    """By address, since a picture does not fit in a frame."""
    url = host.blobs.download_url(blob_key, "sticker", "application/octet-stream")
    if not url.startswith("http"):
        raise RefusedError(
            Phrase(
                "发送表情需要设置 BANYAN_PUBLIC_URL，QQ 客户端才能取到图片。",
                "Sending a sticker needs BANYAN_PUBLIC_URL, so that the QQ client can fetch it.",
            )
        )
    return _segment("image", file=url)


def _place(event: Mapping[str, Any]) -> Place:
    # A temporary chat that began in a group names that group too, and is still private.
    if event.get("group_id") and event.get("message_type") != "private":
        return Place(key=str(int(event["group_id"])), type="group", title=event.get("group_name") or "")
    return Place(
        key=str(int(event["user_id"])), type="private", title=(event.get("sender") or {}).get("nickname") or ""
    )


def _segments(message: str | list[Mapping[str, Any]]) -> Iterator[tuple[str, Mapping[str, Any]]]:
    if not isinstance(message, str):
        yield from ((segment["type"], segment.get("data") or {}) for segment in message)
        return
    # Text, then a code's type and its fields, then text again.
    pieces = _CQ_CODE.split(message)
    for at in range(0, len(pieces), 3):
        yield "text", {"text": html.unescape(pieces[at])}
        if at + 1 < len(pieces):
            pairs = (pair.partition("=") for pair in pieces[at + 2].split(",")[1:])
            yield pieces[at + 1], {name: html.unescape(value) for name, _, value in pairs}


def _written(kind: str, data: Mapping[str, Any], own_id: str) -> str:
    if kind == "at":
        return "" if str(data.get("qq")) == own_id else f"@{data.get('qq')}"
    return str(data.get("text", "")) if kind == "text" else _NOT_TEXT.get(kind, "")


def _presence(status: Mapping[str, Any], is_routine: bool = False) -> Iterator[Presence]:
    """`online` is null where the client cannot tell."""
    if isinstance(status.get("online"), bool):
        yield Presence(status["online"], is_routine)


def _line(event: Mapping[str, Any]) -> Line:
    segments, sender, own_id = list(_segments(event["message"])), event.get("sender") or {}, str(event.get("self_id"))
    called = {str(data.get("qq")): data.get("name") or "" for kind, data in segments if kind == "at"}
    text = "".join(_written(kind, data, own_id) for kind, data in segments)
    quotes = [Quote(id=data["id"]) for kind, data in segments if kind == "reply" and data.get("id")]
    # An older client gives only a path on its own computer.
    media = [
        Media(kind="voice" if kind == "record" else "picture", reference=data["url"])
        for kind, data in segments
        if kind in ("image", "record") and str(data.get("url")).startswith("http")
    ]
    return Line(
        media=media[0] if media else None,
        id=event["message_id"],
        account=event["user_id"],
        name=sender.get("card") or sender.get("nickname") or "",
        text=text.strip() or ("[calls you]" if own_id in called else ""),
        mentions=list(called),
        mention_names=called,
        quote=quotes[0] if quotes else None,
        sent_at=event.get("time") or None,
        addressed=own_id in called,
        own=str(event["user_id"]) == own_id,
    )


def _notice(event: Mapping[str, Any]) -> Iterator[Update]:
    own_id, kind = event.get("self_id"), event.get("notice_type")
    # NapCat has this as the notice's type, and Lagrange as its subtype.
    change = event.get("sub_type") if kind == "notify" else kind
    if change in _SIGNED_IN:
        yield Presence(_SIGNED_IN[str(change)])
    elif kind == "friend_add":
        yield FriendAdded(id=event.get("time") or "", place=_place(event))
    elif kind == "group_increase" and event.get("user_id") == own_id:
        yield Arrival(place=_place(event), lines=[])
    elif event.get("sub_type") == "poke" and event.get("target_id") == own_id != event.get("user_id"):
        yield Arrival(place=_place(event), lines=[Line(account=event["user_id"], text="[pokes you]", poke=True)])


def _answer(echo: str, frame: Mapping[str, Any]) -> Iterator[Update]:
    data, failed = frame.get("data") or {}, frame.get("status") == "failed"
    if echo == _WHO_AM_I and not failed:
        yield OwnAccount(str(data["user_id"]), str(data.get("nickname") or ""))
    elif echo == _STATUS:
        yield from _presence(data)
    elif echo.startswith(_HISTORY):
        lines = [_line(event) for event in data.get("messages", [])[-_HISTORY_LINES:]]
        yield Arrival(place=_place({"group_id": echo.removeprefix(_HISTORY)}), lines=lines, form="history")
    elif failed:
        said = storable(f"{frame.get('retcode')} {frame.get('wording') or ''}").strip()[:200]
        yield Receipt(echo, _REFUSED.filled(said=said))
    elif frame.get("status") != "async":
        yield Receipt(echo, None, storable(str(data.get("message_id", "")))[:200] or None)


PLATFORM = OneBot(
    title=Phrase("QQ（OneBot 11）", "QQ (OneBot 11)"),
    how_to=Phrase(
        "在 OneBot 客户端里，把它填为反向 WebSocket 地址。表情和语音回复需要设置 BANYAN_PUBLIC_URL。",
        "Enter this as the reverse WebSocket address in your OneBot client. Stickers and spoken answers need "
        "BANYAN_PUBLIC_URL.",
    ),
    length=4500,
    quotes=True,
    stickers=True,
    voice="mp3",
    holds_socket=True,
)
