"""Errors written for the user. `code` is stable, so that a client can translate it."""

from collections.abc import Sequence
from typing import Any, TypeVar

from banyan.kernel import validation
from banyan.kernel.nouns import noun
from banyan.kernel.text import Language, Phrase

T = TypeVar("T")

_NO_SUCH = Phrase("找不到这个{what}，可能已被删除。", "There is no such {what}.")


class BanyanError(Exception):
    status = 500
    code = "internal"

    def __init__(self, message: Phrase, code: str | None = None) -> None:
        self.phrase, self.message, self.code = message, message.en, code or self.code
        super().__init__(self.message)

    def say(self, language: Language) -> str:
        return self.phrase.say(language)

    def __reduce__(self) -> tuple[Any, ...]:
        """For coming back from a child process. Not through `__init__`, whose arguments differ by subclass."""
        return type(self).__new__, (type(self), self.message), self.__dict__


class InvalidError(BanyanError):
    status, code = 422, "invalid"


class UnauthorizedError(BanyanError):
    status, code = 401, "unauthorized"


class SignedOutError(UnauthorizedError):
    def __init__(self) -> None:
        super().__init__(
            Phrase("这台设备已退出，请重新登录。", "This device has been signed out. Sign in again."), "signed_out"
        )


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


class NotYetError(UnavailableError):
    """What is needed is on its way. A job that meets it is put off, and uses up no attempt."""


def found(value: T | None, what: str | Phrase) -> T:
    """Someone else's object and a missing one look the same."""
    if not value:
        raise NotFoundError(_NO_SUCH.filled(what=noun(what) if isinstance(what, str) else what))
    return value


def explain(problems: Sequence[validation.Problem]) -> Phrase:
    """`ValidationError.errors()` in plain words. A validator gives its own with `raise ValueError(Phrase(...))`."""
    # A value that fits no member of a union fails once for each.
    sentences = list(dict.fromkeys(validation.sentence(problem) for problem in problems[:20]))[:3]
    return Phrase("；".join(each.zh for each in sentences) + "。", "; ".join(each.en for each in sentences) + ".")
