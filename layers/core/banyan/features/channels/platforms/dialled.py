"""Platforms that cannot call us, and must be kept on the line.

`banyan serve` does that itself. On AWS nothing runs for so long, so `banyan bridge --dial` holds the same `Link`,
and passes its frames over the channel's socket.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Annotated, Any

from pydantic import Field, TypeAdapter

from banyan.features.channels.channel import Channel
from banyan.features.channels.platforms.base import MALFORMED, ChannelDownError, NotSentError, Platform
from banyan.features.channels.platforms.updates import Cursor, Frame, Trouble, Update
from banyan.kernel import clock
from banyan.kernel.allowed_hosts import allowed_hosts
from banyan.kernel.host import Host
from banyan.kernel.logs import log
from banyan.kernel.text import Phrase, storable

Fields = Mapping[str, Any]

_NUMBER = TypeAdapter[int](Annotated[int, Field(ge=0, lt=2**63)])
NOT_CONNECTED = Phrase("还没有连上平台。", "There is no connection to the platform yet.")
_NEEDS_BRIDGE = Phrase(
    "在 AWS 上还需要一台一直开着的电脑，用下面的地址运行“banyan bridge --dial 地址”。",
    "On AWS it also needs a computer that stays on, running “banyan bridge --dial ADDRESS” with the address below.",
)


class Link:
    """Our line to a platform. It needs no database, and connects again by itself."""

    rest = timedelta(minutes=10)
    """For so long after its credentials were refused, the platform is left alone."""

    def __init__(self, credentials: Mapping[str, str], allowed: Collection[str]) -> None:
        self.credentials, self.allowed = credentials, allowed
        self._refused: tuple[datetime, Phrase] | None = None

    def receive(self, cursor: str) -> tuple[str, Sequence[Fields]]:
        """Wait a while for frames, and return them after the next cursor. Raises a `SendError`."""
        if self._refused and clock.now() < self._refused[0] + self.rest:
            raise ChannelDownError(self._refused[1])
        try:
            return self.wait(cursor)
        except ChannelDownError as error:
            self._refused = (clock.now(), error.phrase)
            raise

    def wait(self, cursor: str) -> tuple[str, Sequence[Fields]]:
        raise NotImplementedError

    def send(self, frame: Fields) -> None:
        raise NotImplementedError

    def close(self) -> None:
        pass


# This process's own, by channel.
_links: dict[str, Link] = {}


class Dialled(Platform):
    def dial(self, credentials: Mapping[str, str], allowed: Collection[str]) -> Link:
        raise NotImplementedError

    def read_own(self, frame: Fields) -> Iterable[Update]:
        """One of the frames that its link receives."""
        raise NotImplementedError

    def has_socket(self, host: Host) -> bool:
        return host.db.pauses

    def instructions(self, host: Host) -> list[Phrase]:
        return [*super().instructions(host), *([_NEEDS_BRIDGE] if self.has_socket(host) else [])]

    def needs_polling(self, host: Host) -> bool:
        return not self.has_socket(host)

    def poll(self, host: Host, channel: Channel, cursor: str) -> tuple[str, Sequence[Update]]:
        link, credentials = _links.get(channel.id), channel.credentials(host)
        if not link or link.credentials != credentials:
            self.stop_polling(channel.id)
            link = _links[channel.id] = self.dial(credentials, ())
        link.allowed = allowed_hosts(host.db)
        cursor, frames = link.receive(cursor)
        return cursor, [update for frame in frames for update in self._read(frame)]

    def stop_polling(self, channel_id: str) -> None:
        if link := _links.pop(channel_id, None):
            link.close()

    def push(self, host: Host, channel: Channel, frame: Mapping[str, object]) -> None:
        if self.has_socket(host):
            super().push(host, channel, {"send": frame})
        elif link := _links.get(channel.id):
            link.send(frame)
        else:
            raise NotSentError(NOT_CONNECTED)

    def greeting(self, host: Host, channel: Channel) -> Sequence[Fields]:
        """What a bridge needs to dial."""
        line = {"credentials": channel.credentials(host), "allowed": sorted(allowed_hosts(host.db))}
        return [{"dial": channel.kind, "cursor": channel.cursor, **line}]

    def read_frame(self, frame: Fields) -> Iterator[Update]:
        """From a bridge, which goes on only when its frame is acknowledged."""
        if "frame" in frame:
            yield from self._read(frame["frame"])
        if "cursor" in frame:
            yield Cursor(storable(str(frame["cursor"])))
        if "problem" in frame:
            problem = frame["problem"]
            yield Trouble(Phrase(storable(problem["zh"]), storable(problem["en"])) if problem else None)
        yield Frame({"taken": _NUMBER.validate_python(frame["number"])})

    def _read(self, frame: Fields) -> list[Update]:
        """One that cannot be read must not hold up those behind it."""
        try:
            return list(self.read_own(frame))
        except MALFORMED:
            log.warning("%s sent a frame that is not in its format", self.title.en)
            return []
