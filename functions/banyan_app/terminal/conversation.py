"""Sends a message and prints its reply as it streams, across a dropped connection."""

import json
import re
import time
import uuid
from dataclasses import dataclass
from typing import Any

import click
from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection, connect

from banyan.kernel.ports import FRAME_LIMIT
from banyan.kernel.text import storable
from banyan_app.terminal.account import Account, ApiError

_RECONNECTIONS = 6
_ROOM_FOR_IDS = 200
# A model's text must not be able to drive the terminal.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_STYLES: dict[str, dict[str, Any]] = {"action": {"dim": True, "italic": True}, "code": {"fg": "cyan"}}


@dataclass
class _Turn:
    frame: dict[str, str]
    id: str | None = None
    part: int | None = None
    closing: str = ""
    stopping: bool = False
    status: str | None = None


class Conversation:
    def __init__(self, account: Account, resume: bool) -> None:
        self._account = account
        latest = account.call("GET", "/sessions?limit=1")["items"] if resume else []
        self._session_id: str | None = latest[0]["id"] if latest else None

    def say(self, text: str) -> bool:
        """False if the message was refused or the reply failed."""
        if not (text := storable(text).strip()):
            return _refuse("There is nothing to send.")
        # The server would answer by closing the socket.
        if len(_encode({"content": text}).encode()) > FRAME_LIMIT - _ROOM_FOR_IDS:
            return _refuse("The message is too long. Send it in parts of up to 20 KB.")
        self._session_id = self._session_id or self._account.call("POST", "/sessions")["id"]
        turn = _Turn({"type": "message", "id": str(uuid.uuid4()), "session_id": self._session_id, "content": text})
        for attempt in range(_RECONNECTIONS):
            try:
                # No proxy, as for the API's calls. One from the environment could not reach this computer's Banyan.
                with connect(self._account.call("POST", "/auth/ws-ticket")["url"], proxy=None) as socket:
                    self._follow(socket, turn, again=attempt > 0)
                return turn.status != "failed"
            except (ApiError, WebSocketException, OSError) as error:
                if isinstance(error, ApiError) and error.status:
                    raise
                time.sleep(2**attempt / 4)
        raise click.ClickException("The connection was lost. If the message arrived, its reply will be in the web app.")

    def _follow(self, socket: ClientConnection, turn: _Turn, again: bool) -> None:
        # A message sent again under its id starts nothing new, but its events may have been missed.
        socket.send(_encode(turn.frame))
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
                _show(turn, event)


def _encode(frame: dict[str, str]) -> str:
    """Escaped, Chinese would take twice the room."""
    return json.dumps(frame, ensure_ascii=False)


def _refuse(reason: str) -> bool:
    click.echo(f"Error: {reason}", err=True)
    return False


def _show(turn: _Turn, event: dict[str, Any]) -> None:
    match event["type"]:
        case "delta":
            _show_text(turn, event["part"], event["kind"], event["text"])
        case "reset" if turn.part is not None:
            _end_bubble(turn)
            _print("[starting again]\n", "action")
        case "notice" | "notification" if event.get("text"):
            _end_bubble(turn)
            click.secho(_CONTROLS.sub("", event["text"]), fg="yellow", err=True)
        case "final":
            _end_bubble(turn)
            turn.status = event["status"]
        case "error":
            _end_bubble(turn)
            _refuse(event["message"])
            turn.status = "failed"


def _show_text(turn: _Turn, part: int, kind: str, text: str) -> None:
    if part != turn.part:
        _end_bubble(turn)
        turn.part = part
        if kind == "action":
            turn.closing, text = ")", f"({text}"
        elif kind == "chat":
            text = text.lstrip()
    _print(text, kind)


def _end_bubble(turn: _Turn) -> None:
    if turn.part is not None:
        _print(f"{turn.closing}\n", "action")
    turn.part, turn.closing = None, ""


def _print(text: str, kind: str) -> None:
    click.secho(_CONTROLS.sub("", text), nl=False, **_STYLES.get(kind, {}))
