"""Frames to open sockets, through API Gateway's management API."""

from dataclasses import dataclass
from http import HTTPStatus
from urllib.parse import quote

from banyan.kernel.ports import FRAME_LIMIT
from banyan_app.aws.client import Client


@dataclass(frozen=True)
class GatewayPush:
    client: Client
    connections_url: str

    def send(self, connection_id: str, frame: bytes) -> bool:
        # API Gateway would answer an oversized frame by closing the person's socket.
        if len(frame) > FRAME_LIMIT:
            raise ValueError(f"A frame of {len(frame)} bytes is over the limit of {FRAME_LIMIT}")
        return self._reach("POST", connection_id, frame)

    def close(self, connection_id: str) -> None:
        self._reach("DELETE", connection_id, b"")

    def _reach(self, method: str, connection_id: str, body: bytes) -> bool:
        url = f"{self.connections_url}/@connections/{quote(connection_id, safe='')}"
        response = self.client.request("execute-api", method, url, body, tolerate={HTTPStatus.GONE})
        return response.status != HTTPStatus.GONE
