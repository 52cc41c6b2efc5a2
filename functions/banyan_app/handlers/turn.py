"""Answers a conversation's open turns."""

from typing import Any

from banyan.features.conversation.service import run_turns
from banyan_app import runtime


@runtime.entry_point
def handler(event: dict[str, Any], context: object) -> None:
    host = runtime.current()
    host.db.wait_until_awake()
    run_turns(host, event["session_id"])
