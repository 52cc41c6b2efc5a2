"""Logging that cannot leak what people wrote."""

import logging
import traceback

from banyan.kernel.errors import BanyanError

log = logging.getLogger("banyan")


def describe(error: BaseException) -> str:
    """An exception's own message may quote a user's text, so only its kind is kept."""
    return f"{type(error).__name__}: {error.code}" if isinstance(error, BanyanError) else type(error).__name__


def log_failure(what: str, error: BaseException) -> None:
    cause = f" from {describe(error.__cause__)}" if error.__cause__ else ""
    # An error of our own was foreseen, and its code says enough.
    stack = "" if isinstance(error, BanyanError) else "\n" + "".join(traceback.format_tb(error.__traceback__))
    log.error("%s failed: %s%s%s", what, describe(error), cause, stack, extra={"failure": error})
