"""Errors written for the user. `code` is stable, so that a client can translate it."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from banyan.kernel.text import Language, Phrase

T = TypeVar("T")


class BanyanError(Exception):
    status = 500
    code = "internal"

    def __init__(self, message: str | Phrase, code: str | None = None) -> None:
        self._phrase = message if isinstance(message, Phrase) else Phrase(message, message)
        self.message, self.code = self._phrase.en, code or self.code
        super().__init__(self.message)

    def say(self, language: Language) -> str:
        return self._phrase.say(language)


class InvalidError(BanyanError):
    status, code = 422, "invalid"


class UnauthorizedError(BanyanError):
    status, code = 401, "unauthorized"


class SignedOutError(UnauthorizedError):
    def __init__(self) -> None:
        super().__init__("This device has been signed out. Sign in again.", "signed_out")


class ForbiddenError(BanyanError):
    status, code = 403, "forbidden"


class NotFoundError(BanyanError):
    status, code = 404, "not_found"


class ConflictError(BanyanError):
    status, code = 409, "conflict"


class TooLargeError(BanyanError):
    status, code = 413, "too_large"


class RateLimitedError(BanyanError):
    status, code = 429, "rate_limited"


class UnavailableError(BanyanError):
    status, code = 503, "unavailable"


def found(value: T | None, what: str) -> T:
    """Someone else's object and a missing one look the same."""
    if not value:
        raise NotFoundError(f"There is no such {what}.")
    return value


def explain(problems: Sequence[Mapping[str, Any]]) -> str:
    """Pydantic's errors as a sentence that names each field, and never repeats its value, which may be a secret."""
    named = []
    for problem in problems[:3]:
        field = ".".join(str(step) for step in problem["loc"] if step not in ("body", "query"))
        named.append(f"{field + ': ' if field else ''}{problem['msg'].removeprefix('Value error, ')}")
    return "; ".join(named) + "."
