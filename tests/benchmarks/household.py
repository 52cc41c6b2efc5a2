"""A server whose administrator has used it for a while: at the usual size, or at ten times it."""

import tempfile
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from tests.benchmarks.prose import CHINESE, ENGLISH, prose
from tests.support.client import Client, eventually
from tests.support.model import ScriptedModel
from tests.support.process import Server

SCALES = (1, 10)
"""At 1: 10,000 messages in 100 conversations, 200 facts, 50 devices, 50 reminders, 20 documents, 2,000 table rows."""


@dataclass
class Household:
    server: Server
    model: ScriptedModel
    admin: Client
    long_session_id: str
    """Holds a tenth of the messages."""
    table_id: str


@contextmanager
def serving(**settings):
    """An empty server, which chats and embeds with a scripted model."""
    with tempfile.TemporaryDirectory() as folder, closing(ScriptedModel()) as model:
        embedding = {"embedding_model": "scripted", "embedding_api_url": model.url}
        with Server(Path(folder), model.url, **embedding | settings) as server:
            yield server, model


@contextmanager
def lived_in(scale):
    with serving() as (server, model):
        admin = server.admin()
        for number in range(100 * scale - 1):
            converse(admin, 90, days_ago=100 * scale - number)
        household = Household(server, model, admin, converse(admin, 1000 * scale + 90), _table(admin, 2000 * scale))
        _furnish(admin, scale)
        settle(admin)
        yield household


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
