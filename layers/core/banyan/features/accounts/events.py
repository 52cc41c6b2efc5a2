from dataclasses import dataclass

from banyan.kernel.events import PersonEvent


@dataclass(frozen=True)
class PersonMoved(PersonEvent):
    """Their time zone or their region has changed."""

    previous_timezone: str


@dataclass(frozen=True)
class SignedOutEverywhere(PersonEvent):
    """Their sign-ins have ended, and so must whatever was issued through one."""


@dataclass(frozen=True)
class PasswordChanged(PersonEvent):
    is_first: bool


@dataclass(frozen=True)
class PasswordLinkMade(PersonEvent):
    by: str
    """The administrator's name."""


@dataclass(frozen=True)
class PasswordLinkUsed(PersonEvent):
    by: str | None
    """The administrator's name, or None for the command line."""
