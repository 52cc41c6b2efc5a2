"""A person's client of a running Banyan: real HTTP, and a real socket."""

import json
import time
import uuid
from dataclasses import dataclass, field

import httpx
from websockets.sync.client import connect

PASSWORD = "a long test password"
PLACES = {"zh": ("Asia/Shanghai", "zh-CN", "CN"), "en": ("America/New_York", "en-US", "US")}


def eventually(probe, seconds=20, pause_s=0.02):
    """The first true value of `probe()`."""
    deadline = time.monotonic() + seconds
    while not (value := probe()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(pause_s)
    return value


@dataclass
class Reply:
    turn_id: str
    id: str = ""
    message_id: str = ""
    text: str = ""
    events: list = field(default_factory=list)

    @property
    def status(self):
        return self.events[-1]["status"]

    def of(self, kind):
        return [event for event in self.events if event["type"] == kind]


class Chat:
    def __init__(self, url, session_id):
        self.socket, self.session_id, self.unread = connect(url, proxy=None, max_queue=None).__enter__(), session_id, []

    def frame(self, **frame):
        self.socket.send(json.dumps(frame))

    def expect(self, *kinds, seconds=20, **fields):
        """The first unread event of one of these types that has these fields. The others stay unread."""

        def wanted(event):
            return (not kinds or event["type"] in kinds) and fields.items() <= event.items()

        deadline = time.monotonic() + seconds
        while not (event := next(filter(wanted, self.unread), None)):
            self.unread.append(json.loads(self.socket.recv(max(0, deadline - time.monotonic()))))
        self.unread.remove(event)
        return event

    def start(self, **frame):
        frame = {"id": str(uuid.uuid4()), **frame}
        self.frame(**frame)
        answer = self.expect("accepted", "error", id=frame["id"])
        assert answer["type"] == "accepted", answer
        return Reply(answer["turn_id"], frame["id"], answer["message_id"])

    def send(self, text, **more):
        return self.start(type="message", session_id=self.session_id, content=text, **more)

    def read(self, reply, until="final"):
        while True:
            reply.events.append(event := self.expect(turn_id=reply.turn_id))
            if event["type"] in ("reset", "delta"):
                reply.text = reply.text + event["text"] if event["type"] == "delta" else ""
            if event["type"] in (until, "final", "error"):
                return reply

    def say(self, text, **more):
        return self.read(self.send(text, **more))

    def close(self):
        self.socket.close()


class Client:
    """`get`, `post` and the rest insist on success and return the JSON; `request` returns the response."""

    def __init__(self, url, tokens=None):
        self.url, self.tokens, self._chats = url, tokens, []
        headers = {"authorization": f"Bearer {tokens['access_token']}"} if tokens else {}
        self.http = httpx.Client(base_url=f"{url}/api/v1", headers=headers, timeout=60, trust_env=False, verify=False)
        self.me = self.get("/me") if tokens else {}
        self.id, self.household_id = self.me.get("id"), self.me.get("household_id")

    @classmethod
    def signed_in(cls, url, username, password=PASSWORD):
        return cls(url, cls(url).post("/auth/login", username=username, password=password))

    def request(self, method, path, **options):
        return self.http.request(method, path, **options)

    def call(self, method, path, **options):
        response = self.request(method, path, **options)
        assert response.is_success, f"{method} {path}: {response.status_code} {response.text[:500]}"
        return response.json() if response.content else None

    def refusal(self, method, path, /, **body):
        """The status and the error's code."""
        response = self.request(method, path, json=body or None)
        assert response.is_error, response.text
        return response.status_code, response.json()["error"]["code"]

    def get(self, path, /, **query):
        return self.call("GET", path, params=query or None)

    def items(self, path, /, **query):
        return self.get(path, **query)["items"]

    def post(self, path, /, **body):
        return self.call("POST", path, json=body)

    def put(self, path, /, **body):
        return self.call("PUT", path, json=body)

    def patch(self, path, /, **body):
        return self.call("PATCH", path, json=body)

    def delete(self, path):
        return self.call("DELETE", path)

    def upload(self, path, name, content, /, **fields):
        return self.request("POST", path, files={"file": (name, content)}, data=fields)

    def chat(self, session_id=None, **new_session):
        session_id = session_id or self.post("/sessions", **new_session)["id"]
        self._chats.append(Chat(self.post("/auth/ws-ticket")["url"], session_id))
        return self._chats[-1]

    def messages(self, session_id):
        """Without notices."""
        return [m for m in self.items(f"/sessions/{session_id}/messages", limit=500) if m["role"] != "notice"]

    def texts(self, session_id):
        return [message["text"] for message in self.messages(session_id)]

    def new_person(self, language="en", **fields):
        """For an administrator: an adult in a new household, unless `fields` say otherwise."""
        place = dict(zip(("timezone", "locale", "region"), PLACES[language], strict=True))
        user = self.post(
            "/admin/users", **{"username": f"u{uuid.uuid4().hex[:12]}", "password": PASSWORD, **place, **fields}
        )
        return Client.signed_in(self.url, user["username"])

    def close(self):
        for chat in self._chats:
            chat.close()
        self.http.close()
