"""What a feature adds to the product, and the catalog of them all."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, TypeVar

from banyan.kernel import downloads
from banyan.kernel.character import Character, Mode
from banyan.kernel.db import Db
from banyan.kernel.departure import Consequences
from banyan.kernel.events import Subscription
from banyan.kernel.guide import Guide
from banyan.kernel.host import Host
from banyan.kernel.jobs import Job, JobKind
from banyan.kernel.person import Person
from banyan.kernel.plugin import STARTS, Plugin, PluginSettings
from banyan.kernel.preload import Preload
from banyan.kernel.retention import Retention
from banyan.kernel.story import StoryPrompt
from banyan.kernel.text import Phrase
from banyan.kernel.tool import Caller, Tool, always
from banyan.kernel.turn import FinishedTurn, Turn, Utterance
from banyan.kernel.uses import Dependents, Supply

T = TypeVar("T")

StageName = Literal["memory", "home", "review"]
Command = Callable[[Turn], str | None]
"""Carries out a message that it fully understands and returns the reply; else None, and quickly."""


ChatApps = Callable[[Host, Db, Mapping[str, bool]], Mapping[str, str]]
"""Given people, and whether each can be reached otherwise: the conversation of the chat app that gets their notes."""


@dataclass(frozen=True)
class Context:
    """A piece of the prompt."""

    name: str
    write: Callable[[Turn], str | None]
    stable: bool = False
    """The same from turn to turn, so it goes in the cached head of the prompt."""
    data: bool = False
    """Recalled or fetched text, which the model is told not to obey."""
    slow: bool = False
    """Uses the database or the network: it runs beside the others, and is skipped at the deadline."""
    deadline_s: float | None = None
    """For a slow one that the reply is no good without; by default the `context_deadline_s` setting."""
    for_tiny: bool = False
    only_on_opening: bool = False
    """Background that a small model is given only when the talk begins or resumes, since it would harp on it."""
    advice: Phrase | None = None
    """How a small model should use it. What such a model read last counts most, so this follows the message."""
    for_strangers: bool = False
    """Holds nothing personal, so it may also enter a turn that is not private: a group, or a customer."""
    in_stories: bool = False
    """Holds nothing of real life, so it may also enter a story."""
    wanted: Callable[[Turn], bool] = always


@dataclass(frozen=True)
class Stage:
    """Work after a reply. It is retried until it succeeds, so it may run twice."""

    name: StageName
    run: Callable[[Host, FinishedTurn], None]
    wanted: Callable[[Turn], bool] = always
    for_strangers: bool = False
    in_stories: bool = False


@dataclass(frozen=True)
class Sense:
    kind: Literal["picture", "voice"]
    to_words: Callable[[Host, Person, bytes], str]
    """Puts a picture or a recording into words, at that person's cost, or raises a `BanyanError`."""


@dataclass(frozen=True)
class DeferredRequest:
    """An outside caller's request, passed on by `host.invoke.start("turn", {name: payload})` while Aurora wakes."""

    name: str
    take: Callable[[Host, Any], object]


@dataclass(frozen=True)
class ChannelKind:
    """A chat platform that a household can connect."""

    name: str
    module: str
    """Holds its `Platform` as `PLATFORM`. It is imported only when a channel of this kind is used."""


@dataclass(frozen=True)
class Feature:
    name: str
    preloads: tuple[Preload[Any], ...] = ()
    commands: tuple[Command, ...] = ()
    commands_at_home: bool = False
    """Its commands tell nothing personal unless `turn.private`, so they also run at a shared satellite."""
    story_commands: tuple[Command, ...] = ()
    """In a story, these run and no others."""
    analyzers: tuple[Callable[[Utterance], Mapping[str, object]], ...] = ()
    rehearsals: tuple[Callable[[str], object], ...] = ()
    """Readers of a text that compile or load on first use. `banyan serve` tries them before a message needs them."""
    context: tuple[Context, ...] = ()
    tools: tuple[Tool[Any], ...] = ()
    tool_sources: tuple[Callable[[Caller], Sequence[Tool[Any]]], ...] = ()
    """Tools that vary by household."""
    guides: tuple[Guide, ...] = ()
    senses: tuple[Sense, ...] = ()
    platforms: tuple[ChannelKind, ...] = ()
    chat_apps: tuple[ChatApps, ...] = ()
    stages: tuple[Stage, ...] = ()
    deferred_requests: tuple[DeferredRequest, ...] = ()
    jobs: tuple[JobKind, ...] = ()
    daily: tuple[Callable[[Host], object], ...] = ()
    retention: tuple[Retention, ...] = ()
    subscriptions: tuple[Subscription[Any], ...] = ()
    supplies: tuple[Supply, ...] = ()
    dependents: tuple[Dependents, ...] = ()
    departures: tuple[Consequences, ...] = ()
    services: tuple[Callable[[Host, threading.Event], None], ...] = ()
    """Run on a thread by `banyan serve` alone, until the event is set."""

    # For plugins. Banyan's own features have Alembic's revisions, the list in `api.py` and pages of their own.
    migrations: tuple[str, ...] = ()
    """SQL, each run once and in order. Add to the end, and never edit one that has run."""
    routes: str | None = None
    """A module that holds an `APIRouter` as `router`. It is named, so that a turn never imports FastAPI."""
    settings: PluginSettings[Any] | None = None


@dataclass(frozen=True, eq=False)
class Catalog:
    features: Sequence[Feature]
    character: Callable[[Utterance], Character]
    character_names: Callable[[Db, Person], Mapping[str, str]]
    """Those of the person's household, by id."""
    usual_mode: Callable[[Db, Person, str | None], Mode]
    """Of a new conversation with that character."""
    story: Callable[[Turn], StoryPrompt]
    plugins: Sequence[Plugin] = ()
    """The features of those that loaded are among `features`."""

    def started(self, db: Db) -> "Catalog":
        """Without the plugins that failed to load or migrate. With no plugin, it asks nothing of the database."""
        return self.keeping_plugins(STARTS.read(db).runs) if self.plugins else self

    def keeping_plugins(self, keep: Callable[[Plugin], bool]) -> "Catalog":
        dropped = {plugin.name for plugin in self.plugins if plugin.feature and not keep(plugin)}
        features = [feature for feature in self.features if feature.name not in dropped]
        return replace(self, features=features, plugins=list(filter(keep, self.plugins)))

    def collect(self, part: Callable[[Feature], tuple[T, ...]]) -> tuple[T, ...]:
        """One kind of contribution from every feature, in the catalog's order."""
        return tuple(item for feature in self.features for item in part(feature))

    @cached_property
    def platforms(self) -> Mapping[str, ChannelKind]:
        """For finding one by name."""
        return {kind.name: kind for feature in self.features for kind in feature.platforms}

    @cached_property
    def guides(self) -> Mapping[str, Guide]:
        """By the name of their tool."""
        return {guide.tool: guide for guide in self.collect(lambda feature: feature.guides)}

    @cached_property
    def job_kinds(self) -> Mapping[str, JobKind]:
        own = (JobKind(STAGE_JOB, _run_stage, lease_s=180), downloads.EXPIRE)
        return {kind.name: kind for kind in own + self.collect(lambda feature: feature.jobs)}


STAGE_JOB = "stage"


def _run_stage(host: Host, job: Job) -> None:
    turn = FinishedTurn(**job.payload["turn"])
    for feature in host.catalog.features:
        for stage in feature.stages:
            if stage.name == job.payload["stage"] and feature.name in job.payload["features"]:
                stage.run(host, turn)
