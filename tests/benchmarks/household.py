"""A server whose administrator has used it for a while: at the usual size, or at ten times it."""

import shutil
import subprocess
import tempfile
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path

from banyan.kernel.settings import Settings
from banyan_app.local.host import idle_host
from banyan_app.local.postgres import running_url
from banyan_app.local.settings import LocalSettings
from tests.benchmarks import home_life
from tests.benchmarks.prose import CHINESE, ENGLISH, prose
from tests.faults.belongings import Site
from tests.support.client import Client, eventually
from tests.support.model import ScriptedModel
from tests.support.process import Server
from tests.support.still import Recorder, Still

SCALES = (1, 10)
"""At 1: 10,000 messages in 100 conversations, 200 facts, 50 devices, 50 reminders, 20 documents, 2,000 table rows,
and what `home_life` adds."""


@dataclass
class Household:
    server: Server
    model: ScriptedModel
    admin: Client
    long_session_id: str
    """Holds a tenth of the messages."""
    table_id: str
    ids: dict[str, str]
    """Of the objects that `home_life` has filled, by the names that routes give them."""


@contextmanager
def serving(copy_of=None, **settings):
    """A server that chats and embeds with a scripted model. It is empty, unless it is given a folder to copy."""
    with tempfile.TemporaryDirectory() as folder, closing(ScriptedModel()) as model:
        if copy_of:
            # Under root the database belongs to another user, and shutil would not keep that.
            subprocess.run(["cp", "-a", copy_of / "data", folder], check=True)
        embedding = {"embedding_model": "scripted", "embedding_api_url": model.url}
        with Server(Path(folder), model.url, **embedding | settings) as server:
            yield server, model


@contextmanager
def lived_in(scale):
    """On a copy of the data, so that one run of several benchmarks builds each size once."""
    built, ids = _built(scale)
    with serving(Path(built.name)) as (server, model):
        yield Household(server, model, server.admin(), *ids)


@contextmanager
def site_beside(server):
    """For making the objects that no route can make without an outside service."""
    local, ports = LocalSettings(data_dir=server.data_dir), Recorder()
    settings = Settings(
        llm_api_url=server.env["BANYAN_LLM_API_URL"], llm_model="primary", embedding_model="none", rate_limits=False
    )
    with idle_host(settings, local, running_url(local)) as host:
        yield Site(server.url, Still(replace(host, push=ports, invoke=ports, stages=ports, wake=ports), ports))


@cache
def _built(scale):
    kept = tempfile.TemporaryDirectory()
    with serving() as (server, _):
        admin = server.admin()
        for number in range(100 * scale - 1):
            converse(admin, 90, days_ago=100 * scale - number)
        long_ones = converse(admin, 1000 * scale + 90), _table(admin, 2000 * scale)
        _furnish(admin, scale)
        with site_beside(server) as site:
            ids = home_life.add(site, admin, scale)
        settle(admin)
        server.stop()
        shutil.move(server.data_dir, kept.name)
    return kept, (*long_ones, ids)


def converse(person, length, days_ago=0):
    """Imports a conversation in both languages, and returns its id."""
    at = (datetime.now(UTC) - timedelta(days_ago)).isoformat()
    lines = [
        {"role": ("user", "assistant")[n % 2], "text": prose((CHINESE, ENGLISH)[n // 2 % 2], 12), "at": at}
        for n in range(length)
    ]
    return person.post("/sessions/import", title=prose(ENGLISH, 3), messages=lines)["id"]


def settle(person):
    """Waits until all that was added can be searched."""
    eventually(lambda: person.get("/memory/status")["pending"] == 0, 900, pause_s=0.5)
    eventually(lambda: "pending" not in {each["status"] for each in person.items("/knowledge/documents")}, 900)


def _table(person, rows):
    sheet = "item,price\n" + "".join(f"{prose(ENGLISH, 2)},{n % 500}\n" for n in range(rows))
    return person.upload("/tables/import", "stock.csv", sheet.encode()).json()["id"]


def _furnish(person, scale):
    lamp = {"type": "light", "state": {"power": False, "brightness": 50}}
    lamps = [{"id": f"lamp-{n}", "name": f"Lamp {n}", "area": f"Room {n // 10}", **lamp} for n in range(50 * scale)]
    person.put("/devices", items=[*lamps, {"id": "light-bedroom", "name": "Bedroom light", "area": "Bedroom", **lamp}])
    for number in range(200 * scale):
        person.post("/memory", text=prose((CHINESE, ENGLISH)[number % 2], 8))
    for number in range(50 * scale):
        person.post("/reminders", text=prose(ENGLISH, 4), when=f"in {number + 5} hours")
    for number in range(20 * scale):
        person.post("/knowledge/notes", title=prose(ENGLISH, 3), text=prose((CHINESE, ENGLISH)[number % 2], 600))
