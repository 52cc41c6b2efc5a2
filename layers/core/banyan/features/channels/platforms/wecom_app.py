"""An official WeCom application: encrypted callbacks in, the message API out. It has private chats only."""

from collections.abc import Mapping
from typing import Literal

from banyan.features.channels.channel import Channel
from banyan.features.channels.platforms.base import API_URL, Item, RefusedError
from banyan.features.channels.platforms.updates import PICTURE, VOICE, Arrival, FriendAdded, Line, Media, Place
from banyan.features.channels.platforms.wecom_api import CREDENTIALS, PROOF, WeComApi, api, content_of
from banyan.features.channels.room import Room
from banyan.kernel.host import Host
from banyan.kernel.text import Phrase

_NOT_TEXT = {
    "image": PICTURE,
    "voice": VOICE,
    "video": "[video]",
    "location": "[location]",
    "link": "[link]",
}
_DETAILS = {"location": ("Label", "Location_X", "Location_Y"), "link": ("Title", "Url")}
_MEDIA: dict[str, Literal["picture", "voice"]] = {"image": "picture", "voice": "voice"}


class WeComApp(WeComApi):
    def introduce(self, host: Host, channel: Channel, url: str) -> None:
        if not channel.credentials(host)["agent_id"].isdecimal():
            raise RefusedError(Phrase("AgentId 应是一个数字。", "The AgentId is a number."))
        super().introduce(host, channel, url)

    def read_message(self, message: Mapping[str, str]) -> Arrival | FriendAdded | None:
        place = Place(key=message["FromUserName"], type="internal_private")
        if message["MsgType"] == "event":
            return FriendAdded(id=message["CreateTime"], place=place) if message.get("Event") == "subscribe" else None
        text = message.get("Content") or _NOT_TEXT.get(message["MsgType"], "")
        if details := [message[name] for name in _DETAILS.get(message["MsgType"], ()) if message.get(name)]:
            text = f"[{message['MsgType']}: {'; '.join(details)}]"
        kind = _MEDIA.get(message["MsgType"])
        media = Media(kind=kind, reference=message["MediaId"]) if kind else None
        return Arrival(place=place, lines=[Line(id=message["MsgId"], account=place.key, text=text, media=media)])

    def send(self, host: Host, channel: Channel, room: Room, item: Item) -> bool:
        to = {"touser": room.address, "agentid": int(channel.credentials(host)["agent_id"])}
        answer = api(host, channel, "message/send", to | content_of(host, channel, item))
        if answer.get("invaliduser"):
            raise RefusedError(Phrase("对方不在这个应用的可见范围内。", "This member may not use the application."))
        return True


# Text is cut at 2,048 bytes, and a member may be sent 30 messages a minute.
PLATFORM = WeComApp(
    title=Phrase("企业微信应用", "WeCom application"),
    how_to=Phrase(
        "在应用设置里，把它填为接收消息的 URL。",
        "Enter this as the URL that receives messages, in the application's settings.",
    ),
    length=2048,
    gap_s=2,
    checks_our_address=True,
    room_types=("internal_private",),
    voice="amr",
    credentials={**CREDENTIALS, "agent_id": Phrase("AgentId", "AgentId")},
    optional_credentials=API_URL,
    proof=PROOF,
)
