"""What features are told about a message."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any, Protocol, Self, TypeVar, cast

from banyan.kernel.assessment import Assessment
from banyan.kernel.character import Character, Mode
from banyan.kernel.host import Host
from banyan.kernel.person import Person
from banyan.kernel.preload import Loaded
from banyan.kernel.text import Language
from banyan.kernel.tracing import Trace

T = TypeVar("T")


class SendEvent(Protocol):
    def __call__(self, kind: str, /, **fields: object) -> None: ...


class Contribution(Protocol):
    @property
    def for_strangers(self) -> bool: ...

    @property
    def in_stories(self) -> bool: ...


@dataclass(frozen=True, eq=False, kw_only=True)
class Utterance:
    """Enough to understand a sentence. `/analyze` has only this much; a turn has more."""

    host: Host
    person: Person
    text: str
    at: datetime
    """When it was said, in the person's zone."""
    area: str | None
    loaded: Loaded
    _results: dict[object, object] = field(default_factory=dict, init=False)
    _locks: dict[object, threading.Lock] = field(default_factory=dict, init=False)

    def once(self, compute: Callable[[Self], T]) -> T:
        """`compute(self)`, worked out once however many features and threads ask for it."""
        with self._locks.setdefault(compute, threading.Lock()):
            if compute not in self._results:
                self._results[compute] = compute(self)
        return cast(T, self._results[compute])

    @cached_property
    def character(self) -> Character:
        return self.host.catalog.character(self)


@dataclass(frozen=True, eq=False, kw_only=True)
class Turn(Utterance):
    id: str
    session_id: str
    message_id: str
    """The same when a turn is retried or regenerated, so it is the key that stops a side effect repeating."""
    position: int
    message_meta: Mapping[str, Any]
    channel: str
    private: bool
    """Whether the person alone hears the reply. If not, nothing of theirs may enter the prompt."""
    mode: Mode = "companion"
    continuing: str | None = None
    """In a story: the reply that is to go on from where it stops."""
    assessment: Assessment
    trace: Trace
    send: SendEvent
    """Sends an event of this turn to the person's sockets."""
    language_so_far: Callable[[], Language | None] = lambda: None
    """What the speaker was writing in before this message, if that shows."""
    meta: dict[str, Any] = field(default_factory=dict)
    """Stored with the reply and shown under it; each feature keeps to its own key."""
    skipped: set[str] = field(default_factory=set)
    """The slow parts of the prompt that came too late, by name. One that finds itself here was not used."""

    @property
    def in_story(self) -> bool:
        return self.mode == "story"

    @property
    def real_life(self) -> bool:
        """What is said here is the person's own and is meant, so it may be told their memory and add to it."""
        return self.private and not self.in_story

    def admits(self, contribution: Contribution) -> bool:
        return contribution.in_stories if self.in_story else self.private or contribution.for_strangers


@dataclass(frozen=True)
class FinishedTurn:
    """All that an after-turn stage is told: ids."""

    id: str
    user_id: str
    session_id: str
    message_id: str
    reply_id: str
