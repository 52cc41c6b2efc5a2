"""People who keep talking and setting reminders while the server, its database and its models are broken under them."""

import os
import random
import re
import signal
import tempfile
import time
import uuid
from collections import Counter
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import httpx
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from websockets.exceptions import WebSocketException

from banyan.features.conversation.service import run_turns
from banyan.kernel import clock, job_runner
from banyan.kernel.settings import Settings
from banyan_app.local.host import idle_host
from banyan_app.local.postgres import embedded_postgres
from banyan_app.local.settings import LocalSettings
from tests.customers.test_site import SITE, exchange, visit
from tests.support.client import PASSWORD, Chat
from tests.support.model import Script, ScriptedModel
from tests.support.process import Server
from tests.support.still import Recorder

PRIVATE_WORD = "quillwort"
MODEL_KEY = "sk-never-in-a-log"
PATIENCE_S = 180
MOST_KEPT = 120


def reply_to(text):
    return f"I heard {re.findall(rf'{PRIVATE_WORD}[0-9]+', text)[-1]} and that is all I have to say"


class Rig(ExitStack):
    """The server, its database and its models, and the ways to break them."""

    def __init__(self, folder):
        super().__init__()
        self.logs, self._folder = [], folder
        self.model = self.enter_context(closing(ScriptedModel()))
        self._mend_models()
        # The database's socket moves at each start, so the server is given a link to it.
        self._link = Path(self.enter_context(tempfile.TemporaryDirectory(dir="/tmp"))) / "db"
        self._database = self.enter_context(ExitStack())
        models = {"llm_model": "primary", "llm_fallback_model": "fallback", "llm_api_key": MODEL_KEY}
        models |= {"database_url": self._start_database(), "embedding_model": "none"}
        self.server = self.enter_context(Server(folder, self.model.url, **models))
        settings, ports = Settings(llm_api_url=self.model.url, **models), Recorder()
        twin = self.enter_context(idle_host(settings, LocalSettings(data_dir=folder / "data"), models["database_url"]))
        self.twin = replace(twin, push=ports, invoke=ports, stages=ports, wake=ports)
        self.faults = [self.kill_server, self.restart_database, self.crash_database]
        self.faults += [self.deliver_twice, self.fail_first_model, self.fail_every_model]

    def kill_server(self, _):
        self.server.kill()
        self.logs.append(self.server.log.read_text())
        self.server.start()

    def restart_database(self, _):
        self._database.close()
        self.logs.append((self._folder / "db/postgres.log").read_text())
        self._start_database()

    def crash_database(self, chance):
        """PostgreSQL's immediate stop: nothing is written, and the next start replays its log."""
        os.kill(int((self._folder / "db/postgres/postmaster.pid").read_text().split()[0]), signal.SIGQUIT)
        self.restart_database(chance)

    def deliver_twice(self, _):
        """A second worker is handed the turns and jobs that the server is working on, as Lambda may do."""
        for _ in range(10):
            for turn in self.twin.db.rows(
                "SELECT session_id FROM turns WHERE status = 'open' ORDER BY id DESC LIMIT 2"
            ):
                run_turns(self.twin, turn["session_id"])
            job_runner.run_due(self.twin)
            time.sleep(0.1)

    def fail_first_model(self, chance):
        self._fail(["primary"], chance)

    def fail_every_model(self, chance):
        self._fail(["primary", "fallback"], chance)

    def all_logs(self):
        return "\n".join([*self.logs, self.server.log.read_text(), (self._folder / "db/postgres.log").read_text()])

    def _fail(self, names, chance):
        for name in names:
            self.model.script(
                name, text="Half of this is sent", fault=chance.choice([401, 429, 500, "cut", "unfinished"])
            )
        time.sleep(2)
        self._mend_models()

    def _mend_models(self):
        answer = Script(lambda body: reply_to(body["messages"][-1]["content"]), 12, gap=0.03, background={"facts": []})
        self.model.scripts, self.model.requests = {None: answer}, []

    def _start_database(self):
        url = self._database.enter_context(embedded_postgres(LocalSettings(data_dir=self._folder / "db")))
        self._link.unlink(missing_ok=True)
        self._link.symlink_to(conninfo_to_dict(url)["host"])
        return make_conninfo(url, host=str(self._link))


class Talker:
    """Does what the web app does: sends until `accepted`, resumes until `final`, and retries a failed reply."""

    def __init__(self, client, seed, stopping):
        self.client, self._chance, self._stopping = client, random.Random(seed), stopping
        self.session_id, self._chat = client.post("/sessions")["id"], None
        self.said, self.reminders, self.seen, self.tickets = [], [], Counter(), []

    def talk(self, numbers, reminder_every):
        for number in numbers:
            self._say(f"Tell me about {PRIVATE_WORD}{number}")
            if number % reminder_every == 0:
                self.reminders.append(self._until_done(self._remind))

    def secrets(self):
        return [PASSWORD, self.client.tokens["access_token"], self.client.tokens["refresh_token"], *self.tickets]

    def _say(self, text):
        heard = self._reply_to(text)
        assert heard == reply_to(text), heard
        self.said.append(text)

    def _reply_to(self, text):
        accepted = self._accepted(type="message", session_id=self.session_id, content=text)
        while (heard := self._until_done(self._hear, accepted["turn_id"])) is None:
            self.seen["failed replies retried"] += 1
            time.sleep(0.5)
            accepted = self._accepted(type="regenerate", message_id=accepted["message_id"])
        return heard

    def _accepted(self, **frame):
        return self._until_done(self._send, frame | {"id": str(uuid.uuid4())})

    def _send(self, frame):
        self._socket().frame(**frame)
        if self._chance.random() < 0.1:
            self.seen["frames sent twice"] += 1
            self._socket().frame(**frame)
        self._maybe_drop()
        answer = self._socket().expect("accepted", "error", id=frame["id"], seconds=10)
        if answer["type"] == "error":
            assert answer["code"] in ("database_down", "signed_out"), answer
            raise ConnectionError
        self._resumes = False
        return answer

    def _hear(self, turn_id):
        """The reply as it was shown, or None if it failed."""
        resuming, self._resumes, text, seq = self._resumes, True, "", 0
        if resuming:
            self._socket().frame(type="resume", turn_id=turn_id)
        self._maybe_drop()
        while True:
            event = self._socket().expect(turn_id=turn_id, seconds=3)
            if event["type"] == "accepted":
                continue
            if "seq" not in event or (event["type"] != "reset" and event["seq"] != seq + 1):
                raise ConnectionError
            seq = event["seq"]
            text = "" if event["type"] == "reset" else text + event["text"] if event["type"] == "delta" else text
            if event["type"] in ("final", "error"):
                return text if event.get("status") == "complete" else None

    def _remind(self):
        """A request whose answer was lost may have been stored, so each attempt has words of its own."""
        text, due = f"{PRIVATE_WORD} {uuid.uuid4().hex}", clock.now() + timedelta(seconds=self._chance.uniform(3, 15))
        self._post("/reminders", text=text, due_at=due.isoformat())
        return text

    def _post(self, path, **body):
        answer = self.client.request("POST", path, json=body)
        if answer.status_code == 503 or "past" in answer.text:
            raise ConnectionError
        assert answer.is_success, answer.text
        return answer.json()

    def _socket(self):
        if not self._chat:
            url = self._post("/auth/ws-ticket")["url"]
            self.tickets.append(url.rpartition("=")[2])
            self._chat = Chat(url, self.session_id)
        return self._chat

    def _maybe_drop(self):
        if self._chance.random() < 0.03:
            self.seen["sockets dropped"] += 1
            raise ConnectionError

    def _until_done(self, attempt, *arguments):
        deadline = time.monotonic() + PATIENCE_S
        while time.monotonic() < deadline and not self._stopping.is_set():
            with suppress(OSError, WebSocketException, httpx.TransportError):
                return attempt(*arguments)
            self.hang_up()
            time.sleep(0.2)
        raise AssertionError(f"{attempt.__name__}{arguments} never came to an end")

    def hang_up(self):
        """With no closing handshake, as when a phone loses its signal."""
        if chat := self._chat:
            self._chat = None
            chat.socket.close_socket()


class Keeper(Talker):
    """Keeps a list and a health log by chat, and writes to their own shop as a visitor, for as long as others talk."""

    def keep(self, others):
        site = self._until_done(self._open_site)
        while len(self.said) < MOST_KEPT and not all(each.done() for each in others):
            word = f"{PRIVATE_WORD}{len(self.said)}"
            assert word in self._reply_to(f"Add {word} to the shopping list")
            upper = 100 + len(self.said)
            heard = self._reply_to(f"My blood pressure is {upper} over 70")
            assert f"{upper}/70" in heard, heard
            self._until_done(self._visit, site, word)
            self.said.append(word)
            time.sleep(1)

    def _open_site(self):
        return self._post("/channels", kind="web", name="Site", bot_name="Fern", origins=[SITE])

    def _visit(self, site, word):
        """As the widget does, it sends a line under one id until that is accepted."""
        with visit(site) as socket:
            if '"type":"error"' in exchange(socket, f'"id":"{word}"', type="say", id=word, text=f"Ask about {word}"):
                raise ConnectionError
