import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class Hub(BaseHTTPRequestHandler):
    """Serves `server.files` by name, at most `server.cut_after` bytes a request."""

    def do_GET(self):
        self.server.ranges.append(self.headers["range"])
        content = self.server.files.get(self.path.rsplit("/", 1)[1])
        if content is None:
            return self.send_error(403)
        start = int((self.headers["range"] or "0").removeprefix("bytes=").rstrip("-"))
        self.send_response(206 if start else 200)
        self.send_header("content-length", len(content) - start)
        self.send_header("content-type", self.server.content_type)
        self.end_headers()
        return self.wfile.write(content[start:][: self.server.cut_after])

    def log_message(self, *_):
        pass


@pytest.fixture
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files, server.ranges, server.cut_after = {}, [], None
        server.content_type = "application/octet-stream"
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()
