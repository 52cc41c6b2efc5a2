"""Answers a conversation's open turns, or takes in a platform's callback that was queued for it."""

from typing import Any

from banyan.features.conversation.service import run_turns
from banyan_app import runtime


@runtime.entry_point
def handler(event: dict[str, Any], context: object) -> None:
    host = runtime.current()
    host.db.wait_until_awake()
    if "inbound" in event:
        from banyan.features.channels import callbacks

        callbacks.take(host, event["inbound"])
    else:
        run_turns(host, event["session_id"], event.get("turn_id"))
