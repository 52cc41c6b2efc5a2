"""Sends a message and prints its reply as it streams, across a dropped connection."""

import json
import re
import time
import uuid
from dataclasses import dataclass
from typing import Any

import click
from rich.console import Console
from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection, connect

from banyan_app.terminal.account import Account, ApiError

_RECONNECTIONS = 6
# A model's text must not be able to drive the terminal.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_STYLES = {"action": "dim italic", "code": "cyan"}


@dataclass
class _Turn:
    frame: dict[str, str]
    id: str | None = None
    part: int | None = None
    closing: str = ""
    stopping: bool = False
    status: str | None = None


class Conversation:
    def __init__(self, account: Account, console: Console, resume: bool) -> None:
        self._account, self._console = account, console
        latest = account.call("GET", "/sessions?limit=1")["items"] if resume else []
        self._session_id: str | None = latest[0]["id"] if latest else None

    def say(self, text: str) -> bool:
        """False if the message was refused or the reply failed."""
        self._session_id = self._session_id or self._account.call("POST", "/sessions")["id"]
        turn = _Turn({"type": "message", "id": str(uuid.uuid4()), "session_id": self._session_id, "content": text})
        for attempt in range(_RECONNECTIONS):
            try:
                with connect(self._account.call("POST", "/auth/ws-ticket")["url"]) as socket:
                    self._follow(socket, turn, again=attempt > 0)
                return turn.status != "failed"
            except (ApiError, WebSocketException, OSError) as error:
                if isinstance(error, ApiError) and error.status:
                    raise
                time.sleep(2**attempt / 4)
        raise click.ClickException("The connection was lost. If the message arrived, its reply will be in the web app.")

    def _follow(self, socket: ClientConnection, turn: _Turn, again: bool) -> None:
        # A message sent again under its id starts nothing new, but its events may have been missed.
        socket.send(json.dumps(turn.frame))
        while not turn.status:
            try:
                event = json.loads(socket.recv())
            except KeyboardInterrupt:
                if turn.stopping or not turn.id:
                    raise
                turn.stopping = True
                socket.send(json.dumps({"type": "stop", "turn_id": turn.id}))
                continue
            if event["type"] == "accepted" and event["id"] == turn.frame["id"]:
                turn.id = event["turn_id"]
                if again:
                    socket.send(json.dumps({"type": "resume", "turn_id": turn.id}))
            elif event.get("turn_id") in (turn.id, None):
                self._show(turn, event)

    def _show(self, turn: _Turn, event: dict[str, Any]) -> None:
        match event["type"]:
            case "delta":
                if event["part"] != turn.part:
                    self._end_bubble(turn)
                    turn.part = event["part"]
                    if event["kind"] == "action":
                        turn.closing, event["text"] = ")", f"({event['text']}"
                    elif event["kind"] == "chat":
                        event["text"] = event["text"].lstrip()
                self._print(event["text"], _STYLES.get(event["kind"]))
            case "reset" if turn.part is not None:
                self._end_bubble(turn)
                self._print("[starting again]\n", "dim")
            case "notice" | "notification" if event.get("text"):
                self._end_bubble(turn)
                click.secho(_CONTROLS.sub("", event["text"]), fg="yellow", err=True)
            case "final":
                self._end_bubble(turn)
                turn.status = event["status"]
            case "error":
                self._end_bubble(turn)
                click.echo(f"Error: {event['message']}", err=True)
                turn.status = "failed"

    def _end_bubble(self, turn: _Turn) -> None:
        if turn.part is not None:
            self._print(f"{turn.closing}\n", _STYLES["action"])
        turn.part, turn.closing = None, ""

    def _print(self, text: str, style: str | None) -> None:
        self._console.out(_CONTROLS.sub("", text), style=style, end="")
