"""The address that Banyan calls: OpenAI's chat route, with a queue and a memory of prompts before the server.

A streamed request is one that a person waits for. Two more fields are understood: `fixed_head`, the messages with which
the prompt always begins (the last may be only the start of one), and `prompt_cache_key`, which names a conversation.
With `max_tokens` 0 the prompt is only read.
"""

import secrets
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

import orjson
from urllib3.exceptions import HTTPError

from banyan_app.local.chat_model import slots
from banyan_app.local.chat_model.server import Fields, RefusedError, Server
from banyan_app.local.chat_model.waiting import OvertakenError, Priority, Queue

# Small models ramble at llama.cpp's 0.8, and now and then never stop.
_DEFAULTS = {"temperature": 0.6, "max_tokens": 2048, "stream_options": {"include_usage": True}}
_WAITING = {"choices": [], "prompt_progress": {"total": 1, "cache": 0, "processed": 0}}
_STRETCH, _TIMES_ROUND = 60, 5
_CUT_SHORT = {"choices": [{"index": 0, "delta": {}, "finish_reason": "length"}]}
_GONE = orjson.dumps({"error": {"message": "The model on this computer has stopped, and is being started again."}})


class Front(ThreadingHTTPServer):
    def __init__(self, server: Server, memory: slots.Slots, on_idle: Callable[[], None]) -> None:
        """`on_idle` is called after each request that was more than reading ahead."""
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.key = f"http://127.0.0.1:{self.server_port}/v1", secrets.token_urlsafe()
        self._server, self._slots, self._queue, self._on_idle = server, memory, Queue(), on_idle
        threading.Thread(target=self.serve_forever, args=(1,), daemon=True, name="local model").start()

    def close(self) -> None:
        self.shutdown()
        self.server_close()

    def answer(self, request: Fields, caller: "_Handler") -> None:
        is_only_read = request.get("max_tokens") == 0
        unwatched = Priority.READING_AHEAD if is_only_read else Priority.BACKGROUND
        priority, since = Priority.PERSON if request.get("stream") else unwatched, time.monotonic()
        while True:
            with suppress(OvertakenError), self._queue.turn(priority, since, lambda: caller.tell(_WAITING)):
                events = self._run(request, priority, caller)
                break
        caller.conclude(events)
        if not is_only_read:
            self._on_idle()

    def _run(self, request: Fields, priority: Priority, caller: "_Handler") -> list[Fields]:
        def on_progress(event: Fields) -> None:
            if progress := event.get("prompt_progress"):
                caller.tell({"choices": [], "prompt_progress": progress})
            self._queue.give_way(priority)

        fields: dict[str, Any] = {**_DEFAULTS, **request}
        head, conversation = fields.pop("fixed_head", None), fields.pop("prompt_cache_key", None)
        slot = self._slots.choose(conversation, is_background=priority is Priority.BACKGROUND)
        self._slots.prepare(slot, head, on_progress)
        heard: list[Fields] = []
        written = ""
        with self._server.stream("/v1/chat/completions", fields | {"id_slot": slot}) as events:
            for event in events:
                heard.append(event)
                caller.tell(event)
                self._queue.give_way(priority)
                if _goes_in_circles(written := written + _text_of([event])):
                    heard.append(_CUT_SHORT)
                    caller.tell(_CUT_SHORT)
                    break
        return heard


class _Handler(BaseHTTPRequestHandler):
    server: Front
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    _is_streamed = _has_begun = False

    def do_POST(self) -> None:
        self.close_connection = True
        if not secrets.compare_digest(
            self.headers.get("authorization", "").encode(), f"Bearer {self.server.key}".encode()
        ):
            return self._send(401, b"{}")
        request = orjson.loads(self.rfile.read(int(self.headers["content-length"])))
        if self.path != "/v1/chat/completions":
            return self._send(404, b"{}")
        self._is_streamed = bool(request.get("stream"))
        with suppress(ConnectionError):  # The caller has left.
            try:
                self.server.answer(request, self)
            except RefusedError as refusal:
                self._send(refusal.status, refusal.body)
            except HTTPError:
                self._send(503, _GONE)
        return None

    def tell(self, event: Fields) -> None:
        """Raises `ConnectionError` once the caller has left."""
        with suppress(BlockingIOError):  # Not `select`, which fails in a process with over 1,023 open files.
            self.connection.recv(1, socket.MSG_PEEK | socket.MSG_DONTWAIT)
            raise ConnectionError
        if self._is_streamed:
            self._send_event(orjson.dumps(event))

    def conclude(self, events: list[Fields]) -> None:
        if self._is_streamed:
            self._send_event(b"[DONE]")
            self.wfile.write(b"0\r\n\r\n")
        elif failure := next((event for event in events if "error" in event), None):
            self._send(failure["error"].get("code", 500), orjson.dumps(failure))
        else:
            self._send(200, orjson.dumps(_whole(events)))

    def log_message(self, format: str, *args: Any) -> None:  # noqa: A002
        pass

    def _send(self, status: int, body: bytes) -> None:
        if self._has_begun:
            return self._send_event(body)
        self._begin(status, {"content-type": "application/json", "content-length": str(len(body))})
        self.wfile.write(body)
        return None

    def _send_event(self, data: bytes) -> None:
        if not self._has_begun:
            self._begin(200, {"content-type": "text/event-stream", "transfer-encoding": "chunked"})
        self.wfile.write(b"%x\r\ndata: %s\n\n\r\n" % (len(data) + 8, data))

    def _begin(self, status: int, headers: dict[str, str]) -> None:
        self._has_begun = True
        self.send_response(status)
        for name, value in (headers | {"connection": "close"}).items():
            self.send_header(name, value)
        self.end_headers()


def _text_of(events: list[Fields]) -> str:
    return "".join(choice["delta"].get("content") or "" for event in events for choice in event.get("choices", ()))


def _goes_in_circles(written: str) -> bool:
    """Left to reach its limit, such a reply would hold the model for minutes."""
    return written.count(written[-_STRETCH:]) >= _TIMES_ROUND


def _whole(events: list[Fields]) -> Fields:
    """Work that nobody watches is streamed from the server too, since only then can it be stopped at once."""
    choices = [choice for event in events for choice in event.get("choices", ())]
    message = {"role": "assistant", "content": _text_of(events)}
    return {
        "choices": [{"index": 0, "message": message, "finish_reason": choices[-1]["finish_reason"]}],
        "usage": events[-1].get("usage"),
    }
