"""A tool: something that a model, a rule or a workflow can have done."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from pydantic import BaseModel

from banyan.kernel.host import Host
from banyan.kernel.person import Person
from banyan.kernel.turn import Turn

A = TypeVar("A", bound=BaseModel)


@dataclass(frozen=True)
class Caller:
    host: Host
    person: Person
    turn: Turn | None = None


@dataclass(frozen=True, eq=False)
class Tool(Generic[A]):
    name: str
    description: str
    arguments: type[A]
    run: Callable[[Caller, A], object]
    """Returns something that JSON can hold, or raises a `BanyanError`."""
    effect: Literal["read", "change", "send"] = "read"
