"""A web site on loopback whose pages a test writes."""

import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


@dataclass
class Request:
    method: str
    path: str
    headers: dict
    body: bytes


class Website(ThreadingHTTPServer):
    # As a real server's. Beyond the default of 5, a connection is dropped, and tried again a second later.
    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.pages = {}
        self.requests = []
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}"

    def page(self, path, body=b"", status=200, content_type="text/html", **headers):
        """`body` is bytes, text, or a function that is handed the output stream."""
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        self.pages[path] = (status, {"content-type": content_type, **headers}, body)
        return self.url + path


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        sent = self.rfile.read(int(self.headers.get("content-length", 0)))
        self.server.requests.append(
            Request(self.command, self.path, {k.lower(): v for k, v in self.headers.items()}, sent)
        )
        status, headers, body = self.server.pages.get(self.path.partition("?")[0], (404, {}, b""))
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        with suppress(OSError):
            if callable(body):
                body(self.wfile)
            else:
                self.wfile.write(body.encode() if isinstance(body, str) else body)

    do_GET = do_POST = do_PUT = do_DELETE = answer  # noqa: N815

    def log_message(self, *_):
        pass


@contextmanager
def website():
    with Website() as site:
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        yield site
        site.shutdown()


@pytest.fixture
def site():
    with website() as running:
        yield running


@pytest.fixture
def allow(app):
    """`allow(host)` has the administrator allow a host, for the length of the test."""
    yield lambda *hosts: app.admin.put("/admin/allowed-hosts", hosts=list(hosts))
    app.admin.put("/admin/allowed-hosts", hosts=[])
