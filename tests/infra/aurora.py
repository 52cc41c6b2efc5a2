"""A database that can pause as Aurora does: it takes a connection and then says nothing until it has resumed."""

import select
import socket
import socketserver
import threading
from contextlib import suppress

from psycopg.conninfo import conninfo_to_dict


def login_for(url):
    """The secret that Secrets Manager keeps for a cluster."""
    parts = conninfo_to_dict(url)
    return {
        "host": parts["host"],
        "port": parts.get("port", 5432),
        "username": parts["user"],
        "password": parts.get("password", ""),
        "dbname": parts["dbname"],
    }


class Aurora(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, url):
        super().__init__(("127.0.0.1", 0), _Relay)
        real = login_for(url)
        self.real_socket = f"{real['host']}/.s.PGSQL.{real['port']}"
        self.login = real | {"host": "127.0.0.1", "port": self.server_address[1]}
        self.awake, self.open, self.attempts = threading.Event(), set(), 0
        self.awake.set()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def pause(self):
        self.awake.clear()
        for client in list(self.open):
            with suppress(OSError):
                client.shutdown(socket.SHUT_RDWR)

    def close(self):
        self.awake.set()
        self.shutdown()
        self.socket.close()


class _Relay(socketserver.BaseRequestHandler):
    def handle(self):
        self.server.attempts += 1
        self.server.awake.wait()
        self.server.open.add(self.request)
        self.request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with socket.socket(socket.AF_UNIX) as real, suppress(OSError):
            real.connect(self.server.real_socket)
            other = {self.request: real, real: self.request}
            while data := (source := select.select(other, [], [])[0][0]).recv(65536):
                other[source].sendall(data)
        self.server.open.discard(self.request)
