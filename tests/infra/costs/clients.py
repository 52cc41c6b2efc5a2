"""What holds a socket: a person's browser, a shop's visitor, and the bridge beside Home Assistant."""

import re
from functools import partial

from banyan.kernel.ids import new_id
from tests.infra.samples import authorizer_event, body_of, http_event, socket_event

SITE = "https://shop.example"
SOCKET_LIFE_MINUTES = 120
OPENING_A_PAGE = (
    "/me",
    "/household",
    "/sessions",
    "/personas",
    "/models/status",
    "/notifications/unread",
    "/reminders/ringing",
    "/tools/confirmations",
)


class Connected:
    heartbeat_s = 240

    def __init__(self, cloud, token=None):
        self.cloud, self.token, self.frames = cloud, token, []

    def api(self, method, path, /, **body):
        response = self.cloud.run("http", http_event(method, path, body or None, self.token))
        assert response["statusCode"] < 300, (path, body_of(response))
        return body_of(response)

    def handshake(self):
        raise NotImplementedError

    def connect(self):
        self.holder, self.id = self.cloud.run("authorizer", self.handshake())["context"], new_id()
        assert self.cloud.run("socket", socket_event("connect", self.id, self.holder)) == {"statusCode": 200}
        self.cloud.services.sockets[self.id] = self.frames

    def disconnect(self):
        del self.cloud.services.sockets[self.id]
        self.cloud.run("socket", socket_event("disconnect", self.id, self.holder))

    def send(self, **frame):
        route = "message" if frame["type"] == "message" else "ping"
        self.cloud.run("socket", socket_event(route, self.id, self.holder, frame))
        assert not [each for each in self.frames if each["type"] == "error"], self.frames

    def stays(self, first, last):
        """Its part of a day, from one minute to another."""
        for opened in range(first, last, SOCKET_LIFE_MINUTES):
            closed = min(opened + SOCKET_LIFE_MINUTES, last)
            yield opened, self.connect
            for second in range(60 * opened + self.heartbeat_s, 60 * closed, self.heartbeat_s):
                yield second / 60, partial(self.send, type="ping")
            yield closed, self.disconnect
        self.cloud.usage.socket_minutes += last - first


class Browser(Connected):
    heartbeat_s = 45

    def __init__(self, cloud, tokens, **conversation):
        super().__init__(cloud, tokens["access_token"])
        self._refresh_token = tokens["refresh_token"]
        self.session_id = self.api("POST", "/sessions", title="", **conversation)["id"]

    def renew(self):
        tokens = self.api("POST", "/auth/refresh", refresh_token=self._refresh_token)
        self.token, self._refresh_token = tokens["access_token"], tokens["refresh_token"]

    def handshake(self):
        self.renew()
        for path in (*OPENING_A_PAGE, f"/sessions/{self.session_id}/messages"):
            self.api("GET", path)
        return authorizer_event(self.api("POST", "/auth/ws-ticket")["url"])

    def says(self, first, every, texts):
        for number, text in enumerate(texts):
            yield first + number * every, partial(self._say, text)

    def _say(self, text):
        self.send(type="message", id=new_id(), session_id=self.session_id, content=text)


class Visitor(Connected):
    def __init__(self, cloud, channel):
        super().__init__(cloud)
        self._address = re.search('data-socket="(.*?)"', channel["embed"])[1]

    def handshake(self):
        event = authorizer_event(self._address)
        event["queryStringParameters"]["visitor"], event["headers"]["Origin"] = new_id(), SITE
        return event

    def asks(self, first, questions):
        yield from self.stays(first, first + len(questions) + 2)
        yield first, partial(self.send, type="hello")
        for number, text in enumerate(questions):
            yield first + number, partial(self.send, type="say", id=new_id(), text=text)


class Bridge(Connected):
    def __init__(self, cloud, token):
        super().__init__(cloud, token)
        self.frames = _Obeying(self)

    def handshake(self):
        event = authorizer_event(self.api("POST", "/home/bridge/ticket")["url"])
        return event | {"headers": {}}

    def report(self, *devices, whole=False):
        self.api("POST", "/home/bridge/report", devices=devices, whole=whole)


class _Obeying(list):
    """A bridge's frames. A command is answered as it arrives, since its sender waits."""

    def __init__(self, bridge):
        self._bridge = bridge

    def append(self, frame):
        if frame["type"] == "home_command":
            outcomes = [{"change": change, "status": "done"} for change in frame["changes"]]
            self._bridge.api("POST", f"/home/bridge/answers/{frame['id']}", outcomes=outcomes)
