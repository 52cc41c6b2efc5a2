import re
from datetime import datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field, StringConstraints

from banyan.features.channels.platforms.updates import RoomType
from banyan.kernel.ids import Id
from banyan.kernel.text import Phrase

Strategy = Literal["all", "follow", "mention", "natural", "silent"]
OutboxState = Literal["draft", "queued", "unconfirmed", "sent", "failed", "expired"]
SignInState = Literal["waiting", "scanned", "needs_code", "done"]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]
Credentials = Annotated[
    dict[Name, Annotated[str, StringConstraints(strip_whitespace=True, max_length=500)]], Field(max_length=10)
]
Hour = Annotated[int, Field(ge=0, le=23)]
ReplyText = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=6000)]


_ORIGIN = re.compile(r"(?:(?P<scheme>https?)://)?(?P<host>[\w.-]+|\[[0-9a-f:]+\])(?::(?P<port>\d{1,5}))?(?:/\S*)?")


def _as_origin(address: str) -> str:
    """As a browser names it, from a site's address as people paste it."""
    if not (parts := _ORIGIN.fullmatch(address.strip().lower())):
        raise ValueError(Phrase("请填写网站地址，如 https://shop.example", "give a site, such as https://shop.example"))
    scheme, host = parts["scheme"] or "https", parts["host"].encode("idna").decode()
    has_own_port = parts["port"] not in (None, "443" if scheme == "https" else "80")
    return f"{scheme}://{host}:{parts['port']}" if has_own_port else f"{scheme}://{host}"


SiteOrigin = Annotated[str, StringConstraints(max_length=300), AfterValidator(_as_origin)]
ClockTime = Annotated[str, StringConstraints(pattern=r"^([01][0-9]|2[0-3]):[0-5][0-9]$")]


class StaffedHours(BaseModel):
    """In the owner's zone. An end that is not after the start is on the next day."""

    days: list[Annotated[int, Field(ge=0, le=6)]] = Field(min_length=1, max_length=7, description="Monday is 0")
    start: ClockTime
    end: ClockTime


class ChannelOptions(BaseModel):
    name: Name
    bot_name: Name
    aliases: list[Name] = Field(default=[], max_length=10)
    enabled: bool = Field(default=True, description="The master switch")
    persona_id: Id | None = None
    strategies: dict[RoomType, Strategy] = Field(default={}, description="By default `mention` in groups, else `all`")
    merge_window_s: float = Field(default=4, ge=0, le=30)
    sleeps_from: Hour = Field(default=0, description="It does not join in unasked from this hour until `sleeps_until`")
    sleeps_until: Hour = 7
    approve_drafts: bool = False
    staffed_hours: StaffedHours | None = Field(default=None, description="Null if somebody is always there")
    origins: list[SiteOrigin] = Field(default=[], max_length=20, description="For `web`: the sites that may show it")
    learns: bool = Field(default=True, description="Remember customers, and a group's scene and slang")
    staff: list[Id] = Field(default=[], max_length=50, description="Members who may answer, as owners may")
    clients: list[Id] = Field(default=[], max_length=50, description="Members who may read, and edit customer memory")


class ChannelChange(ChannelOptions):
    customer_set_id: Id | None = Field(default=None, description="By default a new channel gets a set of its own")
    credentials: Credentials | None = Field(default=None, description="Left out, the stored ones are kept")


class NewChannel(ChannelChange):
    kind: Name = Field(description="One of `GET /channels/platforms`")


class ChannelView(ChannelOptions):
    id: str
    kind: str
    customer_set_id: str
    online: bool | None = Field(description="Null for a platform that holds no connection")
    problem: str | None = Field(description="What keeps it from working, and what to do")
    outgoing_address: str | None = Field(description="Our IP address, if it is fixed and the platform must be told it")
    url: str | None = Field(description="What the device or platform is given. It is a secret: only owners see it")
    embed: str | None = Field(description="For `web`: the script tag for the shop's pages")
    may_answer: bool
    awaits_sign_in: bool = Field(description="It works once somebody has opened a pairing link and scanned its QR code")


class PlatformView(BaseModel):
    kind: str
    title: str
    how_to: str | None = Field(description="What to do once the channel has been added")
    limits: str | None = Field(description="What it cannot deliver, and what happens then")
    needs_address: bool = Field(description="The owner must give it the channel's address")
    checks_our_address: bool
    credentials: list[str]
    optional_credentials: list[str]
    labels: dict[str, str] = Field(description="What to call each credential")
    room_types: list[RoomType]
    quotes: bool
    reactions: bool
    stickers: bool
    length: int


class RoomView(BaseModel):
    id: str
    channel_id: str
    type: RoomType
    title: str
    strategy: Strategy | None
    needs_staff: bool
    paused: bool
    drafts: int
    preview: str = Field(description="How the customer's latest line begins")
    unread: int = Field(description="Their lines that no member of staff has seen")
    waiting_since: datetime | None
    last_reason: str = Field(description="Why the latest line was or was not answered")
    scene: str
    updated_at: datetime


class CustomerSet(BaseModel):
    id: str
    name: str


class CustomerChange(BaseModel):
    name: Name | None = None
    aliases: list[Name] | None = Field(default=None, max_length=20)
    profile: str | None = Field(default=None, max_length=1000)
    blocked: bool | None = None


class Customer(BaseModel):
    id: str
    set_id: str
    name: str
    aliases: list[str]
    profile: str
    blocked: bool


class PairingCode(BaseModel):
    code: str
    expires_at: datetime


class PairableChannel(BaseModel):
    id: str
    name: str
    platform: str
    limits: str | None = Field(description="What it cannot deliver, and what happens then")


class NewPairingLink(BaseModel):
    channel_id: Id
    user_id: Id | None = Field(default=None, description="Oneself, or for an owner a member who has no password")


class PairingLink(PairingCode):
    path: str = Field(description="A page of the web app that needs no sign-in, and leads the person through it")
    direct_url: str | None = Field(description="Pairs from within the chat app, so it needs no way to reach Banyan")
    takes_code: bool = Field(description="The code can also be sent to the bot as a message")
    opens_at: datetime | None = Field(description="It works after the person's yes, or from then if they stay silent")


class PairingAsk(BaseModel):
    code: str = Field(max_length=100)
    attempt: str = Field(default="", max_length=4000, description="From the answer before, while signing in")
    verify_code: str = Field(default="", max_length=20, description="What the phone shows, after `needs_code`")


class PairingStep(BaseModel):
    name: str
    bot_name: str
    channel: PairableChannel
    url: str | None = Field(description="To be opened or scanned in the chat app. Without it, the code is sent there")
    state: SignInState
    attempt: str = Field(description="If it is not empty, ask again with it until the state is `done`")


class PairedAccount(BaseModel):
    user_id: str
    channel_id: str
    channel_name: str
    name: str
