"""One branch of the after-turn fan-out."""

from typing import Any

from banyan.kernel.job_runner import run_now
from banyan_app import runtime


class StageFailedError(Exception):
    """Its job stays in the table, and is retried from there."""


@runtime.entry_point
def handler(event: dict[str, Any], context: object) -> None:
    host = runtime.current()
    host.db.wait_until_awake()
    if not run_now(host, event["job_id"]):
        raise StageFailedError
