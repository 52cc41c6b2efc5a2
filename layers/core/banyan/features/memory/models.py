from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel, BeforeValidator, Field, StringConstraints

from banyan.kernel.person import Person
from banyan.kernel.text import storable

MAX_FACT = 1000

FactKind = Literal["identity", "health", "date", "relationship", "preference", "plan", "event", "state", "note"]
FactStatus = Literal["active", "superseded", "corrected", "merged"]
ChangeKind = Literal["parting", "death", "giving_up", "move", "job"]
Shelf = Literal["active", "pinned", "conflicting", "frozen", "past"]
Origin = Literal["person", "model"]
ItemKind = Literal["message", "fact", "episode"]
Use = Literal["fact", "related", "profile", "episode", "message"]
FactText = Annotated[
    str,
    StringConstraints(min_length=1, max_length=MAX_FACT),
    BeforeValidator(lambda text: " ".join(storable(text).split()) if isinstance(text, str) else text),
]


class NewFact(BaseModel):
    text: FactText
    kind: FactKind | None = Field(default=None, description="Guessed from the text if left out")
    importance: float = Field(default=0.7, ge=0, le=1)
    pinned: bool = False


@dataclass(frozen=True)
class Draft:
    text: str
    kind: FactKind
    origin: Origin
    said_at: datetime
    importance: float = 0.7
    slot: str | None = None
    pinned: bool = False
    sources: Sequence[str] = ()
    due_at: datetime | None = None
    """Of a plan whose own words may not give it."""
    change: ChangeKind | None = None
    """What the model took it to be news of."""


class FactChange(BaseModel):
    text: FactText | None = None
    kind: FactKind | None = None
    importance: float | None = Field(default=None, ge=0, le=1)
    pinned: bool | None = None
    slot: str | None = Field(
        default=None, max_length=60, description="Empty for none, so that it conflicts with nothing"
    )


class FactRival(BaseModel):
    id: str
    text: str


class Fact(BaseModel):
    id: str
    text: str
    kind: FactKind
    slot: str | None = Field(description="Names something that has one value at a time, such as an address")
    importance: float
    origin: Origin = Field(description="Who wrote the words")
    status: FactStatus
    replaced_by: str | None
    pinned: bool
    retention: float = Field(description="From 1, fresh, to 0")
    frozen: bool = Field(description="Faded so far that only a close match brings it back")
    uses: int
    said_at: datetime
    conflicts: list[FactRival] = Field(description="Other values of the same slot that also stand")
    changed_by: FactRival | None = Field(description="Later news, such as a move, that ended it or may have")
    due_at: datetime | None = Field(description="When a plan is over")
    lapsed: bool
    is_parting: bool = Field(default=False, exclude=True)
    """The model found it to be news of a break-up."""


class Naming(NamedTuple):
    """A fact that names someone, or tells of parting from them."""

    text: str
    said_at: datetime
    is_parting: bool = False


class MemorySource(BaseModel):
    id: str
    session_id: str
    session_title: str
    position: int
    role: str
    text: str
    created_at: datetime


class ToldFact(Fact):
    sources: list[MemorySource]


class SubjectSummary(BaseModel):
    name: str = Field(description="Or the word for them, such as `sister`, if no name is known")
    other_names: list[str]
    relation: str | None = Field(description="What they are to the person, in the person's word")
    former: bool
    thing: bool
    facts: int
    last_said_at: datetime


class SubjectDetail(SubjectSummary):
    current: list[ToldFact]
    history: list[ToldFact] = Field(description="What happened, and what may no longer hold, newest first")


class FactDetail(ToldFact):
    history: list[Fact] = Field(description="What it replaced, newest first")


class Episode(BaseModel):
    id: str
    session_id: str
    position: int
    text: str
    at: datetime


class Recalled(BaseModel):
    kind: ItemKind
    id: str
    text: str
    score: float
    day: str | None = Field(description="When it was said, in the person's zone")
    session_id: str | None
    position: int | None
    speaker: str | None = Field(description="A name, or `user` or `assistant`, for a message")


class MemoryUsed(BaseModel):
    use: Use
    id: str
    text: str
    at: datetime
    session_id: str | None
    position: int | None
    status: FactStatus | None = None
    sources: list[MemorySource] = []


class SetAsideBatch(BaseModel):
    id: str
    session_id: str
    session_title: str
    first_position: int
    last_position: int
    reason: str
    at: datetime
    retrying: bool


class MemoryMerge(BaseModel):
    before: list[str]
    after: str


class MemoryPass(BaseModel):
    id: str
    at: datetime
    undone: bool
    merges: list[MemoryMerge]


class MemoryImport(BaseModel):
    id: str
    name: str
    status: Literal["running", "done", "failed"]
    total: int | None = Field(description="Conversations and lists of facts in the file, once it has been read")
    done: int
    messages: int
    facts: int
    skipped: int = Field(description="Conversations that were already here")
    error: str | None
    warnings: list[str] = Field(description="The first few things that could not be read; the rest was imported")
    warning_count: int
    created_at: datetime


class FactLink(BaseModel):
    fact_id: str
    other_id: str
    strength: float


class MemoryGraph(BaseModel):
    facts: list[Fact]
    links: list[FactLink]


class MemoryStatistics(BaseModel):
    messages: int
    episodes: int
    facts: dict[Shelf, int]
    kinds: dict[FactKind, int]
    embedding_model: str | None


class MemoryStatus(BaseModel):
    pending: int = Field(description="Items that are not yet searchable by both terms and vectors")
    embedding_error: str | None
    paused: bool
    learning: bool = Field(description="Something that was said has yet to be read for facts")
    tidying: bool
    set_aside: list[SetAsideBatch]


@dataclass(frozen=True)
class Said:
    """A remembered message."""

    id: str
    position: int
    role: str
    speaker: str | None
    text: str
    created_at: datetime


@dataclass(frozen=True)
class Progress:
    """How far each kind of work has come in a conversation, by position."""

    session_id: str
    person: Person
    real_life: bool
    summary: str
    summary_through: int
    indexed: int
    archived: int
    extracted: int
    failures: int
    revision: int
    """Goes up whenever something in the conversation is deleted or forgotten."""
