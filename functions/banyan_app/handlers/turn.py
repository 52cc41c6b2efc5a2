"""Answers a conversation's open turns."""

from typing import Any

from banyan.features.conversation.service import run_turns
from banyan_app import runtime


def handler(event: dict[str, Any], context: object) -> None:
    run_turns(runtime.current(), event["session_id"])
