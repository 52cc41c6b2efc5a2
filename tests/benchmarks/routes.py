"""Every route over HTTP in a lived-in household, with idle sockets open beside it. Details go to stderr."""

import resource
import statistics
import sys
import time
from datetime import timedelta

from banyan.kernel import clock
from tests.benchmarks.figures import Figure, ms, p95, timed
from tests.benchmarks.household import SCALES, lived_in, site_beside
from tests.benchmarks.prose import CHINESE, ENGLISH, prose
from tests.faults.asking import ask
from tests.faults.belongings import LAMP, RULE, Belongings
from tests.faults.spec import operations
from tests.support.client import PASSWORD, eventually

READS, WRITES, SOCKETS_EACH = 20, 5, 50
SEARCHES = ("/sessions/search", "/memory/search", "/knowledge/search")
# These wait on another server or on a speech engine.
OUTSIDE = (
    "/admin/models/",
    "/home/bridge",
    "/home/link",
    "/knowledge/urls",
    "/notifications/browsers",
    "/notifications/targets",
    "/admin/evaluation",
    "/audio/",
    "/calendars/connect",
    "/calendars/subscribe",
    "/chat/completions",
    "/satellites/wyoming",
    "/voice/stt",
    "/voice/tts",
    "/refresh",
    "POST /mcp/servers",
)
# These work on all of a person's data or end the sign-in, so `wholesale` times them or nothing does.
WHOLESALE = ("/export", "/me/erase", "/me/password", "/auth/logout", "PUT /devices")
# What the smallest request of these lacks.
FIELDS = {
    "GET /devices/readings": {"device": "lamp-1"},
    "GET /calendars/events": {"last": str(clock.now().date() + timedelta(30))},
    "GET /memory/subject": {"name": "Ada"},
    "POST /calendars/events": {"when": "tomorrow at 4pm"},
    "POST /health/readings": {"values": [130, 80]},
    "POST /auth/login": {"username": "admin", "password": PASSWORD},
    "POST /tools/{name}/run": {"name": "calculator", "arguments": {"expression": "6 * 7"}},
    "POST /automation/rules": RULE,
    "POST /automations": {"steps": [{"kind": "device", **LAMP["arguments"]}]},
    "POST /reminders/preview": {"when": "every Monday at 9"},
    "PUT /personas/{persona_id}": {"definition": {"name": "Fern"}},
}
EMPTYING = ("DELETE /sessions", "DELETE /memory")


def belongings(site, home, operation):
    """New objects, but the large ones unless the call would empty them."""
    made = Belongings(site, home.admin)
    if operation.method not in ("DELETE", "PUT") or "/rows" in operation.path:
        made.session_id, made.table_id = home.long_session_id, home.table_id
    if operation.method == "GET":
        vars(made).update(home.ids)
    return made


def times_of(site, home, operation):
    """Nothing if it needs more than the smallest request, or an id that `Belongings` cannot make."""
    fields = FIELDS.get(operation.name, {})
    id_names = [name for name in operation.path_names if name not in fields]
    if not all(hasattr(Belongings, name) for name in id_names):
        return []
    times, made = [], belongings(site, home, operation)
    for _ in range(READS if operation.method == "GET" else WRITES):
        made = belongings(site, home, operation) if operation.method in ("POST", "DELETE") else made
        try:
            ids = {name: made[name] for name in id_names} | fields
        except AssertionError:  # The household has as many as it may, as of lists.
            break
        began = time.perf_counter()
        if not ask(home.admin, operation, ids).is_success:
            break
        times.append(time.perf_counter() - began)
    return times


def summary(by_name):
    ranked = sorted(by_name, key=by_name.get, reverse=True)
    print(*(f"{ms(by_name[name]):>10}  {name}" for name in ranked[:12]), sep="\n", file=sys.stderr)
    return f"median {ms(statistics.median(by_name.values()))} of {len(ranked)}; `{ranked[0]}` {ms(by_name[ranked[0]])}"


def everyday(site, home):
    reads, writes = {}, {}
    for operation in sorted(operations(), key=lambda operation: operation.method != "GET"):
        if operation.name in EMPTYING or any(part in operation.name for part in OUTSIDE + WHOLESALE + SEARCHES):
            continue
        times = times_of(site, home, operation)
        if operation.method == "GET" and len(times) == READS:
            reads[operation.name] = p95(times)
        elif times:
            writes[operation.name] = statistics.median(times)
        else:
            print("Not timed:", operation.name, file=sys.stderr)
    return summary(reads), summary(writes)


def searching(person):
    queries = [prose(words, count) for words in (CHINESE, ENGLISH) for count in (1, 2, 4) for _ in range(10)]
    return ", ".join(ms(p95([timed(person.get, path, q=query) for query in queries])) for path in SEARCHES)


def wholesale(home):
    person = home.admin

    def export_all():
        person.post("/me/export")
        eventually(lambda: person.get("/me/export")["status"] == "ready", 600, pause_s=0.1)

    exports = timed(person.request, "GET", f"/sessions/{home.long_session_id}/export"), timed(export_all)
    deletions = timed(person.delete, f"/sessions/{home.long_session_id}"), timed(person.delete, "/sessions")
    return ", ".join(map(ms, exports)), ", ".join(map(ms, deletions))


def measure(scale):
    with lived_in(scale) as home, site_beside(home.server) as site:
        people = [home.admin.new_person() for _ in range(100 * scale // SOCKETS_EACH)]
        for person in people * SOCKETS_EACH:
            person.chat("none")
        return searching(home.admin), *everyday(site, home), f"{home.server.memory_mb()} MB", *wholesale(home)


def figures():
    resource.setrlimit(resource.RLIMIT_NOFILE, (4096, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
    rows = (
        "Searching conversations, memory and knowledge, p95",
        "The other GET routes, each one's p95",
        "Routes that write, each one's median",
        "The server's memory, with 100 and 1,000 idle sockets",
        "Exporting the longest conversation, and everything",
        "Deleting the longest conversation, and all the rest",
    )
    yield from map(Figure, rows, *map(measure, SCALES))
