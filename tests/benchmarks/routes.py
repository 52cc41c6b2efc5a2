"""Every list and search over HTTP, at the usual size and at ten times it, with idle sockets open beside them."""

import resource
import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

import psutil

from tests.support.client import eventually
from tests.support.model import ScriptedModel
from tests.support.process import Server

ROUNDS, MESSAGES_EACH, SOCKETS_EACH = 20, 100, 50
TOPICS = [
    "梅花开了",
    "渡轮又晚点",
    "给妈妈买了围巾",
    "the allotment flooded",
    "piano practice",
    "a recipe for dumplings",
    "牙医",
]
QUERIES = {
    "/sessions/search": ["渡轮", "allotment flooded", "第7回"],
    "/memory/search": ["妈妈的围巾", "when did it flood"],
}


def fill(person, first, last):
    for number in range(first, last):
        texts = (f"{TOPICS[(number + n) % 7]}，第{n}回, day {number}" for n in range(MESSAGES_EACH))
        lines = [{"role": ("user", "assistant")[n % 2], "text": text} for n, text in enumerate(texts)]
        session_id = person.post("/sessions/import", title=f"Day {number}", messages=lines)["id"]
    eventually(lambda: person.get("/memory/status")["pending"] == 0, 600)
    return session_id


def calls(person, session_id):
    for path, methods in person.get("/openapi.json")["paths"].items():
        path = path.removeprefix("/api/v1").replace("{session_id}", session_id)
        if "get" in methods and "{" not in path and path != "/memory/export":
            yield from ((path, {"q": q}) for q in QUERIES[path]) if path in QUERIES else [(path, {})]


def p95_ms(person, path, query):
    if not person.request("GET", path, params=query).is_success:
        return None
    times = []
    for _ in range(ROUNDS):
        began = time.monotonic()
        person.request("GET", path, params=query)
        times.append((time.monotonic() - began) * 1000)
    return statistics.quantiles(times, n=20, method="inclusive")[-1]


def report(server, person, session_id, conversations):
    timed = [(p95_ms(person, *call), call[0].replace(session_id, "{id}")) for call in calls(person, session_id)]
    timed = sorted((each for each in timed if each[0]), reverse=True)
    slowest = ", ".join(f"`{path}` {ms:.0f} ms" for ms, path in timed[:5])
    memory = psutil.Process(server.process.pid).memory_info().rss >> 20
    size = (
        f"{conversations * MESSAGES_EACH:,} messages in {conversations:,} conversations, {conversations:,} idle sockets"
    )
    middle = statistics.median(ms for ms, _ in timed)
    print(f"| {size} | p95 of {len(timed)} GET calls: median {middle:.0f} ms; slowest {slowest}. Server {memory} MB |")


def main():
    resource.setrlimit(resource.RLIMIT_NOFILE, (4096, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(ScriptedModel()) as model,
        Server(Path(folder), model.url) as server,
    ):
        admin, done, idle = server.admin(), 0, []
        for conversations in (100, 1000):
            session_id = fill(admin, done, conversations)
            for _ in range((conversations - done) // SOCKETS_EACH):
                person = admin.new_person()
                idle += [person.chat("none") for _ in range(SOCKETS_EACH)]
            report(server, admin, session_id, done := conversations)


if __name__ == "__main__":
    main()
