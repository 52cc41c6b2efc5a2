"""The function that has the speech engines: it serves their two routes, and runs a long recording's job."""

from typing import Any

from banyan.kernel.job_runner import run_now
from banyan_app import runtime


@runtime.entry_point
def handler(event: dict[str, Any], context: Any) -> dict[str, Any] | None:
    if "requestContext" in event:
        # Only Lambda sends requests here, and only Lambda has Mangum.
        from banyan_app.handlers import http

        return http.handler(event, context)
    host = runtime.current()
    host.db.wait_until_awake()
    run_now(host, event["job_id"])
    return None
