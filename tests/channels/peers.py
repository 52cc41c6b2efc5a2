"""The platforms' side, on loopback: each speaks its wire format and refuses what its documentation says it would."""

import json
import threading
import time
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from websockets.sync.client import connect

from tests.support.client import eventually


class Socket:
    def __init__(self, url):
        self.socket = connect(url, proxy=None, max_size=32 * 1024).__enter__()

    def send(self, **frame):
        self.socket.send(json.dumps(frame))

    def expect(self, wanted):
        while not wanted(frame := json.loads(self.socket.recv(20))):
            pass
        return frame


class WeComDevice(Socket):
    def __init__(self, url):
        super().__init__(url)
        self.screens, self.commands = {}, []

    def show(self, room, *lines, room_type=1):
        """Reports the last six lines of the room, and waits for the acknowledgement."""
        screen = self.screens.setdefault(room, [])
        for name, text in lines:
            sender = {"me": 1, None: 2}.get(name, 0)
            screen.append({"sender": sender, "nameList": [name], "itemMessageList": [{"feature": 2, "text": text}]})
        report = {"type": 101, "roomType": room_type, "titleList": [room], "messageList": screen[-6:]}
        self.send(socketType=2, messageId=(message_id := uuid.uuid4().hex), list=[report])
        self.expect(lambda frame: self._keep(frame) or frame == {"socketType": 1, "messageId": message_id})

    def _keep(self, frame):
        if frame.get("socketType") == 2 and frame["list"][0]["type"] not in (202, 503):
            self.commands.append(frame)

    def command(self, **receipt):
        """The next command, for which a receipt is sent."""
        if not self.commands:
            self.expect(lambda frame: self._keep(frame) or self.commands)
        frame = self.commands.pop(0)
        self.send(socketType=3, messageId=frame["messageId"], list=[{"errorCode": 0, "failList": [], **receipt}])
        return frame["list"][0]


class HttpPlatform:
    """`answer(path, query, headers, body)` gives the status, the JSON or bytes, and any headers as pairs."""

    def __init__(self, answer):
        platform, self.calls = self, []

        class Handler(BaseHTTPRequestHandler):
            def log_message(self, *_):
                pass

            def do_POST(self):
                url, raw = urlsplit(self.path), self.rfile.read(int(self.headers["content-length"] or 0))
                body = json.loads(raw) if raw.startswith((b"{", b"[")) and "upload/" not in url.path else raw
                status, fields, *headers = answer(url.path, dict(parse_qsl(url.query)), self.headers, body)
                platform.calls.append(
                    {"path": url.path, "body": body, "raw": raw, "headers": self.headers, "at": time.time()}
                )
                if status:
                    self.send_response(status)
                    self.send_header("content-type", "application/json")
                    for header in headers:
                        self.send_header(*header)
                    self.end_headers()
                    self.wfile.write(fields if isinstance(fields, bytes) else json.dumps(fields).encode())

            do_GET = do_PUT = do_PATCH = do_POST  # noqa: N815

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self.server.server_port}"
        self.url = f"http://{self.host}"
        threading.Thread(target=self.server.serve_forever, args=(0.02,), daemon=True).start()

    def bodies(self, ending, at_least=0):
        def found():
            return [call["body"] for call in self.calls if call["path"].endswith(ending)]

        eventually(lambda: len(found()) >= at_least)
        return found()
