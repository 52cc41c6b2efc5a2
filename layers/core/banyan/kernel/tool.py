"""A tool: something that a model or an automation can have done. `features/tools` is the only one to run it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, Literal, TypeVar, get_args

import orjson
from pydantic import BaseModel, ConfigDict

from banyan.kernel import schemas
from banyan.kernel.host import Host
from banyan.kernel.language import written_in
from banyan.kernel.person import Person
from banyan.kernel.preload import Loaded
from banyan.kernel.text import Language, Phrase
from banyan.kernel.turn import Turn

A = TypeVar("A", bound=BaseModel)

Effect = Literal["read", "change", "send"]
Access = Literal["everyone", "adults", "granted", "admin"]
"""Who may use a tool before anything is granted; `admin` is `granted` where only an administrator can grant."""

State = Literal["done", "under_way", "waiting", "unconfirmed", "failed"]
"""How something that was asked for stands, best first.

`under_way`: it has begun, as a curtain that is moving. `waiting`: for a person's yes.
`unconfirmed`: it was sent, and nobody knows whether it happened.
"""

Deed = Literal["device", "reminder", "message", "order", "record", "forgetting"]

WEB = "web"
API = "api"
SATELLITE = "assist"
"""A microphone in one of the home's rooms. Whoever is there may be speaking."""
HOME_SCOPE = "home_scope"
"""In the meta of a message whose API token may do what a satellite may."""
BY_TOKEN = (API, SATELLITE)
"""The channels on which a program speaks for the person."""


def is_own_chat(where: "Turn | Caller") -> bool:
    """The person speaks, and nobody else hears: in the web app, or in a private chat that they have paired."""
    return where.private and where.channel not in BY_TOKEN


def overall(states: Iterable[State]) -> State:
    """Several steps are as good as the worst of them."""
    return max(states, key=get_args(State).index, default="done")


@dataclass(frozen=True)
class Report:
    """What a tool returns when returning does not mean that all of it is done."""

    state: State
    summary: str
    """For the person, in `caller.language`: what happened and what did not."""
    details: Mapping[str, object] = field(default_factory=dict)
    """The rest of the result."""
    code: str | None = None
    """Why it is failed or unconfirmed, such as `offline`."""


@dataclass(frozen=True)
class Addition:
    """What a call would add, such as an order."""

    tables: frozenset[str]
    """Their ids."""
    values: Mapping[str, object]


@dataclass(frozen=True)
class Cause:
    """Why something was done. It is kept in the audit and with every device change."""

    kind: str
    """chat, page, rule, scene, reminder, workflow, and so on."""
    id: str | None = None
    name: str | None = None
    chain: tuple[str, ...] = ()
    """The rules that led here, so that a loop can be seen."""


@dataclass
class Marks:
    """What has happened so far in a turn or a run that limits its tools from then on."""

    outside_text: bool = False
    """Text by a stranger was read, so changing or sending anything needs confirmation."""
    held: bool = False
    """No tool runs, as in a crisis."""
    overtaken: bool = False
    """Later messages may have been carried out before this one."""
    private: list[str] = field(default_factory=list)
    """What the model has been shown of the person's own: memories, documents, rows."""
    fetched: list[str] = field(default_factory=list)
    """What it has been shown from outside."""
    trusted: list[str] = field(default_factory=list)
    """What the author of a rule or a scene typed. The addresses and words in it are sent unasked."""


def _unmarked(_: Turn) -> Marks:
    return Marks()


def marks(turn: Turn) -> Marks:
    return turn.once(_unmarked)


@dataclass(frozen=True)
class Caller:
    """On whose behalf, and from where, a tool is called. Make one with `Caller.of` or `Caller.acting`."""

    host: Host
    person: Person
    loaded: Loaded
    cause: Cause
    marks: Marks
    turn: Turn | None = None
    persona_id: str | None = None
    channel: str = WEB
    private: bool = True
    speaker: str | None = None
    """The name of the customer who asked, in a channel's room."""
    customer: str | None = None
    """Their id, unless they asked in a group."""
    key: str | None = None
    """Inside a tool: names this call, and is the same if the call is retried."""

    @classmethod
    def of(cls, turn: Turn) -> "Caller":
        cause, asked = Cause("chat", turn.message_id), turn.message_meta
        speaker = asked.get("speaker", "") if "contact_id" in asked else None
        customer = asked.get("contact_id") if asked.get("room_type") == "private" else None
        where = (turn.character.id, turn.channel, turn.private, speaker, customer)
        return cls(turn.host, turn.person, turn.loaded, cause, marks(turn), turn, *where)

    @classmethod
    def acting(cls, host: Host, person: Person, cause: Cause, *, persona_id: str | None = None) -> "Caller":
        """Outside a turn: the person on a page, or their rule or workflow. Use one for a whole run."""
        return cls(host, person, Loaded(host.db, person), cause, Marks(), persona_id=persona_id)

    @property
    def by_a_customer(self) -> bool:
        return self.speaker is not None

    @property
    def in_own_chat(self) -> bool:
        """Also true of the person's own pages and rules."""
        return is_own_chat(self)

    @property
    def in_private_web_chat(self) -> bool:
        """For unlocking, since whoever holds a channel's credentials can write as the person there."""
        return self.private and self.channel == WEB

    @property
    def language(self) -> Language:
        if not (turn := self.turn):
            return self.person.language
        # A stranger has chosen no language, and their phone number shows none.
        return written_in(turn.text) or (None if turn.private else turn.language_so_far()) or turn.character.language


class AnyArguments(BaseModel):
    """For a tool that brings its own `parameters`."""

    model_config = ConfigDict(extra="allow")


def always(_: Turn) -> bool:
    return True


def never(_: Turn) -> bool:
    return False


@dataclass(frozen=True, eq=False)
class Tool(Generic[A]):
    name: str
    description: str | Phrase
    """The model reads the English. Pages show the Chinese to those who read it."""
    arguments: type[A]
    run: Callable[[Caller, A], object]
    """Returns a `Report`, or anything that JSON can hold, which means done. If it did nothing, it raises.

    If it returns a dict with a `summary`, that is what the person is told after confirming the call.
    """
    effect: Effect | Callable[[A], Effect] = "read"
    access: Access = "adults"
    title: Phrase | None = None
    """What people see it called."""
    for_customers: bool = field(default=False, kw_only=True)
    """A customer needs no grant for it, since it gives only what has been shared with the character."""
    never_asks: bool = field(default=False, kw_only=True)
    """It does no harm whoever wanted it, so it needs no yes even after outside text."""
    at_home: bool = False
    """Anyone at a satellite may use it with no grant, so it tells nothing personal unless `caller.private`."""
    outside_text: bool = False
    """The result may hold text by a stranger: a page, a document, another server's answer."""
    opens: Callable[[A], str | None] | None = None
    """The address that it would open. One that the person did not give is asked about."""
    sends: Callable[[A], object] | None = None
    """The arguments that it would send to an outside service. Words that may be private are asked about."""
    confirm: Callable[[Caller, A], str | None] | None = None
    """The question that the person must say yes to first, if any. It may raise, to refuse."""
    adds: Callable[[Caller, A], Addition] | None = field(default=None, kw_only=True)
    """A customer who has lately added to one of the same tables is first asked whether they want another."""
    offered: Callable[[Turn], bool] = always
    """Whether a model may call it. Keep the answer steady, or the provider's cache is lost."""
    deeds: tuple[Deed, ...] = ()
    """What a reply may say was done after calling it. If none is named, an action bears out any claim."""
    timeout_s: float = 15
    repeatable: bool = False
    """Running it twice with the same arguments does no harm, so a call that was cut off is run again."""
    runs_again: bool = False
    """Within a turn, the same call is a new one once something else has been changed: on, off, on."""
    secret: tuple[str, ...] = ()
    """Arguments that the audit must not keep."""
    permission: str | None = None
    """The name it is granted under, if not its own: one for all of a server's tools, say."""
    parameters: Mapping[str, Any] | None = None
    """A JSON schema to offer in place of that of `arguments`."""

    @property
    def granted_as(self) -> str:
        return self.permission or self.name

    def effect_of(self, arguments: A) -> Effect:
        return self.effect if isinstance(self.effect, str) else self.effect(arguments)

    def label(self, language: Language) -> str:
        return self.title.say(language) if self.title else self.name

    def describe(self, language: Language) -> str:
        return self.description.say(language) if isinstance(self.description, Phrase) else self.description

    @cached_property
    def schema(self) -> Mapping[str, Any]:
        return self.parameters or schemas.in_full(self.arguments)

    @cached_property
    def brief_schema(self) -> Mapping[str, Any]:
        return self.parameters or schemas.in_brief(self.arguments)

    @cached_property
    def definition(self) -> bytes:
        """As a model is offered it, serialised once."""
        function = {"name": self.name, "description": self.describe("en"), "parameters": self.brief_schema}
        return orjson.dumps({"type": "function", "function": function})
