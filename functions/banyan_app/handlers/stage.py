"""One branch of the after-turn fan-out."""

from typing import Any

from banyan.kernel.job_runner import run_now
from banyan_app import runtime


class StageFailedError(Exception):
    """Its job stays in the table, and is retried from there."""


def handler(event: dict[str, Any], context: object) -> None:
    if not run_now(runtime.current(), event["job_id"]):
        raise StageFailedError
