"""Logging that cannot leak what people wrote."""

import logging
import traceback
from collections import deque
from datetime import UTC, datetime

from banyan.kernel.errors import BanyanError

log = logging.getLogger("banyan")

recent: deque[tuple[datetime, str, str]] = deque(maxlen=200)
"""The time, level and text of the latest warnings and errors, for the console."""


def _remember(record: logging.LogRecord) -> bool:
    if record.levelno >= logging.WARNING:
        recent.append((datetime.fromtimestamp(record.created, UTC), record.levelname, record.getMessage()[:4000]))
    return True


log.addFilter(_remember)


def describe(error: BaseException) -> str:
    """An exception's own message may quote a user's text, so only its kind is kept."""
    return f"{type(error).__name__}: {error.code}" if isinstance(error, BanyanError) else type(error).__name__


def log_failure(what: str, error: BaseException) -> None:
    cause = f" from {describe(error.__cause__)}" if error.__cause__ else ""
    # An error of our own was foreseen, and its code says enough.
    stack = "" if isinstance(error, BanyanError) else "\n" + "".join(traceback.format_tb(error.__traceback__))
    log.error("%s failed: %s%s%s", what, describe(error), cause, stack, extra={"failure": error})
