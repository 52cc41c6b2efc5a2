import re
from dataclasses import dataclass
from functools import cached_property

from banyan.features.channels import conversations
from banyan.features.channels.channel import Channel
from banyan.features.channels.inbound import gate, quotes
from banyan.features.channels.platforms.base import Platform
from banyan.features.channels.platforms.registry import platform_of
from banyan.features.channels.platforms.updates import Line, Origin, Quote
from banyan.features.channels.room import Room
from banyan.features.channels.store.speakers import Speaker
from banyan.features.history.store import messages
from banyan.features.safety.reading import read
from banyan.kernel.assessment import Assessment
from banyan.kernel.db import Transaction
from banyan.kernel.host import Host
from banyan.kernel.text import Language
from banyan.language.scripts import language_for


@dataclass(frozen=True)
class Incoming:
    """One new line, with all that is known around it. Its room is locked."""

    host: Host
    tx: Transaction
    channel: Channel
    room: Room
    speaker: Speaker
    line: Line
    origin: Origin

    def open_conversation(self) -> str:
        return conversations.of_room(self.host, self.tx, self.channel, self.room, self.speaker.paired)

    def keep(self) -> None:
        """The line joins the conversation, unanswered."""
        meta = quotes.as_meta([self.line.id], self.quotes)
        meta |= {"contact_id": self.speaker.customer_id, "origin": {"account": self.line.account}}
        holder_id = conversations.holder_id(self.channel, self.room)
        name = None if self.room.user_id else self.speaker.name
        messages.append(self.tx, holder_id, self.open_conversation(), "user", self.line.text, meta, name)

    @property
    def platform(self) -> Platform:
        return platform_of(self.host, self.channel.kind)

    @property
    def may_answer(self) -> bool:
        return not self.room.is_paused and self.setting.strategy != "silent"

    @property
    def is_for_us(self) -> bool:
        return not self.room.is_group or gate.is_addressed(self.line, self.setting)

    @property
    def quotes(self) -> list[Quote]:
        return [self.line.quote] if self.line.quote else []

    @property
    def words(self) -> str:
        """The text without our own @."""
        names = "|".join(map(re.escape, self.channel.names))
        return re.sub(rf"[@＠](?:{names})(?!\w)", "", self.line.text, flags=re.IGNORECASE).strip()

    @cached_property
    def reading(self) -> Assessment:
        return read(self.host.reader, self.words or self.line.text)

    @property
    def language(self) -> Language:
        usual = (self.speaker.paired or self.channel.owner).language
        return usual if self.words.startswith("/") else language_for(self.words, usual)

    @property
    def setting(self) -> gate.Setting:
        channel, options = self.channel, self.channel.options
        hours_asleep = (options.sleeps_until - options.sleeps_from) % 24
        asleep = (channel.owner.now().hour - options.sleeps_from) % 24 < hours_asleep
        strategy = self.room.strategy or channel.strategy_for(self.room.type)
        return gate.Setting(
            strategy, self.room.is_group, channel.names, channel.account_id, asleep, bool(self.room.user_id)
        )
