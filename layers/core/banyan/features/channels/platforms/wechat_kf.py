"""WeChat Customer Service: any WeChat user can write to it. A callback says only that there is something to pull."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import urlencode
from uuid import UUID

from banyan.features.channels.allowance import Allowance
from banyan.features.channels.channel import Channel
from banyan.features.channels.platforms.base import API_URL, MALFORMED, ChannelDownError, Item, SendError
from banyan.features.channels.platforms.updates import (
    FORWARDED,
    PICTURE,
    VOICE,
    Arrival,
    Line,
    Media,
    Place,
    Receipt,
    Update,
    Waiting,
)
from banyan.features.channels.platforms.wecom_api import CREDENTIALS, PROOF, WeComApi, api, content_of
from banyan.features.channels.room import Room
from banyan.features.channels.store import channels
from banyan.kernel import clock
from banyan.kernel.host import Host
from banyan.kernel.logs import log
from banyan.kernel.text import Phrase

Fields = Mapping[str, Any]

_FROM_CUSTOMER, _AMR = 3, 0
# As many as can be asked for their names at once.
_PAGE = 100
# With no cursor, WeChat gives the last three days, which somebody else has answered.
_FIRST_LOOK_BACK_S = 600
_PAIRING_SCENE = "banyan_pairing"
_NOT_TEXT = {"image": PICTURE, "voice": VOICE, "merged_msg": FORWARDED, "business_card": "[contact]"}
_DETAILS = {"location": ("name", "address"), "link": ("title", "url"), "miniprogram": ("title",)}
_FAILED = Phrase("微信没有送达（原因 {reason}）。", "WeChat did not deliver it (reason {reason}).")
_WHICH_ACCOUNT = Phrase(
    "请编辑渠道，填写一个由这个应用管理的客服账号名称。现有：{names}。",
    "Edit the channel, and name a customer service account that this application manages. There are: {names}.",
)


class WeChatCustomerService(WeComApi):
    def read_message(self, message: Mapping[str, str]) -> Waiting | None:
        if message.get("Event") != "kf_msg_or_event":
            return None
        return Waiting(token=message["Token"], account=message["OpenKfId"])

    def pull(self, host: Host, channel: Channel, waiting: Waiting) -> tuple[str, Sequence[Update], bool]:
        """Our cursor is the time from which messages count, and then WeChat's."""
        if waiting.account != _account(host, channel):
            return channel.cursor, [], False
        since, _, cursor = channel.cursor.partition(" ")
        since = since or str(int(clock.now().timestamp()) - _FIRST_LOOK_BACK_S)
        asked = {"cursor": cursor, "token": waiting.token, "open_kfid": waiting.account}
        page = api(host, channel, "kf/sync_msg", asked | {"limit": _PAGE, "voice_format": _AMR})
        messages = [message for message in page.get("msg_list") or [] if _read(message, int(since), {})]
        names = _names(host, channel, messages)
        updates = [update for message in messages for update in _read(message, int(since), names)]
        return f"{since} {page.get('next_cursor') or cursor}", updates, bool(page.get("has_more"))

    def pairing_url(self, host: Host, channel: Channel, code: str) -> str:
        way = api(host, channel, "kf/add_contact_way", {"open_kfid": _account(host, channel), "scene": _PAIRING_SCENE})
        return f"{way['url']}{'&' if '?' in way['url'] else '?'}{urlencode({'scene_param': code})}"

    def send(self, host: Host, channel: Channel, room: Room, item: Item) -> bool:
        message = {"msgid": UUID(item.id).hex, **content_of(host, channel, item)}
        if item.origin and item.origin.sealed_token:
            api(host, channel, "kf/send_msg_on_event", message | {"code": host.keys.unseal(item.origin.sealed_token)})
        else:
            api(host, channel, "kf/send_msg", message | {"touser": room.address, "open_kfid": _account(host, channel)})
        return True


def _account(host: Host, channel: Channel) -> str:
    """Its id is shown nowhere in WeCom's console, so it is found by name, or as the only one."""
    if channel.account_id:
        return channel.account_id
    listed = api(host, channel, "kf/account/list", {"offset": 0, "limit": _PAGE}).get("account_list") or []
    managed = [each for each in listed if each.get("manage_privilege", True)]
    wanted = [each for each in managed if channel.credentials(host).get("account") in (None, each["name"])]
    if len(wanted) != 1:
        raise ChannelDownError(_WHICH_ACCOUNT.filled(names=", ".join(each["name"] for each in managed) or "-"))
    channels.set_account(host.db, channel.id, wanted[0]["open_kfid"], wanted[0]["name"])
    return str(wanted[0]["open_kfid"])


def _names(host: Host, channel: Channel, messages: Sequence[Fields]) -> dict[str, str]:
    """A message is not held up for want of a name."""
    if accounts := sorted({account for message in messages if (account := _customer(message))}):
        with suppress(SendError):
            known = api(host, channel, "kf/customer/batchget", {"external_userid_list": accounts})
            return {each["external_userid"]: each.get("nickname") or "" for each in known.get("customer_list") or []}
    return {}


def _customer(message: Fields) -> str:
    return str(message.get("external_userid") or message.get("event", {}).get("external_userid") or "")


def _read(message: Fields, since: int, names: Mapping[str, str]) -> list[Update]:
    """One that cannot be read would otherwise hold the cursor, and with it every later message."""
    try:
        return list(_updates(message, names)) if message["send_time"] >= since else []
    except MALFORMED:
        log.warning("WeChat Customer Service gave a message that is not in its format")
        return []


def _updates(message: Fields, names: Mapping[str, str]) -> Iterator[Update]:
    event, account = message.get("event") or {}, _customer(message)
    said = {"id": message["msgid"], "account": account, "name": names.get(account), "sent_at": message["send_time"]}
    if event.get("event_type") == "msg_send_fail":
        yield Receipt(event["fail_msgid"], _FAILED.filled(reason=event.get("fail_type")))
        return
    if event.get("event_type") == "enter_session" and event.get("scene") == _PAIRING_SCENE:
        said |= {
            "text": f"/start {event.get('scene_param')}",
            "reply_token": event.get("welcome_code"),
            "is_event": True,
        }
    elif message.get("origin") == _FROM_CUSTOMER and not event:
        said |= _content(message["msgtype"], message.get(message["msgtype"]) or {})
    else:
        return
    yield Arrival(place=Place(key=account, type="private", title=names.get(account, "")), lines=[Line(**said)])


def _content(kind: str, fields: Fields) -> dict[str, object]:
    if kind == "text":
        return {"text": fields.get("content")}
    if kind in ("image", "voice"):
        media = Media(kind="voice" if kind == "voice" else "picture", reference=fields["media_id"])
        return {"text": _NOT_TEXT[kind], "media": media}
    details = "; ".join(str(fields[name]) for name in _DETAILS.get(kind, ()) if fields.get(name))
    return {"text": f"[{kind}: {details}]" if details else _NOT_TEXT.get(kind, f"[{kind}]")}


PLATFORM = WeChatCustomerService(
    title=Phrase("微信客服", "WeChat Customer Service"),
    how_to=Phrase(
        "在企业微信的自建应用里，把它填为接收消息的 URL；再到“微信客服”里允许这个应用调用接口，并让它管理客服账号。",
        "Enter this as the URL that receives messages in a self-built WeCom application. Then, under WeChat Customer "
        "Service, let that application call the API and manage the account.",
    ),
    length=2048,
    allowance=Allowance(hours=48, messages=5),
    fails_late_s=10,
    most_bubbles=1,
    voice="amr",
    checks_our_address=True,
    room_types=("private",),
    credentials=CREDENTIALS,
    optional_credentials={
        "account": Phrase("客服账号名称（有多个时填写）", "Account's name (if there are several)"),
        **API_URL,
    },
    proof=PROOF,
)
